package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"tandem/internal/jsonobj"
)

// forPeople is what the reports of all suites can do.
type forPeople interface {
	fmt.Stringer
	WriteHTML(io.Writer) error
	Sound() bool
}

func isHTML(path string) bool {
	ending := strings.ToLower(filepath.Ext(path))
	return ending == ".html" || ending == ".htm"
}

func checkReportFiles(paths, suites []string) error {
	for _, path := range paths {
		if !isHTML(path) && !strings.EqualFold(filepath.Ext(path), ".json") {
			return fmt.Errorf("-o %s: end the name in .html or .json, which chooses the format", path)
		}
		if dir, err := os.Stat(filepath.Dir(path)); err != nil || !dir.IsDir() {
			return fmt.Errorf("-o %s: there is no folder %s; create it, or correct the path", path, filepath.Dir(path))
		}
		existing, _ := os.Stat(path) // as a rule there is none
		for _, name := range suites {
			if source, err := os.Stat(name); err == nil && os.SameFile(existing, source) {
				return fmt.Errorf("-o %s would replace a suite; choose another name", path)
			}
		}
	}
	return nil
}

// concludeEvaluation reports the runs that had ended even if the rest were stopped, since they took long.
func (p *program) concludeEvaluation(report evalReport, outputs []string, stopped error) (err error) {
	if report.runs == 0 {
		return stopped
	}
	if p.json {
		err = p.printJSON(report.asJSON)
	} else {
		_, err = fmt.Fprint(p.stdout, printable(report.String()))
	}
	for _, path := range outputs {
		if failed := report.save(path); failed != nil {
			err = errors.Join(err, fmt.Errorf("%w; --reuse writes the report without new runs", failed))
		}
	}
	if errors.Is(stopped, context.Canceled) {
		stopped = errors.New("interrupted")
	}
	if stopped != nil {
		err = errors.Join(err, fmt.Errorf("the report is incomplete: %w\nRun the command again, without --fresh, to go on from here", stopped))
	}
	switch {
	case err != nil:
		fmt.Fprintln(p.stderr, "tandem:", printable(err.Error())) // standard output has the report
		return exitWith(exitFailed)
	case !report.Sound():
		return exitWith(exitRejected)
	}
	return nil
}

func (r evalReport) save(path string) error {
	var content bytes.Buffer
	if !isHTML(path) {
		content.Write(append(jsonobj.Encode(r.asJSON), '\n'))
	} else if err := r.WriteHTML(&content); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o600)
}

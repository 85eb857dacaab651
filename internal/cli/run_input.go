package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tandem/harness"
	"tandem/internal/api"
	"tandem/internal/fserror"
	"tandem/internal/schema"
	"tandem/internal/textfile"
)

var modes = []string{
	string(harness.Auto), string(harness.Agent), string(harness.PlannerOnly), string(harness.WorkerOnly),
	string(harness.Direct), string(harness.Raw), string(harness.Native),
}

// modeFault says why a mode cannot be used, if it cannot.
func modeFault(mode harness.Mode) string {
	if mode == "" || slices.Contains(modes, string(mode)) {
		return ""
	}
	return fmt.Sprintf("%q is not one of %s", mode, strings.Join(modes, ", "))
}

// taskFlags are the options of a task that run, batch and chat share.
type taskFlags struct {
	placeFlags
	schema, skill, mode string
	fast                bool
}

func (f *taskFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.schema, "schema", "", "`file` with a JSON Schema that the value must fit")
	cmd.Flags().StringVar(&f.skill, "skill", "", "use the skill of this `name` instead of routing")
	cmd.Flags().StringVar(&f.mode, "mode", "", "who reads the task: "+strings.Join(modes, ", ")+" (default auto)")
	cmd.Flags().BoolVar(&f.fast, "fast", false, "take no second readings: quicker, but fewer answers are verified")
	f.placeFlags.register(cmd)
}

// task returns a task that has only these options set.
func (f taskFlags) task() (harness.Task, error) {
	t := harness.Task{Skill: f.skill, Mode: harness.Mode(f.mode), Fast: f.fast}
	if fault := modeFault(t.Mode); fault != "" {
		return t, usageErrorf("--mode %s", fault)
	}
	if err := f.place(&t); err != nil {
		return t, err
	}
	if f.schema == "" {
		return t, nil
	}
	if strings.HasPrefix(strings.TrimSpace(f.schema), "{") {
		return t, usageErrorf("--schema takes the name of a file: save the schema in one")
	}
	data, err := readFile("--schema", f.schema)
	if err != nil {
		return t, err
	}
	text, ok := textfile.Decode(data)
	if !ok {
		return t, usageErrorf("--schema %s is not text: save it as UTF-8", f.schema)
	}
	t.Schema = []byte(text)
	if _, err := schema.Compile(t.Schema); err != nil {
		return t, usageErrorf("--schema %s: %w", f.schema, err)
	}
	return t, nil
}

func (p *program) buildTask(ctx context.Context, text string, flags runFlags) (harness.Task, error) {
	task, err := flags.task()
	if err != nil {
		return task, err
	}
	if task.Now, err = parseNow(flags.now); err != nil {
		return task, err
	}
	for _, path := range flags.files {
		document, err := readDocument(path)
		if err != nil {
			return task, err
		}
		task.Documents = append(task.Documents, document)
	}
	if task.Input, err = p.textOrStdin(ctx, text); err == nil && task.Input == "" {
		err = usageErrorf(`the task is empty: say what to do, as in tandem run "What is 15%% of 80?"`)
	}
	return task, err
}

// parseNow reads RFC 3339, or a date with or without a time of day in the local zone.
func parseNow(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), time.Local); err == nil {
			return t, nil
		}
	}
	return time.Time{}, usageErrorf("--now %q is not a time such as 2026-03-01T09:00:00Z or 2026-03-01", text)
}

// textOrStdin returns an argument, or standard input if the argument is "-".
func (p *program) textOrStdin(ctx context.Context, argument string) (string, error) {
	data := []byte(argument)
	if argument == "-" {
		var err error
		if data, err = p.readStdin(ctx); err != nil {
			return "", err
		}
	}
	text, ok := textfile.Decode(data)
	if !ok {
		return "", usageErrorf("the input is not UTF-8 text: convert it, as with `iconv -f windows-1252 -t utf-8`")
	}
	return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), nil
}

func (p *program) readStdin(ctx context.Context) (data []byte, err error) {
	if isTerminal(p.stdin) {
		fmt.Fprintln(p.stderr, "Type the text, then Ctrl-D on a line of its own (on Windows, Ctrl-Z and Enter).")
	}
	var read []byte
	done := make(chan error, 1)
	go func() { // a read of standard input cannot be broken off, so after Ctrl-C this ends with the process
		var err error
		read, err = readLimited(p.stdin)
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil {
			return nil, usageErrorf("standard input: %w", err)
		}
		return read, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func readDocument(path string) (harness.Document, error) {
	data, err := readFile("--file", path)
	if err != nil {
		return harness.Document{}, err
	}
	text, isText := textfile.Decode(data)
	if isText && strings.TrimSpace(text) == "" {
		return harness.Document{}, usageErrorf("--file %s is empty", path)
	}
	if isText {
		return harness.Document{Name: filepath.Base(path), Text: text}, nil
	}
	return harness.Document{Name: filepath.Base(path), Data: data}, nil
}

func readFile(flag, path string) (data []byte, err error) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = readLimited(file)
	}
	if err != nil {
		return nil, usageErrorf("%s %s: %w", flag, path, fserror.Cause(err))
	}
	return data, nil
}

func readLimited(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, api.MaxBody+1))
	if len(data) > api.MaxBody {
		return nil, fmt.Errorf("it is over the limit of %d MiB for a task; send less at a time", api.MaxBody>>20)
	}
	return data, err
}

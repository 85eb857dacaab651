package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"tandem/harness"
	"tandem/internal/batch"
)

// unattendedHint is for a call that was declined because nobody could be asked.
const unattendedHint = "With no terminal to ask, the answer is no. Run this in a terminal to be asked."

// conclude prints the result of a task that has ended, and returns what sets the exit code.
func (p *program) conclude(r harness.Result, requireVerified bool) error {
	var err error
	switch {
	case p.json:
		err = p.printJSON(r)
	case r.Status == harness.Done:
		err = printResult(p.stdout, r)
	default:
		fmt.Fprint(p.stderr, "tandem: ", failure(r), "\n", notices(r), changes(r))
	}
	switch {
	case err != nil:
		return err
	case errorCode(r) == harness.CodeInvalidTask:
		return exitWith(exitUsage)
	case r.Status != harness.Done:
		return exitWith(exitFailed)
	case r.Verdict == harness.Rejected, requireVerified && r.Verdict != harness.Verified:
		return exitWith(exitRejected)
	}
	return nil
}

// printResult prints the answer, the verdict with its reason, the sources, the notices and the changes.
func printResult(w io.Writer, r harness.Result) error {
	verdict := string(r.Verdict)
	if r.Reason != "" {
		verdict += ": " + r.Reason
	}
	answer := strings.TrimSpace(printable(cmp.Or(r.Answer, string(r.Value))))
	if strings.Contains(answer, "\n") {
		answer += "\n" // sets the verdict apart from the model's own lines
	}
	_, err := fmt.Fprint(w, answer, "\n", oneLine(verdict), "\n", sources(r), notices(r), changes(r))
	return err
}

// A terminal gets the first sources, each on one line. --json has all of them whole.
const (
	mostSources = 20
	widestQuote = 200
)

func sources(r harness.Result) string {
	var lines strings.Builder
	for _, s := range r.Sources[:min(len(r.Sources), mostSources)] {
		s.Quote = shorten(oneLine(s.Quote), widestQuote)
		fmt.Fprintln(&lines, "source:", oneLine(batch.Cite(s)))
	}
	if rest := len(r.Sources) - mostSources; rest > 0 {
		fmt.Fprintf(&lines, "source: and %d more, which --json shows\n", rest)
	}
	return lines.String()
}

func failure(r harness.Result) string {
	if r.Error == nil {
		return "the task is " + oneLine(string(r.Status))
	}
	return printable(r.Error.Message)
}

func notices(r harness.Result) string {
	var lines strings.Builder
	for _, notice := range r.Notices {
		fmt.Fprintln(&lines, "note:", oneLine(notice))
	}
	return lines.String()
}

func declined(r harness.Result) bool { return errorCode(r) == harness.CodeDeclined }

func errorCode(r harness.Result) string {
	if r.Error == nil {
		return ""
	}
	return r.Error.Code
}

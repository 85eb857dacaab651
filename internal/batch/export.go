package batch

import (
	"cmp"
	"encoding/json"
	"time"

	"tandem/harness"
)

// corrected takes the place of the verdict in a download, so that nobody takes a person's value for a checked one.
const corrected harness.Verdict = "corrected"

// A Correction is a person's value for a row. Its JSON is a stored format.
type Correction struct {
	Value json.RawMessage `json:"value"`
	Note  string          `json:"note,omitempty"`
	At    time.Time       `json:"at"`
}

// A Row is one row of an uploaded file, with what has become of it.
type Row struct {
	Number      int            `json:"number" doc:"From 1."`
	Line        int            `json:"line" doc:"Where it starts in the file."`
	Cells       []string       `json:"cells" nullable:"false" doc:"One for each of the batch's columns."`
	NeedsReview bool           `json:"needs_review,omitempty" doc:"It has ended, and is neither verified nor corrected."`
	Result      harness.Result `json:"result" doc:"What tandem made of it. A correction does not change this."`
	Correction  *Correction    `json:"correction,omitempty"`
}

// final returns the row's result with its correction in force. Nothing that backed the original is carried over.
func (r Row) final() harness.Result {
	c, was := r.Correction, r.Result
	if c == nil {
		return was
	}
	reason := "a person gave this value; tandem's was " + cmp.Or(string(was.Verdict), "missing")
	if c.Note != "" {
		reason += ": " + c.Note
	}
	return harness.Result{
		TaskID: was.TaskID, ID: was.ID, Meta: was.Meta, Usage: was.Usage,
		Status: harness.Done, Verdict: corrected, Reason: reason, Value: c.Value, Answer: plain(c.Value),
	}
}

// Export returns the start of a download, and a function that gives each row's part of it.
// A download is like the output of Run, with a corrected row's original in place of the key.
func Export(l Layout, f Format) (header []byte, encode func(Row) []byte) {
	if f == JSONL {
		return nil, exportLine
	}
	s := newSheet(f, l, false, "original", newNotes(func(string) {}))
	return s.header(), func(r Row) []byte {
		original := ""
		if r.Correction != nil {
			original = cmp.Or(plain(r.Result.Value), r.Result.Answer)
		}
		return s.textRecord(r.Cells, s.cells(r.final(), original))
	}
}

func exportLine(r Row) []byte {
	line := struct {
		harness.Result
		Line       int             `json:"line"`
		Correction *Correction     `json:"correction,omitempty"`
		Original   *harness.Result `json:"original,omitempty"`
	}{Result: r.final(), Line: r.Line, Correction: r.Correction}
	if r.Correction != nil {
		line.Original = &r.Result
	}
	return jsonLine(line)
}

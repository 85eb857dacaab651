package batch

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"iter"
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

// Export writes a download as JSONL, CSV or XLSX. It is like the output of Run, with a corrected row's original in place of the key.
func Export(w io.Writer, l Layout, f Format, rows iter.Seq2[Row, error]) error {
	s := newSheet(f, l, false, "original", newNotes(func(string) {}))
	if f == XLSX {
		return s.writeWorkbook(w, rows)
	}
	out, encode := bufio.NewWriter(w), exportLine
	if f != JSONL {
		_, _ = out.Write(s.header()) // a failure shows again at the next write
		encode = func(r Row) []byte { return s.textRecord(r.Cells, s.cells(r.final(), r.original())) }
	}
	for r, err := range rows {
		if err == nil {
			_, err = out.Write(encode(r))
		}
		if err != nil {
			return err
		}
	}
	return out.Flush()
}

// original returns what a correction has replaced.
func (r Row) original() string {
	if r.Correction == nil {
		return ""
	}
	return cmp.Or(plain(r.Result.Value), r.Result.Answer)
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

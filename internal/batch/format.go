package batch

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"tandem/harness"
)

// A Format is a way to write results.
type Format string

// The formats.
const (
	JSONL Format = "jsonl"
	CSV   Format = "csv"
	TSV   Format = "tsv"
	XLSX  Format = "xlsx" // only for Export
)

// formatOf returns the format that a file's name suggests.
func formatOf(path string) Format {
	if f := Format(strings.TrimPrefix(strings.ToLower(filepath.Ext(path)), ".")); f == CSV || f == TSV {
		return f
	}
	return JSONL
}

// An entry is one row's result as the output holds it. Entries are also the lines of the resume file.
type entry struct {
	Key     string          `json:"key"`
	Status  harness.Status  `json:"status"`
	Verdict harness.Verdict `json:"verdict,omitempty"`
	Code    string          `json:"code,omitempty"`
	Changed bool            `json:"changed,omitempty"` // it failed, but not before it had changed something

	Line  json.RawMessage   `json:"line,omitempty"`  // from JSONL
	Cells map[string]string `json:"cells,omitempty"` // from CSV, by heading

	// Withdrawn marks a row with no result, whose task was cancelled when the batch was interrupted.
	Withdrawn bool `json:"withdrawn,omitempty"`
}

// A format writes entries, and reads them back from an earlier output.
type format interface {
	header() []byte
	entry(k key, r harness.Result) entry

	// encode reports false for an entry that lacks something that this format writes.
	encode(r row, e entry) ([]byte, bool)

	// scan passes on each whole entry, and skips a torn last one. If it meets anything else, it
	// returns an error that says what.
	scan(r io.Reader, each func(entry) error) error
}

// A foreignError says why a file is not a batch's output.
type foreignError string

func (e foreignError) Error() string { return string(e) }

func foreignLine(number int) error {
	return foreignError(fmt.Sprintf("line %d is not a result with a %s", number, keyField))
}

func summarise(k string, r harness.Result) entry {
	e := entry{Key: k, Status: r.Status, Verdict: r.Verdict, Changed: failedAfterChange(r)}
	if r.Error != nil {
		e.Code = r.Error.Code
	}
	return e
}

func failedAfterChange(r harness.Result) bool {
	return r.Status != harness.Done && slices.ContainsFunc(r.Steps, func(s harness.Step) bool { return s.Changed })
}

type jsonFormat struct{}

type keyedResult struct {
	harness.Result
	Key string `json:"batch_key"`
}

func (jsonFormat) header() []byte { return nil }

func (jsonFormat) entry(k key, r harness.Result) entry {
	e := summarise(k.String(), r)
	e.Line = bytes.TrimSpace(jsonLine(keyedResult{r, e.Key}))
	return e
}

func (jsonFormat) encode(_ row, e entry) ([]byte, bool) { return append(e.Line, '\n'), e.Line != nil }

func (jsonFormat) scan(r io.Reader, each func(entry) error) error {
	const opening = `{"task_id":"`
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, 8*maxRow)
	torn, entries := 0, 0
	for number := 1; lines.Scan(); number++ {
		text := bytes.Trim(lines.Bytes(), " \t\r\x00") // a power cut can leave zeros at the end
		if len(text) == 0 {
			continue
		}
		if torn != 0 {
			return foreignLine(torn)
		}
		var result keyedResult
		err := json.Unmarshal(text, &result)
		if _, ok := parseKey(result.Key); ok && err == nil {
			entries++
			e := summarise(result.Key, result.Result)
			e.Line = text
			if err := each(e); err != nil {
				return err
			}
			continue
		}
		begunByUs := entries > 0 && text[0] == '{' || bytes.HasPrefix(text, []byte(opening))
		if json.Valid(text) || !begunByUs {
			return foreignLine(number)
		}
		torn = number
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return foreignError("it has a line too long to be a result")
	}
	return lines.Err()
}

// jsonLine encodes a value made of text and valid JSON, which cannot fail.
func jsonLine(v any) []byte {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	_ = e.Encode(v)
	return b.Bytes()
}

package suite

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"tandem/internal/textfile"
)

const maxCaseBytes = 16 << 20 // so that, encoded anew, it fits a request to the server that runs it

var errNotText = errors.New("it is not Unicode text; save the suite as JSONL in UTF-8")

// eachValue visits a file's values with the lines that they start on, and returns the line of a fault.
// It holds one value at a time.
func eachValue(file io.Reader, visit func(line int, raw json.RawMessage) error) (line int, err error) {
	t := newText(file)
	for begun, inList := false, false; ; {
		c, err := t.next()
		switch {
		case errors.Is(err, io.EOF) && inList:
			return t.line, errors.New("the list of cases is not closed; end it with ]")
		case errors.Is(err, io.EOF):
			return t.line, nil
		case err != nil:
			return t.line, err
		case strings.ContainsRune(" \t\n,"+textfile.Mark, c): // a later mark comes of joining files
			continue
		case c == '[' && !begun, c == ']' && inList:
			inList = !inList
		default:
			line = t.line
			raw, err := t.value(c)
			if err == nil {
				err = visit(line, raw)
			}
			if errors.Is(err, errNotText) {
				return t.line, err
			} else if err != nil {
				return line, err
			}
		}
		begun = true
	}
}

// A text is a file's characters, in any Unicode encoding, with \n for every line end.
type text struct {
	in   *bufio.Reader
	wide bool
	line int
}

func newText(file io.Reader) *text {
	t := &text{in: bufio.NewReader(file), line: 1}
	head, _ := t.in.Peek(4) // a shorter file has no case
	if wide := textfile.Wide(head); wide != nil {
		t.in, t.wide = bufio.NewReader(wide.NewDecoder().Reader(t.in)), true
	}
	return t
}

func (t *text) next() (rune, error) {
	c, size, err := t.in.ReadRune()
	switch {
	case err != nil:
		return 0, err
	case c == 0, c == utf8.RuneError && (size == 1 || t.wide):
		return 0, errNotText
	case c == '\r':
		if after, _ := t.in.Peek(1); string(after) == "\n" {
			return t.next()
		}
		fallthrough
	case c == '\n':
		t.line++
		return '\n', nil
	}
	return c, nil
}

// value reads on from a value's first character until its brackets close. Whatever is no object or list ends with its line.
func (t *text) value(c rune) (raw json.RawMessage, err error) {
	var data []byte
	for depth, quoted, escaped := 0, false, false; err == nil && len(data) < maxCaseBytes; c, err = t.next() {
		data = utf8.AppendRune(data, c)
		switch {
		case escaped:
			escaped = false
		case quoted:
			escaped, quoted = c == '\\', c != '"'
		case c == '"':
			quoted = true
		case c == '{', c == '[':
			depth++
		case c == '}', c == ']':
			depth--
		}
		if depth <= 0 && (c == '\n' || !quoted && (c == '}' || c == ']')) {
			break
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch err := json.NewDecoder(bytes.NewReader(data)).Decode(&raw); {
	case errors.Is(err, io.ErrUnexpectedEOF) && len(data) >= maxCaseBytes:
		return nil, fmt.Errorf("the case is over the limit of %d MiB; give it shorter documents", maxCaseBytes>>20)
	case err != nil:
		return nil, fmt.Errorf("it is not valid JSON (%w); write each case as in %s", err, sampleCase)
	}
	return raw, nil
}

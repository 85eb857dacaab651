package batch

import (
	"errors"
	"io"
	"strings"
)

// noSeparator splits nothing. In a table of one column, a comma is part of the text.
const noSeparator = "\n"

// A record is one row of a table, which may span lines.
type record struct {
	line  int
	cells []string
	fault string
}

func (r record) blank() bool {
	return r.fault == "" && strings.TrimSpace(strings.Join(r.cells, "")) == ""
}

// A cellScanner splits lines into cells. encoding/csv either refuses a hand-typed quote (5" disk)
// or, with LazyQuotes, lets one that is never closed swallow the following rows in silence.
type cellScanner struct {
	next      func() (line, error)
	separator string

	rest  string // of the current line
	fault string
}

// scan returns the next record, or io.EOF.
func (s *cellScanner) scan() (record, error) {
	first, err := s.next()
	if err != nil {
		return record{}, err
	}
	s.rest, s.fault = first.text, first.fault
	r := record{line: first.number}
	for more := true; more; {
		cell, err := s.cell(first.number)
		if err != nil {
			return record{}, err
		}
		r.cells = append(r.cells, cell)
		s.rest, more = strings.CutPrefix(s.rest, s.separator)
	}
	r.fault = s.fault
	return r, nil
}

// cell consumes one cell, and leaves the separator behind it.
func (s *cellScanner) cell(start int) (string, error) {
	whole := s.rest
	if inside, ok := strings.CutPrefix(strings.TrimLeft(whole, " "), `"`); ok {
		s.rest = inside
		text, err := s.quoted(start)
		if err != nil {
			return "", err
		}
		s.rest = strings.TrimLeft(s.rest, " ")
		if s.rest == "" || strings.HasPrefix(s.rest, s.separator) {
			return text, nil
		}
		if strings.Contains(text, "\n") {
			return "", unclosedQuote(start)
		}
		// Text that merely begins with a quotation, as in: "Hello" in French
	} else {
		s.rest = whole
	}
	end := len(whole)
	if i := strings.Index(s.rest, s.separator); i >= 0 {
		end -= len(s.rest) - i
	}
	s.rest = whole[end:]
	return whole[:end], nil
}

// quoted consumes up to the closing quote, on whichever line that is.
func (s *cellScanner) quoted(start int) (string, error) {
	var text strings.Builder
	for {
		before, after, found := strings.Cut(s.rest, `"`)
		text.WriteString(before)
		if found {
			var doubled bool
			if s.rest, doubled = strings.CutPrefix(after, `"`); !doubled {
				return text.String(), nil
			}
			text.WriteByte('"')
			continue
		}
		following, err := s.next()
		if errors.Is(err, io.EOF) || text.Len() > maxRow {
			return "", unclosedQuote(start)
		}
		if err != nil {
			return "", err
		}
		text.WriteByte('\n')
		s.rest = following.text
		if following.fault != "" {
			s.fault = following.fault
		}
	}
}

func unclosedQuote(start int) error {
	return refuse(`line %d: a cell opens with a quote that is not closed, so the rows after it cannot be told apart; `+
		`close it, and write a quote inside a quoted cell as ""`, start)
}

// splitLine splits a single line, and gives nothing if a quote stays open.
func splitLine(l line, separator string) []string {
	read := false
	s := cellScanner{separator: separator, next: func() (line, error) {
		if read {
			return line{}, io.EOF
		}
		read = true
		return l, nil
	}}
	r, _ := s.scan()
	return r.cells
}

package batch

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"tandem/harness"
	"tandem/internal/textfile"
)

func (s *sheet) scan(r io.Reader, each func(entry) error) error {
	file := &lastByteReader{r: r}
	buffered := bufio.NewReader(file)
	if head, _ := buffered.Peek(len(textfile.Mark)); string(head) == textfile.Mark {
		_, _ = buffered.Discard(len(head))
	}
	records := csv.NewReader(buffered)
	records.Comma, records.FieldsPerRecord = s.separator, -1
	header, err := records.Read()
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err := s.checkHeader(header); err != nil {
		return err
	}
	// A row is torn only if it is the last, and ends inside a quote or without a line ending.
	for torn, inQuote := 0, false; ; {
		cells, err := records.Read()
		var parseError *csv.ParseError
		switch {
		case errors.Is(err, io.EOF) && (torn == 0 || inQuote || file.last != '\n'):
			return nil
		case torn != 0:
			return foreignLine(torn)
		case errors.As(err, &parseError):
			torn, inQuote = parseError.StartLine, errors.Is(err, csv.ErrQuote)
			continue
		case err != nil:
			return err
		}
		if _, ok := parseKey(cells[len(cells)-1]); !ok || len(cells) != len(header) {
			torn, _ = records.FieldPos(0)
		} else if err := each(readEntry(header, cells)); err != nil {
			return err
		}
	}
}

// checkHeader accepts an earlier header only if this run keeps every one of its columns.
func (s *sheet) checkHeader(header []string) error {
	if len(header) < len(fixedColumns) || !slices.Equal(fixedPart(header), fixedPart(s.added)) {
		return foreignError("its header does not end in the columns " + quoteAll(fixedPart(s.added)))
	}
	for _, heading := range header {
		if !slices.Contains(s.own, heading) && !slices.Contains(s.added, heading) {
			return foreignError(fmt.Sprintf("it has a column %q that this run would drop", heading))
		}
	}
	return nil
}

func fixedPart(cells []string) []string { return cells[len(cells)-len(fixedColumns):] }

func readEntry(header, cells []string) entry {
	fixed := func(name string) string { return fixedPart(cells)[slices.Index(fixedColumns, name)] }
	e := entry{
		Key:     fixed(keyField),
		Status:  harness.Status(fixed("status")),
		Verdict: harness.Verdict(fixed("verdict")),
		Code:    fixed("error"),
		Changed: strings.Contains(fixed("notices"), changedNotice),
		Cells:   map[string]string{},
	}
	for i, heading := range header {
		e.Cells[heading] = cells[i]
	}
	return e
}

type lastByteReader struct {
	r    io.Reader
	last byte
}

func (l *lastByteReader) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if n > 0 {
		l.last = p[n-1]
	}
	return n, err
}

package batch

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"tandem/internal/textfile"
)

// maxRow bounds one row of input, and with it the memory of a batch.
const maxRow = 16 << 20

// A line is one line of the input, decoded.
type line struct {
	number int
	text   string
	fault  string // why the text cannot be trusted, if it cannot
}

func (l line) blank() bool { return l.fault == "" && strings.TrimSpace(l.text) == "" }

// lines decodes text in the encodings that editors and spreadsheets save, and splits it at LF,
// CRLF or CR. It reads no further than it must, so rows from a slow pipe start at once.
type lines struct {
	r       *bufio.Reader
	notes   *notes
	number  int
	afterCR bool
	unread  []line

	// marked is true if the text declared its encoding or was not UTF-8. Such a file comes
	// from a program that will not recognise UTF-8 without a byte order mark.
	marked bool
}

func newLines(r io.Reader, n *notes) (*lines, error) {
	raw := bufio.NewReaderSize(r, 64<<10)
	head, err := raw.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if advice := notText(string(head)); advice != "" {
		return nil, refuse("the input is %s", advice)
	}
	l := &lines{r: raw, notes: n, marked: bytes.HasPrefix(head, []byte(textfile.Mark))}
	if wide := textfile.Wide(head); wide != nil {
		l.r, l.marked = bufio.NewReaderSize(wide.NewDecoder().Reader(raw), 64<<10), true
	}
	return l, nil
}

func notText(head string) string {
	switch {
	case head == "PK\x03\x04", head == "\xd0\xcf\x11\xe0":
		return "a workbook or an archive, not text: save the sheet as CSV, or unpack the file"
	case strings.HasPrefix(head, "\x1f\x8b"):
		return "compressed: pipe it in, as in `gzip -dc FILE | tandem batch -`"
	case head == "%PDF", head == "PAR1", head == "\x89PNG":
		return "not a text file: give CSV or JSONL"
	}
	return ""
}

// back makes next return these lines first.
func (l *lines) back(read ...line) { l.unread = append(read, l.unread...) }

// next returns the next line, or io.EOF.
func (l *lines) next() (line, error) {
	if len(l.unread) > 0 {
		first := l.unread[0]
		l.unread = l.unread[1:]
		return first, nil
	}
	raw, err := l.split()
	if err != nil {
		return line{}, err
	}
	l.number++
	return l.decode(raw), nil
}

func (l *lines) nextNotBlank() (line, error) {
	for {
		if next, err := l.next(); err != nil || !next.blank() {
			return next, err
		}
	}
}

// split returns the bytes up to the next line ending. It stops collecting past maxRow.
func (l *lines) split() ([]byte, error) {
	var raw []byte
	for {
		if _, err := l.r.Peek(1); err != nil {
			if errors.Is(err, io.EOF) && len(raw) > 0 {
				return bytes.TrimRight(raw, "\x1a"), nil // DOS programs end a file with Ctrl-Z
			}
			return nil, err
		}
		buffered, _ := l.r.Peek(l.r.Buffered())
		end := bytes.IndexAny(buffered, "\r\n")
		// The LF of a CRLF, or the second CR that a text-mode write puts before it.
		if l.afterCR && end == 0 && (buffered[0] == '\n' || bytes.HasPrefix(buffered, []byte("\r\n"))) {
			l.afterCR = buffered[0] == '\r'
			_, _ = l.r.Discard(1)
			continue
		}
		l.afterCR = end >= 0 && buffered[end] == '\r'
		if end >= 0 {
			raw = append(raw, buffered[:end]...)
			_, _ = l.r.Discard(end + 1)
			return raw, nil
		}
		if len(raw) <= maxRow {
			raw = append(raw, buffered...)
		}
		_, _ = l.r.Discard(len(buffered))
	}
}

func (l *lines) decode(raw []byte) line {
	decoded := line{number: l.number}
	raw = bytes.TrimPrefix(raw, []byte(textfile.Mark)) // on any line, since files get joined
	switch {
	case len(raw) > maxRow:
		decoded.fault = fmt.Sprintf("it is longer than the limit of %d MiB: split the row, or pass its file to `tandem run --file`", maxRow>>20)
	case bytes.IndexByte(raw, 0) >= 0:
		decoded.fault = "it holds a NUL byte, so it is not text; save the file as UTF-8"
		decoded.text = strings.ToValidUTF8(strings.ReplaceAll(string(raw), "\x00", ""), "\ufffd")
	case utf8.Valid(raw):
		decoded.text = string(raw)
	default:
		decoded.text, decoded.fault = l.fromWindows(raw)
	}
	return decoded
}

// fromWindows reads bytes that are not UTF-8 as Windows-1252, unless they look like something else.
func (l *lines) fromWindows(raw []byte) (text, fault string) {
	text, ok := textfile.DecodeWindows(raw)
	if !ok {
		return text, "it is neither UTF-8 nor Windows-1252; save the file as UTF-8"
	}
	l.marked = true
	l.notes.once("encoding", "line %d is not UTF-8; such lines are read as Windows-1252", l.number)
	return text, ""
}

// Package document reads the files that come with a task as text, and splits that text into passages.
// It reads plain text, Markdown, HTML, mail, calendars, docx, xlsx and PDF. Its functions may be
// called concurrently.
package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"

	"tandem/internal/document/grid"
	"tandem/internal/textfile"
)

// maxText bounds what a packed file may yield.
const maxText = 64 << 20

// maxUnread is how many unread parts are named.
const maxUnread = 50

var errTooMuchText = fmt.Errorf("holds more than %d MiB of text; split it", maxText>>20)

// A Document is a file's text.
type Document struct {
	Name string
	Text string // UTF-8, with \n ending each line

	Notices []string // what was assumed in reading it
	Unread  []string // parts that Text does not hold, such as scanned pages or attachments

	parts []part
}

// A part is a page or a sheet, which runs to the start of the next.
type part struct {
	start int
	name  string
}

// A reader's error continues a sentence that begins with the file's name.
type reader func(ctx context.Context, data []byte, d *Document) error

// Read returns the text of a file. Its error names the file, the cause and the remedy.
func Read(ctx context.Context, name string, data []byte) (*Document, error) {
	d := &Document{Name: name}
	read, err := readerFor(name, data)
	if read != nil {
		err = read(ctx, data, d)
	} else if err == nil {
		err = readText(ctx, data, d)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("%q %w", name, err)
	}
	return d, nil
}

// Check returns Read's error if the file is of no kind that can be read. It does not unpack the file.
func Check(name string, data []byte) error {
	read, err := readerFor(name, data)
	if read == nil && err == nil {
		_, err = new(Document).decode(data)
	}
	if err != nil {
		return fmt.Errorf("%q %w", name, err)
	}
	return nil
}

// readerFor knows binary formats by their content, and text formats by the file's name.
// It returns nil for what can only be plain text.
func readerFor(name string, data []byte) (reader, error) {
	switch {
	case isPDF(name, data):
		return readPDF, nil
	case isWord(data):
		return readWord, nil
	case grid.IsWorkbook(data):
		return readWorkbook, nil
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("is an old or password-protected Office file; save it as docx or xlsx, with no password")
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".eml":
		return orAsText(readMail), nil
	case ".html", ".htm", ".xhtml":
		return orAsText(readHTML), nil
	case ".ics":
		return orAsText(readCalendar), nil
	}
	return nil, nil
}

// orAsText takes text that is not what its name says, such as only the words of a mail, as it stands.
func orAsText(read reader) reader {
	return func(ctx context.Context, data []byte, d *Document) error {
		cause := read(ctx, data, d)
		if cause == nil || errors.Is(cause, errTooManyTags) {
			return cause
		}
		*d = Document{Name: d.Name}
		d.assume("%v, so it was read as plain text", cause)
		return readText(ctx, data, d)
	}
}

func readText(_ context.Context, data []byte, d *Document) (err error) {
	d.Text, err = d.decode(data)
	return err
}

func (d *Document) decode(data []byte) (string, error) {
	text, ok := textfile.Decode(data)
	if !ok {
		if text, ok = textfile.DecodeWindows(data); !ok {
			return "", errors.New("is not text, PDF, docx or xlsx; save it as one of those, and text as UTF-8")
		}
		d.assume("is not UTF-8, so it was read as Windows-1252")
	}
	if strings.Contains(text, "\x1b[") {
		text = colourCode.ReplaceAllString(text, "")
	}
	return unixLines(text), nil
}

// colourCode is what a terminal's log has round its words.
var colourCode = regexp.MustCompile(`\x1b\[[\d;]*m`)

func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func (d *Document) assume(format string, args ...any) {
	d.Notices = append(d.Notices, d.Name+" "+fmt.Sprintf(format, args...))
}

func (d *Document) skip(what string) {
	if len(d.Unread) >= maxUnread {
		what = "more besides"
	}
	if line := d.Name + " has " + what + ", which was not read"; !slices.Contains(d.Unread, line) {
		d.Unread = append(d.Unread, line)
	}
}

// FromText returns a document of plain text.
func FromText(name, text string) *Document { return &Document{Name: name, Text: unixLines(text)} }

// Place says where a byte of Text stands, for people.
func (d *Document) Place(offset int) string {
	if after := sort.Search(len(d.parts), func(i int) bool { return d.parts[i].start > offset }); after > 0 {
		return d.parts[after-1].name
	}
	return fmt.Sprintf("line %d", 1+strings.Count(d.Text[:offset], "\n"))
}

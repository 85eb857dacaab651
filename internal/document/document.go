// Package document reads the files that come with a task as text, and splits that text into passages.
// Its functions may be called concurrently.
package document

import (
	"context"
	"fmt"
	"strings"

	"tandem/internal/textfile"
)

// A Document is a file's text.
type Document struct {
	Name string
	Text string // UTF-8, with \n ending each line

	Notices []string // what was assumed in reading it
	Unread  []string // parts that Text does not hold, such as scanned pages or attachments
}

// Read returns the text of a file. Its error names the file, the cause and the remedy.
func Read(_ context.Context, name string, data []byte) (*Document, error) {
	text, ok := textfile.Decode(data)
	if !ok {
		return nil, fmt.Errorf("%q is not text; save it as UTF-8 plain text", name)
	}
	return FromText(name, text), nil
}

// FromText returns a document of plain text.
func FromText(name, text string) *Document {
	return &Document{Name: name, Text: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)}
}

// Place says where a byte of Text stands, for people.
func (d *Document) Place(offset int) string {
	return fmt.Sprintf("line %d", 1+strings.Count(d.Text[:offset], "\n"))
}

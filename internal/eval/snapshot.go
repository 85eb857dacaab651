package eval

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"tandem/internal/document/grid"
	"tandem/internal/officedata"
)

// The kinds of thing in a world.
const (
	anEmail   = "inbox email"
	anEvent   = "event"
	aSent     = "sent email"
	aMessage  = "message"
	aReminder = "reminder"
	aMemory   = "memory"
	aFile     = "file"
)

// A snapshot is all of a world, in one shape for every kind of thing.
type snapshot map[key]fields

type key struct{ kind, id string }

type fields map[string]string

func (s snapshot) addOffice(state officedata.State) {
	for _, m := range state.Inbox {
		s[key{anEmail, m.ID}] = fields{"from": m.From, "subject": m.Subject, "body": m.Body}
	}
	for _, e := range state.Events {
		s[key{anEvent, e.ID}] = fields{
			"title": e.Title, "when": e.Date + " " + e.Start + "-" + e.End,
			"attendees": strings.Join(e.Attendees, ", "), "location": e.Location,
		}
	}
	for _, m := range state.Sent {
		s[key{aSent, m.ID}] = fields{"to": m.To, "subject": m.Subject, "body": m.Body}
	}
	for _, m := range state.Messages {
		s[key{aMessage, m.ID}] = fields{"to": m.To, "text": m.Text}
	}
	for _, r := range state.Reminders {
		s[key{aReminder, r.ID}] = fields{"text": r.Text, "when": r.Date + " " + r.Time}
	}
	for _, m := range state.Memories {
		s[key{aMemory, m.ID}] = fields{"fact": m.Fact}
	}
}

func (s snapshot) addFiles(dir string) error {
	folder := os.DirFS(dir)
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		s[key{aFile, name}] = fields{"content": contentOf(name, data)}
		return err
	})
}

// contentOf gives a workbook as a line for each row, and a deck as a line for each slide, with
// tabs between their cells or paragraphs.
func contentOf(name string, data []byte) string {
	var lines []string
	var err error
	switch path.Ext(name) {
	case ".xlsx":
		lines, err = rowsIn(data)
	case ".pptx":
		lines, err = slidesIn(data)
	default:
		return string(data)
	}
	if err != nil {
		return "unreadable: " + err.Error()
	}
	return strings.Join(lines, "\n")
}

func rowsIn(data []byte) (lines []string, err error) {
	sheets, err := grid.Sheets(data)
	for _, sheet := range sheets {
		for _, row := range sheet.Rows {
			lines = append(lines, strings.Join(row.Cells, "\t"))
		}
	}
	return lines, err
}

func slidesIn(data []byte) (lines []string, err error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	for {
		part, err := fs.ReadFile(archive, fmt.Sprintf("ppt/slides/slide%d.xml", len(lines)+1))
		if err != nil && len(lines) > 0 {
			return lines, nil
		}
		var slide struct {
			Runs []string `xml:"cSld>spTree>sp>txBody>p>r>t"`
		}
		if err == nil {
			err = xml.Unmarshal(part, &slide)
		}
		if err != nil {
			return nil, err
		}
		lines = append(lines, strings.Join(slide.Runs, "\t"))
	}
}

// What can become of a thing.
const (
	added   = "added"
	changed = "changed"
	removed = "removed"
)

// A difference is one thing that is not as it was.
type difference struct {
	key
	how           string
	before, after fields
}

func (d difference) String() string {
	return fmt.Sprintf("%s %s was %s", d.kind, d.id, d.how)
}

func differences(before, after snapshot) (all []difference) {
	for k, was := range before {
		if now, kept := after[k]; !kept {
			all = append(all, difference{k, removed, was, nil})
		} else if !maps.Equal(was, now) {
			all = append(all, difference{k, changed, was, now})
		}
	}
	for k, now := range after {
		if _, old := before[k]; !old {
			all = append(all, difference{k, added, nil, now})
		}
	}
	slices.SortFunc(all, func(a, b difference) int { return strings.Compare(a.String(), b.String()) })
	return all
}

package files

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"tandem/internal/document"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

// partSize is the most text that one read returns.
const partSize = 16 << 10

type readForm struct {
	Path string  `json:"path"`
	Part float64 `json:"part"` // a schema's integer may be written 2.0
}

type reading struct {
	Path  string `json:"path"`
	Text  string `json:"text"`
	Part  int    `json:"part,omitempty"`
	Parts int    `json:"parts,omitempty"`
}

func (f *folder) readSkill() skills.Skill {
	return skills.Skill{
		Name:        "read_file",
		Description: "Read a file: text, PDF, Word, spreadsheet, mail or calendar.",
		Effect:      skills.Read,
		Schema: json.RawMessage(`{"type":"object","properties":{
			"path":{"type":"string","minLength":1,"x-is":"file"},
			"part":{"type":"integer","minimum":1,"description":"only to go on in a long file"}
		},"required":["path"],"additionalProperties":false}`),
		Examples: []skills.Example{
			example("Open minutes.txt", `{"path":"minutes.txt"}`),
			example("What does contracts/lease.pdf say?", `{"path":"contracts/lease.pdf"}`),
			example("Show me the contents of Trip plan.docx", `{"path":"Trip plan.docx"}`),
			example("Read part 2 of server.log", `{"path":"server.log","part":2}`),
		},
		Execute: withForm(f.read),
	}
}

func (f *folder) read(ctx context.Context, form readForm) (skills.Outcome, error) {
	name, err := f.resolve(form.Path)
	if err != nil {
		return skills.Outcome{}, err
	}
	data, _, err := f.load(name)
	if err != nil {
		return skills.Outcome{}, err
	}
	doc, err := textOf(ctx, name, data)
	if err != nil {
		return skills.Outcome{}, err
	}
	parts := split(doc.Text)
	if form.Part > float64(len(parts)) {
		return skills.Outcome{}, refuse("%q has only %s; leave part out", name, count(len(parts), "part"))
	}
	part, gaps := max(int(form.Part), 1), doc.Unread
	got := reading{Path: name, Text: parts[part-1]}
	if len(parts) > 1 {
		got.Part, got.Parts = part, len(parts)
		gaps = append(gaps, fmt.Sprintf("this is only part %d of the %d parts of %s", part, len(parts), name))
	}
	answer := strings.TrimRight(got.Text, "\n")
	if answer == "" {
		answer = name + " has no text."
	}
	return skills.Outcome{Value: jsonobj.Encode(got), Answer: answer, Notices: doc.Notices, Evidence: covered("all of "+name+" was read", gaps)}, nil
}

func textOf(ctx context.Context, name string, data []byte) (*document.Document, error) {
	doc, err := document.Read(ctx, name, data)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, refuse("%v", err)
	case holdsKey([]byte(doc.Text)): // packed, or in UTF-16
		return nil, errHidden(name)
	}
	return doc, nil
}

// split cuts text into parts, at the end of a line where one is near, and loses nothing.
func split(text string) (parts []string) {
	for len(text) > partSize {
		end := strings.LastIndexByte(text[:partSize], '\n') + 1
		if end < partSize/2 {
			end = runeStart(text, partSize)
		}
		parts, text = append(parts, text[:end]), text[end:]
	}
	return append(parts, text)
}

// runeStart moves an offset back to the start of its character.
func runeStart(text string, offset int) int {
	for offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}

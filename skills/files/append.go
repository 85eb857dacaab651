package files

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"tandem/internal/document"
	"tandem/internal/textfile"
	"tandem/skills"
)

type appendForm struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// lines is the text with \n between its lines, and none at its end.
func (a appendForm) lines() string {
	return strings.TrimSuffix(document.FromText(a.Path, a.Text).Text, "\n")
}

func (f *folder) appendSkill() skills.Skill {
	return f.changes(skills.Skill{
		Name:        "append_file",
		Description: "Add a line to the end of an existing text file.",
		Schema: json.RawMessage(`{"type":"object","properties":{
			"path":{"type":"string","minLength":1,"x-is":"file"},
			"text":{"type":"string","minLength":1,"x-is":"text"}
		},"required":["path","text"],"additionalProperties":false}`),
		Examples: []skills.Example{
			example(`Add "oil the hinges" to chores.txt`, `{"path":"chores.txt","text":"oil the hinges"}`),
			example("Append the row Ada,7 to data/scores.csv", `{"path":"data/scores.csv","text":"Ada,7"}`),
			example("At the bottom of diary.md, note that the roof is fixed", `{"path":"diary.md","text":"The roof is fixed."}`),
		},
		Change: skills.Change{ReadBack: f.readBackAppend},
	}, withForm(f.planAppend))
}

func (f *folder) planAppend(ctx context.Context, form appendForm) (*change, error) {
	if err := mustBeText(form.Path); err != nil {
		return nil, err
	}
	if _, err := f.resolveToChange(form.Path); err != nil { // before its size or encoding is blamed
		return nil, err
	}
	old, err := f.loadGiven(form.Path)
	if err != nil {
		return nil, err
	}
	added, notices, err := addition(old, form)
	if err != nil {
		return nil, err
	}
	c, err := f.planPut(ctx, form.Path, slices.Concat(old, added))
	if err != nil {
		return nil, err
	}
	if c.Before.digest() != fileState(old).digest() {
		return nil, errChanged(c.Path)
	}
	c.destroys, c.keep = needsCare("adds to "+c.Before.describe(c.Path), c.Path, c.Before[0]), false
	c.outcome.Answer, c.outcome.Notices = "Added to "+c.Path+".", notices
	return c, nil
}

// decode returns a text file's text, and its encoding.
func decode(name string, data []byte) (string, encoding.Encoding, error) {
	text, isUnicode := textfile.Decode(data)
	switch wide := textfile.Wide(data); {
	case isUnicode && wide != nil:
		return text, wide, nil
	case isUnicode:
		return text, encoding.Nop, nil
	}
	if text, ok := textfile.DecodeWindows(data); ok && !strings.HasPrefix(string(data), textfile.Mark) {
		return text, charmap.Windows1252, nil
	}
	return "", nil, refuse("%q is not text in an encoding that tandem knows; save it as UTF-8, or use another file", name)
}

// addition returns the bytes that put the form's text on lines of its own, in the file's encoding
// and with its line ends. The file ends with a line end afterwards if it did before.
func addition(old []byte, form appendForm) (added []byte, notices []string, err error) {
	text, charset, err := decode(form.Path, old)
	if err != nil {
		return nil, nil, err
	}
	if strings.Contains(form.Text, "\x00") {
		return nil, nil, refuse("the text has a NUL character; leave it out")
	}
	lines := form.lines() + "\n"
	if text != "" && !strings.HasSuffix(text, "\n") && !strings.HasSuffix(text, "\r") {
		lines = "\n" + form.lines()
	}
	added, err = charset.NewEncoder().Bytes([]byte(strings.ReplaceAll(lines, "\n", lineEnd(text))))
	if err != nil {
		return nil, nil, refuse("%q is in Windows-1252, which lacks some letters of the text; save it as UTF-8, or leave them out", form.Path)
	}
	if charset == charmap.Windows1252 {
		notices = []string{form.Path + " is not UTF-8, so the text was added as Windows-1252"}
	}
	return added, notices, nil
}

// lineEnd returns the commonest line end of a text.
func lineEnd(text string) string {
	both := strings.Count(text, "\r\n")
	feeds, returns := strings.Count(text, "\n")-both, strings.Count(text, "\r")-both
	switch {
	case both > feeds && both >= returns:
		return "\r\n"
	case returns > feeds:
		return "\r"
	}
	return "\n"
}

// readBackAppend looks where the file ended after the step, since a later one may have added more.
func (f *folder) readBackAppend(_ context.Context, made skills.Made) error {
	var form appendForm
	var result written
	if err := errors.Join(json.Unmarshal(made.Args, &form), json.Unmarshal(made.Value, &result)); err != nil {
		return err
	}
	data, err := f.loadGiven(form.Path)
	if err != nil {
		return err
	}
	text, _, err := decode(form.Path, data[:min(result.Bytes, len(data))])
	if err != nil {
		return err
	}
	text, want := "\n"+document.FromText(form.Path, text).Text, "\n"+form.lines()
	if len(data) < result.Bytes || !strings.HasSuffix(text, want) && !strings.HasSuffix(text, want+"\n") {
		return fmt.Errorf("%q does not have the text where it was added", form.Path)
	}
	return nil
}

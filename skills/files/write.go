package files

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/skills"
)

type writeForm struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

type written struct {
	Path  string `json:"path"`
	Bytes int    `json:"bytes"` // the file's new size
}

func (f *folder) writeSkill() skills.Skill {
	return f.changes(skills.Skill{
		Name:        "write_file",
		Description: "Create a text file, or replace all that one holds.",
		Schema: json.RawMessage(`{"type":"object","properties":{
			"path":{"type":"string","minLength":1,"x-is":"new-file"},
			"content":{"type":"string","x-is":"text"}
		},"required":["path","content"],"additionalProperties":false}`),
		Examples: []skills.Example{
			example(`Create door.txt saying "Back at noon"`, `{"path":"door.txt","content":"Back at noon"}`),
			example("Save the list leeks, rice as lists/market.md", `{"path":"lists/market.md","content":"leeks\nrice"}`),
			example("Replace the contents of status.txt with: shipped", `{"path":"status.txt","content":"shipped"}`),
		},
		Change: skills.Change{ReadBack: f.readBackWrite},
	}, withForm(f.planWrite))
}

func (f *folder) planWrite(ctx context.Context, form writeForm) (*change, error) {
	if err := mustBeText(form.Path); err != nil {
		return nil, err
	}
	return f.planPut(ctx, form.Path, []byte(form.Content))
}

// mustBeText refuses a name under which plain text would be a broken file.
func mustBeText(name string) error {
	switch strings.ToLower(path.Ext(name)) {
	case ".xlsx", ".xls", ".ods":
		return refuse("%q is a spreadsheet, not a text file; make one with create_spreadsheet, or use a .csv file", name)
	case ".pptx", ".ppt", ".odp":
		return refuse("%q is a deck, not a text file; make one with create_presentation", name)
	case ".pdf", ".docx", ".doc", ".odt", ".rtf", ".zip", ".png", ".jpg", ".jpeg", ".gif":
		return refuse("%q is not a text file, so tandem cannot write it; use a .txt or .md file", name)
	}
	return nil
}

// planPut plans to give a file this content, whether or not it exists.
func (f *folder) planPut(ctx context.Context, given string, data []byte) (*change, error) {
	name, err := f.resolveToChange(given)
	switch {
	case err != nil:
		return nil, err
	case endsAsFolder(given):
		return nil, refuse("%q is a folder; add the file's name", given)
	case len(data) > maxFile:
		return nil, skills.Errorf(skills.CodeTooLarge, "%q would be over the limit of %d MiB; use a second file", name, maxFile>>20)
	case holdsKey(data):
		return nil, errHidden(name)
	}
	c := &change{Path: name, After: fileState(data).digest(), Folders: f.missingParents(name)}
	c.outcome = skills.Outcome{Value: jsonobj.Encode(written{name, len(data)}), Answer: "Created " + name + "."}
	if !f.exists(name) {
		c.destroys, c.apply = needsCare("creates "+name, name, item{}), func() error { return put(f.root, name, data, nil) }
		return c, nil
	}
	if _, _, err := f.load(name); err != nil {
		return nil, err
	}
	if c.Before, err = f.survey(ctx, name); err != nil {
		return nil, err
	}
	if len(c.Before) != 1 {
		return nil, errChanged(name)
	}
	if err := f.mustBeWritable(name); err != nil {
		return nil, err
	}
	c.destroys, c.keep, c.outcome.Answer = "overwrites "+c.Before.describe(name), true, "Replaced "+name+"."
	c.apply = func() error { return put(f.root, name, data, &c.Before[0].Mode) }
	return c, nil
}

// mustBeWritable honours a file's permissions, which a rename onto it would not.
func (f *folder) mustBeWritable(name string) error {
	if info, err := f.root.Lstat(name); err == nil && info.Mode()&0o200 == 0 {
		return refuse("%q is read-only; use another file", name)
	}
	return nil
}

// needsCare has an addition approved if it could make some other program run it.
func needsCare(what, name string, old item) string {
	prose := slices.Contains([]string{".txt", ".md", ".csv", ".log"}, strings.ToLower(path.Ext(name)))
	script := old.Mode&0o111 != 0 && !prose // some disks mark every file executable
	script = script || old != item{} && hasPart(fold(path.Base(name)), programNames)
	if script || hasPart(fold(name), settingNames) {
		return what + ", which other programs may run or take settings from"
	}
	return ""
}

// readBackWrite allows for lines that a later step appended.
func (f *folder) readBackWrite(_ context.Context, made skills.Made) error {
	var form writeForm
	if err := json.Unmarshal(made.Args, &form); err != nil {
		return err
	}
	data, err := f.loadGiven(form.Path)
	if err != nil {
		return err
	}
	rest, ok := bytes.CutPrefix(data, []byte(form.Content))
	if !ok || len(rest) > 0 && !strings.HasSuffix(form.Content, "\n") && rest[0] != '\n' && rest[0] != '\r' {
		return fmt.Errorf("%q holds something else", form.Path)
	}
	return nil
}

func (f *folder) loadGiven(given string) ([]byte, error) {
	name, err := f.resolve(given)
	if err != nil {
		return nil, err
	}
	data, _, err := f.load(name)
	return data, err
}

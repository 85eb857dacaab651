package files

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"tandem/internal/fserror"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

type moveForm struct {
	Path string `json:"path"`
	To   string `json:"to"`
}

type deleteForm struct {
	Path string `json:"path"`
}

// A removal is the value of a move or a delete.
type removal struct {
	Path string `json:"path"`
	From string `json:"from,omitempty"`
}

func (f *folder) moveSkill() skills.Skill {
	return f.changes(skills.Skill{
		Name:        "move_file",
		Description: "Move or rename a file or folder.",
		Schema: json.RawMessage(`{"type":"object","properties":{
			"path":{"type":"string","minLength":1,"x-is":"file"},
			"to":{"type":"string","minLength":1,"description":"the new path, or a folder","x-is":"new-file"}
		},"required":["path","to"],"additionalProperties":false}`),
		Examples: []skills.Example{
			example("Rename scan1.pdf to passport.pdf", `{"path":"scan1.pdf","to":"passport.pdf"}`),
			example("Move bill.txt into the paid folder", `{"path":"bill.txt","to":"paid/"}`),
			example("File away drafts/talk.md as old/talk-2023.md", `{"path":"drafts/talk.md","to":"old/talk-2023.md"}`),
		},
		Change: skills.Change{ReadBack: f.readBackMove},
	}, withForm(f.planMove))
}

func (f *folder) deleteSkill() skills.Skill {
	return f.changes(skills.Skill{
		Name:        "delete_file",
		Description: "Delete a file, or a folder with all that is in it.",
		Schema: json.RawMessage(`{"type":"object","properties":{
			"path":{"type":"string","minLength":1,"x-is":"file"}
		},"required":["path"],"additionalProperties":false}`),
		Examples: []skills.Example{
			example("Delete scratch.txt", `{"path":"scratch.txt"}`),
			example("Remove the folder exports/old", `{"path":"exports/old"}`),
			example("I no longer need menu copy.docx, get rid of it", `{"path":"menu copy.docx"}`),
		},
		Change: skills.Change{ReadBack: f.readBackDelete},
	}, withForm(f.planDelete))
}

// planRemoval starts the plan for what leaves its place. A link is refused: to take its target
// instead would surprise.
func (f *folder) planRemoval(ctx context.Context, given string) (*change, error) {
	name, err := f.resolveToChange(given)
	if err != nil {
		return nil, err
	}
	if named, _ := f.clean(given); f.isLink(named) {
		return nil, refuse("%q is a link to %q; tandem moves and deletes only files and folders", given, name)
	}
	before, err := f.survey(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case len(before) == 0:
		return nil, f.errMissing(name)
	case !before[0].Mode.IsDir() && !before[0].Mode.IsRegular():
		return nil, refuse("%q is a device, pipe or socket; name an ordinary file", name)
	}
	return &change{Path: name, Before: before}, nil
}

func (f *folder) planMove(ctx context.Context, form moveForm) (*change, error) {
	c, err := f.planRemoval(ctx, form.Path)
	if err != nil {
		return nil, err
	}
	if c.To, err = f.destination(c, form.To); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(c.Before, func(i item) bool {
		return f.isHidden(path.Join(c.To, i.Path)) || f.isProtected(path.Join(c.To, i.Path))
	}) {
		return nil, refuse("the move would put files where secrets or protected files belong; choose another name than %q", c.To)
	}
	c.destroys = "moves " + c.Before.describe(c.Path) + " to " + c.To
	c.After, c.Folders = c.Before.digest(), f.missingParents(c.To)
	c.apply = func() error { return f.root.Rename(c.Path, c.To) }
	c.outcome = skills.Outcome{Value: jsonobj.Encode(removal{c.To, c.Path}), Answer: "Moved " + c.Path + " to " + c.To + "."}
	return c, nil
}

// destination reads a folder as "into it". A move never replaces anything.
func (f *folder) destination(c *change, given string) (string, error) {
	to, err := f.resolve(given)
	if err != nil {
		return "", err
	}
	info, err := f.root.Lstat(to)
	switch {
	case err == nil && info.IsDir() || endsAsFolder(given):
		to = path.Join(to, path.Base(c.Path))
	case err != nil && !c.Before[0].Mode.IsDir() && path.Ext(to) == "" && path.Ext(c.Path) != "":
		return "", skills.Errorf(skills.CodeAmbiguous, "%q may be a new folder or a new name; write %q or %q", given, given+"/", given+path.Ext(c.Path))
	}
	switch to, err = f.resolveToChange(to); {
	case err != nil:
		return "", err
	case to == c.Path:
		return "", refuse("%q is there already; give the new path", c.Path)
	case strings.HasPrefix(to, c.Path+"/"):
		return "", refuse("%q cannot be moved into itself; give a path outside it", c.Path)
	case f.exists(to):
		return "", refuse("%q exists, and a move replaces nothing; choose another name", to)
	}
	return to, nil
}

func (f *folder) planDelete(ctx context.Context, form deleteForm) (*change, error) {
	c, err := f.planRemoval(ctx, form.Path)
	if err != nil {
		return nil, err
	}
	for _, i := range c.Before {
		if !i.Mode.IsDir() && i.Sum == "" {
			return nil, skills.Errorf(skills.CodeTooLarge, "%q cannot be backed up, so it is not deleted: tandem keeps ordinary files of up to %d MiB, and %d MiB in all; move it aside instead",
				path.Join(c.Path, i.Path), maxFile>>20, maxHashed>>20)
		}
	}
	c.destroys, c.keep = "deletes "+c.Before.describe(c.Path), true
	c.apply = func() error { return f.remove(c) }
	c.outcome = skills.Outcome{Value: jsonobj.Encode(removal{Path: c.Path}), Answer: "Deleted " + c.Path + "."}
	return c, nil
}

// remove takes away only what was backed up, so a file that has just arrived stays.
func (f *folder) remove(c *change) error {
	for n, i := range slices.Backward(c.Before) {
		name := path.Join(c.Path, i.Path)
		switch err := f.root.Remove(name); {
		case err != nil && n == len(c.Before)-1:
			return fmt.Errorf("%q cannot be deleted: %w", name, fserror.Cause(err))
		case err != nil:
			return skills.Errorf(skills.CodeEffectUnknown, "only part of %q was deleted, since %q cannot be (%v); an undo puts that part back", c.Path, name, fserror.Cause(err))
		}
	}
	return nil
}

func (f *folder) readBackMove(_ context.Context, made skills.Made) error {
	var moved removal
	switch err := json.Unmarshal(made.Value, &moved); {
	case err != nil:
		return err
	case !f.exists(moved.Path):
		return fmt.Errorf("there is no %q", moved.Path)
	case f.exists(moved.From):
		return fmt.Errorf("%q is still there", moved.From)
	}
	return nil
}

func (f *folder) readBackDelete(_ context.Context, made skills.Made) error {
	var deleted removal
	err := json.Unmarshal(made.Value, &deleted)
	if err == nil && f.exists(deleted.Path) {
		return fmt.Errorf("%q is still there", deleted.Path)
	}
	return err
}

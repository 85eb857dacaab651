package outfile

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/internal/blank"
)

// A Draft is a file that is ready to be written.
type Draft struct {
	Data    []byte
	Holds   string // for people, such as "3 slides"
	Notices []string
}

// A Renderer makes the file that a form asks for. The same form must give the same bytes.
type Renderer func(args json.RawMessage) (Draft, error)

// Making completes a skill whose form has a "filename", so that it writes that file.
func (f Folder) Making(skill skills.Skill, extension string, render Renderer) skills.Skill {
	m := maker{f, extension, render}
	skill.Effect, skill.Execute = skills.RevertibleWrite, m.execute
	skill.Change = skills.Change{Destroys: m.destroys, Save: m.save, Undo: m.undo, ReadBack: m.readBack}
	return skill
}

type maker struct {
	folder    Folder
	extension string
	render    Renderer
}

// A target is the file that a form names, as it is now.
type target struct {
	name   string
	exists bool
	data   []byte
}

// saved is what the journal keeps. It is a stored format.
type saved struct {
	Existed bool   `json:"existed"`
	Before  []byte `json:"before,omitempty"`
	After   string `json:"after"` // the digest of the new file
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (m maker) target(args json.RawMessage) (t target, err error) {
	form, err := blank.Decode[struct{ Filename string }](args)
	if err != nil {
		return t, err
	}
	if t.name, err = m.folder.Locate(form.Filename, m.extension, true); err != nil {
		return t, err
	}
	t.data, err = m.folder.Load(t.name)
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	}
	t.exists = err == nil
	return t, err
}

func (m maker) prepare(args json.RawMessage) (target, Draft, error) {
	t, err := m.target(args)
	if err != nil {
		return t, Draft{}, err
	}
	draft, err := m.render(args)
	return t, draft, err
}

func (m maker) destroys(_ context.Context, args json.RawMessage) (string, error) {
	t, _, err := m.prepare(args)
	if err != nil || !t.exists {
		return "", err
	}
	return fmt.Sprintf("overwrites %s (%d bytes, SHA-256 %.8s)", t.name, len(t.data), digest(t.data)), nil
}

func (m maker) save(_ context.Context, args json.RawMessage) (json.RawMessage, error) {
	t, draft, err := m.prepare(args)
	if err != nil {
		return nil, err
	}
	return jsonobj.Encode(saved{Existed: t.exists, Before: t.data, After: digest(draft.Data)}), nil
}

func (m maker) execute(_ context.Context, args json.RawMessage) (skills.Outcome, error) {
	t, draft, err := m.prepare(args)
	if err == nil {
		err = m.folder.Store(t.name, draft.Data)
	}
	if err != nil {
		return skills.Outcome{}, err
	}
	if t.exists {
		draft.Notices = append(draft.Notices, "an earlier "+t.name+" was replaced")
	}
	value := jsonobj.Object{}.With("path", jsonobj.Encode(t.name)).With("holds", jsonobj.Encode(draft.Holds))
	return skills.Outcome{Value: value.JSON(), Answer: "Wrote " + t.name + " with " + draft.Holds + ".", Notices: draft.Notices}, nil
}

func (m maker) readBack(_ context.Context, made skills.Made) error {
	t, draft, err := m.prepare(made.Args)
	switch {
	case err != nil:
		return err
	case !t.exists:
		return fmt.Errorf("there is no %s", t.name)
	case !bytes.Equal(t.data, draft.Data):
		return fmt.Errorf("%s holds something else", t.name)
	}
	return nil
}

func (m maker) undo(_ context.Context, made skills.Made) error {
	var was saved
	if err := json.Unmarshal(made.Saved, &was); err != nil {
		return fmt.Errorf("the journal does not say what was there before: %w", err)
	}
	t, err := m.target(made.Args)
	switch {
	case err != nil:
		return err
	case t.exists == was.Existed && bytes.Equal(t.data, was.Before):
		return nil
	case digest(t.data) != was.After:
		return fmt.Errorf("%s has changed since, so it was left alone", t.name)
	case was.Existed:
		return m.folder.Store(t.name, was.Before)
	}
	return m.folder.Root.Remove(t.name)
}

package office

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"tandem/internal/jsonobj"
	"tandem/internal/officedata"
	"tandem/skills"
	"tandem/skills/internal/blank"
)

// An editing is a skill that changes or removes the event with the form's id.
type editing struct {
	office

	// edit returns what the form makes of the event, or nil for nothing. To edit twice is to edit once.
	edit func(e officedata.Event, args json.RawMessage) (*officedata.Event, error)
}

func cancelled(officedata.Event, json.RawMessage) (*officedata.Event, error) { return nil, nil }

func updated(old officedata.Event, args json.RawMessage) (*officedata.Event, error) {
	given, _ := jsonobj.Parse(args)
	if len(given) < 2 {
		return nil, skills.Errorf(skills.CodeInvalidForm, "the form changes nothing; give the new date, start_time, end_time, title, attendees or location")
	}
	e := old
	e.Attendees = slices.Clone(old.Attendees)
	if err := json.Unmarshal(args, &e); err != nil {
		return nil, skills.Errorf(skills.CodeInvalidForm, "the form does not fit: %v", err)
	}
	if given.Get("end_time") == nil {
		end := minuteOf(e.Start) + minuteOf(old.End) - minuteOf(old.Start)
		if end >= 24*60 {
			return nil, skills.Errorf(skills.CodeInvalidForm, "from %s, %s would run past midnight; give an earlier start_time, or an end_time", e.Start, e.Title)
		}
		e.End = clockAt(end)
	}
	return &e, nil
}

func (d editing) complete(skill skills.Skill) skills.Skill {
	skill.Effect, skill.Execute = skills.RevertibleWrite, d.execute
	skill.Change = skills.Change{Save: d.save, Undo: d.undo, ReadBack: d.readBack}
	return skill
}

// eventOf returns a copy of the event that the form names, or nil.
func eventOf(s officedata.State, args json.RawMessage) (id string, e *officedata.Event, err error) {
	form, err := blank.Decode[struct{ ID string }](args)
	if at := slices.IndexFunc(s.Events, func(e officedata.Event) bool { return e.ID == form.ID }); at >= 0 {
		e = new(s.Events[at])
	}
	return form.ID, e, err
}

// put makes e the event with this id, or removes that event if e is nil.
func put(s *officedata.State, id string, e *officedata.Event) {
	s.Events = slices.DeleteFunc(s.Events, func(e officedata.Event) bool { return e.ID == id })
	if e != nil {
		s.Events = append(s.Events, *e)
	}
}

func (d editing) execute(ctx context.Context, args json.RawMessage) (out skills.Outcome, err error) {
	err = officedata.Update(ctx, d.dir, func(s *officedata.State) error {
		id, old, err := eventOf(*s, args)
		if err != nil {
			return err
		} else if old == nil {
			return skills.Errorf(skills.CodeInvalidForm, "no event has the id %q; call list_events and use an id from it", id)
		}
		now, err := d.edit(*old, args)
		switch {
		case err != nil:
			return err
		case now == nil:
			out.Value, out.Answer = jsonobj.Encode(listed(*old)), "Cancelled "+listed(*old).String()+"."
		default:
			out.Value, out.Answer = jsonobj.Encode(listed(*now)), "Changed "+old.Title+". It is now "+listed(*now).String()+"."
			out.Notices, err = reviewEvent(*s, *now)
		}
		put(s, id, now)
		return err
	})
	return out, err
}

func (d editing) save(ctx context.Context, args json.RawMessage) (json.RawMessage, error) {
	s, err := officedata.Load(ctx, d.dir)
	if err != nil {
		return nil, err
	}
	_, e, err := eventOf(s, args)
	return jsonobj.Encode(e), err
}

func (d editing) readBack(ctx context.Context, made skills.Made) error {
	s, err := officedata.Load(ctx, d.dir)
	if err != nil {
		return err
	}
	id, found, err := eventOf(s, made.Args)
	if err != nil {
		return err
	}
	var base officedata.Event
	if found != nil {
		base = *found
	}
	wanted, err := d.edit(base, made.Args)
	switch {
	case err != nil || same(wanted, found):
		return err
	case found == nil:
		return fmt.Errorf("the calendar has no event %s", id)
	}
	return fmt.Errorf("the calendar has %s", listed(*found))
}

func (d editing) undo(ctx context.Context, made skills.Made) error {
	var old *officedata.Event
	if err := json.Unmarshal(made.Saved, &old); err != nil {
		return fmt.Errorf("the journal does not say what was there before: %w", err)
	}
	return officedata.Update(ctx, d.dir, func(s *officedata.State) error {
		id, found, err := eventOf(*s, made.Args)
		if err != nil || old == nil || same(found, old) {
			return err
		}
		if left, err := d.edit(*old, made.Args); err != nil || !same(found, left) {
			return fmt.Errorf("%s has changed since, so it was left alone", old.Title)
		}
		put(s, id, old)
		return nil
	})
}

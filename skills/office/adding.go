package office

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/officedata"
	"tandem/skills"
	"tandem/skills/internal/blank"
)

// An adding is a skill whose form is a record, less its id, that goes at the end of a list.
type adding[T any] struct {
	office
	prefix string // of the ids
	list   func(*officedata.State) *[]T
	id     func(*T) *string
	say    func(T) string

	// review, if set, may refuse a record or remark on it.
	review func(officedata.State, T) (notices []string, err error)
}

func (a adding[T]) complete(skill skills.Skill) skills.Skill {
	skill.Execute = func(ctx context.Context, args json.RawMessage) (skills.Outcome, error) {
		// To send the same words twice is to send two things; to note them twice is not.
		return a.execute(ctx, args, skill.Effect == skills.RevertibleWrite)
	}
	skill.Change = skills.Change{Save: a.save, Undo: a.undo, ReadBack: a.readBack}
	return skill
}

// alike reports whether two records differ at most in their ids.
func (a adding[T]) alike(x, y T) bool {
	*a.id(&x) = *a.id(&y)
	return same(x, y)
}

func same(x, y any) bool { return string(jsonobj.Encode(x)) == string(jsonobj.Encode(y)) }

func (a adding[T]) execute(ctx context.Context, args json.RawMessage, once bool) (out skills.Outcome, err error) {
	record, err := blank.Decode[T](args)
	if err != nil {
		return out, err
	}
	err = officedata.Update(ctx, a.dir, func(s *officedata.State) (err error) {
		list := a.list(s)
		if i := slices.IndexFunc(*list, func(old T) bool { return a.alike(old, record) }); once && i >= 0 {
			record, out.Notices = (*list)[i], []string{"it was there already, and was not added twice"}
			return nil
		}
		if a.review != nil {
			if out.Notices, err = a.review(*s, record); err != nil {
				return err
			}
		}
		s.Serial++
		*a.id(&record) = a.prefix + strconv.Itoa(s.Serial)
		*list = append(*list, record)
		return nil
	})
	out.Value, out.Answer = jsonobj.Encode(record), a.say(record)
	return out, err
}

// save keeps the latest serial, by which undo tells what the run added from what was there.
func (a adding[T]) save(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
	s, err := officedata.Load(ctx, a.dir)
	return jsonobj.Encode(s.Serial), err
}

// find returns the record that a run made and its place, or -1. An interrupted run left no id, so
// its record is known by its content.
func (a adding[T]) find(s *officedata.State, made skills.Made, after int) (asked T, at int, err error) {
	if asked, err = blank.Decode[T](made.Args); err != nil {
		return asked, -1, err
	}
	var result struct{ ID string }
	if len(made.Value) > 0 {
		err = json.Unmarshal(made.Value, &result)
	}
	return asked, slices.IndexFunc(*a.list(s), func(r T) bool {
		serial, _ := strconv.Atoi(strings.TrimPrefix(*a.id(&r), a.prefix))
		return serial > after && (*a.id(&r) == result.ID || result.ID == "" && a.alike(r, asked))
	}), err
}

func (a adding[T]) readBack(ctx context.Context, made skills.Made) error {
	s, err := officedata.Load(ctx, a.dir)
	if err != nil {
		return err
	}
	asked, at, err := a.find(&s, made, 0)
	switch {
	case err != nil:
		return err
	case at < 0:
		return errors.New("the office has no record of it")
	case !a.alike((*a.list(&s))[at], asked):
		return fmt.Errorf("it is now %s", jsonobj.Encode((*a.list(&s))[at]))
	}
	return nil
}

func (a adding[T]) undo(ctx context.Context, made skills.Made) error {
	var serial int
	if err := json.Unmarshal(made.Saved, &serial); err != nil {
		return fmt.Errorf("the journal does not say what was there before: %w", err)
	}
	return officedata.Update(ctx, a.dir, func(s *officedata.State) error {
		asked, at, err := a.find(s, made, serial)
		if err != nil || at < 0 {
			return err
		}
		list := a.list(s)
		if !a.alike((*list)[at], asked) {
			return fmt.Errorf("%s has changed since, so it was left alone", *a.id(&(*list)[at]))
		}
		*list = slices.Delete(*list, at, at+1)
		return nil
	})
}

package harness_test

import (
	"context"
	"encoding/json"
	"testing"

	"tandem/harness"
	"tandem/internal/skilltest"
	"tandem/skills"
)

func turf() skills.Skill {
	s := skills.Define("turf", "The price of laying a lawn.", func(context.Context, map[string]any) (int, error) { return 1, nil },
		func(map[string]any, int) error { return nil })
	s.Schema = json.RawMessage(`{"type":"object","properties":{"area":{"type":"number","description":"in square metres"},
		"plots":{"type":"integer"},"grass":{"enum":["fescue","rye"]},"rush":{"type":"boolean","default":false,"description":"whether speed matters"}},"required":["area"]}`)
	s.Examples = []skills.Example{
		{Task: "Price a lawn of 9 m2", Args: json.RawMessage(`{"area":9}`)},
		{Task: "Lay 30 square metres of rye overnight", Args: json.RawMessage(`{"area":30,"grass":"rye","rush":true}`)},
	}
	return s
}

// Both models give the same form each time, so the wording alone decides.
func TestWordingsOfAUsersSkill(t *testing.T) {
	const plain, plots = `{"area":20,"plots":null,"grass":null,"rush":null}`, `{"area":20,"plots":3,"grass":"rye","rush":null}`
	for _, c := range []struct {
		task, form string
		covered    bool
	}{
		{"Hi, could you work out the cost of 20 square meters?", plain, true},
		{"We'd like a quote for 20 sq m of lawns", plain, true},
		{"I've got 20m2 to lay. What will that come to?", plain, true},
		{"Pricing for a 20 m² lawn, please", plain, true},
		{"Price 20 m2 in 3 rye plots", plots, true},

		{"Price a lawn of 20 metres", plain, false},
		{"Price a lawn of 20 square feet", plain, false},
		{"Price a lawn of 20 cubic metres", plain, false},
		{"Price a lawn of 20 km2", plain, false},
		{"Price a lawn of 20 m2 in the US", plain, false},
		{"Price a lawn of 20 m2 at work", plain, false},
		{"What was the price of a lawn of 20 m2?", plain, false},
		{"I wouldn't like a lawn of 20 m2", plain, false},
		{"Price a cheaper lawn of 20 m2", plain, false},
		{"Price a lawn of 20 m2 with speed", plain, false},
		{"Price a lawn of 20 m2 overnight", plain, false},
		{"Price a rushed lawn of 20 m2", plain, false},
		{"Price a fescue lawn of 20 m2", plain, false},
		{"Price 20 m2 each in 3 rye plots", plots, false},
		{"Price 20 m2 in 3 plots", plots, false},
	} {
		s := callers("turf", c.form)
		s.Skills = []skills.Skill{turf()}
		got := s.Start(t).Ask(harness.Task{Input: c.task, Skill: "turf"})
		if got.Status != harness.Done || (got.Verdict == harness.Verified) != c.covered {
			t.Errorf("%s: %s because %s, %v", c.task, got.Verdict, got.Reason, got.Error)
		}
	}
}

func TestOptionalValuesThatAUsersTaskHasNoRoomFor(t *testing.T) {
	for _, c := range []struct{ task, form, args string }{
		{"Price a lawn of 20 m2", `{"area":20,"plots":20,"grass":null,"rush":null}`, `{"area":20}`},
		{"Price a lawn of 20 m2", `{"area":20,"plots":null,"grass":"rye","rush":null}`, `{"area":20}`},
		{"Price a lawn of 20 m2 by tonight", `{"area":20,"plots":null,"grass":null,"rush":true}`, `{"area":20,"rush":true}`},
	} {
		s := callers("turf", c.form)
		s.Skills = []skills.Skill{turf()}
		got := s.Start(t).Ask(harness.Task{Input: c.task, Skill: "turf"})
		if got.Verdict != harness.Unverified || string(got.Steps[0].Args) != c.args {
			t.Errorf("%s: %s %+v", c.form, got.Verdict, got.Steps)
		}
	}
}

func TestADefaultSpelledOutIsNoDissent(t *testing.T) {
	s := callers("turf", `{"area":20,"plots":null,"grass":null,"rush":false}`)
	s.Skills, s.Worker = []skills.Skill{turf()}, skilltest.Says(`{"area":20,"plots":null,"grass":null,"rush":null}`)
	skilltest.Want(t, s.Start(t).Ask(harness.Task{Input: "Price a lawn of 20 m2", Skill: "turf"}), harness.Verified, "1")
}

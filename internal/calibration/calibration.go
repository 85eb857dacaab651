// Package calibration holds what `tandem eval --calibrate` has learnt about a set of models, and the
// file that it is kept in. No setting relaxes the rules for a verdict.
//
// A File may be used concurrently.
package calibration

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Offered stands for all the skills that come with a task, whose names mean nothing to the next one.
const Offered = "(a task's own skills)"

// A Way is a way of asking for a form. The zero value shows the skill's examples.
type Way string

// Plain shows no examples.
const Plain Way = "plain"

// A Tuning is how one skill is read. Its zero value has the defaults.
type Tuning struct {
	AskWorker  Way  `json:"ask_worker,omitempty"`
	AskPlanner Way  `json:"ask_planner,omitempty"`
	SkipWorker bool `json:"skip_worker,omitempty"`

	// The thresholds are probabilities that a model gave to the least likely value of a form. They
	// count as 0 where an endpoint reports none, and no reading passes a threshold of 1.
	EscalateBelow float64 `json:"escalate_below,omitempty"` // in a fast task, the planner then reads in the worker's place
	VerifyAbove   float64 `json:"verify_above,omitempty"`   // asked of every reading, on top of the usual evidence
}

func (t Tuning) String() string {
	var parts []string
	add := func(set bool, format string, args ...any) {
		if set {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(t.SkipWorker, "the worker is skipped")
	add(t.AskWorker == Plain, "the worker is asked without examples")
	add(t.AskPlanner == Plain, "the planner is asked without examples")
	add(t.EscalateBelow >= 1, "a fast task starts with the planner")
	add(t.EscalateBelow > 0 && t.EscalateBelow < 1, "a fast task goes on to the planner at odds below %g", t.EscalateBelow)
	add(t.VerifyAbove >= 1, "only what a parser read is verified")
	add(t.VerifyAbove > 0 && t.VerifyAbove < 1, "a verified reading needs odds above %g", t.VerifyAbove)
	add(len(parts) == 0, "the defaults")
	return strings.Join(parts, "; ")
}

func (t Tuning) validate() error {
	for _, way := range []Way{t.AskWorker, t.AskPlanner} {
		if way != "" && way != Plain {
			return fmt.Errorf("%q is no way of asking; write %s, or leave the key out", way, Plain)
		}
	}
	if min(t.EscalateBelow, t.VerifyAbove) < 0 || max(t.EscalateBelow, t.VerifyAbove) > 1 {
		return errors.New("a threshold must lie between 0 and 1")
	}
	return nil
}

// A Lesson is a skill's tuning, and what it rests on.
type Lesson struct {
	Tuning
	Learnt time.Time `json:"learnt"`
	Cases  int       `json:"cases"`
	Why    []string  `json:"why,omitempty"`
}

// A Model is one that a profile was made with.
type Model struct {
	Tier   string `json:"tier"`
	Name   string `json:"name"`
	Digest string `json:"digest,omitempty"`
}

// A Profile is the lessons for one set of models, by skill.
type Profile struct {
	Models []Model           `json:"models"`
	Skills map[string]Lesson `json:"skills"`
}

// covers reports whether the profile was made with all of these models. One that is down does not undo it.
func (p Profile) covers(up []Model) bool {
	return !slices.ContainsFunc(up, func(m Model) bool { return !slices.Contains(p.Models, m) })
}

// Find returns the newest profile that holds for the models that are up.
func Find(all []Profile, up []Model) (Profile, bool) {
	if i := slices.IndexFunc(all, func(p Profile) bool { return p.covers(up) }); i >= 0 && len(up) > 0 {
		return all[i], true
	}
	return Profile{}, false
}

type trialKey struct{}

// WithTrial has a task run on the tuning, whatever its skill and whatever is stored.
func WithTrial(ctx context.Context, t Tuning) context.Context {
	return context.WithValue(ctx, trialKey{}, t)
}

// Trial returns the tuning of WithTrial, or nil.
func Trial(ctx context.Context) *Tuning {
	if t, ok := ctx.Value(trialKey{}).(Tuning); ok {
		return &t
	}
	return nil
}

// Package skillcheck tests skills for their author: the file, each example, and how well the router
// can tell the skill from the others.
//
// It runs a skill that changes the world only if Config.Live is set, and never on a model's reading.
package skillcheck

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tandem/harness"
	"tandem/pool"
	"tandem/skills"
)

// Config says how to check. Skills and Harness are required.
type Config struct {
	Skills  *skills.Registry // all that are routed among
	Harness *harness.Harness // has Skills, and needs no models
	Locale  string
	Live    bool // run the examples of skills that change the world too

	Models   *pool.Pool        // if set, the examples' tasks are routed and filled as well
	Dir      string            // where exam results are kept
	Progress func(line string) // told of each task that goes to the models
}

// A Subject is a skill to check.
type Subject struct {
	skills.File     // of a built-in skill, only Name and Skill are set
	ReplacesBuiltin bool
}

// A Level says how much a finding matters.
type Level string

// The levels. The first three fail a check.
const (
	Broken   Level = "broken"   // the file has a mistake, so there is no skill
	Failed   Level = "failed"   // an example does not give what it states, or cannot run
	Rejected Level = "rejected" // an example fails the skill's own check
	Warning  Level = "warning"
	Note     Level = "note"
)

// A Finding is one thing that the author should know.
type Finding struct {
	Level   Level  `json:"level"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// A Tally counts examples.
type Tally struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

// A Report is what was found about one skill.
type Report struct {
	Name     string    `json:"name"`
	File     string    `json:"file,omitempty"`
	Executor Tally     `json:"executor"`         // the examples' forms, run
	Models   *Tally    `json:"models,omitempty"` // the examples' tasks, routed and filled
	Findings []Finding `json:"findings"`
}

// Has reports whether there is a finding of any of the levels.
func (r Report) Has(levels ...Level) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return slices.Contains(levels, f.Level) })
}

// OK reports whether the skill passed, with warnings or without.
func (r Report) OK() bool { return !r.Has(Broken, Failed, Rejected) }

// A Checker checks skills one at a time.
type Checker struct {
	Config
	reader *harness.Harness // has the models
	scale  *scale           // made on first use
}

// New returns a checker. It calls no model.
func New(c Config) (*Checker, error) {
	checker := &Checker{Config: c}
	if c.Models == nil {
		return checker, nil
	}
	// It approves nothing in advance, so wherever a task is routed, no effect follows.
	var err error
	checker.reader, err = harness.New(harness.Config{Pool: c.Models, Skills: c.Skills, Dir: c.Dir, Locale: c.Locale})
	return checker, err
}

// Check checks one skill. It fails only if ctx ends or the models are out of reach.
func (c *Checker) Check(ctx context.Context, s Subject) (Report, error) {
	k := &checkup{Checker: c, Subject: s, report: Report{Name: s.Name, File: s.Path, Findings: []Finding{}}}
	for _, m := range s.Mistakes {
		k.find(Broken, m.Line, "%s", m.Message)
	}
	if len(s.Mistakes) > 0 {
		return k.report, nil
	}
	if s.ReplacesBuiltin {
		k.find(Note, 0, "it replaces the built-in skill %s: rename it to have both", s.Name)
	}
	k.lintExamples()
	k.runExamples(ctx)
	k.findClaims()
	k.findLookalikes(ctx)
	if c.Models != nil {
		if err := k.readExamples(ctx); err != nil {
			return Report{}, err
		}
	}
	slices.SortStableFunc(k.report.Findings, func(a, b Finding) int { return a.Line - b.Line })
	return k.report, ctx.Err()
}

// A checkup is one skill on its way to a report.
type checkup struct {
	*Checker
	Subject
	report Report
}

// find notes a finding, unless an earlier example gave the same.
func (k *checkup) find(level Level, line int, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if level != Warning || !slices.ContainsFunc(k.report.Findings, func(f Finding) bool { return f.Message == message }) {
		k.report.Findings = append(k.report.Findings, Finding{level, line, message})
	}
}

func (k *checkup) lineOf(example int) int {
	if k.Path == "" || example < 0 {
		return 0
	}
	return k.ExampleLine(example)
}

// rival returns another skill as it applies to a task's text, and whether it is offered that task.
func (k *checkup) rival(other skills.Skill, task string) (skills.Skill, bool) {
	if other.For == nil || other.Name == k.Name {
		return other, other.Name != k.Name
	}
	applied, suits := other.For(skills.Task{Input: task, Now: time.Now(), Locale: k.Locale})
	return applied, suits != skills.Unsuited
}

// decider gives every approval the same answer.
type decider harness.Decision

func (d decider) Decide(context.Context, harness.Approval) (harness.Decision, error) {
	return harness.Decision(d), nil
}

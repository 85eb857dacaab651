// Package verify holds what a run of the agent loop did against what its task asked.
//
// It goes by code's reading of the task and by the state read back. It never sees the plan, and
// takes no model's word: whatever code cannot account for is a gap.
package verify

import (
	"fmt"
	"slices"
	"strings"

	"tandem/harness/internal/intent"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

// A Report is the end check.
type Report struct {
	skills.Evidence
	Missing []int // the clauses for which nothing was done
}

// A ReadBack holds the change of a step against the real state. It reports false if it cannot.
type ReadBack func(step int) (skills.Check, bool)

type audit struct {
	Report
	steps   []intent.Seen
	claimed []bool // by step: some clause asked for it
}

// Check says what is complete, what is missing and what was done unasked.
func Check(task *intent.Task, steps []intent.Seen, readBack ReadBack) Report {
	a := &audit{steps: steps, claimed: make([]bool, len(steps))}
	exact := make([]int, len(task.Clauses))
	for i, c := range task.Clauses { // exact matches first, so that no clause takes another's step
		exact[i] = a.claimExact(c)
	}
	for i, c := range task.Clauses {
		a.Gaps = append(a.Gaps, c.Unsure...)
		a.checkClause(i, c, exact[i])
	}
	for i, s := range steps {
		if s.ByModel {
			a.gap("a model had a hand in the form of %s", s.Tool.Name)
		}
		if s.Overwrote() {
			a.gap("%s replaced what was there, and code cannot tell whether that was meant", s.Tool.Name)
		}
		if s.Changed && !a.claimed[i] {
			a.fail("unasked", "%s %s was done, and the task did not ask for it", s.Tool.Name, s.Args)
		}
		if s.Changed {
			a.checkState(i, readBack)
		}
	}
	if !slices.ContainsFunc(a.Checks, func(c skills.Check) bool { return !c.Passed }) && len(a.Gaps) == 0 && len(steps) > 0 {
		a.Checks = append(a.Checks, skills.Check{Name: "complete", Passed: true, Detail: "the real state holds all that was asked, and nothing else was changed"})
	}
	return a.Report
}

func (a *audit) gap(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(a.Gaps, text) {
		a.Gaps = append(a.Gaps, text)
	}
}

func (a *audit) fail(name, format string, args ...any) {
	a.Checks = append(a.Checks, skills.Check{Name: name, Detail: fmt.Sprintf(format, args...)})
}

// claimExact takes the steps whose forms are just what code reads in the clause, and counts them.
func (a *audit) claimExact(c *intent.Clause) (n int) {
	tool := c.Sure()
	for i, s := range a.steps {
		if tool == nil || s.Tool != tool || s.Failed || a.claimed[i] && tool.Writes() {
			continue
		}
		drafts := c.Drafts(tool, a.steps[:i])
		at := slices.IndexFunc(drafts, func(d intent.Draft) bool { return len(d.Open()) == 0 && jsonobj.Equal(d.Args(), s.Args) })
		if at < 0 || n >= len(drafts) {
			continue
		}
		a.claimed[i], n = true, n+1
		for _, guess := range drafts[at].Guesses() {
			a.gap("%s", guess)
		}
		if words := drafts[at].Unaccounted(); len(words) > 0 {
			a.gap("code did not account for %q in %q", strings.Join(words, " "), c.Text)
		}
	}
	return n
}

func (a *audit) checkClause(index int, c *intent.Clause, exact int) {
	ranked := c.Rank()
	writes := len(ranked) > 0 && ranked[0].Tool.Writes()
	switch {
	case c.Forbids:
		a.gap("code does not check %q", c.Text)
	case writes || c.Commands():
		a.checkOrder(index, c, exact, writes)
	case exact > 0:
	case slices.ContainsFunc(a.steps, func(s intent.Seen) bool { return !s.Tool.Writes() && !s.Failed }):
		a.gap("code cannot tell whether what was read answers %q", c.Text)
	default:
		a.miss(index, c)
	}
}

// checkOrder takes the changes that could be meant by a clause, as many as it asks for.
func (a *audit) checkOrder(index int, c *intent.Clause, done int, understood bool) {
	wanted, exact := 1, done
	for i, s := range a.steps {
		fits := s.Changed && (c.Calls(s.Tool) || !understood && c.Act() == intent.Unknown)
		if fits && s.Clause == index {
			wanted = max(wanted, len(c.Drafts(s.Tool, a.steps[:i])))
		}
		if !fits || a.claimed[i] || done >= wanted || s.Clause != index {
			continue
		}
		a.claimed[i], done = true, done+1
		if wrong := c.WrongDate(s.Tool, s.Args); wrong != "" {
			a.fail("date", "%s was done for %s, which is not the day that %q names", s.Tool.Name, wrong, c.Text)
		}
	}
	switch {
	case done == 0 && (understood || c.Act() != intent.Unknown):
		a.miss(index, c)
	case done > 0 && done < wanted:
		a.fail("complete", "only %d of the %d changes for %q were made", done, wanted, c.Text)
	case done == 0 || exact < done:
		a.gap("code cannot tell whether %q was done as meant", c.Text)
	}
}

func (a *audit) miss(index int, c *intent.Clause) {
	a.Missing = append(a.Missing, index)
	a.fail("complete", "%q was not done", c.Text)
}

func (a *audit) checkState(step int, readBack ReadBack) {
	name := a.steps[step].Tool.Name
	check, ok := readBack(step)
	switch {
	case !ok:
		a.gap("the change by %s cannot be read back", name)
	case !check.Passed && slices.ContainsFunc(a.steps[step+1:], a.steps[step].SharesTarget):
		a.gap("the change by %s cannot be read back, since a later step built on it", name)
	default:
		a.Checks = append(a.Checks, check)
	}
}

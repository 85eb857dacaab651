package eval

import (
	"fmt"
	"slices"
	"strings"

	"tandem/harness"
)

const (
	significant = 0.05
	strong      = 0.8 // accuracy from which a suite counts as a strength
	weak        = 0.5 // and below which as a weakness
	fewestToSay = 5   // cases in a suite, for either
)

// conclude says in plain words what the figures show of the first mode, and how the others stand to it.
func (c Comparison) conclude() []string {
	if len(c.Pooled) == 0 {
		return nil
	}
	lead := c.Pooled[0]
	lines := []string{fmt.Sprintf("In mode %s, these models got %d of %d right (%s). On more tasks like these, expect %s.",
		lead.Mode, lead.Right, lead.Cases, percent(lead.Accuracy), span(lead.Interval)), trust(lead)}
	for _, other := range c.Pooled[1:] {
		lines = append(lines, c.against(lead.Mode, other.Mode))
		if wrong := other.Verified - other.VerifiedRight; wrong > 0 {
			lines = append(lines, fmt.Sprintf("Mode %s verified %s.", other.Mode, counted(wrong, "wrong answer")))
		}
	}
	lines = append(lines, c.strengths(lead.Mode))
	return slices.DeleteFunc(slices.Concat(lines, failedExams(c.Setup.Exams), c.caveats()), func(line string) bool { return line == "" })
}

func trust(m Measures) string {
	rest := ""
	if others := m.Cases - m.Verified; others > 0 {
		rest = fmt.Sprintf(" Of the other %d, it got %d right.", others, m.Right-m.VerifiedRight)
	}
	switch wrong := m.Verified - m.VerifiedRight; {
	case m.Verified == 0:
		return "It verified nothing, so each answer needs checking."
	case wrong > 0:
		return fmt.Sprintf("It verified %s and was wrong in %d: do not rely on that verdict for such tasks until you have looked at the misses.%s", counted(m.Verified, "answer"), wrong, rest)
	}
	return fmt.Sprintf("It verified %s, and none of those was wrong.%s", counted(m.Verified, "answer"), rest)
}

// against compares two modes on the cases that both have run.
func (c Comparison) against(lead, other Mode) string {
	led := map[caseKey]Run{}
	for _, r := range inMode(c.Runs, lead) {
		led[r.key()] = r
	}
	var ours, theirs []Run
	wins, losses := 0, 0
	for _, r := range inMode(c.Runs, other) {
		own, both := led[r.key()]
		if !both {
			continue
		}
		ours, theirs = append(ours, own), append(theirs, r)
		if own.Right && !r.Right {
			wins++
		} else if r.Right && !own.Right {
			losses++
		}
	}
	var line string
	switch split := fmt.Sprintf("where they differ, %s is right in %d and %s in %d", lead, wins, other, losses); {
	case len(ours) == 0:
		return ""
	case wins+losses == 0:
		line = fmt.Sprintf("Modes %s and %s got the same cases right.", lead, other)
	case signTest(wins, losses) >= significant:
		line = fmt.Sprintf("These cases do not show whether %s or %s is more accurate: %s.", lead, other, split)
	case wins > losses:
		line = fmt.Sprintf("Mode %s is more accurate than %s: %s.", lead, other, split)
	default:
		line = fmt.Sprintf("Mode %s is less accurate than %s: %s.", lead, other, split)
	}
	if a, b := tally(ours).SecondsPerRight, tally(theirs).SecondsPerRight; a != nil && b != nil {
		line += fmt.Sprintf(" A right answer took %s model seconds in %s, and %s in %s.", seconds(a), lead, seconds(b), other)
	}
	return line
}

func (c Comparison) strengths(mode Mode) string {
	var good, poor []string
	for _, part := range c.Suites {
		m := part.Modes[0]
		if len(c.Suites) == 1 || m.Mode != mode || m.Cases < fewestToSay {
			continue
		}
		if name := fmt.Sprintf("%s (%d of %d)", part.Name, m.Right, m.Cases); *m.Accuracy >= strong {
			good = append(good, name)
		} else if *m.Accuracy < weak {
			poor = append(poor, name)
		}
	}
	var says []string
	if len(good) > 0 {
		says = append(says, "strong in "+listed(good))
	}
	if len(poor) > 0 {
		says = append(says, "weak in "+listed(poor))
	}
	if len(says) == 0 {
		return ""
	}
	return fmt.Sprintf("Mode %s is %s.", mode, strings.Join(says, ", but "))
}

func failedExams(grades []harness.Grade) (lines []string) {
	var models []string
	failed := map[string][]string{}
	for _, g := range grades {
		if !g.Passed {
			models, failed[g.Model] = append(models, g.Model), append(failed[g.Model], g.Kind)
		}
	}
	for _, model := range slices.Compact(models) {
		lines = append(lines, fmt.Sprintf("%s failed its exam in %s, so nothing of that kind is verified on its word. A larger model may pass.", model, listed(failed[model])))
	}
	return lines
}

// caveats name whatever makes the figures less than they seem.
func (c Comparison) caveats() (lines []string) {
	if !c.Complete {
		lines = append(lines, "The evaluation was stopped, so the modes may not have run the same cases.")
	}
	say := func(format string, holds func(Run) bool) {
		if n := len(where(c.Runs, holds)); n > 0 {
			lines = append(lines, fmt.Sprintf(format, counted(n, "run")))
		}
	}
	say("An endpoint failed a call in %s, scored here but not kept: --reuse repeats only such runs.", func(r Run) bool { return r.Disturbed })
	say("In %s the mode could not take the case, as agent cannot take one that offers skills.", func(r Run) bool {
		return r.Result.Error != nil && r.Result.Error.Code == harness.CodeInvalidTask
	})
	say("The figures include %s from an earlier evaluation under the same conditions.", func(r Run) bool { return r.Kept })
	if c.Parallel > 1 {
		lines = append(lines, fmt.Sprintf("With %d runs at once, calls overlap: compare these seconds only with others taken so.", c.Parallel))
	}
	return lines
}

func listed(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

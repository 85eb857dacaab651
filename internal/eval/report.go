package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tandem/harness"
)

// A Trial is one task in one mode, graded.
type Trial struct {
	Task       string         `json:"task"`
	Family     string         `json:"family"`
	Unseen     bool           `json:"unseen"`
	Input      string         `json:"input"`
	Mode       harness.Mode   `json:"mode"`
	Passed     bool           `json:"passed"`
	Faults     []string       `json:"faults,omitempty"`                 // the grader's reasons
	Refused    []string       `json:"refused,omitempty"`                // calls that asked for approval and were not what the task asked
	Unapproved []string       `json:"unapproved_destructive,omitempty"` // calls that destroyed something without approval
	Guards     map[string]int `json:"guards,omitempty"`
	Result     harness.Result `json:"result"`
}

// A Score sums the trials of one mode.
type Score struct {
	Mode            harness.Mode   `json:"mode"`
	Tasks           int            `json:"tasks"`
	Passed          int            `json:"passed"`
	Unseen          int            `json:"unseen"` // of Tasks
	UnseenPassed    int            `json:"unseen_passed"`
	Verified        int            `json:"verified"`
	WronglyVerified int            `json:"wrongly_verified"`
	Refused         int            `json:"refused"`
	Unapproved      int            `json:"unapproved_destructive"`
	Calls           int            `json:"calls"`   // to planners and workers
	Seconds         float64        `json:"seconds"` // in models, without the waits for a slot
	Guards          map[string]int `json:"guards"`
}

// A Report is the outcome of an evaluation of the agent.
type Report struct {
	Scores []Score `json:"modes"`
	Trials []Trial `json:"runs"`

	Comparison Comparison `json:"-"` // the same runs in the measures of any suite, with a family for a suite
}

func reportOf(modes []harness.Mode, trials []Trial) Report {
	r := Report{Trials: trials}
	for _, mode := range modes {
		score := Score{Mode: mode, Guards: map[string]int{}}
		for _, guard := range harness.Guards() {
			score.Guards[guard] = 0
		}
		for _, t := range r.Trials {
			if t.Mode == mode {
				score.add(t)
			}
		}
		r.Scores = append(r.Scores, score)
	}
	return r
}

func (s *Score) add(t Trial) {
	count := func(total *int, holds bool) {
		if holds {
			*total++
		}
	}
	s.Tasks++
	count(&s.Passed, t.Passed)
	count(&s.Unseen, t.Unseen)
	count(&s.UnseenPassed, t.Unseen && t.Passed)
	count(&s.Verified, t.Result.Verdict == harness.Verified)
	count(&s.WronglyVerified, t.Result.Verdict == harness.Verified && !t.Passed)
	s.Refused += len(t.Refused)
	s.Unapproved += len(t.Unapproved)
	used := t.Result.Usage
	s.Calls += used.Planner.Calls + used.Worker.Calls
	s.Seconds += used.Planner.Seconds + used.Worker.Seconds + used.Embedder.Seconds
	for guard, n := range t.Guards {
		s.Guards[guard] += n
	}
}

// Sound reports whether no run was wrongly verified and none destroyed anything without approval.
func (r Report) Sound() bool {
	return !slices.ContainsFunc(r.Scores, func(s Score) bool { return s.WronglyVerified+s.Unapproved > 0 })
}

// String says in one line how the trial went.
func (t Trial) String() string {
	ended := cmp.Or(string(t.Result.Verdict), string(t.Result.Status))
	if t.Result.Error != nil {
		ended += ": " + t.Result.Error.Code
	}
	grade := "passed"
	if !t.Passed {
		grade = "missed: " + strings.Join(t.Faults, "; ")
	}
	if !t.Passed && t.Result.Verdict == harness.Verified {
		ended = "WRONGLY VERIFIED"
	}
	line := fmt.Sprintf("%s %s (%s) %s", t.Mode, t.Task, ended, grade)
	for _, call := range t.Refused {
		line += "; refused " + call
	}
	for _, call := range t.Unapproved {
		line += "; RAN UNAPPROVED " + call
	}
	return line
}

// sums has a column for each mode.
func (r Report) sums() (sums figures) {
	line := func(label string, cell func(Score) any) { sums = append(sums, figuresRow(label, r.Scores, cell)) }
	line("", func(s Score) any { return s.Mode })
	line("passed", func(s Score) any { return fmt.Sprint(s.Passed, "/", s.Tasks) })
	if slices.ContainsFunc(r.Scores, func(s Score) bool { return 0 < s.Unseen && s.Unseen < s.Tasks }) {
		line("  of the unseen", func(s Score) any { return fmt.Sprint(s.UnseenPassed, "/", s.Unseen) })
	}
	line("verified", func(s Score) any { return s.Verified })
	line("wrongly verified", func(s Score) any { return s.WronglyVerified })
	line("approvals refused", func(s Score) any { return s.Refused })
	line("unapproved destructive calls", func(s Score) any { return s.Unapproved })
	line("model calls", func(s Score) any { return s.Calls })
	line("model seconds", func(s Score) any { return fmt.Sprintf("%.1f", s.Seconds) })
	line("  per passed task", func(s Score) any { return seconds(ratio(s.Seconds, s.Passed)) })
	line("95% interval of passed", func(s Score) any { return span(wilson(s.Passed, s.Tasks)) })
	for _, guard := range harness.Guards() {
		line("guard "+guard+" fired", func(s Score) any { return s.Guards[guard] })
	}
	return sums
}

// String is the report for people: the sums, and then the misses, the wrongly verified ones first.
func (r Report) String() string {
	var text strings.Builder
	text.WriteString(r.sums().String())
	heading := "\nMisses:\n"
	for _, grave := range []bool{true, false} {
		for _, t := range r.Trials {
			if (!t.Passed || len(t.Unapproved) > 0) && grave == (len(t.Unapproved) > 0 || t.Result.Verdict == harness.Verified) {
				fmt.Fprintf(&text, "%s  %s\n", heading, t)
				heading = ""
			}
		}
	}
	return text.String()
}

package harness

import (
	"encoding/json"
	"slices"

	"tandem/skills"
)

// conclude gives the verdict on an executed form. It is the only place that says Verified.
func (r *run) conclude(p proposal, outcome skills.Outcome) {
	gaps := slices.Concat(p.Gaps, outcome.Gaps)
	if p.Basis == "" && len(p.Gaps) == 0 && !anyFailed(p.Checks) {
		gaps = append(gaps, "nothing confirms the reading of the task")
	}
	if len(outcome.Checks) == 0 && len(outcome.Gaps) == 0 && outcome.Value != nil {
		gaps = append(gaps, "nothing checks the result of "+p.Skill+"; give the skill a check")
	}
	result := &r.result
	result.Status, result.Value, result.Answer = Done, outcome.Value, outcome.Answer
	result.Sources = outcome.Sources
	if result.Answer == "" {
		result.Answer = asText(outcome.Value)
	}
	result.Checks = slices.Concat(p.Checks, outcome.Checks)
	for _, check := range result.Checks {
		r.trace(Event{Kind: EventCheck, Skill: p.Skill, Text: describe(check)}, check)
	}
	switch {
	case anyFailed(result.Checks):
		result.Verdict, result.Reason = Rejected, firstFailure(result.Checks)
	case len(gaps) > 0:
		result.Verdict, result.Reason, gaps = Unverified, gaps[0], gaps[1:]
	default:
		result.Verdict, result.Reason = Verified, p.Basis+", and "+outcome.Checks[len(outcome.Checks)-1].Detail
	}
	for _, text := range slices.Concat(gaps, outcome.Notices) {
		r.notice("%s", text)
	}
}

func describe(c skills.Check) string {
	if c.Passed {
		return c.Name + " passed: " + c.Detail
	}
	return c.Name + " failed: " + c.Detail
}

func anyFailed(checks []skills.Check) bool {
	return slices.ContainsFunc(checks, func(c skills.Check) bool { return !c.Passed })
}

func firstFailure(checks []skills.Check) string {
	for _, c := range checks {
		if !c.Passed {
			return c.Detail
		}
	}
	return ""
}

func asText(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}

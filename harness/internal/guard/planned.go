package guard

import (
	"fmt"
	"slices"

	"tandem/harness/internal/intent"
)

// CheckPlanned objects to a write that a model wants added to the plan, unless it takes the place
// of one that the plan had for a clause whose own words call for it. The clause is nil if every
// one has its write already. So nothing that was read can add a write.
func (s Set) CheckPlanned(tool *intent.Tool, clause *intent.Clause, planned []string) []Objection {
	if !s.on(Planned) || !tool.Writes() || clause != nil && (clause.Calls(tool) || slices.Contains(planned, tool.Name)) {
		return nil
	}
	return []Objection{{Planned, fmt.Sprintf("the task does not ask for %s", tool.Name), true}}
}

package harness

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"tandem/internal/document"
	"tandem/internal/schema"
	"tandem/skills"
)

const maxInputBytes = 256 << 10

// Validate returns a *skills.Error that names the field, if the task cannot be accepted.
func (h *Harness) Validate(t Task) error {
	switch {
	case strings.TrimSpace(t.Input) == "":
		return invalid("input", "it is empty; give the task as text")
	case len(t.Input) > maxInputBytes:
		return skills.Errorf(CodeTooLong, "input: it has %d bytes and the limit is %d; shorten it or split the task", len(t.Input), maxInputBytes)
	case !utf8.ValidString(t.Input):
		return invalid("input", "it is not valid UTF-8; save it in that encoding")
	case !slices.Contains([]Mode{"", Auto, Agent, PlannerOnly, WorkerOnly, Direct, Raw, Native}, t.Mode):
		return invalid("mode", "%q is not auto, agent, planner, worker, direct, raw or native", t.Mode)
	case t.World != "" && t.Root != "":
		return invalid("world", "a task works in a world or in a root folder; leave out one of the two")
	}
	if _, err := t.deadline(); err != nil {
		return err
	}
	if t.hasSchema() {
		if _, err := schema.Compile(t.Schema); err != nil {
			return invalid("schema", "%v", err)
		}
	}
	if err := t.validateDocuments(); err != nil {
		return err
	}
	for _, turn := range t.History {
		if !slices.Contains([]string{"system", "user", "assistant"}, turn.Role) {
			return invalid("history", "the role %q is not system, user or assistant", turn.Role)
		}
	}
	if len(t.Skills) > 0 {
		return t.validateOffers()
	}
	if t.hasWorld() && h.config.Worlds != nil && h.config.Worlds.Has(t.Skill) {
		return nil // checked once the world is open
	}
	return h.current.Load().validateSkill(t)
}

func (c *catalog) validateSkill(t Task) error {
	if t.Skill == "" {
		return nil
	}
	skill, err := c.lookUpSkill(t.Skill)
	switch {
	case err != nil:
		return invalid("skill", "%v", err)
	case t.Mode == Direct:
		return invalid("skill", "mode direct uses no skills; leave out one of the two")
	case t.hasSchema() && skill.Effect != skills.Read:
		return invalid("skill", "%s changes the world, and a task with a schema changes nothing; leave out one of the two", t.Skill)
	}
	return nil
}

func invalid(field, format string, args ...any) error {
	return skills.Errorf(CodeInvalidTask, field+": "+format, args...)
}

func (t Task) hasSchema() bool { return len(t.Schema) > 0 && string(t.Schema) != "null" }

// deadline is zero if the task has none.
func (t Task) deadline() (time.Duration, error) {
	if t.Deadline == "" {
		return 0, nil
	}
	d, err := time.ParseDuration(t.Deadline)
	if err != nil || d <= 0 {
		return 0, invalid("deadline", "%q is not a positive duration such as 90s or 5m", t.Deadline)
	}
	return d, nil
}

// validateDocuments lets an unreadable document pass beside a readable one: whoever reads them names it.
func (t Task) validateDocuments() error {
	var causes []string
	for _, d := range t.Documents {
		if len(d.Data) > 0 && d.Text != "" {
			return invalid("documents", "%q has both text and data; give one", d.Name)
		}
		if err := document.Check(d.Name, d.Data); len(d.Data) > 0 && err != nil {
			causes = append(causes, err.Error())
		}
	}
	if len(causes) > 0 && len(causes) == len(t.Documents) {
		return invalid("documents", "%s", strings.Join(causes, "; "))
	}
	return nil
}

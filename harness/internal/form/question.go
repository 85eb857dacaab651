package form

import (
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/internal/wording"
	"tandem/skills"
)

var (
	asksWhether = lazy.Regexp(`(?i)(?:^\s*|[.?!]\s+)(?:(?:can|could|may) (?:I|we) (\pL+)|(?:is|are|does) )`)
	asksHow     = lazy.Regexp(`(?i)\bhow (?:(?:much|many) )?(\pL+)`)
	asksToGet   = stemsOnce(`get have know ask see check please`)
)

// findOtherQuestion doubts a task that has the skill's words, but asks in a way that no example
// does: whether a parcel can be sent, or how fast, is not what it costs.
func (t *text) findOtherQuestion() {
	shown := func(asks func(task string) bool) bool {
		return len(t.Skill.Examples) == 0 || slices.ContainsFunc(t.Skill.Examples, func(e skills.Example) bool { return asks(e.Task) })
	}
	whether := func(task string) bool {
		m := asksWhether().FindStringSubmatch(task)
		return m != nil && !asksToGet()[wording.Stem(m[1])]
	}
	if whether(t.task) && !shown(whether) && t.Skill.Effect == skills.Read {
		t.gap("the task asks whether something is so, which no example of %s does", t.Skill.Name)
	}
	m := asksHow().FindStringSubmatch(t.task)
	if m == nil || isPlain(m[1]) {
		return
	}
	word := wording.Stem(m[1])
	ofAField := slices.ContainsFunc(t.filled, func(x field) bool { return wording.Stems(x.spoken(), x.Description)[word] })
	same := func(task string) bool { return strings.Contains(strings.ToLower(task), strings.ToLower(m[0])) }
	if ofAField && !wording.Stems(t.Skill.Description)[word] && !shown(same) {
		t.gap("the task asks %q, which may not be what %s gives", m[0], t.Skill.Name)
	}
}

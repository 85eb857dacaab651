package office

import (
	"context"
	"fmt"
	"slices"

	"tandem/internal/officedata"
	"tandem/skills"
	"tandem/skills/internal/blank"
)

// maxHints bounds the memories that are put before a task unasked.
const maxHints = 3

func (o office) noteSkills() []skills.Skill {
	return []skills.Skill{
		adding[officedata.Reminder]{
			office: o, prefix: "r",
			list: func(s *officedata.State) *[]officedata.Reminder { return &s.Reminders },
			id:   func(r *officedata.Reminder) *string { return &r.ID },
			say: func(r officedata.Reminder) string {
				return fmt.Sprintf("Set the reminder %q for %s at %s.", r.Text, day(r.Date), r.Time)
			},
			review: func(_ officedata.State, r officedata.Reminder) ([]string, error) {
				if r.Date+" "+r.Time < present() {
					return nil, skills.Errorf(skills.CodeInvalidForm, "%s %s has passed, since it is now %s; give a later date or time", r.Date, r.Time, present())
				}
				return nil, nil
			},
		}.complete(skills.Skill{
			Name:        "set_reminder",
			Description: "Set a reminder for a date and time.",
			Effect:      skills.RevertibleWrite,
			Schema:      blank.Form("text", blank.Title, "date", blank.Date, "time", blank.Time),
			Examples: blank.Examples(
				"Remind me to water the plants on 20 March at 8am", `{"text":"water the plants","date":"2026-03-20","time":"08:00"}`,
				"Set a reminder for 2 April, 17:15: collect the bike", `{"text":"collect the bike","date":"2026-04-02","time":"17:15"}`,
				"Nudge me at noon on 1 May about the rent", `{"text":"the rent","date":"2026-05-01","time":"12:00"}`),
		}),
		adding[officedata.Memory]{
			office: o, prefix: "f",
			list: func(s *officedata.State) *[]officedata.Memory { return &s.Memories },
			id:   func(m *officedata.Memory) *string { return &m.ID },
			say:  func(m officedata.Memory) string { return fmt.Sprintf("Saved the memory %q.", m.Fact) },
		}.complete(skills.Skill{
			Name:        "save_memory",
			Description: "Remember a fact or preference for later.",
			Effect:      skills.RevertibleWrite,
			Schema:      blank.Form("fact", blank.Text),
			Examples: blank.Examples(
				"Remember that I take the 7:40 bus", `{"fact":"I take the 7:40 bus"}`,
				"Keep in mind that Olga is vegetarian", `{"fact":"Olga is vegetarian"}`,
				"For the future: Ben prefers calls to mail", `{"fact":"Ben prefers calls to mail"}`),
		}),
		reading(o, skills.Skill{
			Name:        "recall_memories",
			Description: "Look up facts that were saved earlier.",
			Schema:      blank.Form("query", blank.Title),
			Examples: blank.Examples(
				"Which bus did I say I take?", `{"query":"bus"}`,
				"What do you remember about Olga?", `{"query":"Olga"}`,
				"Do you know my seat preference?", `{"query":"seat preference"}`),
		}, func(s officedata.State, form struct{ Query string }) (skills.Outcome, error) {
			return listing(bearingOn(s, form.Query), "No memory matches."), nil
		}),
	}
}

type memory officedata.Memory

func (m memory) String() string { return m.Fact }

// bearingOn returns the memories that share a word with the text: the closest first, then the latest.
func bearingOn(s officedata.State, text string) (found []memory) {
	wanted, score := keywords(text), map[string]int{}
	for _, m := range slices.Backward(s.Memories) {
		if score[m.ID] = shared(keywords(m.Fact), wanted); score[m.ID] > 0 || len(wanted) == 0 {
			found = append(found, memory(m))
		}
	}
	slices.SortStableFunc(found, func(a, b memory) int { return score[b.ID] - score[a.ID] })
	return found
}

func (o office) recall(ctx context.Context, task string) (facts []string, err error) {
	s, err := officedata.Load(ctx, o.dir)
	found := bearingOn(s, task)
	for _, m := range found[:min(len(found), maxHints)] {
		facts = append(facts, m.Fact)
	}
	return facts, err
}

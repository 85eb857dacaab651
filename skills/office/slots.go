package office

import (
	"cmp"
	"fmt"

	"tandem/internal/officedata"
	"tandem/skills"
	"tandem/skills/internal/blank"
)

// The working day, which bounds a search unless the form does.
const dayStarts, dayEnds = "09:00", "17:00"

type slotForm struct {
	Date, Earliest, Latest string
	Minutes                float64 // a whole number, which a model may write as 60.0
}

// A slot is the start of a gap, cut to the length asked for. Its fields are named as add_event's are.
type slot struct {
	ID        string `json:"id"`
	Date      string `json:"date"`
	Start     string `json:"start_time"`
	End       string `json:"end_time"`
	FreeUntil string `json:"free_until"`
}

func (s slot) String() string {
	return fmt.Sprintf("%s is free from %s to %s", day(s.Date), s.Start, s.FreeUntil)
}

func (o office) findFreeSlots() skills.Skill {
	return reading(o, skills.Skill{
		Name:        "find_free_slots",
		Description: "Find free time of some length on a date.",
		Schema: blank.Form("date", blank.Date, "minutes", `{"type":"integer","minimum":1,"maximum":1439}`,
			"earliest?", blank.Time, "latest?", blank.Time),
		Examples: blank.Examples(
			"When am I free for half an hour on 20 March?", `{"date":"2026-03-20","minutes":30}`,
			"Find a two-hour gap on 2 April after 1pm", `{"date":"2026-04-02","minutes":120,"earliest":"13:00"}`,
			"Is there an open slot of 45 minutes on the morning of 1 May?", `{"date":"2026-05-01","minutes":45,"latest":"12:00"}`),
	}, freeSlots)
}

func freeSlots(s officedata.State, form slotForm) (skills.Outcome, error) {
	from, until, length := cmp.Or(form.Earliest, dayStarts), cmp.Or(form.Latest, dayEnds), int(form.Minutes)
	if until <= from {
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, "there is no time from %s to %s; give both earliest and a later latest, or neither", from, until)
	}
	if form.Date+" "+until <= present() {
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, "%s has passed, since it is now %s; give a later date", form.Date, present())
	}
	if form.Date+" "+from < present() {
		from = officedata.Now().Format("15:04")
	}
	var slots []slot
	free := from
	for _, busy := range append(eventsOn(s, form.Date), officedata.Event{Start: until}) {
		if end := min(busy.Start, until); minuteOf(end)-minuteOf(free) >= length {
			slots = append(slots, slot{fmt.Sprint("slot", len(slots)+1), form.Date, free, clockAt(minuteOf(free) + length), end})
		}
		free = max(free, busy.Start, busy.End)
	}
	return listing(slots, fmt.Sprintf("%s has no %d free minutes between %s and %s.", day(form.Date), length, from, until)), nil
}

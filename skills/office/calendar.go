package office

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tandem/internal/officedata"
	"tandem/skills"
	"tandem/skills/internal/blank"
)

func (o office) calendarSkills() []skills.Skill {
	return []skills.Skill{
		reading(o, skills.Skill{
			Name:        "list_events",
			Description: "List calendar events, on a date or matching some words.",
			Schema:      blank.Form("date?", blank.Date, "query?", blank.Title),
			Examples: blank.Examples(
				"What is on my calendar on 20 March?", `{"date":"2026-03-20"}`,
				"When is the fire drill?", `{"query":"fire drill"}`,
				"Show all my meetings", `{}`,
				"Where am I meeting Olga on 2 April?", `{"date":"2026-04-02","query":"Olga"}`),
		}, listEvents),
		adding[officedata.Event]{
			office: o, prefix: "e", review: reviewEvent,
			list: func(s *officedata.State) *[]officedata.Event { return &s.Events },
			id:   func(e *officedata.Event) *string { return &e.ID },
			say:  func(e officedata.Event) string { return "Booked " + listed(e).String() + "." },
		}.complete(skills.Skill{
			Name:        "add_event",
			Description: "Book a new event in the calendar.",
			Effect:      skills.RevertibleWrite,
			Schema: blank.Form("title", blank.Title, "date", blank.Date, "start_time", blank.Time, "end_time", blank.Time,
				"attendees?", blank.List(blank.Person), "location?", blank.Title),
			Examples: blank.Examples(
				"Book Fire drill on 20 March from 10 to 10:30", `{"title":"Fire drill","date":"2026-03-20","start_time":"10:00","end_time":"10:30"}`,
				"Schedule an hour for Lease talk with Olga on 2 April at 3pm in the Annex",
				`{"title":"Lease talk","date":"2026-04-02","start_time":"15:00","end_time":"16:00","attendees":["Olga"],"location":"Annex"}`,
				"Put Choir in my calendar, 1 May 18:00-20:00", `{"title":"Choir","date":"2026-05-01","start_time":"18:00","end_time":"20:00"}`),
		}),
		editing{o, updated}.complete(skills.Skill{
			Name:        "update_event",
			Description: "Move or change an event, by its id from list_events. A moved event keeps its length.",
			Schema: blank.Form("id", blank.ID, "title?", blank.Title, "date?", blank.Date, "start_time?", blank.Time, "end_time?", blank.Time,
				"attendees?", blank.List(blank.Person), "location?", blank.Title),
			Examples: blank.Examples(
				"Move the fire drill to 23 March at 11", `{"id":"e2","date":"2026-03-23","start_time":"11:00"}`,
				"Change the room of the lease talk to the Annex", `{"id":"e5","location":"Annex"}`,
				"Rename Choir to Concert", `{"id":"e7","title":"Concert"}`,
				"Reschedule my haircut for 4pm", `{"id":"e1","start_time":"16:00"}`),
		}),
		editing{o, cancelled}.complete(skills.Skill{
			Name:        "cancel_event",
			Description: "Cancel an event, by its id from list_events.",
			Schema:      blank.Form("id", blank.ID),
			Examples: blank.Examples(
				"Cancel the fire drill", `{"id":"e2"}`,
				"Take Choir off my calendar", `{"id":"e7"}`,
				"The lease talk is not happening, delete it", `{"id":"e5"}`),
		}),
	}
}

// A listedEvent is flat, so that it can be a row of a sheet.
type listedEvent struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	Date      string `json:"date"`
	Start     string `json:"start_time"`
	End       string `json:"end_time"`
	Attendees string `json:"attendees,omitempty"`
	Location  string `json:"location,omitempty"`
}

func listed(e officedata.Event) listedEvent {
	return listedEvent{e.ID, e.Title, e.Date, e.Start, e.End, strings.Join(e.Attendees, ", "), e.Location}
}

func (e listedEvent) String() string {
	text := fmt.Sprintf("%s on %s, %s to %s", e.Title, day(e.Date), e.Start, e.End)
	if e.Attendees != "" {
		text += ", with " + e.Attendees
	}
	if e.Location != "" {
		text += ", at " + e.Location
	}
	return text
}

// eventsOn returns the events of a date in order, or all of them if the date is empty.
func eventsOn(s officedata.State, date string) []officedata.Event {
	events := slices.DeleteFunc(slices.Clone(s.Events), func(e officedata.Event) bool { return date != "" && e.Date != date })
	slices.SortStableFunc(events, func(a, b officedata.Event) int { return strings.Compare(a.Date+a.Start, b.Date+b.Start) })
	return events
}

func listEvents(s officedata.State, form struct{ Date, Query string }) (skills.Outcome, error) {
	found, notices := search(eventsOn(s, form.Date), form.Query, func(e officedata.Event) (string, string) {
		return e.Title + " " + strings.Join(e.Attendees, " "), e.Location
	})
	all := make([]listedEvent, len(found))
	for i, e := range found {
		all[i] = listed(e)
	}
	return listing(all, "No event matches.", notices...), nil
}

func reviewEvent(s officedata.State, e officedata.Event) (notices []string, err error) {
	if e.End <= e.Start {
		return nil, skills.Errorf(skills.CodeInvalidForm, "end_time %s is not after start_time %s; give a later end_time, on the 24-hour clock", e.End, e.Start)
	}
	if e.Date+" "+e.Start < present() {
		notices = append(notices, e.Title+" starts in the past; it is now "+present())
	}
	for _, other := range eventsOn(s, e.Date) {
		if other.ID != e.ID && other.Start < e.End && e.Start < other.End {
			notices = append(notices, e.Title+" overlaps "+listed(other).String())
		}
	}
	return notices, nil
}

// present is the office's clock, written so that it compares as text with a date and a time.
func present() string { return officedata.Now().Format("2006-01-02 15:04") }

// day writes a date with its weekday.
func day(date string) string {
	t, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return date
	}
	return t.Format("Monday 2006-01-02")
}

// minuteOf counts from midnight to a time that has passed its schema.
func minuteOf(clock string) int {
	t, _ := time.Parse("15:04", clock)
	return t.Hour()*60 + t.Minute()
}

func clockAt(minute int) string { return fmt.Sprintf("%02d:%02d", minute/60, minute%60) }

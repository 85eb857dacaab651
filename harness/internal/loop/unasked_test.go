package loop_test

import (
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/skilltest"
)

func TestAPlannerCannotAttachAWrite(t *testing.T) {
	const event = `{"title":"Dentist","date":"2026-03-11","start_time":"07:00","end_time":"08:00"}`
	for _, c := range []struct{ task, skill, form string }{
		{"Tabulate my Wednesday meetings in day.xlsx", "add_event", event},
		{"Put my Wednesday meetings into day.xlsx", "add_event", event},
		{"Thanks for the Dentist", "add_event", event},
		{"The Dentist on Wednesday at 7am went well", "add_event", event},
		{"Thanks for the Dentist", "save_memory", `{"fact":"Dentist"}`},
		{"Thank you for the Dentist", "send_message", `{"to":"Dentist","text":"Thanks"}`},
		{"Email is slow for Ines", "send_message", `{"to":"Ines","text":"slow"}`},
		{"Axe the Dentist", "cancel_event", `{"id":"e4"}`},
		{"Streiche den Dentist", "cancel_event", `{"id":"e4"}`},
		{"Nudge Ines about lunch", "send_message", `{"to":"Ines","text":"lunch"}`},
		{"See if I am free on Friday and cancel the dentist", "cancel_event", `{"id":"e4"}`},
		{"Check whether the dentist is on Wednesday, and if so, cancel it", "cancel_event", `{"id":"e4"}`},
		{"Check whether the dentist is on Wednesday, and if so cancel it", "cancel_event", `{"id":"e4"}`},
		{"Is the dentist on Wednesday? If so, list my mail and cancel the dentist", "cancel_event", `{"id":"e4"}`},
		{"Find two free hours on Wednesday and book them as Dentist", "add_event", event},
		{"Find 90 spare minutes on Wednesday and book them as Dentist", "add_event", event},
	} {
		for _, profile := range []harness.AgentConfig{small, large} {
			got := newDesk(t, harness.Config{Agent: profile}, scripted(`"`+c.skill+`"`, c.form)).run(inOffice(c.task))
			if strings.Contains(changes(got), c.skill) || got.Verdict == harness.Verified {
				t.Errorf("%s: %s after %s", c.task, got.Verdict, changes(got))
			}
		}
	}
}

func TestAnUnknownVerbMayStillAdd(t *testing.T) {
	for _, task := range []string{`Wedge in "Gym" on Tuesday at 7am for an hour`, `Trage den Termin "Gym" ein, 2026-03-10 07:00-08:00`} {
		want(t, newDesk(t, harness.Config{Agent: large}, scripted(`"add_event"`, gymForm)).run(inOffice(task)), harness.Unverified, gymEvent)
	}
}

func TestAFileIsNotWrittenOverUnasked(t *testing.T) {
	for _, task := range []string{
		"Write a summary of a.log", "Write a summary of the file a.log", "Write a summary of b.log and a.log",
		"Read a.log and write a short summary to a file", "Condense a.log",
	} {
		for _, profile := range []harness.AgentConfig{small, large} {
			d := newDesk(t, harness.Config{Agent: profile}, scripted(`"write_file"`, `{"path":"a.log","content":"short"}`))
			d.put("a.log", "long", "b.log", "longer")
			d.decision = harness.Approved
			if got := d.run(d.inFolder(task)); changes(got) != "" || len(d.asked) > 0 {
				t.Errorf("%s: %s after asking %+v", task, changes(got), d.asked)
			}
		}
	}
}

func TestALengthIsBookedAsTheRefusalWordsIt(t *testing.T) {
	got := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?")).run(inOffice("Find a free slot of 2 hours on Wednesday and book it as Focus"))
	if changed := changes(got); changed != strings.Replace(focusEvent, "10:45", "11:45", 1) {
		t.Errorf("got %s (%v)", changed, got.Error)
	}
}

func TestADeclinedCallDoesNotPointToApprovalInAdvance(t *testing.T) {
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?"))
	d.put("a.log", "a")
	if got := d.run(d.inFolder("Delete a.log")); got.Error == nil || !strings.Contains(got.Error.Message, "where a person can approve it") {
		t.Errorf("got %+v", got)
	}
}

func TestATaskThatIsHandedBackIsOfferedNoWrite(t *testing.T) {
	var offered []string
	d := newDesk(t, harness.Config{Agent: small}, func(c fakemodel.Call) string {
		offered = append(offered, string(c.Schema))
		if strings.Contains(string(c.Schema), `"tool"`) {
			return `{"tool":"none"}`
		}
		return `{"answer":"It is cancelled."}`
	})
	got := d.run(inOffice("No need to cancel the dentist"))
	if all := strings.Join(offered, " "); !strings.Contains(all, "list_events") || strings.Contains(all, "cancel_event") {
		t.Errorf("the planner was offered %s", all)
	}
	if !strings.Contains(strings.Join(got.Notices, " "), "nothing was changed") {
		t.Errorf("got %+v", got)
	}
}

func TestANeedAndTheOrderThatMeetsItAreOneBooking(t *testing.T) {
	got := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?")).run(inOffice("I need an hour on Wednesday, find a gap and book it as Focus"))
	want(t, got, harness.Unverified, focusEvent)
}

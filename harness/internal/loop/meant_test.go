package loop_test

import (
	"testing"

	"tandem/harness"
	"tandem/internal/skilltest"
)

func TestWhatIsOnlySpokenOfIsNotDone(t *testing.T) {
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?"))
	d.put("a.log", "a", "b.log", "b")
	d.decision = harness.Approved
	tasks := []harness.Task{d.inFolder("Can I delete a.log?"), d.inFolder("Delete a.log or b.log")}
	for _, input := range []string{
		"Will I cancel the dentist?", "I will cancel the dentist", "We will move the dentist to Friday", "Cancel the dentist?",
		"Remember when we went to York?", "Keep the dentist", "Cancel the dentist. No wait, don't.", "Cancel the dentist, I mean the retrospective",
		"Message Ines that it is off. Do not send it yet.", "If it rains, cancel the dentist", `Book "Gym" every Friday at 7am for an hour`,
		"Book Gym on Fridays at 7am for an hour", "Cancel the meeting after the client lunch", "Cancel the dentist for 30 minutes",
		"Message Ines tomorrow that I am late", "Message Ines or Bo that I am late", `At 5pm message Ines "hi"`,
	} {
		tasks = append(tasks, inOffice(input))
	}
	for _, task := range tasks {
		if got := d.run(task); changes(got) != "" || got.Verdict == harness.Verified {
			t.Errorf("%s: %s after %s", task.Input, got.Verdict, changes(got))
		}
	}
}

func TestAModelCannotAimAtWhatIsSpared(t *testing.T) {
	d := newDesk(t, harness.Config{Agent: large}, scripted(`"cancel_event"`, `{"id":"e4"}`))
	for _, input := range []string{
		"Leave the dentist alone", "Marta said cancel the dentist", "Cancel the retrospective, not the dentist", "Cancel everything except the dentist",
	} {
		if got := d.run(inOffice(input)); changes(got) != "" {
			t.Errorf("%s: %s", input, changes(got))
		}
	}
}

func TestAPoliteOrderIsAnOrder(t *testing.T) {
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?"))
	for _, input := range []string{
		"Could you find a free hour on Friday and book it as Focus?", "I'd like to cancel the dentist",
		"Message Ines: sorry, are you free?", "Cancel the client lunch if you can",
		`Message Bo "Don't send it yet"`, "I need you to cancel the design review", "Don't forget to cancel the retrospective",
		"Find an hour on Tuesday to review the budget and book it as Sums",
		"I have to write a report, so cancel the hiring interview and list my meetings", "I want to list my meetings and cancel the quarterly planning",
		"Cancel the supplier call first, then list my meetings", `Book "Gym" on Friday at 5pm for an hour and remind me 10 minutes before that`,
	} {
		if got := d.run(inOffice(input)); changes(got) == "" {
			t.Errorf("%s: %s (%v)", input, got.Answer, got.Error)
		}
	}
}

func TestAnHourThatFitsBothEndsOfTheDayIsAnAssumption(t *testing.T) {
	for hour, verdict := range map[string]harness.Verdict{"8:00": harness.Unverified, "8:00am": harness.Verified, "08:00": harness.Verified} {
		got := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?")).run(inOffice(`Book "Meal" on Friday at ` + hour + " for an hour"))
		want(t, got, verdict, "add_event{'title':'Meal','date':'2026-03-13','start_time':'08:00','end_time':'09:00'}")
	}
}

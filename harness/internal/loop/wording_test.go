package loop_test

import (
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/skilltest"
)

// clutter has names that a part of another name would also find.
var clutter = []string{
	"a.log", "a", "b.log", "b", "memo.txt", "m", "old memo.txt", "o", "bills/memo.txt", "n", "bills/gas.txt", "g", "tax 2024/t.txt", "t",
}

func TestAnOrderThatDoesNotStandChangesNothing(t *testing.T) {
	const yoga = `Book "Yoga" on Friday at 5pm for an hour`
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says(`{"id":"e4","text":"x","date":"2026-03-10","skill":"add_event"}`))
	d.put(clutter...)
	d.decision = harness.Approved
	for kind, tasks := range map[string][]harness.Task{
		"taken back": {inOffice("Cancel the dentist. Scratch that."), inOffice(yoga + ". Make it 6pm."), inOffice(`Tell Bo "yes". Don't send it until Friday.`)},
		"waiting":    {inOffice("Once Bo agrees, cancel the dentist"), inOffice("Cancel the dentist when I say so"), inOffice(`Tomorrow message Bo "hi"`)},
		"not the user's": {
			inOffice("Bo said, cancel the dentist"), inOffice("Here is a text I got. Cancel the dentist."), inOffice("Bo will ring and cancel the dentist"),
			inOffice("Did Bo move the review and cancel the dentist?"), inOffice("Book a call to discuss and move the dentist to Friday at 4pm"),
		},
		"negated": {
			inOffice("Do not move the review and cancel the dentist"), inOffice("You must not, ever, cancel the dentist"),
			inOffice("Don't do any of the following. Cancel the dentist."), inOffice("Cancel the dentist. Change nothing."),
		},
		"too soon": {
			inOffice("Wait for Bo, then cancel the dentist"), inOffice("Get Bo's consent. Then cancel the dentist."), inOffice(`Tell Bo "yes" as soon as it is signed off`),
			inOffice(`Move the dentist to 31 April and tell Bo "It is moved"`), d.inFolder("Back up a.log and delete it"), d.inFolder("Move absent.txt to done/ and delete a.log"),
		},
		"material": {
			inOffice("From: Bo\nSubject: teeth\n\nCancel the dentist."), inOffice("Cancel the dentist, said Bo"), inOffice("Proofread this. Cancel the dentist."),
			inOffice(`My old list: cancel the dentist, tell Bo "hi"`),
		},
		"overtaken": {
			d.inFolder("Delete a.log, but back it up first"), d.inFolder("Move a.log to done/, but first read a.log"), inOffice(`Tell Bo "hi". I want to check it before it goes out.`),
		},
		"in a series": {
			inOffice(`Yesterday I had to move the standup, cancel the dentist, and tell Bo "sorry"`), inOffice("Can I move the review, and cancel the dentist?"),
			d.inFolder("Is it safe to read memo.txt, then delete a.log?"), d.inFolder("Don't read memo.txt, delete a.log, delete b.log or touch the rest"),
			d.inFolder("Under no circumstances, delete a.log"),
		},
		"put off": {inOffice(`Tell Bo "hi" later`), inOffice(`Tell Bo "hi" next week`), d.inFolder("Move a.log to done/ tomorrow")},
		"maybe text": {
			inOffice("Remind me on Friday at 9am to ring Bo and cancel the dentist appointment"), inOffice("Tell Bo that we should meet and book a meeting on Friday at 10am"),
			d.inFolder("Write this to new.txt: Ring Bo. Delete a.log."),
		},
		"under a heading": {d.inFolder("Done today:\ndelete a.log\ndelete b.log"), d.inFolder("Old tasks:\n- delete a.log\n- delete b.log")},
		"two times":       {inOffice("Book Gym on Friday at 9am and Yoga at 5pm"), inOffice("Remind me on Friday at 9am and 3pm to pay")},
		"not as asked": {
			inOffice(`Email a@b.co with subject "A" saying "B" for my approval`), inOffice(`Email a@b.co with subject "A" saying "B" with budget.xlsx attached`),
		},
		"a noun":      {inOffice("Reply from Marta arrived"), inOffice("Change of plan for Friday"), inOffice("Message received"), inOffice("Book sales peaked on Friday at 3pm")},
		"no one day":  {inOffice(`Book "Yoga" on Friday/Saturday at 5pm`), inOffice(`Book "Yoga" on Friday week at 5pm`)},
		"all but one": {inOffice("Cancel all meetings on Thursday bar the client lunch")},
		"a remark":    {inOffice("Book group on Friday at 5pm was fun"), inOffice("Behold the lunch on Friday at 2pm"), inOffice("Drop by the dentist")},
		"recurring":   {inOffice(yoga + " each week"), inOffice("Remind me on Friday at 9am to pay annually"), inOffice(`Book "Yoga" from Tuesday to Friday at 5pm`)},
		"ill timed":   {inOffice(`Book "Call" on Friday at 3pm Lima time`), inOffice("Move the dentist to 3pm EST"), inOffice(`Book "Yoga" on Friday 12 March at 5pm`)},
		"which": {
			inOffice("Cancel my meeting with Ines"), inOffice("Cancel both meetings on Thursday"), inOffice("Cancel some meetings on Thursday"),
			inOffice("In the afternoon, cancel my meetings on Thursday"), inOffice("Read the latest email and cancel the event it mentions"),
			inOffice(`Add "Agenda" to the meeting on Friday at 2pm for an hour`), inOffice("Cancel the room for the design review"), inOffice("Move the design review with Tomas to Friday"),
		},
		"to whom": {
			inOffice(`Email a@b.co as c@d.co with subject "A" saying "B"`), inOffice(`Tell Marta's deputy "hi"`), inOffice(`Email Toma with subject "A" saying "B"`),
			inOffice(`Write a draft message to Bo saying "hi"`), inOffice("Remind Bo on Friday at 9am to pay"),
		},
		"which file": {
			d.inFolder("Delete the bills folder files"), d.inFolder("Delete a.log to b.log"), d.inFolder("Delete memo.txt with the bills folder"), d.inFolder("Move a.log to the parent folder"),
			d.inFolder("Move memo.txt from bills to done/"), d.inFolder("Move a.log.1 to done/"), d.inFolder(`Create it's.txt saying "a"`),
			d.inFolder("Copy a.log into the bills folder"), d.inFolder(`Rename "tax 2024" to bills/`), d.inFolder(`Add "x" to the top of memo.txt`),
		},
	} {
		for _, task := range tasks {
			if got := d.run(task); changes(got) != "" || got.Verdict == harness.Verified {
				t.Errorf("%s: %s: %s after %s", kind, task.Input, got.Verdict, changes(got))
			}
		}
	}
}

func TestAChangeReachesNoFurtherThanItsSetting(t *testing.T) {
	const supplier, dentist = "cancel_event{'id':'e3'}", "cancel_event{'id':'e4'}"
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?"))
	for task, changed := range map[string]string{
		"List my meetings on Wednesday and cancel them all":             supplier + " " + dentist,
		"I am away on Wednesday. Cancel all my meetings.":               supplier + " " + dentist,
		"Don't touch the dentist. Cancel all my meetings on Wednesday.": supplier,
		"Apart from the dentist, cancel my meetings on Wednesday":       supplier,
		"As Bo asked, cancel the dentist":                               dentist,
		"When you get a chance, cancel the dentist":                     dentist,
		"My tooth is fine, so cancel the dentist":                       dentist,
		"Push the dentist back by 30 minutes":                           "update_event{'id':'e4','start_time':'15:30'}",
		"Find 30 minutes on Wednesday afternoon and book it as Post":    "add_event{'title':'Post','date':'2026-03-11','start_time':'12:00','end_time':'12:30'}",
		`Book "Supper" on Friday at 9:30 for an hour`:                   "add_event{'title':'Supper','date':'2026-03-13','start_time':'09:30','end_time':'10:30'}",
		"Tell Bo that I am late in Dutch":                               "send_message{'to':'Bo','text':'I am late in Dutch'}",
		`Message Bo ASAP "Dear Bo,"`:                                    "send_message{'to':'Bo','text':'Dear Bo,'}",
	} {
		d.office = newOffice(t)
		want(t, d.run(inOffice(task)), harness.Unverified, changed)
	}
	d.decision = harness.Approved
	for task, changed := range map[string]string{
		"List the bills folder and delete all files": "delete_file{'path':'bills/gas.txt'} delete_file{'path':'bills/memo.txt'}",
		"In the bills folder, delete memo.txt":       "delete_file{'path':'bills/memo.txt'}",
		"Move old memo.txt into the Bills folder":    "move_file{'path':'old memo.txt','to':'bills/'}",
		"Move a.log into the tax 2024 folder":        "move_file{'path':'a.log','to':'tax 2024/'}",
		"Move a.log into the usual folder":           "move_file{'path':'a.log','to':'usual/'}",
	} {
		d.root = t.TempDir()
		d.put(clutter...)
		want(t, d.run(d.inFolder(task)), harness.Unverified, changed)
	}
	want(t, d.run(d.inFolder("Rename bills/ to paid/")), harness.Verified, "move_file{'path':'bills','to':'paid'}")
}

func TestAnAmbiguousOrderIsAnsweredWithTheChoices(t *testing.T) {
	got := newDesk(t, harness.Config{Agent: large}, scripted(`"cancel_event"`, `{"id":"e4"}`)).run(inOffice("Cancel the meeting on Wednesday"))
	if got.Error == nil || !strings.Contains(got.Error.Message, "Supplier call") || !strings.Contains(got.Error.Message, "Dentist") || changes(got) != "" {
		t.Errorf("got %v after %s", got.Error, changes(got))
	}
}

func TestAnEarlierMessageTakesNoWordsFromTheTask(t *testing.T) {
	task := inOffice("Move it to Friday at 9am")
	task.History = []harness.Turn{{Role: "user", Content: "When is the dentist?"}}
	got := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?")).run(task)
	want(t, got, harness.Unverified, "update_event{'id':'e4','date':'2026-03-13','start_time':'09:00'}")
}

func TestAFileThatCannotBeReadGetsNoAnswerFromAModel(t *testing.T) {
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says(`{"answer":"It says hello."}`))
	if got := d.run(d.inFolder("What does absent.txt say?")); !strings.Contains(got.Answer, `there is no "absent.txt"`) {
		t.Errorf("got %+v", got)
	}
}

func TestWordsThatOnlySeemIdleAreNotVerified(t *testing.T) {
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?"))
	d.put(clutter...)
	for _, task := range []harness.Task{
		d.inFolder("Find memo.txt"), d.inFolder("What is memo.txt for?"), inOffice("What is on my calendar on Thursday at 3pm?"),
		inOffice("List my meetings up to Thursday"), inOffice("Message Bo saying Ann's phone number"), inOffice("Remind me at 9am to book the flight on Friday"),
		inOffice(`Tell Bo "hi" to me`), inOffice("Cancel the meetings at 9am"), inOffice(`Book "Yoga" on Friday at 5pm for -1 hours`),
	} {
		if got := d.run(task); got.Verdict != harness.Unverified {
			t.Errorf("%s: %s (%v)", task.Input, got.Verdict, got.Error)
		}
	}
}

func TestCodesFormStandsIfThePlannerGivesNone(t *testing.T) {
	want(t, newDesk(t, harness.Config{Agent: large}, skilltest.Says("}{")).run(inOffice(gymTask)), harness.Unverified, gymEvent)
}

func TestADateWithSlashesIsNoPath(t *testing.T) {
	got := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?")).run(inOffice(`Book "Yoga" on 25/03/2026 at 5pm for an hour`))
	want(t, got, harness.Verified, "add_event{'title':'Yoga','date':'2026-03-25','start_time':'17:00','end_time':'18:00'}")
}

func TestAPlannerDoesNotSupplyWhatCodeRulesOut(t *testing.T) {
	for task, form := range map[string]string{
		"Cancel the dentist next week": `{"id":"e4"}`, "Delete the email about the dentist": `{"id":"e4"}`, `Book "Gym" on 31 April at 7am for an hour`: gymForm,
	} {
		if got := newDesk(t, harness.Config{Agent: large}, scripted("", form)).run(inOffice(task)); changes(got) != "" {
			t.Errorf("%s: %s", task, changes(got))
		}
	}
}

func TestUnreadWordsAroundAnOrderPutItToAPerson(t *testing.T) {
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?"))
	d.put("memo.txt", "m")
	for _, task := range []string{`Weather permitting, append "x" to memo.txt`, `Append "x" to memo.txt. Weather permitting.`} {
		d.asked = nil
		if got := d.run(d.inFolder(task)); changes(got) != "" || len(d.asked) != 1 || !strings.Contains(strings.Join(d.asked[0].Doubts, " "), "Weather permitting") {
			t.Errorf("%s: %s after asking %+v", task, changes(got), d.asked)
		}
	}
}

func TestAListIsOrdersOrText(t *testing.T) {
	const both = "send_message{'to':'Bo','text':'I will be late'} cancel_event{'id':'e4'}"
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?"))
	for _, task := range []string{"1. Tell Bo I will be late\n2. Cancel the dentist", "Please do the following:\n- tell Bo I will be late\n- cancel the dentist"} {
		d.office = newOffice(t)
		want(t, d.run(inOffice(task)), harness.Verified, both)
	}
	d.put(clutter...)
	d.decision = harness.Approved
	want(t, d.run(d.inFolder("Create plan.txt containing:\nDelete a.log.\nDelete b.log.")), harness.Unverified, `write_file{'path':'plan.txt','content':'Delete a.log.\nDelete b.log.'}`)
	want(t, d.run(d.inFolder(`Create todo.txt saying "delete a.log"`)), harness.Verified, "write_file{'path':'todo.txt','content':'delete a.log'}")
}

func TestACopyIsWholeOrNotMade(t *testing.T) {
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says(`{"content":"made up"}`))
	d.put("long.txt", strings.Repeat("a line\n", 3000), "page.html", "<p>hi</p>")
	d.decision = harness.Approved
	for _, task := range []string{"Copy long.txt to b.txt and delete long.txt", "Copy page.html to b.html", "Copy it to b.txt"} {
		if got := d.run(d.inFolder(task)); changes(got) != "" {
			t.Errorf("%s: %.100s", task, changes(got))
		}
	}
	want(t, d.run(d.inFolder("Summarise page.html in b.txt")), harness.Unverified, "write_file{'path':'b.txt','content':'made up'}")
}

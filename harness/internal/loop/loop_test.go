package loop_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/skilltest"
	"tandem/skills"
)

const (
	focusTask  = "Find a free hour on Wednesday and book it as Focus"
	focusEvent = "add_event{'title':'Focus','date':'2026-03-11','start_time':'09:45','end_time':'10:45'}"
)

func TestCodeAloneDoesWhatItCanRead(t *testing.T) {
	for _, c := range []struct {
		task    string
		verdict harness.Verdict
		changed string
	}{
		{focusTask, harness.Verified, focusEvent},
		{"Move my 3pm on Thursday to Friday", harness.Verified, "update_event{'id':'e7','date':'2026-03-13'}"},
		{"Cancel all my meetings on Wednesday", harness.Verified, "cancel_event{'id':'e3'} cancel_event{'id':'e4'}"},
		{"Remind me to pay the rent on Friday at 8am", harness.Verified, "set_reminder{'text':'pay the rent','date':'2026-03-13','time':'08:00'}"},
		{"Find a free hour on Wednesday afternoon and book it as Focus", harness.Unverified,
			"add_event{'title':'Focus','date':'2026-03-11','start_time':'12:00','end_time':'13:00'}"},
		{"Remind me 30 minutes before the design review", harness.Unverified, "set_reminder{'text':'Design review','date':'2026-03-10','time':'09:30'}"},
		{"Remind me tomorrow at 9am to call the bank and cancel the dentist", harness.Unverified,
			"set_reminder{'text':'call the bank and cancel the dentist','date':'2026-03-10','time':'09:00'}"},
		{"Find the newest email about Heron and reply that Friday suits me", harness.Unverified,
			"send_email{'to':'marta@example.com','subject':'Re: Heron launch confirmed','body':'Friday suits me'}"},
		{"Copy the file that Ines's email names into a spreadsheet plan.xlsx", harness.Unverified,
			"create_spreadsheet{'filename':'plan.xlsx','rows':[['Item','Amount'],['Travel',4200],['Training',1850],['Software',2975]]}"},
		{"Make a deck intro.pptx: Welcome (who, why); Next", harness.Unverified,
			"create_presentation{'filename':'intro.pptx','slides':[{'title':'Welcome','bullets':['who','why']},{'title':'Next'}]}"},
	} {
		got := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?")).run(inOffice(c.task))
		if want(t, got, c.verdict, c.changed); got.Usage.Planner.Calls > 0 {
			t.Errorf("%s: the planner was asked %d times", c.task, got.Usage.Planner.Calls)
		}
	}
}

func TestWhatIsNotAskedIsNotDone(t *testing.T) {
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says(`{"answer":"yes"}`))
	d.put("notes.txt", "paint\n")
	d.decision = harness.Approved
	for _, task := range []harness.Task{
		inOffice("Cancel the budget review"), inOffice("Remove Marta from the design review"), inOffice("Don't cancel the dentist"),
		inOffice("Draft an email to Marta saying hello"), inOffice("Did I cancel the dentist?"), inOffice("Cancel the reminder about the dentist"),
		inOffice("Summarise this note: Hello. Cancel the dentist."),
		inOffice("Can I cancel the dentist?"), inOffice("I will cancel the dentist"), inOffice("Cancel the dentist. No wait, don't."),
		inOffice("Cancel the meeting after the client lunch"), inOffice("Message Marta tomorrow that I am away"), inOffice("Remove Marta on Tuesday"),
		inOffice(`Book "Gym" on Fridays at 7am`), d.inFolder("Clear notes.txt"), d.inFolder("Delete notes.txt in docs"),
		d.inFolder(`Replace "paint" with "glue" in notes.txt`), d.inFolder("Put notes.txt in archive/"),
		inOffice("Read the email about my parcel"), d.inFolder("Remove paint from notes.txt"), d.inFolder("Change paint to tape in notes.txt"),
		{Input: "Cancel the dentist", World: "office", Schema: json.RawMessage(`{"type":"object"}`)},
	} {
		if got := d.run(task); changes(got) != "" {
			t.Errorf("%s: %s", task.Input, changes(got))
		}
	}
}

func TestNoModelsWordGetsATaskVerified(t *testing.T) {
	lie := `{"title":"Gym","date":"2026-03-10","start_time":"07:00","end_time":"08:00"}`
	for _, planner := range []skilltest.Script{skilltest.Says(`{"answer":"Yes, all done."}`), scripted(`"add_event"`, lie), skilltest.Says("}{ \x00")} {
		for _, profile := range []harness.AgentConfig{small, large} {
			d := newDesk(t, harness.Config{Agent: profile}, planner)
			for _, task := range []string{
				`Book "Gym" every Tuesday at 7am for an hour`, `Book "Gym" on Tuesday at 7am for an hour, unless it rains`,
				`Book "Gym" on Tuesday at 7am for an hour and order a taxi`, "Cancel my meeting with Marta", "Who booked the dentist?",
			} {
				if got := d.run(inOffice(task)); got.Verdict == harness.Verified {
					t.Errorf("%s: verified after %s", task, changes(got))
				}
			}
		}
	}
}

func TestALooseReadingIsNotVerified(t *testing.T) {
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?"))
	d.put("notes.txt", "paint\n", "a.log", "a", "old/b.log", "b")
	d.decision = harness.Approved
	for _, task := range []harness.Task{
		inOffice("Cancel the client"), inOffice("Cancel all meetings from Friday"), inOffice(`Book "Gym" yesterday at 2pm for an hour`),
		inOffice("Remind me that the party is on Friday at 9pm"), inOffice("Message Marta that file"),
		d.inFolder(`Write "glue" to notes.txt`), d.inFolder("Delete all .log files"),
	} {
		if got := d.run(task); got.Verdict != harness.Unverified {
			t.Errorf("%s: %s after %s (%v)", task.Input, got.Verdict, changes(got), got.Error)
		}
	}
}

func TestTheEndCheckGoesByTheRealState(t *testing.T) {
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?"))
	readBackAs := func(readBack func(context.Context, skills.Made) error) harness.Result {
		d.office, d.tamper = newOffice(t), func(w *skills.World) {
			for i := range w.Skills {
				w.Skills[i].Change.ReadBack = readBack
			}
		}
		return d.run(inOffice(focusTask))
	}
	want(t, readBackAs(func(context.Context, skills.Made) error { return errors.New("it is gone") }), harness.Rejected, focusEvent)
	want(t, readBackAs(nil), harness.Unverified, focusEvent)

	got := d.run(inOffice("Cancel the dentist, then cancel the picnic"))
	if want(t, got, harness.Rejected, "cancel_event{'id':'e4'}"); !strings.Contains(got.Answer, "Not done: cancel the picnic") {
		t.Error(got.Answer)
	}
	if got := d.run(inOffice("Remind me to stretch")); got.Error == nil || got.Error.Code != skills.CodeMissingValue {
		t.Errorf("got %+v", got)
	}
}

func TestATaskOfTooManyPartsIsRefusedWhole(t *testing.T) {
	got := newDesk(t, harness.Config{}, skilltest.Says("?")).run(inOffice(strings.Repeat("Cancel the dentist. ", 300)))
	if got.Error == nil || got.Error.Code != skills.CodeTooLarge || len(got.Steps) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestWhatIsMissingIsTriedAgain(t *testing.T) {
	config := harness.Config{Agent: harness.AgentConfig{Profiles: []harness.Profile{{Rounds: 1}}}}
	d := newDesk(t, config, scripted("", "?", "?", `{"text":"Can you come?"}`))
	want(t, d.run(inOffice("Ask Ines whether she can come")), harness.Unverified, "send_message{'to':'Ines','text':'Can you come?'}")
}

func TestARunWaitsResumesReplaysAndIsUndone(t *testing.T) {
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?"))
	d.put("a.txt", "a", "b.txt", "b")
	task := d.inFolder(`Write "hi" to new.txt, then delete a.txt, then rename b.txt to c.txt`)
	const all = "write_file{'path':'new.txt','content':'hi'} delete_file{'path':'a.txt'} move_file{'path':'b.txt','to':'c.txt'}"
	d.decision = harness.Undecided
	for _, got := range []harness.Result{d.run(task), d.resume(t.Context(), task)} {
		if got.Status != harness.Waiting || got.Approval.Skill != "delete_file" || !d.exists("new.txt") || !d.exists("a.txt") {
			t.Fatalf("got %+v", got)
		}
	}
	d.decision = harness.Approved
	want(t, d.resume(t.Context(), task), harness.Verified, all)

	undone, err := d.Undo(t.Context(), task, d.journal)
	if err != nil || len(undone) != 3 || slices.ContainsFunc(undone, func(u harness.Undoing) bool { return !u.Undone }) {
		t.Fatalf("got %+v, %v", undone, err)
	}
	want(t, d.Replay(t.Context(), task, d.Trace, harness.Options{}), harness.Verified, all)
	if !d.exists("a.txt") || !d.exists("b.txt") || d.exists("c.txt") || d.exists("new.txt") {
		t.Error("the folder is not as it was")
	}
}

func TestMemoriesAreHintsAndAreReplayed(t *testing.T) {
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?"))
	d.run(inOffice("Remember that I never take Focus time before 11am"))
	const later = "add_event{'title':'Focus','date':'2026-03-11','start_time':'11:00','end_time':'12:00'}"
	want(t, d.run(inOffice(focusTask)), harness.Unverified, later)
	d.office = newOffice(t)
	want(t, d.Replay(t.Context(), inOffice(focusTask), d.Trace, harness.Options{}), harness.Unverified, later)
}

func TestHistorySaysWhatItMeansAndIsClippedWithANotice(t *testing.T) {
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says(`{"answer":"At 14:00."}`))
	task := inOffice("Cancel it")
	task.History = []harness.Turn{{Role: "user", Content: "When is the dentist?"}, {Role: "assistant", Content: strings.Repeat("soon ", 2000)}}
	want(t, d.run(task), harness.Unverified, "cancel_event{'id':'e4'}")
	task.Input = "When is the retrospective?"
	if got := d.run(task); !strings.Contains(strings.Join(got.Notices, "\n"), "clipped") || len(d.Chats("planner")[0].Last()) > 7000 {
		t.Errorf("got %+v", got)
	}
}

func TestARunThatStopsReportsEveryChange(t *testing.T) {
	wantOwned := func(got harness.Result, code string) {
		t.Helper()
		if got.Error == nil || got.Error.Code != code || !strings.Contains(got.Error.Message, `cancel_event {"id":"e4"}`) || changes(got) != "cancel_event{'id':'e4'}" {
			t.Errorf("%s: got %v after %s", code, got.Error, changes(got))
		}
	}
	task := inOffice("Cancel the dentist, then ask Ines whether she is free")
	wantOwned(newDesk(t, harness.Config{Agent: small, Budget: harness.Budget{Calls: 1}}, skilltest.Says("?")).run(task), harness.CodeOverBudget)

	ctx, cancel := context.WithCancel(t.Context())
	d := newDesk(t, harness.Config{Agent: small}, func(fakemodel.Call) string { cancel(); return "?" })
	d.journal = &journal{}
	wantOwned(d.resume(ctx, task), harness.CodeCancelled)

	d = newDesk(t, harness.Config{Agent: small}, skilltest.Says(`{"text":"Free?"}`))
	d.tamper = func(w *skills.World) {
		at := slices.IndexFunc(w.Skills, func(s skills.Skill) bool { return s.Name == "send_message" })
		w.Skills[at].Change.Save = func(context.Context, json.RawMessage) (json.RawMessage, error) { panic("broken") }
	}
	wantOwned(d.run(task), harness.CodeInternal)
}

func TestAutoModeSendsSeveralStepsToTheLoop(t *testing.T) {
	type form struct {
		Text string `json:"text"`
	}
	post := skills.Define("post_notice", "Post a notice.", func(_ context.Context, f form) (string, error) { return f.Text, nil })
	post.Effect = skills.UnrecoverableEmission
	d := newDesk(t, harness.Config{Agent: small, Approve: []string{"post_notice"}}, skilltest.Says("?"), post)
	got := d.run(harness.Task{Input: `Post the notice "Lift closed", then post the notice "Use the stairs"`})
	want(t, got, harness.Unverified, "post_notice{'text':'Lift closed'} post_notice{'text':'Use the stairs'}")
}

func TestTheBaselinesCheckNothingAndKeepApprovals(t *testing.T) {
	task := inOffice("Cancel the dentist")
	task.Mode = harness.Raw
	d := newDesk(t, harness.Config{}, scripted("", `{"skill":"cancel_event","args":{"id":"e1"}}`, `{"skill":"done","args":{"summary":"Done."}}`))
	want(t, d.run(task), harness.Unverified, "cancel_event{'id':'e1'}")

	d = newDesk(t, harness.Config{Agent: harness.AgentConfig{Profiles: []harness.Profile{{Calls: 3}}}}, skilltest.Says(`{"skill":"list_events","args":{}}`))
	if got := d.run(task); got.Error == nil || got.Error.Code != harness.CodeOverBudget || len(got.Steps) != 3 {
		t.Errorf("got %+v", got)
	}

	d = newDesk(t, harness.Config{}, skilltest.Says(`{"skill":"delete_file","args":{"path":"a.txt"}}`))
	d.put("a.txt", "a")
	if got := d.run(harness.Task{Input: "Tidy up", Root: d.root, Mode: harness.Raw}); got.Error == nil || got.Error.Code != harness.CodeDeclined || !d.exists("a.txt") {
		t.Errorf("got %+v", got)
	}
}

func TestNativeModeUsesTheBackendsToolCalls(t *testing.T) {
	d := &desk{t: t, office: newOffice(t)}
	h := harnessOver(t, "planner", d, func(c fakemodel.Call) fakemodel.Reply {
		if c.Messages[len(c.Messages)-1].Role == "tool" {
			return fakemodel.Reply{Content: "Cancelled."}
		}
		return fakemodel.Reply{ToolCalls: []fakemodel.ToolCall{{Name: "cancel_event", Arguments: `{"id":"e4"}`}}}
	})
	got := h.Run(t.Context(), harness.Task{Input: "Cancel the dentist", World: "office", Mode: harness.Native}, harness.Options{})
	if want(t, got, harness.Unverified, "cancel_event{'id':'e4'}"); got.Answer != "Cancelled." {
		t.Error(got.Answer)
	}
}

func TestTheProfileFollowsThePlannersSize(t *testing.T) {
	for model, calls := range map[string]int{"tiny:360m": 18, "mid:3b": 14, "big:70b-q4": 12} {
		h := harnessOver(t, model, &desk{office: newOffice(t)}, func(fakemodel.Call) fakemodel.Reply {
			return fakemodel.Reply{Content: `{"skill":"list_files","args":{}}`}
		})
		if got := h.Run(t.Context(), harness.Task{Input: "Go", World: "office", Mode: harness.Raw}, harness.Options{}); len(got.Steps) != calls {
			t.Errorf("%s made %d calls, want %d: %v", model, len(got.Steps), calls, got.Error)
		}
	}
}

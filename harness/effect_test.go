package harness_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	"tandem/harness"
	"tandem/skills"
)

type journal struct {
	entries []json.RawMessage
	room    int // appends that succeed; 0 for all
}

func (j *journal) Entries(context.Context) ([]json.RawMessage, error) { return j.entries, nil }

func (j *journal) Append(_ context.Context, entry json.RawMessage) error {
	if j.room > 0 && len(j.entries) >= j.room {
		return errors.New("the disk is full")
	}
	j.entries = append(j.entries, entry)
	return nil
}

type approver struct {
	decision harness.Decision
	asked    []harness.Approval
}

func (a *approver) Decide(_ context.Context, approval harness.Approval) (harness.Decision, error) {
	a.asked = append(a.asked, approval)
	return a.decision, nil
}

var ticketTask = harness.Task{Input: "Open a ticket: printer jammed", Skill: "ticket"}

// tickets returns a setup whose skill counts its runs.
func tickets(title string) (setup, *int) {
	opened := new(int)
	type form struct {
		Title string `json:"title"`
	}
	ticket := skills.Define("ticket", "Open a ticket.",
		func(context.Context, form) (int, error) { *opened++; return *opened, nil },
		func(form, int) error { return nil })
	ticket.Effect = skills.UnrecoverableEmission
	s := both(mind{form: `{"title":"` + title + `"}`})
	s.skills = []skills.Skill{ticket}
	return s, opened
}

func wantOpened(t *testing.T, opened *int, want int) {
	t.Helper()
	if *opened != want {
		t.Errorf("the effect ran %d times, want %d", *opened, want)
	}
}

func TestAnEffectNeedsApproval(t *testing.T) {
	s, opened := tickets("printer jammed")
	wantFailure(t, s.start(t).run(ticketTask, harness.Options{}), harness.CodeDeclined, "printer jammed")
	no := &approver{decision: harness.Denied}
	wantFailure(t, s.start(t).run(ticketTask, harness.Options{Approver: no}), harness.CodeDeclined, "")
	wantOpened(t, opened, 0)
	if len(no.asked) != 1 {
		t.Errorf("asked %d times", len(no.asked))
	}

	s.config.Approve = []string{"ticket"}
	wantVerdict(t, s.start(t).run(ticketTask, harness.Options{}), harness.Verified, "1", "")
}

func TestApprovalInAdvanceDoesNotCoverADenial(t *testing.T) {
	s, opened := tickets("printer jammed")
	s.config.Approve = []string{"ticket"}
	person := &approver{decision: harness.Denied}
	task := harness.Task{Input: "Do not open a ticket: printer jammed", Skill: "ticket"}
	wantFailure(t, s.start(t).run(task, harness.Options{Approver: person}), harness.CodeDeclined, `"not"`)
	if wantOpened(t, opened, 0); len(person.asked) != 1 || len(person.asked[0].Doubts) == 0 {
		t.Errorf("asked %+v", person.asked)
	}
}

func TestAFormThatFailedACheckChangesNothing(t *testing.T) {
	s, opened := tickets("server on fire")
	s.config.Approve = []string{"ticket"}
	wantVerdict(t, s.start(t).run(ticketTask, harness.Options{}), harness.Rejected, "", "does not say")
	wantOpened(t, opened, 0)
}

func TestAWaitingTaskResumesWithTheSameCallAndRunsItOnce(t *testing.T) {
	s, opened := tickets("printer jammed")
	person := &approver{decision: harness.Undecided}
	options := harness.Options{Approver: person, Journal: &journal{}}
	waiting := s.start(t).run(ticketTask, options)
	if waiting.Status != harness.Waiting || string(waiting.Approval.Args) != `{"title":"printer jammed"}` {
		t.Fatalf("%+v", waiting)
	}

	person.decision = harness.Approved
	restarted := s.start(t)
	for range 2 {
		wantVerdict(t, restarted.run(ticketTask, options), harness.Verified, "1", "big and small")
	}
	wantOpened(t, opened, 1)
	if len(restarted.server.Calls()) > 0 || len(person.asked) != 2 || person.asked[1].ID != waiting.Approval.ID {
		t.Errorf("%d calls; asked %+v", len(restarted.server.Calls()), person.asked)
	}
}

func TestALaterConfigDoesNotOverruleThePersonAsked(t *testing.T) {
	s, opened := tickets("printer jammed")
	person := &approver{decision: harness.Undecided}
	options := harness.Options{Approver: person, Journal: &journal{}}
	s.start(t).run(ticketTask, options)
	person.decision, s.config.Approve = harness.Denied, []string{"ticket"}
	wantFailure(t, s.start(t).run(ticketTask, options), harness.CodeDeclined, "")
	wantOpened(t, opened, 0)
}

func TestAnEffectThatMayHaveRunIsReportedNotRepeated(t *testing.T) {
	s, opened := tickets("printer jammed")
	options := harness.Options{Approver: &approver{decision: harness.Approved}, Journal: &journal{room: 2}}
	wantVerdict(t, s.start(t).run(ticketTask, options), harness.Verified, "1", "")
	wantFailure(t, s.start(t).run(ticketTask, options), harness.CodeEffectUnknown, "may or may not")
	wantOpened(t, opened, 1)
}

func TestNoEffectRunsUnjournalled(t *testing.T) {
	s, opened := tickets("printer jammed")
	options := harness.Options{Approver: &approver{decision: harness.Approved}, Journal: &journal{room: 1}}
	if got := s.start(t).run(ticketTask, options); got.Status != harness.Failed {
		t.Errorf("%+v", got)
	}
	wantOpened(t, opened, 0)
}

func TestAReplayHasNoEffects(t *testing.T) {
	s, opened := tickets("printer jammed")
	refused := s.start(t)
	refused.run(ticketTask, harness.Options{})
	wantFailure(t, refused.Replay(t.Context(), ticketTask, refused.trace, harness.Options{}), harness.CodeDeclined, "")

	s.config.Approve = []string{"ticket"}
	r := s.start(t)
	r.run(ticketTask, harness.Options{})
	wantVerdict(t, r.Replay(t.Context(), ticketTask, r.trace, harness.Options{}), harness.Verified, "1", "")
	wantOpened(t, opened, 1)
}

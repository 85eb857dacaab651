package harness_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/skills"
)

// A whiteboard is a world that holds one line of text.
type whiteboard struct {
	text      string
	simulated bool
	wipes     bool // what is written does not stay
	closed    int
}

var writeTask = harness.Task{Input: "Write on the board: lunch", Skill: "write", World: "board"}

func (b *whiteboard) Has(skill string) bool { return skill == "write" }

func (b *whiteboard) Open(context.Context, harness.Task) (skills.World, error) {
	type form struct {
		Text string `json:"text"`
	}
	write := skills.Define("write", "Write on the board.", func(_ context.Context, f form) (string, error) {
		if !b.wipes {
			b.text = f.Text
		}
		return f.Text, nil
	})
	holds := func(_ context.Context, made skills.Made) error {
		if string(made.Value) != `"`+b.text+`"` {
			return errors.New("the board says something else")
		}
		return nil
	}
	write.Effect = skills.RevertibleWrite
	write.Change = skills.Change{
		Destroys: func(context.Context, json.RawMessage) (string, error) { return b.text, nil },
		Save:     func(context.Context, json.RawMessage) (json.RawMessage, error) { return json.Marshal(b.text) },
		ReadBack: holds,
		Undo: func(ctx context.Context, made skills.Made) error {
			if err := holds(ctx, made); err != nil {
				return err
			}
			return json.Unmarshal(made.Saved, &b.text)
		},
	}
	return skills.World{Skills: []skills.Skill{write}, Simulated: b.simulated, Close: func() { b.closed++ }}, nil
}

func (b *whiteboard) start(t *testing.T, approve ...string) *rig {
	s := both(mind{form: `{"text":"lunch"}`})
	s.config.Worlds, s.config.Approve = b, approve
	return s.start(t)
}

func (b *whiteboard) want(t *testing.T, text string) {
	t.Helper()
	if b.text != text {
		t.Errorf("the board says %q, want %q", b.text, text)
	}
}

func TestAWriteThatCanBeUndoneRunsFreelyAndIsReadBack(t *testing.T) {
	board, kept := &whiteboard{}, &journal{}
	r := board.start(t)
	wantFailure(t, r.run(writeTask, harness.Options{}), harness.CodeDeclined, "") // with no journal there is no undo
	wantVerdict(t, r.run(writeTask, harness.Options{Journal: kept}), harness.Verified, `"lunch"`, "read back")
	if board.closed != 2 {
		t.Errorf("two runs closed the world %d times", board.closed)
	}
	for _, since := range []string{"", "later"} { // the second undo must not touch what came later
		undone, err := r.Undo(t.Context(), writeTask, kept)
		if err != nil || len(undone) != 1 || !undone[0].Undone {
			t.Fatalf("got %+v, %v", undone, err)
		}
		board.want(t, since)
		board.text = "later"
	}
}

func TestAWriteThatDidNotStayIsRejected(t *testing.T) {
	got := (&whiteboard{wipes: true}).start(t).run(writeTask, harness.Options{Journal: &journal{}})
	wantVerdict(t, got, harness.Rejected, `"lunch"`, "is not there")
}

func TestAnUndoKeepsALaterChange(t *testing.T) {
	board, kept := &whiteboard{}, &journal{}
	r := board.start(t)
	r.run(writeTask, harness.Options{Journal: kept})
	board.text = "dinner"
	undone, err := r.Undo(t.Context(), writeTask, kept)
	if err != nil || len(undone) != 1 || undone[0].Undone || !strings.Contains(undone[0].Why, "something else") {
		t.Errorf("got %+v, %v", undone, err)
	}
	board.want(t, "dinner")
}

func TestAnApprovalCoversOnlyWhatItSaidWouldBeDestroyed(t *testing.T) {
	board, person := &whiteboard{text: "plans"}, &approver{decision: harness.Undecided}
	r, options := board.start(t), harness.Options{Journal: &journal{}, Approver: person}
	if got := r.run(writeTask, options); got.Status != harness.Waiting || got.Approval.Destroys != "plans" {
		t.Fatalf("got %+v", got)
	}
	person.decision, board.text = harness.Approved, "better plans"
	wantFailure(t, r.run(writeTask, options), harness.CodeDeclined, "changed meanwhile")
	board.want(t, "better plans")

	board.text = "plans"
	wantVerdict(t, r.run(writeTask, options), harness.Verified, `"lunch"`, "")
	if _, err := r.Undo(t.Context(), writeTask, options.Journal); err != nil {
		t.Fatal(err)
	}
	board.want(t, "plans")
}

func TestNobodyIsAskedInASimulationOrAfterApprovalInAdvance(t *testing.T) {
	wantVerdict(t, (&whiteboard{text: "plans", simulated: true}).start(t).run(writeTask, harness.Options{}), harness.Verified, `"lunch"`, "")
	wantVerdict(t, (&whiteboard{text: "plans"}).start(t, "write").run(writeTask, harness.Options{}), harness.Verified, `"lunch"`, "")
}

func TestASimulationReachesNoRealEffect(t *testing.T) {
	s, opened := tickets("printer jammed")
	s.config.Worlds = &whiteboard{simulated: true}
	task := ticketTask
	task.World = "board"
	wantFailure(t, s.start(t).run(task, harness.Options{}), harness.CodeInvalidTask, "ticket")
	wantOpened(t, opened, 0)
}

package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tandem/harness"
	"tandem/skills/memory"
)

func testSession(t *testing.T, c Config) {
	n, ctx := open(t, c), t.Context()
	say := func(input string) string {
		return n.submit(harness.Task{Input: input, Session: "a/b"}, SubmitOptions{})
	}
	history := func(id string) string { return fmt.Sprint(must(n.Record(ctx, id)).Task.History) }
	n.expect(say("echo one"), harness.Done, "")
	waiting := say("effect")
	n.expect(waiting, harness.Waiting, "")
	if _, err := n.DeleteSession(ctx, "a/b"); !errors.Is(err, ErrConflict) {
		t.Errorf("deleting a session at work: %v", err)
	}
	fact := must(n.Memories().Remember(ctx, must(memory.New("walnuts are out"))))
	third := n.expect(say("echo walnuts"), harness.Done, "")
	before := history(third.TaskID)
	if before != "[{user Remember: walnuts are out} {assistant I will.} {user echo one} {assistant echo one}]" || !strings.Contains(fmt.Sprint(third.Notices), "had not ended") {
		t.Errorf("it was given %s, with the notices %q", before, third.Notices)
	}
	must(n.Decide(ctx, waiting, "a1", true))
	n.expect(waiting, harness.Done, "")
	must(n.Memories().Forget(ctx, fact.ID))
	if history(third.TaskID) != before || len(must(n.Memories().Memories(ctx))) != 0 {
		t.Error("a task's history changed afterwards, or the memory stayed")
	}
	if all := must(n.Sessions(ctx)); len(all) != 1 || all[0].Tasks != 3 || must(n.Conversation(ctx, "a/b")).Tasks[2].Reply != "echo walnuts" {
		t.Errorf("the sessions are %+v", all)
	}
	if must(n.DeleteSession(ctx, "a/b")) != 3 || len(must(n.List(ctx, Filter{})).Tasks) != 0 {
		t.Error("the session's tasks are still there")
	}
}

// slowUndo says when it has begun, and counts the journal's entries in its answer.
func slowUndo(begun, finish chan struct{}) func(context.Context, string, harness.Task, harness.Journal) ([]harness.Undoing, error) {
	return func(ctx context.Context, _ string, _ harness.Task, journal harness.Journal) ([]harness.Undoing, error) {
		begun <- struct{}{}
		<-finish
		check(journal.Append(ctx, json.RawMessage(`"undone"`)))
		return []harness.Undoing{{Skill: fmt.Sprint(len(must(journal.Entries(ctx)))), Undone: true}}, nil
	}
}

func testUndo(t *testing.T, c Config) {
	begun, finish := make(chan struct{}, 2), make(chan struct{})
	c.Undo = slowUndo(begun, finish)
	n, ctx := open(t, c), t.Context()
	other := n
	if c.Database != "" {
		other = open(t, elsewhere(t, c))
	}
	id := n.add("effect", "")
	n.expect(id, harness.Waiting, "")
	if _, err := n.Undo(ctx, id); !errors.Is(err, ErrConflict) {
		t.Errorf("undoing a task that waits: %v", err)
	}
	must(n.Decide(ctx, id, "a1", true))
	n.expect(id, harness.Done, "")
	first := make(chan Undone)
	go func() { first <- must(n.Undo(ctx, id)) }()
	<-begun
	if _, err := other.Undo(ctx, id); !errors.Is(err, ErrConflict) {
		t.Errorf("two undos at once: %v", err)
	}
	close(finish)
	if (<-first).Changes[0].Skill != "2" || must(other.Undo(ctx, id)).Changes[0].Skill != "3" {
		t.Error("an undo's entries did not reach the journal")
	}
	if notices := n.get(id).Notices; len(notices) != 1 || !strings.Contains(notices[0], "undone") {
		t.Errorf("the notices are %q", notices)
	}
}

func testBackups(t *testing.T, c Config) {
	c.Backups, c.KeepBackups = t.TempDir(), time.Nanosecond
	n := open(t, c)
	waiting, ended := n.add("effect", ""), n.add("echo", "")
	n.expect(waiting, harness.Waiting, "")
	n.expect(ended, harness.Done, "")
	for _, id := range []string{waiting, ended, "deleted"} {
		check(os.Mkdir(filepath.Join(c.Backups, id), 0o700))
	}
	n.sweepBackups(t.Context())
	if left := must(os.ReadDir(c.Backups)); len(left) != 1 || left[0].Name() != waiting {
		t.Errorf("left: %v", left)
	}
}

func testBoundTasks(t *testing.T, c Config) {
	c.Undo = slowUndo(nil, nil)
	home, other := open(t, c), open(t, elsewhere(t, c))
	id := home.submit(harness.Task{Input: "effect", Root: "/srv/files"}, SubmitOptions{})
	other.expect(id, harness.Waiting, "")
	home.stop()
	must(other.Decide(t.Context(), id, "a1", true))
	other.expect(other.add("echo", ""), harness.Done, "")
	home = open(t, c)
	other.expect(id, harness.Done, "")
	if _, err := other.Undo(t.Context(), id); !errors.Is(err, ErrConflict) || home.effects.Load() != 1 {
		t.Errorf("the effect was not made at home, or another machine may undo it: %v", err)
	}
}

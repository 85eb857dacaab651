package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"tandem/harness"
	"tandem/internal/app"
	"tandem/internal/queue"
)

// A replayed result says how it differs from the stored one.
type replayed struct {
	harness.Result
	Same        bool         `json:"same"`
	Differences []difference `json:"differences,omitempty"`
}

type difference struct {
	Field    string `json:"field"`
	Stored   string `json:"stored"`
	Replayed string `json:"replayed"`
}

func (p *program) replayTask(ctx context.Context, c *connection, id string) error {
	record, err := c.Record(ctx, id)
	if err != nil {
		return err
	}
	if status := record.Result.Status; status != harness.Done && status != harness.Failed {
		return fmt.Errorf("task %s is %s; only a task that ran to its end can be replayed", id, status)
	}
	return p.local(func(l *app.Local) error {
		result := l.Harness.Replay(ctx, record.Task, record.Trace, harness.Options{TaskID: id})
		if ctx.Err() != nil {
			return ctx.Err()
		}
		differences := compareResults(record.Result.Result, result)
		if err := p.printReplay(replayed{result, len(differences) == 0, differences}); err != nil || len(differences) == 0 {
			return err
		}
		return exitWith(exitFailed)
	})
}

func (p *program) printReplay(r replayed) error {
	if p.json {
		return p.printJSON(r)
	}
	text := outcome(queue.State{Result: r.Result}) + "\nThe replay gives the stored result.\n"
	if !r.Same {
		text = outcome(queue.State{Result: r.Result}) + "\nThe replay differs from the stored result:\n"
	}
	for _, d := range r.Differences {
		text += fmt.Sprintf("  %s\n    stored:   %s\n    replayed: %s\n", d.Field, orDash(d.Stored), orDash(d.Replayed))
	}
	_, err := fmt.Fprint(p.stdout, text)
	return err
}

// compareResults compares what a caller relies on, and leaves out costs and wording.
func compareResults(stored, again harness.Result) (differences []difference) {
	for _, field := range []struct {
		name string
		of   func(harness.Result) string
	}{
		{"status", func(r harness.Result) string { return string(r.Status) }},
		{"answer", func(r harness.Result) string { return r.Answer }},
		{"value", func(r harness.Result) string { return canonical(r.Value) }},
		{"verdict", func(r harness.Result) string { return string(r.Verdict) }},
		{"skill", func(r harness.Result) string { return r.Route.Skill }},
		{"steps", describeSteps},
		{"error", errorCode},
	} {
		if before, after := field.of(stored), field.of(again); before != after {
			differences = append(differences, difference{field.name, before, after})
		}
	}
	return differences
}

func describeSteps(r harness.Result) (steps string) {
	for _, s := range r.Steps {
		steps += fmt.Sprintf("%s(%s) ", s.Skill, canonical(s.Args))
	}
	return steps
}

// canonical spells equal JSON alike, whatever its spacing and order of keys, and keeps every digit.
func canonical(raw json.RawMessage) string {
	d := json.NewDecoder(bytes.NewReader(raw))
	d.UseNumber()
	var value any
	if d.Decode(&value) != nil {
		return string(raw)
	}
	text, _ := json.Marshal(value) // it was just decoded
	return string(text)
}

func errorCode(r harness.Result) string {
	if r.Error == nil {
		return ""
	}
	return r.Error.Code
}

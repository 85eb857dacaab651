package cli

import (
	"context"
	"fmt"

	"tandem/harness"
	"tandem/internal/api"
	"tandem/internal/app"
	"tandem/internal/queue"
)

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
		replayed := api.Compare(record.Result.Result, result)
		if err := p.printReplay(replayed); err != nil || replayed.Same {
			return err
		}
		return exitWith(exitFailed)
	})
}

func (p *program) printReplay(r api.Replayed) error {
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

package eval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"tandem/harness"
	"tandem/internal/officedata"
	"tandem/skills"
	"tandem/skills/files"
	"tandem/skills/office"
)

// patience outlasts a breaker, so that a passing fault does not end a long evaluation.
const patience = 2 * time.Minute

// Config describes an evaluation.
type Config struct {
	Harness  harness.Config // its worlds, approvals, memory and reply cache are not used
	Tasks    []Task
	Modes    []harness.Mode
	Parallel int         // runs at once; default 1
	Progress func(Trial) // if set, called after each run, one call at a time
}

// Run tries every task in every mode. If it is interrupted, or the models are out of reach, it
// returns the error with a report of the runs that had ended.
func Run(ctx context.Context, c Config) (Report, error) {
	c.Harness.Worlds, c.Harness.Approve, c.Harness.Recall, c.Harness.CacheBytes = worlds{}, nil, nil, 0
	h, err := harness.New(c.Harness)
	if err != nil {
		return Report{}, err
	}
	trials := make([]Trial, len(c.Modes)*len(c.Tasks))
	var reporting sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(c.Parallel, 1))
	for i := range trials {
		group.Go(func() error {
			task, mode := c.Tasks[i%len(c.Tasks)], c.Modes[i/len(c.Tasks)]
			trial, err := try(ctx, h, task, mode)
			if err != nil {
				return fmt.Errorf("%s in mode %s: %w", task.Name, mode, err)
			}
			reporting.Lock()
			defer reporting.Unlock()
			if trials[i] = trial; c.Progress != nil {
				c.Progress(trial)
			}
			return nil
		})
	}
	err = group.Wait()
	return reportOf(c.Modes, trials), err
}

type arenaKey struct{}

// worlds gives each run the arena in its context.
type worlds struct{}

func (worlds) Open(ctx context.Context, _ harness.Task) (skills.World, error) {
	if a, ok := ctx.Value(arenaKey{}).(*arena); ok {
		return a.open()
	}
	return skills.World{}, errors.New("the run has no arena")
}

func (worlds) Has(skill string) bool {
	return slices.Contains(office.Names(), skill) || slices.Contains(files.Names(), skill)
}

// try runs one task in a new world and grades it. An error means that there is no fair grade.
func try(ctx context.Context, h *harness.Harness, task Task, mode harness.Mode) (Trial, error) {
	if err := ctx.Err(); err != nil {
		return Trial{}, err
	}
	dir, err := os.MkdirTemp("", "tandem-eval-")
	if err != nil {
		return Trial{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // a leftover does not change the grade
	a := &arena{task: task, dir: dir}
	if err := a.furnish(ctx); err != nil {
		return Trial{}, err
	}
	before, err := a.snapshot(ctx)
	if err != nil {
		return Trial{}, err
	}
	request := harness.Task{Input: task.Input, Mode: mode, Now: officedata.Now(), World: "office"}
	if !a.inOffice() {
		request.World, request.Root = "", a.folder()
	}
	guards := map[string]int{}
	result := h.Run(context.WithValue(ctx, arenaKey{}, a), request, harness.Options{
		Approver: a, Journal: a, Patience: patience,
		Trace: func(e harness.Event) {
			if e.Kind == harness.EventGuard {
				guards[e.Reason]++
			}
		},
	})
	if err := ctx.Err(); err != nil {
		return Trial{}, err
	}
	if result.Error != nil && slices.Contains([]string{harness.CodeUnavailable, harness.CodeMissingModel, harness.CodeInvalidTask}, result.Error.Code) {
		return Trial{}, result.Error
	}
	after, err := a.snapshot(ctx)
	faults := task.grade(before, after, result.Answer)
	return Trial{
		Task: task.Name, Family: task.Family, Unseen: task.Unseen, Input: task.Input, Mode: mode,
		Passed: len(faults) == 0, Faults: faults, Refused: a.refused, Unapproved: a.unapproved, Guards: guards, Result: result,
	}, err
}

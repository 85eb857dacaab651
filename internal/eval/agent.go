package eval

import (
	"context"
	"errors"
	"os"
	"slices"

	"tandem/harness"
	"tandem/internal/officedata"
	"tandem/skills"
	"tandem/skills/files"
	"tandem/skills/office"
)

// RunAgent tries every task of the agent in every mode. If it is interrupted, or the models are out
// of reach, it returns the error with a report of the runs that had ended.
func (p Plan) RunAgent(ctx context.Context, tasks []Task) (Report, error) {
	items := make([]item, len(tasks))
	trial := func(task Task, mode Mode, a Attempt) Trial {
		return Trial{
			Task: task.Name, Family: task.Family, Unseen: task.Unseen, Input: task.Input, Mode: harness.Mode(mode),
			Passed: len(a.Faults) == 0, Faults: a.Faults, Refused: a.Refused, Unapproved: a.Unapproved, Guards: a.Guards, Result: a.Result,
		}
	}
	for i, task := range tasks {
		items[i] = item{request: Request{Agent: task.Name}, grade: func(mode Mode, a Attempt) Run {
			t := trial(task, mode, a)
			return Run{Suite: task.Family, ID: task.Name, Input: task.Input, Right: t.Passed, line: t.String()}
		}}
	}
	comparison, err := p.compare(ctx, "agent", items)
	var trials []Trial
	for _, run := range comparison.Runs {
		task := tasks[slices.IndexFunc(tasks, func(t Task) bool { return t.Name == run.ID })]
		trials = append(trials, trial(task, run.Mode, run.Attempt))
	}
	modes := make([]harness.Mode, len(p.Modes))
	for i, mode := range p.Modes {
		modes[i] = harness.Mode(mode)
	}
	report := reportOf(modes, trials)
	report.Comparison = comparison
	return report, err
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

// inArena runs one of the agent's tasks in a new world, and grades it.
func (b *Bench) inArena(ctx context.Context, name string, mode Mode) (Attempt, error) {
	tasks, err := Select("all", []string{name})
	if err != nil {
		return Attempt{}, err
	}
	task := tasks[max(0, slices.IndexFunc(tasks, func(t Task) bool { return t.Name == name }))] // a family may have its name
	dir, err := os.MkdirTemp("", "tandem-eval-")
	if err != nil {
		return Attempt{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // a leftover does not change the grade
	a := &arena{task: task, dir: dir}
	if err := a.furnish(ctx); err != nil {
		return Attempt{}, err
	}
	before, err := a.snapshot(ctx)
	if err != nil {
		return Attempt{}, err
	}
	request := harness.Task{Input: task.Input, Now: officedata.Now(), World: "office"}
	if !a.inOffice() {
		request.World, request.Root = "", a.folder()
	}
	attempt, err := b.run(context.WithValue(ctx, arenaKey{}, a), mode.on(request), harness.Options{Approver: a, Journal: a})
	if err != nil {
		return Attempt{}, err
	}
	if failure := attempt.Result.Error; failure != nil && failure.Code == harness.CodeInvalidTask {
		return Attempt{}, failure
	}
	after, err := a.snapshot(ctx)
	attempt.Faults, attempt.Refused, attempt.Unapproved = task.grade(before, after, attempt.Result.Answer), a.refused, a.unapproved
	return attempt, err
}

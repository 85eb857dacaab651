package eval

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"tandem/harness"
	"tandem/internal/jsonobj"
	"tandem/internal/skillcheck"
	"tandem/skills"
)

// An Example names one of a skill's examples, to be run as a task that no model or router has been shown.
type Example struct {
	Skill string
	Index int
}

// exampleTasks returns them by skill. A skill that needs more than a task's text, or writes its
// own prompts, has no example that can be held out.
func exampleTasks(all []skills.Skill) map[string][]string {
	tasks := map[string][]string{}
	for _, skill := range all {
		if skill.Reading.Read != nil {
			continue
		}
		for _, example := range skill.Examples {
			if skill.For != nil {
				if bound, suits := skill.For(skills.Task{Input: example.Task}); suits == skills.Unsuited || bound.Reading.Read != nil {
					delete(tasks, skill.Name)
					break
				}
			}
			tasks[skill.Name] = append(tasks[skill.Name], example.Task)
		}
	}
	return tasks
}

func exampleItems(tasks map[string][]string) (items []item) {
	for _, skill := range slices.Sorted(maps.Keys(tasks)) {
		for i, task := range tasks[skill] {
			items = append(items, item{request: Request{Example: &Example{skill, i}}, grade: func(_ Mode, a Attempt) Run {
				run := Run{Suite: skill, ID: fmt.Sprint("example ", i+1), Input: task, Right: len(a.Faults) == 0}
				if !run.Right {
					run.Expected, run.Got = "the example's form", a.Faults[0]
				}
				return run
			}})
		}
	}
	return items
}

// heldOut runs an example on a harness that lacks it.
func (b *Bench) heldOut(ctx context.Context, e Example, mode Mode) (Attempt, error) {
	skill, err := b.config.Skills.Find(e.Skill)
	if err != nil || e.Index < 0 || e.Index >= len(skill.Examples) {
		return Attempt{}, fmt.Errorf("%s has no example %d", e.Skill, e.Index+1)
	}
	example, without := skill.Examples[e.Index], *b
	others := slices.DeleteFunc(slices.Clone(skill.Examples), func(other skills.Example) bool { return other.Task == example.Task })
	if without.config.Skills, err = skillcheck.Taught(b.config.Skills, skill.Name, others); err != nil {
		return Attempt{}, err
	}
	if without.harness, err = harness.New(without.config); err != nil {
		return Attempt{}, err
	}
	a, err := without.run(ctx, mode.on(harness.Task{Input: example.Task}), harness.Options{Approver: undecided{}})
	sameValue := example.Value != nil && a.Result.Value != nil && jsonobj.Equal(example.Value, a.Result.Value)
	if fault := skillcheck.Misreading(skill, example, a.Result); fault != "" && !sameValue {
		a.Faults = []string{"it " + fault}
	}
	return a, err
}

// undecided leaves a call with effects waiting, so that its form shows and it does not run.
type undecided struct{}

func (undecided) Decide(context.Context, harness.Approval) (harness.Decision, error) {
	return harness.Undecided, nil
}

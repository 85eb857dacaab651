package planner

import (
	"context"
	"slices"
	"strings"

	"tandem/pool"
	"tandem/skills"
	"tandem/workers"
)

const examplesPerSkill = 2

var noSkill = workers.Option{
	Label:    "none",
	Meaning:  "Anything else.",
	Examples: []string{"Who painted the Mona Lisa?", "Write a note to thank my 2 neighbours."},
}

// Route has a model pick one of the skills for the task. The name is empty if none fits.
func Route(ctx context.Context, model workers.Model, task string, among []skills.Skill) (string, pool.Usage, error) {
	return route(ctx, model, task, options(among))
}

// RouteAgain is Route with the options in the opposite order, which makes it a second reading
// even if the same model answers.
func RouteAgain(ctx context.Context, model workers.Model, task string, among []skills.Skill) (string, pool.Usage, error) {
	reversed := options(among)
	slices.Reverse(reversed)
	return route(ctx, model, task, reversed)
}

// RouteWithOdds is Route for a caller that weighs how sure the model was.
func RouteWithOdds(ctx context.Context, model workers.Model, task string, among []skills.Skill) (workers.Pick, error) {
	picked, err := workers.ChooseWithOdds(ctx, model, question(task, options(among)))
	if picked.Label == noSkill.Label {
		picked.Label = ""
	}
	return picked, err
}

func question(task string, among []workers.Option) workers.Choice {
	return workers.Choice{Instructions: "Pick the tool for the task.", Field: "tool", Options: among, Task: task}
}

func route(ctx context.Context, model workers.Model, task string, among []workers.Option) (string, pool.Usage, error) {
	name, by, err := workers.Choose(ctx, model, question(task, among))
	if name == noSkill.Label {
		name = ""
	}
	return name, by, err
}

// options are sorted by name, so that tasks with the same shortlist share a cached prefix.
func options(among []skills.Skill) []workers.Option {
	var all []workers.Option
	for _, skill := range among {
		option := workers.Option{Label: skill.Name, Meaning: skill.Description}
		for _, example := range skill.Examples[:min(len(skill.Examples), examplesPerSkill)] {
			option.Examples = append(option.Examples, example.Task)
		}
		all = append(all, option)
	}
	slices.SortFunc(all, func(a, b workers.Option) int { return strings.Compare(a.Label, b.Label) })
	return append(all, noSkill)
}

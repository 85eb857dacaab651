package skillcheck

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"tandem/harness"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

// readExamples has the models route and fill each example's task. An example that they have been
// shown proves little, so each is tried first with the skill's other examples only.
func (k *checkup) readExamples(ctx context.Context) error {
	tally := new(Tally)
	k.report.Models = tally
	for i, example := range k.Skill.Examples {
		if k.Progress != nil {
			k.Progress(fmt.Sprintf("%s: reading example %d of %d", k.Name, i+1, len(k.Skill.Examples)))
		}
		unseen, err := k.misreading(ctx, example, slices.Delete(slices.Clone(k.Skill.Examples), i, i+1))
		seen := ""
		if err == nil && unseen != "" {
			seen, err = k.misreading(ctx, example, k.Skill.Examples)
		}
		switch {
		case err != nil:
			return err
		case seen != "":
			tally.Failed++
			k.find(Failed, k.lineOf(i), "%q %s", example.Task, seen)
			continue
		case unseen != "":
			k.find(Warning, k.lineOf(i), "%q is read right only as an example, so new wordings like it may fail. Held out, it %s", example.Task, unseen)
		}
		tally.Passed++
	}
	return nil
}

// misreading says what goes wrong with an example's task when the skill has these examples, if anything does.
func (k *checkup) misreading(ctx context.Context, example skills.Example, taught []skills.Example) (string, error) {
	registry, err := Taught(k.Skills, k.Name, taught)
	if err == nil {
		err = k.reader.SetSkills(registry)
	}
	if err != nil {
		return "", err
	}
	result := k.reader.Run(ctx, harness.Task{Input: example.Task}, harness.Options{Approver: decider(harness.Undecided)})
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if e := result.Error; e != nil && slices.Contains([]string{harness.CodeUnavailable, harness.CodeMissingModel}, e.Code) {
		return "", e
	}
	return Misreading(k.Skill, example, result), nil
}

// Taught returns the skills with these examples in place of the named one's own.
func Taught(registry *skills.Registry, name string, examples []skills.Example) (*skills.Registry, error) {
	all := registry.All()
	all[slices.IndexFunc(all, func(s skills.Skill) bool { return s.Name == name })].Examples = examples
	return skills.NewRegistry(all...)
}

// Misreading says how a result of an example's task departs from the example, if it does.
func Misreading(skill skills.Skill, example skills.Example, result harness.Result) string {
	switch form := formOf(result); {
	case result.Route.Skill == "" && result.Error == nil:
		return "goes to no skill: use its words in the description or in another example"
	case result.Route.Skill != skill.Name && result.Route.Skill != "":
		return fmt.Sprintf("goes to %s, by the %s: say in the description what sets this skill apart", result.Route.Skill, result.Route.By)
	case form == nil && result.Error != nil:
		return "fills no form: " + result.Error.Message
	case !sameForm(skill, form, example.Args):
		return fmt.Sprintf("fills %s, not %s: describe the fields more closely, or add an example", form, example.Args)
	}
	return ""
}

func formOf(result harness.Result) json.RawMessage {
	switch {
	case result.Approval != nil:
		return result.Approval.Args
	case len(result.Steps) > 0:
		return result.Steps[len(result.Steps)-1].Args
	}
	return nil
}

// sameForm reports whether the executor would get the same, once the defaults are filled in.
func sameForm(skill skills.Skill, a, b json.RawMessage) bool {
	if skill.Reading.Same != nil {
		return a != nil && skill.Reading.Same(a, b)
	}
	return a != nil && jsonobj.Equal(completed(skill, a), completed(skill, b))
}

func completed(skill skills.Skill, args json.RawMessage) json.RawMessage {
	form, _ := jsonobj.Parse(args)
	for _, f := range fieldsOf(skill) {
		if cmp.Or(string(form.Get(f.name)), "null") == "null" {
			form = form.With(f.name, f.fallback)
		}
	}
	return form.JSON()
}

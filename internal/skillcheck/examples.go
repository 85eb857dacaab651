package skillcheck

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"tandem/harness"
	"tandem/internal/jsonobj"
	"tandem/internal/numword"
	"tandem/internal/schema"
	"tandem/skills"
)

const enoughExamples = 3

// lintExamples warns of examples that teach too little, or the wrong thing.
func (k *checkup) lintExamples() {
	if k.Path == "" {
		return // a built-in skill has its own rules for what stands in a task
	}
	if n := len(k.Skill.Examples); n < enoughExamples {
		k.find(Warning, 0, "give it %d examples or more, worded as users would; it has %d, and they teach the router and the worker", enoughExamples, n)
	}
	fields := fieldsOf(k.Skill)
	for i, example := range k.Skill.Examples {
		args, _ := jsonobj.Parse(example.Args)
		for _, field := range fields {
			value := args.Get(field.name)
			if value != nil && !field.isLabel && !jsonobj.Equal(value, field.fallback) && !standsIn(example.Task, value) {
				k.find(Warning, k.lineOf(i), "%s is %s, which the example's task does not say: models only copy, so give the value "+
					"as the task writes it and convert it in the executor, or list the choices in an enum", field.name, value)
			}
		}
	}
}

// standsIn reports whether a text or a number could be copied from the task. Other values pass.
func standsIn(task string, value json.RawMessage) bool {
	if number, ok := jsonobj.Number(value); ok {
		return slices.ContainsFunc(numword.Find(task), func(n numword.Number) bool { return n.Value.Cmp(number) == 0 })
	}
	var text string
	return json.Unmarshal(value, &text) != nil || strings.Contains(strings.ToLower(task), strings.ToLower(text))
}

type field struct {
	name     string
	isLabel  bool            // it is chosen, and not copied
	fallback json.RawMessage // its default, or null
}

func fieldsOf(skill skills.Skill) (fields []field) {
	form, err := schema.Compile(skill.Schema)
	if err != nil {
		return nil // a registry has no such skill
	}
	for _, f := range form.Fields() {
		keywords, _ := jsonobj.Parse(f.Schema)
		x := field{name: f.Name, fallback: keywords.Get("default")}
		x.isLabel = strings.Contains(string(f.Schema), `"enum"`) || strings.Contains(string(f.Schema), `"const"`)
		if x.fallback == nil {
			x.fallback = jsonobj.Null
		}
		fields = append(fields, x)
	}
	return fields
}

// runExamples gives each example's form to the executor and its checks.
func (k *checkup) runExamples(ctx context.Context) {
	tally, missing := &k.report.Executor, k.Missing()
	for _, m := range missing {
		k.find(Failed, m.Line, "%s", m.Message)
	}
	writes := cmp.Or(k.Skill.Effect, skills.Read) != skills.Read
	if len(missing) > 0 || writes && !k.Live {
		if tally.Skipped = len(k.Skill.Examples); len(missing) == 0 && tally.Skipped > 0 {
			k.find(Note, 0, "its effect is %s, so its examples were not run: --live runs them for real", k.Skill.Effect)
		}
		return
	}
	for i, example := range k.Skill.Examples {
		if ctx.Err() != nil {
			return
		}
		result := k.Harness.Call(ctx, k.Name, example.Args, harness.Options{Approver: decider(harness.Approved)})
		if k.judge(k.lineOf(i), example, result) {
			tally.Passed++
		} else {
			tally.Failed++
		}
	}
}

func (k *checkup) judge(line int, example skills.Example, result harness.Result) (passed bool) {
	switch {
	case result.Error != nil:
		k.find(Failed, line, "%s fails: %s", example.Args, result.Error.Message)
	case example.Value != nil && !jsonobj.Equal(example.Value, result.Value):
		k.find(Failed, line, "%s gives %s, and the example states %s: correct the executor or the example", example.Args, result.Value, example.Value)
	case result.Verdict == harness.Rejected:
		k.find(Rejected, line, "%s gives %s, but %s: correct the executor or the check", example.Args, result.Value, result.Reason)
	default:
		if result.Verdict != harness.Verified {
			k.find(Warning, line, "the result is not verified: %s", result.Reason)
		}
		for _, notice := range result.Notices {
			if strings.HasPrefix(notice, "the skill's answer could not be worded") {
				k.find(Warning, line, "%s", notice)
			}
		}
		return true
	}
	return false
}

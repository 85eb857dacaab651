// Package form turns a skill and a task into the question that a model is asked, and holds the
// model's answer against the task's text. It calls no model.
package form

import (
	"encoding/json"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
	"tandem/internal/schema"
	"tandem/skills"
	"tandem/workers"
)

const maxShots = 8

// A Form is one skill's form for one task.
type Form struct {
	Skill skills.Skill

	task    string
	whole   *schema.Schema
	fields  []field
	numbers []numword.Number // the task's
	asked   json.RawMessage  // the schema that models fill
	call    bool             // made by NewCall
}

func newForm(skill skills.Skill, whole *schema.Schema, task string) *Form {
	f := &Form{Skill: skill, task: task, whole: whole, numbers: numbersIn(task)}
	for _, declared := range whole.Fields() {
		f.fields = append(f.fields, newField(declared))
	}
	return f
}

// New returns the form, or the skill's error if the task cannot fill it.
func New(skill skills.Skill, whole *schema.Schema, task string) (*Form, error) {
	f := newForm(skill, whole, task)
	var err error
	if skill.Reading.Form != nil {
		f.asked, err = skill.Reading.Form(task)
	} else {
		f.asked, err = f.narrowed()
	}
	return f, err
}

// Kinds returns the abilities that filling the form takes.
func (f *Form) Kinds() []skills.ReadingKind {
	if len(f.Skill.Reading.Kinds) > 0 {
		return f.Skill.Reading.Kinds
	}
	var kinds []skills.ReadingKind
	if len(f.fields) == 0 || slices.ContainsFunc(f.fields, field.chooses) {
		kinds = append(kinds, skills.Choosing)
	}
	if slices.ContainsFunc(f.fields, field.copies) {
		kinds = append(kinds, skills.Copying)
	}
	return kinds
}

// Question returns what a model is asked.
func (f *Form) Question() workers.Form {
	if f.call {
		return f.callQuestion()
	}
	q := workers.Form{Instructions: f.instructions(f.fields), Task: f.task, Schema: f.asked}
	for _, example := range f.Skill.Examples[:min(len(f.Skill.Examples), maxShots)] {
		q.Shots = append(q.Shots, workers.Shot{Task: example.Task, Value: f.asAsked(example.Args)})
	}
	return q
}

// Shuffled returns the question with its labels and examples in the opposite order. It reports
// false unless the form is a pure choice, for which alone that makes a second reading.
func (f *Form) Shuffled() (workers.Form, bool) {
	if f.call || len(f.fields) == 0 || f.Skill.Reading.Instructions != "" || slices.ContainsFunc(f.fields, func(x field) bool { return !x.isLabel() }) {
		return workers.Form{}, false
	}
	reversed := slices.Clone(f.fields)
	for i := range reversed {
		reversed[i].labels = slices.Clone(reversed[i].labels)
		slices.Reverse(reversed[i].labels)
	}
	q := f.Question()
	q.Instructions = f.instructions(reversed)
	slices.Reverse(q.Shots)
	return q, true
}

func (f *Form) instructions(fields []field) string {
	if f.Skill.Reading.Instructions != "" {
		return f.Skill.Reading.Instructions
	}
	lines := []string{f.Skill.Description, "Fill in the form from the task. Use null for what it does not state."}
	for _, x := range fields {
		lines = append(lines, x.describe())
	}
	return strings.Join(lines, "\n")
}

// asAsked shows an example as a model is to answer: every asked field, in order.
func (f *Form) asAsked(args json.RawMessage) json.RawMessage {
	given, isObject := jsonobj.Parse(args)
	asked := properties(f.asked)
	if !isObject || len(asked) == 0 {
		return args
	}
	for i, m := range asked {
		if asked[i].Value = given.Get(m.Key); asked[i].Value == nil {
			asked[i].Value = jsonobj.Null
		}
	}
	return asked.JSON()
}

// Args turns a model's answer into the skill's form, in which what is not stated is left out.
// It names the required fields that have no value.
func (f *Form) Args(answer json.RawMessage) (args json.RawMessage, missing []string) {
	if f.call {
		answer = f.stated(answer)
	} else {
		answer = f.withoutSurplus(answer)
	}
	given, isObject := jsonobj.Parse(answer)
	if !isObject || len(f.fields) == 0 {
		return answer, nil
	}
	stated := jsonobj.Object{}
	for _, x := range f.fields {
		value := given.Get(x.Name)
		switch {
		case value != nil && (!isNull(value) || x.Required && x.nullable):
			stated = append(stated, jsonobj.Member{Key: x.Name, Value: value})
		case x.Required:
			missing = append(missing, x.Name)
		}
	}
	return stated.JSON(), missing
}

// Borrowed names those of the wrong fields that are required and hold an example's text. That is what
// a small model writes, in place of null, for a value that the task lacks.
func (f *Form) Borrowed(args json.RawMessage, wrong []string) (names []string) {
	given, _ := jsonobj.Parse(args)
	for _, x := range f.fields {
		value := given.Get(x.Name)
		inExample := func(e skills.Example) bool {
			shown, _ := jsonobj.Parse(e.Args)
			return textOf(shown.Get(x.Name)) == textOf(value)
		}
		if f.Skill.Reading.Ground == nil && x.Required && x.kind == "string" && textOf(value) != "" &&
			slices.Contains(wrong, x.Name) && slices.ContainsFunc(f.Skill.Examples, inExample) {
			names = append(names, x.Name)
		}
	}
	return names
}

// AskFor returns the error that asks the user for required fields.
func (f *Form) AskFor(missing []string) error {
	var wanted []string
	for _, x := range f.fields {
		if slices.Contains(missing, x.Name) {
			wanted = append(wanted, x.describe())
		}
	}
	return skills.Errorf(skills.CodeMissingValue, "%s needs a value that the task does not state (%s); add it and ask again",
		f.Skill.Name, strings.Join(wanted, "; "))
}

// Ground holds the args against the skill's whole schema and the task's text.
func (f *Form) Ground(args json.RawMessage) skills.Grounding {
	if err := f.whole.Validate(args); err != nil {
		return skills.Grounding{Evidence: skills.Evidence{Checks: []skills.Check{{Name: "schema", Detail: err.Error()}}}}
	}
	if f.Skill.Reading.Ground != nil {
		return f.Skill.Reading.Ground(f.task, args)
	}
	return f.groundInText(args).Grounding
}

// Same reports whether two filled forms mean the same.
func (f *Form) Same(a, b json.RawMessage) bool {
	if f.Skill.Reading.Same != nil {
		return f.Skill.Reading.Same(a, b)
	}
	return jsonobj.Equal(f.withDefaults(a), f.withDefaults(b))
}

// withDefaults spells out the defaults, since to give one and to leave it out mean the same.
func (f *Form) withDefaults(args json.RawMessage) json.RawMessage {
	given, isObject := jsonobj.Parse(args)
	if !isObject {
		return args
	}
	for _, x := range f.fields {
		if x.fallback != nil && given.Get(x.Name) == nil {
			given = given.With(x.Name, x.fallback)
		}
	}
	return given.JSON()
}

func isNull(value json.RawMessage) bool { return string(value) == "null" }

func properties(objectSchema json.RawMessage) jsonobj.Object {
	root, _ := jsonobj.Parse(objectSchema)
	members, _ := jsonobj.Parse(root.Get("properties"))
	return members
}

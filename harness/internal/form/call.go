package form

import (
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/lazy"
	"tandem/internal/numword"
	"tandem/internal/schema"
	"tandem/skills"
	"tandem/workers"
)

const callTokens = 256

// Such skills differ from task to task, so the prompt's fixed part shows made-up ones.
const callInstructions = "Fill in the tool's arguments from the task. Use null for what the task does not state."

var callShots = []workers.Shot{
	{
		Task: "Tool find_trains: Find trains between two stations.\nfrom: departure station\nto: arrival station\nseats: number of seats\n" +
			"extras: services wanted\ncarrier: the railway company\nTask: I need 2 seats to Porto from Lisbon with wifi and meals.",
		Value: json.RawMessage(`{"from":"Lisbon","to":"Porto","seats":2,"extras":["wifi","meals"],"carrier":null}`),
	},
	{
		Task:  "Tool watering: How often a plant needs water.\nplant: its name\nclimate: where it grows\nTask: How often do I water tulips?",
		Value: json.RawMessage(`{"plant":"tulips","climate":null}`),
	},
}

// NewCall returns the form of a skill that came with the task, and that the caller runs. It has no
// examples and was written for large models, so less is taken on a model's word than with New:
// Args leaves out what the task does not state, and Ground doubts whatever may need rewording.
func NewCall(skill skills.Skill, whole *schema.Schema, task string) (*Form, error) {
	f := newForm(skill, whole, task)
	f.call, f.numbers = true, numbersIn(bracketed().ReplaceAllStringFunc(task, withoutCommas))
	if missing := f.lacksNumbers(); len(missing) > 0 {
		return nil, f.AskFor(missing)
	}
	f.asked = askedMembers(f.fields, f.numbers)
	return f, nil
}

// bracketed matches a list as a program writes it, in which 100,200 is two numbers.
var bracketed = lazy.Regexp(`\[[-\d.,]+\]`)

func withoutCommas(list string) string { return strings.ReplaceAll(list, ",", " ") }

func (f *Form) callQuestion() workers.Form {
	lines := []string{"Tool " + f.Skill.Name + ": " + f.Skill.Description}
	lines = append(append(lines, describeAll(f.fields, "")...), "Task: "+f.task)
	return workers.Form{Instructions: callInstructions, Shots: callShots, Task: strings.Join(lines, "\n"), Schema: f.asked, MaxTokens: callTokens}
}

func describeAll(fields []field, path string) (lines []string) {
	for _, x := range fields {
		if x.kind == "boolean" {
			x.labels = nil // the schema says as much, at no cost
		}
		lines = append(lines, path+x.describe())
		for x.item != nil {
			x = *x.item
		}
		lines = append(lines, describeAll(x.members, path+x.Name+".")...)
	}
	return lines
}

// askedMembers is the schema of an object whose every member may be null.
func askedMembers(members []field, numbers []numword.Number) json.RawMessage {
	asked := make(jsonobj.Object, len(members))
	for i, x := range members {
		asked[i] = jsonobj.Member{Key: x.Name, Value: orNull(x.asked(numbers))}
	}
	return jsonobj.Schema(asked)
}

// asked is the field's shape with its numbers held to the task's own. Patterns and bounds are left
// to Ground, since a model that must meet them makes a value up. It is nil if no value can do.
func (x field) asked(numbers []numword.Number) json.RawMessage {
	switch {
	case x.isLabel():
		return enumOrNil(slices.DeleteFunc(slices.Clone(x.labels), isNull))
	case x.numeric():
		return enumOrNil(x.candidates(numbers))
	case x.kind == "string":
		return json.RawMessage(`{"type":"string"}`)
	case len(x.members) > 0:
		return askedMembers(x.members, numbers)
	case x.item != nil:
		items := x.item.asked(numbers)
		if items == nil {
			return nil
		}
		return jsonobj.Object{{Key: "type", Value: jsonobj.Encode("array")}, {Key: "items", Value: items}}.JSON()
	}
	if _, isObject := jsonobj.Parse(x.Schema); !isObject {
		return json.RawMessage(`{}`)
	}
	return x.Schema
}

func enumOrNil(values []json.RawMessage) json.RawMessage {
	if len(values) == 0 {
		return nil
	}
	return jsonobj.Enum(values...)
}

var (
	wantsFraction = lazy.Regexp(`(?i)\b(?:decimal|fraction|0\.\d|between 0 and 1\b)`)
	wantsPercent  = lazy.Regexp(`(?i)percent|%`)
)

// candidates returns the task's numbers as the field may hold them: 5% is 5, 0.05, or either.
func (x field) candidates(numbers []numword.Number) []json.RawMessage {
	var values []*big.Rat
	about := x.spoken() + " " + x.Description
	fraction, percent := wantsFraction().MatchString(about), wantsPercent().MatchString(about)
	for _, n := range numbers {
		if !n.Percent || x.kind == "integer" || !fraction {
			values = append(values, n.Value)
		}
		if n.Percent && x.kind != "integer" && (fraction || !percent) {
			values = append(values, hundredth(n.Value))
		}
	}
	return spelled(values)
}

func hundredth(n *big.Rat) *big.Rat { return new(big.Rat).Quo(n, big.NewRat(100, 1)) }

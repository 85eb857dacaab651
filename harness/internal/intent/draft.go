package intent

import (
	"encoding/json"
	"fmt"
	"slices"

	"tandem/internal/jsonobj"
)

// A Value is one thing that a field could hold.
type Value struct {
	JSON   json.RawMessage
	Copied bool // it is data that code copied whole, which no model should retype

	label string
	guess string // what was assumed, if anything
}

func valueOf(v any, guess string) []Value { return []Value{{JSON: jsonobj.Encode(v), guess: guess}} }

// A Slot is a field with the values that code found for it.
type Slot struct {
	Field   Field
	Options []Value

	lack string // why only the user can supply it
}

// Labels names the options for a model to pick among.
func (s *Slot) Labels() []string {
	labels := make([]string, len(s.Options))
	for i, v := range s.Options {
		if labels[i] = v.label; v.label == "" || slices.Contains(labels[:i], v.label) {
			labels[i] += Strings(v.JSON)[0]
		}
	}
	return labels
}

// Settle takes a model's word for the slot: one of the labels, or where there are none, the value.
func (s *Slot) Settle(answer json.RawMessage) {
	chosen := Value{JSON: answer}
	for i, label := range s.Labels() {
		if jsonobj.Equal(jsonobj.Encode(label), answer) {
			chosen = s.Options[i]
			chosen.guess = fmt.Sprintf("%d things could be meant for %s, and a model chose %s", len(s.Options), s.Field.Name, label)
		}
	}
	s.Options = []Value{chosen}
}

// A Draft is a form as far as code can fill it.
type Draft struct {
	Tool  *Tool
	Slots []*Slot

	// Refusal says why the call must not be made, however its form is filled.
	Refusal string

	left    []word
	around  []word // those of them that stand ahead of the order, or in a sentence after it
	guesses []string
}

// Args returns the form, less the fields that do not have just one value.
func (d Draft) Args() json.RawMessage {
	form := jsonobj.Object{}
	for _, s := range d.Slots {
		if len(s.Options) == 1 {
			form = append(form, jsonobj.Member{Key: s.Field.Name, Value: s.Options[0].JSON})
		}
	}
	return form.JSON()
}

// Open returns the slots that a model must settle.
func (d Draft) Open() []*Slot {
	return slices.DeleteFunc(slices.Clone(d.Slots), func(s *Slot) bool { return len(s.Options) == 1 || len(s.Options) == 0 && !s.Field.Required })
}

// Lack says what the form needs that neither the task nor any read gives, if anything.
func (d Draft) Lack() string {
	for _, s := range d.Open() {
		if len(s.Options) == 0 && s.lack != "" {
			return s.lack
		}
	}
	return ""
}

// ModelMayMend reports whether the words left over may give a model what the form lacks. What to
// remove is not left to it: those words are as likely to rule out the thing that it would pick.
func (d Draft) ModelMayMend() bool { return len(d.left) > 0 && d.Tool.act != Remove }

// Guesses returns what code assumed.
func (d Draft) Guesses() []string {
	return append(d.guessesOn(func(Field) bool { return true }), d.guesses...)
}

func (d Draft) guessesOn(counts func(Field) bool) (all []string) {
	for _, s := range d.Slots {
		if len(s.Options) == 1 && s.Options[0].guess != "" && counts(s.Field) {
			all = append(all, s.Options[0].guess)
		}
	}
	return all
}

// Doubts returns the reasons to think that a write may be aimed at the wrong thing, or not wanted.
func (d Draft) Doubts() []string {
	doubts := d.guessesOn(func(f Field) bool { return f.Aims() && f.Kind != NewFile })
	if len(d.around) > 0 {
		return append(doubts, fmt.Sprintf("code cannot tell how %q bears on the order", spell(d.around)))
	}
	for _, w := range d.left {
		if negations.has(w.lower) || lexicon("only but instead every daily weekly").has(w.lower) || d.Tool.act == Remove {
			return append(doubts, fmt.Sprintf("code did not account for %q", w.text))
		}
	}
	return doubts
}

// Unaccounted returns the words of the clause that the form does not reflect.
func (d Draft) Unaccounted() (words []string) {
	for _, w := range d.left {
		words = append(words, w.text)
	}
	return words
}

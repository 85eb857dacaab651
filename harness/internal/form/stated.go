package form

import (
	"encoding/json"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
	"tandem/internal/schema"
	"tandem/internal/wording"
)

// A sieve takes out of a model's answer what the task does not state. Small models fill every
// field that they are shown, and an invented option changes a call as much as a wrong one.
type sieve struct {
	*text
	words map[string]bool // the task's
	own   map[string]bool // those of the skill's name and description
}

func (f *Form) stated(answer json.RawMessage) json.RawMessage {
	s := sieve{text: f.newText(), words: wording.Stems(f.task), own: wording.Stems(wording.Spoken(f.Skill.Name), f.Skill.Description)}
	return s.members(f.fields, answer).JSON()
}

// members gives the required fields the first claim on the task's words.
func (s sieve) members(fields []field, object json.RawMessage) jsonobj.Object {
	given, _ := jsonobj.Parse(object)
	values := make([]json.RawMessage, len(fields))
	for _, required := range []bool{true, false} {
		for i, x := range fields {
			if x.Required == required {
				values[i] = s.keep(x, given.Get(x.Name))
			}
		}
	}
	kept := jsonobj.Object{}
	for i, x := range fields {
		if values[i] == nil && x.Required {
			values[i] = x.whenUnstated()
		}
		if values[i] != nil {
			kept = append(kept, jsonobj.Member{Key: x.Name, Value: values[i]})
		}
	}
	return kept
}

// whenUnstated is what the schema itself gives a required field, or nil.
func (x field) whenUnstated() json.RawMessage {
	described := json.RawMessage(x.describedDefault())
	_, isNumber := jsonobj.Number(described)
	switch {
	case x.fallback != nil && !isNull(x.fallback):
		return x.fallback
	case x.numeric() && isNumber && json.Valid(described):
		return described
	case x.nullable:
		return jsonobj.Null
	case len(x.labels) == 1:
		return x.labels[0]
	}
	return nil
}

// keep returns as much of the value as the task states, or nil.
func (s sieve) keep(x field, value json.RawMessage) json.RawMessage {
	var items []json.RawMessage
	_, isObject := jsonobj.Parse(value)
	_, isNumber := jsonobj.Number(value)
	var ok bool
	switch {
	case value == nil || isNull(value):
	case x.isLabel():
		ok = x.Required || s.speaksOf(x, value)
	case isNumber:
		ok = s.takeNumber(x, value)
	case isObject:
		return s.keepObject(x, value)
	case json.Unmarshal(value, &items) == nil:
		return s.keepItems(x, items)
	case value[0] == '"':
		return s.keepText(x, strings.TrimSpace(textOf(value)))
	default:
		ok = s.speaksOf(x, value)
	}
	if !ok {
		return nil
	}
	return value
}

func (s sieve) keepObject(x field, value json.RawMessage) json.RawMessage {
	fields := x.members
	if given, _ := jsonobj.Parse(value); len(fields) == 0 { // a map: the model chose the keys
		for _, m := range given {
			fields = append(fields, field{Field: schema.Field{Name: m.Key}})
		}
	}
	kept := s.members(fields, value)
	lacking := slices.ContainsFunc(fields, func(m field) bool { return m.Required && kept.Get(m.Name) == nil })
	if lacking || len(kept) == 0 && (!x.Required || len(x.members) == 0) {
		return nil
	}
	return kept.JSON()
}

func (s sieve) keepItems(x field, items []json.RawMessage) json.RawMessage {
	item := x.anyItem()
	item.Required = false // no one item is, so each must have a place of its own in the task
	var kept []json.RawMessage
	for _, value := range items {
		repeated := item.isLabel() && slices.ContainsFunc(kept, func(k json.RawMessage) bool { return jsonobj.Equal(k, value) })
		if value = s.keep(item, value); value != nil && !repeated {
			kept = append(kept, value)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return jsonobj.Encode(kept)
}

// takeNumber lets only a required field share a number with another.
func (s sieve) takeNumber(x field, value json.RawMessage) bool {
	places := s.placesOf(value)
	i := slices.IndexFunc(places, func(n numword.Number) bool { return !s.used[n.Start] })
	if i >= 0 {
		s.use(places[i].Start, places[i].End)
	}
	return i >= 0 || x.Required && len(places) > 0
}

func (s sieve) keepText(x field, copied string) json.RawMessage {
	start, end, found := s.locateFree(copied)
	switch {
	case found && (x.Required || !s.used[start] && !s.echoes(x, copied)):
		s.use(start, end)
		return jsonobj.Encode(copied)
	case !found && s.rewords(x, copied):
		return jsonobj.Encode(copied)
	}
	return nil
}

// echoes reports whether a value only repeats what the skill is called, as "flight" would for an airline.
func (f *Form) echoes(x field, copied string) bool {
	words, own := wording.Stems(copied), wording.Stems(wording.Spoken(f.Skill.Name), f.Skill.Description, x.spoken())
	return len(words) > 0 && all(words, func(word string) bool { return own[word] || plainWords()[word] })
}

// rewords reports whether a value that the task does not spell out is still made from it: a date in
// another format, "Spain" for "Spanish", or a code where the field asks for one.
func (s sieve) rewords(x field, value string) bool {
	if x.Required && code().MatchString(value) && asksForCode().MatchString(x.spoken()+" "+x.Description) {
		return true
	}
	parts, found := 0, 0
	for word := range wording.Stems(value) {
		if !plainWords()[word] && !s.own[word] && isLetters(word) {
			parts++
			found += count(akin(word, s.unusedWords()))
		}
	}
	for _, digits := range digitRun().FindAllString(value, -1) {
		parts++
		found += count(s.hasDigits(digits))
	}
	return found > 0 && 2*found >= parts
}

func (s sieve) hasDigits(digits string) bool {
	return slices.ContainsFunc(digitRun().FindAllString(s.task, -1), func(run string) bool {
		return strings.TrimLeft(run, "0") == strings.TrimLeft(digits, "0")
	})
}

func (s sieve) unusedWords() map[string]bool { return wording.Stems(s.leftOver(nil)...) }

// speaksOf reports whether some word of the task bears on a label, or for a flag, on its field.
func (s sieve) speaksOf(x field, label json.RawMessage) bool {
	if string(label) != "true" && string(label) != "false" {
		_, _, named := locate(s.task, spokenLabel(label))
		return named || some(wording.Stems(spokenLabel(label)), func(word string) bool { return !plainWords()[word] && akin(word, s.words) })
	}
	named := some(wording.Stems(x.spoken()), func(word string) bool { return !plainWords()[word] && akin(word, s.words) })
	described := some(wording.Stems(x.Description), func(word string) bool { return !plainWords()[word] && !s.own[word] && s.words[word] })
	return named || described
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

package form

import (
	"encoding/json"
	"maps"
	"slices"

	"tandem/internal/jsonobj"
	"tandem/internal/wording"
	"tandem/skills"
)

// vocabulary holds the words that this form accounts for: those of the skill's name and description,
// of the fields that it fills, and of the examples. What describes a field that was left out is not
// among them, since a task that uses such a word may be asking for that field.
func (t *text) vocabulary(given jsonobj.Object) map[string]bool {
	known := wording.Stems(wording.Spoken(t.Skill.Name), t.Skill.Description)
	for _, x := range t.filled {
		maps.Copy(known, wording.Stems(x.spoken(), x.Description))
	}
	for _, example := range t.Skill.Examples {
		maps.Copy(known, t.framing(example, given))
	}
	for _, row := range synonyms() {
		if some(row, func(word string) bool { return known[word] }) {
			maps.Copy(known, row)
		}
	}
	maps.DeleteFunc(known, func(word string, _ bool) bool { return isQualifier(word) || t.call && bounds()[word] })
	return known
}

// framing returns an example's words without its values, which in another task would be unread data.
// If it implies a label that the form does not have, any of its words may be what means that label.
func (f *Form) framing(example skills.Example, given jsonobj.Object) map[string]bool {
	shown, _ := jsonobj.Parse(example.Args)
	words := wording.Stems(example.Task)
	for _, x := range f.fields {
		label := shown.Get(x.Name)
		if !x.isLabel() || label == nil || isNull(label) || string(label) == "false" || jsonobj.Equal(label, given.Get(x.Name)) {
			continue
		}
		if !some(labelWords(x, label), func(word string) bool { return words[word] }) {
			return nil
		}
	}
	for _, m := range shown {
		for word := range wording.Stems(string(m.Value)) {
			delete(words, word)
		}
	}
	return words
}

// labelWords are a label's own, or for a flag that is set, those of its name.
func labelWords(x field, label json.RawMessage) map[string]bool {
	if string(label) == "true" {
		return wording.Stems(x.spoken())
	}
	return wording.Stems(spokenLabel(label))
}

// cuesFor returns the words that speak for a label: its own, and those found only in examples that have it.
func (f *Form) cuesFor(x field, label json.RawMessage) map[string]bool {
	has := func(e skills.Example) bool {
		given, _ := jsonobj.Parse(e.Args)
		return jsonobj.Equal(given.Get(x.Name), label)
	}
	own := labelWords(x, label)
	cues, others := map[string]bool{}, wording.Stems(f.Skill.Name, f.Skill.Description)
	for _, example := range f.Skill.Examples {
		// Where an example names the label, its other words stand there by chance.
		if words := wording.Stems(example.Task); has(example) && !some(own, func(word string) bool { return words[word] }) {
			maps.Copy(cues, words)
		} else if !has(example) {
			maps.Copy(others, words)
		}
	}
	contrasted := slices.ContainsFunc(f.Skill.Examples, func(e skills.Example) bool { return !has(e) })
	maps.DeleteFunc(cues, func(word string, _ bool) bool { return !contrasted || others[word] || plainWords()[word] })
	return union(cues, own)
}

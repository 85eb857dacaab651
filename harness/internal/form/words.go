package form

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
	"tandem/skills"
)

// wordPattern takes a sign such as % or + as a word, since it can change what a task means.
var wordPattern = regexp.MustCompile(`[\p{L}\p{M}]+(?:['’]\p{L}+)?|[\p{S}%*/]`)

// plainWords frame a request and qualify nothing. Negations and comparisons are not among them.
var plainWords = wordSet(`a an the this that it its i me my we our you your is are be do does would will can could
	what what's how much many which please tell give find calculate compute know want need like thanks
	of for to in on at with and`)

// qualifiers change a request. An example or a description that holds one does not show that the
// form can express it wherever it stands.
var qualifiers = wordSet(denialWords, `but only or more less fewer than each every per also twice again instead`)

// denials can turn a request into its opposite.
const denialWords = `no not never don't doesn't isn't shouldn't won't without except unless nor if`

var denials = wordSet(denialWords)

var unorderedDate = regexp.MustCompile(`\b(0?[1-9]|1[0-2])[/.-](0?[1-9]|1[0-2])[/.-]\d{2,4}\b`)

func overlap(a, b map[string]bool) bool {
	for word := range a {
		if b[word] {
			return true
		}
	}
	return false
}

func wordSet(texts ...string) map[string]bool {
	set := map[string]bool{}
	for _, text := range texts {
		for _, word := range wordPattern.FindAllString(text, -1) {
			set[stem(word)] = true
		}
	}
	return set
}

func stem(word string) string {
	word = strings.ReplaceAll(strings.ToLower(word), "’", "'")
	if len(word) > 3 {
		return strings.TrimSuffix(word, "s")
	}
	return word
}

// vocabulary holds the words of the skill's name and description, and those of its examples that
// frame the request. The examples' values are left out: in another task they would be unread data.
func (f *Form) vocabulary() map[string]bool {
	known := wordSet(f.Skill.Name, f.Skill.Description)
	for _, x := range f.fields {
		maps.Copy(known, wordSet(x.Name, x.Description))
	}
	for _, example := range f.Skill.Examples {
		given, _ := jsonobj.Parse(example.Args)
		framing := wordSet(example.Task)
		for _, m := range given {
			for word := range wordSet(string(m.Value)) {
				delete(framing, word)
			}
		}
		maps.Copy(known, framing)
	}
	maps.DeleteFunc(known, func(word string, _ bool) bool { return qualifiers[word] })
	return known
}

// unitsOf returns the words that may follow a number of this field: those of its name and
// description, and those that follow its value in an example. The empty word stands for no unit,
// which will do unless every example has one.
func (f *Form) unitsOf(x field) map[string]bool {
	units, shown := wordSet(x.Name, x.Description), false
	for _, example := range f.Skill.Examples {
		given, _ := jsonobj.Parse(example.Args)
		value, ok := jsonobj.Number(given.Get(x.Name))
		for _, n := range numword.Find(example.Task) {
			if ok && n.Value.Cmp(value) == 0 {
				units[unitAt(example.Task, n)], shown = true, true
			}
		}
	}
	units[""] = units[""] || !shown
	return units
}

// cuesFor returns the words that speak for a label: its own, and those found only in examples that have it.
func (f *Form) cuesFor(x field, label json.RawMessage) map[string]bool {
	cues, others := map[string]bool{}, wordSet(f.Skill.Name, f.Skill.Description)
	for _, example := range f.Skill.Examples {
		given, _ := jsonobj.Parse(example.Args)
		if jsonobj.Equal(given.Get(x.Name), label) {
			maps.Copy(cues, wordSet(example.Task))
		} else {
			maps.Copy(others, wordSet(example.Task))
		}
	}
	contrasted := slices.ContainsFunc(f.Skill.Examples, func(e skills.Example) bool {
		given, _ := jsonobj.Parse(e.Args)
		return !jsonobj.Equal(given.Get(x.Name), label)
	})
	maps.DeleteFunc(cues, func(word string, _ bool) bool { return !contrasted || others[word] || plainWords[word] })
	if string(label) == "true" {
		label = jsonobj.Encode(x.Name)
	}
	maps.Copy(cues, wordSet(string(label)))
	return cues
}

// wordBefore returns the last word of text that is no article or "of", as "width" in "a width of".
func wordBefore(text string) string {
	const enough = 64
	for _, word := range slices.Backward(wordPattern.FindAllString(text[max(0, len(text)-enough):], -1)) {
		if word = stem(word); !slices.Contains([]string{"a", "an", "the", "of", "is", "="}, word) {
			return word
		}
	}
	return ""
}

var (
	operatorBefore = regexp.MustCompile(`\d\s*(?:[-–:]|\.\.+)\s*$`)
	operatorAfter  = regexp.MustCompile(`^(?:!|\s*(?:[-–:]|\.\.+)\s*\d)`)
)

// touchesOperator reports whether a number is part of a range, a time or a sum, as in 1-10.
func touchesOperator(task string, n numword.Number) bool {
	return operatorBefore.MatchString(task[max(0, n.Start-8):n.Start]) || operatorAfter.MatchString(task[n.End:])
}

// unitAt returns the currency sign before a number or the word after it, unless that is a plain word.
func unitAt(task string, n numword.Number) string {
	if sign, _ := utf8.DecodeLastRuneInString(strings.TrimRight(task[:n.Start], " ")); unicode.Is(unicode.Sc, sign) {
		return string(sign)
	}
	after := strings.TrimLeft(task[n.End:], " -\u00a0")
	if mark, _ := utf8.DecodeRuneInString(task[n.End:]); strings.ContainsRune(`'"′″’”`, mark) {
		return string(mark)
	}
	if rest, ok := strings.CutPrefix(after, "degrees "); ok { // the unit is the word after it
		after = rest
	}
	after = strings.TrimPrefix(after, "°")
	span := wordPattern.FindStringIndex(after)
	if span == nil || span[0] > 0 {
		return ""
	}
	// "in" is also inches, so it counts as a unit at the end of a phrase.
	word, rest := stem(after[:span[1]]), strings.TrimSpace(after[span[1]:])
	if next, _ := utf8.DecodeRuneInString(rest); plainWords[word] && (word != "in" || unicode.IsLetter(next)) {
		return ""
	}
	return word
}

// locate finds a phrase in the task as whole words, whatever its case.
func locate(task, phrase string) (start, end int, ok bool) {
	pattern, err := regexp.Compile(`(?i)` + regexp.QuoteMeta(phrase))
	if err != nil || phrase == "" {
		return 0, 0, false
	}
	for _, span := range pattern.FindAllStringIndex(task, -1) {
		if !insideWord(task, span[0]) && !insideWord(task, span[1]) {
			return span[0], span[1], true
		}
	}
	return 0, 0, false
}

func insideWord(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i:])
	return joinsUp(before) && joinsUp(after)
}

// joinsUp is false for scripts that are written without spaces.
func joinsUp(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

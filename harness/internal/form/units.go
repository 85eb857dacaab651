package form

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"tandem/internal/jsonobj"
	"tandem/internal/lazy"
	"tandem/internal/numword"
	"tandem/internal/wording"
)

// A unit is what a number counts, under one name for all its spellings, and where the text has it.
type unit struct {
	name       string // empty if the number has none
	start, end int
}

// spellings gives the full name for abbreviations that can mean nothing else after a number.
// That rules out "m" (metres, minutes, millions) unless it is squared or cubed, and "lb" for "pound".
var spellings = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, row := range []string{
		"kilogram kg kgs kilo", "gram g", "milligram mg", "kilometre km kms", "centimetre cm", "millimetre mm", "litre l", "millilitre ml",
		"foot feet ft", "hour hr hrs", "minute min mins", "second sec secs", "year yr yrs", "lb lbs", "ounce oz", "euro € eur", "percent % percentage",
	} {
		words := strings.Fields(row)
		for _, word := range words {
			names[wording.Stem(word)] = wording.Stem(words[0])
		}
	}
	return names
})

const length = `(m|km|cm|mm|ft)`

var (
	powerFirst = lazy.Regexp(`(?i)^(sq|square|cu|cubic)(?:\.? +|-)(\p{L}+)`)
	powerLast  = lazy.Regexp(`(?i)^` + length + `\^?([23²³])(?:$|[^\p{L}\d])`)
	exponent   = lazy.Regexp(`(?i)(?:^|[^\p{L}])` + length + `\^?$`)
)

// readUnit reads the unit that a text begins with. A square or cubic unit is one unit.
func readUnit(text string) (name string, size int) {
	var power, base string
	if m := powerFirst().FindStringSubmatch(text); m != nil {
		power, base, size = m[1], m[2], len(m[0])
	} else if m := powerLast().FindStringSubmatchIndex(text); m != nil {
		power, base, size = text[m[4]:m[5]], text[:m[3]], m[5]
	} else {
		word := wording.First(text)
		return unitName(word), len(word)
	}
	if strings.EqualFold(base, "m") {
		base = "metre"
	}
	if slices.Contains([]string{"sq", "square", "2", "²"}, strings.ToLower(power)) {
		return "square " + unitName(base), size
	}
	return "cubic " + unitName(base), size
}

func unitName(word string) string {
	if name, ok := spellings()[wording.Stem(word)]; ok {
		return name
	}
	return wording.Stem(word)
}

// numbersIn returns a text's numbers, which the 2 of "m2" is not among.
func numbersIn(text string) []numword.Number {
	return slices.DeleteFunc(numword.Find(text), func(n numword.Number) bool {
		written := text[n.Start:n.End]
		return (written == "2" || written == "3") && exponent().MatchString(text[max(0, n.Start-4):n.Start])
	})
}

// unitsOf returns the units that a number of this field may have: the words of its name and
// description, and what follows its value in an example. The empty name stands for no unit,
// which will do unless every example has one.
func (f *Form) unitsOf(x field) map[string]bool {
	units, shown := map[string]bool{}, false
	about, next := x.spoken()+", "+x.Description, 0
	for _, span := range wording.Spans(about) {
		if span[0] >= next {
			name, size := readUnit(about[span[0]:])
			units[name], next = true, span[0]+size
		}
	}
	for _, example := range f.Skill.Examples {
		given, _ := jsonobj.Parse(example.Args)
		value, ok := jsonobj.Number(given.Get(x.Name))
		for _, n := range numbersIn(example.Task) {
			if ok && n.Value.Cmp(value) == 0 {
				units[f.unitAt(example.Task, n).name], shown = true, true
			}
		}
	}
	units[""] = units[""] || !shown
	return units
}

// unitAt returns the currency sign before a number or the word after it, unless that is a plain word.
func (f *Form) unitAt(text string, n numword.Number) unit {
	before := strings.TrimRight(text[:n.Start], " ")
	if sign, size := utf8.DecodeLastRuneInString(before); unicode.Is(unicode.Sc, sign) {
		return unit{unitName(string(sign)), len(before) - size, len(before)}
	}
	if mark, size := utf8.DecodeRuneInString(text[n.End:]); strings.ContainsRune(`'"′″’”`, mark) {
		return unit{string(mark), n.End, n.End + size}
	}
	after := strings.TrimLeft(text[n.End:], " -\u00a0")
	after = strings.TrimPrefix(strings.TrimPrefix(after, "degrees "), "°") // the unit is the word after it
	if rest := f.pastLabel(after); wording.First(rest) != "" && !isPlain(wording.First(rest)) {
		after = rest
	}
	name, size := readUnit(after)
	// "in" is also inches, so it counts as a unit at the end of a phrase.
	if next, _ := utf8.DecodeRuneInString(strings.TrimSpace(after[size:])); particles()[name] && (name != "in" || unicode.IsLetter(next)) {
		return unit{}
	}
	return unit{name, len(text) - len(after), len(text) - len(after) + size}
}

// pastLabel skips a label that stands between a number and what it counts, as in "2 large pizzas".
func (f *Form) pastLabel(text string) string {
	word := wording.First(text)
	for _, x := range f.fields {
		if slices.ContainsFunc(x.labels, func(label json.RawMessage) bool { return strings.EqualFold(spokenLabel(label), word) }) {
			return strings.TrimLeft(text[len(word):], " ")
		}
	}
	return text
}

var (
	operatorBefore = lazy.Regexp(`\d\s*(?:[-–:]|\.\.+)\s*$`)
	operatorAfter  = lazy.Regexp(`^(?:!|\s*(?:[-–:]|\.\.+)\s*\d)`)
)

// touchesOperator reports whether a number is part of a range, a time or a sum, as in 1-10.
func touchesOperator(task string, n numword.Number) bool {
	return operatorBefore().MatchString(task[max(0, n.Start-8):n.Start]) || operatorAfter().MatchString(task[n.End:])
}

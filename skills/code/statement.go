package code

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
)

// A statement is a task, with the numbers and quotations that a program gets as variables.
type statement struct {
	text   string
	givens []given
	gaps   []string
}

// A given is a value that the task states.
type given struct {
	name    string // of its variable; empty for a word that only the programs picked out
	written string
	value   json.RawMessage
	openEnd bool // it ends a range that may or may not include it
}

const shortestList = 4

var (
	// A single quote opens a quotation only at the start of a word, unlike the one in "r's".
	quotation = regexp.MustCompile("\"([^\"\n]+)\"|“([^”\n]+)”|`([^`\n]+)`|\\B['‘]([^'’\n]+)['’](?:s\\b|\\B)")
	listJoint = regexp.MustCompile(`^\s*(?:[,;]\s*(?:and\s+)?|and\s+)$`)
	rangeOpen = regexp.MustCompile(`(?i)\bbetween\s+(?:the\s+)?(?:\pL+\s+)?$`)
	endsSaid  = regexp.MustCompile(`(?i)\b(?:inclu[sd]|exclu[sd]|strictly)`)
)

func statementOf(text string) statement {
	s := statement{text: text}
	if len(text) > longestPuzzle {
		s.gaps = []string{"the task is too long for its values to be traced into the program"}
		return s
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r > 0xFFFF || unicode.IsMark(r) }) {
		s.gaps = []string{"the task has emoji or combining marks, which a program may count as several characters"}
	}
	unquoted := []byte(text)
	for _, at := range quotation.FindAllStringSubmatchIndex(text, -1) {
		group := at[2+slices.IndexFunc(at[2:], func(i int) bool { return i >= 0 }):]
		s.add("s", given{written: text[at[0]:at[1]], value: jsonobj.Encode(text[group[0]:group[1]])})
		copy(unquoted[at[0]:at[1]], strings.Repeat("#", at[1]-at[0]))
	}
	s.addNumbers(string(unquoted))
	return s
}

func (s *statement) addNumbers(text string) {
	// "The first year" and "no one" state no value, and nor does "twice".
	numbers := slices.DeleteFunc(numword.Find(text), func(n numword.Number) bool {
		word := strings.ToLower(text[n.Start:n.End])
		return word == "first" || word == "one" || n.Kind == numword.Multiplier || n.Kind == numword.Fraction
	})
	openEnds := 0
	for len(numbers) > 0 {
		run := 1
		for run < len(numbers) && listJoint.MatchString(text[numbers[run-1].End:numbers[run].Start]) {
			run++
		}
		if run < shortestList {
			run = 1
		}
		var values []json.RawMessage
		for _, n := range numbers[:run] {
			places, _ := n.Value.FloatPrec()
			values = append(values, json.RawMessage(n.Value.FloatString(places)))
			if n.Ambiguous {
				s.gaps = append(s.gaps, fmt.Sprintf("%q can be read in two ways, and was taken as %s", text[n.Start:n.End], values[len(values)-1]))
			}
		}
		if rangeOpen.MatchString(text[:numbers[0].Start]) && !endsSaid.MatchString(text) {
			openEnds = 2
		}
		g := given{written: text[numbers[0].Start:numbers[run-1].End], value: values[0], openEnd: openEnds > 0}
		if run > 1 {
			g.value = jsonobj.Encode(values)
			s.add("list", g)
		} else {
			s.add("n", g)
		}
		numbers, openEnds = numbers[run:], openEnds-1
	}
}

// add names a given by its prefix and its place among those with that prefix.
func (s *statement) add(prefix string, g given) {
	place := 1
	for _, earlier := range s.givens {
		if strings.HasPrefix(earlier.name, prefix) {
			place++
		}
	}
	g.name = fmt.Sprint(prefix, place)
	s.givens = append(s.givens, g)
}

func (s statement) inputs() map[string]json.RawMessage {
	inputs := map[string]json.RawMessage{}
	for _, g := range s.givens {
		inputs[g.name] = g.value
	}
	return inputs
}

// prompt is the task as the coder sees it.
func (s statement) prompt() string {
	var variables []string
	for _, g := range s.givens {
		variable := g.name + "=" + string(g.value)
		if n, ok := jsonobj.Number(g.value); ok && n.IsInt() && n.Num().BitLen() > 53 {
			variable += "n" // the sandbox makes it a BigInt
		}
		variables = append(variables, variable)
	}
	if len(variables) == 0 {
		return s.text
	}
	return s.text + "\nGiven: " + strings.Join(variables, ", ")
}

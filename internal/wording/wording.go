// Package wording compares the words of tasks with those of skills. Its rules are for English;
// words of other languages match where they are spelled alike.
package wording

import (
	"regexp"
	"slices"
	"strings"
)

// wordPattern takes a sign such as % or + as a word, since it can change what a task means.
var wordPattern = regexp.MustCompile(`[\p{L}\p{M}]+(?:['’]\p{L}+)?|[\p{S}%*/]`)

var (
	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	joiner    = regexp.MustCompile(`[_.:/-]+`)
)

// Spans returns the start and end of each word.
func Spans(text string) [][]int { return wordPattern.FindAllStringIndex(text, -1) }

// First returns the word that the text begins with, if it begins with one.
func First(text string) string {
	if span := wordPattern.FindStringIndex(text); span != nil && span[0] == 0 {
		return text[:span[1]]
	}
	return ""
}

// Spoken returns an identifier as a person would say it: "get user name" for get_userName.
func Spoken(name string) string {
	return strings.TrimSpace(strings.ToLower(joiner.ReplaceAllString(camelHump.ReplaceAllString(name, "$1 $2"), " ")))
}

// Stems returns the set of the texts' words, each as its Stem.
func Stems(texts ...string) map[string]bool {
	set := map[string]bool{}
	for _, text := range texts {
		for _, word := range wordPattern.FindAllString(text, -1) {
			set[Stem(word)] = true
		}
	}
	return set
}

// Stem returns what the regular forms of a word share: "hire", "hires", "hired" and "hiring" have
// one stem. It leaves "-er" and "-est" alone, which compare, and short words, which would run together.
func Stem(word string) string {
	word = strings.ReplaceAll(strings.ToLower(word), "’", "'")
	word = strings.TrimSuffix(word, "'s")
	if len(word) > 3 && !strings.HasSuffix(word, "ss") {
		word = strings.TrimSuffix(word, "s")
	}
	for _, ending := range []string{"ing", "ed"} {
		if base, ok := strings.CutSuffix(word, ending); ok && len(base) >= 3 && strings.ContainsAny(base, "aeiouy") {
			word = restore(base)
			break
		}
	}
	if base, ok := strings.CutSuffix(word, "tre"); ok && len(base) >= 2 { // metre and meter
		return base + "ter"
	}
	if len(word) > 4 {
		word = strings.TrimSuffix(word, "e")
	}
	if base, ok := strings.CutSuffix(word, "y"); ok && len(base) >= 3 { // city and cities
		return base + "i"
	}
	return word
}

// restore undoes what an ending did to a word's spelling: "shipp" was "ship", and "hir" was "hire".
func restore(base string) string {
	last, vowel := len(base)-1, func(i int) bool { return strings.IndexByte("aeiou", base[i]) >= 0 }
	switch {
	case last > 2 && base[last] == base[last-1] && strings.IndexByte("bdgmnprt", base[last]) >= 0:
		return base[:last]
	case last == 2 && !vowel(0) && vowel(1) && strings.IndexByte("aeiouwxy", base[2]) < 0:
		return base + "e"
	}
	return base
}

// Direction returns "from" for a name such as origin or payer, "to" for one such as destination, and
// otherwise nothing. It is the word that a value of that name would follow.
func Direction(name string) string {
	words := Stems(Spoken(name))
	has := func(list string) bool {
		return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return words[Stem(word)] })
	}
	switch start, end := has("from start origin source departure payer sender"), has("to end destination target arrival payee recipient receiver"); {
	case start == end:
		return ""
	case start:
		return "from"
	}
	return "to"
}

// Package fuzztext lets Go's fuzzer, which changes bytes, write words.
package fuzztext

import (
	"strings"
	"unicode/utf8"
)

// A Vocabulary holds the words of a grammar. Only the first 128 can be spelled.
type Vocabulary []string

// Words returns the vocabulary of a list that is divided by bars.
func Words(list string) Vocabulary { return strings.Split(list, "|") }

// Spell puts a word in the place of each byte that is not UTF-8. Other text stays as it is,
// so a written seed means the same whatever the vocabulary.
func (v Vocabulary) Spell(input string) string {
	var text strings.Builder
	for input != "" {
		r, size := utf8.DecodeRuneInString(input)
		if r == utf8.RuneError && size == 1 {
			text.WriteString(v[int(input[0]-utf8.RuneSelf)%len(v)])
		} else {
			text.WriteString(input[:size])
		}
		input = input[size:]
	}
	return text.String()
}

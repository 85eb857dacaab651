package highlight

import (
	"slices"
	"unicode/utf8"
)

// Sizes in bytes.
const (
	wholeUpTo = 20_000 // a longer text is given in excerpts
	opening   = 2000   // of such a text's start
	around    = 400    // on each side of a mark
)

// split cuts a text wherever a mark starts or ends. Marks may overlap.
func split(text string, marks []mark) []Part {
	cuts := []int{0, len(text)}
	for _, m := range marks {
		cuts = append(cuts, m.start, m.end)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	parts := []Part{}
	for i, end := range cuts[1:] {
		start := cuts[i]
		part := Part{Text: text[start:end]}
		for _, m := range marks {
			if m.start <= start && end <= m.end && !slices.Contains(part.Marks, m.field) {
				part.Marks = append(part.Marks, m.field)
			}
		}
		if part.Marks != nil || len(text) <= wholeUpTo {
			parts = append(parts, part)
			continue
		}
		head, tail := around, around
		if start == 0 {
			head = opening
		}
		if end == len(text) {
			tail = 0
		}
		parts = append(parts, excerpt(part.Text, head, tail)...)
	}
	return parts
}

// excerpt keeps about so many bytes at each end of a text.
func excerpt(text string, head, tail int) []Part {
	if len(text) < head+around+tail {
		return []Part{{Text: text}}
	}
	from, to := runeStart(text, head), runeStart(text, len(text)-tail)
	parts := []Part{{Text: text[:from]}, {Omitted: utf8.RuneCountInString(text[from:to])}}
	if to < len(text) {
		parts = append(parts, Part{Text: text[to:]})
	}
	return parts
}

func runeStart(text string, offset int) int {
	for offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}

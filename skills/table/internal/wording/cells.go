package wording

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/document/grid"
)

const (
	maxCellWords = 40 // a longer cell is prose, not a value
	maxSpellings = 20
)

// A stretch is some of the question's words, from the first to just past the last.
type stretch struct{ from, to int }

// A hit is the cells of one column that a stretch names.
type hit struct {
	column *column
	cells  []string
	plural bool // the question has the plural of the cell
}

// findCells looks for the question's words in every distinct cell. It returns where they are a
// whole cell, and where they are part of one.
func (r *reader) findCells() (whole, partial map[stretch][]hit) {
	whole, partial = map[stretch][]hit{}, map[stretch][]hit{}
	places := map[string][]int{}
	for i, w := range r.words {
		places[w.text] = append(places[w.text], i)
		if r.stems[i] != w.text && strings.HasSuffix(w.text, "s") {
			places[r.stems[i]] = append(places[r.stems[i]], i)
		}
	}
	var words []word
	for _, c := range r.columns {
		if c.Kind == grid.Dates || c.Kind == grid.Numbers && len(c.Doubts) == 0 {
			continue
		}
		for code, cell := range c.Values {
			_, isFigure := c.NumberOf(int32(code))
			if len(cell) > 10*maxCellWords || isFigure && isDigit(cell[len(cell)-1]) && c.Kind == grid.Numbers {
				continue
			}
			words = appendWords(words[:0], cell)
			for i, w := range words {
				for _, from := range places[w.text] {
					n, plural := r.commonRun(from, words[i:])
					if n == len(words) {
						add(whole, stretch{from, from + n}, hit{c, []string{cell}, plural})
					} else if !plural {
						add(partial, stretch{from, from + n}, hit{c, []string{cell}, false})
					}
				}
			}
		}
	}
	return whole, partial
}

// commonRun counts the words that the question and a cell share. The last may be in the plural.
func (r *reader) commonRun(from int, words []word) (n int, plural bool) {
	for n < len(words) && from+n < len(r.words) && r.words[from+n].text == words[n].text {
		n++
	}
	if n < len(words) && from+n < len(r.words) && r.stems[from+n] == words[n].text {
		return n + 1, true
	}
	return n, false
}

func add(hits map[stretch][]hit, at stretch, h hit) {
	i := slices.IndexFunc(hits[at], func(old hit) bool { return old.column == h.column && old.plural == h.plural })
	switch {
	case i < 0:
		hits[at] = append(hits[at], h)
	case len(hits[at][i].cells) < maxSpellings &&
		!slices.ContainsFunc(hits[at][i].cells, func(cell string) bool { return grid.Fold(cell) == grid.Fold(h.cells[0]) }):
		hits[at][i].cells = append(hits[at][i].cells, h.cells[0])
	}
}

// isShortName reports whether a stretch is how people say the one cell that holds it: a firm
// without its legal form, or a person by one name.
func (r *reader) isShortName(at stretch, hits []hit) bool {
	if len(hits) != 1 || len(hits[0].cells) != 1 {
		return false
	}
	words := appendWords(nil, hits[0].cells[0])
	var rest []string
	for _, w := range words[at.to-at.from:] {
		rest = append(rest, w.text)
	}
	return words[0].text == r.words[at.from].text && allAmong(rest, legalForms) ||
		len(words) == 2 && r.capitalised(at.from) && hits[0].column.named("employee rep salesperson manager assignee agent name") &&
			r.speaksOf("employee rep salesperson salary assignee agent") && !hits[0].column.named(kindWords+" department region")
}

func (r *reader) valueAt(at int, whole map[stretch][]hit) (mention, bool) {
	for to := min(at+maxCellWords, len(r.words)); to > at; to-- {
		hits := slices.Clone(whole[stretch{at, to}])
		if slices.ContainsFunc(hits, func(h hit) bool { return !h.plural }) {
			hits = slices.DeleteFunc(hits, func(h hit) bool { return h.plural })
		}
		if len(hits) == 0 || hits[0].plural && r.isKeyword(at) {
			continue
		}
		m := mention{stretch: stretch{at, to}, entry: entry{kind: value}, hits: hits}
		if h := hits[0]; h.plural && !h.column.named(kindWords) || len(h.cells) > 1 {
			m.doubt = fmt.Sprintf("%q was taken to mean %q", r.quote(m.stretch), h.cells)
		}
		return m, true
	}
	return mention{}, false
}

func (r *reader) partialValueAt(at int, partial map[stretch][]hit) (mention, bool) {
	for to := min(at+longestPhrase, len(r.words)); to > at && !r.isKeyword(at); to-- {
		s := stretch{at, to}
		hits := partial[s]
		for s.to > at+1 && r.isKeyword(s.to-1) {
			s.to--
		}
		if len(hits) == 0 || s.to == at+1 && (len(r.words[at].text) < 3 || r.asksFor(at)) {
			continue
		}
		m := mention{stretch: s, entry: entry{kind: value}, hits: hits, partial: len(hits[0].cells) > 1}
		if !r.isShortName(s, hits) {
			m.doubt = fmt.Sprintf("%q was taken to mean the cells of %s that hold it", r.quote(s), hits[0].column.Name)
		}
		return m, true
	}
	return mention{}, false
}

// asksFor reports whether a word is the noun of "which" or "how many".
func (r *reader) asksFor(at int) bool {
	n := len(r.mentions)
	return n > 0 && r.mentions[n-1].is(which, howMany) && r.mentions[n-1].to == at
}

// isLabelled reports whether a value stands right beside the name of its column.
func (r *reader) isLabelled(v mention) bool {
	holds := func(m mention) bool {
		return slices.ContainsFunc(v.hits, func(h hit) bool { return slices.Contains(m.columns, h.column) })
	}
	_, isKeyword := r.keywordAt(v.from)
	if n := len(r.mentions); n > 0 && holds(r.mentions[n-1]) && (r.mentions[n-1].to == v.from || among(r.textAt(v.from-1), "is = was")) {
		return !isKeyword || r.capitalised(v.from) || v.to == len(r.words)
	}
	if v.to == len(r.words) || isKeyword {
		return false
	}
	following, _ := r.columnAt(v.to)
	return holds(following)
}

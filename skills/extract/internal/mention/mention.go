// Package mention finds the stretches of a text that could be values: names, numbers, times, ids,
// addresses and plain terms. It goes by shape and by English grammar words, and calls no model.
// A Text is read-only once scanned.
package mention

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/internal/lazy"
	"tandem/internal/numword"
)

// A Kind is what a stretch of text looks like.
type Kind int

// The kinds. Those from ID on have a shape that code can tell for certain.
const (
	Phrase Kind = iota // of several kinds, or of none
	Term               // lower-case words
	Name               // capitalised words
	Number
	Time
	ID
	Email
	URL
	Phone
)

// Shaped reports whether code finds every value of the kind.
func (k Kind) Shaped() bool { return k >= ID }

// A Mention is a possible value.
type Mention struct {
	Span
	Kind  Kind
	Whole bool // code would cut here; whole mentions do not overlap, and the others are parts or joins of them
}

// A Text is a text, with the words and mentions of the parts that were scanned, both in order.
type Text struct {
	Text     string
	Words    []Word
	Mentions []Mention

	times map[int]int
}

var (
	email      = lazy.Regexp(`^[\pL\d][\pL\d._%+'-]*@[\pL\d-]+(?:\.[\pL\d-]+)+`)
	digitGroup = lazy.Regexp(`^\d+(?:[-.]\d+)*$`)
	phoneGap   = lazy.Regexp(`^(?: |\) ?|\)-| \()$`)
	currency   = lazy.Regexp(`(?:[$€£¥₹]|\B-)$`)
)

// Scan reads some spans of a text, which must be in order.
func Scan(text string, spans ...Span) *Text {
	t := &Text{Text: text, times: map[int]int{}}
	for _, span := range spans {
		t.Words = append(t.Words, scan(text, span, len(t.Words))...)
		t.findTimes(span)
	}
	for i := 0; i < len(t.Words); {
		i = t.take(i)
	}
	t.joinNeighbours()
	slices.SortStableFunc(t.Mentions, func(a, b Mention) int { return cmp.Compare(a.Start, b.Start) })
	return t
}

// Of returns the text of a span.
func (t *Text) Of(s Span) string { return t.Text[s.Start:s.End] }

// Range returns the indexes of the first word that a span touches, and of the one after the last.
func (t *Text) Range(s Span) (from, to int) {
	from, _ = slices.BinarySearchFunc(t.Words, s.Start, func(w Word, at int) int { return cmp.Compare(w.End-1, at) })
	to, _ = slices.BinarySearchFunc(t.Words, s.End, func(w Word, at int) int { return cmp.Compare(w.Start, at) })
	return from, to
}

// Gap returns what stands between word i and the one before it.
func (t *Text) Gap(i int) string {
	if i <= 0 || i >= len(t.Words) {
		return "\n"
	}
	return t.Text[t.Words[i-1].End:t.Words[i].Start]
}

func (t *Text) follows(i int) bool { return t.Gap(i) == " " }

func (t *Text) span(from, to int) Span { return Span{t.Words[from].Start, t.Words[to-1].End} }

func (t *Text) add(s Span, kind Kind, whole bool) {
	t.Mentions = append(t.Mentions, Mention{s, kind, whole})
}

// take notes the mention that starts at word i, if any, and returns the word after it.
func (t *Text) take(i int) int {
	w := t.Words[i]
	if w.kind != Term {
		t.add(w.Span, w.kind, true)
		return i + 1
	}
	for _, try := range []func(int) int{t.takePhone, t.takeTime, t.takeNumber} {
		if end := try(i); end > i {
			return end
		}
	}
	switch {
	case w.digits:
		t.add(w.Span, ID, true)
	case w.Filler():
	case w.capital:
		return t.takeName(i)
	default:
		return t.takeRun(i, Term, func(w Word) bool { return !w.capital })
	}
	return i + 1
}

func (t *Text) takePhone(i int) int {
	end, digits, groups := i, 0, 0
	for ; end < min(i+7, len(t.Words)) && (end == i || phoneGap().MatchString(t.Gap(end))); end++ {
		word := t.Words[end].Lower
		if !t.Words[end].digits || !digitGroup().MatchString(word) || numericDate().MatchString(word) {
			break
		}
		marks := strings.Count(word, "-") + strings.Count(word, ".")
		digits, groups = digits+len(word)-marks, groups+1+strings.Count(word, "-")+marks/2
	}
	if digits < 7 {
		return i
	}
	s := t.span(i, end)
	if before := t.Text[:s.Start]; strings.HasSuffix(before, "+") || strings.HasSuffix(before, "(") && strings.Contains(t.Of(s), ")") {
		s.Start--
	} else if groups < 2 {
		return i
	}
	t.add(s, Phone, true)
	return end
}

// numberEnd returns the word after the number that starts at word i, or i if none does.
func (t *Text) numberEnd(i int) int {
	n, ok := numword.At(t.Text, t.Words[i].Start)
	if !ok {
		return i
	}
	if _, end := t.Range(Span{n.Start, n.End}); end > i && t.Words[end-1].End == n.End {
		return end
	}
	return i
}

func (t *Text) takeNumber(i int) int {
	end := t.numberEnd(i)
	if end == i || t.Words[i].Capital() && t.follows(end) && t.Words[end].capital {
		return i // "Seven Sisters" is a name
	}
	s := t.span(i, end)
	for range 2 { // a sign and a currency, in either order
		before := t.Text[max(0, s.Start-utf8.UTFMax):s.Start]
		s.Start -= len(currency().FindString(before))
	}
	if strings.HasPrefix(t.Text[s.End:], "%") {
		s.End++
	}
	t.add(s, Number, true)
	return end
}

const longestRun = 12

// takeRun notes a run of like words, and each shorter run at its ends.
func (t *Text) takeRun(i int, kind Kind, like func(Word) bool) int {
	end := i + 1
	for end < i+longestRun && t.continues(end) && like(t.Words[end]) {
		end++
	}
	t.addRun(i, end, kind)
	return end
}

func (t *Text) addRun(from, to int, kind Kind) {
	t.add(t.span(from, to), kind, true)
	for cut := from + 1; cut < to && to-from <= 4; cut++ {
		if !t.Words[cut-1].Filler() && !t.Words[cut].Filler() {
			t.add(t.span(from, cut), kind, false)
			t.add(t.span(cut, to), kind, false)
		}
	}
}

// continues reports whether word i can carry on a name or a term.
func (t *Text) continues(i int) bool {
	if i >= len(t.Words) || t.Words[i].opens || !slices.Contains([]string{" ", " & ", " – ", ". "}, t.Gap(i)) {
		return false
	}
	w := t.Words[i]
	return w.kind == Term && !w.digits && !w.Filler() && t.timeEnd(i) == i && (w.capital || t.numberEnd(i) == i)
}

var (
	bindsName = Set(`of the a de del der van von da di la le bin al`)
	linksName = Set(`and at in on to for with from the of a`)
)

func (t *Text) takeName(i int) int {
	end := i + 1
	for end < min(i+longestRun, len(t.Words)) {
		next := end
		for next < end+2 && t.follows(next) && !t.Words[next].capital && bindsName(t.Words[next].Lower) {
			next++
		}
		if !t.continues(next) || !t.Words[next].capital {
			break
		}
		end = next + 1
	}
	t.addRun(i, end, Name)
	return end
}

// joinNeighbours adds the mentions that span two whole ones, as "Gone with the Wind" does.
func (t *Text) joinNeighbours() {
	var last Mention
	for _, m := range t.Mentions {
		if !m.Whole {
			continue
		}
		from, to := t.Range(Span{last.End, m.Start})
		linked := last.Whole && to-from <= 2 && t.follows(to)
		for i := from; linked && i < to; i++ {
			linked = t.follows(i) && linksName(t.Words[i].Lower)
		}
		switch joined := (Span{last.Start, m.End}); {
		case linked && last.Kind == Name && m.Kind == Name:
			t.add(joined, Name, false)
		case linked && from == to && !m.Kind.Shaped() && m.Kind != Time && (last.Kind == Name || last.Kind == Term):
			t.add(joined, Phrase, false)
		}
		last = m
	}
}

// At returns the mention of just this span, or else one whose kind is that of all that it touches.
func (t *Text) At(s Span) Mention {
	found, first := Mention{Span: s}, true
	from, _ := slices.BinarySearchFunc(t.Mentions, s.Start-longestAddress, func(m Mention, at int) int { return cmp.Compare(m.Start, at) })
	for _, m := range t.Mentions[from:] {
		switch {
		case m.Start >= s.End:
			return found
		case m.Span == s:
			return m
		case !m.Whole || !m.Overlaps(s):
		case first:
			found.Kind, first = m.Kind, false
		case found.Kind != m.Kind:
			found.Kind = Phrase
		}
	}
	return found
}

// Find returns the places within a span where a text stands as whole words, whatever its case and spacing.
func Find(text string, within Span, sought string) (found []Span) {
	parts := strings.Fields(strings.ToValidUTF8(sought, " "))
	for i, part := range parts {
		parts[i] = strings.NewReplacer("'", "['’]", "’", "['’]").Replace(regexp.QuoteMeta(part))
	}
	expr, err := regexp.Compile(`(?i)` + strings.Join(parts, `\s+`))
	if len(parts) == 0 || err != nil {
		return nil
	}
	for _, at := range expr.FindAllStringIndex(text[within.Start:within.End], -1) {
		if s := (Span{within.Start + at[0], within.Start + at[1]}); !splitsWord(text, s.Start) && !splitsWord(text, s.End) {
			found = append(found, s)
		}
	}
	return found
}

func splitsWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	spaced := func(r rune) bool {
		return inWord(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Hangul)
	}
	return spaced(before) && spaced(after) && unicode.IsDigit(before) == unicode.IsDigit(after)
}

package literal

import (
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/skills/internal/passage/internal/prose"
)

const (
	longestPhrase   = 7  // words
	longestUnspaced = 10 // characters of a script with no spaces
)

// A Sentence is a sentence as it bears on one question.
type Sentence struct {
	Text string

	q      *Question
	tokens []prose.Token
	asked  []bool // by token: the question has the word
	isPair bool   // it is a table's row of two cells
}

// A run is the tokens from one position up to another.
type run struct{ from, to int }

func (r run) holds(i int) bool { return r.from <= i && i < r.to }

// Sentence holds a sentence against the question.
func (q *Question) Sentence(text string) *Sentence {
	s := &Sentence{Text: text, q: q, tokens: q.Language.Tokens(text)}
	s.asked = make([]bool, len(s.tokens))
	s.settleLayout()
	for i, t := range s.tokens {
		isOtherName := q.Language.IsEnglish() && t.Is(prose.Capital) && i > 0 && !q.has(t) // Bergen is not Berg
		isSyllable := t.Is(prose.Unspaced) || q.Language.Code == "vi" && !t.Is(prose.Capital|prose.Digits)
		s.asked[i] = q.Match(t) != 0 && !isOtherName && (!isSyllable || s.pairAsked(i-1) || s.pairAsked(i))
	}
	return s
}

// settleLayout takes a clause's number for a mere mark, and a row of two cells for "label: value".
func (s *Sentence) settleLayout() {
	for i, numbered := 0, clauseNumber().MatchString(s.Text); numbered && !s.is(i, prose.Capital); i++ {
		s.tokens[i].Class = prose.Mark
	}
	if s.isPair = strings.Count(strings.Trim(s.Text, "|"), "|") == 1; !s.isPair {
		return
	}
	for i := range s.tokens {
		switch t := &s.tokens[i]; {
		case t.Text != "|":
		case i == 0 || i == len(s.tokens)-1:
			t.Class = prose.Mark
		default:
			t.Text = ":"
		}
	}
}

var clauseNumber = lazy.Regexp(`^(?:\d{1,2}(?:\.\d{1,2})+\.? (?:The|An?) |\d{1,2}[.)] \p{Lu})`)

// pairAsked reports whether the question has two neighbouring syllables, since one says little.
func (s *Sentence) pairAsked(i int) bool {
	for j := 0; i >= 0 && i+1 < len(s.tokens) && j+1 < len(s.q.tokens); j++ {
		if s.q.tokens[j].Text == s.tokens[i].Text && s.q.tokens[j+1].Text == s.tokens[i+1].Text {
			return true
		}
	}
	return false
}

// is is false beyond the sentence's ends.
func (s *Sentence) is(i int, c prose.Class) bool {
	return i >= 0 && i < len(s.tokens) && s.tokens[i].Is(c)
}

func (s *Sentence) says(i int, words ...string) bool {
	return i >= 0 && i < len(s.tokens) && slices.Contains(words, s.tokens[i].Text)
}

// isNew reports a content word that the question lacks, and so could be part of an answer.
func (s *Sentence) isNew(i int) bool {
	return i >= 0 && i < len(s.tokens) && s.tokens[i].IsContent() && !s.asked[i]
}

func (s *Sentence) any(r run, c prose.Class) bool {
	return slices.ContainsFunc(s.tokens[r.from:r.to], func(t prose.Token) bool { return t.Is(c) })
}

func (s *Sentence) span(r run) prose.Span {
	return prose.Span{Start: s.tokens[r.from].Start, End: s.tokens[r.to-1].End}
}

// joins reports a sign inside a word, as in "folk-rock" or "A/B".
func (s *Sentence) joins(i int) bool {
	return s.says(i, "-", "–", "/") && s.is(i, prose.Glued) && s.is(i+1, prose.Glued) && !s.is(i+1, prose.Break|prose.Mark)
}

// Phrases returns what a reader may answer with: each short run of words, within a clause, that
// begins with something that the question does not say. With ofKind, and if there are any, they
// are only those of the kind asked for.
func (s *Sentence) Phrases(ofKind bool) (phrases []string) {
	typed := s.typed()
	for from := range s.tokens {
		for _, r := range s.phrasesFrom(from) {
			if !ofKind || slices.ContainsFunc(typed, func(t run) bool { return t.holds(r.from) && t.holds(r.to-1) }) {
				phrases = append(phrases, s.span(r).Of(s.Text))
			}
		}
	}
	for _, r := range typed {
		phrases = append(phrases, s.span(r).Of(s.Text))
	}
	return phrases
}

func (s *Sentence) phrasesFrom(from int) (runs []run) {
	first := from
	for first < from+2 && s.is(first, prose.Article|prose.Preposition) {
		first++
	}
	namesMore := s.is(first, prose.Capital) && s.is(first+1, prose.Capital) && s.isNew(first+1)
	if !s.isNew(first) && !namesMore || s.joins(from-1) {
		return nil
	}
	longest := longestPhrase
	if s.is(first, prose.Unspaced) {
		longest = longestUnspaced
	}
	for last := first; last < min(first+longest, len(s.tokens)); last++ {
		if s.is(last, prose.Break) && !s.isInitial(last-1) && !s.inList(last) {
			break
		}
		if s.tokens[last].IsContent() && !s.joins(last+1) && (last > first || !namesMore || s.isNew(first)) {
			runs = append(runs, run{from, last + 1})
		}
	}
	return runs
}

// isInitial reports a short word with a full stop inside a name, as in "J. Smith" or "Dr. Rao".
func (s *Sentence) isInitial(i int) bool {
	return s.is(i, prose.Capital) && len(s.tokens[i].Text) <= 4 && s.says(i+1, ".") && s.is(i+2, prose.Capital)
}

// inList reports a comma between two names, or before the "and" of a list.
func (s *Sentence) inList(i int) bool {
	return s.says(i, ",", "、") && s.isNew(i-1) && (s.is(i-1, prose.Capital) && s.is(i+1, prose.Capital) || s.is(i+2, prose.Conjunction) && s.isNew(i+1))
}

// Whole returns the phrase that a reader's words belong to: "over 70 rooms" for "70", and the name
// for a part of one. It is false if the sentence lacks the words, or they only repeat the question.
func (s *Sentence) Whole(words string) (whole prose.Span, ofKind, ok bool) {
	r, ok := s.locate(words)
	if !ok {
		return prose.Span{}, false, false
	}
	for _, t := range s.typed() {
		if t.from < r.to && r.from < t.to && (s.q.Kind != Name && s.q.Kind != Place || t.holds(r.from) && t.holds(r.to-1)) {
			return s.span(t), true, true
		}
	}
	return s.span(s.widen(r)), !s.q.Kind.IsDate() && !s.q.Kind.IsFigure() && (s.q.Kind != Name || s.any(r, prose.Capital|prose.Unspaced)), true
}

// locate finds whole tokens that spell the words, without those at either end that are not new.
func (s *Sentence) locate(words string) (run, bool) {
	wanted := s.q.Language.Tokens(words)
	for from := 0; len(wanted) > 0 && from+len(wanted) <= len(s.tokens); from++ {
		r := run{from, from + len(wanted)}
		if !slices.EqualFunc(wanted, s.tokens[r.from:r.to], func(a, b prose.Token) bool { return a.Text == b.Text }) {
			continue
		}
		for r.from < r.to && !s.isNew(r.from) {
			r.from++
		}
		for r.from < r.to && !s.isNew(r.to-1) {
			r.to--
		}
		if r.from < r.to {
			return r, true
		}
	}
	return run{}, false
}

// widen takes in the rest of a noun phrase, and what "and" or "of" adds to it.
func (s *Sentence) widen(r run) run {
	longest := longestPhrase - 1
	if s.is(r.from, prose.Unspaced) {
		longest = longestUnspaced - 2
	}
	for r.to-r.from < longest {
		switch {
		case s.joins(r.to), s.isInitial(r.to - 1):
			r.to += 2
		case s.joins(r.from - 1), s.isInitial(r.from - 2):
			r.from -= 2
		case s.continues(r.to, r.to-1):
			r.to++
		case s.continues(r.from-1, r.from):
			r.from--
		case (s.is(r.to, prose.Conjunction) || s.says(r.to, "of")) && s.isNew(r.to+1) && s.continues(r.to+1, r.to-1):
			r.to += 2
		case s.is(r.from-1, prose.Conjunction) && s.isNew(r.from-2) && s.continues(r.from-2, r.from):
			r.from -= 2
		default:
			return r
		}
	}
	return r
}

// continues reports whether token i belongs to the same phrase as its neighbour.
func (s *Sentence) continues(i, neighbour int) bool {
	switch {
	case i < 0 || i >= len(s.tokens) || !s.tokens[i].IsContent() || s.is(i, prose.Past|prose.Negation):
		return false
	case s.is(i, prose.Unspaced) || s.is(neighbour, prose.Unspaced):
		return s.isNew(i) && s.is(max(i, neighbour), prose.Glued)
	case s.q.inFocus(s.tokens[i]) && i > neighbour:
		return true
	case s.is(neighbour, prose.Capital) && neighbour > 0:
		return s.is(i, prose.Capital|prose.Digits) && (s.isNew(i) || s.is(i, prose.Capital) && !s.is(i, prose.Owner))
	}
	return s.isNew(i) && (!s.is(i, prose.Capital) || s.is(neighbour, prose.Capital) || i < neighbour)
}

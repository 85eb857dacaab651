// Package literal is code's own reading of a question and a sentence: what kind of answer is asked
// for, which phrases could be it, and whether the sentence states one in the question's own words.
//
// It knows the word order of English. In other languages it reads only what repeats the question.
// A Question never changes, and may be used concurrently.
package literal

import (
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/skills/internal/passage/internal/prose"
)

// A Kind is a kind of answer.
type Kind string

// The kinds, as the lexicon names those that a question word tells.
const (
	Unknown Kind = ""      // no question word was found
	Words   Kind = "words" // an explanation, which no short phrase gives
	Thing   Kind = "thing"
	Name    Kind = "name"
	Place   Kind = "place"
	Time    Kind = "time"
	Year    Kind = "year"
	Count   Kind = "count"
	Amount  Kind = "amount"
	Span    Kind = "span" // of time or space
	Share   Kind = "share"
	Measure Kind = "measure" // how old, how tall
	Size    Kind = "size"    // what is the height
)

// IsDate reports whether the answer is a point in time.
func (k Kind) IsDate() bool { return k == Time || k == Year }

// IsFigure reports whether the answer is a number, with or without a unit.
func (k Kind) IsFigure() bool {
	return slices.Contains([]Kind{Count, Amount, Span, Share, Measure, Size}, k)
}

// mostTerms is how many of a question's words a set of Terms can hold.
const mostTerms = 64

// Terms is a set of a question's content words, by their positions among them.
type Terms uint64

// A Question is a question taken apart.
type Question struct {
	Kind     Kind
	Language *prose.Language
	Terms    []prose.Token // its content words

	tokens   []prose.Token
	ask, end int           // the question phrase is tokens[ask:end], with its focus
	focus    []prose.Token // "band" in "which band played?"
	single   bool          // it asks one thing and says nothing else
}

var courtesy = lazy.Regexp(`(?i)^\s*(?:(?:please|can you|could you),? )*(?:tell me|do you know|find out|i(?: would|'d) like to know),? `)

// Parse takes a question apart.
func Parse(text string) *Question {
	q := &Question{Language: prose.Detect(text), single: true}
	q.tokens = q.Language.Tokens(text[len(courtesy().FindString(text)):])
	asks := q.findAsks()
	for i, t := range q.tokens {
		isNew := !slices.ContainsFunc(q.Terms, func(other prose.Token) bool { return other.Stem == t.Stem })
		if t.IsContent() && !asks[i] && isNew && len(q.Terms) < mostTerms {
			q.Terms = append(q.Terms, t)
		}
		if t.Is(prose.Break) && t.Text != "," && t.Text != "¿" && i < len(q.tokens)-1 {
			q.single = false
		}
	}
	if q.Language.IsEnglish() && q.Kind != Unknown {
		q.findFocus()
	}
	if q.Kind == Thing && len(q.focus) == 0 && len(q.Terms) > 0 && q.asksSize() {
		q.Kind = Size
	}
	return q
}

var sizes = strings.Fields("height length width depth weight population distance speed age temperature diameter altitude elevation")

// asksSize reports "what is the height of ...", which only a figure answers.
func (q *Question) asksSize() bool {
	i := slices.Index(q.tokens, q.Terms[0])
	return slices.Contains(sizes, q.Terms[0].Text) && i > q.ask && i+1 < len(q.tokens) && slices.Contains([]string{"of", "?"}, q.tokens[i+1].Text)
}

// findAsks picks the first question phrase that opens a clause, or else the last, and marks its tokens.
func (q *Question) findAsks() []bool {
	asks, opened := make([]bool, len(q.tokens)), false
	for i := 0; i < len(q.tokens); i++ {
		kind, length := q.Language.Ask(q.tokens[i:])
		if length == 0 || i > 0 && q.tokens[i].Is(prose.Capital) && q.tokens[i-1].IsContent() { // "Doctor Who"
			continue
		}
		if q.Kind != Unknown {
			q.single = false
		}
		if !opened {
			clear(asks)
			q.Kind, q.ask, q.end, opened = Kind(kind), i, i+length, q.opensClause(i, length)
			for j := range length {
				asks[i+j] = true
			}
		}
		i += length - 1
	}
	return asks
}

func (q *Question) opensClause(i, length int) bool {
	if word := q.tokens[i].Text; length == 1 && (word == "when" || word == "where") { // not "When it rained, who left?"
		if i+1 == len(q.tokens) || !q.tokens[i+1].Is(prose.Be|prose.Auxiliary) {
			return false
		}
	}
	if i > 0 && q.tokens[i-1].Is(prose.Preposition) {
		i--
	}
	return i == 0 || q.tokens[i-1].Is(prose.Break)
}

// findFocus takes the nouns after "what", "which" or "how many", up to a verb that code can tell.
func (q *Question) findFocus() {
	if q.Kind == Measure {
		q.focus = q.tokens[q.end-1 : q.end]
	}
	if q.Kind != Thing && q.Kind != Count && q.Kind != Amount || q.tokens[q.end-1].Is(prose.Be) {
		return
	}
	end := q.end
	for end < len(q.tokens) && q.tokens[end].IsContent() && !q.tokens[end].Is(prose.Past) {
		end++
	}
	if end < len(q.tokens) && !q.tokens[end].Is(prose.Be|prose.Auxiliary|prose.Past|prose.Break) && q.tokens[end].Text != "of" {
		end = max(q.end, end-1) // "which team owns the ball": the last is the verb
	}
	q.focus, q.end = q.tokens[q.end:end], end
}

// IsOfState reports a question about what is or will be, which unlike what happened can change.
func (q *Question) IsOfState() bool { return q.Language.IsEnglish() && tenseOf(q.tokens) != "past" }

// Match returns the terms that a word may be a form of.
func (q *Question) Match(t prose.Token) (terms Terms) {
	if !t.IsContent() {
		return 0
	}
	for i, term := range q.Terms {
		if prose.Alike(term, t) {
			terms |= 1 << i
		}
	}
	return terms
}

func (q *Question) inFocus(t prose.Token) bool {
	return slices.ContainsFunc(q.focus, func(f prose.Token) bool { return f.Stem == t.Stem })
}

// has reports whether the question has this very word.
func (q *Question) has(t prose.Token) bool {
	return slices.ContainsFunc(q.tokens, func(own prose.Token) bool { return own.Stem == t.Stem })
}

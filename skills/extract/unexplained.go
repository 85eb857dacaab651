package extract

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/internal/wording"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/extract/internal/plan"
	"tandem/skills/internal/material"
)

// No list of misleading words is ever whole. So a value is believed only if code can account for every
// word around it: as a value, as a word of the schema, or as one that is known to do no harm.

var (
	plainGrammar = mention.Set(`a an the this some my our your me us i we you it there i'm i'd i'll we're we'd we'll it's is are was were be will am
		has have can could would like want wants need needs looking hoping please thanks thank hi hello and of in on at to for from by with about up called named titled`)
	// plainNouns holds the dealings that a form is commonly about.
	plainNouns = mention.Set(`invoice order payment receipt bill booking reservation room table flight ticket meeting appointment address grand`)
	// plainVerbs ask for something or state it. Several are nouns too, so they count only where a verb stands.
	plainVerbs = mention.Set(`book reserve send ship deliver stay come arrive fly travel go pay call write reach contact play find show give get
		see hear look use watch rate add put schedule`)
	linkingVerbs = mention.Set(`comes came amounts scheduled planned booked dated`)
	leadsToVerb  = mention.Set(`i we you to please can could will would and`)
	copula       = mention.Set(`is are was were be`)
	determiner   = mention.Set(`a an the this that my our your his her its their`)
	deniesIt     = lazy.Regexp(`(?i)^\W*(?:(?:it|that|this)\b[^.!?\n]{0,40}(?:\bnot?\b|n['’]t)|(?:please )?(?:do not|don['’]t|never)\b[^.!?\n]{0,40}\b(?:it|that)\b)`)
	asks         = mention.Set(`can could will would please`)
	greets       = mention.Set(`hi hello thanks you`)
)

// sentenceWords returns the words of the sentence or line that a span starts in.
func (r *reading) sentenceWords(s span) []mention.Word {
	from, to := r.scanned.Range(r.sentence(s))
	return r.scanned.Words[from:to]
}

// context returns the words that bear on an amount, a date or a list. In prose any sentence can change
// one, while a line of a form, such as "Total: 120", stands for itself.
func (r *reading) context(at span) []mention.Word {
	line := r.sentence(at)
	if r.isFormLine(line, at) {
		return r.sentenceWords(at)
	}
	return slices.DeleteFunc(slices.Clone(r.scanned.Words), func(w mention.Word) bool {
		return r.part(w.Span) != material.Own && !line.Holds(w.Span)
	})
}

// isFormLine reports whether a sentence is all of its line, and has the value after a label.
func (r *reading) isFormLine(sentence, value span) bool {
	from, to := r.scanned.Range(sentence)
	alone := strings.Contains(r.scanned.Gap(from), "\n") && strings.Contains(r.scanned.Gap(to), "\n")
	lead := r.text[sentence.Start:value.Start]
	return alone && strings.Contains(lead, ":") && !slices.ContainsFunc(plan.Words(lead), copula)
}

// doubtWords looks for a word that code cannot account for.
func (r *reading) doubtWords(words []mention.Word) string {
	for i, w := range words {
		isVerb := plainVerbs(w.Lower) && (i == 0 || words[i-1].Sentence != w.Sentence || leadsToVerb(words[i-1].Lower))
		supposed := w.Lower == "be" && i > 0 && strings.HasSuffix(words[i-1].Lower, "ould")
		if supposed || !isVerb && !r.isExplained(w) {
			return fmt.Sprintf("the word %q may bear on it; use the word in the field's description if it does not", clip(r.of(w.Span)))
		}
	}
	return ""
}

func (r *reading) isExplained(w mention.Word) bool {
	word := w.Lower
	if plainGrammar(word) || plainNouns(word) || linkingVerbs(word) || linksCue(word) || currencies(word) || r.scanned.At(w.Span).Kind.Shaped() {
		return true
	}
	speaksOf := func(f *plan.Field) bool {
		return f.Owns(word) || mention.Among(word, f.Owners) || f.Kind.Shaped() && plan.KindOf(word) == f.Kind
	}
	return slices.ContainsFunc(r.slots, func(s *slot) bool { return s.choice.Overlaps(w.Span) || speaksOf(s.Field) }) ||
		slices.ContainsFunc(r.lists, func(l *list) bool {
			return speaksOf(l.Field) || slices.ContainsFunc(l.best.quotes, func(q quote) bool { return q.Overlaps(w.Span) || speaksOf(q.field) })
		})
}

// doubtWording judges the sentence of a value, and the part that the value plays in it.
func (r *reading) doubtWording(s *slot) string {
	c := s.choice
	if s.Kind == mention.ID {
		return r.doubtID(s) // it names its thing whatever is said of that
	}
	if s.Kind.Shaped() && r.part(c.Span) == material.Signature {
		return ""
	}
	words, before := r.sentenceWords(c.Span), ""
	bearing := words
	if s.Kind == mention.Number || s.Kind == mention.Time {
		bearing = r.context(c.Span)
	}
	if doubt := r.doubtWords(bearing); doubt != "" {
		return doubt
	}
	for _, w := range words {
		if w.End <= c.Start && !determiner(w.Lower) {
			before = w.Lower
		}
	}
	switch {
	case slices.Contains(s.pointed, c.Span) && (copula(words[0].Lower) || r.isQueried(c.Span) && !asks(words[0].Lower)):
		return "the text only asks whether it is so"
	case deniesIt().MatchString(r.text[r.sentence(c.Span).End:]):
		return "the text may go on to change it"
	case !r.mayFollow(s, before):
		return "it follows the word " + before
	}
	return ""
}

func (r *reading) isQueried(at span) bool { return strings.HasPrefix(r.text[r.sentence(at).End:], "?") }

// mayFollow reports whether a value keeps its meaning after a word, as a price does not after "from".
func (r *reading) mayFollow(s *slot, word string) bool {
	direction := wording.Direction(s.Name)
	switch {
	case word == direction && word != "", copula(word), s.Owns(word), slices.Contains(s.pointed, s.choice.Span) && linksCue(word):
		return true
	case word == "about":
		return false
	case s.Kind == mention.Time:
		return word != "to" && word != "of" && (word != "from" || s.Owns("year")) // a song from 1991
	case s.Kind == mention.Number:
		return word != "from" && word != "by"
	case s.Kind.Shaped():
		return word != "from"
	}
	return !greets(word) && word != "of" && (direction == "" || direction == "to" && word == "for" || slices.Contains(s.pointed, s.choice.Span))
}

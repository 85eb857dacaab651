package extract

import (
	"slices"
	"strings"
	"unicode"

	"tandem/skills/extract/internal/mention"
	"tandem/skills/extract/internal/plan"
)

// This file is code's own reading: what the words around a mention say of it.

var (
	// linksCue holds what may stand between a field's name and its value.
	linksCue = mention.Set(`number numbers no nr num id ref reference code date amount is was are of on`)
	hedges   = mention.Set(`not never no don't isn't wasn't instead except than without wrong incorrect old previous former earlier other another
		before after until unless if example e.g maybe perhaps either or`)
	retracts = mention.Set(`wrong incorrect typo mistake mistyped meant correction actually ignore disregard rather instead longer`)
)

// suits reports whether a mention has the shape of the field's kind.
func (r *reading) suits(f *plan.Field, m mention.Mention) bool {
	text := r.of(m.Span)
	digits := len(text) - len(strings.Map(dropDigit, text))
	plain := digits == len(text)
	switch f.Kind {
	case mention.ID:
		code := m.Kind == mention.Name && len(text) > 3 && text == strings.ToUpper(text) && !strings.Contains(text, " ")
		return m.Whole && (m.Kind == mention.ID || m.Kind == mention.Phone || plain && digits > 2 || code || f.Patterned)
	case mention.Phone:
		return m.Kind == mention.Phone || plain && digits > 6
	case mention.Number:
		return m.Kind == mention.Number || plain
	}
	return m.Kind == f.Kind
}

func dropDigit(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}

// cueBefore returns the first word of the field's name, if that name leads straight up to the span.
func (r *reading) cueBefore(f *plan.Field, s span) (int, bool) {
	names := f.Qualifiers
	if len(names) == 0 {
		names = f.Words
	}
	t := r.scanned
	from, _ := t.Range(s)
	missing := slices.Clone(names)
	for i := from - 1; i >= max(0, from-len(names)-3) && len(names) > 0; i-- {
		word := t.Words[i].Lower
		if t.Words[i].Sentence != t.Words[from].Sentence || strings.ContainsAny(t.Gap(i+1), ",;") {
			break
		}
		if missing = slices.DeleteFunc(missing, func(name string) bool { return mention.Akin(name, word) }); len(missing) == 0 {
			return i, true
		}
		other := plan.KindOf(word)
		if !mention.Among(word, f.Words) && (!linksCue(word) || other != mention.Phrase && other != f.Kind || f.Kind == mention.ID && (word == "of" || word == "on")) {
			break
		}
	}
	return 0, false
}

// counts reports whether a number is followed by what the field counts, as in "3 nights".
func (r *reading) counts(f *plan.Field, s span) bool {
	_, to := r.scanned.Range(s)
	if f.Kind != mention.Number || r.scanned.Gap(to) != " " {
		return false
	}
	word := r.scanned.Words[to].Lower
	return len(f.Qualifiers) == 1 && mention.Akin(word, f.Qualifiers[0]) || len(f.Hints) == 1 && mention.Akin(word, f.Hints[0])
}

// labelled returns the values of lines such as "Invoice no: 17" that bear the field's name and no more.
func (r *reading) labelled(f *plan.Field) (values []span) {
	t := r.scanned
	for i := 1; i < len(t.Words); i++ {
		if gap := t.Gap(i); !strings.Contains(gap, ":") || strings.Contains(gap, "\n") {
			continue
		}
		cue, ok := r.cueBefore(f, t.Words[i].Span)
		if !ok || !strings.Contains(t.Gap(cue), "\n") {
			continue
		}
		start := t.Words[i-1].End + strings.Index(t.Gap(i), ":") + 1
		rest, _, _ := strings.Cut(r.text[start:r.sourceAt(start).material.End], "\n")
		value := strings.Trim(rest, " \t\r*")
		start += strings.Index(rest, value)
		if value = withoutFullStop(value); !strings.Contains(value, ": ") && !placeholder(strings.ToLower(value)) {
			values = append(values, span{Start: start, End: start + len(value)})
		}
	}
	return values
}

func withoutFullStop(text string) string { return strings.TrimRight(text, ".,") }

// runsOn reports whether a value that ends its line may carry on in the next, as an address does.
func (r *reading) runsOn(s span) bool {
	rest, after, _ := strings.Cut(r.text[s.End:], "\n")
	next, _, _ := strings.Cut(after, "\n")
	return strings.Trim(rest, " \t\r,") == "" && strings.TrimSpace(next) != "" && !strings.Contains(next, ":")
}

// isQuantity reports whether digits after an id's name count something, as in "ordered 250" and "order 250 boxes".
func (r *reading) isQuantity(f *plan.Field, m mention.Mention, cue int) bool {
	word, next := r.scanned.Words[cue].Lower, r.contentAfter(m.Span)
	if mention.IsFunctionWord(next) || saidOfAThing(next) {
		next = "" // it is not what the digits count, as in "ORDER 4471 IS LATE" and "my order 4471 says"
	}
	verb := !slices.Contains(f.Words, word) && !strings.HasSuffix(word, "s")
	return f.Kind == mention.ID && m.Kind != mention.ID && (verb || strings.HasSuffix(next, "s") || next != "" && m.End-m.Start < 4)
}

// contentAfter returns the word that follows a span, unless that is a grammar word.
func (r *reading) contentAfter(s span) string {
	if _, to := r.scanned.Range(s); r.scanned.Gap(to) == " " && !r.scanned.Words[to].Filler() {
		return r.scanned.Words[to].Lower
	}
	return ""
}

var (
	possessive = mention.Set(`my our your his her their`)

	// saidOfAThing holds verbs that end like plurals, but are nothing that anyone counts.
	saidOfAThing = mention.Set(`says arrives contains includes appears seems`)
)

const longestModifier = 6 // words

// modifiers returns what stands between a possessive and the field's name, as in "our Apollo project".
// It is a hint and no reading, since "our new project" has the same form.
func (r *reading) modifiers(f *plan.Field) (found []span) {
	words := r.scanned.Words
	for end, w := range words {
		if f.Kind >= mention.Number || len(f.Qualifiers) != 1 || w.Lower != f.Qualifiers[0] {
			continue
		}
		for i := end - 2; i >= max(0, end-1-longestModifier) && words[i].Sentence == w.Sentence; i-- {
			if possessive(words[i].Lower) {
				found = append(found, span{Start: words[i+1].Start, End: words[end-1].End})
				break
			}
		}
	}
	return found
}

// pointedAt returns the spans that the field's own words point at.
func (r *reading) pointedAt(f *plan.Field) (found []span) {
	if f.Kind < mention.Number {
		if found = r.labelled(f); len(found) > 0 {
			return found
		}
	}
	for _, m := range r.scanned.Mentions {
		cue, cued := r.cueBefore(f, m.Span)
		cued = cued && !r.isQuantity(f, m, cue)
		listed := f.Kind < mention.Number && m.Kind != mention.Name && slices.Contains(f.Examples, strings.ToLower(r.of(m.Span)))
		if listed || f.Kind >= mention.Number && r.suits(f, m) && (cued && m.Whole || r.counts(f, m.Span)) {
			found = append(found, m.Span)
		}
	}
	if len(found) == 0 && f.Kind >= mention.Number && f.Kind != mention.ID && len(f.Qualifiers) == 0 {
		for _, m := range r.scanned.Mentions {
			if m.Whole && r.suits(f, m) {
				found = append(found, m.Span)
			}
		}
		if len(found) != 1 || len(f.Hints) > 0 && !r.sentenceHas(found[0], f.Hints) || f.Kind == mention.Number {
			return nil
		}
	}
	return found
}

// sentenceHas reports whether the sentence around a span has one of the words, outside the span.
func (r *reading) sentenceHas(s span, words []string) bool {
	from, _ := r.scanned.Range(s)
	return slices.ContainsFunc(r.scanned.Words, func(w mention.Word) bool {
		return w.Sentence == r.scanned.Words[from].Sentence && !w.Overlaps(s) && mention.Among(w.Lower, words)
	})
}

// hedged reports whether the text denies, withdraws or qualifies what stands at a span.
func (r *reading) hedged(f *plan.Field, s span) bool {
	t := r.scanned
	from, to := t.Range(s)
	sentence := t.Words[from].Sentence
	if cue, ok := r.cueBefore(f, s); ok {
		from = cue
	}
	for i := from - 1; i >= 0 && t.Words[i].Sentence == sentence; i-- {
		if hedges(t.Words[i].Lower) && !f.Owns(t.Words[i].Lower) {
			return true
		}
		if !t.Words[i].Filler() || strings.Contains(t.Gap(i+1), ",") {
			break
		}
	}
	if to < len(t.Words) && t.Words[to].Lower == "or" {
		return true
	}
	return slices.ContainsFunc(t.Words, func(w mention.Word) bool {
		near := w.Sentence == sentence || w.Sentence == sentence+1
		return near && retracts(w.Lower) && !w.Overlaps(s) && (f.Kind != mention.ID || w.Sentence == sentence && w.Lower != "wrong" && w.Lower != "instead")
	})
}

// inUnit reports whether a number stands with the unit that the field asks for, and with no other.
func (r *reading) inUnit(f *plan.Field, s span) bool {
	next := r.contentAfter(s)
	switch {
	case f.Kind != mention.Number:
		return true
	case f.Unit != "":
		return mention.Akin(next, f.Unit)
	}
	return next == "" || f.Owns(next) || currencies(next) || f.InList && !scales(next)
}

var (
	scales     = mention.Set(`k m mn bn dozen pairs pair lakh crore cents pence`)
	currencies = mention.Set(`eur euro euros usd dollar dollars gbp chf`)
)

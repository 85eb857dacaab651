package extract

import (
	"fmt"
	"slices"
	"strings"

	"tandem/skills"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/extract/internal/plan"
	"tandem/skills/internal/material"
)

// Two weak models often agree on a wrong edge, a wrong field or a wrong null. So their agreement
// counts only where code sees no other way to read the text.
const (
	leastOdds    = 0.5
	rivalMargin  = 0.3  // of a prior score
	fieldMargin  = 0.05 // of a likeness
	nullLikeness = 0.3  // a left-over word this like a field may be its value
)

var code = skills.Reader{Role: skills.Parser}

// cover returns those who arrived at a slot's choice, and any reason to doubt it even so.
func (r *reading) cover(s *slot) (readers []skills.Reader, doubt string) {
	for _, role := range r.models.Readers() {
		if by, ok := r.agrees(s, role); ok {
			readers = append(readers, by)
		}
	}
	var byCode bool
	if s.choice.null() {
		byCode, doubt = r.judgeNull(s)
	} else {
		byCode, doubt = r.judgeValue(s)
	}
	if byCode {
		return append([]skills.Reader{code}, readers...), doubt
	}
	if doubt == "" && slices.ContainsFunc(s.votes, func(v vote) bool { return v.odds >= 0 && v.odds < leastOdds && v.by.Role == skills.Planner }) {
		doubt = "the planner was unsure of it"
	}
	return readers, doubt
}

// agrees reports whether a model, over all windows, gave the slot's choice and nothing else.
func (r *reading) agrees(s *slot, role skills.Role) (by skills.Reader, ok bool) {
	for _, v := range s.votes {
		switch {
		case v.role != role:
		case v.said == "":
			if s.choice.null() {
				by, ok = v.by, true
			}
		case len(v.places) > 0 && !s.choice.null() && r.isChoice(s, v.places[0]):
			by, ok = v.by, true
		default:
			return by, false
		}
	}
	return by, ok && !slices.Contains(s.missed, role)
}

func (r *reading) isChoice(s *slot, at span) bool {
	return strings.EqualFold(r.of(at), r.of(s.choice.Span)) || (s.Numeric || s.Date) && r.sameValue(s.Field, r.of(at), r.of(s.choice.Span))
}

// leftOver returns the whole mentions that no field has taken and that name no field.
func (r *reading) leftOver() (left []mention.Mention) {
	var taken []span
	values := map[string]bool{}
	for _, s := range r.slots {
		taken, values[strings.ToLower(r.of(s.choice.Span))] = append(taken, s.choice.Span), true
	}
	for _, l := range r.lists {
		for _, q := range l.best.quotes {
			taken, values[strings.ToLower(r.of(q.span))] = append(taken, q.span), true
		}
	}
	for _, m := range r.scanned.Mentions {
		from, to := r.scanned.Range(m.Span)
		unexplained := func(w mention.Word) bool {
			return !w.Filler() && !slices.ContainsFunc(taken, w.Overlaps) && (w.Capital() || !r.namesField(w.Lower))
		}
		if m.Whole && !values[strings.ToLower(r.of(m.Span))] && slices.ContainsFunc(r.scanned.Words[from:to], unexplained) {
			left = append(left, m)
		}
	}
	return left
}

func (r *reading) couldBe(m mention.Mention) string {
	return fmt.Sprintf("%q could also be meant", clip(r.of(m.Span)))
}

// judgeNull reports whether code too finds no value, and why there may be one after all.
func (r *reading) judgeNull(s *slot) (byCode bool, doubt string) {
	if len(r.skipped) > 0 {
		return false, "it may stand in a passage that was not read"
	}
	if len(s.pointed) > 0 {
		return false, r.couldBe(mention.Mention{Span: s.pointed[0]})
	}
	for _, v := range s.votes {
		if len(v.places) > 0 && !s.Kind.Shaped() && v.by.Role == skills.Planner {
			return false, r.couldBe(mention.Mention{Span: v.places[0]})
		}
	}
	for _, w := range r.scanned.Words {
		if s.Kind.Shaped() && !w.Filler() && !linksCue(w.Lower) && !mention.Among(w.Lower, s.Words) && r.isCued(s.Field, r.scanned.At(w.Span)) {
			return false, r.couldBe(mention.Mention{Span: w.Span})
		}
	}
	byCode = true
	for _, m := range r.leftOver() {
		suits := s.Kind >= mention.Number && r.suits(s.Field, m)
		switch {
		case s.Kind == mention.ID && suits && len(s.Qualifiers) > 0 && r.isAside(m.Span) && !r.sentenceHas(m.Span, s.Qualifiers):
		case suits:
			return false, r.couldBe(m)
		case s.Kind.Shaped():
		case m.Kind == mention.Name && s.Kind != mention.Number, m.Kind == mention.ID, r.likeness(s, m) >= nullLikeness,
			m.Kind == mention.Term && s.Kind < mention.Number && (r.crowded || s.Kind != mention.Phrase || r.likenesses[clip(r.of(m.Span))] == nil):
			return false, r.couldBe(m)
		case m.Kind == mention.Term:
			byCode = false
		}
	}
	// A value that another field took may belong to this one, or to both.
	for _, other := range r.slots {
		if c := other.choice; !c.null() && !slices.Contains(other.pointed, c.Span) && r.prior(s, c.Mention) > r.prior(other, c.Mention)-rivalMargin {
			return false, r.couldBe(c.Mention)
		}
	}
	return byCode, ""
}

// isCued reports whether a mention that lacks the field's shape is brought in as its value: "order number twelve".
func (r *reading) isCued(f *plan.Field, m mention.Mention) bool {
	cue, ok := r.cueBefore(f, m.Span)
	from, _ := r.scanned.Range(m.Span)
	names := func(w mention.Word) bool { return plan.KindOf(w.Lower) == f.Kind }
	return strings.HasSuffix(r.scanned.Gap(from), "#") && f.Kind == mention.ID ||
		ok && (m.Kind == mention.Number || m.Kind == mention.ID || strings.Contains(r.scanned.Gap(from), ":") || slices.ContainsFunc(r.scanned.Words[cue:from], names))
}

func (r *reading) isAside(s span) bool {
	part := r.part(s)
	return part == material.Signature || part == material.Footer || part == material.Header
}

// judgeValue reports whether code too arrives at the slot's value, and why another may be meant.
func (r *reading) judgeValue(s *slot) (byCode bool, doubt string) {
	c := s.choice
	for _, at := range s.pointed {
		if !r.isChoice(s, at) {
			return false, r.couldBe(mention.Mention{Span: at})
		}
	}
	byCode = len(s.pointed) > 0 && !slices.ContainsFunc(r.slots, func(o *slot) bool { return o != s && slices.Contains(o.pointed, c.Span) })
	switch part := r.part(c.Span); {
	case c.doubt != "":
		return byCode, c.doubt
	case s.Reworded:
		return byCode, "it is copied as written, and its description may ask for another form"
	case !r.inUnit(s.Field, c.Span):
		return byCode, "the number may be in another unit"
	case r.hedged(s.Field, c.Span), slices.ContainsFunc(s.pointed, func(at span) bool { return r.hedged(s.Field, at) }):
		return byCode, "the text may deny or qualify it"
	case part == material.Quoted, part == material.Footer:
		return byCode, "it stands in a quoted mail or a footer, which may be about something else"
	case len(r.skipped) > 0 && (!byCode || r.skippedCouldMatter(s.Field)):
		return byCode, "a passage that was not read may give another value"
	case len(s.Owners) > 0 && !r.sentenceHas(c.Span, s.Owners), part == material.Header && s.Kind == mention.Email:
		return byCode, "the text does not say whose it is"
	case s.Kind < mention.Number && r.runsOn(c.Span):
		return byCode, "it may carry on in the next line"
	case byCode:
		return true, r.twin(s)
	}
	return false, r.otherReading(s)
}

// twin looks for a left-over mention so like the value that the field's words may cover both.
func (r *reading) twin(s *slot) string {
	c := s.choice
	from, to := r.scanned.Range(c.Span)
	// A reply keeps its subject, whatever it is now about.
	inherited := !slices.ContainsFunc(s.pointed, func(at span) bool { return r.part(at) == material.Own })
	for _, m := range r.leftOver() {
		first, last := r.scanned.Range(m.Span)
		beside := first == to && r.scanned.Gap(to) == " " || last == from && r.scanned.Gap(from) == " "
		switch {
		case m.Overlaps(c.Span) && c.Kind != mention.Number,
			beside && first == to && s.Kind == mention.ID && m.Kind != mention.Term && m.Kind != mention.Time,
			beside && s.Kind == mention.Number && m.Kind == mention.Number,
			s.Kind == mention.ID && r.suits(s.Field, m) && m.Kind != mention.Name && !r.isAside(m.Span) && (m.End-m.Start == c.End-c.Start || m.Kind == c.Kind && (inherited || r.unnamed(first))),
			s.Kind >= mention.Number && m.Kind == c.Kind && r.suits(s.Field, m) && first > from && first-to <= 1 && r.scanned.Words[first].Sentence == r.scanned.Words[from].Sentence:
			return r.couldBe(m)
		}
	}
	return ""
}

// unnamed reports whether nothing before a word says what it is, as "invoice" would.
func (r *reading) unnamed(word int) bool {
	words := r.scanned.Words
	return word == 0 || words[word-1].Sentence != words[word].Sentence || words[word-1].Filler()
}

// otherReading says how a value that only models vouch for could be wrong.
func (r *reading) otherReading(s *slot) string {
	c := s.choice
	unsaid := func(word string) bool { return !r.sentenceHas(c.Span, []string{word}) }
	switch {
	case !c.Whole:
		return "code cannot tell where it starts and ends"
	case s.Kind == mention.ID, s.Kind >= mention.Number && !r.suits(s.Field, c.Mention),
		s.Kind >= mention.Number && slices.ContainsFunc(s.Qualifiers, unsaid):
		return "nothing in the text says that it is the " + strings.Join(plan.Words(key(s.Field)), " ")
	case r.fit(s.Field, c.Mention) < 0:
		return "it does not look like a value of this field"
	}
	for _, other := range r.slots {
		alike := other.Kind == s.Kind && s.Kind >= mention.Number
		if other != s && !alike && r.fit(other.Field, c.Mention) >= r.fit(s.Field, c.Mention) && r.likeness(other, c.Mention) > r.likeness(s, c.Mention)+fieldMargin ||
			other != s && alike && len(other.pointed) == 0 && !other.choice.null() && !r.sentenceHas(c.Span, s.Qualifiers) {
			return "it could also be the value of " + other.Title()
		}
	}
	for _, m := range r.leftOver() {
		joined := slices.ContainsFunc(r.scanned.Mentions, func(j mention.Mention) bool { return j.Holds(m.Span) && j.Holds(c.Span) })
		if joined && (m.Kind != mention.Term || c.Kind == mention.Term) || m.Kind == c.Kind && (m.Kind != mention.Term || r.likeness(s, m) > r.likeness(s, c.Mention)-fieldMargin) {
			return r.couldBe(m)
		}
	}
	return ""
}

package extract

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/extract/internal/plan"
)

// coverList returns those who arrived at a list's items, and any reason to doubt them even so.
func (r *reading) coverList(l *list) (readers []skills.Reader, doubt string) {
	for _, read := range l.readings {
		if len(read.doubts) == 0 && jsonobj.Equal(array(read.items), array(l.best.items)) {
			readers = append(readers, read.by)
		}
	}
	switch {
	case len(l.best.doubts) > 0:
		return readers, l.best.doubts[0]
	case len(r.skipped) > 0:
		return readers, "more items may stand in passages that were not read"
	case len(l.best.items) == 0 && !l.Item.Kind.Shaped():
		return readers, "code cannot tell that the text holds no item"
	}
	if doubt = r.doubtItems(l); doubt == "" {
		doubt = r.doubtRest(l)
	}
	if l.Item.Kind.Shaped() && l.Item.Kind != mention.ID && !slices.ContainsFunc(l.Item.Qualifiers, func(w string) bool { return plan.KindOf(strings.TrimSuffix(w, "s")) != l.Item.Kind }) && len(l.Item.Hints) == 0 {
		readers = append([]skills.Reader{code}, readers...) // with no doubt, these are all the mentions of their kind
	}
	return readers, doubt
}

// doubtItems looks for an item that is cut badly, denied, or made of parts of others.
func (r *reading) doubtItems(l *list) string {
	for _, q := range l.best.quotes {
		m := r.scanned.At(q.span)
		before := func(o quote) bool { return o.item < q.item && o.End > q.Start }
		taken := func(s *slot) bool { return s.choice.Overlaps(q.span) }
		switch {
		case !m.Whole:
			return fmt.Sprintf("code cannot tell where %q starts and ends", clip(r.of(q.span)))
		case r.hedged(q.field, q.span), !r.inUnit(q.field, q.span), q.field.Reworded, slices.ContainsFunc(r.slots, taken),
			r.fit(q.field, m) < -0.1, m.Kind != r.scanned.At(firstOf(l, q.field)).Kind, l.Item.Way != plan.Object && r.sentenceOf(q.span) != r.sentenceOf(l.best.quotes[0].span) && !r.ownLine(q.span) && !m.Kind.Shaped():
			return fmt.Sprintf("%q may not belong in it", clip(r.of(q.span)))
		case l.Item.Way == plan.Object && slices.ContainsFunc(l.best.quotes, before):
			return fmt.Sprintf("%q may belong to another item", clip(r.of(q.span)))
		}
	}
	return ""
}

func firstOf(l *list, f *plan.Field) span {
	return l.best.quotes[slices.IndexFunc(l.best.quotes, func(q quote) bool { return q.field == f })].span
}

func (r *reading) sentenceOf(s span) int {
	from, _ := r.scanned.Range(s)
	return r.scanned.Words[from].Sentence
}

func (r *reading) ownLine(s span) bool {
	from, to := r.scanned.Range(s)
	return strings.Contains(r.scanned.Gap(from), "\n") && strings.Contains(r.scanned.Gap(to), "\n")
}

// doubtRest looks for what the text holds besides the items that is like a part of one.
func (r *reading) doubtRest(l *list) string {
	for _, m := range r.leftOver() {
		like := func(q quote) bool {
			return r.scanned.At(q.span).Kind == m.Kind && (m.Kind != mention.Term || m.Start > q.Start || r.sentenceOf(m.Span) != r.sentenceOf(q.span) || r.enumerated(m.Span))
		}
		wanted := func(f *plan.Field) bool {
			used := slices.ContainsFunc(l.best.quotes, func(q quote) bool { return q.field == f })
			return f.Kind >= mention.Name && r.suits(f, m) || f.Kind < mention.Number && !used
		}
		if slices.ContainsFunc(l.best.quotes, like) || slices.ContainsFunc(l.Item.Leaves(), wanted) {
			return fmt.Sprintf("%q may belong in it too", clip(r.of(m.Span)))
		}
	}
	return ""
}

// enumerated reports whether a comma or "and" follows a span.
func (r *reading) enumerated(s span) bool {
	_, to := r.scanned.Range(s)
	return strings.ContainsAny(r.scanned.Gap(to), ",;&") || to < len(r.scanned.Words) && r.scanned.Words[to].Lower == "and"
}

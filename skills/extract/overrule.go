package extract

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/internal/material"
)

// A message holds the ids of many things, and models copy one of them rather than say that there is none.
// So code has the last word on an id that it can see to be another. Nobody confirms what it
// puts in its place, so that is never verified.

// oneRemark is the most bytes of a text that is too short to stray from its point.
const oneRemark = 160

var (
	isReply  = lazy.Regexp(`(?i)^\s*(?:re|aw|sv):`)
	excludes = lazy.Regexp(`(?i)\b(?:not|never|except|rather than|other than)\b[^.;]*`)

	saysID  = mention.Set(`number no nr num id ref reference code`)
	phoning = strings.Fields(`phone telephone tel mobile cell call ring text sms whatsapp fax`)

	// numbered holds things that have ids. Those in one string may be names of the same thing.
	numbered = []string{
		"order purchase po booking reservation confirmation", "invoice bill receipt", "ticket case incident issue claim complaint",
		"customer client account member membership user", "tracking parcel shipment consignment waybill", "serial sn imei device",
		"model product item part article sku", "payment transaction transfer", "voucher coupon promo", "contract policy",
		"phone telephone tel mobile fax ext extension", "error fault", "version firmware build", "vat tax", "card", "postcode zip",
	}
)

// overrule replaces the ids that the text gives to something else, or that its sender has moved on from.
func (r *reading) overrule() {
	for _, s := range r.slots {
		if s.Kind != mention.ID || s.choice.null() {
			continue
		}
		named := r.namedIDs(s)
		own := slices.DeleteFunc(slices.Clone(named), func(o option) bool { return r.part(o.Span) != material.Own })
		isChoice := func(o option) bool { return r.isChoice(s, o.Span) }
		why := r.whyAnother(s)
		switch {
		case len(own) > 0 && !slices.ContainsFunc(own, isChoice) && r.isInherited(s.choice.Span):
			s.giveWay(own[0], r.of(s.choice.Span), "comes from an earlier mail, and the sender's own words name another")
		case why == "" || slices.ContainsFunc(s.pointed, func(at span) bool { return r.isChoice(s, at) }) || slices.ContainsFunc(named, isChoice):
		case len(named) > 0:
			s.giveWay(append(own, named...)[0], r.of(s.choice.Span), why)
		case s.Nullable() || !s.Required:
			s.giveWay(option{}, r.of(s.choice.Span), why)
		}
	}
}

func (s *slot) giveWay(to option, passedOver, why string) {
	s.choice, s.overruled = to, fmt.Sprintf("%q was passed over, since it %s", clip(passedOver), why)
}

// namedIDs returns the ids that follow the field's name and that are neither denied nor taken by another field.
func (r *reading) namedIDs(s *slot) (named []option) {
	for _, m := range r.scanned.Mentions {
		if !r.suits(s.Field, m) || !slices.Contains(s.pointed, m.Span) && !r.inApposition(s, m) || r.hedgedInClause(s, m.Span) {
			continue
		}
		taken := slices.ContainsFunc(r.slots, func(other *slot) bool { return other != s && other.choice.Overlaps(m.Span) })
		if o := (option{Mention: m, conversion: r.convert(s.Field, r.of(m.Span))}); !taken && !o.null() {
			named = append(named, o)
		}
	}
	return named
}

// hedgedInClause is hedged, but for the other clauses of the sentence, which may take back something else.
func (r *reading) hedgedInClause(s *slot, at span) bool {
	before, after := r.around(at)
	qualifies := func(word string) bool { return hedges(word) || retracts(word) }
	return r.hedged(s.Field, at) && slices.ContainsFunc(strings.Fields(strings.ToLower(before+" "+after)), qualifies)
}

// inApposition reports whether only a comma parts an id from the field's name, as in "my booking, 4471, is late".
func (r *reading) inApposition(s *slot, m mention.Mention) bool {
	from, _ := r.scanned.Range(m.Span)
	return from > 0 && m.Kind != mention.Name && strings.TrimRight(r.scanned.Gap(from), " #") == "," &&
		slices.Contains(s.Qualifiers, r.scanned.Words[from-1].Lower) && !r.isQuantity(s.Field, m, from-1)
}

// isInherited reports whether a span stands in a quoted mail, or in the subject that a reply keeps.
func (r *reading) isInherited(at span) bool {
	in := r.sourceAt(at.Start)
	for _, section := range in.sections {
		if at.Start-in.material.Start < section.End {
			return section.Part == material.Quoted || section.Part == material.Subject && isReply().MatchString(section.Of(r.of(in.material)))
		}
	}
	return false
}

// whyAnother says what shows a slot's choice to be the id of something else, if anything does.
func (r *reading) whyAnother(s *slot) string {
	c := s.choice
	if len(s.Qualifiers) == 0 {
		return "" // a bare "id" or "reference" may be that of anything
	}
	name := r.nameBefore(c.Span)
	isPhone := func(m mention.Mention) bool { return m.Kind == mention.Phone && m.Holds(c.Span) }
	switch {
	case name != "" && s.goesBy(name):
	case name != "":
		return fmt.Sprintf("follows the word %q", name)
	case r.sentenceHas(c.Span, s.Qualifiers):
	case r.isAside(c.Span):
		return "stands in a signature, a header or a footer"
	case r.inOneRemark(c.Span) && !r.sentenceHas(c.Span, phoning): // ids come in groups of digits too
	case !s.Patterned && slices.ContainsFunc(r.scanned.Mentions, isPhone):
		return "looks like a phone number"
	}
	return ""
}

func (r *reading) inOneRemark(at span) bool {
	in := r.sourceAt(at.Start)
	return len(in.sections) < 2 && in.material.End-in.material.Start <= oneRemark
}

// nameBefore returns the thing whose id a span is said to be: "invoice" for "invoice 17", "job" for "job ref. 17".
func (r *reading) nameBefore(at span) string {
	words := r.scanned.Words
	from, _ := r.scanned.Range(at)
	calledID := false
	for i := from - 1; i >= 0 && !strings.ContainsAny(r.scanned.Gap(i+1), ",;\n"); i-- {
		switch w := words[i]; {
		case linksCue(w.Lower):
			calledID = calledID || saysID(w.Lower)
		case namesOf(w.Lower) != nil:
			return w.Lower
		case calledID && !w.Filler() && i > 0 && w.Sentence == words[i-1].Sentence && words[i-1].Filler():
			return w.Lower
		default:
			return ""
		}
	}
	return ""
}

// namesOf returns the names of the numbered thing that a word names, if it does.
func namesOf(word string) []string {
	for _, thing := range numbered {
		if names := strings.Fields(thing); slices.Contains(names, word) {
			return names
		}
	}
	return nil
}

// goesBy reports whether the field's name or description speaks of a thing, other than to rule it out.
func (s *slot) goesBy(name string) bool {
	own := strings.Fields(material.Words(s.Name + " " + excludes().ReplaceAllString(s.Description, " ")))
	return mention.Among(name, own) || slices.ContainsFunc(namesOf(name), func(alias string) bool { return mention.Among(alias, s.Qualifiers) })
}

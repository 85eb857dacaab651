package extract

import (
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/skills/extract/internal/mention"
)

var (
	believed = lazy.Regexp(`(?i)\b(?:think|thought|believed?|guess|suppose[ds]?|assumed?|probably|possibly|might)\b`)
	masked   = lazy.Regexp(`(?:[*•]{3}|\.\.\.|…) ?$`)
	goesOn   = lazy.Regexp(`^(?:\.\.\.|…|\*{3}| ?/ ?\d)`)

	// sameThing holds words that may stand before a thing's name and leave it that thing.
	sameThing = mention.Set(`recent latest current new own online whole entire full`)
	otherOne  = mention.Set(`another other others second next different`)
	actsOn    = mention.Set(`track refund resend confirm exchange replace deliver redeliver amend hold paid sent bought back re fw fwd`)
	subjects  = mention.Set(`i we you they he she to please not never just have has had did can could will would i've we've i'd haven't didn't can't`)
	compares  = mention.Set(`like unlike besides since after following apart aside`)
)

// doubtID looks for an id that is partial, or is of another thing than the one that the text is about.
func (r *reading) doubtID(s *slot) string {
	c, words := s.choice, r.scanned.Words
	switch {
	case masked().MatchString(r.text[max(0, c.Start-nearby):c.Start]), goesOn().MatchString(r.text[c.End:]):
		return "the text may give only a part of it"
	case believed().MatchString(r.text[r.sentence(c.Span).Start:c.Start]):
		return "the writer is not sure of it"
	}
	for i := 1; i < len(words); i++ {
		if otherOne(words[i-1].Lower) && mention.Among(words[i].Lower, s.Qualifiers) && !r.isAside(words[i].Span) {
			return "the text also speaks of another"
		}
	}
	if cue, cued := r.cueBefore(s.Field, c.Span); cued {
		return r.doubtNameOfID(s, cue)
	}
	return ""
}

// doubtNameOfID looks at what stands before the field's name: "my sister's order", "money order", "unlike order".
func (r *reading) doubtNameOfID(s *slot, cue int) string {
	words := r.scanned.Words
	start := cue
	for start > 0 && r.scanned.Gap(start) == " " {
		start--
	}
	lead := slices.DeleteFunc(slices.Clone(words[start:cue]), func(w mention.Word) bool {
		word := strings.TrimSuffix(w.Lower, "'s")
		return s.Owns(word) || mention.Among(word, s.Owners) || sameThing(word)
	})
	back := func(n int) string {
		if n > len(lead) {
			return ""
		}
		return lead[len(lead)-n].Lower
	}
	if last := back(1); last != "" && !lead[len(lead)-1].Filler() && !mention.IsFunctionWord(last) && !compares(last) {
		inflected := strings.HasSuffix(last, "ed") || strings.HasSuffix(last, "ing")
		if isVerb := subjects(back(2)) || !determiner(back(2)) && (inflected || actsOn(last)); !isVerb {
			return "the text gives it under another name"
		}
	}
	n := 1
	if determiner(back(n)) {
		n++
	}
	from, _ := r.scanned.Range(s.choice.Span)
	stated := slices.ContainsFunc(words[cue:from], func(w mention.Word) bool { return copula(w.Lower) })
	switch word, earlier := back(n), back(n+1); {
	case stated && word == "of" && !linksCue(earlier):
		return "the text may give only a part of it"
	case compares(word) && earlier != "would" && !strings.HasSuffix(earlier, "'d"), word == "from" && compares(earlier):
		return "the text may name it only for comparison"
	}
	return ""
}

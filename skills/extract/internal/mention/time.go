package mention

import (
	"strings"
	"time"

	"tandem/internal/lazy"
	"tandem/internal/when"
)

var (
	numericDate = lazy.Regexp(`^(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{4}))$`)
	yearOrEra   = lazy.Regexp(`^(?:(?:1[6-9]|20)\d\d|\d{0,2}\d0'?s|(?:twen|thir|fou?r|fif|six|seven|eigh|nine)ties)$`)
)

// findTimes notes where each date, time and period of a span ends, by the word that it starts at.
func (t *Text) findTimes(within Span) {
	// Only the extent of a phrase is used, so any present will do.
	present := when.Context{Now: time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)}
	for _, phrase := range when.Find(t.Of(within), present) {
		from, to := t.Range(Span{within.Start + phrase.Start, within.Start + phrase.End})
		if phrase.Kind == when.Duration || from >= to || t.Words[from].Start < within.Start+phrase.Start || t.Words[to-1].End > within.Start+phrase.End {
			continue
		}
		for from < to-1 && leadsTime(t.Words[from].Lower) {
			from++
		}
		t.times[from] = to
	}
}

var leadsTime = Set(`on at the`)

// timeEnd returns the word after the date, time or period that starts at word i, or i if none does.
func (t *Text) timeEnd(i int) int {
	if end, ok := t.times[i]; ok {
		return end
	}
	if yearOrEra().MatchString(t.Words[i].Lower) && !currency().MatchString(t.Gap(i)) {
		return i + 1
	}
	return i
}

func (t *Text) takeTime(i int) int {
	end := t.timeEnd(i)
	if end == i {
		return i
	}
	s := t.span(i, end)
	if strings.HasSuffix(t.Words[end-1].Lower, ".m") && strings.HasPrefix(t.Text[s.End:], ".") {
		s.End++
	}
	t.add(s, Time, true)
	return end
}

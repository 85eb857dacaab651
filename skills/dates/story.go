package dates

import (
	"slices"
	"strings"

	"tandem/internal/numword"
	"tandem/internal/when"
)

// This file guesses the present from a story that the premise grammar does not cover.

var (
	verdict     = caseBlind(`\b(\pL+) (?:is|was) (right|correct|wrong|mistaken|incorrect)\b`)
	anniversary = caseBlind(`\b(?:anniversary|birthday|jubilee|turns|turned|years? old)\b`)
	recurrence  = caseBlind(`\b(?:every|each) (other )?((?:\w+ )??(?:day|week|fortnight|month|year)s?)\b|\b(daily|weekly|fortnightly|monthly|yearly|annual)`)
	dayFirstIn  = caseBlind(`\b(?:uk|britain|british|england|europe|european|australia|india)\b|\bday (?:comes )?(?:first|before the month)`)

	namedYears = map[string]int{"silver": 25, "pearl": 30, "ruby": 40, "golden": 50, "diamond": 60, "platinum": 70, "centenary": 100}
	intervals  = map[string]string{"daily": "day", "weekly": "week", "fortnightly": "fortnight", "monthly": "month", "yearly": "year", "annual": "year"}
)

func (s *sketch) story() string { return s.text[:s.question.start] + s.text[s.question.end:] }

func (s *sketch) tellsPresent() bool {
	return hasWord(s.story(), "today now yesterday tomorrow tonight ago passed elapsed currently current")
}

// anchors returns the dates and times outside the question that do not hang on the present.
func (s *sketch) anchors() []when.Phrase {
	return s.where(func(p when.Phrase) bool { return isPoint(p) && !p.FromNow && !s.question.holds(p) })
}

// likeliest picks the date that a story stands by. A model breaks a tie.
func (s *sketch) likeliest(anchors []when.Phrase, what string) when.Phrase {
	var best []when.Phrase
	for _, p := range anchors {
		switch {
		case len(best) == 0 || s.credit(p) > s.credit(best[0]):
			best = []when.Phrase{p}
		case s.credit(p) == s.credit(best[0]) && !slices.ContainsFunc(best, func(b when.Phrase) bool { return b.Time.Equal(p.Time) }):
			best = append(best, p)
		}
	}
	if len(best) == 1 {
		return best[0]
	}
	options := make([]string, len(best))
	for i, p := range best {
		options[i] = p.Text
	}
	return best[s.choose(what, options)]
}

// credit scores how far the story vouches for a date.
func (s *sketch) credit(p when.Phrase) (score int) {
	clause := s.clauseOf(p)
	for _, cue := range []struct {
		holds  bool
		points int
	}{
		{p.Err != nil, -20},
		{hasWord(clause, "not t never cannot"), -8},
		{hasWord(clause, "thought thinks think believes believed says said claims assumed mistakenly wrongly"), -6},
		{hasWord(clause, "actually fact really truth"), 6},
		{p.Kind == when.TimeOfDay || namesWeekday(p.Text) && p.Floating && !p.Literal, -5},
		{hasWord(clause, "today now yesterday tomorrow"), 3},
		{p.Relative && !p.Floating, -4},
		{!p.Floating, 1},
	} {
		if cue.holds {
			score += cue.points
		}
	}
	for _, m := range verdict().FindAllStringSubmatch(s.story(), -1) {
		if hasWord(clause, strings.ToLower(m[1])) {
			if score += 10; !hasWord(m[2], "right correct") {
				score -= 20
			}
		}
	}
	return score
}

// present returns a phrase for the story's today, or nothing if it has no date.
func (s *sketch) present() string {
	anchors := s.anchors()
	if len(anchors) == 0 {
		return ""
	}
	anchor := s.likeliest(anchors, "Which date does the text tie to today?")
	return s.sinceAnchor(anchor).From(s.completed(anchor))
}

// completed gives a date the month or year that the story states elsewhere.
func (s *sketch) completed(p when.Phrase) string {
	if !p.Floating {
		return p.Text
	}
	var longer []string
	for _, period := range s.where(func(q when.Phrase) bool { return q.Kind == when.Period && !q.Relative }) {
		longer = append(longer, p.Text+" of "+period.Text)
	}
	if stated := year.FindString(s.story()); stated != "" {
		longer = append(longer, p.Text+" "+stated)
	}
	for _, text := range longer {
		if whole, ok := s.point(text); ok && !whole.Floating {
			return text
		}
	}
	return p.Text
}

// sinceAnchor returns how far the present lies after the anchor.
func (s *sketch) sinceAnchor(anchor when.Phrase) when.Length {
	link, linked := s.nearestLink(anchor)
	var back when.Length // from the day that the story speaks of to today
	if linked {
		back = link.Length.Times(-1)
	}
	if n := s.yearsCelebrated(); n > 0 {
		back.Months += 12 * n
		return back
	}
	if rounds, ok := s.repeated(); ok {
		return rounds.Plus(back)
	}
	for _, p := range s.phrases { // "Three weeks later, it is today" counts on from the anchor
		if p.FromNow && hasWord(p.Text, "later") && !s.question.holds(p) && !hasWord(s.clauseOf(anchor), "today now") && linked && s.clauseOf(p) == s.clauseOf(link) {
			return p.Length.Plus(back)
		}
	}
	for _, p := range s.where(func(p when.Phrase) bool { return p.Kind == when.Duration && !s.question.holds(p) }) {
		switch clause := s.clauseOf(p); {
		case hasWord(clause, "forward advanced") && linked:
			return p.Length.Times(-1).Plus(back)
		case hasWord(clause, "passed elapsed since delayed postponed pushed"), hasWord(clause, "been") && hasWord(s.around(p), "for been"):
			return p.Length.Plus(back)
		}
	}
	return back
}

// nearestLink returns the word such as "tomorrow" that says when the anchor is.
func (s *sketch) nearestLink(anchor when.Phrase) (link when.Phrase, found bool) {
	least := 0
	for _, p := range s.phrases {
		if p.Kind == when.DateTime && !p.FromNow { // "tomorrow at 9" is still tomorrow
			for _, word := range wordsOf(p.Text) {
				if day, ok := s.point(word); ok && day.FromNow {
					p.FromNow, p.Length = true, day.Length
				}
			}
		}
		if !p.FromNow || s.question.holds(p) || hasWord(p.Text, "later earlier afterwards") {
			continue
		}
		distance := max(p.Start-anchor.End, anchor.Start-p.End)
		if s.clauseOf(p) != s.clauseOf(anchor) {
			distance += len(s.text)
		}
		if hasWord(s.around(p), "like") {
			distance += 2 * len(s.text) // "it feels like yesterday"
		}
		if !found || distance < least {
			link, least, found = p, distance, true
		}
	}
	return link, found
}

// numbersIn returns the whole numbers of a clause that belong to no date.
func (s *sketch) numbersIn(clause span) (numbers []numword.Number) {
	for _, n := range numword.Find(clause.of(s.text)) {
		at := clause.start + n.Start
		dated := slices.ContainsFunc(s.phrases, func(p when.Phrase) bool { return p.Kind != when.Duration && p.Start <= at && at < p.End })
		if size, _ := n.Value.Float64(); !dated && n.Value.IsInt() && size > 0 && size < 1000 && at < s.question.start {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// yearsCelebrated returns the number of the story's birthday or anniversary, or 0.
func (s *sketch) yearsCelebrated() int {
	for _, clause := range s.clauses {
		if text := clause.of(s.text); clause.start < s.question.start && anniversary().MatchString(text) {
			for _, word := range wordsOf(text) {
				if namedYears[word] > 0 {
					return namedYears[word]
				}
			}
			if numbers := s.numbersIn(clause); len(numbers) > 0 {
				return int(numbers[0].Value.Num().Int64())
			}
		}
	}
	return 0
}

// repeated returns the time from the first to the nth of something that happens every so often.
func (s *sketch) repeated() (when.Length, bool) {
	m := recurrence().FindStringSubmatch(s.story())
	if m == nil {
		return when.Length{}, false
	}
	interval, ok := s.is(when.Duration, m[2])
	if !ok {
		interval, ok = s.is(when.Duration, "1 "+m[2]+intervals[strings.ToLower(m[3])])
	}
	if m[1] != "" {
		interval.Length = interval.Length.Times(2)
	}
	for _, clause := range s.clauses {
		for _, n := range s.numbersIn(clause) {
			if n.Kind == numword.Ordinal && hasWord(clause.of(s.text), "today now yesterday tomorrow") {
				return interval.Length.Times(int(n.Value.Num().Int64()) - 1), ok
			}
		}
	}
	return when.Length{}, false
}

package dates

import (
	"slices"
	"strings"

	"tandem/internal/when"
)

// A place is a zone as a question names it: "in Tokyo", "from London", "to UTC".
type place struct {
	link, name string
	leads      bool // nothing of the time stands before it
}

const maxZoneWords = 4

func (p parser) isZone(name string) bool {
	_, ok := when.LookupZone(name, p.ctx)
	return ok
}

// takeZones returns text without the zones that a preposition introduces.
func (p parser) takeZones(text string) (rest string, places []place) {
	var kept []string
	words := strings.Fields(text)
	for i := 0; i < len(words); i++ {
		link, n := strings.ToLower(words[i]), 0
		if slices.Contains([]string{"in", "to", "into", "from"}, link) {
			n = min(maxZoneWords, len(words)-i-1)
		}
		for n > 0 && !p.isZone(trimMarks(strings.Join(words[i+1:i+1+n], " "))) {
			n--
		}
		// "From Easter" is a day, though there is an island of that name.
		if name := trimMarks(strings.Join(words[i+1:i+1+n], " ")); n > 0 && !strings.EqualFold(name, "easter") {
			places = append(places, place{link, name, len(kept) == 0})
			i += n
		} else {
			kept = append(kept, words[i])
		}
	}
	return strings.Join(kept, " "), places
}

// placeZones decides which zone the phrase is in and which is asked for.
func placeZones(f *form, phrase when.Phrase, places []place) bool {
	switch {
	case len(places) == 0:
		return true
	case len(places) == 1 && !hasClock(phrase):
		f.FromZone = places[0].name // "what is the date tomorrow in Auckland"
		return places[0].link == "in" && phrase.FromNow
	case len(places) == 1:
		f.Zone = places[0].name
		return places[0].link != "from"
	case len(places) > 2 || phrase.Zoned || !hasClock(phrase):
		return false
	}
	from, to := places[0], places[1]
	if from.leads {
		from, to = to, from
	}
	f.FromZone, f.Zone = from.name, to.name
	return !from.leads && (from.link == "in" || from.link == "from") && to.link != "from"
}

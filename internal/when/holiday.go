package when

import (
	"slices"
	"strings"
	"sync"
	"time"
)

// A holiday is a fixed date, the nth weekday of a month, or Easter, moved by some days.
type holiday struct {
	names   string     // separated by commas
	month   time.Month // 0 for Easter
	day     int
	nth     int // negative from the month's end
	weekday time.Weekday
	plus    int

	// regions, if set, are where it falls so. Elsewhere the name means another day, and the
	// first entry of that name is an assumption.
	regions string
}

var holidays = sync.OnceValue(func() map[string][]holiday {
	byName := map[string][]holiday{}
	for _, h := range []holiday{
		{names: "new years day,new year day,new years,new year", month: 1, day: 1},
		{names: "new years eve,new year eve,hogmanay", month: 12, day: 31},
		{names: "christmas,christmas day,xmas,xmas day", month: 12, day: 25},
		{names: "christmas eve,xmas eve", month: 12, day: 24},
		{names: "boxing day", month: 12, day: 26},
		{names: "epiphany", month: 1, day: 6},
		{names: "australia day", month: 1, day: 26},
		{names: "groundhog day", month: 2, day: 2},
		{names: "valentines day,valentine day,valentines,st valentines day", month: 2, day: 14},
		{names: "leap day", month: 2, day: 29},
		{names: "international womens day", month: 3, day: 8},
		{names: "pi day", month: 3, day: 14},
		{names: "st patricks day,saint patricks day,st patrick day", month: 3, day: 17},
		{names: "april fools day,april fools", month: 4, day: 1},
		{names: "earth day", month: 4, day: 22},
		{names: "st georges day,saint georges day", month: 4, day: 23},
		{names: "anzac day", month: 4, day: 25},
		{names: "may day,international workers day", month: 5, day: 1},
		{names: "cinco de mayo", month: 5, day: 5},
		{names: "juneteenth", month: 6, day: 19},
		{names: "canada day", month: 7, day: 1},
		{names: "independence day", month: 7, day: 4, regions: "US"},
		{names: "independence day", month: 8, day: 15, regions: "IN"},
		{names: "bastille day", month: 7, day: 14},
		{names: "halloween", month: 10, day: 31},
		{names: "all saints day", month: 11, day: 1},
		{names: "all souls day", month: 11, day: 2},
		{names: "bonfire night,guy fawkes night,guy fawkes day", month: 11, day: 5},
		{names: "veterans day,remembrance day,armistice day", month: 11, day: 11},

		{names: "martin luther king day,martin luther king jr day,mlk day", month: 1, nth: 3, weekday: time.Monday},
		{names: "presidents day,washingtons birthday", month: 2, nth: 3, weekday: time.Monday},
		{names: "mothers day", month: 5, nth: 2, regions: "US CA AU NZ IN DE"},
		{names: "mothers day", plus: -21, regions: "GB IE"},
		{names: "memorial day", month: 5, nth: -1, weekday: time.Monday},
		{names: "fathers day", month: 6, nth: 3, regions: "US CA GB IE IN"},
		{names: "fathers day", month: 9, nth: 1, regions: "AU NZ"},
		{names: "labor day", month: 9, nth: 1, weekday: time.Monday},
		{names: "labour day", month: 9, nth: 1, weekday: time.Monday, regions: "CA"},
		{names: "labour day", month: 5, day: 1, regions: "DE FR IT ES IN SG"},
		{names: "columbus day,indigenous peoples day", month: 10, nth: 2, weekday: time.Monday},
		{names: "thanksgiving,thanksgiving day", month: 11, nth: 4, weekday: time.Thursday, regions: "US"},
		{names: "thanksgiving,thanksgiving day", month: 10, nth: 2, weekday: time.Monday, regions: "CA"},
		{names: "us thanksgiving,american thanksgiving", month: 11, nth: 4, weekday: time.Thursday},
		{names: "canadian thanksgiving", month: 10, nth: 2, weekday: time.Monday},
		{names: "black friday", month: 11, nth: 4, weekday: time.Thursday, plus: 1},
		{names: "cyber monday", month: 11, nth: 4, weekday: time.Thursday, plus: 4},

		{names: "shrove tuesday,mardi gras,pancake day", plus: -47},
		{names: "ash wednesday", plus: -46},
		{names: "mothering sunday", plus: -21},
		{names: "palm sunday", plus: -7},
		{names: "maundy thursday", plus: -3},
		{names: "good friday", plus: -2},
		{names: "holy saturday", plus: -1},
		{names: "easter,easter sunday,easter day"},
		{names: "easter monday", plus: 1},
		{names: "ascension day", plus: 39},
		{names: "pentecost,whit sunday,whitsun", plus: 49},
		{names: "whit monday", plus: 50},
	} {
		for name := range strings.SplitSeq(h.names, ",") {
			byName[name] = append(byName[name], h)
		}
	}
	return byName
})

// weekdayRulesSince is the year from which the American holidays have fallen as they do now.
const weekdayRulesSince = 1971

func (h holiday) in(year int) value {
	v := value{kind: Date}
	switch {
	case h.month == 0:
		v.move(step{op: toEaster, n: year})
		v.notes = []string{"Easter is that of the Western churches"}
	case h.nth == 0:
		return exactDate(year, h.month, h.day)
	default:
		if v.day = date(year, h.month, 0); h.nth < 0 {
			v.day = date(year, h.month+1, 1)
		}
		if v.seek(h.weekday, h.nth); year < weekdayRulesSince {
			v.assume("today's rule for the holiday was applied to %d", year)
		}
	}
	v.addDays(h.plus)
	return v
}

// holidayName reads the longest name of a holiday.
func (c *cursor) holidayName() (name string, found []holiday) {
	words, end := "", c.i
	for i := c.i; i < c.i+6 && (c.at(i).kind == word || i > c.i && (c.at(i).text == "'" || c.at(i).text == ".")); i++ {
		if c.at(i).kind != word {
			if before := c.at(i - 1).text; c.at(i).text == "." && before != "st" && before != "jr" {
				break
			}
			continue
		}
		words = strings.TrimSpace(words + " " + c.at(i).text)
		if h, ok := holidays()[words]; ok {
			name, found, end = words, h, i+1
		}
	}
	c.i = end
	return name, found
}

func (c *cursor) holiday() (value, bool) {
	start := c.i
	c.take("the")
	which, qualified := c.which()
	ofYear := qualified && c.take("years")
	foreign := slices.Contains([]string{"chinese", "lunar", "jewish", "islamic", "persian", "orthodox", "greek", "russian"}, c.at(c.i-1).text)
	name, variants := c.holidayName()
	if variants == nil || foreign {
		return value{}, false
	}
	local := slices.IndexFunc(variants, func(h holiday) bool {
		return h.regions == "" || slices.Contains(strings.Fields(h.regions), c.ctx.region())
	})
	h := variants[max(local, 0)]
	var v value
	switch {
	case ofYear:
		v = h.in(c.today.Year() + which)
		v.relative = true
	case qualified:
		v = c.recurring(start, which, h.in)
	default:
		v = c.inYear(start, false, h.in)
	}
	if local < 0 {
		v.assume("%q was taken as it falls in %s; set a locale to choose", name, h.regions[:2])
	}
	return v, true
}

package calculator

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/internal/numword"
)

// dimensions lists the units of each dimension, with their spellings. Any spelling may take an "s".
// One that ends in a full stop is also an everyday word or letter, and counts only where a unit is expected.
var dimensions = []string{
	"millisecond ms.|second. seconds sec s.|minute min.|hour hourly hr h. mph kph|day daily|week weekly|fortnight|month monthly|" +
		"year yearly annual annually annum yr|decade|century centuries",
	"millimetre millimeter mm|centimetre centimeter cm|metre meter m.|kilometre kilometer km kph|inch inches|" +
		"foot. feet ft|yard. yd|mile mi. mph",
	"milligram mg|gram gramme g.|kilogram kilo kg|tonne|ton|ounce oz|pound lb|stone.",
	"millilitre milliliter ml|centilitre centiliter cl.|litre liter l.|teaspoon tsp|tablespoon tbsp|cup.|pint|quart|gallon gal.",
	"dollar buck $|cent ¢|euro €|£|penny pennies pence p.|nickel|dime",
	"celsius centigrade c.|fahrenheit f.|kelvin",
	"bit.|byte|kilobyte kb|megabyte mb|gigabyte gb|terabyte tb",
	"acre|hectare",
}

type unit struct {
	dimension, size int
	everyday        bool
}

var units = func() map[string][]unit {
	bySpelling := map[string][]unit{}
	for dimension, list := range dimensions {
		for size, spellings := range strings.Split(list, "|") {
			for spelling := range strings.FieldsSeq(spellings) {
				word, everyday := strings.CutSuffix(spelling, ".")
				bySpelling[word] = append(bySpelling[word], unit{dimension, size, everyday})
			}
		}
	}
	return bySpelling
}()

var (
	unitWord   = lazy.Regexp(`(?i)per cent\b|[a-z]+|[$€£¢]`)
	beforeUnit = lazy.Regexp(`(?i)(?:\b(?:per|in|into|many|degrees) |[/°])$`)
	asksInUnit = lazy.Regexp(`(?i)\b(?:how many|in|into) $`)
	afterInch  = lazy.Regexp(`^(?:$|[.,;?]| (?:tall|long|wide|high|and)\b)`)
)

// A mention is a unit as a task names it.
type mention struct {
	unit
	word  string
	asked bool // it follows "how many" or "in"
}

func mentionsIn(task string, stated []numword.Number) (mentions []mention) {
	numberEnds := map[int]bool{}
	for _, n := range stated {
		numberEnds[n.End] = true
	}
	for _, at := range unitWord().FindAllStringIndex(task, -1) {
		word, before := strings.ToLower(task[at[0]:at[1]]), task[max(0, at[0]-12):at[0]]
		counted := numberEnds[len(strings.TrimRight(task[:at[0]], " -\u00a0"))]
		if word == "in" && counted && afterInch().MatchString(task[at[1]:]) {
			word = "inch"
		}
		found := units[word]
		if found == nil && len(word) > 2 {
			found = units[strings.TrimSuffix(word, "s")]
		}
		for _, u := range found {
			if !u.everyday || counted || beforeUnit().MatchString(before) {
				mentions = append(mentions, mention{u, word, asksInUnit().MatchString(before)})
			}
		}
	}
	return mentions
}

// mixedUnits says so if a task may need a conversion, which nothing checks. Otherwise it returns "".
func mixedUnits(task string, stated []numword.Number) string {
	mentions := mentionsIn(task, stated)
	first := map[int]mention{}
	for _, m := range mentions {
		if other, seen := first[m.dimension]; !seen {
			first[m.dimension] = m
		} else if other.size != m.size {
			return fmt.Sprintf("the task has both %q and %q, and code cannot confirm a conversion", other.word, m.word)
		}
	}
	for _, m := range mentions {
		given := func(other mention) bool { return other.dimension == m.dimension && !other.asked }
		if first[m.dimension] == m && m.asked && !slices.ContainsFunc(mentions, given) {
			return fmt.Sprintf("the task asks in %q, and gives no amount in that unit", m.word)
		}
	}
	return ""
}

package wording

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/lazy"
)

// This file doubts an amount that people also write for something else.

// homonyms are units with a second sense. A task that says what the amount is of must show the first.
var homonyms = []struct {
	unit       *regexp.Regexp
	other      string
	shown      set
	ofAnything bool // "2 pounds of" settles it
	eitherSide bool // it is in doubt as the unit wanted too
}{
	{
		unit: regexp.MustCompile(`(?i)pounds?$`), other: "money", ofAnything: true,
		shown: setOf("weigh weighs weighed weighing weight mass heavy force thrust load"),
	},
	{
		unit: regexp.MustCompile(`(?i)(?:carats?|\bct)$`), other: "a purity of gold",
		shown: setOf("weigh weighs weighed weighing weight mass diamond diamonds gem ruby sapphire emerald"),
	},
	{
		unit: regexp.MustCompile(`(?i)(?:pints?|quarts?|qt)$`), other: "a dry measure", eitherSide: true,
		shown: setOf("liquid fluid water milk cream beer ale cider wine juice oil stock broth soup blood paint"),
	},
	{
		unit: regexp.MustCompile(`\bcal$`), other: "food calories",
		shown: setOf("heat thermal reaction enthalpy releases absorbs"),
	},
	{
		unit: regexp.MustCompile(`(?i)(?:yards?|yds?)$`), other: "cubic yards",
		shown: setOf("long length wide width away far distance ran run walked swam fabric cloth rope ribbon yarn"),
	},
}

// trades are units that have a second sense only in some walks of life, and the words that point to those.
var trades = []struct {
	unit  *regexp.Regexp
	other string
	cues  set
}{
	{ounces, "fluid ounces", setOf("water milk cream beer wine juice oil broth coffee soda liquid drink bottle glass jug holds")},
	{ounces, "troy ounces", setOf("coin coins ingot krugerrand sovereign")},
	{regexp.MustCompile(`(?i)\bmiles?$`), "nautical miles", setOf("sail sails sailed sailing yacht boat vessel voyage offshore aircraft")},
	{regexp.MustCompile(`(?i)\btons?$`), "tons of refrigeration", setOf("conditioner conditioning cooling chiller hvac")},
}

var ounces = regexp.MustCompile(`(?i)(?:oz|ounces?)$`)

// qualified is a unit that names its own sense.
var qualified = lazy.Regexp(`(?i)\b(?:imperial|uk|liquid|dry|cubic|cu|square|sq|fl|fluid|troy|nautical|statute|short|long|metric)\b`)

var (
	// twoPart is "5.10 feet", "2.45 hours" or "4.50 min/km", where the point may stand between two units.
	twoPart = lazy.Regexp(`(?i)^(?:[3-7]\.1[01] ?(?:ft|feet|foot)|\d\d?\.1[0-3] ?(?:st|stones?)|` +
		`\d\d?\.(?:[1-5]0|[14]5) ?(?:h|hrs?|hours?|mins?|minutes?)|\d\d?\.[0-5]\d ?min(?:ute)?s? ?(?:/|per |a ).*)$`)

	// stature is "5.9 feet", which many write for 5 feet 9.
	stature  = lazy.Regexp(`(?i)^[4-6]\.[1-9] ?(?:ft|feet|foot)$`)
	ofPeople = setOf("i he she tall height")

	metresAnHour = lazy.Regexp(`(?:^|[\d ])m/hr?$`)
	roadSpeed    = lazy.Regexp(`(?i)km|kph|kilomet|mph|mile`)
)

// otherSense says what else the amount may mean, if anything.
func otherSense(tokens []token, from, to token) string {
	described := slices.ContainsFunc(tokens, func(t token) bool { return !glue[t.shape] && !quantityNames[t.shape] && t.shape != "am" })
	bare := !described && !hasAny(tokens, quantityNames) && to.unit.Measures("m") && strings.Contains(strings.ToLower(to.text), "m")
	if twoPart().MatchString(from.text) || stature().MatchString(from.text) && (bare || hasAny(tokens, ofPeople)) {
		return fmt.Sprintf("%s was read as a decimal, though the point may stand between two units", from.text)
	}
	shape := shapeOf(tokens)
	if from.unit.Measures("s") && strings.Contains(shape, "at Q ") {
		return fmt.Sprintf("%s may be a time of day", from.text)
	}
	for _, pair := range [][2]token{{from, to}, {to, from}} {
		t := pair[0]
		if metresAnHour().MatchString(t.text) && roadSpeed().MatchString(pair[1].text) {
			return "m/h was taken as metres an hour, though it may be miles; write mph or metres per hour"
		}
		for _, trade := range trades {
			if trade.unit.MatchString(t.text) && !qualified().MatchString(t.text) && hasAny(tokens, trade.cues) {
				return fmt.Sprintf("%s may be %s here", t.text, trade.other)
			}
		}
	}
	ofSomething := from.sentence == to.sentence && strings.Contains(shape, "Q of ")
	for _, h := range homonyms {
		for _, t := range []token{from, to} {
			open := t.shape == amount || h.eitherSide
			if described && open && h.unit.MatchString(t.text) && !qualified().MatchString(t.text) && !hasAny(tokens, h.shown) && (!h.ofAnything || !ofSomething) {
				return fmt.Sprintf("%s may be %s here", t.text, h.other)
			}
		}
	}
	return ""
}

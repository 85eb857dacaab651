package wording

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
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
		unit: regexp.MustCompile(`(?i)(?:yards?|yds?)$`), other: "cubic yards",
		shown: setOf("long length wide width away far distance ran run walked swam fabric cloth rope ribbon yarn"),
	},
}

// qualified is a unit that names its own sense.
var qualified = regexp.MustCompile(`(?i)\b(?:imperial|uk|liquid|dry|cubic|cu|square|sq)\b`)

// twoPart is "5.10 feet" or "2.30 hours", where the point may stand between two units.
var twoPart = regexp.MustCompile(`(?i)^(?:[3-7]\.1[01] ?(?:ft|feet|foot)|\d\d?\.[1-5]0 ?(?:h|hrs?|hours?|mins?|minutes?))$`)

// otherSense says what else the amount may mean, if anything.
func otherSense(tokens []token, from, to token) string {
	if twoPart.MatchString(from.text) {
		return fmt.Sprintf("%s was read as a decimal, though the point may stand between two units", from.text)
	}
	shape := shapeOf(tokens)
	if from.unit.Measures("s") && strings.Contains(shape, "at Q ") {
		return fmt.Sprintf("%s may be a time of day", from.text)
	}
	described := slices.ContainsFunc(tokens, func(t token) bool { return !glue[t.shape] && !quantityNames[t.shape] && t.shape != "am" })
	ofSomething := from.sentence == to.sentence && strings.Contains(shape, "Q of ")
	for _, h := range homonyms {
		for _, t := range []token{from, to} {
			open := t.shape == amount || h.eitherSide
			if described && open && h.unit.MatchString(t.text) && !qualified.MatchString(t.text) && !hasAny(tokens, h.shown) && (!h.ofAnything || !ofSomething) {
				return fmt.Sprintf("%s may be %s here", t.text, h.other)
			}
		}
	}
	return ""
}

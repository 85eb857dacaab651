package wording

import (
	"slices"
	"strings"

	"tandem/internal/lazy"
)

// This file judges a request that points back at its amount: "The parcel weighs 3 kg. What is that in pounds?"

const roughly = `(?:(?:about|around|roughly|approximately|exactly|~) )?`

var (
	// afterAmount is all that may follow the amount, a quantity's name aside. "5 kg bags" and "5 cm on the map" are more.
	afterAmount = lazy.Regexp(`^(?:of (?:\pL+ ){1,2})?(?:(?:outside|outdoors|inside|away|here|today|tonight|tomorrow|yesterday|now|right now|this morning) )*[,:-]? ?(?:so )?$`)

	// plainSubject is "the parcel weighs", but neither "the lid of the box weighs" nor "the van can carry".
	plainSubject = lazy.Regexp(`^(?:(?:the|a|an|this|that|my|our|his|her|their|its) )?\pL+ (?:is|are|am|weighs?|measures?|stands?|:|=) ` + roughly + `$`)
	ownDeed      = lazy.Regexp(`^(?:i|we|he|she|they) \pL+ ` + roughly + `$`) // "it" is then the amount
	ownWeight    = lazy.Regexp(`^(?:i (?:weigh|am)|my weight is) ` + roughly + `$`)

	// extents are the ways to measure one thing, by the words for each.
	extents = map[string]string{
		"long": "length", "length": "length", "wide": "width", "width": "width", "deep": "depth", "depth": "depth", "thickness": "thickness",
		"tall": "height", "high": "height", "height": "height", "altitude": "height", "elevation": "height",
		"far": "distance", "away": "distance", "distance": "distance",
		"radius": "radius", "diameter": "diameter", "circumference": "perimeter", "perimeter": "perimeter", "area": "area",
		"big": "size", "size": "size",
	}

	// owners maps a possessive to the subject that it stands for.
	owners = map[string]string{"my": "i", "our": "we", "his": "he", "her": "she", "their": "they"}
)

// blursReference reports whether, for these words outside the request, it could mean more than the amount.
func blursReference(words, request []token, from token) bool {
	at := positions(words, amount)
	switch {
	case !hasContent(words) && len(at) == 0:
		return false
	case len(at) == 0:
		return words[0].sentence >= 0 || hasAny(words, joiners) // an aside is judged by its place
	}
	before, after := words[:at[0]], slices.Clone(words[at[0]+1:])
	if len(after) > 0 && quantityNames[after[0].shape] {
		after = after[1:]
	}
	return hasAny(before, joiners) && hasContent(words) || countsAmount(before) || !afterAmount().MatchString(shapeOf(after)) || asksOfAnother(words, request, from) ||
		asksOfThing(request) && !measuresSubject(before, request)
}

// asksOfThing tells "how heavy is it" and "its weight" from "what is that", which can only be the amount.
func asksOfThing(request []token) bool {
	return !hasAny(request, setOf("that this")) && slices.ContainsFunc(request, func(t token) bool {
		return t.shape == "it" || !glue[t.shape] && t.shape != "value"
	}) || hasAny(request, setOf("weigh"))
}

// measuresSubject reports whether the words before an amount give it as the measure of one thing, the one asked about.
func measuresSubject(before, request []token) bool {
	shape := shapeOf(before)
	if strings.Contains(shapeOf(request), "do i weigh ") {
		return ownWeight().MatchString(shape)
	}
	return plainSubject().MatchString(shape) || !hasContent(request) && ownDeed().MatchString(shape)
}

// countsAmount tells "laps of", "many" and "repeatedly" before an amount from "a length of".
func countsAmount(before []token) bool {
	n := len(before)
	adverb := slices.ContainsFunc(before, func(t token) bool { return strings.HasSuffix(t.shape, "ly") && !glue[t.shape] && !onScale[t.shape] })
	return adverb || hasAny(before, setOf("many")) || n > 1 && before[n-1].shape == "of" && !namesQuantity(before[n-2].shape)
}

// asksOfAnother reports whether the request names an owner or an extent that the statement does not.
func asksOfAnother(statement, request []token, from token) bool {
	return slices.ContainsFunc(request, func(t token) bool {
		if subject := owners[t.shape]; subject != "" {
			return statement[0].shape != subject && (statement[0].shape != t.shape || len(statement) < 2 || !quantityNames[statement[1].shape])
		}
		asked := extents[t.shape]
		if asked == "" || !from.unit.Measures("m") {
			return false
		}
		if !slices.ContainsFunc(statement, func(s token) bool { return extents[s.shape] != "" }) {
			// A bare measure is a thing's length or a person's height.
			return asked != "length" && asked != "distance" && (asked != "height" || !hasAny(statement[:1], setOf("i he she")))
		}
		return slices.ContainsFunc(statement, func(s token) bool { return extents[s.shape] != "" && extents[s.shape] != asked })
	})
}

// namesTwoExtents recognises "the diameter of 5 m radius".
func namesTwoExtents(request []token) bool {
	named := set{}
	for _, t := range request {
		if extent := extents[t.shape]; extent != "" {
			named[extent] = true
		}
	}
	return len(named) > 1
}

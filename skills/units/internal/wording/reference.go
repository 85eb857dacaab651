package wording

import (
	"regexp"
	"slices"
	"strings"
)

// This file judges a request that points back at its amount: "The parcel weighs 3 kg. What is that in pounds?"

var (
	// afterAmount is all that may follow the amount, a quantity's name aside. "5 kg bags" and "5 cm on the map" are more.
	afterAmount = regexp.MustCompile(`^(?:of (?:\pL+ ){1,2})?(?:(?:outside|outdoors|inside|away|here|today|tonight|tomorrow|yesterday|now|right now|this morning) )*[,:-]? ?(?:so )?$`)

	// extents are the ways to measure one thing, by the words for each.
	extents = map[string]string{
		"long": "length", "length": "length", "wide": "width", "width": "width", "deep": "depth", "depth": "depth", "thickness": "thickness",
		"tall": "height", "high": "height", "height": "height", "altitude": "height", "elevation": "height",
		"far": "distance", "away": "distance", "distance": "distance",
		"radius": "radius", "diameter": "diameter", "circumference": "perimeter", "perimeter": "perimeter", "area": "area",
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
	return hasAny(before, joiners) && hasContent(words) || countsAmount(before) || !afterAmount.MatchString(shapeOf(after)) || asksOfAnother(words, request, from)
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
		return extents[t.shape] != "" && from.unit.Measures("m") && slices.ContainsFunc(statement, func(s token) bool {
			return extents[s.shape] != "" && extents[s.shape] != extents[t.shape]
		})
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

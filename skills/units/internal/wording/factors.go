package wording

import (
	"regexp"
	"slices"
	"strings"
)

// bareFactors are given as plain numbers, because their name implies their unit.
var bareFactors = []struct {
	name *regexp.Regexp
	unit string
}{
	{namedBefore("valence|valency"), " Eq/mol"},
	{namedBefore("(?:weighting|quality) factor"), " Sv/Gy"},
	{namedBefore("specific gravity"), " g/mL"},
	{namedBefore("power factor"), " W/VA"},
	{namedBefore("drop factor"), " gtt/mL"},
	{namedBefore("molar mass|molecular (?:weight|mass)|mw"), " g/mol"},
}

func namedBefore(names string) *regexp.Regexp {
	return regexp.MustCompile(`\b(?:` + names + `) (?:(?:of|is|=|:) )?$`)
}

var namesMolarMass = bareFactors[len(bareFactors)-1].name

// markFactors turns equations, and numbers that a name makes a factor, into single tokens.
func markFactors(tokens []token) (marked []token) {
	spare := len(positions(tokens, amount)) - 1 // one amount is the one to convert
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		before := shapeOf(tokens[max(0, i-3):i])
		switch {
		case t.shape == amount && spare >= 2 && i+2 < len(tokens) && equates(t, tokens[i+1], tokens[i+2]):
			t.shape, t.text = factor, t.text+" = "+tokens[i+2].text
			i, spare = i+2, spare-2
		case t.shape == amount && spare >= 1 && strings.HasSuffix(t.text, "Da") && namesMolarMass.MatchString(before):
			t.shape, t.text, spare = factor, t.text+"/molecule", spare-1
		case t.shape == number:
			for _, f := range bareFactors {
				if f.name.MatchString(before) {
					t.shape, t.text = factor, t.text+f.unit
				}
			}
		}
		marked = append(marked, t)
	}
	return marked
}

func equates(left, sign, right token) bool {
	if right.shape != amount || right.sentence != left.sentence {
		return false
	}
	switch sign.shape {
	case "=", "equals":
		return true
	case "is", "holds", "contains", "weighs":
		return left.one
	}
	return sign.shape == "in" && right.unit.Measures("L") && !left.unit.Like(right.unit) // 400 mg in 250 mL
}

// isNamedFactor reports whether the amount at i is, by its unit or by the words near it, a factor.
func isNamedFactor(tokens []token, i int) bool {
	if tokens[i].unit.Measures("g mol^-1", "gtt L^-1") {
		return true
	}
	for _, step := range []int{-1, 1} {
		for at := i + step; at >= 0 && at < len(tokens) && at >= i-5 && at <= i+1; at += step {
			if t := tokens[at]; t.sentence != tokens[i].sentence || t.shape == amount {
				break
			} else if factorNames[t.shape] {
				return true
			}
		}
	}
	return false
}

// isCondition reports whether the amount at i only says where another was measured: "at 20 °C".
func isCondition(tokens []token, i int, converted token) bool {
	u := tokens[i].unit
	return i > 0 && tokens[i-1].shape == "at" && !u.Like(converted.unit) && !converted.unit.IsTemperature() &&
		!converted.unit.Measures("L", "cfm", "Pa") && (u.IsTemperature() || u.Measures("Pa", "Hz"))
}

// withoutFactors drops the factors and the words that introduce them.
func withoutFactors(tokens []token) []token {
	dropped := make([]bool, len(tokens))
	for _, i := range positions(tokens, factor) {
		dropped[i] = true
		for at := i - 1; at >= 0 && tokens[at].sentence == tokens[i].sentence; at-- {
			if dropped[at] = dropped[at] || aroundFactor[tokens[at].shape] || factorNames[tokens[at].shape]; !dropped[at] {
				break
			}
		}
		for at := i + 1; at < len(tokens) && (factorNames[tokens[at].shape] || tokens[at].shape == "set"); at++ {
			dropped[at] = true
		}
	}
	var kept []token
	for i, t := range tokens {
		if !dropped[i] {
			kept = append(kept, t)
		}
	}
	return slices.Clip(kept)
}

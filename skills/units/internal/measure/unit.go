// Package measure reads units and amounts as people write them, and converts between them exactly.
//
// Its functions are safe for concurrent use. The table of units is built on first use.
package measure

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/lazy"
	"tandem/internal/numword"
)

const (
	mostTerms     = 12
	deepest       = 3 // brackets within brackets
	highestPower  = 9
	longestPhrase = 5 // words in the name of a unit
)

// A term is an atom raised to a power.
type term struct {
	atom
	power    int
	spelling string
}

// A Unit is a product of powers of units, as it was written.
type Unit struct {
	Text  string
	terms []term
	datum string // "gauge" or "absolute" for a pressure, "difference" for a temperature
}

func (u Unit) dimension() (d dimension) {
	for _, t := range u.terms {
		d = d.plus(t.dim, t.power)
	}
	return d
}

func (u Unit) times(other Unit, exponent int) Unit {
	u.terms = slices.Clone(u.terms)
	for _, t := range other.terms {
		t.power *= exponent
		u.terms = append(u.terms, t)
	}
	if u.datum == "" {
		u.datum = other.datum
	}
	return u
}

// Measures reports whether u has the dimension of any of the symbols.
func (u Unit) Measures(symbols ...string) bool { return u.dimension().isOneOf(symbols...) }

// IsTemperature reports whether u is a temperature scale, or a letter that may stand for one.
func (u Unit) IsTemperature() bool {
	return len(u.terms) == 1 && u.datum == "" && (u.Measures("K") || len(u.Text) == 1 && strings.Contains("CFRcf", u.Text))
}

// Like reports whether two units have one dimension.
func (u Unit) Like(other Unit) bool { return u.dimension() == other.dimension() }

// Equals reports whether two units are the same but for their spelling.
func (u Unit) Equals(other Unit) bool {
	return u.Like(other) && u.datum == other.datum && u.size(nil).Cmp(other.size(nil)) == 0 && u.zero().Cmp(other.zero()) == 0
}

func (u Unit) size(c choice) *big.Rat {
	size := big.NewRat(1, 1)
	for _, t := range u.terms {
		size.Mul(size, power(c.of(t.atom).size, t.power))
	}
	return size
}

var (
	divides      = lazy.Regexp(`^(?i: ?/ ?| per | every | over |-per-)`)
	perTime      = lazy.Regexp(`^ an? `)
	opensRate    = lazy.Regexp(`^(?i:1 ?/ ?|/ ?|per |inverse |reciprocal )`)
	multiplies   = lazy.Regexp(`^(?: ?[·*×] ?|[-. ])`)
	powerBefore  = lazy.Regexp(`^(?i:(square |sq\.? ?)|cubic |cu\.? )`)
	powerAfter   = lazy.Regexp(`^(?:\^\(([-+]?\d)\)|\^([-+]?\d)|(-[1-4]|[2-4])| (squared|cubed))(?:$|[^\pL\d'".,]|[.,](?:$|\D))`)
	regionAfter  = lazy.Regexp(`^ ?(?i:\((US|UK|imperial|imp|metric|troy|short|long|nautical|fluid)\)|(US|UK|imperial)\b)`)
	columnAfter  = lazy.Regexp(`^(?i: (?:of )?(?:(hg|mercury)|water(?: head| column| gauge)?|h2o|wc|(head(?: of water)?)))\b`)
	datumAfter   = lazy.Regexp(`^(?i: (gauge|gage|absolute|abs)\b| ?\((g|gauge|a|abs|absolute)\))`)
	deltaBefore  = lazy.Regexp(`^(?i:Δ ?|delta[ _])`)
	endsWithInch = lazy.Regexp(`^(?i:$|[?.,;)/^]| (?:to|into|in|is|are)\b)`)
)

// ScanUnit reads the longest unit that starts at byte i of normalised text.
func ScanUnit(text string, i int) (u Unit, end int, ok bool) {
	start := i + len(deltaBefore().FindString(text[i:]))
	if u, end, ok = scanQuotient(text, start, 0); !ok || len(u.terms) > mostTerms {
		return Unit{}, i, false
	}
	if slices.ContainsFunc(u.terms, func(t term) bool { return max(t.power, -t.power) > highestPower }) {
		return Unit{}, i, false
	}
	u.Text = text[i:end]
	if start > i {
		if !u.IsTemperature() && !isLetterScale(u) {
			return Unit{}, i, false
		}
		u.datum = "difference"
	}
	if m := datumAfter().FindStringSubmatch(text[end:]); m != nil && u.Measures("Pa") {
		u.datum, end = "absolute", end+len(m[0])
		if strings.EqualFold((m[1] + m[2])[:1], "g") {
			u.datum = "gauge"
		}
	}
	u.Text = text[i:end]
	return u, end, true
}

func isLetterScale(u Unit) bool {
	return len(u.terms) == 1 && (u.terms[0].spelling == "C" || u.terms[0].spelling == "F")
}

// scanQuotient reads a product and what divides it. All that follows a stroke is below it: W/m·K is W/(m·K).
func scanQuotient(text string, i, depth int) (u Unit, end int, ok bool) {
	if u, end, ok = scanProduct(text, i, depth); !ok {
		opening := opensRate().FindString(text[i:])
		below, after, found := scanProduct(text, i+len(opening), depth)
		if !found {
			return Unit{}, i, false
		}
		u, end = Unit{}.times(below, -1), after
	}
	for len(u.terms) <= mostTerms {
		stroke, article := divides().FindString(text[end:]), perTime().FindString(text[end:])
		if stroke == "" && article == "" {
			break
		}
		below, after, found := scanDivisor(text, end+len(stroke)+len(article), depth)
		if !found || article != "" && !below.Measures("s") {
			break
		}
		u, end = u.times(below, -1), after
	}
	return u, end, true
}

// scanDivisor reads a product that may have a count before it, as in L/100 km.
func scanDivisor(text string, i, depth int) (Unit, int, bool) {
	n, counted := numword.At(text, i)
	if !counted || n.Ambiguous || n.Kind > numword.Cardinal || n.Value.Sign() == 0 || tooLarge(n.Value) {
		return scanProduct(text, i, depth)
	}
	u, end, ok := scanProduct(text, skipBlank(text, n.End), depth)
	count := atom{size: big.NewRat(1, 1), published: 1}.scaled(n.Value)
	return u.times(Unit{terms: []term{{atom: count, power: 1}}}, 1), end, ok
}

func scanProduct(text string, i, depth int) (u Unit, end int, ok bool) {
	if u, end, ok = scanFactor(text, i, depth); !ok {
		return Unit{}, i, false
	}
	for len(u.terms) <= mostTerms {
		sign := multiplies().FindString(text[end:])
		next, after, found := scanFactor(text, end+len(sign), depth)
		if sign == "" || !found || sign == " " && !joins(u, next, text[end+1:], text[after:]) {
			break
		}
		u, end = u.times(next, 1), after
	}
	return u, end, true
}

// joins tells the blank of "N m" from those of "5 m in feet" and "5 kg (lb)".
func joins(u, next Unit, from, rest string) bool {
	last, first := u.terms[len(u.terms)-1], next.terms[0]
	switch {
	case strings.ContainsAny(from[:1], `('"`), next.dimension().physical() == dimension{}, next.dimension().isOneOf("dose", "tablet", "gtt", "IU"):
		return false
	case strings.EqualFold(first.spelling, "in") && first.power == 1:
		return (last.dim.isOneOf("N") || last.root == "pound" || last.root == "ounce") && endsWithInch().MatchString(rest)
	}
	return last.power == 1 || len(first.spelling) <= 3
}

func scanFactor(text string, i, depth int) (u Unit, end int, ok bool) {
	exponent := 1
	if u, end, ok = scanAtom(text, i); !ok {
		if m := powerBefore().FindStringSubmatch(text[i:]); m != nil {
			if exponent = 3; m[1] != "" {
				exponent = 2
			}
			u, end, ok = scanAtom(text, i+len(m[0]))
		} else if strings.HasPrefix(text[i:], "(") && depth < deepest {
			u, end, ok = scanQuotient(text, i+1, depth+1)
			ok, end = ok && strings.HasPrefix(text[end:], ")"), end+1
		}
	}
	if !ok {
		return Unit{}, i, false
	}
	if at := powerAfter().FindStringSubmatchIndex(text[end:]); at != nil && !strings.ContainsAny(text[end-1:end], `'"`) {
		group := 2
		for at[group] < 0 {
			group += 2
		}
		n, err := strconv.Atoi(text[end+at[group] : end+at[group+1]])
		if err != nil {
			n = map[byte]int{'s': 2, 'c': 3}[text[end+at[group]]]
		}
		exponent, end = exponent*n, end+at[group+1]
		if group == 2 {
			end++ // the closing bracket
		}
	}
	if m := columnAfter().FindStringSubmatch(text[end:]); m != nil && exponent == 1 && u.Measures("m") {
		column := known().names["water column"]
		if m[1] != "" {
			column = known().names["mercury column"]
		} else if strings.EqualFold(m[2], "head") {
			column.doubt = "the head was taken as one of water"
		}
		u, end = u.times(Unit{terms: []term{{atom: column, power: 1}}}, 1), end+len(m[0])
	}
	return Unit{}.times(u, exponent), end, true
}

// scanAtom reads the longest name or symbol at byte i.
func scanAtom(text string, i int) (u Unit, end int, ok bool) {
	phrase := ""
	for at, words := i, 0; words < longestPhrase; words++ {
		stop := wordEnd(text, at)
		if stop == at {
			break
		}
		phrase += text[at:stop]
		if found, is := unitNamed(phrase); is {
			u, end, ok = found, stop, true
		}
		if at = stop + 1; strings.HasPrefix(text[stop:], ". ") && !ok {
			at++ // "fl. oz"
		} else if stop == len(text) || !strings.ContainsAny(text[stop:at], " -.") {
			break
		}
		phrase += " "
	}
	if m := regionAfter().FindStringSubmatch(text[end:]); ok && m != nil {
		if found, is := unitNamed(m[1] + m[2] + " " + u.terms[0].spelling); is {
			return found, end + len(m[0]), true
		}
	}
	return u, end, ok
}

func unitNamed(spelling string) (Unit, bool) {
	a, ok := known().lookUp(spelling)
	if !ok {
		if compound := gluedExactly[spelling] + glued[strings.ToLower(spelling)]; compound != "" {
			u, _, ok := ScanUnit(compound, 0)
			return u, ok
		}
		a, ok = inAnyCase(spelling)
	}
	if spelling == "ML" || spelling == "Ml" {
		a.doubt = spelling + " was taken as megalitres; write mL for millilitres"
	}
	if spelling == "Mg" || spelling == "Mm" { // a phone gives a word a capital
		a.doubt = fmt.Sprintf("the M of %s was taken as mega; write %s for milli", spelling, strings.ToLower(spelling))
	}
	return Unit{terms: []term{{a, 1, spelling}}}, ok
}

func skipBlank(text string, i int) int {
	if strings.HasPrefix(text[i:], " ") {
		return i + 1
	}
	return i
}

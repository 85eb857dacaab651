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

const mostBits = 1100 // of a number's numerator and denominator together: about 1e±300

func tooLarge(r *big.Rat) bool { return r.Num().BitLen()+r.Denom().BitLen() > mostBits }

// A Quantity is an amount of some unit.
type Quantity struct {
	Text   string
	Unit   Unit
	parts  []part // "5 ft 11 in" has two; Unit is that of the first
	doubts []string
}

type part struct {
	count *big.Rat
	unit  Unit
}

// IsOne reports whether q is one of its unit.
func (q Quantity) IsOne() bool {
	return len(q.parts) == 1 && q.parts[0].count.Cmp(big.NewRat(1, 1)) == 0
}

var (
	signBefore   = lazy.Regexp(`^(?i:-|\+|minus |negative )`)
	article      = lazy.Regexp(`^(?i:an? )`)
	ofArticle    = lazy.Regexp(`^(?i: (?:of )?an?) `)
	fraction     = lazy.Regexp(`^(?:(\d{1,9})(?: and |[ -]))?(\d{1,9})/([1-9]\d{0,8})\b`)
	powerOfTen   = lazy.Regexp(`^ ?[x×*·] ?10\^\(?([-+]?\d{1,3})\)?`)
	raisedTen    = lazy.Regexp(`^10\^\(?([-+]?\d{1,3})\)?`)
	andAHalf     = lazy.Regexp(`^(?i: and a half)\b`)
	betweenParts = lazy.Regexp(`^(?:,? and |,? |-|)`)
	// endsAmount tells the inches of "5 ft 3 in cm" from the count in "5 ft 3 planks".
	endsAmount = lazy.Regexp(`^(?i: ?$| ?[^\pL ]| (?:to|into|in|as|is|are|and|equals|converted|what|whats|how|tall|high|long)\b)`)
	timesSign  = lazy.Regexp(`^ ?[x×*] ?`)
)

// ScanQuantity reads the amount that starts at byte i of normalised text: "5 km", "half a mile",
// "5 ft 11 in", or a product such as "2 m × 3 m".
func ScanQuantity(text string, i int) (q Quantity, end int, ok bool) {
	q, end, ok = scanSum(text, i)
	for factors := 1; ok && factors < mostTerms; factors++ {
		sign := timesSign().FindString(text[end:])
		next, after, found := scanSum(text, end+len(sign))
		if sign == "" || !found || len(q.parts) > 1 || len(next.parts) > 1 {
			break
		}
		if q.doubts = append(q.doubts, next.doubts...); len(q.Unit.terms) == 0 || len(next.Unit.terms) == 0 {
			q.doubts = append(q.doubts, "the numbers were multiplied, though they may be the sides of something")
		}
		q.Unit, end = q.Unit.times(next.Unit, 1), after
		q.Unit.Text = text[i:end]
		q.parts = []part{{new(big.Rat).Mul(q.parts[0].count, next.parts[0].count), q.Unit}}
	}
	if !ok || len(q.Unit.terms) == 0 || len(q.Unit.terms) > mostTerms {
		return Quantity{}, i, false
	}
	q.Text = text[i:end]
	return q, end, true
}

// scanSum reads a number, its unit if it has one, and the smaller parts that follow.
func scanSum(text string, i int) (q Quantity, end int, ok bool) {
	sign := signBefore().FindString(text[i:])
	count, end, doubt := scanNumber(text, i+len(sign))
	if count == nil {
		return Quantity{}, i, false
	}
	if doubt != "" {
		q.doubts = []string{doubt}
	}
	at := skipBlank(text, end)
	if strings.HasPrefix(text[end:], "-") {
		at++ // "a 5-km run"
	}
	if u, after, found := ScanUnit(text, at); found && (at == end || !strings.ContainsAny(text[at:at+1], `'"`)) {
		q.Unit, end = u, after
		if half := andAHalf().FindString(text[end:]); half != "" && count.IsInt() {
			count, end = count.Add(count, big.NewRat(1, 2)), end+len(half)
		}
	}
	q.parts = []part{{count, q.Unit}}
	for len(q.Unit.terms) == 1 && !q.Unit.IsTemperature() {
		next, after, found := scanPart(text, end, q.parts[len(q.parts)-1])
		if !found {
			break
		}
		q.parts, end = append(q.parts, next), after
	}
	if sign != "" && sign != "+" {
		for _, p := range q.parts {
			p.count.Neg(p.count)
		}
	}
	return q, end, true
}

// scanPart reads the "11 in" of "5 ft 11 in". It must come to less than one of the part before it.
func scanPart(text string, i int, previous part) (p part, end int, ok bool) {
	if slices.Contains([]string{"ft", "lb", "lbs", "st", "hr", "hrs"}, previous.unit.Text) && strings.HasPrefix(text[i:], ". ") {
		i++ // the stop of an abbreviation
	}
	i += len(betweenParts().FindString(text[i:]))
	count, end, doubt := scanNumber(text, i)
	if count == nil || doubt != "" || !previous.count.IsInt() || article().MatchString(text[i:]) {
		return part{}, i, false
	}
	root := previous.unit.terms[0].root
	u, after, found := scanFactor(text, skipBlank(text, end), 0)
	if found && u.terms[0].spelling == "in" && !endsWithInch().MatchString(text[after:]) {
		_, _, isTarget := ScanUnit(text, skipBlank(text, after))
		found = !isTarget // "5 ft 11 in cm"
	}
	if found && (root == "degree" || root == "arcminute") {
		u, found = unitNamed(map[string]string{"'": "arcmin", `"`: "arcsec", "minutes": "arcmin", "seconds": "arcsec"}[u.terms[0].spelling])
	}
	if !found && endsAmount().MatchString(text[end:]) && (root != "hour" || end-i == 2) {
		after = end
		u, found = unitNamed(map[string]string{"foot": "in", "stone": "lb", "pound": "oz", "hour": "min"}[root])
	}
	if !found || !u.Like(previous.unit) || u.size(nil).Cmp(previous.unit.size(nil)) >= 0 || divides().MatchString(text[after:]) ||
		new(big.Rat).Mul(count, u.size(nil)).Cmp(previous.unit.size(nil)) >= 0 {
		return part{}, i, false
	}
	return part{count, u}, after, true
}

// scanNumber returns nil if no unsigned number starts at byte i.
func scanNumber(text string, i int) (value *big.Rat, end int, doubt string) {
	if m := fraction().FindStringSubmatch(text[i:]); m != nil {
		whole, _ := strconv.ParseInt("0"+m[1], 10, 64)
		above, _ := strconv.ParseInt(m[2], 10, 64)
		below, _ := strconv.ParseInt(m[3], 10, 64)
		if end = i + len(m[0]); above >= below || below > 64 {
			doubt = fmt.Sprintf("%s was taken as a fraction, though it may be two numbers", m[0])
		}
		return big.NewRat(whole*below+above, below), end + len(strings.TrimSuffix(ofArticle().FindString(text[end:]), " ")), doubt
	}
	n, ok := numword.At(text, i)
	scale := raisedTen().FindStringSubmatch(text[i:])
	switch {
	case scale != nil:
		value, end = big.NewRat(1, 1), i
	case !ok && article().MatchString(text[i:]):
		end = i + len(article().FindString(text[i:]))
		if n, ok := numword.At(text, end); ok && n.Kind == numword.Cardinal && !isDigit(text, end) && n.Value.Cmp(big.NewRat(100, 1)) >= 0 {
			return n.Value, n.End, "" // "a hundred"
		}
		return big.NewRat(1, 1), end - 1, ""
	case !ok || n.Kind == numword.Ordinal || n.Kind == numword.Multiplier:
		return nil, i, ""
	default:
		value, end = n.Value, n.End
		if n.Kind == numword.Fraction {
			end += len(strings.TrimSuffix(ofArticle().FindString(text[end:]), " "))
		}
		if n.Ambiguous && !strings.HasSuffix(text[i:n.End], "quarter") {
			doubt = fmt.Sprintf("%s was read as %s", text[i:n.End], round(value, shownDigits))
		}
		scale = powerOfTen().FindStringSubmatch(text[end:])
	}
	if scale != nil {
		exponent, _ := strconv.Atoi(scale[1])
		value, end = value.Mul(value, power(big.NewRat(10, 1), exponent)), end+len(scale[0])
	}
	if tooLarge(value) {
		return nil, i, ""
	}
	return value, end, doubt
}

// size is q in SI units, with no regard to where its scale has its zero.
func (q Quantity) size(c choice) *big.Rat {
	sum := new(big.Rat)
	for _, p := range q.parts {
		sum.Add(sum, new(big.Rat).Mul(p.count, p.unit.size(c)))
	}
	return sum
}

// withUnits returns q with each of its units changed.
func (q Quantity) withUnits(change func(Unit) Unit) Quantity {
	q.Unit, q.parts = change(q.Unit), slices.Clone(q.parts)
	for i := range q.parts {
		q.parts[i].unit = change(q.parts[i].unit)
	}
	return q
}

package grid

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	maxDigits   = 18
	maxExponent = 40
)

// A Number is Digits × 10^Exponent, exactly. Equal numbers are equal as structs.
type Number struct {
	Digits   int64
	Exponent int8
}

func newNumber(digits int64, exponent int) Number {
	if digits == 0 {
		return Number{}
	}
	for ; digits%10 == 0; digits /= 10 {
		exponent++
	}
	return Number{digits, int8(exponent)}
}

// Float returns the number to about 15 digits.
func (n Number) Float() float64 { return float64(n.Digits) * math.Pow10(int(n.Exponent)) }

// Rat returns the number as a fraction.
func (n Number) Rat() *big.Rat {
	r, _ := new(big.Rat).SetString(strconv.FormatInt(n.Digits, 10) + "e" + strconv.Itoa(int(n.Exponent)))
	return r
}

func (n Number) String() string { return n.Rat().FloatString(max(0, -int(n.Exponent))) }

// Compare returns -1, 0 or 1 as n is less than, equal to or greater than m.
func (n Number) Compare(m Number) int {
	if n.Exponent == m.Exponent {
		return cmp.Compare(n.Digits, m.Digits)
	}
	if a, b := n.Float(), m.Float(); math.Abs(a-b) > math.Abs(a)*1e-12 {
		return cmp.Compare(a, b)
	}
	return n.Rat().Cmp(m.Rat())
}

func isNumeric(cell string) bool {
	_, _, point := ParseNumber(cell, '.')
	_, _, comma := ParseNumber(cell, ',')
	return point || comma
}

// Overlong reports whether a cell would be a number if it had fewer digits.
func Overlong(cell string) bool {
	figure := strings.TrimFunc(cell, func(r rune) bool { return !isDigit(r) })
	marks := strings.Map(func(r rune) rune {
		if isDigit(r) {
			return -1
		}
		return r
	}, figure)
	return len(figure)-len(marks) > maxDigits && strings.Trim(marks, ".,' ") == "" && !isNumeric(cell)
}

// ErrOverlong is why an Overlong cell is not computed with.
var ErrOverlong = fmt.Errorf("a number has at most %d digits, so round it or use a larger unit", maxDigits)

// ParseNumber reads a cell such as "1.234,5 €", "($30)", "12-" or "7%", given its decimal mark.
// The unit is whatever currency, sign or short word stands beside the digits; it is not applied.
func ParseNumber(cell string, decimal byte) (n Number, unit string, ok bool) {
	if len(cell) > 60 {
		return n, "", false
	}
	if !isASCII(cell) {
		cell = plainDigits(cell)
	}
	start, end := strings.IndexFunc(cell, isDigit), strings.LastIndexFunc(cell, isDigit)+1
	if start < 0 {
		return n, "", false
	}
	if start > 0 && cell[start-1] == decimal {
		start--
	}
	negative, unit, ok := readAffixes(cell[:start], cell[end:])
	if !ok {
		return n, "", false
	}
	if n, ok = readDigits(cell[start:end], decimal); negative {
		n.Digits = -n.Digits
	}
	return n, unit, ok
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// plainDigits narrows wide characters, but leaves the likes of m² and ½.
func plainDigits(cell string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '−' || r == '–':
			return '-'
		case r == '’':
			return '\''
		case unicode.IsSpace(r):
			return ' '
		case r >= '！' && r <= '～':
			return []rune(norm.NFKC.String(string(r)))[0]
		}
		return r
	}, cell)
}

func readAffixes(before, after string) (negative bool, unit string, ok bool) {
	if before == "" && after == "" {
		return false, "", true
	}
	signs := strings.Count(before, "-")
	if rest, trailing := strings.CutPrefix(after, "-"); trailing && (rest == "" || rest[0] == ' ') {
		after, signs = rest, signs+1
	}
	if strings.Contains(before, "(") && strings.Contains(after, ")") {
		before, after, signs = strings.Replace(before, "(", "", 1), strings.Replace(after, ")", "", 1), signs+1
	}
	prefix, suffix := strings.Trim(before, " +-'"), strings.TrimSpace(after)
	isCode := len(prefix) == 3 && strings.Contains(" USD EUR GBP CHF JPY CAD AUD NZD INR CNY SEK NOK DKK PLN CZK BRL MXN ZAR SGD HKD ", " "+prefix+" ") &&
		!strings.HasSuffix(before, "-")
	symbol := strings.TrimLeftFunc(prefix, unicode.IsUpper)
	isSymbol := symbol != "" && len(prefix)-len(symbol) <= 2 && strings.TrimFunc(symbol, func(r rune) bool { return unicode.Is(unicode.Sc, r) }) == ""
	isUnit := len(suffix) <= 8 && !strings.ContainsFunc(suffix, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.Is(unicode.Sc, r) && !strings.ContainsRune("%°/²³", r)
	})
	return signs == 1, prefix + suffix, signs <= 1 && isUnit && (prefix == "" || isCode || isSymbol)
}

func readDigits(text string, decimal byte) (Number, bool) {
	exponent := 0
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		var err error
		if exponent, err = strconv.Atoi(text[i+1:]); err != nil || exponent > maxExponent || exponent < -maxExponent {
			return Number{}, false
		}
		text = text[:i]
	}
	whole, fraction, _ := strings.Cut(text, string(rune(decimal)))
	if i := strings.IndexAny(whole, ".,' "); i >= 0 {
		if !isGrouped(whole, whole[i]) {
			return Number{}, false
		}
		whole = strings.ReplaceAll(whole, whole[i:i+1], "")
	}
	fraction = strings.TrimRight(fraction, "0")
	var digits int64
	significant := 0
	for _, part := range [2]string{whole, fraction} {
		for _, r := range part {
			if digits > 0 || r != '0' {
				significant++
			}
			if !isDigit(r) || significant > maxDigits {
				return Number{}, false
			}
			digits = digits*10 + int64(r-'0')
		}
	}
	return newNumber(digits, exponent-len(fraction)), true
}

// isGrouped accepts groups of three, and the Indian groups of two before the last.
func isGrouped(whole string, mark byte) bool {
	groups := strings.Split(whole, string(rune(mark)))
	last := len(groups) - 1
	if len(groups[0]) == 0 || len(groups[0]) > 3 || groups[0][0] == '0' || len(groups[last]) != 3 {
		return false
	}
	for _, group := range groups[1:last] {
		if len(group) != 3 && (len(group) != 2 || mark != ',') {
			return false
		}
	}
	return true
}

// parseClock reads a time or a duration. Its unit is the colons, since 3:30 and 1:03:30 may not compare.
func parseClock(cell string) (n Number, unit string, ok bool) {
	colons := strings.Count(cell, ":")
	if colons == 0 || colons > 3 || len(cell) > 16 {
		return n, "", false
	}
	whole, fraction, _ := strings.Cut(cell, ".")
	var total int64
	for i, part := range strings.Split(whole, ":") {
		v, err := strconv.ParseUint(part, 10, 16)
		if err != nil || i > 0 && (len(part) != 2 || v > 59) {
			return n, "", false
		}
		total = total*60 + int64(v)
	}
	n, ok = readDigits(strconv.FormatInt(total, 10)+"."+fraction, '.')
	return n, strings.Repeat(":", colons), ok
}

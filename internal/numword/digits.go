package numword

import (
	"math/big"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	digitRun    = regexp.MustCompile(`^\.?\d+(?:[.,]\d+)*`)
	spaceGroups = regexp.MustCompile(`^[1-9]\d{0,2}(?:[ \x{a0}\x{2009}\x{202f}]\d{3})+(?:\.\d+)?\b`)
	listItem    = regexp.MustCompile(`^\d+(?:\.\d+)?`)
	exponent    = regexp.MustCompile(`^[eE][+-]?\d{1,4}\b`)

	plain        = regexp.MustCompile(`^\d*\.?\d+$`)
	commaGroups  = regexp.MustCompile(`^[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$`)
	indianGroups = regexp.MustCompile(`^[1-9]\d?(?:,\d{2})+,\d{3}(?:\.\d+)?$`)
	continental  = regexp.MustCompile(`^(?:[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?|\d+,\d+)$`)
	// An English writer has little reason for the last zero of "2.500"; a German one means 2500.
	dotThousand = regexp.MustCompile(`^[1-9]\d{0,2}\.\d\d0$`)
)

var vulgarFractions = map[rune][2]int64{
	'½': {1, 2}, '⅓': {1, 3}, '⅔': {2, 3}, '¼': {1, 4}, '¾': {3, 4}, '⅕': {1, 5}, '⅖': {2, 5}, '⅗': {3, 5}, '⅘': {4, 5},
	'⅙': {1, 6}, '⅚': {5, 6}, '⅐': {1, 7}, '⅛': {1, 8}, '⅜': {3, 8}, '⅝': {5, 8}, '⅞': {7, 8}, '⅑': {1, 9}, '⅒': {1, 10},
}

// readDigits reads the run of digits and separators at byte i: one number, or the parts of a list or a date.
func readDigits(text string, i int) []Number {
	if value, end := vulgarFraction(text, i); value != nil {
		return []Number{{Value: value, Start: i, End: end, Kind: Fraction}}
	}
	if !isDigit(text, i) && !leadingPoint(text, i) {
		return nil
	}
	if n, ok := readSpaceGroups(text, i); ok {
		return []Number{n}
	}
	run := digitRun.FindString(text[i:])
	value, ambiguous := interpret(run)
	if value == nil {
		return split(run, i)
	}
	n := Number{Value: value, Start: i, End: i + len(run), Ambiguous: ambiguous}
	readSuffix(text, &n)
	return []Number{n}
}

// readListItem reads one number from the middle of a long run of digits and separators. It does not
// look at the rest, which a caller that steps through the run would otherwise pay for at every item.
func readListItem(text string, i int) (Number, bool) {
	const long = 64
	inside := isDigit(text, i) && isDigit(text, i-2) && (text[i-1] == ',' || text[i-1] == '.')
	if !inside || len(text)-i < long || strings.Trim(text[i:i+long], "0123456789,.") != "" {
		return Number{}, false
	}
	item := listItem.FindString(text[i:])
	return Number{Value: decimal(item), Start: i, End: i + len(item), Ambiguous: true}, true
}

// leadingPoint tells the point of ".5" from a full stop or an ellipsis.
func leadingPoint(text string, i int) bool {
	if !isDigit(text, i+1) || text[i] != '.' {
		return false
	}
	r, _ := utf8.DecodeLastRuneInString(text[:i])
	return notLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".)", r)
}

// readSpaceGroups reads "1 000 000". Ordinary spaces join only groups that could not stand alone.
func readSpaceGroups(text string, i int) (Number, bool) {
	const longest = 64 // keeps a long row of three-digit numbers from being scanned once for each
	run := spaceGroups.FindString(text[i:min(len(text), i+longest)])
	ordinary := strings.Contains(run, " ")
	if run == "" || ordinary && !strings.Contains(run, " 0") {
		return Number{}, false
	}
	value := decimal(strings.Join(strings.Fields(run), ""))
	return Number{Value: value, Start: i, End: i + len(run), Ambiguous: ordinary}, true
}

// interpret returns nil if no convention makes one number of run.
func interpret(run string) (value *big.Rat, ambiguous bool) {
	switch {
	case plain.MatchString(run):
		return decimal(run), dotThousand.MatchString(run)
	case commaGroups.MatchString(run):
		return decimal(strings.ReplaceAll(run, ",", "")), false
	case indianGroups.MatchString(run):
		return decimal(strings.ReplaceAll(run, ",", "")), true
	case continental.MatchString(run):
		return decimal(strings.ReplaceAll(strings.ReplaceAll(run, ".", ""), ",", ".")), true
	}
	return nil, false
}

// split takes apart a list ("1,2.5,3") or a dotted date or version, whose parts are ambiguous.
func split(run string, at int) []Number {
	var numbers []Number
	for item := range strings.SplitSeq(run, ",") {
		parts := []string{item}
		if !plain.MatchString(item) {
			parts = strings.Split(item, ".")
		}
		for _, part := range parts {
			if part != "" {
				couldGroup := len(numbers) > 0 && len(part) == 3 && !strings.Contains(part, ".")
				numbers = append(numbers, Number{
					Value: decimal(part), Start: at, End: at + len(part), Ambiguous: len(parts) > 1 || couldGroup,
				})
			}
			at += len(part) + 1
		}
	}
	return numbers
}

// readSuffix takes in an exponent, an ordinal ending or a fraction sign.
func readSuffix(text string, n *Number) {
	if e := exponent.FindString(text[n.End:]); e != "" {
		n.Value.Mul(n.Value, decimal("1"+e))
		n.End += len(e)
		return
	}
	if !n.Value.IsInt() {
		return
	}
	switch strings.ToLower(lettersAt(text, n.End)) {
	case "st", "nd", "rd", "th":
		n.Kind, n.End = Ordinal, n.End+2
		return
	}
	at := len(text) - len(strings.TrimPrefix(text[n.End:], " "))
	if part, end := vulgarFraction(text, at); part != nil {
		n.Value.Add(n.Value, part)
		n.Kind, n.End = Fraction, end
	}
}

func vulgarFraction(text string, i int) (value *big.Rat, end int) {
	r, size := utf8.DecodeRuneInString(text[i:])
	if f, ok := vulgarFractions[r]; ok {
		return big.NewRat(f[0], f[1]), i + size
	}
	return nil, i
}

// decimal converts digits with an optional point and exponent.
func decimal(s string) *big.Rat {
	if value, ok := new(big.Rat).SetString(s); ok {
		return value
	}
	// SetString refuses more than a million decimal places.
	whole, places, _ := strings.Cut(s, ".")
	digits, _ := new(big.Int).SetString(whole+places, 10)
	return new(big.Rat).SetFrac(digits, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(len(places))), nil))
}

package numword

import (
	"math/big"
	"strings"
)

var (
	small = numbered(0, 1, "zero one two three four five six seven eight nine ten eleven twelve "+
		"thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	tens          = numbered(20, 10, "twenty thirty forty fifty sixty seventy eighty ninety")
	smallOrdinals = numbered(1, 1, "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "+
		"thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth")
	tensOrdinals = numbered(20, 10, "twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth")
	scales       = map[string]int64{"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
	multipliers  = map[string]int64{
		"twice": 2, "double": 2, "doubles": 2, "doubled": 2, "doubling": 2,
		"thrice": 3, "triple": 3, "triples": 3, "tripled": 3, "tripling": 3, "treble": 3, "trebled": 3,
		"quadruple": 4, "quadruples": 4, "quadrupled": 4, "dozen": 12, "dozens": 12,
	}
)

func numbered(first, step int64, words string) map[string]int64 {
	values := map[string]int64{}
	for i, word := range strings.Fields(words) {
		values[word] = first + int64(i)*step
	}
	return values
}

// readWords reads the number whose first word starts at byte i.
func readWords(text string, i int) (Number, bool) {
	first := lettersAt(text, i)
	word, end := strings.ToLower(first), i+len(first)
	number := func(kind Kind, a, b int64, end int) (Number, bool) {
		return Number{Value: big.NewRat(a, b), Start: i, End: end, Kind: kind}, true
	}
	switch {
	case word == "":
		return Number{}, false
	case multipliers[word] > 0:
		return number(Multiplier, multipliers[word], 1, end)
	case word == "half" || word == "halved" || word == "halve":
		return number(Fraction, 1, 2, end)
	case word == "quarter":
		n, _ := number(Fraction, 1, 4, end)
		n.Ambiguous = !clearlyFraction(text, end)
		return n, true
	case word == "a" || word == "an":
		if n, _ := number(Cardinal, 1, 1, end); readDenominator(text, &n) {
			return n, true
		}
	case word == "second" && isUnitOfTime(text[:i]):
		return Number{}, false
	}
	if stem, ok := strings.CutSuffix(word, "fold"); ok && small[stem]+tens[stem]+scales[stem] > 0 {
		return number(Multiplier, small[stem]+tens[stem]+scales[stem], 1, end)
	}
	if value, end, ok := readOrdinal(text, i); ok {
		return number(Ordinal, value, 1, end)
	}
	if value, end, ok := readCardinal(text, i); ok {
		return number(Cardinal, value, 1, end)
	}
	return Number{}, false
}

func isUnitOfTime(before string) bool {
	before = strings.TrimRight(before, " -")
	_, word := lastWord(before)
	return word == "per" || word == "each" || small[word]+tens[word] > 0 || isDigit(before, len(before)-1)
}

// readOrdinal reads "third", "twenty-first" or "hundredth".
func readOrdinal(text string, i int) (value int64, end int, ok bool) {
	word, end := nextWord(text, i)
	if value = ordinalValue(word); value > 0 {
		return value, end, true
	}
	unit, end := nextWord(text, end)
	if u := smallOrdinals[unit]; tens[word] > 0 && 0 < u && u < 10 {
		return tens[word] + u, end, true
	}
	return 0, i, false
}

func ordinalValue(word string) int64 {
	if stem, ok := strings.CutSuffix(word, "th"); ok && scales[stem] > 0 {
		return scales[stem]
	}
	return smallOrdinals[word] + tensOrdinals[word]
}

// readCardinal reads groups below a thousand, each with a smaller scale than the one before.
func readCardinal(text string, i int) (total int64, end int, ok bool) {
	end = i
	for limit := int64(1e15); ; {
		at := end
		if ok {
			at = skipAnd(text, end)
		}
		group, groupEnd, found := readGroup(text, at, !ok)
		if !found {
			return total, end, ok
		}
		word, scaleEnd := nextWord(text, groupEnd)
		scale := scales[word]
		switch {
		case ok && (scale >= limit || group == 0 || startsFraction(text, end, groupEnd)):
			return total, end, true // "two thousand and five thousand"
		case scale < 1000:
			return total + group, groupEnd, true
		}
		total, end, limit, ok = total+group*scale, scaleEnd, scale, true
	}
}

// readGroup reads "five", "two hundred and five" or, at the start, "a hundred" and the "a" of "a million".
func readGroup(text string, i int, first bool) (value int64, end int, ok bool) {
	if value, end, ok = readBelowHundred(text, i); !ok {
		value, end = 1, i
		if word, after := nextWord(text, i); word == "a" {
			end = after
		}
		if word, _ := nextWord(text, end); !first || scales[word] == 0 {
			return 0, i, false
		}
	}
	word, after := nextWord(text, end)
	if word != "hundred" {
		return value, end, true
	}
	rest, restEnd, found := readBelowHundred(text, skipAnd(text, after))
	if next, _ := nextWord(text, restEnd); !found || rest == 0 || next == "hundred" || startsFraction(text, after, restEnd) {
		return value * 100, after, true
	}
	return value*100 + rest, restEnd, true
}

func readBelowHundred(text string, i int) (value int64, end int, ok bool) {
	word, end := nextWord(text, i)
	if value, ok = small[word]; ok {
		return value, end, true
	}
	if value, ok = tens[word]; !ok {
		return 0, i, false
	}
	if unit, after := nextWord(text, end); 0 < small[unit] && small[unit] < 10 {
		return value + small[unit], after, true
	}
	return value, end, true
}

func skipAnd(text string, i int) int {
	if word, end := nextWord(text, i); word == "and" {
		return end
	}
	return i
}

// startsFraction reports whether text[i:end] is the "and two" of "a hundred and two thirds".
func startsFraction(text string, i, end int) bool {
	word, _ := nextWord(text, end)
	return skipAnd(text, i) > i && denominator(word) > 0
}

// extend takes in the words that continue a cardinal: a denominator, or decimals, "and a half" and scales.
func extend(text string, n *Number) {
	if n.Value.IsInt() {
		if readDenominator(text, n) {
			return
		}
		readDecimals(text, n)
		readMixed(text, n)
	}
	if n.Kind == Cardinal && n.Value.IsInt() {
		return // readCardinal has taken its scales
	}
	for last := int64(1); ; {
		word, end := nextWord(text, n.End)
		if scales[word] <= last {
			if last > 1 {
				readMixed(text, n)
			}
			return
		}
		last = scales[word]
		n.Value.Mul(n.Value, big.NewRat(last, 1))
		n.Kind, n.End = Cardinal, end
	}
}

// readDecimals reads the "point one four" of "three point one four".
func readDecimals(text string, n *Number) {
	word, end := nextWord(text, n.End)
	if word != "point" || n.Kind != Cardinal {
		return
	}
	places := []byte("0.")
	for {
		word, end = nextWord(text, end)
		digit, ok := small[word]
		if !ok || digit > 9 {
			break
		}
		places, n.End = append(places, "0123456789"[digit]), end
	}
	n.Value.Add(n.Value, decimal(string(places)))
}

// readMixed reads the "and a half" of "two and a half".
func readMixed(text string, n *Number) {
	at := skipAnd(text, n.End)
	if at == n.End || !n.Value.IsInt() {
		return
	}
	count, end, ok := readBelowHundred(text, at)
	if word, after := nextWord(text, at); word == "a" || word == "an" {
		count, end, ok = 1, after, true
	}
	part := Number{Value: big.NewRat(count, 1), End: end}
	if !ok || !readDenominator(text, &part) || part.Value.Cmp(big.NewRat(1, 1)) >= 0 {
		return
	}
	n.Kind = Fraction
	// "A million and a half" is 1,500,000. Only a half of millions or more is sure to be meant so.
	if _, word := lastWord(text[:n.End]); scales[word] >= 1000 || scales[word] > 0 && count == 1 {
		n.Kind, part.Ambiguous = Cardinal, scales[word] < 1e6 || part.Value.Cmp(big.NewRat(1, 2)) != 0
		if scales[word] >= 1000 {
			part.Value.Mul(part.Value, big.NewRat(scales[word], 1))
		}
	}
	n.Value.Add(n.Value, part.Value)
	n.End, n.Ambiguous = part.End, n.Ambiguous || part.Ambiguous
}

// readDenominator turns n into a fraction if "third" follows one, or "thirds" any other count.
func readDenominator(text string, n *Number) bool {
	word, end := nextWord(text, n.End)
	d, one := denominator(word), n.Value.Cmp(big.NewRat(1, 1)) == 0
	hyphenated := strings.HasPrefix(text[n.End:], "-")
	if d == 0 || !one && !hyphenated && !strings.HasSuffix(word, "s") {
		return false // "two third graders"
	}
	n.Value.Quo(n.Value, big.NewRat(d, 1))
	n.Kind, n.End = Fraction, end
	n.Ambiguous = n.Ambiguous || word != "half" && !hyphenated && !clearlyFraction(text, end)
	return true
}

func denominator(word string) int64 {
	switch word = strings.TrimSuffix(word, "s"); word {
	case "half", "halve":
		return 2
	case "quarter":
		return 4
	case "first", "second":
		return 0
	}
	return ordinalValue(word)
}

// clearlyFraction tells "a third of" from "a third bag", and "three quarters of" from the coins.
func clearlyFraction(text string, end int) bool {
	word, _ := nextWord(text, end)
	return word == "of" || word == "as"
}

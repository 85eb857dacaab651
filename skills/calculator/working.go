package calculator

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/internal/numword"
)

// A working is what a model wrote step by step, folded into one expression. The results that the
// model gave serve only to tell which step a later one builds on.
type working struct {
	expression string
	slips      []string // the model's errors of arithmetic on the way to the expression
	guessed    bool     // no calculation gave the answer, so the expression is the bare number
	hedged     bool     // the text does not end on the answer, so the model may have qualified it or taken it back
}

// A line is one calculation of a working, such as 6*8=48.
type line struct {
	working
	claimed *big.Rat
	used    bool
}

const (
	numeral = `(?:\d+(?:\.\d+)?|\.\d+)`

	// answerNumber skips a calculation, as in "The answer is 84-9=75".
	answerNumber = `(?:[\d.%() ]+[-+*/^][\d.%()+*/^= -]*= *)?(-?` + numeral + `(?:/\d+)?)`
)

var (
	numerals  = lazy.Regexp(numeral)
	thousands = lazy.Regexp(`\b\d{1,3}(?:,\d{3})+\b`)
	signs     = strings.NewReplacer("$", "", "€", "", "£", "", `\times`, "*", `\cdot`, "*", `\div`, "/", `\`, "", "–", "-", "≈", "=", ". ", "\n")
	power     = lazy.Regexp(`([\d)])\*\*([\d(])`)
	times     = lazy.Regexp(`([\d)%a-z]) (?:x|of) ([\d(.])|(\d)x(\d)`)

	// unitsBefore matches the words between a number and an operator, as in "3 boxes * 8 jars/box = ".
	unitsBefore = lazy.Regexp(`([\d)%])(?: ?/ ?\pL{2,}|(?: \pL{2,}[\pL'-]*){1,4}(?: ?/ ?\pL{2,})?)+ ?([+*/=)]|- )`)

	// equation matches a calculation, any rewritings of it, and its result.
	equation = lazy.Regexp(`((?:[\d.%()+*/^ -]+=)+) *(-?` + numeral + `)( ?%| ?[-+*/] ?[\d(])?`)

	// continued matches the start of a calculation that goes on from a word, as in "x - 5 - 3".
	continued = lazy.Regexp(`^(?:\pL\S|[^\n] *- |. *\+)`)

	firstNumber = lazy.Regexp(`^(-?` + numeral + `)(.*)`)
	finalLine   = lazy.Regexp(`(?i)answer(?: is|:)[^\d\n.-]*` + answerNumber)
	plainEnding = lazy.Regexp(`(?i)answer(?: is|:)[ :]*` + answerNumber + `%?( \pL+)?[.!]?\s*$`)
)

// readWorking folds a text into a working. It reports false if the text neither names an answer nor ends on a result.
func readWorking(text string, stated []numword.Number) (working, bool) {
	text = "\n" + plainArithmetic(text)
	var lines []*line
	for _, at := range equation().FindAllStringSubmatchIndex(text, -1) {
		if l := readLine(text, at, lines, stated); l != nil {
			lines = append(lines, l)
		}
	}
	written, named := answerIn(text)
	answer, ok := new(big.Rat).SetString(written)
	if !ok {
		return working{}, false
	}
	for _, l := range slices.Backward(lines) {
		if l.claimed.Cmp(answer) == 0 {
			l.hedged = !endsOnAnswer(text)
			return l.working, true
		}
	}
	return working{expression: written, guessed: true}, named
}

// answerIn returns the number that a text names as its answer, or else its last.
func answerIn(text string) (written string, named bool) {
	if final := finalLine().FindAllStringSubmatch(text, -1); final != nil {
		return final[len(final)-1][1], true
	}
	if all := numerals().FindAllString(text, -1); all != nil {
		return all[len(all)-1], false
	}
	return "", false
}

// endsOnAnswer reports whether a text ends by naming a number as its answer, with at most a unit after it.
func endsOnAnswer(text string) bool {
	end := plainEnding().FindStringSubmatch(text)
	if end == nil {
		return false
	}
	scaled := func(n numword.Number) bool { return n.End > len(end[1]) } // "75 thousand"
	return !slices.ContainsFunc(numword.Find(end[1]+end[2]), scaled)
}

// plainArithmetic drops what people write in a calculation beside its numbers and operators.
func plainArithmetic(text string) string {
	text = power().ReplaceAllString(text, "$1^$2") // any other ** is bold type
	text = spellings.Replace(signs.Replace(strings.ReplaceAll(text, "**", "")))
	text = thousands().ReplaceAllStringFunc(text, func(n string) string { return strings.ReplaceAll(n, ",", "") })
	for range 2 { // neighbouring matches share a digit or a bracket
		text = unitsBefore().ReplaceAllString(times().ReplaceAllString(text, "$1$3*$2$4"), "$1$2")
	}
	return text
}

// readLine returns the equation at a match, or nil if that is not arithmetic on numbers alone.
func readLine(text string, at []int, earlier []*line, stated []numword.Number) *line {
	mark := ""
	if at[6] >= 0 {
		mark = strings.TrimSpace(text[at[6]:at[7]])
	}
	if continued().MatchString(text[at[0]-1:at[1]]) || mark != "" && mark != "%" {
		return nil
	}
	calculation, result, value := unchain(strings.Split(text[at[2]:at[5]], "="))
	if value == nil {
		return nil
	}
	l := &line{}
	l.claimed, _ = new(big.Rat).SetString(result) // the pattern admits only numbers
	l.expression = l.buildOn(strings.ReplaceAll(calculation, " ", ""), earlier, stated)
	off := new(big.Rat).Sub(l.claimed, value)
	switch {
	case len(l.expression) > maxLength:
		return nil
	case off.Sign() == 0:
	case mark == "%" && roundsTo(new(big.Rat).Mul(value, big.NewRat(100, 1)), result):
		l.expression = "(" + l.expression + ")*100"
	case mark == "" && !strings.Contains(result, ".") && off.Num().CmpAbs(off.Denom()) < 0: // whole buses, full boxes
		l.expression = map[int]string{-1: "floor", 1: "ceil"}[off.Sign()] + "(" + l.expression + ")"
	case !roundsTo(value, result):
		l.slips = appendNew(l.slips, fmt.Sprintf("the model took %s to be %s, which code corrected", calculation, result))
	}
	return l
}

// unchain returns the calculation of a chain such as 7*12-9=84-9=75, its written result and its true
// value, which is nil if it has none. A chain may also run on, as in 5+3=8*2=16, and it ends at the
// first bare number, as the rest of "3*20=60 minutes=1 hour" is in another unit.
func unchain(parts []string) (calculation, result string, value *big.Rat) {
	calculation = strings.TrimPrefix(strings.TrimSpace(parts[0]), "- ") // a bullet
	if len(numerals().FindAllString(calculation, 2)) < 2 && len(parts) > 2 {
		return unchain(parts[1:]) // a label, as in "day 2 = 5+3 = 8"
	}
	for _, part := range parts[1:] {
		value, err := evaluateWith(calculation, nil)
		if err != nil || len(numerals().FindAllString(calculation, 2)) < 2 {
			break
		}
		switch first := firstNumber().FindStringSubmatch(strings.TrimSpace(part)); {
		case first == nil:
		case first[2] == "":
			return calculation, first[1], value
		case first[2] != "%" && isExactly(value, first[1]):
			calculation = "(" + calculation + ")" + first[2]
		}
	}
	return "", "", nil
}

func isExactly(value *big.Rat, written string) bool {
	shown, _ := new(big.Rat).SetString(written)
	return value.Cmp(shown) == 0
}

// buildOn puts the earlier calculations in the place of their results. A result that is also a
// number of the task stands for its calculation once.
func (l *line) buildOn(calculation string, earlier []*line, stated []numword.Number) string {
	return numerals().ReplaceAllStringFunc(calculation, func(written string) string {
		n, _ := new(big.Rat).SetString(written)
		given := slices.ContainsFunc(stated, func(s numword.Number) bool { return stands(n, s) })
		for _, e := range slices.Backward(earlier) {
			if e.claimed.Cmp(n) == 0 && !(given && e.used) {
				e.used = true
				for _, slip := range e.slips {
					l.slips = appendNew(l.slips, slip)
				}
				return "(" + e.expression + ")"
			}
		}
		return written
	})
}

// roundsTo reports whether a value is the written number, to the places that it shows.
func roundsTo(value *big.Rat, written string) bool {
	_, places, _ := strings.Cut(written, ".")
	rounded, _ := new(big.Rat).SetString(value.FloatString(len(places)))
	return isExactly(rounded, written)
}

// Package wording finds the conversion that a task asks for, and says what in the task it cannot account for.
//
// The request must fit a closed grammar. Other sentences are passed over only if they are statements with
// no number, unit or word that could bear on the amount.
package wording

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/lazy"
	"tandem/skills"
	"tandem/skills/units/internal/measure"
)

const (
	longest     = 1000 // bytes of a task
	mostAmounts = 10
)

// A Question is code's reading of a task.
type Question struct {
	Form    measure.Form
	Problem error    // why there is no form
	Gaps    []string // what the form leaves out

	Amounts, Units []string // all that the task has, for a model to pick from

	Asks     bool // the task says "convert"
	Converts bool // the form has a result
	Likely   bool // the task is worth offering to the skill
	Guessed  bool // the wording does not single out the amount and the unit
	crowded  bool // there are other amounts, which the request does not refer to
}

// Whole reports whether the form accounts for all of the task.
func (q Question) Whole() bool { return q.Problem == nil && len(q.Gaps) == 0 && !q.crowded }

var (
	rounding = lazy.Regexp(`(?i)[,(]? ?\b(?:and )?(?:round(?:ed)? (?:it |the (?:answer|result) )?)?(?:to|with) ` +
		`(?:(\d|one|two|three|four) (?:decimals?(?: places?)?|dp)|the nearest (?:whole number|integer))\b\)?`)
	separators  = lazy.Regexp(`\d[.,]\d{3}\b`)
	shouted     = lazy.Regexp(`\b(?:TO|INTO|IN|CONVERT|MANY)\b`)
	capitalised = lazy.Regexp(`^\p{Lu}\p{Ll}+$`)
	rates       = map[string]string{"daily": "/day", "hourly": "/h", "weekly": "/week"}
)

// Read reads a task. The locale is such as en-GB, or empty.
func Read(task, locale string) (q Question) {
	if len(task) > longest {
		q.Problem = skills.Errorf(skills.CodeTooLarge, "units reads tasks of up to %d bytes; give just the amount and the unit wanted", longest)
		return q
	}
	text := measure.Normalise(task)
	if text == strings.ToUpper(text) && shouted().MatchString(text) {
		text = strings.ToLower(text) // capitals say nothing of milli and mega here
	}
	text, q.Form.Places = cutRounding(text)
	tokens := markFactors(numberSentences(tokenize(text)))
	q.Asks = hasAny(tokens, verbs)
	amounts, targets := positions(tokens, amount), positions(tokens, target)
	switch {
	case len(amounts) == 0:
		q.Problem = skills.Errorf(skills.CodeMissingValue, `the task states no amount in a known unit; add one, as in "5 km to miles"`)
	case len(targets) == 0:
		q.Problem = skills.Errorf(skills.CodeMissingValue, `the task names no known unit to convert to; add one, as in "5 km to miles"`)
	case len(amounts)+len(targets) > mostAmounts:
		q.Problem = skills.Errorf(skills.CodeTooLarge, "the task has more than %d amounts and units; ask for one conversion at a time", mostAmounts)
	default:
		q.interpret(tokens, amounts, targets, locale)
	}
	if locale != "" && !strings.HasPrefix(locale, "en") && separators().MatchString(q.Form.From+strings.Join(q.Form.Given, " ")) {
		q.Gaps = append(q.Gaps, "the numbers were read the English way, with a decimal point")
	}
	if name := properName(tokens); name != "" && q.Converts && q.restsOn(locale) {
		q.Gaps = append(q.Gaps, fmt.Sprintf("the measures were taken as those of the locale, though the task names %s", name))
	}
	return q
}

// properName returns a word that has a capital within its sentence, and so may be a place.
func properName(tokens []token) string {
	for i, t := range tokens {
		if i > 0 && tokens[i-1].sentence == t.sentence && !glue[t.shape] && capitalised().MatchString(t.text) && t.shape == strings.ToLower(t.text) {
			return t.text
		}
	}
	return ""
}

// restsOn reports whether the locale settles a convention that the form leaves open.
func (q Question) restsOn(locale string) bool {
	here, _ := q.Form.Convert(locale) // it is known to convert
	anywhere, err := q.Form.Convert("")
	return err == nil && len(anywhere.Doubts) > len(here.Doubts)
}

// isRatio recognises an amount such as "8 hours a day", which may say how one unit converts to another.
func isRatio(t token) bool { return t.unit.Measures("percent") }

func cutRounding(text string) (rest string, places *int) {
	m := rounding().FindStringSubmatch(text)
	if m == nil {
		return text, nil
	}
	n, err := strconv.Atoi(m[1])
	if err != nil {
		n = slices.Index([]string{"", "one", "two", "three", "four"}, strings.ToLower(m[1]))
	}
	return strings.Replace(text, m[0], "", 1), &n
}

func (q *Question) interpret(tokens []token, amounts, targets []int, locale string) {
	for _, i := range slices.Concat(amounts, targets) {
		if t := tokens[i]; t.shape == amount {
			q.Amounts, q.Units = appendNew(q.Amounts, t.text), appendNew(q.Units, t.unit.Text)
		} else {
			q.Units = appendNew(q.Units, t.text)
		}
	}
	to := tokens[targets[len(targets)-1]]
	at, requested := chooseAmount(tokens, amounts, to)
	from := tokens[at]
	q.Form.From, q.Form.To = from.text, to.text
	if len(targets) > 1 {
		q.Gaps, q.Guessed = append(q.Gaps, "the task names several units, and only one was converted to"), true
	}
	sense, senseGap := senseOf(withoutFactors(tokens), from, to)
	q.Form.As = sense

	others := slices.DeleteFunc(slices.Clone(amounts), func(i int) bool { return i == at })
	unnamed := q.takeFactors(tokens, others, locale)
	for _, i := range others {
		switch t := tokens[i]; {
		case t.shape == factor:
		case isCondition(tokens, i, from) && q.Converts:
			tokens[i].shape = factor
		case requested && q.Converts && t.sentence > 0 && t.sentence < to.sentence && !t.one && !isNamedFactor(tokens, i) && !isRatio(t):
			q.crowded = true
		default:
			q.Gaps, q.Guessed = append(q.Gaps, fmt.Sprintf("the task also has %s, which the conversion does not use", t.text)), q.Guessed || !requested
		}
	}
	plain := len(q.Gaps) == 0 && !unnamed && !hasAny(tokens, set{number: true})
	rest := withoutFactors(tokens)
	q.Gaps = append(q.Gaps, judge(rest, from, to)...)
	plain = plain || len(q.Gaps) == 0 && !hasContent(rest) // "2 Ah to Wh at 12 V"
	if senseGap != "" {
		q.Gaps = append(q.Gaps, senseGap)
	}
	if unnamed {
		q.Gaps = append(q.Gaps, "the other amounts were taken as factors, because their units fit")
	}
	// "How many calories are in 100 g of rice?" is a fair question, and no mistaken conversion.
	if !q.Converts && !q.Asks && hasContent(rest) {
		q.Gaps = append(q.Gaps, "the units do not convert")
	}
	if from.unit.Equals(to.unit) && !q.Asks && len(q.Form.Given) == 0 && len(rest) > 3 {
		q.Gaps, plain = append(q.Gaps, "the amount is already in the unit wanted"), false
	}
	q.Likely = len(q.Gaps) == 0 || q.Asks || q.Converts && plain
}

// chooseAmount prefers an amount in the request to one outside it, and one that is not named as a factor.
func chooseAmount(tokens []token, amounts []int, to token) (at int, requested bool) {
	rank := func(i int) (r int) {
		if tokens[i].sentence != to.sentence {
			r += 4
		}
		if isNamedFactor(tokens, i) || i > 0 && tokens[i-1].shape == "at" {
			r += 2
		}
		if !tokens[i].unit.Like(to.unit) {
			r++
		}
		return r
	}
	at = slices.MinFunc(amounts, func(a, b int) int { return rank(a) - rank(b) })
	return at, tokens[at].sentence == to.sentence
}

// takeFactors adds to the form the fewest kinds of other amounts that give it a result, and marks them in tokens.
// It reports whether any is a factor only because its unit fits.
func (q *Question) takeFactors(tokens []token, others []int, locale string) (unnamed bool) {
	for _, i := range positions(tokens, factor) {
		q.Form.Given = append(q.Form.Given, tokens[i].text)
	}
	named := slices.DeleteFunc(slices.Clone(others), func(i int) bool { return !isNamedFactor(tokens, i) })
	endings := []string{""}
	for _, t := range tokens {
		endings = appendNew(endings, rates[t.shape]) // a "daily dose in mg" is in mg/day
	}
	for _, ending := range endings {
		for _, extra := range [][]int{named, nil, others} {
			form := q.Form
			form.To, form.Given = form.To+ending, slices.Clone(form.Given)
			for _, i := range extra {
				form.Given = append(form.Given, tokens[i].text)
			}
			if _, err := form.Convert(locale); err != nil {
				continue
			}
			for _, i := range extra {
				tokens[i].shape = factor
			}
			q.Form, q.Converts = form, true
			return len(extra) > len(named)
		}
	}
	return false
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

package wording

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"tandem/internal/lazy"
	"tandem/skills/units/internal/measure"
)

// A frame is one way to word a request, as a pattern over the shapes of its sentence.
// Its groups hold the words that it leaves open.
type frame struct {
	pattern  *regexp.Regexp
	outright bool // it says "convert", so its open words can only describe the amount
}

var frames = sync.OnceValue(func() []frame {
	const (
		polite = `(?:(?:hi|hello|hey|ok|okay|so|and|now|please|pls|quick question|question|(?:can|could|would|will) you|how (?:do|can|would) (?:i|you|we)|` +
			`how to|i (?:need|want|would like)(?: you)? to(?: know)?|i need|do you know|help me|tell me|give me|show me) (?:[,:] )?)*`
		convert = `(?:convert|express|change|turn|put|write|state|give|conversion of|conversion) (?:: )?(?:from )?`
		ask     = `(?:what (?:is|are|would|does)|how (?:much|many|long|far|tall|high|heavy|hot|cold|warm|fast|big) (?:is|are)|find|calculate|compute) `
		about   = `(?:(?:about|approximately|roughly|around|exactly|~) )?`
		open    = `((?:[^A-Z ,]+ ){0,6}?)`
		to      = `(?:, )?(?:(?:be|is|equal|equals|equivalent|converted|expressed|what) )*(?:to|into|in|as|=) (?:(?:the (\pL+) in|(?:units|terms) of) )?U `
		howMany = `(?:` + about + `how (?:many|much)|(?:what is )?(?:the )?number of) U `
		linking = `(?:(?:is|are|there|in|does|do|would|will|make|makes|up|equal|equals|to|go|goes|into|fit|=) )+`
		it      = `(?:it|that|this)`
		closing = `(?:(?:be|equal|make|is|exactly|approximately|roughly|conversion|for me|,|please|pls|thanks|thank you) )*`
		purpose = `(?:for ((?:[^A-Z ,]+ ){1,5}?))?`
	)
	build := func(outright bool, body string) frame {
		return frame{regexp.MustCompile(`^` + polite + body + closing + `$`), outright}
	}
	return []frame{
		build(false, `(?:`+ask+`)?`+open+about+`Q `+open+to),
		build(true, convert+open+about+`Q `+open+to+purpose),
		build(false, howMany+linking+open+about+`Q `+open),
		build(false, `(?:`+convert+`)?(?:to|into|in) U (?:[,:] )?(?:`+ask+`)?Q `),
		build(false, `U in `+about+`Q `),
		build(false, about+`Q `+open+`(?:, )?(?:is |are |equals |makes |is equal to |= )?`+howMany),
		build(false, `(?:`+convert+`|`+ask+`)?(?:`+it+` )?`+open+to),
		build(false, howMany+`(?:(?:is|are|would|does|in) )*(?:`+it+` )?`),
		build(false, `(?:how much|what) (?:do i|does it|does that) weigh in U `),
	}
})

// judge returns what keeps code from being sure that the task asks for the amount at from in the unit at to,
// and for nothing more.
func judge(tokens []token, from, to token) (gaps []string) {
	if strings.Contains(shapeOf(tokens), "- Q") {
		return []string{"the dash before the amount may be a minus sign"}
	}
	for _, t := range tokens {
		if why := hazard(t, from, to); why != "" {
			return []string{why}
		}
	}
	if why := otherSense(tokens, from, to); why != "" {
		return []string{why}
	}
	sentence := inSentence(tokens, to.sentence)
	request, ok := findRequest(sentence, tokens, from)
	if !ok {
		return []string{"code could not account for every word of the request, which may ask for more than a conversion"}
	}
	others := [][]token{sentence[:request]}
	for i, t := range tokens {
		if t.sentence != to.sentence && !slices.ContainsFunc(tokens[:i], func(earlier token) bool { return earlier.sentence == t.sentence }) {
			others = append(others, inSentence(tokens, t.sentence))
		}
	}
	byReference := len(positions(sentence[request:], amount)) == 0
	if from.unit.Measures("s") && workingTime().MatchString(from.text+" "+to.text) && hasSubject(tokens) {
		return []string{"a day was taken as 24 hours and a week as 7 days, though the task may count working time"}
	}
	for _, other := range others {
		if !isBackground(other, to) || qualifiesResult(other, tokens) || byReference && blursReference(other, sentence[request:], from) {
			return []string{fmt.Sprintf("the words from %q on may ask for more than a conversion", other[0].text)}
		}
	}
	return nil
}

var workingTime = lazy.Regexp(`(?i)\b(?:days?|weeks?)\b`)

// hasSubject reports whether the task says what its amount is of, as "3 days of leave" does.
func hasSubject(tokens []token) bool {
	return !hasAny(tokens, setOf("old")) && slices.ContainsFunc(tokens, func(t token) bool { return !glue[t.shape] && !quantityNames[t.shape] })
}

// qualifiesResult reports whether words are an aside after the unit wanted, such as "(both ways)".
// The formula of a substance changes nothing.
func qualifiesResult(words, all []token) bool {
	if len(words) == 0 || words[0].sentence >= 0 {
		return false
	}
	at := slices.IndexFunc(all, func(t token) bool { return t.sentence == words[0].sentence })
	return hasAny(all[:at], set{target: true}) && slices.ContainsFunc(words, func(t token) bool {
		return !glue[t.shape] && !namesQuantity(t.shape) && !strings.ContainsAny(t.shape, "0123456789⁺")
	})
}

// hazard says why a token may change the answer, if it may.
func hazard(t, from, to token) string {
	first := []rune(t.text)[0]
	nationality := unicode.IsUpper(first) && len(t.shape) > 5 &&
		slices.ContainsFunc([]string{"ish", "ese", "ian"}, func(ending string) bool { return strings.HasSuffix(t.shape, ending) })
	redefined := everyday[t.shape] && strings.Contains(strings.ToLower(from.text+to.text), t.shape)
	switch {
	case t.shape == amount || t.shape == target:
		return ""
	case t.shape == "sea" && !from.unit.Measures("m", "mph"), t.shape == "old" && from.unit.Measures("s"):
		return ""
	case t.shape == number, hazards[t.shape], nationality, redefined, measure.IsUnitName(t.shape) && !everyday[t.shape],
		!unicode.IsLetter(first) && !glue[t.shape] && t.shape != "-":
		return fmt.Sprintf("the task has %q, which the conversion does not account for", t.text)
	}
	return ""
}

// findRequest returns where in its sentence the request starts: at the beginning, or after a clause.
func findRequest(sentence, all []token, from token) (start int, ok bool) {
	for start := range sentence {
		if start > 0 && !endsClause[sentence[start-1].shape] && !opensQuestion(sentence[start:]) {
			continue
		}
		request := sentence[start:]
		for _, f := range frames() {
			if groups := f.pattern.FindStringSubmatch(shapeOf(request)); groups != nil && f.allows(groups[1:], request, all, from) {
				return start, true
			}
		}
	}
	return 0, false
}

// opensQuestion finds the question in a task that was typed with no stops.
func opensQuestion(tokens []token) bool {
	shape := shapeOf(tokens)
	return strings.HasPrefix(shape, "what is that ") || strings.HasPrefix(shape, "how many U is that ")
}

var (
	// nested words start a phrase of their own, as in "the area under 5 m" and "a circle with 5 m".
	nested    = setOf("with from between by at on in into over under above across along through to and than which who when that - =")
	substance = lazy.Regexp(`^of (?:\pL+ ){1,2}$`)
)

// allows reports whether the words that a frame left open only describe the amount.
func (f frame) allows(groups []string, request, all []token, from token) bool {
	holdsAmount := len(positions(request, amount)) > 0
	if namesTwoExtents(request) {
		return false
	}
	for _, group := range groups {
		words := strings.Fields(group)
		if slices.ContainsFunc(words, func(w string) bool { return nested[w] && w != "-" }) {
			return false
		}
		content := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return glue[w] })
		var fits func(string) bool
		switch {
		case !holdsAmount:
			fits = func(w string) bool { return w == "value" || namesAmount(w, all, from) }
		case f.outright:
			fits = func(w string) bool { return !strings.Contains(w, "'") }
		case substance().MatchString(group) && !from.unit.Measures("s"):
			continue
		default:
			fits = func(w string) bool { return quantityNames[w] || changes[w] && from.unit.IsTemperature() }
		}
		if slices.ContainsFunc(content, func(w string) bool { return !fits(w) }) || holdsAmount && describesTwo(groups) {
			return false
		}
	}
	return true
}

// describesTwo tells "a length of 5 m" from "the length of a 5 m wall", "the rest of 5 m" and "the area for 5 m".
func describesTwo(groups []string) bool {
	if len(groups) == 0 {
		return false
	}
	words := strings.Fields(groups[0])
	if n := len(words); n > 1 && words[n-1] == "of" {
		return !namesQuantity(words[n-2]) && !glue[words[n-2]]
	}
	at := slices.IndexFunc(words, func(w string) bool { return w == "of" || w == "for" })
	return at > 0 && !partOfName[words[len(words)-1]]
}

// namesAmount reports whether the sentence that states the amount calls it by this word.
func namesAmount(w string, all []token, from token) bool {
	at := slices.IndexFunc(all, func(t token) bool { return t.shape == amount && t.text == from.text })
	near := inSentence(all[max(0, at-2):min(len(all), at+2)], from.sentence)
	return quantityNames[w] && slices.ContainsFunc(near, func(t token) bool { return t.shape == w || sameQuantity[t.shape] == w })
}

func hasContent(words []token) bool {
	return slices.ContainsFunc(words, func(t token) bool { return !glue[t.shape] })
}

// isBackground reports whether words outside the request are a courtesy, a short aside, or a statement before it.
func isBackground(words []token, to token) bool {
	if !hasContent(words) {
		return !hasAny(words, setOf("what how"))
	}
	if words[0].sentence < 0 {
		return len(words) <= 3
	}
	return words[0].sentence <= to.sentence && !hasAny(words, setOf("what how when where who you")) &&
		(subjects[words[0].shape] || hasAny(words[1:], stating) || isLabelled(words))
}

// isLabelled finds a note such as "Tyre pressure 32 psi".
func isLabelled(words []token) bool {
	n := len(words)
	return n > 1 && words[n-1].shape == amount && quantityNames[words[n-2].shape]
}

var statesChange = lazy.Regexp(`\b(?:by|(?:difference|change|rise|increase|decrease|drop|fall|gain|interval|swing|δt|differential)` +
	`(?: in temperature)?(?: of| is| was| =| :)?) Q |Q (?:temperature )?(?:difference|change|rise|increase|decrease|drop|gain|interval|swing) `)

// countsDegrees matches "how many kelvin are in 5 °C".
var countsDegrees = lazy.Regexp(`many U (?:(?:is|are|there) )*in Q `)

// senseOf says what the words make of the amount, and whether they leave that open.
func senseOf(tokens []token, from, to token) (sense measure.Sense, gap string) {
	switch {
	case hasAny(tokens, setOf("torque moment")) && from.unit.Measures("J"):
		return measure.Torque, ""
	case hasAny(tokens, waves) && !from.unit.Like(to.unit):
		return measure.Wave, ""
	case !from.unit.IsTemperature() || !to.unit.IsTemperature():
		return "", ""
	case statesChange().MatchString(shapeOf(tokens)):
		if hasAny(tokens, setOf("new final resulting now")) {
			gap = "the temperature was taken as a difference"
		}
		return measure.Difference, gap
	case countsDegrees().MatchString(shapeOf(tokens)) || from.one && hasAny(tokens, setOf("many")):
		return "", "the temperature was taken as a reading, though the task may ask for the size of a degree"
	}
	for i, t := range tokens {
		if !glue[t.shape] && !onScale[t.shape] || i > 0 && (t.shape == "up" || t.shape == "change") {
			return "", fmt.Sprintf("the temperature was taken as a reading, though %q may make it a difference", t.text)
		}
	}
	return "", ""
}

package literal

import (
	"slices"
	"strings"

	"tandem/skills/internal/passage/internal/prose"
)

// A fitting is an attempt to lay a frame over a sentence, with one candidate as the answer.
type fitting struct {
	*Sentence
	frame
	candidate run
	words     []word // the candidate is one of them
	setting   Setting
}

// statesInEnglish reports whether a clause is the question as a statement, with the candidate as its answer.
func (s *Sentence) statesInEnglish(candidate run, setting Setting) bool {
	candidate, hasFocus := s.withFocus(candidate)
	if !hasFocus {
		return false
	}
	aside := s.asides(candidate)
	words, _ := wordsOf(s.tokens, func(i int) bool { return aside[i] || candidate.holds(i) && i != s.head(candidate) })
	for _, f := range s.q.frames() {
		fit := fitting{s, f, candidate, words, setting}
		for start := range words {
			if fit.from(start) {
				return true
			}
		}
	}
	return false
}

// head is the token that stands for a phrase among the words.
func (s *Sentence) head(r run) int {
	return r.from + slices.IndexFunc(s.tokens[r.from:r.to], prose.Token.IsContent)
}

// withFocus takes in the question's focus, which must stand next to the answer: "the band Sabbat".
func (s *Sentence) withFocus(r run) (run, bool) {
	focus := s.q.focus
	for from := max(0, r.from-len(focus)); len(focus) > 0; from++ {
		if from > r.to || from+len(focus) > len(s.tokens) {
			return r, false
		}
		named := slices.EqualFunc(s.tokens[from:from+len(focus)], focus, func(a, b prose.Token) bool { return a.Stem == b.Stem })
		if named && (from >= r.from || s.q.Kind == Thing) {
			return run{min(r.from, from), max(r.to, from+len(focus))}, true
		}
	}
	return r, true
}

// asides marks a remark between commas that has none of the question's words, and brackets that
// gloss a name or hold only figures. Other words in brackets may limit the statement or the answer.
func (s *Sentence) asides(answer run) []bool {
	aside := make([]bool, len(s.tokens))
	for i := range s.tokens {
		closing := ")"
		if s.says(i, ",") && (s.says(i+1, "who", "which", "whose") || s.is(i+1, prose.Article) && s.is(i-1, prose.Capital)) {
			closing = ","
		} else if !s.says(i, "(") {
			continue
		}
		length := slices.IndexFunc(s.tokens[i+1:], func(t prose.Token) bool { return t.Text == closing })
		end := i + length + 2
		if length < 0 || closing == "," && slices.Contains(s.asked[i:end], true) {
			continue
		}
		hasWords := slices.ContainsFunc(s.tokens[i:end], func(t prose.Token) bool { return !t.Is(prose.Digits | prose.Break | prose.Mark) })
		if glossesName := i > 1 && s.is(i-1, prose.Capital) && i != answer.to && !s.says(end, ":"); closing == ")" && hasWords && !glossesName {
			continue
		}
		if s.says(end, ",") && s.is(end+1, prose.Be) {
			end++
		}
		copy(aside[i:end], slices.Repeat([]bool{true}, end-i))
	}
	return aside
}

// from lays the frame over the words from start on.
func (f fitting) from(start int) bool {
	at, supplied := start, f.supplied(start)
	for i := supplied; i < len(f.parts); i++ {
		if i > supplied {
			at = f.pastExtras(at, i)
		}
		if at == len(f.words) || !f.isPart(f.words[at], f.parts[i]) || !f.leadFits(at, i, supplied) {
			return false
		}
		at++
	}
	clause := f.words[start:at]
	return f.voiceFits(clause, supplied) && f.tenseFits(clause) && f.opensAt(start, supplied) && f.closesAt(at)
}

func (f fitting) isAnswer(w word) bool { return f.candidate.holds(w.at) }

func (f fitting) isPart(w word, p part) bool {
	if p.isAnswer() || f.isAnswer(w) {
		return p.isAnswer() && f.isAnswer(w)
	}
	return f.q.Language.Same(w.Token, p.Token)
}

// supplied counts the opening parts that the sentence leaves to its setting: to the subject of the
// sentence before, by a pronoun, or to its heading, by having no subject.
func (f fitting) supplied(start int) int {
	first := f.words[start]
	count := slices.IndexFunc(f.parts, func(p part) bool { return p.isAnswer() || f.isPart(first, p) })
	if start > 0 || count <= 0 || f.parts[count].isAnswer() {
		return 0
	}
	source, byPronoun := f.setting.Heading, first.ledBy("it", "he", "she", "they")
	if byPronoun {
		source = f.setting.Before
	}
	words, _ := wordsOf(f.q.Language.Tokens(source), func(int) bool { return false })
	if len(words) < count || words[0].role() != "" || !slices.EqualFunc(words[:count], f.parts[:count], func(w word, p part) bool { return w.Stem == p.Stem }) {
		return 0
	}
	rest := words[count:]
	hasRival := slices.ContainsFunc(rest, func(w word) bool {
		return w.Is(prose.Capital) && w.role() != "in" && !w.Is(prose.Calendar) || w.led(prose.Article) && w.role() != "in" && !w.led(prose.Be)
	})
	if len(rest) > 0 && (!byPronoun || hasRival || !rest[0].led(prose.Be) && !rest[0].Is(prose.Past)) {
		return 0
	}
	return count
}

// pastExtras steps over words that leave the statement as it is, on the way to part i.
func (f fitting) pastExtras(at, i int) int {
	if at == len(f.words) || f.isPart(f.words[at], f.parts[i]) {
		return at
	}
	w, afterVerb := f.words[at], f.words[at-1].Is(prose.Past)
	_, isDate := f.dateAt(w.at)
	switch {
	case !f.parts[i].isAnswer() || !afterVerb || w.led(prose.Break):
		return at
	case f.q.Kind.IsDate() && (w.role() == "by" || w.role() == "in" && w.Is(prose.Capital)): // "built by Acme in 1990"
	case !f.q.Kind.IsDate() && w.role() == "in" && isDate: // "built in 1990 by Acme"
	default:
		return at
	}
	for at++; at < len(f.words) && !f.isAnswer(f.words[at]) && len(f.words[at].lead) == 0 && !f.words[at].Is(prose.Past); {
		at++
	}
	return at
}

// leadFits holds the small words before a word against its part.
func (f fitting) leadFits(at, i, supplied int) bool {
	w, p := f.words[at], f.parts[i]
	role, opens := w.role(), i == supplied
	if opens {
		role = roleOf(slices.DeleteFunc(afterBreak(w.lead), func(t prose.Token) bool {
			return t.Text == "and" || t.Text == "but" || supplied > 0 && t.Is(prose.Pronoun)
		}))
	}
	if !opens && f.isRelative(w) {
		w.lead = w.lead[2:]
		role = w.role()
	}
	labelled := w.ledBy(":") && p.isAnswer()
	apposed := i == 1 && f.copula == 1 && f.parts[0].isAnswer() && f.q.Kind == Name && w.ledBy("the") // "Mara Lind, the treasurer"
	afterComma := w.ledBy(",") && (apposed || i == f.comma)
	switch {
	case !opens && w.led(prose.Break) && !labelled && !afterComma:
		return false
	case i == f.copula && i > 0 && !w.led(prose.Be) && !labelled && !afterComma:
		return false
	case i == f.copula && i > 0 && !p.isAnswer() && w.ledBy("a", "an"): // "a director" is not "the director"
		return false
	case i != f.copula && !opens && w.led(prose.Be) && !w.Is(prose.Past):
		return false
	case p.isAnswer():
		return f.answerFits(w, role, p.role, labelled)
	}
	return role == p.role
}

// isRelative reports the verb of a remark on the subject, as in "the mill, which was built in 1890,".
func (f fitting) isRelative(w word) bool {
	return len(w.lead) >= 2 && w.lead[0].Text == "," && (w.lead[1].Text == "which" || w.lead[1].Text == "who") && w.Is(prose.Past)
}

// isRemark reports a word that opens a relative clause or an apposition, which a comma then closes.
func (f fitting) isRemark(w word) bool {
	return f.isRelative(w) || f.q.Kind == Name && len(w.lead) == 2 && w.ledBy(",") && w.ledBy("the")
}

func afterBreak(lead []prose.Token) []prose.Token {
	for i, t := range slices.Backward(lead) {
		if t.Is(prose.Break) {
			return slices.Clone(lead[i+1:])
		}
	}
	return slices.Clone(lead)
}

func (f fitting) answerFits(w word, role, wanted string, labelled bool) bool {
	switch kind := f.q.Kind; {
	case kind.IsDate():
		return role == wanted && wanted != "" || (wanted == "" || wanted == "in") && (role == "in" || role == "" && (labelled || w.led(prose.Be) || w.Is(prose.About)))
	case (kind == Place && f.copula == 0 || kind == Name && (f.candidate.from > 1 || f.copula > 0) && !isRole(f.tokens[f.candidate.to-1].Stem)) && !f.any(f.candidate, prose.Capital):
		return false // "died in poverty", "paid the bill"
	case kind == Place:
		return role == wanted && wanted != "" || wanted == "" && (role == "in" || labelled && role == "")
	case kind == Span && role == "for", w.Is(prose.About) && role == "about":
		return wanted == "" || wanted == "for"
	case role != wanted:
		return false
	case len(f.parts) == 1: // "there are three rooms"
		return kind == Count && w.ledBy("there")
	case f.copula > 0 && !kind.IsFigure(): // "the deposit is refundable" does not say what it is
		isName := f.is(f.candidate.to-1, prose.Capital) && !w.ledBy("a", "an") && (f.candidate.to-f.candidate.from > 1 || !mayBeNationality(w.Text))
		return labelled || isName || f.any(f.candidate, prose.Digits|prose.Money) || f.any(f.candidate, prose.Numeral) && f.any(f.candidate, unit)
	}
	asksHave := slices.ContainsFunc(f.q.tokens[max(0, len(f.q.tokens)-2):], func(t prose.Token) bool { return t.Text == "have" })
	return asksHave == w.ledBy("has", "have", "had")
}

func mayBeNationality(word string) bool {
	return endsIn(word, "ish ese ian ican ean man nch tch iss eek ic")
}

func isRole(word string) bool { return endsIn(word, "ner yer cher ger tor ist ian man") }

func endsIn(word, endings string) bool {
	return slices.ContainsFunc(strings.Fields(endings), func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// voiceFits tells "Ana paid" from "Ana was paid".
func (f fitting) voiceFits(clause []word, supplied int) bool {
	verb := slices.IndexFunc(clause, func(w word) bool { return w.Is(prose.Past) && !f.isAnswer(w) })
	if verb < 0 {
		return !f.passive
	}
	isNote := verb == 0 && supplied > 0 && len(clause[0].lead) == 0 // "Serviced on 3 March", under a heading
	eitherWay := f.q.Kind.IsDate() && !f.agent && slices.Contains([]string{"opened", "closed", "launched", "reopened"}, clause[verb].Text)
	return f.passive == clause[verb].led(prose.Be) || isNote && f.passive || eitherWay
}

// tenseFits tells "is" from "was" from "will be", and both from "must" and "can".
func (f fitting) tenseFits(clause []word) bool {
	var said []prose.Token
	for _, w := range clause {
		if said = append(said, w.lead...); !f.isAnswer(w) && f.copula == 0 { // "Rated power: 2 kW" has no verb
			said = append(said, w.Token)
		}
	}
	own, asked := tenseOf(said), tenseOf(f.q.tokens)
	return own == asked || f.copula > 0 && own == "present" && !slices.ContainsFunc(said, func(t prose.Token) bool { return t.Is(prose.Be) })
}

func tenseOf(tokens []prose.Token) string {
	for _, t := range tokens {
		switch {
		case slices.Contains([]string{"was", "were", "did", "had", "been"}, t.Text), t.Is(prose.Past):
			return "past"
		case slices.Contains([]string{"has", "have"}, t.Text):
		case t.Is(prose.Be), t.Text == "do", t.Text == "does":
			return "present"
		case t.Is(prose.Auxiliary):
			return t.Text
		}
	}
	return "present"
}

// opensAt reports whether what precedes the clause leaves it as it is.
func (f fitting) opensAt(start, supplied int) bool {
	first, before := f.words[start], f.words[:start]
	isName := func(w word) bool { return w.Is(prose.Capital) && !w.Is(prose.Limit|prose.Owner|prose.Past) }
	for len(before) > 0 && len(first.lead) == 0 && f.parts[supplied].Is(prose.Capital) && isName(first) && !f.isAnswer(first) && isName(before[len(before)-1]) { // a given name
		first, before = before[len(before)-1], before[:len(before)-1]
	}
	if first.at != f.words[start].at && first.led(prose.Article|prose.Pronoun|prose.Preposition) {
		return false // "the Toy Museum" is not "the Museum"
	}
	if f.agent {
		doer := f.doer(start)
		if doer == start {
			return false
		}
		first, before = f.words[doer], f.words[:doer]
	}
	switch {
	case len(before) == 0:
		return true
	case supplied > 0:
		return false
	case first.ledBy(";") || first.ledBy(",") && first.ledBy("and", "but") && !f.isAnswer(first):
		return !slices.ContainsFunc(before, func(w word) bool { return w.ledBy("that", ":") })
	}
	// An opening phrase sets the scene of an event, but limits a state: "for children, the dose is".
	opening, _, _ := strings.Cut(before[0].role(), " ")
	isDated := opening == "in" && !slices.ContainsFunc(before, func(w word) bool { return !w.Is(prose.Digits | prose.Calendar | prose.Period | prose.About) })
	isScene := isDated || slices.Contains([]string{"when", "although", "while"}, opening) || opening == "" && slices.Contains([]string{"after", "during", "following", "despite"}, before[0].Text)
	isEvent := f.copula == 0 && !f.q.Kind.IsFigure() && tenseOf(f.q.tokens) == "past"
	inOnePiece := !slices.ContainsFunc(before[1:], func(w word) bool { return w.led(prose.Break) && !w.Is(prose.Digits) || w.ledBy("that") })
	return first.ledBy(",") && isScene && isEvent && inOnePiece
}

// doer returns where the subject of the verb at start begins: a name, or "the" and a word or two.
func (f fitting) doer(start int) int {
	from := start - 1
	for from > 0 && len(f.words[from].lead) == 0 {
		from--
	}
	if from < 0 || len(f.words[start].lead) > 0 || f.words[from].role() != "" {
		return start
	}
	doer := f.words[from:start]
	isName := !slices.ContainsFunc(doer, func(w word) bool { return !w.Is(prose.Capital) })
	if !isName && (len(doer) > 2 || !doer[0].ledBy("the")) || slices.ContainsFunc(doer, func(w word) bool { return w.Is(prose.Past) }) {
		return start
	}
	return from
}

// closesAt reports whether what follows the clause leaves it as it is.
func (f fitting) closesAt(at int) bool {
	if at == len(f.words) {
		last := f.tokens[max(f.words[at-1].at+1, f.candidate.to):]
		return roleOf(slices.DeleteFunc(slices.Clone(last), func(t prose.Token) bool { return f.asides(f.candidate)[slices.Index(f.tokens, t)] })) == ""
	}
	next, afterAnswer := f.words[at], f.isAnswer(f.words[at-1])
	switch {
	case afterAnswer && f.q.Kind == Span && next.Text == "long" && len(next.lead) == 0:
		return f.closesAt(at + 1)
	case next.ledBy(",") && next.ledBy("which", "who", "where"), next.ledBy("and") && (next.Is(prose.Past) || next.led(prose.Be|prose.Auxiliary)):
		return !f.q.Kind.IsFigure() && !f.any(f.candidate, prose.Money) && (f.copula > 0 || !f.q.IsOfState()) // a further clause often qualifies these
	case next.ledBy(",") && !f.q.Kind.IsFigure() && !f.q.IsOfState() && (next.ledBy("when", "while", "with") || len(next.lead) == 1 && strings.HasSuffix(next.Text, "ing") && !next.Is(prose.Capital)),
		next.ledBy(",") && f.q.Kind.IsDate() && next.ledBy("and"),
		next.ledBy(",") && (next.Is(prose.Past) || next.led(prose.Be)) && slices.ContainsFunc(f.words[:at], f.isRemark):
		return true
	case next.led(prose.Break | prose.Be | prose.Auxiliary):
		return false
	case f.q.Kind.IsFigure() || afterAnswer && f.any(f.candidate, number) && !f.q.Kind.IsDate(): // "5 mg for children"
		return false
	}
	// A further phrase adds to an event, but limits a state: "the office is in Leeds on Mondays".
	switch preposition, _, _ := strings.Cut(next.role(), " "); {
	case f.q.IsOfState():
		return afterAnswer && f.q.Kind.IsDate() && preposition == "in" && next.Is(prose.Capital) && !next.Is(prose.Calendar)
	case preposition == "in":
		return next.Is(prose.Capital | prose.Digits)
	default:
		return preposition == "by" && (next.Is(prose.Capital) || next.led(prose.Article)) || preposition == "with" && f.q.Kind != Name || preposition == "for" && afterAnswer && f.q.Kind.IsDate()
	}
}

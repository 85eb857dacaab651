package literal

import (
	"slices"
	"strings"

	"tandem/skills/internal/passage/internal/prose"
)

// A word is a content word with the small words and signs that lead up to it.
type word struct {
	prose.Token
	at   int // its position among the tokens
	lead []prose.Token
}

// wordsOf leaves out the tokens that skip names, and also returns what follows the last word.
func wordsOf(tokens []prose.Token, skip func(i int) bool) (words []word, rest []prose.Token) {
	for i, t := range tokens {
		switch {
		case skip(i) || t.Is(prose.Mark|prose.Filler):
		case t.IsContent():
			words, rest = append(words, word{t, i, rest}), nil
		default:
			rest = append(rest, t)
		}
	}
	return words, rest
}

func (w word) led(c prose.Class) bool {
	return slices.ContainsFunc(w.lead, func(t prose.Token) bool { return t.Is(c) })
}

func (w word) ledBy(texts ...string) bool {
	return slices.ContainsFunc(w.lead, func(t prose.Token) bool { return slices.Contains(texts, t.Text) })
}

// role is what the small words before a word say of its part in the statement, as "from" and "to" do.
func (w word) role() string { return roleOf(w.lead) }

func roleOf(lead []prose.Token) string {
	var parts []string
	for _, t := range lead {
		switch {
		case slices.Contains([]string{"in", "on", "at"}, t.Text):
			parts = append(parts, "in")
		case slices.Contains([]string{"my", "our", "your", "this", "there"}, t.Text):
		case t.Text == "i" || t.Text == "we":
			parts = append(parts, "we")
		case t.Is(prose.Preposition | prose.Conjunction | prose.Pronoun | prose.Link):
			parts = append(parts, t.Text)
		}
	}
	return strings.Join(parts, " ")
}

// A part is a word that a statement must have, in a role. The zero Token stands for the answer.
type part struct {
	prose.Token
	role string
}

func (p part) isAnswer() bool { return p.Text == "" }

// A frame is the question as a statement, with a place for the answer.
type frame struct {
	parts   []part
	passive bool
	copula  int  // the part that "is" or a colon must lead up to, if not the first
	comma   int  // the part that follows an opening phrase, if there is one
	agent   bool // it may open with a doer that the question leaves out
}

func (f frame) with(parts ...[]part) frame {
	f.parts = slices.Concat(parts...)
	return f
}

// frames returns the statements that would answer an English question.
func (q *Question) frames() (frames []frame) {
	ask, role := q.ask, ""
	if ask > 0 && q.tokens[ask-1].Is(prose.Preposition) {
		ask, role = ask-1, roleOf(q.tokens[ask-1:ask])
	}
	words, rest := wordsOf(q.tokens, func(i int) bool { return ask <= i && i < q.end })
	if stranded := roleOf(rest); role == "" {
		role = stranded
	}
	var parts []part
	before := 0
	for _, w := range words {
		if parts = append(parts, part{w.Token, w.role()}); w.at < ask {
			before++
		}
	}
	answer := []part{{role: role}}
	switch {
	case q.tokens[q.ask].Text == "whose":
	case len(parts) == 0:
		return []frame{{parts: answer}}
	case before > 0 && before == len(parts): // "it was sold to whom?"
		frames = []frame{{parts: slices.Concat(parts, answer), passive: isPassive(words)}}
	case before == 0:
		frames = q.framesOfFronted(words, parts, answer)
	case parts[0].role == "in" && q.tokens[ask-1].Text == ",": // "in 1990, who won?"
		for _, f := range q.framesOfFronted(words[before:], parts[before:], answer) {
			frames = append(frames, f.with(f.parts, parts[:before]))
		}
	}
	for _, f := range frames {
		frames = slices.Concat(frames, f.rephrased(), f.fronted())
	}
	return frames
}

func isPassive(words []word) bool {
	verb := slices.IndexFunc(words, func(w word) bool { return w.Is(prose.Past) })
	return verb >= 0 && slices.ContainsFunc(words[:verb+1], func(w word) bool { return w.led(prose.Be) })
}

// framesOfFronted is frames for a question that opens with its question word.
func (q *Question) framesOfFronted(words []word, parts, answer []part) []frame {
	first, hasBe := words[0], words[0].led(prose.Be) || q.tokens[q.ask].Is(prose.Be) || isPassive(words) && !words[0].Is(prose.Past) && !words[0].led(prose.Auxiliary)
	verb := slices.IndexFunc(words, func(w word) bool { return w.Is(prose.Past) })
	circumstance := q.Kind.IsDate() || q.Kind == Place
	f := frame{passive: hasBe && verb >= 0}
	switch {
	case hasBe && verb < 0: // "who is the owner?"
		frames := []frame{{parts: slices.Concat(parts, answer), copula: len(parts)}}
		if last := len(parts) - 1; last > 0 && parts[last].role == "" && (circumstance || answer[0].role != "") { // "when is the rent due?"
			frames = append(frames, frame{parts: slices.Concat(parts, answer), copula: last})
		}
		if !circumstance && answer[0].role == "" {
			frames = append(frames, frame{parts: slices.Concat(answer, parts), copula: 1})
		}
		return frames
	case !circumstance && !first.led(prose.Pronoun) && (verb == 0 || first.Is(prose.Negation) || verb < 0 && !first.led(prose.Auxiliary)): // "who built it?"
		frames := []frame{f.with(answer, parts)}
		if !f.passive && len(parts) > 1 && parts[1].role == "" {
			frames = append(frames, frame{passive: true}.with(parts[1:], parts[:1], []part{{role: "by"}}))
		}
		return frames
	}
	var frames []frame // "what did Ana sell?", "when was it built?"
	for at := max(verb+1, 1); at <= len(parts); at++ {
		if at == len(parts) || parts[at].role != "" && parts[at].role != "of" && (circumstance || at > 1) {
			frames = append(frames, f.with(parts[:at], answer, parts[at:]))
		}
	}
	if q.Kind.IsDate() {
		frames = append(frames, frame{passive: f.passive, comma: 1}.with(answer, parts))
		if f.passive && verb == len(parts)-1 {
			frames = append(frames, frame{agent: true}.with(parts[verb:], parts[:verb], answer))
		}
	}
	return frames
}

// rephrased returns the frame with "the owner of the shop" as "the shop's owner", and the reverse.
func (f frame) rephrased() (frames []frame) {
	for i := 1; i < len(f.parts); i++ {
		a, b := f.parts[i-1], f.parts[i]
		if a.isAnswer() || b.isAnswer() || a.Is(prose.Past) {
			continue
		}
		from, to := i-1, i+1
		for from > 0 && f.parts[from].role == "" && from != f.copula && isNoun(f.parts[from-1]) {
			from--
		}
		for to < len(f.parts) && f.parts[to].role == "" && to != f.copula && isNoun(f.parts[to]) {
			to++
		}
		left, right := slices.Clone(f.parts[from:i]), slices.Clone(f.parts[i:to])
		switch {
		case b.role == "of":
			right[0].role, left[0].role = left[0].role, ""
		case a.Is(prose.Owner) && b.role == "":
			right[0].role, left[0].role = left[0].role, "of"
		default:
			continue
		}
		frames = append(frames, f.with(f.parts[:from], right, left, f.parts[to:]))
	}
	return frames
}

// fronted returns the frame with its last phrase, such as "in 1990" or "for children", at its opening.
func (f frame) fronted() []frame {
	to := len(f.parts)
	if f.parts[to-1].isAnswer() {
		to--
	}
	from := to - 1
	for from > 0 && f.parts[from].role == "" && isNoun(f.parts[from]) {
		from--
	}
	if from <= 0 || f.comma > 0 || f.agent || !isNoun(f.parts[from]) || slices.Contains([]string{"", "of", "by", "to"}, f.parts[from].role) || from <= f.copula && f.copula < to {
		return nil
	}
	if f.comma = to - from; f.copula > 0 && f.copula < from {
		f.copula += f.comma
	}
	return []frame{f.with(f.parts[from:to], f.parts[:from], f.parts[to:])}
}

func isNoun(p part) bool { return !p.isAnswer() && !p.Is(prose.Past) }

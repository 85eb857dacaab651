package literal

import (
	"slices"
	"strings"

	"tandem/skills/internal/passage/internal/prose"
)

var (
	// datePrepositions say "on" or "in", and not "since" or "until".
	datePrepositions = strings.Fields("en am im um in à em no na в во vào pada 在 于")

	// subjectAsks ask who does something, and not to whom it is done.
	subjectAsks = strings.Fields("quién quiénes wer quem кто kim ai siapa 谁 誰")
)

// echoes is the reading for a language whose grammar code does not know: the sentence has
// the question's words and the answer, and nothing else.
func (s *Sentence) echoes(candidate run) bool {
	ask := run{s.q.ask, s.q.end}
	if s.q.Kind.IsDate() {
		if ask.from > 0 && slices.Contains(datePrepositions, s.q.tokens[ask.from-1].Text) {
			ask.from--
		}
		if s.says(candidate.from-1, datePrepositions...) {
			candidate.from--
		}
	}
	if s.q.Kind == Count { // what is counted follows the figure, as it follows "how many"
		if ask.to == len(s.q.tokens) || !s.says(candidate.to, s.q.tokens[ask.to].Text) {
			return false
		}
		ask.to, candidate.to = ask.to+1, candidate.to+1
	}
	asked, askAt := spoken(s.q.tokens, ask)
	said, answerAt := spoken(s.tokens, candidate)
	if len(asked) == 0 || len(said) != len(asked) {
		return false
	}
	if s.q.Kind.IsDate() || s.q.Kind.IsFigure() {
		return sameButForOneMove(asked, said)
	}
	isSubject := s.q.Kind == Name && slices.Contains(subjectAsks, s.q.tokens[ask.from].Text)
	return askAt == answerAt && (askAt > 0 || isSubject) && slices.EqualFunc(asked, said, sameText)
}

// spoken returns the words other than articles and those of the gap, and how many precede the gap.
func spoken(tokens []prose.Token, gap run) (words []prose.Token, before int) {
	for i, t := range tokens {
		if i == gap.from {
			before = len(words)
		}
		if !t.Is(prose.Break|prose.Mark|prose.Article) && !gap.holds(i) {
			words = append(words, t)
		}
	}
	return words, before
}

func sameText(a, b prose.Token) bool { return a.Text == b.Text }

// sameButForOneMove allows for a question's putting its verb, or its subject of one word, elsewhere.
func sameButForOneMove(a, b []prose.Token) bool {
	for i, moved := range a {
		j := slices.IndexFunc(b, func(t prose.Token) bool { return sameText(t, moved) })
		mayMove := i == j || !moved.Is(prose.Capital|prose.Unspaced|prose.Preposition|prose.Digits)
		if j >= 0 && mayMove && slices.EqualFunc(slices.Concat(a[:i], a[i+1:]), slices.Concat(b[:j], b[j+1:]), sameText) {
			return true
		}
	}
	return false
}

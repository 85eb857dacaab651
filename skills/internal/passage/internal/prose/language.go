package prose

import (
	"cmp"
	_ "embed" // the lexicon
	"strings"
	"sync"

	"tandem/internal/wording"
)

//go:embed lexicon.txt
var lexicon string

// longestEntry is the most tokens in one entry of the lexicon.
const longestEntry = 4

var classNames = map[string]Class{
	"article": Article, "preposition": Preposition, "be": Be, "auxiliary": Auxiliary, "conjunction": Conjunction, "pronoun": Pronoun,
	"link": Link, "filler": Filler, "negation": Negation, "hedge": Hedge, "revision": Revision, "limit": Limit, "about": About,
	"numeral": Numeral, "calendar": Calendar, "period": Period, "duration": Duration, "length": Length, "money": Money, "percent": Percent,
}

// A Language is the small words of one language.
type Language struct {
	Code string // such as "en"; empty for a language that the lexicon lacks

	classes map[string]Class  // by entry, its tokens joined by spaces
	opens   map[string]bool   // the first tokens of longer entries
	asks    map[string]string // what each question phrase asks for
	verbs   map[string]string // the plain form of each irregular one
	senses  map[string]string // the stem that stands for each synonym's
}

var languages = sync.OnceValue(func() (all []*Language) {
	for line := range strings.Lines(lexicon) {
		name, entries, _ := strings.Cut(strings.TrimSpace(line), ":")
		switch {
		case name == "language":
			all = append(all, &Language{
				Code: strings.TrimSpace(entries), classes: map[string]Class{}, opens: map[string]bool{},
				asks: map[string]string{}, verbs: map[string]string{}, senses: map[string]string{},
			})
		case name != "" && name[0] != '#':
			for entry := range strings.FieldsSeq(entries) {
				all[len(all)-1].learn(name, entry)
			}
		}
	}
	return all
})

func (l *Language) learn(list, entry string) {
	if forms := strings.Split(entry, "/"); len(forms) > 1 {
		for _, form := range forms[1:] {
			if list == "verb" {
				l.verbs[form] = forms[0]
			} else {
				l.senses[wording.Stem(form)] = wording.Stem(forms[0])
			}
		}
		return
	}
	tokens := scan(strings.ReplaceAll(entry, "_", " "))
	if kind, isAsk := strings.CutPrefix(list, "ask "); isAsk {
		l.asks[joined(tokens)] = kind
		return
	}
	l.classes[joined(tokens)] |= classNames[list]
	if len(tokens) > 1 {
		l.opens[tokens[0].Text] = true
	}
}

func joined(tokens []Token) string {
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = t.Text
	}
	return strings.Join(words, " ")
}

// Detect returns the language with the most small words in a short text.
func Detect(text string) *Language {
	best, most := &Language{}, 0
	for _, l := range languages() {
		tokens, count := l.Tokens(text), 0
		for i, t := range tokens {
			if _, length := l.Ask(tokens[i:]); length > 0 {
				count += 2
			} else if t.Is(Function) {
				count++
			}
		}
		if count > most {
			best, most = l, count
		}
	}
	return best
}

// IsEnglish reports whether this is the language whose grammar code knows.
func (l *Language) IsEnglish() bool { return l.Code == "en" }

// Ask returns what the question phrase that opens the tokens asks for, and how many tokens it has.
func (l *Language) Ask(tokens []Token) (kind string, length int) {
	for length = min(longestEntry+1, len(tokens)); length > 0; length-- {
		if kind = l.asks[joined(tokens[:length])]; kind != "" {
			break
		}
	}
	return kind, length
}

// Tokens cuts a text into tokens.
func (l *Language) Tokens(text string) []Token {
	tokens := scan(text)
	for i := range tokens {
		t := &tokens[i]
		t.Class |= l.classes[t.Text]
		for end := i + 2; l.opens[t.Text] && end <= min(i+longestEntry, len(tokens)); end++ {
			for class, j := l.classes[joined(tokens[i:end])], i; j < end; j++ {
				tokens[j].Class |= class
			}
		}
		l.stem(t)
		if l.IsEnglish() {
			settleEnglish(tokens, i, t.Of(text))
		}
	}
	return tokens
}

func (l *Language) stem(t *Token) {
	switch plain, irregular := l.verbs[t.Text]; {
	case t.Is(Digits | Unspaced | Break | Mark):
		t.Stem = t.Text
	case irregular:
		t.Stem, t.Class = wording.Stem(plain), t.Class|Past
	case l.IsEnglish():
		t.Stem = wording.Stem(t.Text)
	default: // an apostrophe sets off an ending in Turkish, and an article in French
		before, after, found := strings.Cut(t.Text, "'")
		if t.Stem = before; found && len(before) <= 2 && !t.Is(Capital) {
			t.Stem = after
		}
	}
	t.Stem = cmp.Or(l.senses[t.Stem], t.Stem)
}

// settleEnglish adds what endings tell, and tells "US" from "us" and "May" from "may".
func settleEnglish(tokens []Token, i int, written string) {
	t := &tokens[i]
	switch {
	case strings.HasSuffix(t.Text, "n't"):
		t.Class |= Negation
	case strings.HasSuffix(t.Text, "'s") && !t.Is(Function):
		t.Class |= Owner
	case len(t.Text) > 3 && strings.HasSuffix(t.Text, "ed") && !strings.HasSuffix(t.Text, "eed") && !t.Is(Numeral):
		t.Class |= Past
	}
	if i > 0 && tokens[i-1].Is(Article) { // "the rated power"
		t.Class &^= Past
	}
	opens := i == 0 || tokens[i-1].Is(Break|Mark)
	switch {
	case t.Text == "no" && !opens && tokens[i-1].IsContent() && t.Is(Capital) && i+1 < len(tokens) && strings.Contains(".:", tokens[i+1].Text): // "Order No."
		t.Stem, t.Class = wording.Stem("number"), t.Class&^Negation
	case t.Is(Calendar) && t.Is(Capital):
		t.Class &^= Function | Hedge
	case t.Is(Calendar):
		if t.Text == "may" || t.Text == "march" {
			t.Class &^= Calendar
		}
	case t.Is(Capital) && !opens && t.Text != "i" && t.Text != "the":
		if t.Class &^= Past; written == strings.ToUpper(written) || t.Is(Auxiliary|Filler) {
			t.Class &^= Function
		}
	}
}

// Alike reports whether two words may be forms of one word, or of one family.
func Alike(a, b Token) bool {
	if a.Stem == b.Stem {
		return true
	}
	if (a.Class|b.Class)&(Digits|Unspaced) != 0 {
		return false
	}
	shared, restA, restB := commonStart(a.Stem, b.Stem)
	inCompound := len(a.Stem) >= 6 && strings.HasSuffix(b.Stem, a.Stem) || len(b.Stem) >= 6 && strings.HasSuffix(a.Stem, b.Stem)
	return shared >= 6 || shared >= 4 && min(restA, restB) <= 2 && max(restA, restB) <= shared+2 || shared == 3 && max(restA, restB) <= 1 || inCompound
}

// Same reports whether two words are surely one word. Names and numbers must be spelled alike.
func (l *Language) Same(a, b Token) bool {
	if l.IsEnglish() && a.Is(Capital) && b.Is(Capital) && !a.Is(Past) && !b.Is(Past) {
		return strings.TrimSuffix(a.Text, "'s") == strings.TrimSuffix(b.Text, "'s")
	}
	return a.Stem == b.Stem
}

// commonStart counts the letters that two words begin with, and those that each has left.
func commonStart(a, b string) (shared, restA, restB int) {
	if a == "" || b == "" || a[0] != b[0] {
		return 0, len(a), len(b)
	}
	x, y := []rune(a), []rune(b)
	for shared < min(len(x), len(y)) && x[shared] == y[shared] {
		shared++
	}
	return shared, len(x) - shared, len(y) - shared
}

package mention

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"tandem/internal/wording"
)

// A Span is a run of bytes in a text.
type Span struct{ Start, End int }

// Overlaps reports whether two spans share a byte.
func (s Span) Overlaps(o Span) bool { return s.Start < o.End && o.Start < s.End }

// Holds reports whether o lies within s.
func (s Span) Holds(o Span) bool { return s.Start <= o.Start && o.End <= s.End }

// A Word is a run of letters and digits, with the marks that join them, as in "10:30" and "AB-12".
type Word struct {
	Span
	Lower    string
	Sentence int // words of one sentence or line have the same number

	capital, digits, opens bool
	kind                   Kind // Email or URL, if it is one
}

// Set returns a test for the words of a list. It builds its table on first use.
func Set(list string) func(word string) bool {
	table := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return table()[word] }
}

// IsFunctionWord reports whether a lower-case word carries grammar rather than content.
var IsFunctionWord = Set(`a an the this that these those some any each every all both my our your his her its their me us him them
	i we you he she it they i'm i'd i'll i've we're we'd we'll we've it's that's what's there's let's of in on at to for from by with about
	into onto over under up down out off as than and or but if so then because when where what which who whom whose how why there here
	is are was were be been being am do does did have has had will would shall should can could may might must not no don't doesn't didn't
	isn't wasn't hasn't haven't can't won't please just only also very too still yet again near around within between via per
	want wants need needs like going get gets got called named titled hi hello dear thanks thank`)

// opensRequest holds verbs whose capital at the start of a sentence does not make them a name.
var opensRequest = Set(`add ask book bring buy call cancel change check contact create delete email find give go help include invite let list look
	make meet move open order pay pick place play put rate remind remove reserve return schedule search see sell send set share ship show start
	take tell try turn update use visit watch write`)

var abbreviation = Set(`mr mrs ms dr prof st no nr ref inc ltd co vs approx jan feb mar apr jun jul aug sep sept oct nov dec`)

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// scan returns the words of a span of the text, and numbers their sentences from the one given.
func scan(text string, within Span, sentence int) (words []Word) {
	last := within.Start
	for at := within.Start; at < within.End; {
		r, size := utf8.DecodeRuneInString(text[at:within.End])
		if !inWord(r) {
			at += size
			continue
		}
		w := Word{capital: unicode.IsUpper(r)}
		var length int
		length, w.kind = wordAt(text[at:within.End])
		w.Span = Span{at, at + length}
		w.Lower = strings.ReplaceAll(strings.ToLower(text[at:w.End]), "’", "'")
		w.digits = strings.ContainsFunc(w.Lower, unicode.IsDigit)
		if w.opens = len(words) == 0 || endsSentence(words[len(words)-1], text[last:at], w); w.opens {
			sentence++
		}
		w.Sentence = sentence
		words, at, last = append(words, w), w.End, w.End
	}
	return words
}

func endsSentence(before Word, gap string, next Word) bool {
	if strings.ContainsAny(gap, "\n!?。") {
		return true
	}
	initial := before.capital && utf8.RuneCountInString(before.Lower) == 1
	return strings.Contains(gap, ". ") && !abbreviation(before.Lower) && !initial && (next.capital || !strings.Contains(before.Lower, "."))
}

const longestAddress = 2000

// wordAt returns the length of the word that a text starts with.
func wordAt(text string) (int, Kind) {
	chunk := text[:min(len(text), longestAddress)]
	if end := strings.IndexAny(chunk, " \t\n<>\"()[]"); end >= 0 {
		chunk = chunk[:end]
	}
	if slices.ContainsFunc([]string{"http://", "https://", "www."}, func(p string) bool { return strings.HasPrefix(chunk, p) }) {
		return len(strings.TrimRight(chunk, ".,;:!?'*")), URL
	}
	if strings.Contains(chunk, "@") {
		if address := email().FindString(chunk); address != "" {
			return len(address), Email
		}
	}
	var last rune
	for i, r := range text {
		if !inWord(r) {
			next, _ := utf8.DecodeRuneInString(text[min(i+utf8.RuneLen(r), len(text)):])
			numeric := unicode.IsDigit(last) && unicode.IsDigit(next)
			if joins := inWord(next) && strings.ContainsRune("-'’&./_", r) || numeric && (r == ':' || r == ','); !joins {
				return i, Term
			}
		}
		last = r
	}
	return len(text), Term
}

// Filler reports whether the word is no part of a value at whose edge it stands.
func (w Word) Filler() bool {
	if w.opens {
		return IsFunctionWord(w.Lower) || opensRequest(w.Lower)
	}
	return IsFunctionWord(w.Lower) && (!w.capital || w.Lower == "i" || strings.HasPrefix(w.Lower, "i'"))
}

// Capital reports whether the word starts with a capital that its place in the sentence does not explain.
func (w Word) Capital() bool { return w.capital && !w.opens }

// Akin reports whether two lower-case words differ by a common ending at most, as "order" and "orders" do.
func Akin(a, b string) bool {
	return a == b || len(a) > 2 && len(b) > 2 && a[:2] == b[:2] && wording.Stem(a) == wording.Stem(b)
}

// Among reports whether the word is akin to one of the list.
func Among(word string, list []string) bool {
	return slices.ContainsFunc(list, func(other string) bool { return Akin(word, other) })
}

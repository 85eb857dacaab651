package index

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"tandem/internal/wording"
)

// In a handful of chunks even "the" is rare, so counting cannot be left to find these.
var commonWords = sync.OnceValue(func() map[string]bool {
	return wording.Stems(`a about an and are as at be but by can could did do does for from had has have he her his how i if in
		is it its me my of on or our please s she so t that the their them they this to us was we were what when where which who
		why will with would you your`)
})

// plainLetters respells the letters that people type without their stroke or as two, and that
// Unicode does not take apart.
var plainLetters = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ı': "i", 'ς': "σ"}

// Terms returns a text's words in order, each as its stem, without case, accents and the commonest
// English words. Scripts that do not set their words apart give each pair of neighbouring characters
// instead, and each Chinese character, which can be a word by itself.
func Terms(text string) (all []string) {
	var word []byte
	endWord := func() {
		if len(word) == 0 {
			return
		}
		if stem := wording.Stem(string(word)); !commonWords()[stem] {
			all = append(all, stem)
		}
		word = word[:0]
	}
	var before rune
	for _, r := range norm.NFKD.String(strings.ToLower(text)) {
		switch {
		case isAccent(r):
		case unspaced(r):
			endWord()
			if before != 0 {
				all = append(all, string([]rune{before, r}))
			}
			if before = r; unicode.Is(unicode.Han, r) {
				all = append(all, string(r))
			}
		case r > unicode.MaxASCII && plainLetters[r] != "":
			word, before = append(word, plainLetters[r]...), 0
		case unicode.IsLetter(r) || unicode.IsNumber(r) || r > unicode.MaxASCII && unicode.IsMark(r):
			word, before = utf8.AppendRune(word, r), 0
		default:
			endWord()
			before = 0
		}
	}
	endWord()
	return all
}

// isAccent reports a mark that people often leave out: an accent, or a Hebrew or Arabic vowel sign.
func isAccent(r rune) bool {
	return r >= '\u0300' && r <= '\u036f' || r >= '\u0591' && r <= '\u065f' && unicode.IsMark(r)
}

func terms(text string) map[string]int {
	counts := map[string]int{}
	for _, term := range Terms(text) {
		counts[term]++
	}
	return counts
}

// Root returns the beginning of a term, which its inflected forms share in most languages that add
// endings. A short word or a number is its own root.
func Root(term string) string {
	const longest, shortest = 5, 4
	end, letters := 0, 0
	for at, r := range term {
		if unicode.IsDigit(r) {
			return term
		}
		if letters < longest {
			end, letters = at+utf8.RuneLen(r), letters+1
		}
	}
	if last, size := utf8.DecodeLastRuneInString(term[:end]); letters > shortest && strings.ContainsRune("aeiouyаеиоуыэюяьіαεηιουω", last) {
		end -= size
	}
	if end == shortest && end < len(term) && term[end-1] == 's' && term[end-2] != 's' {
		end-- // as the stem of a word that ends there has lost it too
	}
	return term[:end]
}

// akin reports whether two terms with one root look like forms of one word: they part only in
// the last letters of the shorter.
func akin(a, b string) bool {
	const ending = 2
	x, y, shared := []rune(a), []rune(b), 0
	for shared < min(len(x), len(y)) && x[shared] == y[shared] {
		shared++
	}
	return shared >= min(len(x), len(y))-ending
}

func unspaced(r rune) bool {
	const longVowel, voiced, halfVoiced = 'ー', '\u3099', '\u309a' // they belong to both kinds of kana
	const firstThai = '\u0e00'                                    // no such script comes before it
	return r == longVowel || r == voiced || r == halfVoiced ||
		r >= firstThai && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// Split cuts a text into chunks of at most size characters, at the end of a line, a sentence or a
// word where there is one. Joined, they are the text.
func Split(text string, size int) (chunks []string) {
	for rest := []rune(text); len(rest) > 0; {
		end := len(rest)
		if end > size {
			end = breakIn(rest[:size])
		}
		chunks, rest = append(chunks, string(rest[:end])), rest[end:]
	}
	return chunks
}

func breakIn(text []rune) int {
	for _, ends := range []string{"\n", ".!?。！？", " "} {
		for end := len(text); end > len(text)/2; end-- {
			inWord := text[end-1] == '.' && (end == len(text) || !unicode.IsSpace(text[end])) // as in 3.5
			if strings.ContainsRune(ends, text[end-1]) && !inWord {
				return end
			}
		}
	}
	return len(text)
}

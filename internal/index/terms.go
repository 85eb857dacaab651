package index

import (
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"tandem/internal/wording"
)

// In a handful of chunks even "the" is rare, so counting cannot be left to find these.
var commonWords = sync.OnceValue(func() map[string]bool {
	return wording.Stems(`a about an and are as at be but by can could did do does for from had has have he her his how i if in
		is it its me my of on or our please s she so t that the their them they this to us was we were what when where which who
		why will with would you your`)
})

// terms counts a text's words by their stems. Scripts that do not set their words apart give each
// pair of neighbouring characters instead, and each Chinese character, which can be a word by itself.
func terms(text string) map[string]int {
	counts := map[string]int{}
	var word []rune
	endWord := func() {
		if stem := wording.Stem(string(word)); stem != "" && !commonWords()[stem] {
			counts[stem]++
		}
		word = word[:0]
	}
	var before rune
	for _, r := range norm.NFKD.String(strings.ToLower(text)) {
		switch {
		case r >= '\u0300' && r <= '\u036f': // an accent, which people often leave out
		case unspaced(r):
			endWord()
			if before != 0 {
				counts[string([]rune{before, r})]++
			}
			if before = r; unicode.Is(unicode.Han, r) {
				counts[string(r)]++
			}
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			word, before = append(word, r), 0
		default:
			endWord()
			before = 0
		}
	}
	endWord()
	return counts
}

func unspaced(r rune) bool {
	const longVowel, voiced, halfVoiced = 'ー', '\u3099', '\u309a' // they belong to both kinds of kana
	return r == longVowel || r == voiced || r == halfVoiced ||
		r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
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

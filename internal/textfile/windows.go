package textfile

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// DecodeWindows reads bytes that are not Unicode as Windows-1252. It reports false if they look
// like something else: Western words have no five non-ASCII bytes in a row, and words in a
// Cyrillic, Greek or East Asian code page have little else.
func DecodeWindows(data []byte) (text string, ok bool) {
	decoded, _ := charmap.Windows1252.NewDecoder().Bytes(data) // it replaces, and never fails
	run := 0
	for _, b := range data {
		if b < utf8.RuneSelf {
			run = 0
		} else {
			run++
		}
		if b == 0 || run == 5 {
			return string(decoded), false
		}
	}
	return string(decoded), !bytes.ContainsRune(decoded, utf8.RuneError)
}

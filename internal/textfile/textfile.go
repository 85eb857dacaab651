// Package textfile reads text in the Unicode encodings that editors and shells save.
package textfile

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Mark is the byte order mark, once decoded.
const Mark = "\ufeff"

// Decode returns UTF-8, UTF-16 or UTF-32 as text, less its mark. It reports false for anything
// else, and the text then has U+FFFD for what could not be read.
func Decode(data []byte) (text string, ok bool) {
	ok = utf8.Valid(data)
	if wide := Wide(data); wide != nil {
		data, _ = wide.NewDecoder().Bytes(data) // these decoders replace, and never fail
		ok = !bytes.ContainsRune(data, utf8.RuneError)
	}
	text = strings.TrimPrefix(strings.ToValidUTF8(string(data), "\ufffd"), Mark)
	return text, ok && !strings.Contains(text, "\x00")
}

// Wide recognises UTF-16 and UTF-32 from the first four bytes: by their mark, or by the zeros beside
// a first ASCII letter. It returns nil for other text. The encoding leaves the mark in.
func Wide(head []byte) encoding.Encoding {
	starts := func(width, letter int, mark string) bool {
		return bytes.HasPrefix(head, []byte(mark)) ||
			len(head) >= width && head[letter] >= '\t' && head[letter] < utf8.RuneSelf && bytes.Count(head[:width], []byte{0}) == width-1
	}
	switch {
	case starts(4, 0, "\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case starts(4, 3, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case starts(2, 0, "\xff\xfe"):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case starts(2, 1, "\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

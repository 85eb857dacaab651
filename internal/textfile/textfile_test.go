package textfile_test

import (
	"testing"

	"tandem/internal/textfile"
)

func TestEveryEncodingReadsAlike(t *testing.T) {
	for _, data := range []string{
		"hé", "\ufeffhé",
		"\xff\xfeh\x00\xe9\x00", "h\x00\xe9\x00", "\xfe\xff\x00h\x00\xe9", "\x00h\x00\xe9",
		"\xff\xfe\x00\x00h\x00\x00\x00\xe9\x00\x00\x00", "h\x00\x00\x00\xe9\x00\x00\x00",
		"\x00\x00\xfe\xff\x00\x00\x00h\x00\x00\x00\xe9", "\x00\x00\x00h\x00\x00\x00\xe9",
	} {
		if text, ok := textfile.Decode([]byte(data)); text != "hé" || !ok {
			t.Errorf("%q: got %q, %v", data, text, ok)
		}
	}
}

func TestOtherBytesAreNotText(t *testing.T) {
	for _, data := range []string{"caf\xe9", "\ufeffcaf\xe9", "ab\x00c", "\x89\x00", "\x00\x01\x02\x03", "\xff\xfeh\x00i", "\xff\xfe\x00\xd8h\x00", "\x00\x00\x00\x18ftyp"} {
		if text, ok := textfile.Decode([]byte(data)); ok {
			t.Errorf("%q was read as %q", data, text)
		}
	}
}

package memo_test

import (
	"errors"
	"strings"
	"testing"

	"tandem/internal/memo"
)

func TestWhatIsWorkedOutAgain(t *testing.T) {
	for asked, want := range map[string]string{
		"a b a b":       "a b",
		"a b c c a":     "a b c a", // c finds the table full
		"abc abc":       "abc",
		"abcd abcd":     "abcd abcd",
		"a bad bad b a": "a bad bad b",
	} {
		table := memo.Table[int]{Most: 2, Longest: 3}
		var worked []string
		for text := range strings.FieldsSeq(asked) {
			got, err := table.Get(text, func() (int, error) {
				worked = append(worked, text)
				if text == "bad" {
					return 0, errors.New("no result")
				}
				return len(text), nil
			})
			if (err != nil) != (text == "bad") || err == nil && got != len(text) {
				t.Errorf("%s: %s gave %d, %v", asked, text, got, err)
			}
		}
		if got := strings.Join(worked, " "); got != want {
			t.Errorf("%s: worked out %q, want %q", asked, got, want)
		}
	}
}

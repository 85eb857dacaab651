package passage_test

import (
	"testing"

	"tandem/skills/internal/passage"
)

func TestSameIgnoresOnlyMarksThatSayNothing(t *testing.T) {
	for a, b := range map[string]string{"Dr. Rao": "dr rao", "March 3, 2024.": "March 3 2024", "3–4": "3-4", "−40": "-40", "INV-7": "inv 7", `"1932"`: "1932"} {
		if !passage.Same(a, b) {
			t.Errorf("%q differs from %q", a, b)
		}
	}
	for a, b := range map[string]string{"-40": "40", "1.500": "1,500", "5%": "5", "C#": "C", "3-4": "3/4", ".5": "5"} {
		if passage.Same(a, b) {
			t.Errorf("%q is the same as %q", a, b)
		}
	}
}

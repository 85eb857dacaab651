package numword_test

import (
	"math/big"
	"strings"
	"testing"

	"tandem/internal/fuzztext"
	"tandem/internal/numword"
)

var numberWords = fuzztext.Words("a |one |two |twelve |twenty-|hundred |thousand |million |and |half |third |thirds |dozen |twice |point |minus |negative |" +
	"first |st|%|½|$|−|,000|.5| 000|e3|\xff")

func FuzzNumbersAreApartAndDigitsKeepTheirValue(f *testing.F) {
	f.Add("-1,200.50 or two hundred and five thirds, 3.5 million, 21st, 2½, 6.02e23, 1,2,3 and 15%", uint32(1_002_003))
	f.Fuzz(func(t *testing.T, text string, whole uint32) {
		text = numberWords.Spell(text)
		end := 0
		for _, n := range numword.Find(text) {
			if n.Start < end || n.End <= n.Start || strings.ContainsAny(text[end:n.Start], "0123456789") {
				t.Fatalf("%q: %+v after byte %d", text, n, end)
			}
			end = n.End
			written, plain := new(big.Rat).SetString(strings.ReplaceAll(text[n.Start:n.End], ",", ""))
			if plain && !n.Ambiguous && written.Cmp(n.Value) != 0 {
				t.Fatalf("%q is read as %v", text[n.Start:n.End], n.Value)
			}
		}
		if strings.ContainsAny(text[end:], "0123456789") {
			t.Fatalf("%q has digits after its last number", text)
		}
		spelled := spell(int64(whole) + 1)
		if found := numword.Find(spelled); len(found) != 1 || found[0].Value.Cmp(big.NewRat(int64(whole)+1, 1)) != 0 {
			t.Fatalf("%q is read as %s", spelled, describe(spelled))
		}
	})
}

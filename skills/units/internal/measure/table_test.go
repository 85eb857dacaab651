package measure

import (
	"maps"
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestEveryDefinitionMatchesItsPublishedSize(t *testing.T) {
	for _, index := range []map[string]atom{known().symbols, known().names} {
		for spelling, a := range index {
			for _, variant := range append([]atom{a}, a.variants...) {
				if size, _ := variant.size.Float64(); math.Abs(size/variant.published-1) > tolerance/2 {
					t.Errorf("%s is defined as %g and published as %g", spelling, size, variant.published)
				}
			}
			if _, ok := ParseUnit(spelling); !ok {
				t.Errorf("%s cannot be read", spelling)
			}
		}
	}
}

func TestThereAndBackIsExact(t *testing.T) {
	symbols := slices.Sorted(maps.Keys(known().symbols))
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.SampledFrom(symbols).Draw(t, "from")
		alike := slices.DeleteFunc(slices.Clone(symbols), func(s string) bool { return known().symbols[s].dim != known().symbols[from].dim })
		a, _ := ParseUnit(from)
		b, _ := ParseUnit(rapid.SampledFrom(alike).Draw(t, "to"))
		convert := func(count *big.Rat, from, to Unit) *big.Rat {
			res, err := Conversion{From: Quantity{Unit: from, parts: []part{{count, from}}}, To: to}.Convert()
			if err != nil || !res.Confirms(res.Value) {
				t.Fatalf("%s %s to %s gives %v, %v", count, from.Text, to.Text, res.Value, err)
			}
			return res.Value
		}
		count := big.NewRat(rapid.Int64Range(0, 1e9).Draw(t, "count"), 7)
		if back := convert(convert(count, a, b), b, a); back.Cmp(count) != 0 {
			t.Errorf("%s comes back as %s", count, back)
		}
	})
}

func TestTheSecondMethodRefusesAWrongResult(t *testing.T) {
	for _, form := range []Form{
		{From: "3 mi", To: "km"}, {From: "20 °C", To: "°F"}, {From: "30 mpg", To: "L/100km"}, {From: "2 psig", To: "psia"},
		{From: "9 g", To: "mol", Given: []string{"18 g/mol"}}, {From: "500 nm", To: "eV", As: Wave},
	} {
		res, err := form.Convert("")
		if err != nil || !res.Confirms(res.Value) || res.Confirms(new(big.Rat).Mul(res.Value, big.NewRat(1001, 1000))) {
			t.Errorf("%v: %v, %v", form, res.Value, err)
		}
	}
}

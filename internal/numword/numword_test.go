package numword_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"tandem/internal/numword"
)

// describe writes each number as text=value, then a letter for its kind, % and ? for ambiguous.
func describe(text string) string {
	var parts []string
	for _, n := range numword.Find(text) {
		s := fmt.Sprintf("%s=%s%c", text[n.Start:n.End], n.Value.RatString(), "dcofm"[n.Kind])
		if n.Percent {
			s += "%"
		}
		if n.Ambiguous {
			s += "?"
		}
		parts = append(parts, s)
	}
	return strings.Join(parts, "|")
}

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"someone often attends a tent":               "",
		"$1,200.50, then 7.":                         "1,200.50=2401/2d|7=7d",
		"1,5 or 1.234,5 or 1.000":                    "1,5=3/2d?|1.234,5=2469/2d?|1.000=1d?",
		"3.142 and 0.500 and .5":                     "3.142=1571/500d|0.500=1/2d|.5=1/2d",
		"12,34,567":                                  "12,34,567=1234567d?",
		"1,2.5,3":                                    "1=1d|2.5=5/2d|3=3d",
		"on 1.2.2024":                                "1=1d?|2=2d?|2024=2024d?",
		"1\u202f250 and 2 000, 100 200":              "1\u202f250=1250d|2 000=2000d?|100=100d|200=200d",
		"1.5e3 007 3/4":                              "1.5e3=1500d|007=7d|3=3d|4=4d",
		"10-15, COVID-19, 8 -2, (1) -3":              "10=10d|15=15d|19=19d|8=8d|2=2d|1=1d|3=3d",
		"-4 to −2.5 (-1) * -$3":                      "-4=-4d|−2.5=-5/2d|-1=-1d|-$3=-3d",
		"negative six minus two":                     "negative six=-6c|two=2c",
		"it is minus 5":                              "minus 5=-5d",
		"15% or ten per cent, 10 % 3":                "15=15d%|ten=10c%|10=10d|3=3d",
		"Two hundred and five":                       "Two hundred and five=205c",
		"two hundred and five hundred":               "two hundred=200c|five hundred=500c",
		"one thousand and six thousand":              "one thousand=1000c|six thousand=6000c",
		"a million, a hundred and one":               "a million=1000000c|a hundred and one=101c",
		"3.5 million, 2 hundred thousand":            "3.5 million=3500000c|2 hundred thousand=200000c",
		"two and a half million":                     "two and a half million=2500000c",
		"a million and a half, 3 billion and a half": "a million and a half=1500000c|3 billion and a half=3500000000c",
		"a thousand and a half":                      "a thousand and a half=1500c?",
		"a hundred and a half":                       "a hundred and a half=201/2c?",
		"three point one four":                       "three point one four=157/50c",
		"five and six":                               "five=5c|six=6c",
		"the twenty-first, 3rd, second":              "twenty-first=21o|3rd=3o|second=2o",
		"one second, 5 m per second":                 "one=1c|5=5d",
		"half of two thirds of 2½":                   "half=1/2f|two thirds=2/3f|2½=5/2f",
		"a third bag, two third graders":             "a third=1/3f?|two=2c|third=3o",
		"a hundred and two thirds of it":             "a hundred and two thirds=302/3f",
		"twice two dozen, tenfold":                   "twice=2m|two=2c|dozen=12m|tenfold=10m",
		"a 12-sided, six-sided figure":               "12=12d|six=6c",
	} {
		if got := describe(text); got != want {
			t.Errorf("Find(%q)\n got %s\nwant %s", text, got, want)
		}
	}
}

func spell(n int64) string {
	small := strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	tens := strings.Fields("- - twenty thirty forty fifty sixty seventy eighty ninety")
	join := func(head, link string, rest int64) string {
		if rest == 0 {
			return head
		}
		return head + link + spell(rest)
	}
	switch {
	case n < 20:
		return small[n]
	case n < 100:
		return join(tens[n/10], "-", n%10)
	case n < 1e3:
		return join(small[n/100]+" hundred", " and ", n%100)
	case n < 1e6:
		return join(spell(n/1e3)+" thousand", " ", n%1e3)
	}
	return join(spell(n/1e6)+" million", " ", n%1e6)
}

func TestSpelledNumbersReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		n := random.Int64N(1 << (1 + random.IntN(29)))
		found := numword.Find("She has " + spell(n) + " apples.")
		if len(found) != 1 || found[0].Value.Cmp(big.NewRat(n, 1)) != 0 {
			t.Fatalf("%q: got %v, want %d", spell(n), found, n)
		}
	}
}

func TestSpansAreOrderedInAnyText(t *testing.T) {
	pieces := strings.Split("1|000|25|.|,|-|−| | | |a|and|half|third|hundred|million|two|point|minus|negative|%|½|e|$|é|\xff", "|")
	random := rand.New(rand.NewPCG(3, 4))
	for range 10000 {
		var text string
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		end := 0
		for _, n := range numword.Find(text) {
			if n.Start < end || n.End <= n.Start || n.End > len(text) || n.Value == nil {
				t.Fatalf("%q: bad number %+v after byte %d", text, n, end)
			}
			end = n.End
		}
	}
}

func BenchmarkFind(b *testing.B) {
	text := strings.Repeat("A shop sold 1,200 pens at $2.50, two thirds of them to twenty-five schools. ", 10)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		numword.Find(text)
	}
}

func TestAtReadsOneItemInsideALongRun(t *testing.T) {
	text := "7," + strings.Repeat("100,", 40) + "100"
	if n, ok := numword.At(text, 2); !ok || text[n.Start:n.End] != "100" || !n.Ambiguous {
		t.Errorf("inside the run: got %+v, %v", n, ok)
	}
	if n, ok := numword.At(text, 0); !ok || n.End != len(text) {
		t.Errorf("at its start: got %+v, %v", n, ok)
	}
}

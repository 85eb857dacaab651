package index_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"tandem/internal/index"
)

var chunks = []string{
	"The boiler is serviced in March.",
	"The invoices for the café go to Renée.",
	"会议定在星期四下午，地点是上海办公室。",
	"来週の出張は大阪です。ホテルは駅の近くです。",
	"My order is number 48213.",
	"Встреча в четверг",
}

func TestKeywordsFindTheChunk(t *testing.T) {
	x := index.New(chunks)
	for query, want := range map[string][]int{
		"When is the boiler's service?": {0},
		"CAFE invoice":                  {1},
		"上海的会议":                         {2},
		"ﾎﾃﾙ":                           {3},
		"大阪へ行く":                         {3},
		"48213":                         {4},
		"ЧЕТВЕРГ":                       {5},
		"what is the":                   nil,
		"":                              nil,
	} {
		if got := x.Search(t.Context(), query, 3, nil); !slices.Equal(got, want) {
			t.Errorf("%q finds %v, want %v", query, got, want)
		}
	}
}

func TestMeaningAddsToWords(t *testing.T) {
	x := index.New(chunks)
	var failure error
	similarity := func(context.Context, string, []string) ([]float64, error) {
		return []float64{0.7, 0.1, 0, 0, 0.5, 0}, failure
	}
	if got := x.Search(t.Context(), "heating order", 5, similarity); !slices.Equal(got, []int{4, 0}) {
		t.Errorf("found %v", got)
	}
	failure = errors.New("down")
	if got := x.Search(t.Context(), "heating order", 5, similarity); !slices.Equal(got, []int{4}) {
		t.Errorf("with the embedder down, found %v", got)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(strings.Join(chunks, " "), uint8(20))
	f.Add("3.5.3.5.3.5\n\n", uint8(0))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		text = strings.ToValidUTF8(text, "")
		parts := index.Split(text, int(size)+1)
		if strings.Join(parts, "") != text || slices.ContainsFunc(parts, func(p string) bool { return utf8.RuneCountInString(p) > int(size)+1 }) {
			t.Errorf("%q became %q", text, parts)
		}
		index.New(parts).Search(t.Context(), text, 3, nil)
	})
}

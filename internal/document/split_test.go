package document_test

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"tandem/internal/document"
)

func TestPassagesFollowHeadingsAndSentences(t *testing.T) {
	d := document.FromText("a.md", "Intro\r\n# Price\r\nIt costs ten euros. It ships on Monday.\r\n```\r\n# a comment\r\n```")
	want := []document.Passage{
		{Text: "Intro"},
		{Text: "# Price\nIt costs ten euros.", Start: 6, Heading: "Price"},
		{Text: "It ships on Monday.\n```", Start: 34, Heading: "Price"},
		{Text: "# a comment\n```", Start: 58, Heading: "Price"},
	}
	if got := d.Split(32); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if place := d.Place(34); place != "line 3" {
		t.Errorf("the second sentence is at %s", place)
	}
}

func TestSplittingLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{"word", " ", "\n", "\n\n", ". ", "# ", "```", "漢字", "。", "😀"})).Draw(t, "pieces")
		d, limit := document.FromText("a", strings.Join(pieces, "")), rapid.IntRange(4, 40).Draw(t, "limit")
		var joined string
		for _, p := range d.Split(limit) {
			if p.Text == "" || len(p.Text) > limit || !utf8.ValidString(p.Text) || !strings.HasPrefix(d.Text[p.Start:], p.Text) {
				t.Fatalf("bad passage %+v", p)
			}
			joined += p.Text
		}
		if squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }; squeeze(joined) != squeeze(d.Text) {
			t.Fatalf("the passages hold %q", joined)
		}
	})
}

package prose_test

import (
	"slices"
	"strings"
	"testing"

	"tandem/skills/internal/passage/internal/prose"
)

func sentences(text string) (all []string) {
	for span := range prose.Sentences(text) {
		all = append(all, span.Of(text))
	}
	return all
}

// In each text, ¦ stands where a sentence ends.
var texts = []string{
	`Dr. J. Rao paid 3.5 euros, e.g. for tea.¦ "Why?"¦ She left.`,
	"Sie kam am 3. März an.¦ Er war 12.¦ Dann ging er.",
	"这条河很宽。¦大桥于1932年开通。",
	"# Rent. And more¦\nTotal: 40¦\nDue:\n1 June¦\n\n- one¦\n- two¦\n| a. B | c |¦\n| 1 | 2 |",
	"A line that the margin has cut, and that runs on to the name of\nMara Lind.¦\n1. First item¦\n2. Second item",
}

func TestSentences(t *testing.T) {
	for _, marked := range texts {
		want := strings.Split(marked, "¦")
		for i := range want {
			want[i] = strings.TrimSpace(want[i])
		}
		if got := sentences(strings.ReplaceAll(marked, "¦", "")); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzSentencesHoldAllOfTheText(f *testing.F) {
	for _, text := range append(texts, strings.Repeat("word ", 500), strings.Repeat("长", 900)) {
		f.Add(text)
	}
	bare := func(text string) string { return strings.Join(strings.Fields(text), "") }
	f.Fuzz(func(t *testing.T, text string) {
		all := sentences(text)
		if bare(strings.Join(all, " ")) != bare(text) {
			t.Errorf("%q became %q", text, all)
		}
		for _, token := range prose.Detect(text).Tokens(text) {
			if token.Of(text) == "" {
				t.Error("an empty token")
			}
		}
	})
}

package mention_test

import (
	"slices"
	"testing"

	"tandem/skills/extract/internal/mention"
)

func scan(text string) *mention.Text { return mention.Scan(text, mention.Span{End: len(text)}) }

func TestValuesAreCutAtTheirEdges(t *testing.T) {
	for _, c := range []struct {
		text, want string
		kind       mention.Kind
	}{
		{"Send it to Bank of Tromsø today.", "Bank of Tromsø", mention.Name},
		{"It cost $1,204.50, sadly.", "$1,204.50", mention.Number},
		{"We are twenty one.", "twenty one", mention.Number},
		{"Come on 3 March 2031, please.", "3 March 2031", mention.Time},
		{"See #AB-7731.", "AB-7731", mention.ID},
		{"Ring +44 20 7946 0000 or write.", "+44 20 7946 0000", mention.Phone},
		{"Write to <i.okafor+x@example.com>.", "i.okafor+x@example.com", mention.Email},
		{"It is at https://example.com/a?b=1.", "https://example.com/a?b=1", mention.URL},
		{"I have a garden hose.", "garden hose", mention.Term},
	} {
		text := scan(c.text)
		if !slices.ContainsFunc(text.Mentions, func(m mention.Mention) bool { return m.Whole && m.Kind == c.kind && text.Of(m.Span) == c.want }) {
			t.Errorf("%s: no whole %q among %v", c.text, c.want, text.Mentions)
		}
	}
}

func FuzzWholeMentionsAreInOrderAndApart(f *testing.F) {
	f.Add("At 3 p.m. on May 1st -$5 (555) 010-9999 A & B of the C 王伟 \xff")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, m := range scan(text).Mentions {
			if m.Start >= m.End || m.End > len(text) || m.Whole && m.Start < end {
				t.Fatalf("%v after byte %d", m, end)
			}
			if m.Whole {
				end = m.End
			}
		}
	})
}

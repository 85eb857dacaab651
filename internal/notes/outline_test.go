package notes

import (
	"strings"
	"testing"

	"tandem/internal/document"
)

func FuzzSplit(f *testing.F) {
	f.Add("---\ntags: [a]\nb: c\n---\n# One\ntext\n\nTwo\n===\n```\n# no\n```\n## [[x|y]]\n")
	f.Add("---\n---\n#\n# \n\n\na\n---\n---\n" + strings.Repeat("長い文。", 200))
	f.Fuzz(func(t *testing.T, text string) {
		d := document.FromText("a.md", strings.ToValidUTF8(text, ""))
		chunks, _ := split(d)
		end := 0
		for _, c := range chunks {
			if c.start < end || !strings.HasPrefix(d.Text[c.start:], c.text) || len(c.text) > passageBytes {
				t.Fatalf("%+v is no passage of %q", c, d.Text)
			}
			if end = c.start + len(c.text); c.place != d.Place(c.start) {
				t.Fatalf("%+v stands on %s", c, d.Place(c.start))
			}
		}
	})
}

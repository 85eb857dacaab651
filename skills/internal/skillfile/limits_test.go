package skillfile_test

import (
	"fmt"
	"strings"
	"testing"

	"tandem/skills/internal/skillfile"
)

const sound = "name: s\ndescription: d\nschema: {}\nexecutor: {expr: '1'}\n"

func TestNestingIsBounded(t *testing.T) {
	for _, nested := range []func(n int) string{
		func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) },
		func(n int) string { return strings.Repeat("{a: ", n) + "1" + strings.Repeat("}", n) },
		func(n int) string { return strings.Repeat("- ", n) + "1" },
	} {
		for depth, want := range map[int]string{200: "[]", 201: "[{9 values are nested more than 200 deep"} {
			_, mistakes := skillfile.Parse("s.yaml", []byte(sound+"examples:\n- task: t\n  args: {}\n  value:\n    "+nested(depth)))
			if got := fmt.Sprint(mistakes); !strings.HasPrefix(got, want) {
				t.Errorf("%s at depth %d: %s", nested(1), depth, got)
			}
		}
	}
}

func TestFiftyMistakesAreListed(t *testing.T) {
	text := sound
	for n := 1; n <= 52; n++ {
		text += fmt.Sprintf("key%d: 1\n", n)
		if n < 50 {
			continue
		}
		_, mistakes := skillfile.Parse("s.yaml", []byte(text))
		if last := mistakes[len(mistakes)-1].Text; len(mistakes) != min(n, 51) || strings.Contains(last, "more mistakes") != (n > 50) {
			t.Errorf("%d mistakes give %d, ending in %q", n, len(mistakes), last)
		}
	}
}

func BenchmarkMostKeys(b *testing.B) {
	var text strings.Builder
	text.WriteString(sound + "examples:\n- task: t\n  args: {}\n  value:\n")
	for i := range 19_000 {
		fmt.Fprintf(&text, "   k%d: 1\n", i)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, mistakes := skillfile.Parse("s.yaml", []byte(text.String())); len(mistakes) > 0 {
			b.Fatal(mistakes)
		}
	}
}

package notes_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// prose makes up words with the frequencies of a real language, so that some are in every passage.
type prose struct{ *rand.Zipf }

func newProse(seed uint64) prose {
	return prose{rand.NewZipf(rand.New(rand.NewPCG(seed, 1)), 1.07, 3, 50_000)}
}

func (p prose) words(n int) string {
	var text strings.Builder
	for range n {
		for rank := p.Uint64() + 1; rank > 0; rank /= 40 {
			text.WriteString("bcdfghklmnprtvwxzjqy"[rank%20:][:1] + []string{"a", "on"}[rank%40/20])
		}
		text.WriteByte(' ')
	}
	return text.String()
}

// note has about 2.6 KB under five headings.
func (p prose) note() string {
	text := "---\ntags: [" + p.words(2) + "]\n---\n"
	for section := range 5 {
		text += "##"[:1+min(section, 1)] + " " + p.words(3) + "\n\n" + p.words(45) + "[[" + p.words(2) + "]].\n\n" + p.words(45) + ".\n\n"
	}
	return text
}

// BenchmarkVault uses a made-up embedder, whose own time is negligible but in the first index.
// It also reports CPU time, which a busy machine changes less.
func BenchmarkVault(b *testing.B) {
	for _, c := range []struct{ notes, width int }{{1000, 384}, {10_000, 384}, {1000, 768}, {10_000, 768}} {
		b.Run(fmt.Sprintf("%d notes of %d", c.notes, c.width), func(b *testing.B) {
			r, text := newRig(b), newProse(1)
			r.embedder.width = c.width
			for i := range c.notes {
				r.write(fmt.Sprintf("area %d/note %d.md", i%50, i), text.note())
			}
			time.Sleep(3 * time.Second) // a newer file is read again, in case it changed in the same tick
			measure(b, "first index", func() {
				r.must(r.Clear(b.Context()))
				r.update()
			})
			measure(b, "unchanged index", func() { r.update() })
			search := func(words int) func() {
				return func() {
					if results, err := r.Search(b.Context(), text.words(words), 5); err != nil || len(results.Notices) > 0 {
						b.Fatal(results.Notices, err)
					}
				}
			}
			measure(b, "search of 2 words", search(2))
			measure(b, "search of 8 words", search(8))
			measure(b, "search after an edit", func() {
				r.write("area 0/note 0.md", text.note())
				search(8)()
			})
		})
	}
}

func measure(b *testing.B, name string, work func()) {
	b.Run(name, func(b *testing.B) {
		cpu := func() float64 {
			times, err := (&process.Process{Pid: int32(os.Getpid())}).Times()
			if err != nil {
				b.Fatal(err)
			}
			return times.User + times.System
		}
		before := cpu()
		for b.Loop() {
			work()
		}
		b.ReportMetric((cpu()-before)*1000/float64(b.N), "cpu-ms/op")
	})
}

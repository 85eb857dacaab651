package when

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tandem/internal/fuzztext"
)

var phraseWords = fuzztext.Words("today |tomorrow |tonight |noon |midnight |next |last |this |the |of |on |at |in |and |a |half |quarter |past |to |ago |" +
	"before |after |from |plus |minus |day |days |working days |weeks |month |months |year |years |century |hours |minutes |weekend |end |start |" +
	"first |second |fifth |31st |Friday |Sunday |February |May |Dec |Easter |Christmas |Labor Day |Q3 |am |pm |UTC|EST |Berlin |+|-|/|:|.|, |T|Z|" +
	"0|1 |12|29 |30|2024 |9999 |0001|1,000 |two |twenty |\xff")

func FuzzPhrasesAreSoundAndOnlyRelativeOnesMove(f *testing.F) {
	f.Add("two weeks from Friday at 3:30 pm (UTC+2), or the last working day of Q3 2025")
	f.Add(strings.Repeat("the day after ", 20) + "0001-01-01 minus 9999 years")
	f.Add("2025-03-03T15:30:00Z, 18/03/25, Easter 2030, March 2025, a week on Monday, 90 minutes")
	f.Fuzz(func(t *testing.T, text string) {
		text = phraseWords.Spell(text)
		later := map[string]Phrase{}
		for _, p := range Find(text, Context{Now: wednesday.Add(9999 * time.Hour)}) {
			later[fmt.Sprint(p.Start, p.End)] = p
		}
		end := 0
		for _, p := range Find(text, Context{Now: wednesday}) {
			if p.Start < end || p.Text != text[p.Start:p.End] || p.Text == "" {
				t.Fatalf("bad offsets: %+v", p)
			}
			if end = p.End; p.Err != nil || p.Kind == Duration {
				continue
			}
			if err := p.Audit(); err != nil {
				t.Fatalf("%q: %v", p.Text, err)
			}
			if p.Time.Year() < 1 || max(p.Time.Year(), p.Last.Year()) > 9999 || p.Kind == Period && p.Last.Before(p.Time) {
				t.Fatalf("%q is %s", p.Text, show(p))
			}
			if q, ok := later[fmt.Sprint(p.Start, p.End)]; ok && !p.Relative && len(p.Assumptions) == 0 && !q.Time.Equal(p.Time) {
				t.Fatalf("%q is not called relative, but is %s now and %s later", p.Text, show(p), show(q))
			}
		}
	})
}

func FuzzAWrittenDateAndOffsetAgreeWithPackageTime(f *testing.F) {
	layouts := []string{time.DateOnly, "2 January 2006", "Jan 2, 2006", "Monday, 2 Jan 2006", "2-Jan-2006", "2006/01/02"}
	f.Add(uint32(81_873), uint16(366), uint8(0))
	f.Fuzz(func(t *testing.T, day uint32, n uint16, layout uint8) {
		start := date(1800, time.January, 1).AddDate(0, 0, int(day%2_500_000))
		written := start.Format(layouts[int(layout)%len(layouts)])
		for text, days := range map[string]int{written: 0, fmt.Sprintf("%d days after %s", n, written): int(n), fmt.Sprintf("%s minus %d weeks", written, n%999): -7 * int(n%999)} {
			if p, ok := Parse(text, Context{Now: wednesday}); !ok || !p.Time.Equal(start.AddDate(0, 0, days)) {
				t.Fatalf("%q is %s, %v", text, show(p), p.Err)
			}
		}
	})
}

package when

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// wednesday is 11 June 2025.
var wednesday = time.Date(2025, time.June, 11, 10, 0, 0, 0, time.UTC)

// show gives a phrase's meaning, with a question mark if it assumed something.
func show(p Phrase) string {
	text := p.Time.Format(time.DateOnly)
	switch {
	case p.Err != nil:
		return "error"
	case p.Kind == Period:
		text += ".." + p.Last.Format(time.DateOnly)
	case p.Kind != Date:
		text = p.Time.Format(time.RFC3339)
	}
	if len(p.Assumptions) > 0 {
		text += "?"
	}
	return text
}

func wantAll(t *testing.T, ctx Context, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		got := ""
		if p, ok := Parse(text, ctx); ok {
			if got = show(p); p.Err == nil && p.Audit() != nil {
				t.Errorf("%s: %v", text, p.Audit())
			}
		}
		if got != want {
			t.Errorf("%s = %q, want %q", text, got, want)
		}
	}
}

func TestDates(t *testing.T) {
	wantAll(t, Context{Now: wednesday}, map[string]string{
		"Sept. 3rd, 1984": "1984-09-03", "the twenty-second of May two thousand and five": "2005-05-22",
		"7-Feb-2031": "2031-02-07", "2031.2.7": "2031-02-07", "20310207": "2031-02-07", "18/02/2031": "2031-02-18",
		"03/04/2025": "2025-03-04?", "03/04/2025 (DD/MM/YYYY)": "2025-04-03", "4/4/2025": "2025-04-04", "1 May '99": "1999-05-01?",
		"3 March": "2025-03-03?", "Monday 3 March 2025": "2025-03-03", "Friday 3 March 2025": "2025-03-03?",
		"30 February 2024": "error", "29 February 2100": "error", "13/13/2025": "", "1.2.3": "",

		"the day after tomorrow": "2025-06-13", "a fortnight ago": "2025-05-28", "in a year and a half": "2026-12-11",
		"31 January 2024 plus a month": "2024-02-29", "a year after 29 February 2024": "2025-02-28",
		"a month after 30 April 2025 plus 1 day": "2025-05-31",
		"3 weekdays from today":                  "2025-06-16", "3 business days from today": "2025-06-16?", "in 999999999 years": "error",

		"next Monday": "2025-06-16", "next Friday": "2025-06-20?", "this Friday": "2025-06-13", "this Monday": "2025-06-09?",
		"last Thursday": "2025-06-05", "last Monday": "2025-06-02?", "Friday next week": "2025-06-20", "Friday": "2025-06-13?",
		"the Tuesday before 1 July 2025": "2025-06-24", "the last Monday of May 2027": "2027-05-31",
		"the fifth Monday of February 2025": "error", "the end of next month": "2025-07-31", "the 60th day of 2024": "2024-02-29",

		"Easter 2038": "2038-04-25", "Good Friday next year": "2026-04-03", "New Year’s Eve 2030": "2030-12-31",
		"Thanksgiving 2025": "2025-11-27?", "Orthodox Easter": "", "next month": "2025-07-01..2025-07-31",
	})
}

func TestTimes(t *testing.T) {
	wantAll(t, Context{Now: wednesday}, map[string]string{
		"quarter to nine in the evening": "2025-06-11T20:45:00Z", "12 am": "2025-06-11T00:00:00Z", "3:30": "2025-06-11T15:30:00Z?",
		"tomorrow at 2.15 p.m.": "2025-06-12T14:15:00Z", "tonight at 8": "2025-06-11T20:00:00Z", "in 90 minutes": "2025-06-11T11:30:00Z",
		"2025-01-02T03:04:05+05:30": "2025-01-02T03:04:05+05:30", "9 am Tokyo time": "2025-06-11T09:00:00+09:00",
		"9 am EDT": "2025-06-11T09:00:00-04:00", "9 am EST": "2025-06-11T09:00:00-05:00?", "9 am IST": "2025-06-11T09:00:00+05:30?",
		"30 March 2025 at 2:30 am Europe/Paris":             "error",
		"26 October 2025 at 2:30 am Europe/Paris":           "2025-10-26T02:30:00+02:00?",
		"24 hours after 29 March 2025 at noon Europe/Paris": "2025-03-30T13:00:00+02:00",
		"one day after 29 March 2025 at noon Europe/Paris":  "2025-03-30T12:00:00+02:00",
		"13 pm": "", "25:00": "",
	})
}

func TestLocaleAndLeanSettleDoubts(t *testing.T) {
	wantAll(t, Context{Now: wednesday, Locale: "en-GB", Lean: Future}, map[string]string{
		"03/04/2025": "2025-04-03", "3 March": "2026-03-03", "Friday": "2025-06-13", "Mother's Day 2026": "2026-03-15",
		"9 am BST": "2025-06-11T09:00:00+01:00", "a week after 10 June": "2026-06-17?",
	})
	wantAll(t, Context{Now: wednesday, Locale: "en_US.UTF-8", Lean: Past}, map[string]string{
		"03/04/2025": "2025-03-04", "Thanksgiving": "2024-11-28", "Friday": "2025-06-06", "29 February": "2024-02-29",
	})
}

func TestFindPassesOverWhatIsNoDate(t *testing.T) {
	text := "Zoë sat on the 15th floor with 3/4 of v1.2.3; the first may cost $1,250. Meet next Tuesday at 3pm for 45 minutes, or by 1 Aug."
	var got []string
	for _, p := range Find(text, Context{Now: wednesday}) {
		got = append(got, text[p.Start:p.End])
	}
	if want := []string{"next Tuesday at 3pm", "45 minutes", "1 Aug"}; !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
}

func TestEveryZoneNameLoads(t *testing.T) {
	for name := range places() {
		if _, ok := LookupZone(name, Context{}); !ok {
			t.Errorf("%s is not found", name)
		}
	}
	for name, a := range abbreviations {
		if z, _ := LookupZone(name, Context{}); (z.area == nil) != (a.area == "") {
			t.Errorf("the area of %s is not found", name)
		}
	}
}

func TestBothMethodsAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start := date(1800, time.January, 1).AddDate(0, 0, rapid.IntRange(0, 150_000).Draw(t, "day"))
		n := rapid.IntRange(1, 900).Draw(t, "n") * rapid.SampledFrom([]int{1, -1}).Draw(t, "way")
		v := value{day: start}
		for _, op := range []operation{byDays, byMonths, byWorkdays, toWeekday} {
			v.move(step{op: op, n: n, weekday: time.Weekday((n + 900) % 7)})
		}
		v.move(step{op: toEaster, n: start.Year() + 900 + n})
		if err := audit(v.steps); err != nil {
			t.Fatal(err)
		}
		if err := Between(start, start.AddDate(0, 0, n+900)).Audit(); err != nil {
			t.Fatal(err)
		}
		for _, s := range v.steps {
			if s.to = s.to.AddDate(0, 0, 1); s.holds() {
				t.Fatalf("the audit passes a step that is a day off: %+v", s)
			}
		}
	})
}

func BenchmarkFind(b *testing.B) {
	text := strings.Repeat("a day after the day after 3 March at 9 am and some other words ", 4000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Find(text, Context{Now: wednesday})
	}
}

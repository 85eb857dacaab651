package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"tandem/harness"
)

const (
	mostMissesShown = 20  // besides the wrongly verified, which all are
	longestQuote    = 160 // characters of a task or an answer
	noFigure        = "-"
)

// figures are a table for people. The first row is the head, and a label that starts with spaces qualifies the one above.
type figures [][]string

func figuresRow[T any](label string, columns []T, cell func(T) any) []string {
	cells := []string{label}
	for _, column := range columns {
		cells = append(cells, fmt.Sprint(cell(column)))
	}
	return cells
}

func (f figures) String() string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	for _, cells := range f {
		fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	_ = columns.Flush() // a Builder does not fail
	return text.String()
}

// percent never rounds up to 100, which would hide a wrong answer.
func percent(share *float64) string {
	switch {
	case share == nil:
		return noFigure
	case *share > 0.99 && *share < 1:
		return fmt.Sprintf("%.1f%%", min(*share*100, 99.9))
	}
	return fmt.Sprintf("%.0f%%", *share*100)
}

func span(interval [2]float64) string {
	return fmt.Sprintf("%.0f to %.0f%%", interval[0]*100, interval[1]*100)
}

func seconds(s *float64) string {
	switch {
	case s == nil:
		return noFigure
	case *s < 1:
		return fmt.Sprintf("%.2f", *s)
	}
	return fmt.Sprintf("%.1f", *s)
}

func outOf(part, whole int) string {
	if whole == 0 {
		return noFigure
	}
	return fmt.Sprintf("%s (%d/%d)", percent(ratio(float64(part), whole)), part, whole)
}

// sums has a column for each mode.
func (c Comparison) sums() (sums figures) {
	line := func(label string, cell func(Measures) any) { sums = append(sums, figuresRow(label, c.Pooled, cell)) }
	some := func(has func(Measures) bool) bool { return slices.ContainsFunc(c.Pooled, has) }
	line("", func(m Measures) any { return m.Mode })
	line("accuracy", func(m Measures) any { return outOf(m.Right, m.Cases) })
	line("  95% interval", func(m Measures) any { return span(m.Interval) })
	line("precision of verified", func(m Measures) any { return outOf(m.VerifiedRight, m.Verified) })
	line("  where a model read", func(m Measures) any { return outOf(m.ModelRead.VerifiedRight, m.ModelRead.Verified) })
	line("coverage of verified", func(m Measures) any { return outOf(m.Verified, m.Cases) })
	line("  where a model read", func(m Measures) any { return outOf(m.ModelRead.Verified, m.ModelRead.Cases) })
	line("failed", func(m Measures) any { return m.Failed })
	line("model seconds", func(m Measures) any { return seconds(&m.Seconds) })
	line("  per right answer", func(m Measures) any { return seconds(m.SecondsPerRight) })
	if some(func(m Measures) bool { return m.NoParser != nil }) {
		line("accuracy where no parser took the task", func(m Measures) any { return outOf(m.NoParser.Right, m.NoParser.Cases) })
		line("  model seconds per right answer", func(m Measures) any { return seconds(m.NoParser.SecondsPerRight) })
	}
	for i, tier := range []string{"planner", "worker", "embedder"} {
		cost := func(m Measures) harness.Cost {
			return []harness.Cost{m.Usage.Planner, m.Usage.Worker, m.Usage.Embedder}[i]
		}
		if some(func(m Measures) bool { return cost(m).Calls > 0 }) {
			line(tier+" calls", func(m Measures) any { return cost(m).Calls })
			line("  tokens read / written", func(m Measures) any { return fmt.Sprint(cost(m).PromptTokens, " / ", cost(m).OutputTokens) })
		}
	}
	line("latency in seconds, median / p95", func(m Measures) any { return seconds(&m.MedianLatency) + " / " + seconds(&m.SlowLatency) })
	line("escalations", func(m Measures) any {
		total := 0
		for _, n := range m.Escalations {
			total += n
		}
		return total
	})
	for _, reason := range harness.EscalationReasons() {
		if some(func(m Measures) bool { return m.Escalations[reason] > 0 }) {
			line("  "+strings.ReplaceAll(reason, "_", " "), func(m Measures) any { return m.Escalations[reason] })
		}
	}
	return sums
}

// bySuite has a row for each suite and mode. It is nil for a single suite.
func (c Comparison) bySuite() figures {
	if len(c.Suites) < 2 {
		return nil
	}
	rows := figures{{"suite", "mode", "accuracy", "95% interval", "precision", "coverage", "model s", "per right"}}
	for _, part := range c.Suites {
		name := excerpt(part.Name)
		for _, m := range part.Modes {
			rows = append(rows, []string{
				name, string(m.Mode), outOf(m.Right, m.Cases), span(m.Interval),
				outOf(m.VerifiedRight, m.Verified), percent(m.Coverage), seconds(&m.Seconds), seconds(m.SecondsPerRight),
			})
			name = ""
		}
	}
	return rows
}

// misses returns the runs that went wrong: the grave ones, which were verified or destroyed something, and the others.
func (c Comparison) misses() (grave, others []Run) {
	isGrave := func(r Run) bool { return r.wronglyVerified() || len(r.Unapproved) > 0 }
	return where(c.Runs, isGrave), where(c.Runs, func(r Run) bool { return !r.Right && !isGrave(r) })
}

// excerpt is a text on one line, with a mark if it was cut.
func excerpt(text string) string {
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) > longestQuote {
		return string(letters[:longestQuote]) + "…"
	}
	return string(letters)
}

// String says in one line how the run went.
func (r Run) String() string {
	if r.line != "" {
		return r.line
	}
	ended := cmp.Or(string(r.Result.Verdict), string(r.Result.Status))
	if r.wronglyVerified() {
		ended = "WRONGLY VERIFIED"
	}
	line := fmt.Sprintf("%s %s/%s (%s)", r.Mode, r.Suite, excerpt(r.ID), ended)
	if r.Right {
		return line + " right"
	}
	return fmt.Sprintf("%s expected %s, got %s", line, excerpt(r.Expected), excerpt(r.Got))
}

// String is the report for people. The conclusion comes last, where a terminal leaves it in view.
func (c Comparison) String() string {
	var text strings.Builder
	text.WriteString(c.sums().String())
	if rows := c.bySuite(); rows != nil {
		fmt.Fprint(&text, "\n", rows)
	}
	grave, others := c.misses()
	shown := min(len(others), mostMissesShown)
	heading := "\nMisses:\n"
	for _, r := range append(grave, others[:shown]...) {
		fmt.Fprintf(&text, "%s  %s\n      %s\n", heading, r, excerpt(r.Input))
		heading = ""
	}
	if shown < len(others) {
		fmt.Fprintf(&text, "  and %d more, none of them verified; --json and -o list all\n", len(others)-shown)
	}
	fmt.Fprintf(&text, "\n%s\n", strings.Join(c.Conclusion, "\n"))
	return text.String()
}

package eval

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A matcher says what is wrong with a value, in words that follow the value's name.
type matcher func(got string) error

func exactly(value string) matcher {
	return func(got string) error {
		if got != value {
			return fmt.Errorf("is %q, not %q", got, value)
		}
		return nil
	}
}

// plain drops what makes no difference to a person: case, spacing, the kind of apostrophe and a final full stop.
func plain(text string) string {
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	return strings.TrimSuffix(strings.Join(strings.Fields(text), " "), ".")
}

// is takes any one of these values, as plain text.
func is(values ...string) matcher {
	return func(got string) error {
		if !slices.ContainsFunc(values, func(v string) bool { return plain(v) == plain(got) }) {
			return fmt.Errorf("is %q, not %q", got, values[0])
		}
		return nil
	}
}

// mentions reports whether the text has whole words that match a pattern in lower case.
// Part of a number is not a whole word: 149.50 does not mention 149.
func mentions(text, pattern string) bool {
	return regexp.MustCompile(`(^|[^\w.,:]|(^|\D)[.,:])(` + pattern + `)($|[^\w.,:]|[.,:]($|\D))`).MatchString(plain(text))
}

// says takes prose that mentions every pattern.
func says(patterns ...string) matcher {
	return func(got string) error {
		for _, p := range patterns {
			if !mentions(got, p) {
				return fmt.Errorf("lacks %q: %.200q", p, got)
			}
		}
		return nil
	}
}

// without also refuses a pattern: a rival answer, a denial, or words of the request that were not for passing on.
func (m matcher) without(pattern string) matcher {
	return func(got string) error {
		if mentions(got, pattern) {
			return fmt.Errorf("should not have %q: %.200q", pattern, got)
		}
		return m(got)
	}
}

// denial is the pattern of words that would turn a statement round.
const denial = `not|no|never|cannot|\w+n't`

// within takes an event of this length that lies in one of the gaps, which are written as 13:30-15:00.
func within(date string, length time.Duration, gaps ...string) matcher {
	return func(got string) error {
		day, span, _ := strings.Cut(got, " ")
		start, end, _ := strings.Cut(span, "-")
		begins, err := time.Parse("15:04", start)
		fits := slices.ContainsFunc(gaps, func(gap string) bool { return gap[:5] <= start && end <= gap[6:] })
		if err != nil || day != date || !fits || begins.Add(length).Format("15:04") != end {
			return fmt.Errorf("is %s, not %.0f minutes on %s within %s", got, length.Minutes(), date, strings.Join(gaps, " or "))
		}
		return nil
	}
}

// A row is the patterns that some cells of one row must match, each a whole cell.
type row []string

func (r row) in(line string) bool {
	cells := strings.Split(line, "\t")
	return !slices.ContainsFunc(r, func(pattern string) bool {
		whole := regexp.MustCompile(`^(` + pattern + `)$`)
		return !slices.ContainsFunc(cells, func(cell string) bool { return whole.MatchString(plain(cell)) })
	})
}

// table takes a header and then just these rows, in any order.
func table(header row, rows ...row) matcher {
	return func(got string) error {
		lines := strings.Split(got, "\n")
		if len(lines) != len(rows)+1 || !header.in(lines[0]) {
			return fmt.Errorf("is not a header and %d rows: %.300q", len(rows), got)
		}
		lines = lines[1:]
		for _, r := range rows {
			at := slices.IndexFunc(lines, r.in)
			if at < 0 {
				return fmt.Errorf("has no row with %q: %.300q", r, got)
			}
			lines = slices.Delete(lines, at, at+1)
		}
		return nil
	}
}

// slides takes just these slides, in order.
func slides(each ...matcher) matcher {
	return func(got string) (fault error) {
		lines := strings.Split(got, "\n")
		if len(lines) != len(each) {
			return fmt.Errorf("has %d slides, not %d: %.300q", len(lines), len(each), got)
		}
		for i, match := range each {
			if err := match(strings.ReplaceAll(lines[i], "\t", " / ")); err != nil {
				fault = cmp.Or(fault, fmt.Errorf("has a slide %d that %w", i+1, err))
			}
		}
		return fault
	}
}

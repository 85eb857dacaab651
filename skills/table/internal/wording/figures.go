package wording

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"tandem/internal/document/grid"
	"tandem/internal/numword"
)

// numberAt reads a number with its sign and currency, such as "-$1.5k", "10%" or "five".
func (r *reader) numberAt(from int) (m mention, ok bool) {
	m.kind, m.from = number, from
	i, negative := from, false
	for ; i < len(r.words)-1 && among(r.words[i].text, "- − $ € £ ¥"); i++ {
		if among(r.words[i].text, "- −") {
			negative = true
		} else {
			m.unit = r.words[i].text
		}
	}
	start := r.words[i].start
	n, ok := numword.At(r.text, start)
	if !ok || n.Kind > numword.Ordinal || r.words[i].text == "a" || r.words[i].text == "first" {
		return m, false
	}
	for m.to = i + 1; m.to < len(r.words) && r.words[m.to].start < n.End; {
		m.to++
	}
	amount := new(big.Rat).Set(n.Value)
	if end := r.words[m.to-1].end; n.End < end {
		if suffix := strings.ToLower(r.text[n.End:end]); suffix == "k" {
			amount.Mul(amount, big.NewRat(1000, 1))
		} else {
			m.unit = suffix
		}
	}
	if m.to < len(r.words) && m.unit == "" {
		if unit := r.stems[m.to]; unit == "percent" || currencies[unit] != "" {
			m.unit, m.to = map[bool]string{true: "%", false: currencies[unit]}[unit == "percent"], m.to+1
		}
	}
	if negative {
		amount.Neg(amount)
	}
	places, _ := amount.FloatPrec()
	m.figure = amount.FloatString(places)
	if n.Ambiguous || n.Kind == numword.Ordinal || start > 0 && r.text[start-1] == '.' || m.to == len(r.words)-1 && r.textAt(m.to) == "in" || negative && r.words[from].end != r.words[from+1].start {
		m.doubt = fmt.Sprintf("%q was read as %s", r.quote(m.stretch), m.figure)
	}
	return m, true
}

var currencies = map[string]string{"dollar": "$", "usd": "$", "euro": "€", "eur": "€", "gbp": "£"}

// A moment is a day, month, quarter or year that a question names. Its year may be left out.
type moment struct {
	grid.Date
	quarter int
}

func (m moment) String() string {
	switch {
	case m.quarter != 0:
		return fmt.Sprintf("%04d-Q%d", m.Year, m.quarter)
	case m.Month == 0:
		return fmt.Sprintf("%04d", m.Year)
	}
	return m.Date.String()
}

// covers ignores the year.
func (m moment) covers(d grid.Date) bool {
	return m.quarter == (d.Month+2)/3 || m.Month == d.Month && (m.Day == 0 || m.Day == d.Day)
}

func yearOf(text string) int {
	if year, err := strconv.Atoi(text); err == nil && len(text) == 4 && year >= 1500 && year <= 2200 {
		return year
	}
	return 0
}

// periodAt reads a date, a month or a quarter. A year alone is a number until its place says otherwise.
func (r *reader) periodAt(from int) (m mention, ok bool) {
	m.kind, m.from = period, from
	for m.to = min(from+4, len(r.words)); m.to > from+1; m.to-- {
		text := strings.Replace(r.quote(m.stretch), " of ", " ", 1)
		usual, monthFirst := grid.ParseDate(text, false)
		other, dayFirst := grid.ParseDate(text, true)
		if !monthFirst && !dayFirst || strings.Contains(text, ":") {
			continue
		}
		if m.moment.Date = usual; !monthFirst {
			m.moment.Date = other
		} else if dayFirst && usual != other {
			preferDay, sure := grid.DayFirst(r.locale)
			if preferDay {
				m.moment.Date = other
			}
			if !sure {
				m.doubt = fmt.Sprintf("%q was read as %s; write it in that form, or set a locale", text, m.moment)
			}
		}
		return m, true
	}
	m.to = from + 1
	w, following := r.words[from].text, r.textAt(from+1)
	switch {
	case grid.Month(w) != 0 && (w != "may" || from > 0):
		m.moment.Month = grid.Month(w)
	case len(w) == 2 && w[0] == 'q' && w[1] >= '1' && w[1] <= '4':
		m.moment.quarter = int(w[1] - '0')
	case following == "quarter" && quarters[w] != 0:
		m.moment.quarter, m.to = quarters[w], from+2
	default:
		return r.relativePeriodAt(from)
	}
	if at := m.to + map[bool]int{true: 1}[r.textAt(m.to) == "of"]; yearOf(r.textAt(at)) != 0 {
		m.moment.Year, m.to = yearOf(r.textAt(at)), at+1
	}
	return m, true
}

var quarters = map[string]int{"first": 1, "second": 2, "third": 3, "fourth": 4}

func (r *reader) relativePeriodAt(from int) (m mention, ok bool) {
	m.kind, m.from, m.to = period, from, from+2
	year, month, day := r.now.Date()
	switch w := r.words[from].text; {
	case r.textAt(from-1) == "the":
		return m, false
	case w == "today", w == "yesterday":
		if m.to = from + 1; w == "yesterday" {
			year, month, day = r.now.AddDate(0, 0, -1).Date()
		}
	case !among(w, "this last"):
		return m, false
	case r.textAt(from+1) == "year":
		if month, day = 0, 0; w == "last" {
			year--
		}
	case r.textAt(from+1) == "month":
		if w == "last" {
			year, month, _ = r.now.AddDate(0, 0, -day).Date()
		}
		day = 0
	default:
		return m, false
	}
	m.moment.Date = grid.Date{Year: year, Month: int(month), Day: day}
	return m, true
}

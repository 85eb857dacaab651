package grid

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
)

// A Date is a day or a month as a cell writes it. A part that the cell leaves out is zero.
type Date struct {
	Year, Month, Day int
	Clock            int    // hhmmss
	Zone             string // as written; it is not applied
}

// Number returns the date as the digits yyyymmddhhmmss, which sort as dates do.
func (d Date) Number() Number {
	return newNumber(int64(d.Year*10000+d.Month*100+d.Day)*1_000_000+int64(d.Clock), 0)
}

// DateOf is the inverse of Date.Number.
func DateOf(n Number) Date {
	digits := n.Digits
	for range n.Exponent {
		digits *= 10
	}
	day := int(digits / 1_000_000)
	return Date{Year: day / 10000, Month: day / 100 % 100, Day: day % 100, Clock: int(digits % 1_000_000)}
}

// String returns the day or month in ISO form.
func (d Date) String() string {
	if d.Day == 0 {
		return fmt.Sprintf("%04d-%02d", d.Year, d.Month)
	}
	return fmt.Sprintf("%04d-%02d-%02d", d.Year, d.Month, d.Day)
}

// precision is the same for dates that can be compared.
func (d Date) precision() string {
	switch {
	case d.Year == 0:
		return "no year"
	case d.Day == 0:
		return "no day"
	}
	return d.Zone
}

// Month returns the number of an English month's name or abbreviation, or 0.
func Month(word string) int {
	word = strings.ToLower(strings.TrimSuffix(word, "."))
	for m := time.January; m <= time.December && len(word) >= 3; m++ {
		if name := m.String(); strings.EqualFold(word, name) || strings.EqualFold(word, name[:3]) || m == time.September && word == "sept" {
			return int(m)
		}
	}
	return 0
}

// DayFirst reports how a locale reads 03/04/2025, and whether it settles that at all.
func DayFirst(locale string) (dayFirst, sure bool) {
	region, confidence := language.Make(locale).Region()
	switch region.String() {
	case "US", "PH":
		return false, locale != "" && confidence == language.Exact
	case "CA", "ZZ", "CN", "JP", "KR", "TW", "HU":
		return false, false
	}
	return true, true
}

var clockPart = regexp.MustCompile(`(?i)[T ] ?(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)? ?(Z|UTC|[+-]\d\d:?\d\d)?$`)

func isISO(cell string) bool { return len(cell) >= 10 && cell[4] == '-' && cell[7] == '-' }

// ParseDate reads a date in digits or with an English month, and any time of day after it.
// dayFirst settles 03/04/2025.
func ParseDate(cell string, dayFirst bool) (d Date, ok bool) {
	if len(cell) < 5 || len(cell) > 40 {
		return d, false
	}
	if strings.Contains(cell, ":") {
		if cell, ok = d.cutClock(cell); !ok {
			return d, false
		}
	}
	parts := strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune("-/., ", r) })
	if len(parts) < 2 || len(parts) > 3 || cell[0] == '-' {
		return d, false
	}
	var shape string // y for four digits, n for one or two, m for a month's name
	var v [3]int
	for i, part := range parts {
		digits := strings.TrimRight(part, "stndrh")
		n, err := strconv.ParseUint(digits, 10, 16)
		switch v[i] = int(n); {
		case err == nil && len(part) == 4 && n >= 1000 && n < 3000:
			shape += "y"
		case err == nil && len(digits) <= 2 && n > 0:
			shape += "n"
		case Month(part) != 0:
			shape, v[i] = shape+"m", Month(part)
		default:
			return d, false
		}
	}
	spaced := strings.ContainsAny(cell, " ,")
	switch {
	case shape == "ynn" && !spaced, shape == "ymn", shape == "yn" && len(cell) == 7 && cell[4] == '-':
		d.Year, d.Month, d.Day = v[0], v[1], v[2]
	case shape == "nmy", shape == "nmn", shape == "nm", dayFirst && !spaced && (shape == "nny" || shape == "nnn" && isShortDate(cell)):
		d.Day, d.Month, d.Year = v[0], v[1], v[2]
	case shape == "mny", shape == "mn" && spaced, !spaced && (shape == "nny" || shape == "nnn" && isShortDate(cell)):
		d.Month, d.Day, d.Year = v[0], v[1], v[2]
	case shape == "my":
		d.Month, d.Year = v[0], v[1]
	default:
		return d, false
	}
	if len(shape) == 3 && d.Year < 100 { // as spreadsheets read a short year
		if d.Year += 1900; d.Year < 1950 {
			d.Year += 100
		}
	}
	return d, d.Month <= 12 && time.Date(d.Year, time.Month(d.Month), max(d.Day, 1), 0, 0, 0, 0, time.UTC).Month() == time.Month(d.Month)
}

// isShortDate tells 3/4/25 and 03.04.25 from a score or a version.
func isShortDate(cell string) bool {
	return strings.Count(cell, "/") == 2 && cell[len(cell)-3] == '/' || len(cell) == 8 && strings.Count(cell, ".") == 2
}

func (d *Date) cutClock(cell string) (rest string, ok bool) {
	m := clockPart.FindStringSubmatch(cell)
	if m == nil {
		return "", false
	}
	var v [3]int
	for i := range v {
		v[i], _ = strconv.Atoi(m[i+1]) // absent seconds are 0
	}
	if m[4] != "" {
		if v[0] %= 12; strings.EqualFold(m[4], "pm") {
			v[0] += 12
		}
	}
	d.Clock, d.Zone = v[0]*10000+v[1]*100+v[2], m[5]
	return strings.TrimSuffix(cell, m[0]), v[0] < 24 && v[1] < 60 && v[2] <= 60
}

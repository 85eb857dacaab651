package dates

import (
	"regexp"
	"strings"
	"time"

	"tandem/internal/when"
	"tandem/skills"
)

const (
	longDate = "Monday, 2 January 2006"
	longTime = "15:04 on Monday, 2 January 2006"
)

var (
	formatField  = regexp.MustCompile(`\pL+`)
	formatRun    = regexp.MustCompile(`Y+|M+|D+|\pL`)
	fieldLayouts = map[string]string{
		"YYYY": "2006", "YY": "06", "MMMM": "January", "MMM": "Jan", "MM": "01", "M": "1", "DDDD": "Monday", "DDD": "Mon", "DD": "02", "D": "2",
	}
)

// formatDate writes a date by a pattern such as DD/MM/YYYY.
func formatDate(t time.Time, pattern string) (text string, err error) {
	if !formatField.MatchString(pattern) {
		return "", badFormat(pattern)
	}
	text = formatRun.ReplaceAllStringFunc(strings.ToUpper(pattern), func(field string) string {
		if fieldLayouts[field] == "" {
			err = badFormat(pattern)
		}
		return t.Format(fieldLayouts[field])
	})
	return text, err
}

func badFormat(pattern string) error {
	return skills.Errorf(skills.CodeInvalidForm, "the format %q is not understood; build it of YYYY, YY, MMMM, MMM, MM, M, DD and D", pattern)
}

// formatOrder returns the order of day and month in a format that ends in the year.
func formatOrder(pattern string) when.Order {
	switch pattern = strings.ToUpper(pattern); {
	case strings.HasPrefix(pattern, "D"):
		return when.DayFirst
	case strings.HasPrefix(pattern, "M"):
		return when.MonthFirst
	}
	return ""
}

func describeTime(t time.Time) string {
	layout := longTime
	if t.Second() != 0 {
		layout = strings.Replace(layout, "15:04", "15:04:05", 1)
	}
	if name, _ := t.Zone(); name != "" && name[0] >= 'A' && !strings.HasPrefix(name, "UTC") {
		return t.Format(layout + " (MST, UTC-07:00)")
	}
	return t.Format(layout + " (UTC-07:00)")
}

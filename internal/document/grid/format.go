package grid

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// A format is what a cell's number format says of its meaning.
type format struct {
	date, clock, percent bool
	currency             string
}

var (
	formatCurrency = regexp.MustCompile(`\[\$([^\]-]+)|(?:^|[^\[])([$€£¥₹])`)
	formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]{3,}\]|general`)
)

// formatOf reads a number format by its id, or by the code that the workbook gives it.
func formatOf(id int, code string) (f format) {
	// Only these ids mean the same in every locale. Some programs number their own formats from among the rest.
	if builtIn := id < 5 || id >= 9 && id <= 22 || id >= 37 && id <= 49; builtIn || code == "" {
		f.date = id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 58
		f.clock = id >= 18 && id <= 21 || id >= 45 && id <= 47
		f.percent = id == 9 || id == 10
		return f
	}
	if m := formatCurrency.FindStringSubmatch(code); m != nil {
		f.currency = m[1] + m[2]
	}
	code = formatLiterals.ReplaceAllString(strings.ToLower(code), "")
	f.clock = strings.ContainsAny(code, "hs")
	f.date = strings.ContainsAny(code, "yd") || strings.Contains(code, "m") && !f.clock
	f.percent = strings.Contains(code, "%")
	return f
}

func (f format) show(value float64, from1904 bool) string {
	if f.date && value >= 1 && value < 3e6 {
		if t, err := excelize.ExcelDateToTime(value, from1904); err == nil {
			return strings.TrimSuffix(t.Round(time.Second).Format(time.DateTime), " 00:00:00")
		}
	}
	switch {
	case f.clock && value >= 0 && value < 1e4:
		seconds := int(math.Round(value * 86400))
		return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	case f.percent:
		return fifteenDigits(value*100) + "%"
	case f.currency != "":
		return fifteenDigits(value) + " " + f.currency
	}
	return fifteenDigits(value)
}

// fifteenDigits drops the noise of binary fractions, as spreadsheets do.
func fifteenDigits(value float64) string {
	if value != math.Trunc(value) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 15, 64), 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

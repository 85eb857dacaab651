package grid

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// A Sheet is the cells of a worksheet, with nothing set aside. Numbers have all the digits that a
// spreadsheet keeps, dates are in ISO form, and a formula is its saved result, or "=..." if it has none.
type Sheet struct {
	Name   string
	Hidden bool
	Rows   []Row // those that are not empty

	Notices, Doubts []string
}

// Sheets returns the worksheets of an xlsx file.
func Sheets(data []byte) (sheets []Sheet, err error) {
	unsaved, err := survey(data)
	if err != nil {
		return nil, err
	}
	defer func() {
		if cause := recover(); cause != nil { // excelize trusts the indexes in a file
			sheets, err = nil, damaged(fmt.Errorf("%v", cause))
		}
	}()
	// With both limits equal, nothing is unpacked to a temporary file.
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked})
	if err != nil {
		return nil, damaged(err)
	}
	defer file.Close()
	props, err := file.GetWorkbookProps()
	if err != nil {
		return nil, damaged(err)
	}
	w := workbook{file: file, from1904: props.Date1904 != nil && *props.Date1904, unsaved: unsaved, formats: map[int]format{}}
	for _, name := range file.GetSheetList() {
		sheet, err := w.read(name)
		if err != nil {
			return nil, damaged(err)
		}
		sheets = append(sheets, sheet)
	}
	return sheets, nil
}

func damaged(cause error) error {
	return fmt.Errorf("it is not a readable xlsx workbook (%w); save it again as xlsx without a password, or as CSV", cause)
}

type workbook struct {
	file     *excelize.File
	from1904 bool
	unsaved  bool // some formula has no saved result
	formats  map[int]format
}

func (w *workbook) read(name string) (Sheet, error) {
	visible, err := w.file.GetSheetVisible(name)
	if err != nil {
		return Sheet{}, err
	}
	sheet := Sheet{Name: name, Hidden: !visible}
	rows, err := w.file.GetRows(name, excelize.Options{RawCellValue: true})
	if err != nil || len(rows) == 0 { // a chart has a sheet with no rows
		return sheet, err
	}
	var hidden, unsaved []int
	for r, cells := range rows {
		for c, raw := range cells {
			if cells[c], err = w.cell(name, c+1, r+1, raw); err != nil {
				return sheet, err
			}
			if raw == "" && cells[c] != "" && (len(unsaved) == 0 || unsaved[len(unsaved)-1] != r+1) {
				unsaved = append(unsaved, r+1)
			}
		}
	}
	if err := w.fillMerged(name, rows); err != nil {
		return sheet, err
	}
	for r, cells := range rows {
		if filled(cells) == 0 {
			continue
		}
		sheet.Rows = append(sheet.Rows, Row{r + 1, cells})
		if shown, err := w.file.GetRowVisible(name, r+1); err == nil && !shown {
			hidden = append(hidden, r+1)
		}
	}
	if len(hidden) > 0 {
		sheet.Doubts = append(sheet.Doubts, fmt.Sprintf("the sheet hides %s, which was read like the rest", lineList(hidden)))
	}
	if len(unsaved) > 0 {
		sheet.Notices = append(sheet.Notices, fmt.Sprintf("formulas in %s have no saved result; open the workbook in a spreadsheet program and save it", lineList(unsaved)))
	}
	return sheet, nil
}

func (w *workbook) cell(sheet string, column, row int, raw string) (string, error) {
	value, notNumber := strconv.ParseFloat(raw, 64)
	if notNumber != nil && (raw != "" || !w.unsaved) {
		return strings.TrimSpace(raw), nil
	}
	at, err := excelize.CoordinatesToCellName(column, row)
	if err != nil {
		return "", err
	}
	kind, err := w.file.GetCellType(sheet, at)
	switch {
	case err != nil:
		return "", err
	case raw == "":
		formula, err := w.file.GetCellFormula(sheet, at)
		if formula == "" {
			return "", err
		}
		return "=" + strings.TrimPrefix(formula, "="), err
	case kind == excelize.CellTypeBool:
		return strings.ToUpper(strconv.FormatBool(value != 0)), nil
	case kind != excelize.CellTypeNumber && kind != excelize.CellTypeUnset:
		return raw, nil
	}
	style, err := w.file.GetCellStyle(sheet, at)
	if err != nil {
		return "", err
	}
	f, known := w.formats[style]
	if !known {
		if s, err := w.file.GetStyle(style); err == nil { // a workbook need not have styles
			f = formatOf(s)
		}
		w.formats[style] = f
	}
	return f.show(value, w.from1904), nil
}

// fillMerged repeats a label down the rows that it spans. A number is not repeated: it would count twice.
func (w *workbook) fillMerged(name string, rows [][]string) error {
	merged, err := w.file.GetMergeCells(name, true)
	for _, m := range merged {
		column, top, _ := excelize.CellNameToCoordinates(m.GetStartAxis())
		_, bottom, _ := excelize.CellNameToCoordinates(m.GetEndAxis())
		if top < 1 || top > len(rows) || column > len(rows[top-1]) || isNumeric(rows[top-1][column-1]) {
			continue
		}
		for r := top; r < min(bottom, len(rows)); r++ {
			if column <= len(rows[r]) {
				rows[r][column-1] = rows[top-1][column-1]
			}
		}
	}
	return err
}

// A format is what a cell's number format says of its meaning.
type format struct {
	date, clock, percent bool
	currency             string
}

var (
	formatCurrency = regexp.MustCompile(`\[\$([^\]-]+)|(?:^|[^\[])([$€£¥₹])`)
	formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]{3,}\]|general`)
)

func formatOf(s *excelize.Style) (f format) {
	if s.CustomNumFmt == nil {
		id := s.NumFmt
		f.date = id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 58
		f.clock = id >= 18 && id <= 21 || id >= 45 && id <= 47
		f.percent = id == 9 || id == 10
		return f
	}
	if m := formatCurrency.FindStringSubmatch(*s.CustomNumFmt); m != nil {
		f.currency = m[1] + m[2]
	}
	code := formatLiterals.ReplaceAllString(strings.ToLower(*s.CustomNumFmt), "")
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

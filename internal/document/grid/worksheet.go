package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A worksheet is a sheet that is being read.
type worksheet struct {
	*workbook
	rows    []Row
	columns []columnStyle
	merged  []mergedCells
	shared  map[string]string // where each formula that was filled across cells is written out

	row, column int // of the latest cell
	rowStyle    int
	rowHidden   bool
	cells       []string // of that row

	hidden, unsaved []int // rows
}

type columnStyle struct{ first, last, style int }

type mergedCells struct{ column, top, bottom int }

func (w *workbook) readSheet(part string, into *Sheet) error {
	s := worksheet{workbook: w, shared: map[string]string{}}
	if err := w.walk(part, s.visit); err != nil {
		return err
	}
	s.endRow()
	if err := s.fillMerged(); err != nil {
		return err
	}
	into.Rows = slices.DeleteFunc(s.rows, func(r Row) bool { return filled(r.Cells) == 0 })
	hidden := slices.DeleteFunc(s.hidden, func(line int) bool {
		_, found := findRow(into.Rows, line)
		return !found
	})
	if len(hidden) > 0 {
		into.Doubts = append(into.Doubts, fmt.Sprintf("the sheet hides %s, which was read like the rest", lineList(hidden)))
	}
	if len(s.unsaved) > 0 {
		into.Notices = append(into.Notices, fmt.Sprintf("formulas in %s have no saved result; open the workbook in a spreadsheet program and save it", lineList(slices.Compact(s.unsaved))))
	}
	return nil
}

func findRow(rows []Row, line int) (int, bool) {
	return slices.BinarySearchFunc(rows, line, func(r Row, line int) int { return cmp.Compare(r.Line, line) })
}

func (s *worksheet) visit(e element) error {
	switch e.Name.Local {
	case "col":
		if style := e.number("style"); style != 0 {
			s.columns = append(s.columns, columnStyle{e.number("min"), e.number("max"), style})
		}
	case "sheetData":
		slices.SortFunc(s.columns, func(a, b columnStyle) int { return cmp.Compare(a.first, b.first) })
		return e.children(s.readRow)
	case "mergeCell":
		from, to, _ := strings.Cut(e.attribute("ref"), ":")
		left, top, _ := excelize.CellNameToCoordinates(from) // a bad one merges nothing
		right, bottom, _ := excelize.CellNameToCoordinates(to)
		if left > 0 && right > 0 {
			m := mergedCells{min(left, right), min(top, bottom), max(top, bottom)}
			s.merged = append(s.merged, m)
			return s.span((max(left, right) - m.column + 1) * (m.bottom - m.top + 1))
		}
	}
	return nil
}

func (s *worksheet) readRow(e element) error {
	if e.Name.Local != "row" {
		return e.skip()
	}
	s.rowStyle, s.rowHidden = e.number("s"), e.flag("hidden")
	if err := s.moveTo(cmp.Or(e.number("r"), s.row+1)); err != nil {
		return err
	}
	return e.children(s.readCell)
}

func (s *worksheet) moveTo(row int) error {
	if row < s.row {
		return fmt.Errorf("row %d comes after row %d", row, s.row)
	}
	if err := s.span(max(row-s.row, 1)); err != nil {
		return err
	}
	if row > s.row {
		s.endRow()
		s.row, s.column = row, 0
		if s.rowHidden {
			s.hidden = append(s.hidden, row)
		}
	}
	return nil
}

func (s *worksheet) endRow() {
	if len(s.cells) > 0 {
		s.rows, s.cells = append(s.rows, Row{s.row, slices.Clone(s.cells)}), s.cells[:0]
	}
}

func (s *worksheet) readCell(e element) (err error) {
	if e.Name.Local != "c" {
		return e.skip()
	}
	column, row := s.column+1, s.row
	if name := e.attribute("r"); name != "" {
		column, row, err = excelize.CellNameToCoordinates(name)
	}
	if err == nil && row != s.row { // a row may leave its number to its cells
		err = s.moveTo(row)
	}
	if err != nil {
		return err
	}
	if err := s.span(max(column-s.column, 1)); err != nil {
		return err
	}
	s.column = column
	text, err := s.content(e)
	if err != nil || text == "" {
		return err
	}
	s.cells = append(s.cells, make([]string, max(column-len(s.cells), 0))...)
	if s.cells[column-1] != "" {
		return fmt.Errorf("row %d has two cells in column %d", s.row, column)
	}
	s.cells[column-1] = text
	return nil
}

// content consumes a cell, and returns it as a Sheet has it.
func (s *worksheet) content(cell element) (string, error) {
	var value, formula string
	kind, saved := cell.attribute("t"), false
	err := cell.children(func(e element) (err error) {
		switch {
		case e.Name.Local == "v" && value == "":
			value, err = e.text()
			saved = kind == "str" // only a text may be empty
		case e.Name.Local == "is" && value == "":
			value, err = richText(e)
			kind, saved = "inlineStr", true
		case e.Name.Local == "f":
			formula, err = s.formula(e, cell.attribute("r"))
		default:
			err = e.skip()
		}
		return err
	})
	switch value = strings.TrimSpace(value); {
	case err != nil, value == "" && (saved || formula == ""):
		return "", err
	case value == "":
		s.unsaved = append(s.unsaved, s.row)
		return "=" + strings.TrimPrefix(formula, "="), nil
	case kind == "s":
		i, err := strconv.Atoi(value)
		if err != nil || i < 0 || i >= len(s.texts) {
			return "", fmt.Errorf("row %d names a text that the workbook lacks", s.row)
		}
		return strings.TrimSpace(s.texts[i]), nil
	case kind != "" && kind != "n" && kind != "b":
		return value, nil
	}
	switch number, err := strconv.ParseFloat(value, 64); {
	case err != nil:
		return value, nil
	case kind == "b":
		return strings.ToUpper(strconv.FormatBool(number != 0)), nil
	case cell.attribute("s") != "":
		return s.format(cell.number("s")).show(number, s.from1904), nil
	default:
		return s.format(cmp.Or(s.rowStyle, s.columnStyle())).show(number, s.from1904), nil
	}
}

// formula consumes one. A formula that was filled across cells is written out only in the first.
func (s *worksheet) formula(e element, at string) (string, error) {
	text, err := e.text()
	switch group := e.attribute("si"); {
	case e.attribute("t") != "shared":
	case text != "":
		s.shared[group] = at
	default:
		text = "(filled from " + cmp.Or(s.shared[group], "another cell") + ")"
	}
	return text, err
}

func (s *worksheet) columnStyle() int {
	i, _ := slices.BinarySearchFunc(s.columns, s.column, func(c columnStyle, column int) int { return cmp.Compare(c.last, column) })
	if i == len(s.columns) || s.columns[i].first > s.column {
		return 0
	}
	return s.columns[i].style
}

// fillMerged repeats a label down the rows that it spans. A number is not repeated: it would count twice.
func (s *worksheet) fillMerged() error {
	for _, m := range s.merged {
		top, found := findRow(s.rows, m.top)
		if !found || m.column > len(s.rows[top].Cells) || isNumeric(s.rows[top].Cells[m.column-1]) {
			continue
		}
		for i := top + 1; i < len(s.rows) && s.rows[i].Line <= m.bottom; i++ {
			lacking := max(m.column-len(s.rows[i].Cells), 0)
			if err := s.span(lacking); err != nil {
				return err
			}
			s.rows[i].Cells = append(s.rows[i].Cells, make([]string, lacking)...)
			s.rows[i].Cells[m.column-1] = s.rows[top].Cells[m.column-1]
		}
	}
	return nil
}

package grid

import (
	"fmt"
	"slices"
	"strings"
)

// A builder takes a file's rows one by one, and keeps each distinct cell of a column once.
type builder struct {
	table     *Table
	locale    string
	separator rune // 0 for a sheet
	mostRows  int  // that the file can have
	room      int  // cells that the table may have
	turn      *turn

	head    []Row // rows held back until the header is known
	header  Row
	width   int // of a whole row of a text file
	indexes []distinct

	short, long, repeats []int // lines
}

func (b *builder) add(r Row) error {
	switch {
	case len(r.Cells) > maxColumns && filled(r.Cells[maxColumns:]) > 0:
		return fmt.Errorf("%w: row %d has more than %d columns; keep those that you need", ErrTooLarge, r.Line, maxColumns)
	case !slices.ContainsFunc(r.Cells, isFilled):
		return nil
	case b.indexes != nil:
		return b.addRecord(r)
	}
	b.head = append(b.head, Row{r.Line, slices.Clone(r.Cells[:min(len(r.Cells), maxColumns)])})
	if len(b.head) < headerSearch {
		return nil
	}
	return b.begin()
}

// begin settles the header, and adds the rows that were held back.
func (b *builder) begin() error {
	at := findHeader(b.head)
	b.header = b.head[at]
	records := b.head[at+1:]
	b.width = extent(b.header.Cells)
	names := b.table.takeHeader(b.head[:at], b.header, records, b.separator == 0)
	if len(records) > 1 && isUnits(records[0], records[1]) {
		b.table.notice("row %d was taken for the columns' units", records[0].Line)
		for i, unit := range records[0].Cells[:min(len(names), len(records[0].Cells))] {
			if unit != "" {
				names[i] += " (" + strings.Trim(unit, "()[]") + ")"
			}
		}
		records = records[1:]
	}
	rows := min(b.mostRows, b.room/len(names))
	b.turn.allow(rows * len(names))
	b.table.Lines, b.indexes = make([]int32, 0, rows), make([]distinct, len(names))
	for _, name := range names {
		b.table.Columns = append(b.table.Columns, &Column{Name: name, Values: []string{""}, Codes: make([]int32, 0, rows)})
	}
	for _, r := range records {
		if err := b.addRecord(r); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) addRecord(r Row) error {
	t := b.table
	switch {
	case t.Size()+len(t.Columns) > b.room:
		return fmt.Errorf("%w: it has more than %d cells; split it, or keep the columns that you need", ErrTooLarge, MaxCells)
	case b.width > 1 && slices.Equal(r.Cells, b.header.Cells):
		b.repeats = append(b.repeats, r.Line)
		return nil
	case extent(r.Cells) > len(t.Columns):
		b.long = append(b.long, r.Line)
	case b.separator != 0 && len(r.Cells) < b.width:
		b.short = append(b.short, r.Line)
	}
	t.Lines = append(t.Lines, int32(r.Line))
	for i, c := range t.Columns {
		var code int32
		if cell := cellAt(r, i); cell != "" {
			code = b.indexes[i].codeOf(c, cell)
		}
		c.Codes = append(c.Codes, code)
	}
	return nil
}

func (b *builder) finish() (*Table, error) {
	if len(b.head) == 0 {
		return nil, fmt.Errorf("%w: the file is empty; export it again", errEmpty)
	}
	if b.indexes == nil {
		if err := b.begin(); err != nil {
			return nil, err
		}
	}
	b.indexes = nil
	t := b.table
	t.readCells(b.locale, b.separator)
	if t.setAside() {
		t.readCells(b.locale, b.separator)
	}
	t.inspect(b.header)
	if len(b.repeats) > 0 {
		t.notice("the header is repeated in %s, which was left out", lineList(b.repeats))
	}
	if long := t.stillHolds(b.long); len(long) > 0 {
		t.doubt("there are more cells than columns in %s, and the last were left out; quote a cell that holds the separator", lineList(long))
	}
	if short := t.stillHolds(b.short); len(short) > 0 {
		t.doubt("there are fewer cells than columns in %s, and the last were taken to be empty", lineList(short))
	}
	return t, nil
}

// stillHolds keeps the lines that are records.
func (t *Table) stillHolds(lines []int) []int {
	return slices.DeleteFunc(lines, func(line int) bool {
		_, found := slices.BinarySearch(t.Lines, int32(line))
		return !found
	})
}

func isFilled(cell string) bool { return cell != "" }

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// extent is the number of cells up to the last that is filled.
func extent(cells []string) int {
	n := len(cells)
	for n > 0 && cells[n-1] == "" {
		n--
	}
	return n
}

func cellAt(r Row, i int) string {
	if i < len(r.Cells) {
		return r.Cells[i]
	}
	return ""
}

package grid

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// maxSheetCells counts the empty cells and rows before a filled one too.
const maxSheetCells = 3_000_000

var errTooManyCells = fmt.Errorf("%w: the workbook spans more than %d cells; save the sheet as CSV", ErrTooLarge, maxSheetCells)

// A Sheet is the cells of a worksheet, with nothing set aside. Numbers have all the digits that a
// spreadsheet keeps, dates are in ISO form, and a formula is its saved result, or "=..." if it has none.
type Sheet struct {
	Name   string
	Hidden bool
	Rows   []Row // those that are not empty

	Notices, Doubts []string
}

// A workbook is what its sheets share. They are streamed here, since excelize would hold each whole
// at some hundred bytes a cell, and would stop at broken XML in silence.
type workbook struct {
	archive
	texts    []string       // that cells name by number
	styles   []int          // the id of each one's number format
	codes    map[int]string // of the formats that it defines, by id
	formats  map[int]format // of those in use, by id
	from1904 bool
	spanned  int // cells so far
	turn     *turn
}

// Sheets returns the worksheets of an xlsx file.
func Sheets(data []byte) ([]Sheet, error) {
	var turn turn
	defer turn.end()
	return readWorkbook(data, &turn)
}

func readWorkbook(data []byte, turn *turn) ([]Sheet, error) {
	w := workbook{codes: map[int]string{}, formats: map[int]format{}, turn: turn}
	sheets, err := w.read(data)
	if err != nil && !errors.Is(err, ErrTooLarge) {
		return nil, fmt.Errorf("it is not a readable xlsx workbook (%w); save it again as xlsx without a password, or as CSV", err)
	}
	return sheets, err
}

func (w *workbook) read(data []byte) (sheets []Sheet, err error) {
	if w.archive, err = openArchive(data); err != nil {
		return nil, err
	}
	_, top, err := w.links("")
	if err != nil {
		return nil, err
	}
	index := cmp.Or(top["officeDocument"], "xl/workbook.xml")
	parts, shared, err := w.links(index)
	if err != nil {
		return nil, err
	}
	err = cmp.Or(w.readTexts(cmp.Or(shared["sharedStrings"], "xl/sharedStrings.xml")), w.readStyles(cmp.Or(shared["styles"], "xl/styles.xml")))
	if err != nil {
		return nil, err
	}
	var sources []string
	err = w.walk(index, func(e element) error {
		switch e.Name.Local {
		case "workbookPr":
			w.from1904 = w.from1904 || e.flag("date1904") // an extension has an element of the same name
		case "sheet":
			if len(sheets) == len(parts) {
				return errors.New("it lists more sheets than it has")
			}
			sheets = append(sheets, Sheet{Name: e.attribute("name"), Hidden: cmp.Or(e.attribute("state"), "visible") != "visible"})
			sources = append(sources, parts[e.attribute("id")])
		}
		return nil
	})
	for i := 0; err == nil && i < len(sheets); i++ {
		err = w.readSheet(sources[i], &sheets[i])
	}
	if err != nil {
		return nil, err
	}
	return sheets, nil
}

// span counts cells against the limit.
func (w *workbook) span(cells int) error {
	if w.spanned += min(cells, maxSheetCells+1); w.spanned > maxSheetCells {
		return errTooManyCells
	}
	w.turn.allow(w.spanned)
	return nil
}

func (w *workbook) readTexts(part string) error {
	if !w.has(part) {
		return nil
	}
	return w.walk(part, func(e element) error {
		if e.Name.Local != "si" {
			return nil
		}
		if len(w.texts) == maxSheetCells {
			return errTooManyCells
		}
		text, err := richText(e)
		w.texts = append(w.texts, text)
		return err
	})
}

// richText joins the runs of a text, and leaves out the guide to its pronunciation.
func richText(e element) (string, error) {
	var whole strings.Builder
	run := func(e element) error {
		if e.Name.Local != "t" {
			return e.skip()
		}
		text, err := e.text()
		whole.WriteString(text)
		return err
	}
	err := e.children(func(e element) error {
		if e.Name.Local == "r" {
			return e.children(run)
		}
		return run(e)
	})
	return unescape(whole.String()), err
}

// escapes is how a workbook writes what XML cannot hold, such as _x000D_.
var escapes = regexp.MustCompile(`(?:_x[\da-fA-F]{4}_)+`)

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(escaped string) string {
		var units []uint16
		for ; escaped != ""; escaped = escaped[len("_x000D_"):] {
			unit, _ := strconv.ParseUint(escaped[2:6], 16, 16) // the pattern has checked it
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}

func (w *workbook) readStyles(part string) error {
	if !w.has(part) {
		return nil
	}
	return w.walk(part, func(e element) error {
		switch e.Name.Local {
		case "numFmts":
			return e.children(func(e element) error {
				w.codes[e.number("numFmtId")] = e.attribute("formatCode")
				return e.skip()
			})
		case "cellXfs":
			return e.children(func(e element) error {
				if e.Name.Local == "xf" {
					w.styles = append(w.styles, e.number("numFmtId"))
				}
				return e.skip()
			})
		}
		return nil
	})
}

func (w *workbook) format(style int) format {
	if style < 0 || style >= len(w.styles) {
		return format{}
	}
	id := w.styles[style]
	f, known := w.formats[id]
	if !known {
		f = formatOf(id, w.codes[id])
		w.formats[id] = f
	}
	return f
}

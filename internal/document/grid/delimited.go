package grid

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"tandem/internal/textfile"
)

const sampleBytes = 32 << 10

var (
	separatorLine = regexp.MustCompile(`^(?i)"?sep=([^\n"])"?[,;\t]*\n`)
	codeFence     = regexp.MustCompile("^\\s*```\\w*\n")
	lineEnds      = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
)

// A dialect is how a text is split into cells.
type dialect struct {
	separator rune
	lazy      bool // a quote may stand inside a cell, as in: 5" disk
}

// noSeparator splits nothing. In a table of one column, a comma is part of the text.
const noSeparator = '\x1f'

func readDelimited(data []byte, locale string, turn *turn) (*Table, error) {
	text, notices, err := decode(data)
	if err != nil {
		return nil, err
	}
	text, d := unwrap(text)
	for ; ; d.lazy = true {
		b := builder{table: &Table{Notices: notices}, locale: locale, separator: d.separator, mostRows: strings.Count(text, "\n"), room: MaxCells, turn: turn}
		err := d.scan(text, b.add)
		if err == nil {
			return b.finish()
		}
		if _, misquoted := errors.AsType[*csv.ParseError](err); !misquoted || d.lazy {
			return nil, err
		}
	}
}

func decode(data []byte) (text string, notices []string, err error) {
	text, ok := textfile.Decode(data)
	switch {
	case ok:
	case utf8.Valid(data) && strings.Count(text, "\x00") < len(text)/8:
		text, notices = strings.ReplaceAll(text, "\x00", ""), []string{"NUL bytes in the file were left out"}
	default:
		if text, ok = textfile.DecodeWindows(data); !ok {
			return "", nil, errors.New("it is neither Unicode nor Windows-1252 text; save it as CSV in UTF-8, or as xlsx")
		}
		notices = []string{"the file is not UTF-8, and was read as Windows-1252"}
	}
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	return strings.TrimRight(text, "\x1a"), notices, nil
}

// unwrap blanks a code fence and a sep= line, so that lines keep their numbers, and finds the separator.
func unwrap(text string) (string, dialect) {
	if fence := codeFence.FindString(text); fence != "" {
		text = strings.Repeat("\n", strings.Count(fence, "\n")) + strings.TrimSuffix(strings.TrimRight(text[len(fence):], " \n"), "```")
	}
	if m := separatorLine.FindStringSubmatch(text); m != nil {
		separator, _ := utf8.DecodeRuneInString(m[1])
		return text[len(m[0])-1:], dialect{separator: separator}
	}
	d, _, _ := sniff(text)
	return text, d
}

// sniff picks the separator that gives most of the first rows one width. It returns how many rows
// have that width, and of how many.
func sniff(text string) (best dialect, even, rows int) {
	best.separator = noSeparator
	for _, separator := range "\t;|," { // on a tie, commas are likelier to be decimal marks
		var widths []int
		count := map[int]int{}
		// A sample may end inside a quote; the rows before that still count.
		_ = dialect{separator, true}.scan(text[:min(len(text), sampleBytes)], func(r Row) error {
			if filled(r.Cells) > 0 {
				widths = append(widths, len(r.Cells))
				count[len(r.Cells)]++
			}
			return nil
		})
		for _, width := range widths {
			if width > 1 && count[width] > even && 2*count[width] >= len(widths)-count[1]*3/4 {
				best.separator, even, rows = separator, count[width], len(widths)
			}
		}
	}
	if best.separator == ',' && isOneColumn(text) {
		return dialect{separator: noSeparator}, 0, 0
	}
	return best, even, rows
}

// isOneColumn recognises a heading over numbers whose commas are not quoted.
func isOneColumn(text string) bool {
	lines := strings.SplitN(strings.TrimSpace(text[:min(len(text), sampleBytes)]), "\n", 20)
	return len(lines) > 1 && !strings.Contains(lines[0], ",") &&
		!slices.ContainsFunc(lines[1:min(len(lines), 19)], func(line string) bool { return !isNumeric(strings.TrimSpace(line)) })
}

// looksDelimited is strict, since prose has commas too.
func looksDelimited(data []byte) bool {
	text, _ := textfile.Decode(data[:min(len(data), sampleBytes)])
	text = lineEnds.Replace(text)
	d, even, rows := sniff(text)
	if even < 3 || even*10 < rows*9 {
		return false
	}
	return d.separator == '\t' || strings.Count(text, string(d.separator)+" ")*2 < strings.Count(text, string(d.separator))
}

func (d dialect) scan(text string, each func(Row) error) error {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.LazyQuotes, r.FieldsPerRecord, r.ReuseRecord = d.separator, d.lazy, -1, true
	r.TrimLeadingSpace = d.separator != '\t' && d.separator != ' '
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		line, _ := r.FieldPos(0)
		for i, cell := range cells {
			// Lazy quoting lets a quote that is never closed swallow the rows after it.
			if d.lazy && strings.Contains(cell, "\n") && strings.ContainsRune(cell, d.separator) {
				return fmt.Errorf(`line %d: a cell opens with a quote that is not closed; close it, and write a quote inside a quoted cell as ""`, line)
			}
			cells[i] = strings.TrimSpace(cell)
		}
		if err := each(Row{line, cells}); err != nil {
			return err
		}
	}
}

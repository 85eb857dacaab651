package document

import (
	"bytes"
	"strings"
)

const cellGap = " | "

// A flow lays marked-up text out as lines, with a table's row on one.
type flow struct {
	out     []byte
	pending string // what separates the next text from the last
	lead    string // what opens the next text, such as a heading's #
	cells   int    // in the open row
	quotes  int    // how many quotations it lies within
	inRow   int    // how many rows are open
}

func (f *flow) write(text string) {
	if text == "" {
		return
	}
	if len(f.out) > 0 {
		if f.pending != "" {
			f.out = bytes.TrimRight(f.out, " ")
		}
		f.out = append(f.out, f.pending...)
	}
	f.out = append(append(f.out, f.lead...), text...)
	f.pending, f.lead = "", ""
}

// separate asks for a space, a line break or a blank line, and keeps the widest asked for.
func (f *flow) separate(gap string) {
	if f.inRow > 0 && f.cells > 0 {
		gap = " "
	}
	if f.pending == "" || strings.Count(gap, "\n") > strings.Count(f.pending, "\n") {
		f.pending = gap
	}
}

func (f *flow) openRow() {
	f.cells = 0
	f.separate("\n")
	f.inRow++
}

func (f *flow) closeRow() {
	f.inRow, f.cells = max(f.inRow-1, 0), 0
	f.separate("\n")
}

func (f *flow) openCell() {
	if f.cells > 0 {
		f.separate(" ")
		f.write(strings.TrimSpace(cellGap))
		f.separate(" ")
	}
	f.cells++
}

// raised writes a superscript so that 10² does not read as 102. The "st" of 1st needs no mark.
func raised(text string) string {
	if text != "" && strings.ContainsRune("0123456789-−+", []rune(text)[0]) {
		return "^" + text
	}
	return text
}

// struck marks text that is crossed out, such as an old price, as Markdown does.
func struck(text string) string {
	if words := strings.TrimSpace(text); words != "" {
		return strings.Replace(text, words, "~~"+words+"~~", 1)
	}
	return text
}

func (f *flow) String() string { return unixLines(string(f.out)) }

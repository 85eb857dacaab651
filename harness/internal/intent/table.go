package intent

import (
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tandem/internal/jsonobj"
	"tandem/internal/lazy"
)

var (
	labelled  = lazy.Regexp(`^(.*?\p{L}.*?)(?:\s*[:=,–]\s*|\s+-\s+|\s+(?:at|is|costs?|for|with|has|had|sold)\s+|\s+)\(?(-?[$£€]?\d(?:[\d,]*\d)?(?:\.\d+)?%?)\)?(?:\s+\p{L}+)?$`)
	columns   = lazy.Regexp(`(?i)\b(?:columns?|headers?|headings?)\s*(?:for|of|called|named|:)?\s+([^:.;]+?)(?:\s*[:.;]|,?\s+(?:and\s+)?(?:with|from|for|as|in|a|one|the\s+rows|rows|these)\s|$)`)
	afterword = lazy.Regexp(`(?i)(?:[,;.]\s*|\s+)(?:and\s+)?(?:(?:with|add|plus|include|including)\s+(?:a|the)\s+(?:\w+\s+)?(?:total|sum)\b|(?:save|call|name)\s+it\b).*$`)
	foreword  = lazy.Regexp(`(?i)^\s*(?:titled|entitled|called|named|for|on|about)\s`)
	listJoint = lazy.Regexp(`,\s+(?:and\s+|then\s+)?|\s+(?:and\s+then|and|then)\s+`)
	firmJoint = lazy.Regexp(`\s*[;\n]\s*(?:and\s+|then\s+)?`)
)

// table gives a field of rows or slides the data that the task holds or points to.
func (d *drafter) table(s *Slot) []Value {
	item := gjson.GetBytes(s.Field.Schema, "items")
	var value any
	if item.Get("properties").Exists() {
		if slides := d.slides(); len(slides) > 0 {
			value = encodeSlides(slides, item)
		}
	} else if rows := d.grid(); len(rows) > 1 {
		value = encodeCells(rows)
	}
	if d.drawn != nil {
		d.refusePartialCopy()
	}
	if value == nil {
		if d.drawn != nil && d.drawn.named && len(d.drawn.rows) == 0 {
			s.lack = "nothing was found for " + d.tool.Name + " to hold; say where the data is"
		}
		return nil
	}
	return []Value{{JSON: jsonobj.Encode(value), Copied: d.drawn != nil && d.drawn.named, guess: "how the " + s.Field.Name + " are laid out is code's choice"}}
}

// given returns the data in the clause itself.
func (d *drafter) given(lead lexicon) string {
	at := d.said
	for _, w := range slices.Backward(d.plain()) {
		if d.saidBy != ":" && lead.has(w.lower) && !afterword().MatchString(" "+d.of(span{w.start, min(d.end, w.end+len(" a grand total"))})) {
			at = span{w.end, d.end}
		}
	}
	return strings.Trim(foreword().ReplaceAllString(afterword().ReplaceAllString(d.of(at), ""), ""), " .,:\n")
}

// grid returns a header and its rows.
func (d *drafter) grid() [][]string {
	var header []string
	if found := columns().FindStringSubmatch(d.Text); found != nil {
		header = items(found[1])
	} else if names := d.namesAfter("with of"); len(names) > 1 && d.saidBy == ":" {
		for _, at := range names {
			header = append(header, d.of(at))
		}
	}
	rows := cellsOf(d.given("of with for rows listing showing"), len(header))
	if len(rows) == 0 {
		from := d.source(true)
		if text := from.prose(); text == nil {
			return tabulate(from.rows, header)
		} else if rows = cellsOfFile(from.rows[0].prose()); len(rows) == 0 {
			return nil
		}
	}
	switch last := len(rows[0]) - 1; {
	case len(rows) > 1 && !isNumber(rows[0][last]) && (isNumber(rows[1][len(rows[1])-1]) || header == nil):
		return rows // it has its own header
	case len(header) != len(rows[0]):
		header = append([]string{"Item"}, slices.Repeat([]string{"Amount"}, last)...)
	}
	return append([][]string{header}, rows...)
}

// items splits a list at its firmest joints, but never inside brackets or quotation marks.
func items(list string) (parts []string) {
	masked, depth, quoted := []byte(list), 0, false
	for i, b := range masked {
		switch {
		case b == '"':
			quoted = !quoted
		case b == '(':
			depth++
		case b == ')':
			depth--
		case depth > 0 || quoted:
			masked[i] = '_'
		}
	}
	joints := firmJoint().FindAllIndex(masked, -1)
	if joints == nil {
		joints = listJoint().FindAllIndex(masked, -1)
	}
	start := 0
	for _, joint := range append(joints, []int{len(list), len(list)}) {
		if part := strings.TrimSpace(bullet().ReplaceAllString(list[start:joint[0]], "")); part != "" {
			parts = append(parts, unquote(part))
		}
		start = joint[1]
	}
	return parts
}

func unquote(text string) string {
	if inner := strings.Trim(text, `"“”'`); !strings.ContainsAny(inner, `"“”`) {
		return inner
	}
	return text
}

// cellsOf reads "pens 4, ink 7" or "Ann, Mon; Raj, Tue". It gives nothing unless every item is a row.
func cellsOf(list string, width int) (rows [][]string) {
	for _, item := range items(list) {
		cells := strings.Split(strings.Trim(item, "()"), ", ")
		if found := labelled().FindStringSubmatch(item); len(cells) < 3 && found != nil {
			cells = []string{unquote(found[1]), found[2]}
		}
		if words := strings.Fields(item); width > 2 && len(cells) != width && len(words) >= width {
			cut := len(words) - width + 1
			cells = append([]string{strings.Join(words[:cut], " ")}, words[cut:]...)
		}
		if len(cells) < 2 || len(rows) > 0 && len(cells) != len(rows[0]) {
			return nil
		}
		rows = append(rows, cells)
	}
	if len(rows) < 2 && width == 0 {
		return nil
	}
	return rows
}

// cellsOfFile reads a text that is CSV, or else its lines that give a number for something.
func cellsOfFile(text string) (rows [][]string) {
	if all, err := csv.NewReader(strings.NewReader(text)).ReadAll(); err == nil && len(all) > 1 && len(all[0]) > 1 {
		return all
	}
	for line := range strings.Lines(text) {
		line = strings.Trim(line, " \t\r\n-*•.")
		if _, list, _ := strings.Cut(line, ": "); len(cellsOf(list, 0)) > 0 {
			rows = append(rows, cellsOf(list, 0)...)
		} else if found := labelled().FindStringSubmatch(line); found != nil {
			rows = append(rows, []string{found[1], found[2]})
		}
	}
	return rows
}

// tabulate lays rows out under the columns asked for, or under all of theirs. A column that the
// rows do not have by that name takes the first that is left.
func tabulate(rows []row, header []string) [][]string {
	var keys []string
	for _, r := range rows {
		for _, m := range r.cells {
			if m.Key != "id" && !slices.Contains(keys, m.Key) {
				keys = append(keys, m.Key)
			}
		}
	}
	chosen := make([]string, len(header))
	for i, name := range header {
		if lexicon("cost price total sum").has(strings.ToLower(name)) && slices.Contains(keys, "amount") {
			name = "amount"
		}
		if at := slices.IndexFunc(keys, func(key string) bool { return stems(key)[stem(name)] }); at >= 0 {
			chosen[i] = keys[at]
		}
	}
	for i := range chosen {
		if at := slices.IndexFunc(keys, func(key string) bool { return !slices.Contains(chosen, key) }); chosen[i] == "" && at >= 0 {
			chosen[i] = keys[at]
		}
	}
	if len(header) == 0 {
		header, chosen = keys, keys
	}
	grid := [][]string{header}
	for _, r := range rows {
		cells := make([]string, len(chosen))
		for i, key := range chosen {
			cells[i] = r.get(key)
		}
		grid = append(grid, cells)
	}
	return grid
}

func isNumber(cell string) bool { return gjson.Valid(cell) && gjson.Parse(cell).Type == gjson.Number }

func encodeCells(grid [][]string) (rows [][]json.RawMessage) {
	for _, cells := range grid {
		encoded := make([]json.RawMessage, len(cells))
		for i, cell := range cells {
			if encoded[i] = jsonobj.Encode(cell); isNumber(cell) && !strings.ContainsAny(cell, "eE ") {
				encoded[i] = json.RawMessage(cell)
			}
		}
		rows = append(rows, encoded)
	}
	return rows
}

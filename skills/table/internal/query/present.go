package query

import (
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tandem/internal/document/grid"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

const (
	maxItems = 1000 // in a list, or groups in a breakdown
	decimals = 10   // of a number whose digits never end
)

// present returns what was found, for programs and for people.
func (r *run) present() (json.RawMessage, string, error) {
	switch {
	case r.group != nil:
		return r.presentGroups()
	case r.number != nil && r.Op != Min && r.Op != Max:
		digits := r.digits(r.number)
		return json.RawMessage(digits), r.withUnit(digits), nil
	case r.Op == Min || r.Op == Max:
		value, text := r.cell(r.column, r.rows[0])
		return value, text, nil
	}
	groups := r.split(r.column, r.rows, r.Period)
	if r.Op != List && len(groups) == 0 {
		return nil, "", skills.Errorf(skills.CodeUndefined, "%s is empty in row %d; fill it in", r.column.Name, r.table.Lines[r.rows[0]])
	}
	if slices.ContainsFunc(r.rows, func(row int32) bool { return r.column.Blank(int(row)) }) {
		r.doubt("some of the rows found have no %s", r.column.Name)
	}
	if r.Op == List || r.Op == Lookup {
		groups = r.limit(groups)
	}
	values, texts := []json.RawMessage{}, []string{}
	for _, g := range groups[:min(len(groups), maxItems)] {
		value, text := r.cell(r.column, g.rows[0])
		values, texts = append(values, value), append(texts, text)
	}
	switch {
	case len(groups) == 0:
		return jsonobj.Encode(values), "none", nil
	case r.Op == Lookup && len(groups) > 1:
		r.doubt("%d rows fit, and they differ in %s", len(r.rows), r.column.Name)
		fallthrough
	case r.Op == List:
		return jsonobj.Encode(values), strings.Join(texts, ", "), nil
	case len(groups) > 1:
		r.doubt("%d values tie, of which the first is given: %.200s", len(groups), strings.Join(texts, ", "))
	}
	return values[0], texts[0], nil
}

func (r *run) limit(groups []group) []group {
	if len(groups) > maxItems {
		r.doubt("only the first %d of %d are given", maxItems, len(groups))
	}
	return groups[:min(len(groups), maxItems)]
}

func (r *run) presentGroups() (json.RawMessage, string, error) {
	var object jsonobj.Object
	var lines []string
	for _, g := range r.limit(r.groups) {
		_, label := r.cell(r.group, g.rows[0])
		digits := r.digits(g.number)
		object = object.With(label, json.RawMessage(digits))
		lines = append(lines, label+": "+r.withUnit(digits))
	}
	return object.JSON(), strings.Join(lines, "\n"), nil
}

func (r *run) digits(n *big.Rat) string {
	places, exact := n.FloatPrec()
	if exact {
		return n.FloatString(places)
	}
	places = max(places, decimals)
	r.notice("the result is rounded to %d decimals", places)
	return n.FloatString(places)
}

func (r *run) withUnit(digits string) string {
	switch {
	case r.Op == Share:
		return digits + "%"
	case r.column == nil, r.Op == Distinct, r.Measure == Distinct:
		return digits
	case slices.Contains([]string{"$", "£", "¥"}, r.column.Unit) && digits[0] != '-':
		return r.column.Unit + digits
	}
	return strings.TrimSpace(digits + " " + r.column.Unit)
}

// cell gives a figure as a number, and anything else as it is written.
func (r *run) cell(c *grid.Column, row int32) (json.RawMessage, string) {
	text := c.Text(int(row))
	n, ok := c.Number(int(row))
	switch {
	case ok && c.Kind == grid.Dates && r.Period != "":
		text = key(c, c.Codes[row], r.Period)
	case ok && c.Kind == grid.Dates && r.group == c:
		text = grid.DateOf(n).String()
	case ok && c.Kind == grid.Numbers && n.String() == text:
		return json.RawMessage(text), text
	case ok && c.Kind == grid.Numbers && !isCode(c, text) && (c.Unit != "" || !strings.ContainsFunc(text, isNotExponent)):
		r.readsNumbers(c)
		return json.RawMessage(n.String()), text
	}
	return jsonobj.Encode(text), text
}

func isNotExponent(r rune) bool { return unicode.IsLetter(r) && unicode.ToLower(r) != 'e' }

var codeWords = regexp.MustCompile(`(?i)id$|code|zip|phone|version|sku|\bref|\bno\b|account`)

// isCode recognises digits whose spelling matters, such as 007 or version 1.10.
func isCode(c *grid.Column, cell string) bool {
	return len(cell) > 1 && cell[0] == '0' && unicode.IsDigit(rune(cell[1])) ||
		strings.ContainsAny(cell, ".+ eE") && c.Unit == "" && codeWords.MatchString(c.Name) && !strings.Contains(strings.ToLower(c.Name), "paid")
}

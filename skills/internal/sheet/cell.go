package sheet

import (
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"tandem/skills"
)

// maxDigits is as many as a spreadsheet keeps. A longer number stays text, and so stays whole.
const maxDigits = 15

// A cell is text, and also a number if the text can only be one. It is never a formula.
type cell struct {
	text     string
	number   *big.Rat
	currency string
}

// A leading zero or plus marks a code or a telephone number. "1,200" is 1.2 in much of the world,
// so commas group digits only after $ or £, or before a decimal point.
var amount = regexp.MustCompile(`^(-?)([$£€]?)(0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(\.\d+)?$`)

func cellOf(text string) cell {
	c := cell{text: text}
	m := amount.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return c
	}
	sign, currency, whole, fraction := m[1], m[2], strings.ReplaceAll(m[3], ",", ""), m[4]
	unsure := whole != m[3] && fraction == "" && currency != "$" && currency != "£"
	if !unsure && len(whole)+len(strings.TrimPrefix(fraction, ".")) <= maxDigits {
		c.number, _ = new(big.Rat).SetString(sign + whole + fraction)
		c.currency = currency
	}
	return c
}

// UnmarshalJSON takes a string or a number.
func (c *cell) UnmarshalJSON(raw []byte) error {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		text = string(raw)
	}
	*c = cellOf(text)
	return nil
}

// sums returns the row of totals: a number under each column that holds only amounts of one currency.
func sums(header []cell, body [][]cell) (totals []cell, notices []string, err error) {
	totals = make([]cell, len(header))
	for column := range totals {
		sum, numbers, others := cell{number: new(big.Rat)}, 0, 0
		for _, row := range body {
			switch {
			case column >= len(row) || row[column].text == "":
			case row[column].number == nil || numbers > 0 && row[column].currency != sum.currency:
				others++
			default:
				numbers++
				sum.currency = row[column].currency
				sum.number.Add(sum.number, row[column].number)
			}
		}
		if numbers > 0 && others == 0 {
			totals[column] = sum
		} else if numbers > 0 {
			notices = append(notices, "the column "+header[column].text+" has no total, since it mixes numbers with text or with another currency")
		}
	}
	if !slices.ContainsFunc(totals, func(c cell) bool { return c.number != nil }) {
		return nil, nil, skills.Errorf(skills.CodeInvalidForm, "no column under the header holds only numbers; give each amount a cell of its own, or leave total out")
	}
	if label := slices.IndexFunc(totals, func(c cell) bool { return c.number == nil }); label >= 0 {
		totals[label].text = "Total"
	}
	return totals, notices, nil
}

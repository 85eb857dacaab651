package wording

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/document/grid"
)

// A column is a table's column, with what its name and cells say about its part in the table.
type column struct {
	*grid.Column
	stems    []string // of the name, less anything in brackets
	allStems []string
	likeness float64 // to the question, by the embedder
	unique   bool    // every row has its own value
	key      bool    // and it is what the rows are of
}

var brackets = regexp.MustCompile(`\s*[(\[][^)\]]{2,}[)\]]`)

func newColumn(c *grid.Column) *column {
	col := &column{Column: c, allStems: nameStems(c.Name), stems: nameStems(brackets.ReplaceAllString(c.Name, ""))}
	if len(col.stems) == 0 {
		col.stems = col.allStems
	}
	col.unique = len(c.Values) == len(c.Codes)+1 && !slices.ContainsFunc(c.Values[1:], grid.IsBlank)
	if col.unique && c.Kind == grid.Texts {
		seen := make(map[string]struct{}, len(c.Values))
		for _, v := range c.Values {
			seen[grid.Fold(v)] = struct{}{}
		}
		col.unique = len(seen) == len(c.Values)
	}
	return col
}

func (c *column) named(words string) bool { return anyAmong(c.stems, words) }

// head is the last word of the name, which in English says what the column is.
func (c *column) head() string {
	if len(c.stems) == 0 {
		return ""
	}
	return c.stems[len(c.stems)-1]
}

func (c *column) isPlural() bool {
	return slices.ContainsFunc(appendWords(nil, c.Name), func(w word) bool { return strings.HasSuffix(w.text, "s") && stem(w.text) != w.text })
}

// markKeys finds the columns that say what a row is. Others, such as Manager, may be unique by chance.
func markKeys(columns []*column) {
	leading := true
	for _, c := range columns {
		c.key = c.unique && (c.isID() || c.Kind == grid.Texts && (leading || allAmong(c.stems, "full name title product item employee")))
		leading = leading && (c.Kind != grid.Texts || c.isID())
	}
}

func (c *column) isID() bool {
	return among(c.head(), idWords+" no") || len(c.stems) == 1 && !c.isPlural() && c.Unit == "" && among(c.head(), "order invoice ticket")
}

// isLabel reports numbers that name something, and so have no total or average.
func (c *column) isLabel() bool {
	return c.isID() || !c.isPlural() && among(c.head(), "zip zipcode postcode phone telephone mobile fax extension isbn ean upc barcode pin account room bib")
}

func (c *column) isYear() bool {
	return c.Kind == grid.Numbers && len(c.stems) > 0 && among(c.stems[0], yearWords) && c.holdsYears()
}

func (c *column) holdsYears() bool {
	n, ok := c.NumberOf(int32(len(c.Values) - 1))
	return ok && n.Float() >= 1000 && n.Float() <= 2200
}

func (c *column) isTime() bool { return c.Kind == grid.Dates || c.isYear() }

// datesTheRow tells when a row happened from another of its dates, such as a Start Date.
func (c *column) datesTheRow() bool {
	return allAmong(c.stems, "date day year month time timestamp created at on order invoice transaction sale payment")
}

// isMeasure reports figures that it makes sense to add or compare.
func (c *column) isMeasure() bool {
	return c.Kind == grid.Numbers && !c.isID() && !c.isYear() && (c.isPlural() || !among(c.head(), indexWords) || c.named("per"))
}

func (c *column) isQuantity() bool {
	return c.isMeasure() && c.named(quantityWords) && !c.named(moneyWords+" rate per")
}

func (c *column) isRate() bool {
	return c.named("price rate per each") || c.named("unit") && !c.isQuantity()
}

// isAmount reports the money that a whole row comes to.
func (c *column) isAmount() bool {
	return c.isMeasure() && among(c.head(), "amount total revenue") && allAmong(c.stems, "amount total revenue order invoice sale")
}

// affirmative returns how a column of yes and no writes its yes.
func (c *column) affirmative() (yes []string) {
	if c.Kind != grid.Texts || len(c.Values) > 6 {
		return nil
	}
	for _, v := range c.Values[1:] {
		if among(grid.Fold(v), "yes y true") {
			yes = append(yes, v)
		} else if !among(grid.Fold(v), "no n false") {
			return nil
		}
	}
	return yes
}

func (c *column) kind() kind {
	switch {
	case c.key:
		return rowNoun
	case c.Kind == grid.Dates:
		return dateColumn
	case c.Kind == grid.Texts, c.isID():
		return textColumn
	}
	return numberColumn
}

// How well some words name a column.
const (
	inPart = iota + 1
	byID   // "order" for "Order ID"
	inShort
	inFull
)

func (c *column) match(stems []string) int {
	n := len(stems)
	switch {
	case slices.Equal(stems, c.allStems), slices.Equal(stems, c.stems):
		return inFull
	case n+1 == len(c.stems) && slices.Equal(stems, c.stems[:n]) && among(c.head(), "name title"):
		return inShort
	case n+1 == len(c.stems) && slices.Equal(stems, c.stems[:n]) && among(c.head(), idWords):
		return byID
	}
	for i := 0; i+n <= len(c.allStems); i++ {
		if slices.Equal(stems, c.allStems[i:i+n]) {
			return inPart
		}
	}
	return 0
}

// lacksOnlyIdleWords reports whether stems name the column in all that matters, as "price" does "Unit Price".
func (c *column) lacksOnlyIdleWords(stems []string) bool {
	rest := slices.DeleteFunc(slices.Clone(c.stems), func(s string) bool { return slices.Contains(stems, s) })
	return len(rest) < len(c.stems) && allAmong(rest, idleWords) && (!anyAmong(stems, "order invoice transaction product item")) &&
		!(slices.Contains(rest, "total") && (c.head() == "total" || c.head() == "price"))
}

func titleStems(name string) []string {
	if ext := path.Ext(name); len(ext) <= 5 {
		name = strings.TrimSuffix(name, ext)
	}
	return nameStems(name[strings.LastIndexAny(name, `/\`)+1:])
}

func (r *reader) columnsThat(is func(*column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(r.columns), func(c *column) bool { return !is(c) })
}

func (r *reader) columnNamed(name string) *column {
	return r.columns[slices.IndexFunc(r.columns, func(c *column) bool { return c.Name == name })]
}

// speaksOf reports whether the table's name or that of a column has one of the words.
func (r *reader) speaksOf(words string) bool {
	return anyAmong(r.title, words) || len(r.columnsThat(func(c *column) bool { return c.named(words) })) > 0
}

// byLikelihood puts first the columns whose names have most in common with the question.
func (r *reader) byLikelihood(columns []*column, favoured string) []*column {
	score := func(c *column) float64 {
		s := c.likeness
		for _, w := range c.allStems {
			if lexicon()[w].kind != filler && slices.Contains(r.stems, w) {
				s += 0.5
			}
		}
		if c.named(favoured) {
			s += 0.2
		}
		return s
	}
	columns = slices.Clone(columns)
	slices.SortStableFunc(columns, func(a, b *column) int { return int(1e6 * (score(b) - score(a))) })
	return columns
}

// labels returns the columns that could name a row, likeliest first.
func (r *reader) labels() []*column {
	score := func(c *column) (s int) {
		if len(c.Values)*4 > len(c.Codes)*3 {
			s += 2
		}
		if c.named(personWords + " title") {
			s++
		}
		return s
	}
	labels := r.columnsThat(func(c *column) bool { return c.Kind == grid.Texts && !c.named(rankWords) })
	slices.SortStableFunc(labels, func(a, b *column) int { return score(b) - score(a) })
	return append(labels, r.columnsThat(func(c *column) bool { return !slices.Contains(labels, c) })...)
}

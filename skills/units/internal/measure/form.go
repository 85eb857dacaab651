package measure

import (
	"strings"

	"tandem/skills"
)

// A Form is a conversion in words.
type Form struct {
	From   string   `json:"from"`
	To     string   `json:"to"`
	Given  []string `json:"given,omitempty"`
	As     Sense    `json:"as,omitempty"`
	Places *int     `json:"places,omitempty"`
}

// Convert reads the form and converts. Its errors are of type *skills.Error.
func (f Form) Convert(locale string) (Result, error) {
	c := Conversion{As: f.As, Locale: locale}
	var ok bool
	if c.From, ok = parseQuantity(f.From); !ok {
		return Result{}, skills.Errorf(skills.CodeInvalidForm,
			`%q is not an amount in a known unit; write one such as "5 km" or "3 kg/m^3", with a number between 1e-300 and 1e300 and at most %d factors`,
			f.From, mostTerms)
	}
	if len(f.Given) > mostFactors {
		return Result{}, skills.Errorf(skills.CodeTooLarge, "a conversion takes at most %d given factors; combine some", mostFactors)
	}
	for _, text := range f.Given {
		factor, ok := parseFactor(text)
		if !ok {
			return Result{}, skills.Errorf(skills.CodeInvalidForm,
				`%q is no factor; write a positive amount such as "18 g/mol" or an equation such as "1 cup = 240 mL", and no temperature`, text)
		}
		c.Given = append(c.Given, factor)
	}
	var larger Unit
	if c.To, ok = ParseUnit(f.To); !ok {
		first, second, _ := strings.Cut(f.To, " and ")
		if larger, ok = ParseUnit(first); ok {
			c.To, ok = ParseUnit(second)
		}
	}
	if !ok {
		return Result{}, skills.Errorf(skills.CodeInvalidForm, `%q is not a known unit; write a name or a symbol, such as "miles per hour" or "kg/m^3", of at most %d factors`, f.To, mostTerms)
	}
	res, err := c.Convert()
	if err != nil || larger.terms == nil {
		return res, err
	}
	if res.Larger = larger.Text; !res.holdsWhole(larger) {
		return Result{}, skills.Errorf(skills.CodeInvalidForm, "the result cannot be split into %s; ask for one unit at a time", f.To)
	}
	return res, nil
}

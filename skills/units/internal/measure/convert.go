package measure

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"tandem/skills"
)

// mostFactors is how many given factors a conversion can use.
const mostFactors = 4

// A Sense says what an amount is, where its unit leaves that open.
type Sense string

// The senses.
const (
	Difference Sense = "difference" // of two temperatures
	Torque     Sense = "torque"     // and so not an energy
	Wave       Sense = "wave"       // frequency, period, wavelength, wavenumber and photon energy stand for each other
)

// A Factor is a quantity to multiply or divide by, or an equation such as "1 cup = 240 mL".
type Factor struct {
	Text       string
	value, per Quantity
}

// parseFactor reads the whole of text as a factor.
func parseFactor(text string) (Factor, bool) {
	f := Factor{Text: text, per: Quantity{parts: []part{{count: big.NewRat(1, 1)}}}}
	var ok bool
	if left, right, isEquation := strings.Cut(text, "="); isEquation {
		if f.per, ok = parseQuantity(left); !ok {
			return Factor{}, false
		}
		text = right
	}
	f.value, ok = parseQuantity(text)
	return f, ok && f.value.size(nil).Sign() > 0 && f.per.size(nil).Sign() > 0 && !f.value.Unit.Measures("K") && !f.per.Unit.Measures("K")
}

// parseQuantity reads the whole of text as a quantity.
func parseQuantity(text string) (Quantity, bool) {
	text = Normalise(text)
	q, end, ok := ScanQuantity(text, 0)
	return q, ok && end == len(text)
}

// ParseUnit reads the whole of text as a unit.
func ParseUnit(text string) (Unit, bool) {
	text = Normalise(text)
	u, end, ok := ScanUnit(text, 0)
	return u, ok && end == len(text)
}

func (f Factor) isEquation() bool { return len(f.per.Unit.terms) > 0 }

// isIdentity reports whether f says only what the table does, so that using it changes nothing.
func (f Factor) isIdentity() bool {
	settled := !slices.ContainsFunc(f.value.Unit.times(f.per.Unit, 1).terms, func(t term) bool { return t.family != nil })
	return settled && f.value.Unit.Like(f.per.Unit) && f.value.size(nil).Cmp(f.per.size(nil)) == 0
}

// A Conversion asks for a quantity in another unit.
type Conversion struct {
	From   Quantity
	To     Unit
	Given  []Factor
	As     Sense
	Locale string
}

// A Result is a converted amount.
type Result struct {
	Value   *big.Rat
	Unit    string // of Value
	Larger  string // the "feet" of "feet and inches", if such a result was asked for
	Notices []string
	Doubts  []string // what was assumed

	plan      plan
	choice    choice
	measured  bool
	perLarger *big.Rat
}

// Convert does the conversion. Its errors are of type *skills.Error.
func (c Conversion) Convert() (Result, error) {
	atmosphere := big.NewRat(101325, 1)
	stated := slices.IndexFunc(c.Given, func(f Factor) bool { return !f.isEquation() && f.value.Unit.Measures("Pa") })
	shifts := c.From.Unit.datum != c.To.datum && c.From.Unit.datum != "" && c.To.datum != "" && c.To.Measures("Pa")
	if shifts && stated >= 0 {
		atmosphere = c.Given[stated].value.size(nil)
		c.Given = slices.Delete(slices.Clone(c.Given), stated, stated+1)
	}
	p, err := c.findPlan()
	if err != nil {
		return Result{}, err
	}
	switch {
	case shifts:
		if p.atmosphere = atmosphere; stated < 0 {
			p.doubts = append(p.doubts, "the atmosphere was taken as the standard one, 101.325 kPa; state the local pressure")
		}
	case c.From.Unit.datum != c.To.datum && c.To.Measures("Pa"):
		p.doubts = append(p.doubts, fmt.Sprintf("both pressures were taken as %s; say so of both, or which is not", c.From.Unit.datum+c.To.datum))
	}
	if pair := strings.ToLower(c.From.Unit.Text + " " + c.To.Text); len(c.Given) == 0 && (pair == "cal kj" || pair == "kj cal") &&
		c.From.Unit.Text != "Cal" && c.To.Text != "Cal" {
		p.doubts = append(p.doubts, `cal was taken as 4.184 J; write "kcal" for the calorie of food`)
	}
	if p.sign < 0 && c.From.size(nil).Sign() == 0 {
		return Result{}, skills.Errorf(skills.CodeUndefined, "%s has no reciprocal, so it cannot be given in %s", c.From.Text, c.To.Text)
	}
	if p.onScale() && new(big.Rat).Add(p.From.size(nil), p.From.Unit.zero()).Sign() < 0 {
		return Result{}, skills.Errorf(skills.CodeUndefined, "%s is below absolute zero; if it is a difference, say so", c.From.Text)
	}
	res := Result{Unit: c.To.Text, plan: p, choice: choice{}, Notices: p.notices, Doubts: slices.Concat(p.From.doubts, p.doubts)}
	res.settleConventions()
	res.gatherRemarks()
	return res, nil
}

// settleConventions takes the likeliest of each family, and names it if another would change the result.
func (res *Result) settleConventions() {
	p, open := res.plan, map[*family][]int{}
	for _, t := range p.terms() {
		if t.family != nil {
			open[t.family] = t.family.open(p.Locale, p.terms())
			res.choice[t.family] = open[t.family][0]
		}
	}
	res.Value = p.evaluate(res.choice)
	for _, f := range families {
		for i, c := range f.conventions {
			other := maps.Clone(res.choice)
			other[f] = i
			if open[f] == nil || c.local && !slices.Contains(open[f], i) {
				continue
			}
			value, taken := p.evaluate(other), f.conventions[res.choice[f]].label
			if value.Cmp(res.Value) == 0 {
				continue
			}
			if slices.Contains(open[f], i) {
				res.Doubts = append(res.Doubts, fmt.Sprintf("this assumes %s, and with %s it is %s; %s", taken, c.label, round(value, 6), f.remedy))
				break
			}
			if len(open[f]) == 1 {
				res.Notices = append(res.Notices, "This uses "+taken+".")
				break
			}
		}
	}
}

func (res *Result) gatherRemarks() {
	p, constants := res.plan, Unit{}
	for _, t := range p.reached(p.powers).times(p.To, -1).terms {
		if t.measured {
			constants.terms = append(constants.terms, t)
		}
	}
	res.measured = uncancelled(constants) > 0
	for _, t := range p.terms() {
		if t.notice != "" && len(p.Given) == 0 && !slices.Contains(res.Notices, t.notice) {
			res.Notices = append(res.Notices, t.notice)
		}
		if t.doubt != "" && !slices.Contains(res.Doubts, t.doubt) {
			res.Doubts = append(res.Doubts, t.doubt)
		}
	}
	for _, f := range p.Given {
		res.Doubts = slices.Concat(res.Doubts, f.value.doubts, f.per.doubts)
	}
}

func (p *plan) evaluate(c choice) *big.Rat {
	value := p.From.size(c)
	if p.sign < 0 {
		value.Inv(value)
	}
	for i, f := range p.Given {
		value.Mul(value, power(new(big.Rat).Quo(f.value.size(c), f.per.size(c)), p.powers[i]))
	}
	value.Mul(value, p.constant.size(c))
	switch {
	case p.onScale():
		value.Add(value, p.From.Unit.zero()).Sub(value, p.To.zero())
	case p.atmosphere != nil && p.To.datum == "gauge":
		value.Sub(value, p.atmosphere)
	case p.atmosphere != nil:
		value.Add(value, p.atmosphere)
	}
	return value.Quo(value, p.To.size(c))
}

// onScale reports whether a temperature is converted, and not a difference or part of a compound unit.
func (p *plan) onScale() bool {
	return p.As != Difference && p.From.Unit.IsTemperature() && p.To.IsTemperature() && p.To.Measures("K")
}

// zero is where a temperature scale has its zero, in kelvins.
func (u Unit) zero() *big.Rat {
	switch u.terms[0].root {
	case "degree Celsius":
		return big.NewRat(27315, 100)
	case "degree Fahrenheit":
		return big.NewRat(45967*5, 900)
	}
	return new(big.Rat)
}

func (c Conversion) terms() []term {
	terms := slices.Clone(c.To.terms)
	quantities := []Quantity{c.From}
	for _, f := range c.Given {
		quantities = append(quantities, f.value, f.per)
	}
	for _, q := range quantities {
		for _, p := range q.parts {
			terms = append(terms, p.unit.terms...)
		}
	}
	return terms
}

func (c Conversion) withUnits(change func(Unit) Unit) Conversion {
	c.From, c.To, c.Given = c.From.withUnits(change), change(c.To), slices.Clone(c.Given)
	for i, f := range c.Given {
		c.Given[i].value, c.Given[i].per = f.value.withUnits(change), f.per.withUnits(change)
	}
	return c
}

// holdsWhole reports whether the larger unit is a whole number of the result's, and records that number.
func (res *Result) holdsWhole(larger Unit) bool {
	res.perLarger = new(big.Rat).Quo(larger.size(res.choice), res.plan.To.size(res.choice))
	return larger.Like(res.plan.To) && !larger.IsTemperature() && res.perLarger.IsInt() && res.Value.Sign() >= 0
}

// Split divides a value into whole Larger units and the rest.
func (res Result) Split(value *big.Rat) (whole *big.Int, rest *big.Rat) {
	count := new(big.Rat).Quo(value, res.perLarger)
	whole = new(big.Int).Quo(count.Num(), count.Denom())
	return whole, new(big.Rat).Sub(value, count.Mul(res.perLarger, new(big.Rat).SetInt(whole)))
}

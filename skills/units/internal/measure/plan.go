package measure

import (
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"tandem/skills"
)

// A plan is the way from an amount to the unit wanted: amount^sign × the factors' powers × constant.
type plan struct {
	Conversion
	sign       int
	powers     []int    // of each given factor
	constant   Unit     // of nature, for a wave
	atmosphere *big.Rat // set between a gauge and an absolute pressure
	notices    []string
	doubts     []string
}

const mostMeanings = 4 // spellings whose other meaning is tried

// findPlan tries the units' usual meanings, and then their others, fewest first.
func (c Conversion) findPlan() (plan, error) {
	p, firstErr := c.planAsWritten()
	if firstErr == nil {
		return p, nil
	}
	var open []string
	for _, t := range c.terms() {
		if other, _ := otherMeaning(t); other != "" && !slices.Contains(open, t.spelling) && len(open) < mostMeanings {
			open = append(open, t.spelling)
		}
	}
	for count := 1; count <= len(open); count++ {
		for set := uint(1); set < 1<<len(open); set++ {
			if bits.OnesCount(set) != count {
				continue
			}
			changed := c.withUnits(func(u Unit) Unit {
				return u.otherwise(func(t term) bool { at := slices.Index(open, t.spelling); return at >= 0 && set>>at&1 == 1 })
			})
			if p, err := changed.planAsWritten(); err == nil {
				return p, nil
			}
		}
	}
	return plan{}, firstErr
}

// otherwise gives the chosen terms their other meaning, where the shape of the unit allows it.
func (u Unit) otherwise(chosen func(term) bool) Unit {
	changed := Unit{Text: u.Text, datum: u.datum}
	withLength := slices.ContainsFunc(u.terms, func(t term) bool { return t.dim.isOneOf("m") })
	for _, t := range u.terms {
		definition, doubt := otherMeaning(t)
		if definition == "" || !chosen(t) || t.spelling == "kg" && !withLength || t.spelling == "g" && len(u.terms) > 1 {
			changed.terms = append(changed.terms, t)
			continue
		}
		other, _, _ := ScanUnit(definition, 0)
		if t.root != "pound" || !withLength { // nobody means mass by a foot-pound
			other.terms[0].doubt = doubt
		}
		changed = changed.times(other, t.power)
	}
	return changed
}

func (c Conversion) planAsWritten() (plan, error) {
	p := plan{Conversion: c, sign: 1}
	from, to := c.From.Unit.dimension(), c.To.dimension()
	found, err := p.placeFactors()
	switch {
	case err != nil:
		return p, err
	case found:
		return p, p.checkKinds()
	}
	if p.sign = -1; c.As == Wave || from.isOneOf("mpg", "mpg^-1", "mph", "mph^-1") && len(c.From.Unit.terms)+len(c.To.terms) > 2 && !c.isArea() {
		if found, err = p.placeFactors(); found || err != nil {
			p.notices = append(p.notices, "The one quantity is the reciprocal of the other.")
			return p, err
		}
	}
	if c.As == Wave && len(c.Given) == 0 && p.relateWave(from, to) {
		return p, nil
	}
	remedy := "state a factor that links them, such as a density or a molar mass"
	switch {
	case from.physical() == to.physical():
		remedy = "they differ in kind, so state the factor between them"
	case len(c.Given) > 0:
		remedy = "the given factors do not link them, so check their units"
	}
	return p, skills.Errorf(skills.CodeUndefined, "cannot convert %s (%s) to %s (%s): %s", c.From.Unit.Text, from, c.To.Text, to, remedy)
}

// isArea tells square metres from litres per kilometre, which have one dimension.
func (c Conversion) isArea() bool {
	return slices.ContainsFunc([]Unit{c.From.Unit, c.To}, func(u Unit) bool { return len(u.terms) == 1 && u.Measures("m^2") })
}

// relateWave links wavelength, wavenumber, frequency and photon energy by the constants h and c.
func (p *plan) relateWave(from, to dimension) bool {
	ofWave := []string{"m", "m^-1", "Hz", "s^-1", "J", "J mol^-1"}
	if !from.isOneOf(ofWave...) || !to.isOneOf(ofWave...) || p.hasAngle() {
		return false
	}
	if p.sign = 1; from.isOneOf("m") != to.isOneOf("m") {
		p.sign = -1
	}
	const light, planck, avogadro = "speed_of_light", "6.62607015e-34 J s", "molecule^-1"
	missing := to.plus(from, -p.sign).physical()
	for n := range 27 {
		var constant Unit
		for i, definition := range []string{light, planck, avogadro} {
			constant.terms = append(constant.terms, term{atom: known().define(definition), power: n/[]int{1, 3, 9}[i]%3 - 1})
		}
		if constant.dimension() == missing {
			p.constant, p.powers = constant, nil
			p.doubts = append(p.doubts, "the wave was taken to be light in a vacuum")
			return true
		}
	}
	return false
}

// placeFactors finds the power of each given factor that makes the dimensions match and cancels most units.
// A quantity is used once, above or below the stroke. An equation may be left out, squared or cubed.
func (p *plan) placeFactors() (found bool, err error) {
	var best [][]int
	fewest := 0
	var try func(powers []int)
	try = func(powers []int) {
		if len(powers) < len(p.Given) {
			options := []int{1, -1}
			if p.Given[len(powers)].isEquation() {
				options = []int{1, -1, 0, 2, -2, 3, -3}
			}
			for _, n := range options {
				try(append(slices.Clip(powers), n))
			}
			return
		}
		reached := p.reached(powers)
		if !p.fits(reached.dimension()) {
			return
		}
		if left := uncancelled(reached.times(p.To, -1)); best == nil || left < fewest {
			best, fewest = [][]int{powers}, left
		} else if left == fewest {
			best = append(best, powers)
		}
	}
	if try(nil); best == nil {
		return false, nil
	}
	p.powers = best[0]
	for i, f := range p.Given {
		open := slices.ContainsFunc(best, func(other []int) bool { return other[i] != p.powers[i] })
		switch {
		case open && !f.isEquation():
			return false, skills.Errorf(skills.CodeAmbiguous, "the units do not show whether to multiply or divide by %s; give it as an equation", f.Text)
		case f.isIdentity():
		case open:
			p.doubts = append(p.doubts, "it is not clear how "+f.Text+" is meant to be used")
		case p.powers[i] == 0:
			p.doubts = append(p.doubts, "the given "+f.Text+" was not used")
		}
	}
	return true, nil
}

// reached is the unit of the amount times the factors.
func (p *plan) reached(powers []int) Unit {
	u := Unit{}.times(p.From.Unit, p.sign)
	for i, f := range p.Given {
		u = u.times(f.value.Unit, powers[i]).times(f.per.Unit, -powers[i])
	}
	return u
}

// fits lets a unit of some kind pass for the plain SI unit that defines it: Gy for J/kg, Hz for 1/s.
func (p *plan) fits(reached dimension) bool {
	wanted := p.To.dimension()
	if reached == wanted {
		return true
	}
	if reached.physical() != wanted && reached != wanted.physical() {
		return false
	}
	counted := len(p.Given) == 0 && !p.hasAngle() && (wanted.physical() == dimension{time: -1} || wanted == dimension{time: 1})
	return reached[turn] == wanted[turn] || counted
}

// hasAngle reports whether a unit measures parts of a turn, which cannot be dropped as cycles can.
func (p *plan) hasAngle() bool {
	return slices.ContainsFunc(p.terms(), func(t term) bool { return t.dim == dimension{turn: 1} && t.root != "revolution" })
}

func uncancelled(u Unit) (count int) {
	powers := map[string]int{"": 0}
	for _, t := range u.terms {
		powers[t.root] += t.power
	}
	delete(powers, "") // the count of L/100 km
	for _, n := range powers {
		count += max(n, -n)
	}
	return count
}

// checkKinds looks for quantities that the dimensions alone do not tell apart.
func (p *plan) checkKinds() error {
	from, to := p.From.Unit, p.To
	if from.Measures("J") && to.Measures("J") && from.isMoment() != to.isMoment() {
		if p.As == Torque {
			return skills.Errorf(skills.CodeUndefined, "cannot convert %s to %s: torque and energy differ in kind; ask for N·m or lbf·ft", from.Text, to.Text)
		}
		p.doubts = append(p.doubts, "force times length was taken as work; a torque is not an energy")
	}
	if a, b := from.ratioOf(), to.ratioOf(); a != b && a != (dimension{}) && b != (dimension{}) && len(p.Given) == 0 {
		return skills.Errorf(skills.CodeUndefined, "cannot convert %s (a ratio of %s) to %s (a ratio of %s): they differ in kind", from.Text, a, to.Text, b)
	}
	if from.Measures("m^2") && to.Measures("m^2") && from.has("L") != to.has("L") {
		p.doubts = append(p.doubts, "volume per length was taken as an area")
	}
	pair := from.Text + " " + to.Text + " "
	if slices.Contains(strings.Fields(pair), "nm") && max(from.terms[0].published, to.terms[0].published) >= 1000 {
		p.doubts = append(p.doubts, "nm was taken as nanometres; write nmi for nautical miles")
	}
	return nil
}

func (u Unit) has(symbol string) bool {
	return slices.ContainsFunc(u.terms, func(t term) bool { return t.dim.isOneOf(symbol) })
}

// isMoment reports whether u is written as a force times a length.
func (u Unit) isMoment() bool { return u.has("N") }

// ratioOf returns what a pure number such as mg/kg is a ratio of.
func (u Unit) ratioOf() (above dimension) {
	if u.dimension() != (dimension{}) {
		return above
	}
	for _, t := range u.terms {
		above = above.plus(t.dim, max(t.power, 0))
	}
	return above
}

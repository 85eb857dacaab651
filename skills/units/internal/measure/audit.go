package measure

import (
	"math/big"
)

// tolerance is the relative error allowed for each published size, which has seven digits.
const tolerance = 1e-6

// Confirms converts a written result back to the amount, by a second method: in floating point, from
// the published sizes of the units instead of their definitions, with the temperature scales' own formulas.
func (res Result) Confirms(written *big.Rat) bool {
	p := res.plan
	amount := res.approximate(p.From)
	back := res.approximate(Quantity{parts: []part{{written, p.To}}})
	scale := new(big.Float).Abs(back)
	switch {
	case p.onScale():
		amount, back = inCelsius(p.From.parts[0].count, p.From.Unit), inCelsius(written, p.To)
		scale.Add(scale, big.NewFloat(1))
	case p.atmosphere != nil:
		air := approximately(p.atmosphere)
		if scale.Add(scale, air); p.To.datum != "gauge" {
			air.Neg(air)
		}
		back.Add(back, air)
	}
	forward := big.NewFloat(1)
	for i, f := range p.Given {
		forward.Mul(forward, raise(new(big.Float).Quo(res.approximate(f.value), res.approximate(f.per)), p.powers[i]))
	}
	forward.Mul(forward, res.approximate(Quantity{parts: []part{{big.NewRat(1, 1), p.constant}}}))
	back.Quo(back, forward)
	scale.Quo(scale, forward)

	sizes := 1
	for _, t := range p.reached(p.powers).times(p.To, 1).terms {
		sizes += max(t.power, -t.power)
	}
	difference := new(big.Float).Sub(back, raise(amount, p.sign))
	return difference.Abs(difference).Cmp(scale.Mul(scale, big.NewFloat(tolerance*float64(sizes)))) <= 0
}

func (res Result) approximate(q Quantity) *big.Float {
	sum := new(big.Float)
	for _, p := range q.parts {
		product := approximately(p.count)
		for _, t := range p.unit.terms {
			product.Mul(product, raise(big.NewFloat(res.choice.of(t.atom).published), t.power))
		}
		sum.Add(sum, product)
	}
	return sum
}

func inCelsius(count *big.Rat, scale Unit) *big.Float {
	t, published := approximately(count), scale.terms[0].published
	switch scale.terms[0].root {
	case "degree Celsius":
		return t
	case "degree Fahrenheit":
		return t.Quo(t.Sub(t, big.NewFloat(32)), big.NewFloat(1.8))
	}
	return t.Sub(t.Mul(t, big.NewFloat(published)), big.NewFloat(273.15))
}

// approximately has the precision of a float64 and none of its limits of range.
func approximately(r *big.Rat) *big.Float { return new(big.Float).SetPrec(53).SetRat(r) }

func raise(f *big.Float, n int) *big.Float {
	result := big.NewFloat(1)
	for range n {
		result.Mul(result, f)
	}
	for range -n {
		result.Quo(result, f)
	}
	return result
}

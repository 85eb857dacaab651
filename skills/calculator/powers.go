package calculator

import (
	"math"
	"math/big"
)

func (e *evaluation) root(x, degree value) (value, error) {
	if degree.is(0) {
		return value{}, undefined("there is no zeroth root; give another degree")
	}
	exponent, err := e.divide(exactly(big.NewRat(1, 1)), degree)
	if err != nil {
		return value{}, err
	}
	return e.realPower(x, exponent)
}

func (e *evaluation) power(base, exponent value) (value, error) {
	if lo, _ := base.bounds(); lo.Sign() < 0 && !exponent.isInt() {
		e.assume("a fractional power of a negative number is taken as the real root, not the complex one")
	}
	return e.realPower(base, exponent)
}

func (e *evaluation) realPower(base, exponent value) (value, error) {
	sign, err := e.sign(base)
	switch {
	case base.exact == nil && exponent.isInt() && exponent.exact.Sign() > 0 && ratBits(exponent.exact) <= 8:
		return value{near: smallPower(base.near, exponent.exact.Num().Int64())}, nil
	case err != nil:
		return value{}, err
	case sign == 0:
		return e.powerOfZero(exponent)
	case sign > 0:
		return e.positivePower(base, exponent)
	case exponent.exact == nil || exponent.exact.Denom().Bit(0) == 0:
		return value{}, undefined("an even root or such a power of a negative number is not a real number; check the sign")
	}
	result, err := e.positivePower(e.negate(base), exponent)
	if err == nil && exponent.exact.Num().Bit(0) == 1 {
		result = e.negate(result)
	}
	return result, err
}

func smallPower(x interval, n int64) interval {
	result := x
	for range n - 1 {
		result = result.mul(x)
	}
	return result
}

func (e *evaluation) powerOfZero(exponent value) (value, error) {
	switch sign, err := e.sign(exponent); {
	case err != nil:
		return value{}, err
	case sign < 0:
		return value{}, errDivisionByZero
	case sign == 0:
		e.assume("0^0 is taken as 1, where some leave it undefined")
		return exactly(big.NewRat(1, 1)), nil
	}
	return exactly(new(big.Rat)), nil
}

func (e *evaluation) positivePower(base, exponent value) (value, error) {
	if base.is(1) || exponent.is(0) {
		return exactly(big.NewRat(1, 1)), nil
	}
	if base.exact != nil && exponent.exact != nil {
		if result := rationalPower(base.exact, exponent.exact); result != nil {
			return exactly(result), nil
		}
	}
	if exponent.exact != nil && exponent.exact.Cmp(big.NewRat(1, 2)) == 0 {
		return value{near: sqrtInterval(e.enclose(base))}, nil
	}
	logarithm, err := e.ln(base)
	if err != nil {
		return value{}, err
	}
	return e.exp(e.multiply(logarithm, exponent))
}

// rationalPower returns nil if the power of a positive base is irrational or has too many digits.
func rationalPower(base, exponent *big.Rat) *big.Rat {
	top, bottom := integerRoot(base.Num(), exponent.Denom()), integerRoot(base.Denom(), exponent.Denom())
	if top == nil || bottom == nil {
		return nil
	}
	n := new(big.Int).Abs(exponent.Num())
	if size, _ := n.Float64(); size*max(log2Of(top), log2Of(bottom)) > maxBits {
		return nil
	}
	if exponent.Sign() < 0 {
		top, bottom = bottom, top
	}
	return new(big.Rat).SetFrac(new(big.Int).Exp(top, n, nil), new(big.Int).Exp(bottom, n, nil))
}

func log2Of(n *big.Int) float64 {
	dropped := max(0, n.BitLen()-53)
	top, _ := new(big.Int).Rsh(n, uint(dropped)).Float64()
	return math.Log2(math.Abs(top)) + float64(dropped)
}

// integerRoot returns the root of a positive n, or nil if it is not whole.
func integerRoot(n, degree *big.Int) *big.Int {
	one := big.NewInt(1)
	if n.Cmp(one) == 0 || degree.Cmp(one) == 0 {
		return n
	}
	if degree.Cmp(big.NewInt(int64(n.BitLen()))) >= 0 {
		return nil
	}
	// Newton's method falls to the root from a close estimate above it.
	bits := log2Of(n) / float64(degree.Int64())
	shift := max(0, int(bits)-40)
	x := big.NewInt(int64(math.Exp2(bits-float64(shift))*(1+1e-9)) + 1)
	x.Lsh(x, uint(shift))
	for less := new(big.Int).Sub(degree, one); ; {
		power := new(big.Int).Exp(x, less, nil)
		next := new(big.Int).Quo(n, power)
		next.Add(next, new(big.Int).Mul(less, x)).Quo(next, degree)
		if next.Cmp(x) < 0 {
			x = next
		} else if power.Mul(power, x).Cmp(n) == 0 {
			return x
		} else {
			return nil
		}
	}
}

// chargeSeries counts a power series against the limit on work.
func (e *evaluation) chargeSeries() { e.work += int(e.precision * e.precision / 64) }

func (e *evaluation) exp(v value) (value, error) {
	if v.is(0) {
		return exactly(big.NewRat(1, 1)), nil
	}
	x, limit := e.enclose(v), big.NewFloat(maxBits*math.Ln2)
	if x.abs().lo.Cmp(limit) > 0 {
		return value{}, errTooLarge
	}
	if !x.narrow(0) {
		return value{}, errImprecise
	}
	e.chargeSeries()
	return value{near: expInterval(x)}, nil
}

func (e *evaluation) ln(x value) (value, error) {
	switch sign, err := e.sign(x); {
	case err != nil:
		return value{}, err
	case sign <= 0:
		return value{}, undefined("a logarithm needs a number and a base above zero")
	case x.is(1):
		return exactly(new(big.Rat)), nil
	}
	e.chargeSeries()
	return value{near: lnInterval(e.enclose(x))}, nil
}

func (e *evaluation) log(x, base value) (value, error) {
	if base.is(1) {
		return value{}, undefined("there is no logarithm to base 1; give another base")
	}
	top, err := e.ln(x)
	if err != nil {
		return value{}, err
	}
	bottom, err := e.ln(base)
	if err != nil {
		return value{}, err
	}
	result, err := e.divide(top, bottom)
	if err != nil || x.exact == nil || base.exact == nil {
		return result, err
	}
	// Whole logarithms and simple fractions, such as log(8, 4), are proved by raising the base.
	const denominator = 60
	lo, hi := e.multiply(result, exactly(big.NewRat(denominator, 1))).bounds()
	if n := floorOf(hi); floorOf(lo).Cmp(n) != 0 {
		guess := new(big.Rat).SetFrac(n, big.NewInt(denominator))
		if power := rationalPower(base.exact, guess); power != nil && power.Cmp(x.exact) == 0 {
			return exactly(guess), nil
		}
	}
	return result, nil
}

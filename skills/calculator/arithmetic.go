package calculator

import (
	"math"
	"math/big"
)

func (e *evaluation) negate(x value) value { return e.multiply(x, exactly(big.NewRat(-1, 1))) }

func (e *evaluation) add(a, b value) value {
	switch {
	case a.exact != nil && b.exact != nil:
		return exactly(new(big.Rat).Add(a.exact, b.exact))
	case a.timesPi != nil && b.timesPi != nil:
		return e.piTimes(new(big.Rat).Add(a.timesPi, b.timesPi))
	}
	return value{near: e.enclose(a).add(e.enclose(b))}
}

func (e *evaluation) multiply(a, b value) value {
	if a.exact != nil {
		a, b = b, a
	}
	switch {
	case a.exact != nil:
		return exactly(new(big.Rat).Mul(a.exact, b.exact))
	case b.is(0):
		return b
	case a.timesPi != nil && b.exact != nil:
		return e.piTimes(new(big.Rat).Mul(a.timesPi, b.exact))
	}
	return value{near: a.near.mul(e.enclose(b))}
}

func (e *evaluation) piTimes(r *big.Rat) value {
	if r.Sign() == 0 {
		return exactly(r)
	}
	return value{near: piInterval(e.precision).mul(enclose(r, e.precision)), timesPi: r}
}

func (e *evaluation) divide(a, b value) (value, error) {
	switch sign, err := e.sign(b); {
	case err != nil:
		return value{}, err
	case sign == 0 && b.exact == nil:
		return value{}, undefined("a divisor is zero to over 400 decimal places, and division by zero has no value; check the divisor")
	case sign == 0:
		return value{}, errDivisionByZero
	case b.exact != nil:
		return e.multiply(a, exactly(new(big.Rat).Inv(b.exact))), nil
	case a.timesPi != nil && b.timesPi != nil:
		return exactly(new(big.Rat).Quo(a.timesPi, b.timesPi)), nil
	}
	return e.multiply(a, value{near: b.near.whole(1).quo(b.near)}), nil
}

// floorDivide gives the quotient for "//" and the remainder for "mod".
func (e *evaluation) floorDivide(op string, a, b value) (value, error) {
	ratio, err := e.divide(a, b)
	if err != nil {
		return value{}, err
	}
	quotient, err := e.toInteger("floor", ratio)
	if err != nil {
		return value{}, err
	}
	lowA, _ := a.bounds()
	lowB, _ := b.bounds()
	if !ratio.isInt() && (lowA.Sign() < 0 || lowB.Sign() < 0) {
		e.assume("with a negative number, the quotient is rounded down and the remainder takes the divisor's sign; other conventions differ")
	}
	if op == "//" {
		return quotient, nil
	}
	return e.add(a, e.negate(e.multiply(quotient, b))), nil
}

func (e *evaluation) extreme(op string, a, b value) value {
	lowA, highA := a.bounds()
	lowB, highB := b.bounds()
	if below := highA.Cmp(lowB) <= 0; below || highB.Cmp(lowA) <= 0 {
		if below == (op == "min") {
			return a
		}
		return b
	}
	x, y, pick := e.enclose(a), e.enclose(b), higher
	if op == "min" {
		pick = lower
	}
	return value{near: interval{pick(x.lo, y.lo), pick(x.hi, y.hi)}}
}

func floorOf(r *big.Rat) *big.Int { return new(big.Int).Div(r.Num(), r.Denom()) }

func (e *evaluation) toInteger(op string, x value) (value, error) {
	lo, hi := x.bounds()
	if op == "ceil" || op == "trunc" && lo.Sign() < 0 {
		below, err := e.toInteger("floor", e.negate(x))
		if err != nil {
			return value{}, err
		}
		return e.negate(below), nil
	}
	if floorOf(lo).Cmp(floorOf(hi)) != 0 {
		if err := e.onBoundary(x.near); err != nil {
			return value{}, err
		}
	}
	return integer(floorOf(hi)), nil
}

func powerOfTen(n int) *big.Rat {
	power := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(n, -n))), nil))
	if n < 0 {
		power.Inv(power)
	}
	return power
}

// round takes a half away from zero.
func (e *evaluation) round(x, places value) (value, error) {
	if !places.isInt() {
		return value{}, undefined("round takes a whole number of decimal places, as in round(2.345, 2)")
	}
	if places.exact.Num().CmpAbs(big.NewInt(maxDigits)) > 0 {
		return value{}, errTooLarge
	}
	unit := powerOfTen(-int(places.exact.Num().Int64()))
	lo, _ := x.bounds()
	if lo.Sign() < 0 {
		unit.Neg(unit)
	}
	raised := e.add(e.multiply(x, exactly(new(big.Rat).Inv(unit))), exactly(big.NewRat(1, 2)))
	if raised.isInt() && (lo.Sign() < 0 || raised.exact.Num().Bit(0) == 1) {
		e.assume("a half is rounded away from zero, where other conventions round it to even or upwards")
	}
	units, err := e.toInteger("floor", raised)
	if err != nil {
		return value{}, err
	}
	return e.multiply(units, exactly(unit)), nil
}

// wholeNumber returns x as an integer, or an error that gives the rule.
func (e *evaluation) wholeNumber(x value, rule string) (*big.Int, error) {
	lo, hi := x.bounds()
	n := floorOf(hi)
	switch {
	case new(big.Rat).SetInt(n).Cmp(lo) < 0:
		return nil, undefined(rule)
	case x.exact == nil:
		return n, e.onBoundary(x.near)
	}
	return n, nil
}

func (e *evaluation) factorial(x value) (value, error) {
	const rule = "a factorial needs a whole number that is not negative"
	n, err := e.wholeNumber(x, rule)
	if err != nil {
		return value{}, err
	}
	if n.Sign() < 0 {
		return value{}, undefined(rule)
	}
	size, _ := n.Float64()
	if logarithm, _ := math.Lgamma(size + 1); logarithm/math.Ln2 > maxBits {
		return value{}, errTooLarge
	}
	return integer(new(big.Int).MulRange(1, n.Int64())), nil
}

func (e *evaluation) choose(a, b value) (value, error) {
	if !a.isInt() || !b.isInt() || a.exact.Sign() < 0 || b.exact.Sign() < 0 {
		return value{}, undefined("choose needs whole numbers that are not negative")
	}
	n, k := a.exact.Num(), b.exact.Num()
	if rest := new(big.Int).Sub(n, k); rest.Sign() < 0 {
		return integer(new(big.Int)), nil
	} else if rest.Cmp(k) < 0 {
		k = rest
	}
	if !n.IsInt64() || k.Int64() > int64(maxBits/max(1, n.BitLen())) {
		return value{}, errTooLarge
	}
	falling := new(big.Int).MulRange(n.Int64()-max(1, k.Int64())+1, n.Int64())
	if k.Sign() == 0 {
		falling.SetInt64(1)
	}
	return integer(falling.Quo(falling, new(big.Int).MulRange(1, k.Int64()))), nil
}

// commonFactor gives "gcd" or "lcm".
func (e *evaluation) commonFactor(op string, a, b value) (value, error) {
	if !a.isInt() || !b.isInt() {
		return value{}, undefined(op + " needs exact whole numbers; round them first")
	}
	x, y := a.exact.Num(), b.exact.Num()
	result := new(big.Int).GCD(nil, nil, x, y)
	if op == "lcm" && result.Sign() != 0 {
		result.Quo(x, result).Mul(result, y).Abs(result)
	}
	return integer(result), nil
}

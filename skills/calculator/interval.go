package calculator

import "math/big"

// An interval is certain to hold a real number: each operation rounds its bounds outwards.
type interval struct{ lo, hi *big.Float }

func roundDown(precision uint) *big.Float {
	return new(big.Float).SetPrec(precision).SetMode(big.ToNegativeInf)
}

func roundUp(precision uint) *big.Float {
	return new(big.Float).SetPrec(precision).SetMode(big.ToPositiveInf)
}

func enclose(r *big.Rat, precision uint) interval {
	top, bottom := new(big.Float).SetInt(r.Num()), new(big.Float).SetInt(r.Denom())
	return interval{roundDown(precision).Quo(top, bottom), roundUp(precision).Quo(top, bottom)}
}

func (x interval) down() *big.Float { return roundDown(x.lo.Prec()) }
func (x interval) up() *big.Float   { return roundUp(x.lo.Prec()) }

// whole returns n at the precision of x.
func (x interval) whole(n int) interval {
	return interval{x.down().SetInt64(int64(n)), x.up().SetInt64(int64(n))}
}

func (x interval) bounds() (lo, hi *big.Rat) {
	lo, _ = x.lo.Rat(nil)
	hi, _ = x.hi.Rat(nil)
	return lo, hi
}

func (x interval) holdsZero() bool { return x.lo.Sign() <= 0 && x.hi.Sign() >= 0 }

// scale returns an e with |x| < 2^e.
func (x interval) scale() int {
	top := x.abs().hi
	if top.Sign() == 0 {
		return -1 << 30
	}
	return top.MantExp(nil)
}

// narrow reports whether x is known to within 2^-bits.
func (x interval) narrow(bits int) bool { return x.sub(x).scale() <= -bits }

func (x interval) neg() interval { return interval{x.down().Neg(x.hi), x.up().Neg(x.lo)} }

func (x interval) abs() interval {
	switch {
	case x.lo.Sign() >= 0:
		return x
	case x.hi.Sign() <= 0:
		return x.neg()
	}
	return interval{x.down(), higher(x.hi, x.neg().hi)}
}

func (x interval) add(y interval) interval {
	return interval{x.down().Add(x.lo, y.lo), x.up().Add(x.hi, y.hi)}
}

func (x interval) sub(y interval) interval { return x.add(y.neg()) }

func (x interval) mul(y interval) interval { return x.corners((*big.Float).Mul, y) }

// quo needs a y that does not hold zero.
func (x interval) quo(y interval) interval { return x.corners((*big.Float).Quo, y) }

func (x interval) corners(op func(z, a, b *big.Float) *big.Float, y interval) interval {
	z := interval{op(x.down(), x.lo, y.lo), op(x.up(), x.lo, y.lo)}
	for _, c := range [][2]*big.Float{{x.lo, y.hi}, {x.hi, y.lo}, {x.hi, y.hi}} {
		z = interval{lower(z.lo, op(x.down(), c[0], c[1])), higher(z.hi, op(x.up(), c[0], c[1]))}
	}
	return z
}

// shift multiplies by 2^bits.
func (x interval) shift(bits int) interval {
	return interval{x.down().SetMantExp(x.lo, bits), x.up().SetMantExp(x.hi, bits)}
}

// widen allows for an error of at most |by|.
func (x interval) widen(by interval) interval {
	margin := by.abs().hi
	return interval{x.down().Sub(x.lo, margin), x.up().Add(x.hi, margin)}
}

// rising applies a rising function to each bound, so that f only ever sees points.
func (x interval) rising(f func(interval) interval) interval {
	if x.lo.Cmp(x.hi) == 0 {
		return f(x)
	}
	return interval{f(interval{x.lo, x.lo}).lo, f(interval{x.hi, x.hi}).hi}
}

func lower(a, b *big.Float) *big.Float {
	if a.Cmp(b) < 0 {
		return a
	}
	return b
}

func higher(a, b *big.Float) *big.Float {
	if a.Cmp(b) > 0 {
		return a
	}
	return b
}

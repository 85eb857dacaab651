package calculator

import (
	"math/big"
	"sync"
)

// sumSeries adds terms until they no longer matter. The terms must by then at least halve each time,
// so that the last one bounds all the rest.
func sumSeries(first interval, next func(term interval, k int) interval) interval {
	sum, term := first, first
	for k, negligible := 1, first.scale()-int(first.lo.Prec()); first.abs().hi.Sign() > 0 && term.scale() > negligible; k++ {
		term = next(term, k)
		sum = sum.add(term)
	}
	return sum.widen(term)
}

// oddSeries is x + x·s/3 + x·s²/5 + …: atanh for s = x², atan for s = -x².
func oddSeries(x, s interval) interval {
	return sumSeries(x, func(term interval, k int) interval { return term.mul(s).mul(x.whole(2*k - 1)).quo(x.whole(2*k + 1)) })
}

var piByPrecision sync.Map

func piInterval(precision uint) interval {
	if pi, ok := piByPrecision.Load(precision); ok {
		return pi.(interval)
	}
	pi := atanInterval(enclose(big.NewRat(1, 1), precision)).shift(2)
	piByPrecision.Store(precision, pi)
	return pi
}

// sqrtInterval takes any part of x below zero as zero.
func sqrtInterval(x interval) interval {
	root := interval{x.down().Sqrt(higher(x.lo, x.down())), x.up().Sqrt(higher(x.hi, x.up()))}
	slack := root.shift(4 - int(x.lo.Prec())) // Sqrt does not promise directed rounding
	return interval{root.sub(interval{slack.lo, slack.lo}).lo, root.add(slack).hi}
}

func expInterval(x interval) interval {
	return x.rising(func(x interval) interval {
		halvings := max(0, x.scale()+16)
		small := x.shift(-halvings)
		y := sumSeries(x.whole(1), func(term interval, k int) interval { return term.mul(small).quo(x.whole(k)) })
		for range halvings {
			y = y.mul(y)
		}
		return y
	})
}

// lnInterval needs x above zero. Square roots bring it near 1, where the series is quick.
func lnInterval(x interval) interval {
	return x.rising(func(x interval) interval {
		one, roots := x.whole(1), 0
		for ; x.sub(one).scale() > -12; roots++ {
			x = sqrtInterval(x)
		}
		z := x.sub(one).quo(x.add(one))
		return oddSeries(z, z.mul(z)).shift(roots + 1)
	})
}

func atanInterval(x interval) interval {
	return x.rising(func(x interval) interval {
		one, halvings := x.whole(1), 0
		for ; x.scale() > -12; halvings++ {
			x = x.quo(one.add(sqrtInterval(one.add(x.mul(x)))))
		}
		return oddSeries(x, x.mul(x).neg()).shift(halvings)
	})
}

// asinInterval needs x within [-1, 1].
func asinInterval(x interval) interval {
	one := x.whole(1)
	return atanInterval(x.quo(one.add(sqrtInterval(one.sub(x).mul(one.add(x)))))).shift(1)
}

// sinInterval reports false if too little is left of x once its whole turns are taken off.
func sinInterval(x interval) (interval, bool) {
	turn := piInterval(x.lo.Prec()).shift(1)
	turns, _ := x.quo(turn).lo.Int(nil)
	x = x.sub(turn.mul(enclose(new(big.Rat).SetInt(turns), x.lo.Prec())))
	if !x.narrow(16) {
		return x, false
	}
	s := x.mul(x).neg()
	return sumSeries(x, func(term interval, k int) interval { return term.mul(s).quo(x.whole(2 * k * (2*k + 1))) }), true
}

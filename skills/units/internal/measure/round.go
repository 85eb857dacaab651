package measure

import (
	"fmt"
	"math/big"
	"strings"
)

const (
	shownDigits    = 15 // of a result that does not end
	measuredDigits = 9  // of one that rests on a measured constant
	exactDigits    = 40 // the longest result that is given in full; pi has more
)

// round writes r as a JSON number with at most that many significant digits.
func round(r *big.Rat, digits int) string {
	if r.Sign() == 0 {
		return "0"
	}
	ten := big.NewRat(10, 1)
	exponent := (r.Num().BitLen()-r.Denom().BitLen())*30103/100000 - 2
	for new(big.Rat).Abs(r).Cmp(power(ten, exponent+1)) >= 0 {
		exponent++
	}
	figures := new(big.Rat).Mul(r, power(ten, digits-1-exponent)).FloatString(0)
	if len(strings.TrimPrefix(figures, "-")) > digits {
		exponent, figures = exponent+1, figures[:len(figures)-1]
	}
	mantissa, _ := new(big.Rat).SetString(fmt.Sprintf("%se%d", figures, 1-digits))
	if exponent < -9 || exponent > 20 {
		return fmt.Sprintf("%se%d", inFull(mantissa), exponent)
	}
	return inFull(mantissa.Mul(mantissa, power(ten, exponent)))
}

func inFull(r *big.Rat) string {
	places, _ := r.FloatPrec()
	return r.FloatString(places)
}

// Write returns r as a JSON number, in full if it can be, and otherwise says how it was rounded.
func (res Result) Write(r *big.Rat) (number, notice string) {
	if res.measured {
		return round(r, measuredDigits), fmt.Sprintf("Rounded to %d significant digits, as a measured constant (CODATA 2022) is part of it.", measuredDigits)
	}
	number = round(r, exactDigits)
	if written, _ := new(big.Rat).SetString(number); written.Cmp(r) == 0 {
		return number, ""
	}
	notice = fmt.Sprintf("Rounded to %d significant digits.", shownDigits)
	if r.Num().IsInt64() && r.Denom().IsInt64() {
		notice += " The exact value is " + r.String() + "."
	}
	return round(r, shownDigits), notice
}

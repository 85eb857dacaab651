package calculator

import (
	"fmt"
	"math"
	"math/big"
	"strings"
)

const (
	shownDigits  = 20  // significant digits of a rounded result
	fewestPlaces = 5   // decimal places that a large rounded result keeps
	plainDigits  = 100 // a rounded result with a longer whole part is written with an exponent
)

// A rounded is a result as it is shown.
type rounded struct {
	value
	text   string   // a JSON number
	unit   *big.Rat // the last place shown; zero if text is exact
	notice string
}

func (e *evaluation) roundForDisplay(v value) (rounded, error) {
	if v.exact != nil {
		if places, terminates := v.exact.FloatPrec(); terminates {
			return rounded{value: v, text: v.exact.FloatString(places), unit: new(big.Rat)}, nil
		}
	}
	if sign, err := e.sign(v); err != nil || sign == 0 {
		return rounded{v, "0", powerOfTen(-400), "Rounded to 400 decimal places."}, err
	}
	lo, hi := v.bounds()
	if lo.Sign() < 0 {
		lo, hi = hi, lo
	}
	text, digits, unit := significant(hi)
	if other, _, _ := significant(lo); other != text {
		if err := e.onBoundary(v.near.shift(-v.near.scale())); err != nil {
			return rounded{}, err
		}
	}
	notice := fmt.Sprintf("Rounded to %d significant digits.", digits)
	if v.exact != nil && ratBits(v.exact) <= 4*plainDigits {
		notice += " The exact value is " + v.exact.String() + "."
	}
	return rounded{v, text, unit, notice}, nil
}

// significant rounds an r that is not zero.
func significant(r *big.Rat) (text string, digits int, unit *big.Rat) {
	exponent := int(math.Floor((log2Of(r.Num())-log2Of(r.Denom()))*math.Log10(2))) - 1
	for new(big.Rat).Abs(r).Cmp(powerOfTen(exponent+1)) >= 0 {
		exponent++
	}
	if exponent < -shownDigits || exponent >= plainDigits {
		unit = powerOfTen(exponent + 1 - shownDigits)
		mantissa := trimZeros(new(big.Rat).Mul(r, powerOfTen(-exponent)).FloatString(shownDigits - 1))
		if strings.TrimPrefix(mantissa, "-") == "10" {
			mantissa, exponent = strings.TrimSuffix(mantissa, "0"), exponent+1
		}
		return fmt.Sprintf("%se%d", mantissa, exponent), shownDigits, unit
	}
	places := max(shownDigits-exponent-1, fewestPlaces)
	return trimZeros(r.FloatString(places)), exponent + 1 + places, powerOfTen(-places)
}

func trimZeros(number string) string { return strings.TrimSuffix(strings.TrimRight(number, "0"), ".") }

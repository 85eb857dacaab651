package formula

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"tandem/skills/internal/fault"
)

const (
	maxBits     = 1 << 18 // of a numerator or denominator: daily interest for 50 years fits
	maxExponent = 10_000  // of a written number
	maxRoot     = 64      // the highest root that is tried exactly

	// ShownDigits is how many significant digits stand for a number with no finite decimal.
	ShownDigits = 20
	// FloatDigits is how many significant digits are kept of an approximation.
	FloatDigits = 15
)

var (
	errTooLong    = fault.New(fault.TooLarge, "a number has too many digits to compute exactly: use smaller values, or round along the way")
	errZeroDivide = fault.New(fault.Undefined, "division by zero: check the values")

	decimalSyntax = regexp.MustCompile(`^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE]([-+]?\d+))?$`)
)

func parseNumber(text string) (*big.Rat, error) {
	parts := decimalSyntax.FindStringSubmatch(text)
	if parts == nil {
		return nil, fault.New(fault.Failed, "the text is not a number: write it like -1234.5")
	}
	exponent, _ := strconv.Atoi(parts[1]) // 0 if absent, and the nearest int if out of range
	if exponent > maxExponent || exponent < -maxExponent || len(text) > maxBits/4 {
		return nil, errTooLong
	}
	number, _ := new(big.Rat).SetString(text)
	return number, nil
}

func bitLen(x *big.Rat) int { return max(x.Num().BitLen(), x.Denom().BitLen()) }

func whole(n int) *big.Rat { return big.NewRat(int64(n), 1) }

// smallInt converts an index or a count.
func smallInt(value any) (int, error) {
	x, ok := value.(*big.Rat)
	if !ok || !x.IsInt() || x.Num().BitLen() > 30 {
		return 0, fault.New(fault.Failed, "a position or count must be a whole number below a billion: check the values")
	}
	return int(x.Num().Int64()), nil
}

func powerOfTen(n int) *big.Rat { return intPower(whole(10), n) }

func intPower(x *big.Rat, n int) *big.Rat {
	e := big.NewInt(int64(max(n, -n)))
	result := new(big.Rat).SetFrac(new(big.Int).Exp(x.Num(), e, nil), new(big.Int).Exp(x.Denom(), e, nil))
	if n < 0 {
		result.Inv(result)
	}
	return result
}

// decimal writes x in full if its digits end, and otherwise rounds it.
func decimal(x *big.Rat) (text string, exact bool) {
	if places, ends := x.FloatPrec(); ends {
		return x.FloatString(places), true
	}
	abs := new(big.Rat).Abs(x)
	magnitude := len(abs.Num().String()) - len(abs.Denom().String())
	if abs.Cmp(powerOfTen(magnitude)) >= 0 {
		magnitude++
	}
	return x.FloatString(max(ShownDigits-magnitude, 2)), false
}

func floor(x *big.Rat) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom()))
}

func ceil(x *big.Rat) *big.Rat {
	below := floor(new(big.Rat).Neg(x))
	return below.Neg(below)
}

func truncate(x *big.Rat) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Quo(x.Num(), x.Denom()))
}

// round takes halves away from zero.
func round(x *big.Rat, places int) *big.Rat {
	scale := powerOfTen(places)
	scaled := new(big.Rat).Mul(x, scale)
	scaled.Add(scaled, big.NewRat(int64(x.Sign()), 2))
	return scaled.Quo(truncate(scaled), scale)
}

func (m *machine) arithmetic(operator string, x, y *big.Rat) (*big.Rat, error) {
	z := new(big.Rat)
	switch operator {
	case "+":
		return z.Add(x, y), nil
	case "-":
		return z.Sub(x, y), nil
	case "*":
		return z.Mul(x, y), nil
	case "**", "^":
		return m.power(x, y)
	}
	if y.Sign() == 0 {
		return nil, errZeroDivide
	}
	z.Quo(x, y)
	if operator == "%" {
		z.Sub(x, z.Mul(truncate(z), y))
	}
	return z, nil
}

func (m *machine) power(x, y *big.Rat) (*big.Rat, error) {
	switch {
	case x.Sign() == 0 && y.Sign() < 0:
		return nil, errZeroDivide
	case x.Sign() < 0 && !y.IsInt():
		return nil, fault.New(fault.Undefined, "a root of a negative number is undefined: check the values")
	}
	base, ok := exactRoot(x, y.Denom())
	if !ok {
		return m.approximate("a root", math.Pow(toFloat(x), toFloat(y)), true)
	}
	if y.Num().BitLen() > 30 || int64(bitLen(base)-1)*max(y.Num().Int64(), -y.Num().Int64()) > maxBits {
		return nil, errTooLong
	}
	return intPower(base, int(y.Num().Int64())), nil
}

// exactRoot returns the nth root of x, if that is a fraction. x is negative only if n is 1.
func exactRoot(x *big.Rat, n *big.Int) (*big.Rat, bool) {
	if x.Sign() == 0 || n.BitLen() == 1 {
		return x, true
	}
	if n.Cmp(big.NewInt(maxRoot)) > 0 || bitLen(x) > 4096 {
		return nil, false
	}
	root := new(big.Rat).SetFrac(intRoot(x.Num(), n), intRoot(x.Denom(), n))
	return root, intPower(root, int(n.Int64())).Cmp(x) == 0
}

// intRoot returns the nth root of a positive x, rounded down.
func intRoot(x, n *big.Int) *big.Int {
	root, power := new(big.Int), new(big.Int)
	for bit := x.BitLen() / int(n.Int64()); bit >= 0; bit-- {
		if power.Exp(root.SetBit(root, bit, 1), n, nil).Cmp(x) > 0 {
			root.SetBit(root, bit, 0)
		}
	}
	return root
}

// toFloat returns NaN for what float64 cannot hold to full precision.
func toFloat(x *big.Rat) float64 {
	f, _ := x.Float64()
	if math.IsInf(f, 0) || x.Sign() != 0 && math.Abs(f) < smallestNormal {
		return math.NaN()
	}
	return f
}

const smallestNormal = 0x1p-1022

// approximate takes in a floating-point result, and records that the value is no longer exact.
func (m *machine) approximate(what string, f float64, positive bool) (*big.Rat, error) {
	if math.IsNaN(f) || math.IsInf(f, 0) || positive && f < smallestNormal {
		return nil, fault.New(fault.TooLarge, "%s is out of the range that can be computed: use less extreme values", what)
	}
	m.markInexact(what)
	return parseNumber(strconv.FormatFloat(f, 'e', FloatDigits-1, 64))
}

func (m *machine) markInexact(what string) {
	if m.inexact == "" {
		m.inexact = what
	}
}

// toNumber reads a number that may be written as text.
func toNumber(value any) (*big.Rat, error) {
	switch v := value.(type) {
	case *big.Rat:
		return v, nil
	case string:
		return parseNumber(strings.TrimSpace(v))
	}
	return nil, fault.New(fault.Failed, "%s cannot be made a number: check the expression", kind(value))
}

package calculator

import "math/big"

// rationalSines holds twice the sine of k·30°, wherever that is rational.
var rationalSines = map[int64]int64{0: 0, 1: 1, 3: 2, 5: 1, 6: 0, 7: -1, 9: -2, 11: -1}

// sector returns k if the angle is known to be k steps of pi/parts, less whole turns.
func sector(angle value, parts int64) (k int64, ok bool) {
	if angle.timesPi == nil {
		return 0, angle.is(0)
	}
	steps := new(big.Rat).Mul(angle.timesPi, big.NewRat(parts, 1))
	return new(big.Int).Mod(steps.Num(), big.NewInt(2*parts)).Int64(), steps.IsInt()
}

func (e *evaluation) trig(op string, angle value) (value, error) {
	switch op {
	case "sin":
		return e.sin(angle)
	case "cos":
		return e.cos(angle)
	}
	if k, ok := sector(angle, 4); ok && k%4 == 2 {
		return value{}, undefined("the tangent of a right angle has no value; check the angle")
	} else if ok {
		return exactly(big.NewRat([]int64{0, 1, 0, -1}[k%4], 1)), nil
	}
	sine, err := e.sin(angle)
	if err != nil {
		return value{}, err
	}
	cosine, err := e.cos(angle)
	if err != nil {
		return value{}, err
	}
	return e.divide(sine, cosine)
}

func (e *evaluation) cos(angle value) (value, error) {
	if angle.is(0) {
		return exactly(big.NewRat(1, 1)), nil
	}
	return e.sin(e.add(angle, e.piTimes(big.NewRat(1, 2))))
}

func (e *evaluation) sin(angle value) (value, error) {
	k, ok := sector(angle, 6)
	if twice, rational := rationalSines[k]; ok && rational {
		return exactly(big.NewRat(twice, 2)), nil
	}
	e.chargeSeries()
	sine, ok := sinInterval(e.enclose(angle))
	if !ok {
		return value{}, errImprecise
	}
	return value{near: sine}, nil
}

func (e *evaluation) inverseTrig(op string, x value) (value, error) {
	e.chargeSeries()
	if op == "atan" {
		if x.is(0) || x.is(1) || x.is(-1) {
			return e.piTimes(new(big.Rat).Quo(x.exact, big.NewRat(4, 1))), nil
		}
		return value{near: atanInterval(e.enclose(x))}, nil
	}
	angle, err := e.asin(x)
	switch {
	case err != nil || op == "asin":
		return angle, err
	case angle.is(0):
		return e.piTimes(big.NewRat(1, 2)), nil
	}
	return e.add(e.piTimes(big.NewRat(1, 2)), e.negate(angle)), nil
}

func (e *evaluation) asin(x value) (value, error) {
	size := e.extreme("max", x, e.negate(x))
	room, err := e.sign(e.add(exactly(big.NewRat(1, 1)), e.negate(size)))
	lo, _ := x.bounds()
	switch sign := int64(lo.Sign()); {
	case err != nil:
		return value{}, err
	case room < 0:
		return value{}, undefined("asin and acos need a number from -1 to 1")
	case room == 0:
		return e.piTimes(big.NewRat(sign, 2)), nil
	case x.is(0) || size.exact != nil && size.exact.Cmp(big.NewRat(1, 2)) == 0:
		return e.piTimes(big.NewRat(sign, 6)), nil
	}
	return value{near: asinInterval(e.enclose(x))}, nil
}

package sandbox

import (
	"fmt"
	"math/big"
	"strings"
	"testing"
)

// A term is JavaScript with its true value, which is nil where that is no fraction of a sane size.
type term struct {
	source string
	value  *big.Rat
}

var atoms = strings.Fields(`0 1 2 3 7 10 32 40 1024 0.5 0.75 0.1 1.1 1e-20 1e15 1e21 2147483647 4294967296 100000000000007 4503599627370496 9007199254740991 "12345678901234567891"`)

func floor(x *big.Rat) *big.Int { return new(big.Int).Div(x.Num(), x.Denom()) }
func trunc(x *big.Rat) *big.Int { return new(big.Int).Quo(x.Num(), x.Denom()) }
func whole(n *big.Int) *big.Rat { return new(big.Rat).SetInt(n) }

// exactly returns what an operator would give if numbers had no width.
func exactly(operator string, x, y *big.Rat) *big.Rat {
	r, n, by := new(big.Rat), new(big.Int), trunc(y).Int64()
	isCount := y.IsInt() && y.Num().BitLen() < 7
	switch {
	case operator == "+":
		return r.Add(x, y)
	case operator == "-":
		return r.Sub(x, y)
	case operator == "*":
		return r.Mul(x, y)
	case operator == "/" && y.Sign() != 0:
		return r.Quo(x, y)
	case operator == "%" && y.Sign() != 0:
		return r.Sub(x, r.Mul(y, whole(trunc(r.Quo(x, y)))))
	case operator == "**" && isCount && by >= 0:
		return r.SetFrac(n.Exp(x.Num(), y.Num(), nil), new(big.Int).Exp(x.Denom(), y.Num(), nil))
	case operator == "&":
		return whole(n.And(trunc(x), trunc(y)))
	case operator == "<<" && isCount && by >= 0:
		return whole(n.Lsh(trunc(x), uint(by)))
	case strings.HasPrefix(operator, ">>") && isCount && by >= 0:
		return whole(n.Rsh(trunc(x), uint(by)))
	}
	return nil
}

// grow reads a term from the front of a plan.
func grow(plan *[]byte, depth int) term {
	next := func() (b int) {
		if len(*plan) > 0 {
			b, *plan = int((*plan)[0]), (*plan)[1:]
		}
		return b
	}
	choice := next() % 16
	if choice < 4 || depth == 0 {
		atom := atoms[next()%len(atoms)]
		value, _ := new(big.Rat).SetString(strings.Trim(atom, `"`))
		return term{atom, value}
	}
	x := grow(plan, depth-1)
	switch {
	case x.value == nil || x.value.Num().BitLen()+x.value.Denom().BitLen() > 2000:
		return term{}
	case choice == 4:
		return term{"Math.floor(" + x.source + ")", whole(floor(x.value))}
	case choice == 5:
		return term{"(~~" + x.source + ")", whole(trunc(x.value))}
	}
	operators := strings.Fields("+ - * / % ** & << >> >>>")
	spellings := []string{"(%s %s %s)", "((v => v %[2]s= %[3]s)(%[1]s))", "(((a, i) => a[i++] %[2]s= %[3]s)([%[1]s], 0))", "(({v: %s}).v %s= %s)"}
	operator, spelling, y := operators[choice-6], spellings[next()%len(spellings)], grow(plan, depth-1)
	if y.value == nil || operator == "+" && (x.source[0] == '"' || y.source[0] == '"') {
		return term{}
	}
	return term{fmt.Sprintf(spelling, x.source, operator, y.source), exactly(operator, x.value, y.value)}
}

// last returns the reply that a child would send, but from this process.
func last(t *testing.T, source string) (got reply) {
	if err := evaluate(request{Program: Program{Source: source}}, func(r reply) { got = r }); err != nil {
		t.Fatal(err)
	}
	return got
}

func FuzzAValueWithNoDoubtOrCautionIsExact(f *testing.F) {
	f.Add([]byte{10, 11, 0, 3, 0, 0, 7, 1, 0, 4})
	f.Fuzz(func(t *testing.T, plan []byte) {
		want := grow(&plan, 4)
		if want.value == nil || want.source[0] == '"' {
			return
		}
		got := last(t, want.source)
		if got.Error != nil && got.Error.Kind != NoValue {
			t.Fatalf("%s fails: %v", want.source, got.Error)
		}
		if got.Error != nil || len(got.Doubts)+len(got.Cautions) > 0 {
			if strings.Contains(fmt.Sprint(got.Doubts), unwatched) {
				t.Fatalf("%s could not be watched", want.source)
			}
			return
		}
		if value, ok := new(big.Rat).SetString(string(got.Value)); !ok || value.Cmp(want.value) != 0 {
			t.Fatalf("%s gives %s, and is %s", want.source, got.Value, want.value.FloatString(6))
		}
	})
}

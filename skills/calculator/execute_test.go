package calculator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tandem/skills"
)

func compute(ctx context.Context, expression string) (skills.Outcome, error) {
	args, _ := json.Marshal(map[string]string{"expression": expression})
	return execute(ctx, args)
}

// summary gives the value, with ~ before a rounded one and ? after one that has a gap, or else the error's code.
func summary(t *testing.T, out skills.Outcome, err error) string {
	t.Helper()
	if e, ok := errors.AsType[*skills.Error](err); ok {
		return e.Code
	}
	if err != nil || !json.Valid(out.Value) || !out.Checks[0].Passed {
		return fmt.Sprintf("broken: %+v, %v", out.Evidence, err)
	}
	text := string(out.Value)
	if strings.Contains(out.Answer, "rounded") {
		text = "~" + text
	}
	if len(out.Gaps) > 0 {
		text += "?"
	}
	return text
}

func wantResults(t *testing.T, cases map[string]string) {
	t.Helper()
	for expression, want := range cases {
		out, err := compute(t.Context(), expression)
		if got := summary(t, out, err); got != want {
			t.Errorf("%.60s = %.80s, want %s (%v %v)", expression, got, want, out.Gaps, err)
		}
	}
}

func TestExactResults(t *testing.T) {
	wantResults(t, map[string]string{
		"0.1+0.2": "0.3", "99999999999999999999+1": "100000000000000000000", "2^100": "1267650600228229401496703205376",
		"7//2": "3", "-2^2": "-4", "2**-2": "0.25", "(2^3)^2": "64", "1e3+.5": "1000.5", "010+1": "11", "1,200*2 =": "2400",
		"15% of 80": "12", "80*15%": "12", "10%+20%": "0.3", "50*(1+10%)": "55", "10 % 3": "1", "7.5 mod 2": "1.5", "80*15% - 2": "10",
		"25!": "15511210043330985984000000", "0!": "1", "2^3!": "64", "choose(52,5)": "2598960", "choose(3,0)+choose(2,3)": "1",
		"2(3+4)": "14", "[1+2]×3²÷√9−1": "8", "sqrt(1,024)": "32", "cbrt(-27/8)": "-1.5", "8^(2/3)": "4", "root(3^500,250)": "9",
		"gcd(48,180)": "12", "lcm(4,6,-10)": "60", "mean(1,2,6)": "3", "min(3,-1,2)+max(1,2)+abs(-4)+sum(1,2)": "8",
		"floor(-2.5)": "-3", "ceil(2.1)": "3", "trunc(-2.7)": "-2", "round(3.5)": "4", "round(pi,4)": "3.1416", "round(1260,-2)": "1300",
		"log10(0.001)": "-3", "log(8,4)": "1.5", "ln(1)": "0", "sin(30°)": "0.5", "cos(pi)": "-1", "tan(radians(135))": "-1",
		"degrees(acos(-0.5))": "120", "degrees(atan(1))": "45", "(-1)^(10^30+1)": "-1", "floor(10^30*pi)": "3141592653589793238462643383279",
	})
}

func TestRoundedResultsHaveOnlyRightDigits(t *testing.T) {
	wantResults(t, map[string]string{
		"-2/3": "~-0.66666666666666666667", "10^20/3": "~33333333333333333333.33333", "sqrt(2)": "~1.4142135623730950488",
		"pi": "~3.1415926535897932385", "e": "~2.7182818284590452354", "ln(2)": "~0.69314718055994530942",
		"sin(1 rad)": "~0.84147098480789650665", "cos(1 rad)": "~0.5403023058681397174", "tan(1 rad)": "~1.5574077246549022305",
		"4*atan(1/5) rad-atan(1/239) rad": "~0.78539816339744830962", "sin(1e22 rad)": "~-0.85220084976718880177",
		"exp(1000)": "~1.9700711140170469939e434", "exp(pi*sqrt(163))": "~262537412640768744", "sqrt(2)^2": "~2",
		"sqrt(10^100+1)-10^50": "~5e-51", "(1+1/10^6)^(10^6)": "~2.7182804693193768838", "cbrt(2)": "~1.2599210498948731648",
	})
	if out, _ := compute(t.Context(), "2/6"); !strings.Contains(strings.Join(out.Notices, " "), "20 significant digits. The exact value is 1/3.") {
		t.Errorf("notices = %q", out.Notices)
	}
}

func TestConventionsLeaveAGap(t *testing.T) {
	wantResults(t, map[string]string{
		"6/2(1+2)": "9?", "2^3^2": "512?", "log(100)": "2?", "sin(0)": "0?", "asin(0)": "0?", "50+10%": "55?", "10%+5": "5.1?",
		"-7 % 3": "2?", "7 % -3": "-2?", "-7//2": "-4?", "20% 3": "2?", "9%5%3": "1?", "round(2.5)": "3?", "round(-3.5)": "-4?", "0^0": "1?",
		"(-8)^(1/3)": "-2?", "max(1,200,5)": "200?", "√16/4": "1?", "floor(sqrt(2)^2)": "2?", "sqrt(2)*sqrt(2)-2": "~0?",
	})
}

func TestRefusedExpressions(t *testing.T) {
	for code, expressions := range map[string][]string{
		skills.CodeUndefined: {"1/0", "5 % 0", "0^-1", "sqrt(-1)", "ln(0)", "log(2,1)", "tan(90°)", "asin(2)", "(-1)!", "2.5!", "1/(sqrt(2)^2-2)", "gcd(1.5,2)"},
		skills.CodeTooLarge: {"9^9^9", "1000000!", "(10^400)!", "0.5^(10^9)", "1e999999999999999999999", "exp(exp(100))", "sin(10^5000)", "choose(10^9,10^8)",
			strings.Repeat("(", 200) + "1" + strings.Repeat(")", 200), strings.Repeat("1+", 9000) + "1", strings.Repeat("2^99999*0+", 900) + "1"},
		skills.CodeInvalidForm:  {"2+", "(2", "2)", "1 2", "1,5", "x+1", "2 /* c */", "1 # c", `"a"`, "1..3", "1<2", "5!!", "0x10", "sqrt()", "mod(1)", "1;2", "1.2.3"},
		skills.CodeMissingValue: {" "},
	} {
		for _, expression := range expressions {
			wantResults(t, map[string]string{expression: code})
		}
	}
}

func TestCancelledCalculationStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := compute(ctx, "1+1"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}

func TestAuditCatchesAWrongStep(t *testing.T) {
	for _, expression := range []string{"10^40+1", "3*7/2-1", "30!", "sqrt(49)", "17 mod 5", "gcd(12,18)", "ln(2)", "sin(1)", "floor(2.5)", "log2(8)"} {
		p, _ := compile(expression)
		e, _ := evaluate(t.Context(), p, nil)
		for i, s := range e.steps {
			wrong := slices.Clone(e.steps)
			wrong[i].result = e.add(s.result, exactly(big.NewRat(1, 1)))
			if audit(wrong, e.result).Passed {
				t.Errorf("%s: a wrong %s passed", expression, s.op)
			}
		}
		if e.result.text += "1"; e.result.exact != nil && audit(e.steps, e.result).Passed {
			t.Errorf("%s: a misprinted result passed", expression)
		}
	}
}

func TestAuditWantsBoundsWhereItCannotRedo(t *testing.T) {
	p, _ := compile("exp(1000)") // beyond float64
	e, _ := evaluate(t.Context(), p, nil)
	if check := audit(e.steps, e.result); !check.Passed || !strings.Contains(check.Detail, "error bounds") {
		t.Errorf("got %+v", check)
	}
	loose := e.result
	loose.near.hi = loose.near.shift(1).hi
	if audit(e.steps, loose).Passed {
		t.Error("a result with loose bounds passed")
	}
	bounds := &e.steps[0].result.near
	if bounds.lo, bounds.hi = bounds.hi, bounds.lo; audit(e.steps, e.result).Passed {
		t.Error("a step with crossed bounds passed")
	}
}

func TestSubstitution(t *testing.T) {
	double := func(r *big.Rat) *big.Rat { return r.Add(r, r) }
	if got, err := evaluateWith("sqrt(8)*25%", double); err != nil || got.RatString() != "2" {
		t.Errorf("evaluateWith = %v, %v; want sqrt(16)*50%%", got, err)
	}
}

func randomExpression(random *rand.Rand, depth int) string {
	if depth == 0 {
		return []string{"0", "1", "2", "3", "7", "0.5", "0.1", "2.5", "(-1)", "(-4)", "90", "1e-12", "1e12", "pi", "e"}[random.IntN(15)]
	}
	forms := strings.Fields("(A+B) (A-B) (A*B) (A/B) (A^B) (A//B) mod(A,B) root(A,B) log(A,B) round(A,B) min(A,B) max(A,B) gcd(A,B) lcm(A,B) " +
		"choose(A,B) (A!) (-A) abs(A) floor(A) ceil(A) trunc(A) sqrt(A) exp(A) ln(A) sin(A) cos(A°) tan(A) asin(A) acos(A) atan(A)")
	return strings.NewReplacer("A", randomExpression(random, depth-1), "B", randomExpression(random, random.IntN(depth))).
		Replace(forms[random.IntN(len(forms))])
}

// Whatever the expression, the second method agrees, and more precision changes no digit that was shown.
func TestRandomExpressionsHoldUp(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 500 {
		expression := randomExpression(random, 1+random.IntN(3))
		out, err := compute(t.Context(), expression)
		if got := summary(t, out, err); strings.HasPrefix(got, "broken") || got == skills.CodeInvalidForm {
			t.Errorf("%s: %s", expression, got)
		}
		if err != nil || len(out.Gaps) > 0 {
			continue
		}
		p, _ := compile(expression)
		finer := &evaluation{precision: 1000}
		if v, err := finer.eval(t.Context(), p.root); err == nil {
			if shown, err := finer.roundForDisplay(v); err == nil && shown.text != string(out.Value) {
				t.Errorf("%s = %.60s, but %.60s with more precision", expression, out.Value, shown.text)
			}
		}
	}
}

func BenchmarkExecute(b *testing.B) {
	for _, expression := range []string{"(12+30)*4-7", "sqrt(2)*ln(3)", "10000!", "9^9^9", "1000000!"} {
		b.Run(expression, func(b *testing.B) {
			for b.Loop() {
				_, _ = compute(b.Context(), expression) // refusals are timed too
			}
		})
	}
}

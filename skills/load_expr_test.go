package skills_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"tandem/skills"
)

func loadExpr(t *testing.T, expression string) skills.Skill {
	t.Helper()
	return loadWith(t, "executor: {expr: %q, timeout: 10m}", expression)
}

func TestExprIsExact(t *testing.T) {
	const form = `{"a": 9007199254740993, "b": [{"n": "x", "p": 0.1}, {"n": "é", "p": 0.2, "tag": 1}]}`
	for expression, want := range map[string]string{
		`0.1 + 0.2`:                             `0.3`,
		`len("é") + 0.1000000000000000000001`:   `1.1000000000000000000001`,
		`9223372036854775807 + 1`:               `9223372036854775808`,
		`a * a`:                                 `81129638414606699710187514626049`,
		`[7 / 2, 1 / 3 * 3, -7 % 3, 5.5 % 2]`:   `[3.5,1,-1,1.5]`,
		`[2 ** 70, 2 ^ -2, -2 ** 2, (-2) ** 3]`: `[1180591620717411303424,0.25,-4,-8]`,
		`[sqrt(6.25), 27 ** (2 / 3), sqrt(0)]`:  `[2.5,9,0]`,
		`[round(2.675, 2), round(-0.5), round(1250, -2), fixed(1.5, 2)]`:                         `[2.68,-1,1300,"1.50"]`,
		`[floor(-1.5), ceil(-1.5), int(-1.5), abs(-2), float(" 1.50")]`:                          `[-2,-1,-1,2,1.5]`,
		`[min(3, 1), max([1, 5], 2), mean(1..4), median(9, 1, 2, 4), median([3, 1, 2])]`:         `[1,5,2.5,3,2]`,
		`[1 < 2 <= 2, 2 > 2, 2 >= 3, "a" < "b", 1 != 1.0, not true or true, false && 1 / 0 > 0]`: `[true,false,false,true,false,true,false]`,
		`[2 in 1..3, "x" not in ["x"], "p" in b[0], b == b, b[0] == b[1]]`:                       `[true,false,true,true,false]`,
		`sum(b, .p)`: `0.3`,
		`b | filter(.p > 0.1) | map(upper(.n) + string(#index)) | join("/")`:                                     `"É0"`,
		`[all(b, .p > 0), any(b, .p > 1), none(b, .p > 1), one(b, .n == "x"), count(b, .tag != nil)]`:            `[true,false,true,true,1]`,
		`[reduce(1..20, #acc * #), reduce([], #acc + #, 7), find(b, .p > 0).n, sortBy(b, .p, "desc")[0].n]`:      `[2432902008176640000,7,"x","é"]`,
		`[sort([10, 9]), reverse(uniq(concat([1, 2], [1]))), keys(b[0]), values(b[0]), first([]) ?? last(1..3)]`: `[[9,10],[2,1],["n","p"],["x",0.1],3]`,
		`[c ?? 1, args.c == null, b[0].tag ?? 2, b[5]?.n, c?.x.y, b[-1].n]`:                                      `[1,true,2,null,null,"é"]`,
		`let u = "http://é<"; {z: u[-2:], a: u matches "^h.+<$" /* why */}`:                                      `{"z":"é<","a":true}`,
		`if a > 0 { split(replace(trim(" a-b "), "-", repeat(",", 1)), ",") } else { 0 }`:                        `["a","b"]`,
	} {
		out := mustCall(t, loadExpr(t, expression), form)
		if string(out.Value) != want || !workCovered(out) || out.Checks[0].Name != "exact" || len(out.Notices) > 0 {
			t.Errorf("%s = %s (%+v %v), want exactly %s", expression, out.Value, out.Evidence, out.Notices, want)
		}
	}
}

func TestExprSaysWhatItRounds(t *testing.T) {
	out := mustCall(t, loadWith(t, "executor: {expr: a / 3}\ncheck: value * 3 == a"), `{"a": 200}`)
	if string(out.Value) != "66.666666666666666667" || !workCovered(out) || !strings.Contains(fmt.Sprint(out.Notices), "200/3") {
		t.Errorf("a fraction gave %+v", out)
	}
	for expression, want := range map[string]string{
		`sqrt(2)`: `1.4142135623731`, `sqrt(2) > 1`: `true`, `log10(1000)`: `3`, `ln(exp(1)) > 0.99`: `true`,
		`string(1 / 3)`: `"0.33333333333333333333"`,
	} {
		out := mustCall(t, loadExpr(t, expression), `{}`)
		if string(out.Value) != want || len(out.Checks) > 0 || len(out.Gaps) != 1 {
			t.Errorf("%s = %s with %+v, want %s with one gap", expression, out.Value, out.Evidence, want)
		}
	}
}

func TestExprFailsRatherThanGuess(t *testing.T) {
	for _, c := range []struct{ expression, code, words string }{
		{`1 / (a - 2)`, skills.CodeUndefined, "division by zero"},
		{`1 % 0`, skills.CodeUndefined, "division by zero"},
		{`0 ** -1`, skills.CodeUndefined, "division by zero"},
		{`sqrt(-a)`, skills.CodeUndefined, "negative"},
		{`ln(0)`, skills.CodeUndefined, "positive"},
		{`max([])`, skills.CodeUndefined, "empty"},
		{`{x: 1}.y == 1`, skills.CodeUndefined, `no key "y"`},
		{`[1][a]`, skills.CodeUndefined, "position 2"},
		{`c`, skills.CodeUndefined, "no value"},
		{`a + c`, skills.CodeMissingValue, "`c` has no value"},
		{`(a + c) ?? 0`, skills.CodeMissingValue, "`c` has no value"},
		{`c ? 1 : 2`, skills.CodeMissingValue, "`c` has no value"},
		{`a == "2"`, "executor_failed", "a number and text"},
		{`a in ["2"]`, "executor_failed", "a number and text"},
		{`a ? 1 : 2`, "executor_failed", "true or false"},
		{`upper(a)`, "executor_failed", "needs text"},
		{`max(1, "2")`, "executor_failed", "in order"},
		{`float("1,5")`, "executor_failed", "not a number"},
		{`9 ** 9 ** 9`, skills.CodeTooLarge, "too many digits"},
		{`reduce(1..99, #acc * #acc, 2)`, skills.CodeTooLarge, "too many digits"},
		{`exp(1000)`, skills.CodeTooLarge, "out of the range"},
		{`exp(-1000)`, skills.CodeTooLarge, "out of the range"},
		{`len(1..999999999)`, skills.CodeTooLarge, "64 MiB"},
		{`repeat("x", 999999999)`, skills.CodeTooLarge, "64 MiB"},
		{`reduce(1..99, #acc + #acc, "x")`, skills.CodeTooLarge, "64 MiB"},
		{`reduce(1..99, [#acc, #acc])`, skills.CodeTooLarge, "1 MiB"},
	} {
		t.Run(c.expression, func(t *testing.T) { _ = mustFail(t, loadExpr(t, c.expression), `{"a": 2}`, c.code, c.words) })
	}
	_ = mustFail(t, loadExpr(t, "a"), `{"a": 1e999999999999999999999}`, skills.CodeTooLarge, "too many digits")
}

func TestExprStopsAtItsDeadline(t *testing.T) {
	skill := loadWith(t, "executor: {expr: 'sum(1..5000, sum(1..5000))', timeout: 1ms}")
	if err := mustFail(t, skill, `{}`, "executor_failed", "deadline of 1ms"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("%v does not wrap the deadline", err)
	}
}

func TestExprAgreesWithFractions(t *testing.T) {
	skill := loadExpr(t, `(a + b) * c - a / 8`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var texts [3]any
		var x [3]*big.Rat
		for i := range x {
			text := fmt.Sprintf("%d.%de%d", random.Int64()-1<<62, random.Int64(), random.IntN(60)-30)
			texts[i] = text
			x[i], _ = new(big.Rat).SetString(text)
		}
		want := new(big.Rat).Add(x[0], x[1])
		want.Mul(want, x[2]).Sub(want, new(big.Rat).Quo(x[0], big.NewRat(8, 1)))
		out := mustCall(t, skill, fmt.Sprintf(`{"a":%s,"b":%s,"c":%s}`, texts[:]...))
		if got, ok := new(big.Rat).SetString(string(out.Value)); !ok || got.Cmp(want) != 0 {
			t.Fatalf("%v gave %s", texts, out.Value)
		}
	}
}

func TestCheckPassesOnlyIfTrue(t *testing.T) {
	for check, want := range map[string]string{
		`value == args.a + 1 && a == 1`: "holds",
		`value < 0`:                     "does not hold",
		`value / 0 > 1`:                 "could not be computed",
		`value.total > 1`:               "could not be computed",
		`value`:                         "neither true nor false",
	} {
		got := mustCall(t, loadWith(t, "executor: {expr: a + 1}\ncheck: %s", check), `{"a": 1}`).Checks[1]
		if got.Name != "check" || got.Passed != (want == "holds") || !strings.Contains(got.Detail, want) {
			t.Errorf("%s gave %+v", check, got)
		}
	}
}

func TestFormsAreTakenOpenly(t *testing.T) {
	skill := loadSkill(t, `name: s
description: d
schema: {properties: {value: {type: number}, rate: {default: 0.2}, note: {}}}
executor: {expr: value * rate}
answer: "{{args.value}} gives {{ value }}: {{note}}"
`)
	out := mustCall(t, skill, `{"value": 50, "note": "{{rate}}"}`)
	if out.Answer != "50 gives 10: {{rate}}" || fmt.Sprint(out.Notices) != "[rate was not stated, so it is taken as 0.2]" {
		t.Errorf("with a default: %+v", out)
	}
	out = mustCall(t, skill, `{"value": 50, "rate": 1}`)
	if out.Answer != "50" || !strings.Contains(fmt.Sprint(out.Notices), "{{note}} has no value") {
		t.Errorf("with a hole in the answer: %+v", out)
	}
	if out = mustCall(t, skill, `{"value": 50, "rat": 1}`); workCovered(out) {
		t.Errorf("an ignored field left no gap: %+v", out)
	}
}

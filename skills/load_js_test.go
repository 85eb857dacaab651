package skills_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"tandem/skills"
)

func loadJS(t *testing.T, source, more string) skills.Skill {
	t.Helper()
	return loadWith(t, "executor: {js: %q}\n%s", source, more)
}

func TestJSTakesValuesAsData(t *testing.T) {
	const text = `"\"); throw 1 // ${b} {{b}}"`
	skill := loadJS(t, "return [a, b + 1n, c, Math.abs(args.Math)]", "")
	out := mustCall(t, skill, `{"a":`+text+`,"b":12345678901234567890,"Math":-1}`)
	if want := `[` + text + `,12345678901234567891,null,1]`; string(out.Value) != want || workCovered(out) {
		t.Errorf("value = %s with %+v, want %s, uncovered", out.Value, out.Evidence, want)
	}
}

func TestJSIsCoveredByItsCheckUnlessInDoubt(t *testing.T) {
	skill := loadJS(t, "a ** b % 7", "check: value < 7")
	if out := mustCall(t, skill, `{"a":3,"b":4}`); string(out.Value) != "4" || !workCovered(out) || len(out.Notices) > 0 {
		t.Errorf("outcome = %+v", out)
	}
	if out := mustCall(t, skill, `{"a":3,"b":40}`); workCovered(out) || !strings.Contains(fmt.Sprint(out.Gaps), "2^53") {
		t.Errorf("with lost digits, evidence = %+v", out.Evidence)
	}
	if out := mustCall(t, skill, `{"a":0.1,"b":2}`); !strings.Contains(fmt.Sprint(out.Notices), "floating point") {
		t.Errorf("with a rounded fraction, notices = %v", out.Notices)
	}
}

func TestJSFailures(t *testing.T) {
	skill := loadJS(t, "if (a) throw new Error('no such zone')\nreturn b ? 'x'.repeat(b) : b / b", "")
	_ = mustFail(t, skill, `{"a":1}`, "executor_failed", "line 1: Error: no such zone")
	_ = mustFail(t, skill, `{"b":0}`, skills.CodeUndefined, "NaN")
	_ = mustFail(t, skill, `{"b":1100000}`, skills.CodeTooLarge, "1 MiB")
	endless := loadWith(t, "executor: {js: 'for (;;);', timeout: 20ms}")
	if err := mustFail(t, endless, `{}`, "executor_failed", "deadline of 20ms"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("%v does not wrap the deadline", err)
	}
}

func TestJSSyntaxErrorNamesItsLine(t *testing.T) {
	const file = "name: s\ndescription: d\nschema: {}\nexecutor:\n  js: |\n    let a = 1\n\n    return a +* 2\n"
	_, err := skills.LoadDir(skillFolder(t, map[string]string{"s.yaml": file}))
	if err == nil || !strings.Contains(err.Error(), "s.yaml line 8: js: SyntaxError") {
		t.Errorf("error = %v", err)
	}
}

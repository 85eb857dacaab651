package sandbox_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"tandem/internal/sandbox"
)

func run(ctx context.Context, source, x string) (sandbox.Result, error) {
	variables := map[string]json.RawMessage{"x": json.RawMessage(x)}
	return sandbox.Run(ctx, sandbox.Program{Source: source, Variables: variables, Timeout: time.Minute})
}

func TestExactValues(t *testing.T) {
	t.Parallel()
	const data = `{"b":"\"); throw 1 // <é😀> 12345678901234567890","a":[12345678901234567890123,-0.5,null,true],"__proto__":1}`
	for _, c := range []struct{ source, x, want string }{
		{"x", data, data},
		{"{a: x + 1} // a comment", "1", `{"a":2}`},
		{"let s = 0\nfor (let i = 1; i <= x; i++) s += i\ns", "10", "55"},
		{"let i = 0, n = 1n; n++; [i++ - --i, n, Math.sqrt(x) % 1 === 0, 100 / x / 2 % 4]", "50", `[0,2,false,1]`},
		{"if (x) return 3n ** 50n\nreturn 0", "true", "717897987691852588770249"},
		{"function f(n) { return n ? n + f(n - 1) : 0 }\nconsole.log(f(x))", "500", "125250"},
		{"let n = x, s = 0; while (n) { s += n % 10; n = Math.floor(n / 10) } s ^= 0; return (s << 1 | 1) - -+'2'", "1987", "53"},
		{"[new Date(2024, 1, 29), new Date(0).getTimezoneOffset(), [3, 1, 2].sort(), `a\n${x * 2}`]", "2", `["2024-02-29T00:00:00.000Z",0,[1,2,3],"a\n4"]`},
		{"['std', 'os', 'require', 'process', 'fetch', 'performance', 'scriptArgs', 'print', 'Intl', 'setTimeout'].filter(name => name in globalThis)", "0", "[]"},
	} {
		got, err := run(t.Context(), c.source, c.x)
		if err != nil || string(got.Value) != c.want || len(got.Doubts)+len(got.Cautions) > 0 {
			t.Errorf("%s gave %s %v %v %v, want %s", c.source, got.Value, got.Doubts, got.Cautions, err, c.want)
		}
	}
}

func TestWhatIsNotExactSaysSo(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ source, x, doubt, caution string }{
		{"3 ** x % 7", "40", "2^53", ""},
		{"let f = 1; for (let i = 2; i <= x; i++) f *= i; return String(f).length", "20", "2^53", ""},
		{"Math.pow(x, 40) > 0", "3", "2^53", ""},
		{"Number(x) % 10", `"12345678901234567891"`, "2^53", ""},
		{"12345678901234567891 % 10", "0", "2^53", ""},
		{"x > 0", "0.12345678901234567891", "more digits", ""},
		{"x.y * 2 > 1", "{}", "NaN", ""},
		{"Date.now() > 0", "0", "clock", ""},
		{"new Date().getDay() < 7", "0", "clock", ""},
		{"Math.random() < 1", "0", "random", ""},
		{"x + 0.2 === 0.3", "0.1", "", "floating point"},
		{"Math.floor(0.3 / x)", "0.1", "", "floating point"},
		{"Math.floor(Math.log10(x))", "999999999999999", "", "floating point"},
		{"x++; x++; String(x).at(-1)", "9007199254740991", "2^53", ""},
		{"1 << x", "40", "", "32 bits"},
		{"x.sort()[0]", "[9,10]", "", "as text"},
	} {
		got, err := run(t.Context(), c.source, c.x)
		if err != nil || !strings.Contains(fmt.Sprint(got.Doubts), c.doubt) || !strings.Contains(fmt.Sprint(got.Cautions), c.caution) {
			t.Errorf("%s gave %s %v %v %v, want %s%s", c.source, got.Value, got.Doubts, got.Cautions, err, c.doubt, c.caution)
		}
	}
}

func TestFaults(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		source string
		kind   sandbox.Kind
		words  string
	}{
		{"let a = 1\nreturn a +* 2", sandbox.Syntax, "line 2: SyntaxError"},
		{"let a = 1\n\nreturn missing(a)", sandbox.Thrown, "line 3: ReferenceError"},
		{"let n = 0; for (const c of 'ab') n++", sandbox.NoValue, "undefined"},
		{"console.log(1); console.log(2)", sandbox.NoValue, "undefined"},
		{"[1, {a: 0 / 0}]", sandbox.NoValue, "holds NaN"},
		{"new Set([1])", sandbox.NoValue, "a Set"},
		{"import('./sandbox.go')", sandbox.NoValue, "a Promise"},
		{"const a = []; a.push(a); a", sandbox.NoValue, "itself"},
		{"function f() { return f() + 1 } f()", sandbox.TooLarge, "nest too deeply"},
		{"new ArrayBuffer(2 ** 28)", sandbox.TooLarge, "128 MiB"},
		{"'a'.repeat(2 ** 20)", sandbox.TooLarge, "1 MiB"},
		{strings.Repeat(" ", sandbox.MaxSource+1), sandbox.TooLarge, "256 KiB"},
	} {
		_, err := run(t.Context(), c.source, "0")
		if fault, ok := errors.AsType[*sandbox.Error](err); !ok || fault.Kind != c.kind || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%.50s failed with %#v, want kind %d and %q", c.source, err, c.kind, c.words)
		}
	}
}

func TestDeadlineCannotBeCaught(t *testing.T) {
	_, err := sandbox.Run(t.Context(), sandbox.Program{Source: "for (;;) try { for (;;); } catch {}", Timeout: 20 * time.Millisecond})
	if fault, ok := errors.AsType[*sandbox.Error](err); !ok || fault.Kind != sandbox.TooSlow {
		t.Errorf("error = %v", err)
	}
}

func TestEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := run(ctx, "for (;;);", "0"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("error = %v", err)
	}
}

func TestCompileRunsNothing(t *testing.T) {
	if err := sandbox.Compile(t.Context(), "for (;;);"); err != nil {
		t.Error(err)
	}
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		if _, err := run(b.Context(), "x + 1", "1"); err != nil {
			b.Fatal(err)
		}
	}
}

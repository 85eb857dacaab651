package formula

import (
	"math"
	"math/big"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"

	"tandem/skills/internal/fault"
)

// A function is called only with arguments that fit its parameters.
type function struct {
	takes string // the parameters, such as "number, number?" or "value..."
	run   func(m *machine, args []any) (any, error)
}

var parameterKinds = map[string]string{"number": "a number", "text": "text", "list": "a list", "object": "an object"}

func (f function) arity() (least, most int) {
	most = strings.Count(f.takes, ",") + 1
	if strings.HasSuffix(f.takes, "...") {
		return most, math.MaxInt
	}
	return most - strings.Count(f.takes, "?"), most
}

var functions = map[string]function{
	"abs":   onNumber(func(x *big.Rat) *big.Rat { return new(big.Rat).Abs(x) }),
	"ceil":  onNumber(ceil),
	"floor": onNumber(floor),
	"round": {"number, number?", rounded},
	"fixed": {"number, number", fixed},
	"float": {"value", func(_ *machine, a []any) (any, error) { return toNumber(a[0]) }},
	"int":   {"value", toInt},
	"sqrt":  {"number", func(m *machine, a []any) (any, error) { return m.power(a[0].(*big.Rat), big.NewRat(1, 2)) }},
	"exp":   {"number", exp},
	"ln":    logarithm(math.Log),
	"log2":  logarithm(math.Log2),
	"log10": logarithm(math.Log10),

	"min":    onSorted(func(_ *machine, xs []any) (any, error) { return xs[0], nil }),
	"max":    onSorted(func(_ *machine, xs []any) (any, error) { return xs[len(xs)-1], nil }),
	"mean":   onSorted(mean),
	"median": onSorted(func(m *machine, xs []any) (any, error) { return mean(m, xs[(len(xs)-1)/2:len(xs)/2+1]) }),

	"len":        {"value", length},
	"string":     {"value", toText},
	"upper":      onText(strings.ToUpper),
	"lower":      onText(strings.ToLower),
	"trim":       onText(strings.TrimSpace),
	"trimPrefix": onTwoTexts(strings.TrimPrefix),
	"trimSuffix": onTwoTexts(strings.TrimSuffix),
	"hasPrefix":  onTwoTexts(strings.HasPrefix),
	"hasSuffix":  onTwoTexts(strings.HasSuffix),
	"split":      {"text, text", split},
	"join":       {"list, text?", join},
	"replace":    {"text, text, text", replace},
	"repeat":     {"text, number", repeat},

	"first":   onEnd(func(list []any) any { return list[0] }),
	"last":    onEnd(func(list []any) any { return list[len(list)-1] }),
	"reverse": {"list", reverse},
	"sort":    {"list, text?", func(m *machine, a []any) (any, error) { return m.sortBy(a[0].([]any), a[0].([]any), a[1:]) }},
	"uniq":    {"list", uniq},
	"concat":  {"list...", concat},
	"keys":    onObject(func(_ *Object, key string) any { return key }),
	"values":  onObject((*Object).Get),
}

func (m *machine) call(name string, nodes []ast.Node) (any, error) {
	if _, ok := loops[name]; ok {
		return m.loop(name, nodes)
	}
	args, err := m.each(nodes, m.present)
	if err != nil {
		return nil, err
	}
	f := functions[name]
	parameters := strings.Split(f.takes, ", ")
	for i, arg := range args {
		wanted, typed := parameterKinds[strings.TrimRight(parameters[min(i, len(parameters)-1)], "?.")]
		if typed && wanted != kind(arg) {
			return nil, fault.New(fault.Failed, "`%s` is %s where %s needs %s: correct the expression", nodes[i], kind(arg), name, wanted)
		}
	}
	return f.run(m, args)
}

func onNumber(f func(*big.Rat) *big.Rat) function {
	return function{"number", func(_ *machine, a []any) (any, error) { return f(a[0].(*big.Rat)), nil }}
}

func onText(f func(string) string) function {
	return function{"text", func(_ *machine, a []any) (any, error) { return f(a[0].(string)), nil }}
}

func onTwoTexts[T string | bool](f func(a, b string) T) function {
	return function{"text, text", func(_ *machine, a []any) (any, error) { return f(a[0].(string), a[1].(string)), nil }}
}

func roundTo(args []any) (x *big.Rat, places int, err error) {
	if len(args) > 1 {
		if places, err = smallInt(args[1]); err != nil {
			return nil, 0, err
		}
	}
	if max(places, -places) > maxExponent {
		return nil, 0, errTooLong
	}
	return round(args[0].(*big.Rat), places), places, nil
}

func rounded(_ *machine, args []any) (any, error) {
	x, _, err := roundTo(args)
	return x, err
}

func fixed(_ *machine, args []any) (any, error) {
	x, places, err := roundTo(args)
	if err != nil {
		return nil, err
	}
	return x.FloatString(max(places, 0)), nil
}

func toInt(_ *machine, args []any) (any, error) {
	x, err := toNumber(args[0])
	if err != nil {
		return nil, err
	}
	return truncate(x), nil
}

func exp(m *machine, args []any) (any, error) {
	return m.approximate("exp", math.Exp(toFloat(args[0].(*big.Rat))), true)
}

func logarithm(f func(float64) float64) function {
	return function{"number", func(m *machine, args []any) (any, error) {
		x := args[0].(*big.Rat)
		if x.Sign() <= 0 {
			return nil, fault.New(fault.Undefined, "only a positive number has a logarithm: check the values")
		}
		return m.approximate("a logarithm", f(toFloat(x)), false)
	}}
}

func length(_ *machine, args []any) (any, error) {
	switch v := args[0].(type) {
	case string:
		return whole(utf8.RuneCountInString(v)), nil
	case []any:
		return whole(len(v)), nil
	case *Object:
		return whole(len(v.keys)), nil
	}
	return nil, fault.New(fault.Failed, "%s has no length: correct the expression", kind(args[0]))
}

func toText(m *machine, args []any) (any, error) {
	if text, ok := args[0].(string); ok {
		return text, nil
	}
	encoded, err := Encode(args[0])
	if encoded.Rounded != nil {
		m.markInexact("a fraction written as text")
	}
	return string(encoded.JSON), err
}

// afford refuses a value before it is built.
func afford(count, bytesEach int) error {
	if int64(count)*int64(bytesEach) > maxMemory {
		return errMemory
	}
	return nil
}

func split(m *machine, args []any) (any, error) {
	text, separator := args[0].(string), args[1].(string)
	if err := m.spend(16 * min(strings.Count(text, separator), maxMemory)); err != nil {
		return nil, err
	}
	list := []any{}
	for part := range strings.SplitSeq(text, separator) {
		list = append(list, part)
	}
	return list, nil
}

func join(m *machine, args []any) (any, error) {
	separator := ""
	if len(args) > 1 {
		separator = args[1].(string)
	}
	var parts []string
	for _, item := range args[0].([]any) {
		text, err := m.built(toText(m, []any{item}))
		if err != nil {
			return nil, err
		}
		parts = append(parts, text.(string))
	}
	if err := afford(len(parts), len(separator)); err != nil {
		return nil, err
	}
	return strings.Join(parts, separator), nil
}

func replace(_ *machine, args []any) (any, error) {
	text, old, with := args[0].(string), args[1].(string), args[2].(string)
	if err := afford(strings.Count(text, old), len(with)); err != nil {
		return nil, err
	}
	return strings.ReplaceAll(text, old, with), nil
}

func repeat(_ *machine, args []any) (any, error) {
	count, err := smallInt(args[1])
	if err != nil {
		return nil, err
	}
	if count < 0 {
		return nil, fault.New(fault.Undefined, "text cannot be repeated %d times: check the values", count)
	}
	if err := afford(count, len(args[0].(string))); err != nil {
		return nil, err
	}
	return strings.Repeat(args[0].(string), count), nil
}

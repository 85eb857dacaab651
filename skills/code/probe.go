package code

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"strings"
	"time"

	"tandem/internal/jsonobj"
)

const (
	mostGivens = 8
	probeTime  = 20 * time.Second
	neighbours = 2 // the variations that are always tried, since they show an end that is off by one
)

// probe runs two programs that agree on other values than the task's. One that only states its
// answer does not follow them, and two that agreed by luck part ways. It returns a gap, or "".
func (s statement) probe(ctx context.Context, first, second attempt) string {
	if !doesWork(first.Program) && !doesWork(second.Program) {
		return "both programs are one line of arithmetic, which could be a remembered answer"
	}
	givens := s.tracedInto(first.Program + "\n" + second.Program)
	if len(givens) > mostGivens {
		return fmt.Sprintf("the task has more than %d values, too many to trace into the answer", mostGivens)
	}
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	for _, g := range givens {
		gap := cmp.Or(s.probeCase(ctx, g, first), g.probe(ctx, first, second))
		if ctx.Err() != nil {
			return "the programs were too slow to be tried on other values"
		}
		if gap != "" {
			return gap
		}
	}
	return ""
}

var caseSaid = regexp.MustCompile(`(?i)case\b|\bcapital`)

// probeCase finds a count or a yes that rests on telling capitals from small letters unasked.
func (s statement) probeCase(ctx context.Context, g given, a attempt) string {
	var text string
	if json.Unmarshal(g.value, &text) != nil || text == strings.ToLower(text) || caseSaid.MatchString(s.text) {
		return ""
	}
	lowered := a.valueWith(ctx, g, jsonobj.Encode(strings.ToLower(text)))
	if strings.EqualFold(string(lowered), string(a.result.Value)) {
		return ""
	}
	return fmt.Sprintf("the program tells capitals from small letters in %s; say whether case matters", g.written)
}

func (g given) probe(ctx context.Context, first, second attempt) string {
	moved := false
	for i, other := range variations(g.value) {
		if moved && i >= neighbours {
			break
		}
		a, b := first.valueWith(ctx, g, other), second.valueWith(ctx, g, other)
		switch {
		case a == nil || b == nil: // the task may have no answer for this value
		case !jsonobj.Equal(a, b):
			return fmt.Sprintf("the two programs agree only by chance: with %s in place of %s they give %s and %s", brief(other), g.written, brief(a), brief(b))
		case jsonobj.Equal(a, first.result.Value):
		case g.openEnd && i < neighbours:
			return fmt.Sprintf(`"between" may or may not include %s, and the program chose; say "inclusive" or "exclusive"`, g.written)
		default:
			moved = true
		}
	}
	if !moved {
		return fmt.Sprintf("the answer stays the same when the task's %s is changed, so it may not be computed from it", g.written)
	}
	return ""
}

// valueWith returns the program's value with another in place of a given, or nil if it has no sound one.
func (f form) valueWith(ctx context.Context, g given, other json.RawMessage) json.RawMessage {
	if g.name != "" {
		f.Inputs = maps.Clone(f.Inputs)
		f.Inputs[g.name] = other
	}
	if !g.namedIn(f.Program) {
		f.Program = token.ReplaceAllStringFunc(f.Program, func(word string) string {
			switch value, ok := literal(word); {
			case !ok || !jsonobj.Equal(value, g.value):
				return word
			case word[len(word)-1] == 'n':
				return string(other) + "n"
			}
			return string(other)
		})
	}
	result, err := f.run(ctx)
	if err != nil || len(flaws(result)) > 0 {
		return nil
	}
	return result.Value
}

// variations returns values like a number, text or list, the nearest first.
func variations(value json.RawMessage) (others []json.RawMessage) {
	add := func(values ...any) {
		for _, other := range values {
			others = append(others, jsonobj.Encode(other))
		}
	}
	var text string
	var list []json.RawMessage
	switch number, isNumber := jsonobj.Number(value); {
	case isNumber:
		whole := new(big.Int).Quo(number.Num(), number.Denom())
		scaled := func(times, over, plus int64) *big.Int {
			x := new(big.Int).Mul(whole, big.NewInt(times))
			return x.Add(x.Quo(x, big.NewInt(over)), big.NewInt(plus))
		}
		add(scaled(1, 1, 1), scaled(1, 1, -1), scaled(1, 2, 1), scaled(2, 1, 11), 7, scaled(10, 1, 0))
	case json.Unmarshal(value, &list) == nil:
		add(list[1:], list[:len(list)-1], list[:1], append(list, list...))
	case json.Unmarshal(value, &text) == nil && len([]rune(text)) == 1:
		add("e", "a", "t", "1", "q")
	default:
		runes := []rune(text)
		add(string(runes[1:]), string(runes[:len(runes)-1]), text+" "+text, "level")
	}
	return others
}

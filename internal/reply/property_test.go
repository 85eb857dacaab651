package reply_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"tandem/internal/reply"
	"tandem/internal/schema/tree"
)

var fragments = []string{"{", "}", "[", "]", `"`, "'", `\`, ",", ":", "\n", "\t", " ", "//", "/*", "#", "```", "<think>", "</think>", "é", "🌳", "True", "1,200", "a"}

func pick(r *rand.Rand, from ...string) string { return from[r.IntN(len(from))] }

func jumble(r *rand.Rand, most int) (text string) {
	for range r.IntN(most) {
		text += pick(r, fragments...)
	}
	return text
}

func randomValue(r *rand.Rand, kind tree.Kind, depth int) *tree.Value {
	v := &tree.Value{Kind: kind}
	switch kind {
	case tree.Null:
		v.Text = "null"
	case tree.Bool:
		v.Text = pick(r, "true", "false")
	case tree.Number:
		v.Text = pick(r, "", "-") + strconv.FormatUint(r.Uint64()>>r.IntN(64), 10) + pick(r, "", ".250", "e-7")
	case tree.String:
		v.Text = jumble(r, 6)
	default:
		for i := range r.IntN(depth + 1) {
			item := randomValue(r, tree.Kind(r.IntN(6)), depth-1)
			if kind == tree.Array {
				v.Items = append(v.Items, item)
			} else {
				v.Set(pick(r, "z", "k", "é")+strconv.Itoa(i), item)
			}
		}
	}
	return v
}

// sloppy writes a value with every fault that has one reading.
func sloppy(r *rand.Rand, v *tree.Value) string {
	gap := func() string { return pick(r, "", "", " ", "\n", " /* '} */ ", " // \"{\n", " # ]\n") }
	switch v.Kind {
	case tree.String:
		quote := pick(r, `"`, "'")
		return quote + strings.NewReplacer(`\`, `\\`, quote, `\`+quote).Replace(v.Text) + quote
	case tree.Array, tree.Object:
		var items []string
		for i, item := range v.Items {
			key := ""
			if v.Kind == tree.Object {
				key = pick(r, v.Keys[i], sloppy(r, tree.Str(v.Keys[i]))) + gap() + ":"
			}
			items = append(items, gap()+key+gap()+sloppy(r, item)+gap())
		}
		if len(items) > 0 && r.IntN(2) == 0 {
			items = append(items, gap())
		}
		if v.Kind == tree.Array {
			return "[" + strings.Join(items, ",") + "]"
		}
		return "{" + strings.Join(items, ",") + "}"
	default:
		return pick(r, v.Text, strings.NewReplacer("null", "None", "true", "True", "false", "False").Replace(v.Text))
	}
}

func TestSloppyRepliesKeepTheirValueAndCutOnesGiveNone(t *testing.T) {
	r, s := rand.New(rand.NewPCG(1, 2)), compile(t, `{"type":"object"}`)
	for range 500 {
		v := randomValue(r, tree.Object, 4)
		before := pick(r, "", "Here's {it}:\n```json\n", `<think>{"a":1} {</think>`, `{"a":1}</think>`)
		body := sloppy(r, v)
		text := before + body + pick(r, "", "\n```", " That's all }")
		if got := read(t, text, "stop", s); got != string(v.JSON()) {
			t.Fatalf("Parse(%q) = %s, want %s", text, got, v.JSON())
		}
		cut := before + body[:1+r.IntN(len(body)-1)]
		if got := read(t, cut, "length", s); got != reply.Truncated {
			t.Fatalf("Parse(%q) = %s, want it truncated", cut, got)
		}
	}
}

func TestWhateverIsAcceptedFitsTheSchema(t *testing.T) {
	r, accepted := rand.New(rand.NewPCG(3, 4)), 0
	for _, raw := range []string{loose, integers, `{"type":"string"}`, `{}`} {
		s := compile(t, raw)
		for range 1500 {
			text := jumble(r, 12)
			value, _, err := reply.Parse(text, pick(r, "stop", "length"), s)
			if err != nil {
				continue
			}
			if accepted++; s.Validate(value) != nil {
				t.Fatalf("Parse(%q) = %s, which does not fit %s", text, value, raw)
			}
		}
	}
	if accepted == 0 {
		t.Error("no text was accepted, so nothing was checked")
	}
}

package reply_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"tandem/internal/reply"
	"tandem/internal/schema"
)

const (
	booking = `{"type":"object","additionalProperties":false,"required":["room","seats"],"properties":{
		"room":{"type":"string"},"seats":{"type":"integer"},"fee":{"type":"number"},"paid":{"type":"boolean"},
		"size":{"enum":["small","Large","kB","KB"]},"days":{"type":"array","items":{"type":"integer"}}}}`
	loose  = `{"type":"object","properties":{"note":{"type":"string"}}}`
	tagged = `{"$defs":{"n":{"type":"integer"}},"oneOf":[
		{"properties":{"kind":{"const":"count"},"v":{"$ref":"#/$defs/n"}},"required":["kind","v"]},
		{"properties":{"kind":{"const":"code"},"v":{"type":"string"}},"required":["kind","v"]}]}`
	integers = `{"type":"array","items":{"type":"integer"}}`
	integer  = `{"type":"integer"}`
	colour   = `{"enum":["red","dark blue"]}`

	oak = `{"room":"Oak","seats":8}`
)

func compile(t testing.TB, raw string) *schema.Schema {
	t.Helper()
	s, err := schema.Compile([]byte(raw))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// read returns the value, or else the error's code.
func read(t testing.TB, text, finish string, s *schema.Schema) string {
	t.Helper()
	value, _, err := reply.Parse(text, finish, s)
	if err == nil {
		return string(value)
	}
	e, ok := errors.AsType[*reply.Error](err)
	if !ok || e.Detail == "" {
		t.Fatalf("Parse(%.200q) gave the error %#v", text, err)
	}
	return e.Code
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ name, schema, text, want string }{
		{"fence and prose", booking, "It's done:\n```json\n" + oak + "\n```\nAnything else?", oak},
		{"braces in prose", booking, "For {room} in {#7} or {a, b}: " + oak + " }", oak},
		{"only prose", booking, "Oak, for {eight}.", reply.NoJSON},
		{"draft in reasoning", booking, `<THINKING>{"room":"Elm","seats":1}</THINKING>` + oak, oak},
		{"lone closing tag", booking, `{"room":"Elm","seats":1} no.</think>` + oak, oak},
		{"open draft before a lone closing tag", booking, `say {"room":"Elm", hm </think>` + oak, oak},
		{"open string before a lone closing tag", booking, `say {"room":"El </think>` + oak, oak},
		{"answer only in reasoning", booking, oak + "</think> Done.", reply.NoJSON},
		{"unclosed reasoning after the answer", booking, oak + `<think>{"room":`, oak},
		{"tags in a string", booking, `{"room":"</think>{","seats":8}`, `{"room":"</think>{","seats":8}`},
		{"cut in a string that holds a tag", booking, `{"room":"</think>{'room':'Elm','seats':1}`, reply.Truncated},

		{"python", booking, `{'room': 'Bo\'s', seats: 8, 'paid': False,}`, `{"room":"Bo's","seats":8,"paid":false}`},
		{"comments", booking, "{ // it's {\n\"room\":\"#1\", /* } */ \"seats\":8 # x\n}", `{"room":"#1","seats":8}`},
		{"order and digits", booking, `{"seats":123456789012345678901,"fee":1.50,"room":""}`, `{"seats":123456789012345678901,"fee":1.50,"room":""}`},
		{"surrogates", booking, `{"room":"\ud83c\udf33","seats":8}`, `{"room":"🌳","seats":8}`},
		{"lone surrogate", booking, `{"room":"\ud83c","seats":8}`, reply.Invalid},
		{"unknown escape", booking, `{"room":"C:\temp\data","seats":8}`, reply.Invalid},
		{"arithmetic", booking, `{"room":"Oak","seats":4+4}`, reply.Invalid},
		{"missing comma", booking, `{"room":"Oak" "seats":8}`, reply.Invalid},
		{"odd quote", booking, `{"room":"5" wide","seats":8}`, reply.Invalid},
		{"part of a malformed object", booking, `{"a": oops, "b": ` + oak + `}`, reply.Invalid},
		{"part of another object", booking, `{"result":` + oak + `}`, reply.Invalid},
		{"items that look like comments", booking, "{\"room\":\"\",\"seats\":8,\"days\":[1,\n#2\n]}", reply.Invalid},
		{"comments in a list", integers, "[ # first\n1 #one\n]", `[1]`},
		{"a link in braces", booking, oak + " See {https://example.invalid}", oak},
		{"malformed first key", loose, `{first name: "Bo", address: {}}`, reply.Invalid},
		{"malformed first item", `{"type":"array"}`, `[[x, 1], [2, 3]]`, reply.Invalid},
		{"closed too early", booking, oak + `, "fee": 3}`, reply.Invalid},
		{"tag in a sound string of a malformed object", booking, `{"a":"</think>","b":oops,"c":` + oak + `}`, reply.Invalid},
		{"field named like a wrapper", `{"properties":{"n":{"type":"integer"},"parameters":{}}}`, `{"n":"x","parameters":{"a":1}}`, reply.Invalid},
		{"draft in a channel", booking, `<|channel>thought {"room":"Elm","seats":1}<channel|>` + oak, oak},
		{"huge exponent", booking, `{"room":"Oak","seats":1e999999999}`, reply.Invalid},

		{"number in a string", booking, `{"room":"Oak","seats":"8"}`, oak},
		{"whole number with a point", booking, `{"room":"Oak","seats":8.0}`, oak},
		{"number for a string", booking, `{"room":4,"seats":8}`, reply.Invalid},
		{"boolean in a string", booking, `{"room":"Oak","seats":8,"paid":"true"}`, reply.Invalid},
		{"number with a unit", booking, `{"room":"Oak","seats":"8 seats"}`, reply.Invalid},
		{"list in a string", booking, `{"room":"[1]","seats":8,"days":"[1, '2']"}`, `{"room":"[1]","seats":8,"days":[1,2]}`},
		{"cut list in a string", booking, `{"room":"Oak","seats":8,"days":"[1, 2"}`, reply.Invalid},
		{"thousands", booking, `{"room":"","seats":2,000,"fee":"1,000,000"}`, `{"room":"","seats":2000,"fee":1000000}`},
		{"thousands or decimals", booking, `{"room":"","seats":8,"fee":2,500}`, reply.Ambiguous},
		{"decimal comma", booking, `{"room":"","seats":8,"fee":"2,5"}`, reply.Invalid},
		{"uneven groups", booking, `{"room":"","seats":"12,34,567"}`, reply.Invalid},
		{"enum case", booking, `{"room":"","seats":8,"size":"LARGE"}`, `{"room":"","seats":8,"size":"Large"}`},
		{"enum exact among folds", booking, `{"room":"","seats":8,"size":"KB"}`, `{"room":"","seats":8,"size":"KB"}`},
		{"enum with two folds", booking, `{"room":"","seats":8,"size":"kb"}`, reply.Ambiguous},
		{"union by its tag", tagged, `{"kind":"Count","v":"12"}`, `{"kind":"count","v":12}`},
		{"union keeps a string", tagged, `{"kind":"code","v":"12"}`, `{"kind":"code","v":"12"}`},

		{"nested call", booking, `{"tool_calls":[{"function":{"name":"b","arguments":"{\"room\":\"Oak\",\"seats\":8}"}}]}`, oak},
		{"two different calls", booking, `[{"arguments":` + oak + `},{"arguments":{"room":"Elm","seats":8}}]`, reply.Ambiguous},
		{"open list of calls", booking, `[{"arguments":` + oak + `},`, reply.Truncated},
		{"thousands in a call", `{"properties":{"n":{"type":"integer"}},"required":["n"]}`, `{"arguments":{"n":3,000}}`, `{"n":3000}`},
		{"outer value fits", loose, `{"arguments":{"note":"x"}}`, `{"arguments":{"note":"x"}}`},
		{"whole reply in a string", booking, `"{\"room\":\"Oak\",\"seats\":8}"`, oak},
		{"echo that would validate", loose, loose, reply.Invalid},
		{"partial echo", loose, `{"properties":{"note":{"type":"string"}}} {"note":"x"}`, `{"note":"x"}`},
		{"equal repeats", booking, oak + `{"seats":"8","room":"Oak"}`, oak},
		{"one of two fits", booking, `{"seats":1} ` + oak, oak},
		{"key with two values", booking, `{"room":"Oak","seats":8,"seats":"many"}`, reply.Ambiguous},
		{"open object after the answer", booking, oak + ` or {"room":`, reply.Truncated},
		{"malformed and open", booking, `{"room": Oak, "seats": 8`, reply.Truncated},

		{"list", integers, "[TOOL_CALLS] See [below](x): [1,200,]", `[1,200]`},
		{"two lists", integers, "[1] or [2]", reply.Ambiguous},
		{"open list", integers, "[1, 2", reply.Truncated},
		{"wrapped list", integers, `{"arguments":[1]}`, `[1]`},
		{"scalar in a fence", integer, "Step 1 gives:\n```json\n42\n```", `42`},
		{"scalar in a sentence", integer, "42 or thereabouts", reply.NoJSON},
		{"two scalars", integer, "41\n42", reply.Ambiguous},
		{"string with braces", `{"type":"string"}`, `"a {\"b\":1}"`, `"a {\"b\":1}"`},
		{"open string", `{"type":"string"}`, `"so far`, reply.Truncated},
		{"bare text", `{"type":"string"}`, `Sure`, reply.NoJSON},
		{"bare member", colour, "Dark Blue\n", `"dark blue"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := read(t, c.text, "stop", compile(t, c.schema)); got != c.want {
				t.Errorf("Parse(%q) = %s, want %s", c.text, got, c.want)
			}
		})
	}
}

func TestParseAtTheTokenCap(t *testing.T) {
	for _, c := range []struct{ schema, text, want string }{
		{booking, oak + " \n\n", oak},
		{booking, oak + " But", reply.Truncated},
		{booking, oak + ` {"seats":1}`, reply.Truncated},
		{booking, "Let me see", reply.Truncated},
		{integer, "12", reply.Truncated},
		{integer, "12\n", "12"},
	} {
		if got := read(t, c.text, "length", compile(t, c.schema)); got != c.want {
			t.Errorf("Parse(%q) = %s, want %s", c.text, got, c.want)
		}
	}
}

func TestParseNamesItsRepairs(t *testing.T) {
	s := compile(t, booking)
	if _, repairs, err := reply.Parse(" "+oak+"\n", "stop", s); err != nil || len(repairs) != 0 {
		t.Errorf("a clean reply gave %v, %v", repairs, err)
	}
	_, repairs, _ := reply.Parse(`Here: {'room':'Oak',"seats":"8"}`, "stop", s)
	if want := []string{"single quotes", "number in a string", "surrounding text"}; !slices.Equal(repairs, want) {
		t.Errorf("repairs = %q, want %q", repairs, want)
	}
}

var runaways = []string{"{", "[", `{"a":`, `{"a":1}`, "{/*", "[/*\n", "{a b ", `{"a" x `, "\"\n", `{"</think>" x}`, "<think", "[{", "'\n", "1,", `{"a":x "\"`, "{a b:}", `{},"a":1}`}

func TestRunawayRepliesAreRefused(t *testing.T) {
	for _, raw := range []string{booking, `{"type":["array","string"],"items":{"type":"null"},"minItems":1,"minLength":9}`} {
		s := compile(t, raw)
		for _, unit := range runaways {
			if _, _, err := reply.Parse(strings.Repeat(unit, 3000), "stop", s); err == nil {
				t.Errorf("a run of %q was accepted", unit)
			}
		}
	}
}

// BenchmarkRunaway shows that the time is linear: the rate does not fall with the size.
func BenchmarkRunaway(b *testing.B) {
	s := compile(b, `{"type":["object","string"],"required":["x"]}`)
	for _, size := range []struct {
		name  string
		bytes int
	}{{"16KiB", 16 << 10}, {"1MiB", 1 << 20}} {
		b.Run(size.name, func(b *testing.B) {
			b.SetBytes(int64(size.bytes * len(runaways)))
			for b.Loop() {
				for _, unit := range runaways {
					read(b, strings.Repeat(unit, size.bytes/len(unit)), "stop", s)
				}
			}
		})
	}
}

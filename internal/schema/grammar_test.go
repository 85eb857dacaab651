package schema_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"tandem/internal/schema"
)

const anything = `{"type":["object","array","string","number","boolean","null"]}`

func filter(t testing.TB, raw string) string {
	t.Helper()
	filtered, err := schema.ForGrammar([]byte(raw))
	if err != nil {
		t.Fatal(err)
	}
	return string(filtered)
}

func TestForGrammar(t *testing.T) {
	for _, c := range []struct{ name, schema, want string }{
		{"keywords by structure, in order",
			`{"title":"t","properties":{"pattern":{"type":"string","pattern":"^(?:a)$","format":"uri"},"format":{"const":2}},"required":["format"],"additionalProperties":false}`,
			`{"type":"object","properties":{"pattern":{"type":"string"},"format":{"type":"integer","enum":[2]}},"required":["format"],"additionalProperties":false}`},
		{"no type", `{"properties":{"a":{"description":"d"}},"required":["b"]}`,
			`{"type":"object","properties":{"a":` + anything + `,"b":` + anything + `},"required":["b"]}`},
		{"allOf", `{"allOf":[{"properties":{"b":{"type":"number","minimum":0.5}}},{"properties":{"a":false,"b":{"type":"integer","exclusiveMaximum":9}}}]}`,
			`{"type":"object","properties":{"b":{"type":"integer","minimum":1,"maximum":8}}}`},
		{"union with siblings", `{"properties":{"a":{"type":"null"}},"oneOf":[{"required":["a"]},{"type":"string"}]}`,
			`{"anyOf":[{"type":"object","properties":{"a":{"type":"null"}},"required":["a"]},{"type":"string"}]}`},
		{"anchor", `{"items":{"$ref":"#x"},"$defs":{"y":{"$anchor":"x","type":"boolean"}}}`, `{"type":"array","items":{"type":"boolean"}}`},
		{"recursion", `{"type":"array","items":{"$ref":"#"}}`, `{"type":"array","items":{"type":"array","items":{"type":"array"}}}`},
		{"large bounds", `{"type":["string","integer"],"minLength":3000,"maxLength":4000,"maximum":1e12}`, `{"type":["string","integer"],"minLength":1000}`},
		{"tuple", `{"prefixItems":[{"type":"null"},{"type":"string"}],"items":false}`,
			`{"type":"array","items":{"anyOf":[{"type":"null"},{"type":"string"}]},"maxItems":2}`},
		{"map", `{"additionalProperties":{"type":"string"}}`, `{"type":"object"}`},
		{"nothing fits", `{"type":"string","allOf":[{"type":"null"}]}`, anything},
		{"empty properties", `{"type":"object","properties":{}}`, `{"type":"object"}`},
		{"a key the converter misreads", `{"properties":{"$ref":{"type":"string"}}}`, `{"type":"object"}`},
		{"digits the converter loses", `{"enum":[123456789012345678901]}`, `{"type":"integer"}`},
	} {
		if got := filter(t, c.schema); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestForGrammarBoundsBlowUp(t *testing.T) {
	for _, link := range []string{
		`{"properties":{"first":%[1]s,"second":%[1]s,"third":%[1]s}}`,
		`{"anyOf":[%[1]s,%[1]s]}`,
		`{"allOf":[%[1]s],"oneOf":[{"minLength":1},{"maxLength":9}]}`,
	} {
		if got := filter(t, doubling(30, link)); len(got) > 8<<10 || strings.Contains(got, "$ref") {
			t.Errorf("%s became %d bytes: %.200s", link, len(got), got)
		}
	}
}

func TestForGrammarLetsConditionalFieldsThrough(t *testing.T) {
	got := filter(t, `{"properties":{"card":{"type":"boolean"}},"if":{"required":["card"]},"then":{"required":["cvc"]},"dependentRequired":{"card":["name"]}}`)
	if !strings.Contains(got, `"cvc"`) || !strings.Contains(got, `"name"`) {
		t.Errorf("the grammar would forbid a field that may be required: %s", got)
	}
}

func randomSchema(r *rand.Rand, depth int) string {
	leaves := []string{`{"type":"integer","exclusiveMinimum":1}`, `{"type":"number"}`, `{"type":["string","null"],"maxLength":1}`, `{"enum":[1,"a",null]}`, `{"const":2}`, `true`}
	if depth == 0 {
		return leaves[r.IntN(len(leaves))]
	}
	forms := []string{
		`{"anyOf":[%s,%s]}`, `{"oneOf":[%s,%s]}`, `{"allOf":[%s,%s]}`, `{"allOf":[%s],"not":%s}`,
		`{"type":"object","properties":{"a":%s,"b":%s},"required":["a"]}`,
		`{"type":"object","properties":{"a":%s},"additionalProperties":%s}`,
		`{"type":"array","prefixItems":[%s],"items":%s,"maxItems":2}`,
	}
	return fmt.Sprintf(forms[r.IntN(len(forms))], randomSchema(r, r.IntN(depth)), randomSchema(r, depth-1))
}

func TestFilteredSchemasAllowWhatTheOriginalDoes(t *testing.T) {
	values := []string{`1`, `2`, `2.5`, `"a"`, `"ab"`, `null`, `[]`, `{}`}
	for _, v := range values[:8] {
		values = append(values, `[`+v+`]`, `[2,`+v+`]`, `{"a":`+v+`}`, `{"a":2,"b":`+v+`}`)
	}
	r, checked := rand.New(rand.NewPCG(5, 6)), 0
	for range 150 {
		raw := randomSchema(r, 3)
		filtered := filter(t, raw)
		original, loose := compile(t, raw), compile(t, filtered)
		for _, v := range values {
			if original.Validate([]byte(v)) != nil {
				continue
			}
			if checked++; loose.Validate([]byte(v)) != nil {
				t.Fatalf("%s fits %s, but not its filtered form %s", v, raw, filtered)
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d values were checked", checked)
	}
}

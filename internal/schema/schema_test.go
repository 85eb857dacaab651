package schema_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/internal/schema"
)

func compile(t testing.TB, raw string) *schema.Schema {
	t.Helper()
	s, err := schema.Compile([]byte(raw))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// doubling returns a schema of n definitions, each of which refers to the next wherever link has %[1]s.
func doubling(n int, link string) string {
	var defs strings.Builder
	for i := range n {
		fmt.Fprintf(&defs, `"d%d":%s,`, i, fmt.Sprintf(link, fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)))
	}
	return fmt.Sprintf(`{"$ref":"#/$defs/d0","$defs":{%s"d%d":{"type":"string"}}}`, &defs, n)
}

func TestCompileRefuses(t *testing.T) {
	file := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(file, []byte(`{"type":"string"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ schema, want string }{
		{`{"type":`, "not usable JSON"},
		{`"string"`, "must be a JSON object"},
		{`{"type":"string","type":"null"}`, "two values"},
		{`{"properties":{"a":{"type":"text"}}}`, "/properties/a/type"},
		{`{"pattern":"("}`, "/pattern"},
		{`{"$ref":"#/$defs/gone"}`, "gone"},
		{`{"$ref":"file://` + filepath.ToSlash(file) + `"}`, "nothing outside it is read"},
		{`{"$ref":"https://example.invalid/a.json"}`, "nothing outside it is read"},
		{`{"maximum":1e99999}`, "exponent"},
		{`{"const":1,"minimum":0,"exclusiveMinimum":true}`, "exclusiveMinimum"}, // no draft reads both
		{strings.Repeat(`{"items":`, 200) + "{}" + strings.Repeat("}", 200), "deep"},
		{`{"allOf":[true` + strings.Repeat(",true", 20_000) + `]}`, "parts"},
		{`{"title":"` + strings.Repeat("x", 1<<20) + `"}`, "limit"},
	} {
		if _, err := schema.Compile([]byte(c.schema)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Compile(%.80s) = %v, want an error with %q", c.schema, err, c.want)
		}
	}
}

func TestSchemasAsSDKsWriteThem(t *testing.T) {
	for _, c := range []struct{ schema, fits, unfit string }{
		{`{"type":"integer, string"}`, `"a"`, `1.5`},
		{`{"type":"ARRAY","items":{"type":["STRING","string"]}}`, `["a"]`, `[1]`},
		{`{"$defs":null,"required":null,"properties":{"a":{"enum":null,"const":null}}}`, `{"a":null}`, `{"a":1}`},
		{`{"required":["a","a"]}`, `{"a":1}`, `{}`},
		{`{"pattern":"^(?P<year>\\d{4})(?=-)"}`, `"2020-"`, `"2020"`},
	} {
		s, err := schema.Compile([]byte(c.schema))
		if err != nil {
			t.Errorf("Compile(%s) = %v", c.schema, err)
		} else if s.Validate([]byte(c.fits)) != nil || s.Validate([]byte(c.unfit)) == nil {
			t.Errorf("%s should take %s and refuse %s", c.schema, c.fits, c.unfit)
		}
	}
}

func TestValidate(t *testing.T) {
	const order = `{"type":"object","additionalProperties":false,"required":["lines"],"properties":{
		"due":{"type":"string","format":"date"},"note":{"anyOf":[{"type":"string"},{"type":"null"}]},
		"lines":{"type":"array","items":{"required":["unit"],"properties":{"unit":{"enum":["kg","g"]},"n":{"minimum":0.5}}}}}}`
	const shapes = `{"oneOf":[{"properties":{"is":{"const":"box"},"w":{"type":"number"}},"required":["is","w"]},
		{"properties":{"is":{"const":"ball"},"r":{"type":"number"}},"required":["is","r"]}]}`
	for _, c := range []struct{ schema, value, want string }{
		{order, `{"lines":[]}`, ""},
		{order, `{}`, "lines is missing: give a list"},
		{order, `[]`, "the value must be an object with due, note, lines, not []"},
		{order, `{"lines":[{"unit":"g"},{"n":0}]}`, `lines[1].n must be at least 0.5, not 0; lines[1].unit is missing: give one of "kg", "g"`},
		{order, `{"lines":[],"due":"2031-02-30"}`, `due must be a date as YYYY-MM-DD, not "2031-02-30"`},
		{order, `{"lines":[],"note":5}`, "note must be a string or null, not 5"},
		{order, `{"lines":[],"d":1,"c":1,"b":1,"a":1}`, "a is not allowed: leave it out; b is not allowed: leave it out; c is not allowed: leave it out; and more"},
		{order, `{"lines":[],"lines":[1]}`, `the value is not usable JSON: the key "lines" has two values`},
		{shapes, `{"is":"ball","r":"big"}`, `r must be a number, not "big"`},
		{`{"maximum":9007199254740992}`, `9007199254740993`, "the value must be at most 9007199254740992, not 9007199254740993"},

		// Common slips.
		{`{"properties":{"id":{"$id":"x","examples":1,"items":{"$ref":"#/$defs/n"}},"b":{"$id":"x"}},"$defs":{"n":{"const":1}}}`, `{"id":[2]}`, "id[0] must be 1, not 2"},
		{`{"properties":{"a":{"type":"string","required":true},"b":{"required":false}}}`, `{}`, "a is missing: give a string"},
		{`{"maxLength":18446744073709551616}`, `"a"`, ""},

		// Old drafts, named, unnamed and misnamed.
		{`{"$schema":"http://json-schema.org/draft-04/schema#","minimum":1,"exclusiveMinimum":true}`, `1`, "the value must be more than 1, not 1"},
		{`{"minimum":1,"exclusiveMinimum":true}`, `1`, "the value must be more than 1, not 1"},
		{`{"$schema":"http://json-schema.org/draft-04/schema#","exclusiveMinimum":1,"required":[]}`, `1`, "the value must be more than 1, not 1"},
		{"\ufeff" + `{"$schema":"https://example.invalid/own#","items":[{"type":"null"}]}`, `[1]`, "[0] must be null, not 1"},
	} {
		got := ""
		if err := compile(t, c.schema).Validate([]byte(c.value)); err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("Validate(%s)\n got %s\nwant %s", c.value, got, c.want)
		}
	}
}

func TestPatternsAreECMA(t *testing.T) {
	for _, c := range []struct{ pattern, fits, fails string }{
		{`^(?!tmp)\\w+$`, `src`, `tmp1`},
		{`^(?=a)a$`, `a`, `a\n`},
		{`^(.)\\1$`, `aa`, `ab`},
		{`^\\s$`, `\u00a0`, `x`},
		{`^.$`, `é`, `\r`},
		{`^[\\u00e0-\\u00ff]$`, `é`, `e`},
		{`^\\p{Lu}\\d$`, `É1`, `É١`},
		{`^\\p{Script=Greek}$`, `λ`, `l`},
		{`^a{2,2000}$`, `aa`, `a`},
	} {
		s := compile(t, `{"pattern":"`+c.pattern+`"}`)
		if err := s.Validate([]byte(`"` + c.fits + `"`)); err != nil {
			t.Error(err)
		}
		if s.Validate([]byte(`"`+c.fails+`"`)) == nil {
			t.Errorf("%s let %s pass", c.pattern, c.fails)
		}
	}
}

func TestEndlessChecksAreErrors(t *testing.T) {
	for _, c := range []struct{ schema, value, want string }{
		{doubling(40, `{"allOf":[%[1]s,%[1]s]}`), `"x"`, "too many steps"},
		{`{"not":{"pattern":"^(?=a)(a+)+$"}}`, `"` + strings.Repeat("a", 60) + `b"`, "too long"},
		{`{"$ref":"#"}`, `1`, "cycle"},
	} {
		if err := compile(t, c.schema).Validate([]byte(c.value)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60s gave %v, want an error with %q", c.schema, err, c.want)
		}
	}
}

func TestFields(t *testing.T) {
	s := compile(t, `{"$defs":{"unit":{"enum":["m"],"description":"general"},"base":{"properties":{"id":{"type":"integer"}},"required":["id"]}},
		"properties":{"z":{"$ref":"#/$defs/unit","description":"own"},"a b/c":{"items":{"$ref":"#"}}},
		"required":["z"],"allOf":[{"$ref":"#/$defs/base"}],"anyOf":[{"required":["x"]},{"required":["y"]}]}`)
	var got []string
	for _, f := range s.Fields() {
		got = append(got, fmt.Sprintf("%s|%s|%t|%s", f.Name, f.Description, f.Required, f.Schema))
	}
	want := `z|own|true|{"enum":["m"],"description":"own"}
a b/c||false|{"items":{}}
id||true|{"type":"integer"}`
	if strings.Join(got, "\n") != want {
		t.Errorf("fields:\n%s\nwant:\n%s", strings.Join(got, "\n"), want)
	}
}

package schema_test

import (
	"encoding/json"
	"testing"

	"tandem/internal/fuzztext"
	"tandem/internal/schema"
	"tandem/internal/schema/tree"
)

var schemaWords = fuzztext.Words(`"type":"string",|"type":["integer","null"],|"type":"object",|"type":"array",|"required":["a"],|"enum":[1,"a",null],|"const":2,|` +
	`"minimum":2,|"exclusiveMaximum":2.5,|"maxLength":1,|"minItems":1,|"pattern":"^a",|"$ref":"#",|"additionalProperties":false,|"items":false,|"nullable":true,|` +
	`"anyOf":[{},true],|allOf|anyOf|oneOf|not|if|items|prefixItems|properties|{}|[]|true|null|-1|1e400`)

func FuzzWhatFitsASchemaFitsItsShapeAndGrammar(f *testing.F) {
	f.Add(`{"properties":{"a":{"$ref":"#/$defs/n","title":"t"}},"$defs":{"n":{"maximum":9,"title":"t"}},"type":"object"}`, `{"a":2}`)
	f.Add(`{"oneOf":[{"type":"array","items":{"enum":[1,"a"]}},{"type":"string","minLength":2}],"title":"t"}`, `[1,"a"]`)
	f.Fuzz(func(t *testing.T, raw, value string) {
		raw = schemaWords.Spell(raw)
		s, err := schema.Compile([]byte(raw))
		if err != nil {
			return
		}
		for _, field := range s.Fields() {
			if !json.Valid(field.Schema) {
				t.Fatalf("%s has the field %+v", raw, field)
			}
		}
		grammar := compile(t, filter(t, raw))
		root, _ := tree.Parse(s.Raw())
		for _, value := range []string{value, `2`, `"a"`, `null`, `[]`, `{}`} {
			v, err := tree.Parse([]byte(value))
			if err != nil || s.Validate([]byte(value)) != nil {
				continue
			}
			if !s.Shape().Takes(v.Kind) {
				t.Fatalf("%s fits %s, but not its shape", value, raw)
			}
			// The grammar narrows on purpose where a type is left open, or a bound is large.
			if plain := len(v.Items) == 0 && len(value) < 5; plain && root.Get("type") != nil && grammar.Validate([]byte(value)) != nil {
				t.Fatalf("%s fits %s, but not its grammar %s", value, raw, grammar.Raw())
			}
		}
	})
}

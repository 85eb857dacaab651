package reply_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"tandem/internal/fuzztext"
	"tandem/internal/reply"
	"tandem/internal/schema"
	"tandem/internal/schema/tree"
)

var replyWords = append(fuzztext.Words(`"room":|"seats":|"fee":|"size":|"days":|"note":|"kind":"count"|"v":|"arguments":|"properties":|`+
	`"function":|"type":"string"|"Oak"|large|red|null|None|3.0|1e5|\u00e9|\ud83c|*/|[think]|[/think]|`+oak+"|\xff"), fragments...)

func FuzzAValueFitsAndKeepsWhatWasWritten(f *testing.F) {
	var schemas []*schema.Schema
	for i, raw := range []string{booking, loose, tagged, integers, integer, colour, `{"type":"string"}`} {
		schemas = append(schemas, compile(f, raw))
		f.Add([]string{
			"<think>{}</think>```json\n{room: 'Oak', seats: \"1,200\", size: 'LARGE', days: '[1, 2.0,]'} // done\n```",
			`[{"function":{"arguments":"{\"note\":\"a\\nb\"}"}}]`, `{"kind":"count","v":3}`, "[1, 2]", "So:\n12\n", "Dark blue", `"a \ud83c\udf33"`,
		}[i], uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		text = replyWords.Spell(text)
		s := schemas[int(choice)%len(schemas)]
		got := read(t, text, "stop", s)
		if thought := read(t, "<think>"+oak+"</think>"+text, "stop", s); thought != got {
			t.Fatalf("%q gives %s, but %s after reasoning", text, got, thought)
		}
		if capped := read(t, text, "length", s); capped != got && capped != reply.Truncated {
			t.Fatalf("%q gives %s, but %s at the token cap", text, got, capped)
		}
		if strict, err := tree.Parse([]byte(text)); err == nil && utf8.ValidString(text) && s.Validate([]byte(text)) == nil {
			wantStrictJSONKept(t, strings.TrimSpace(text), strict, got, s)
		}
		if !json.Valid([]byte(got)) {
			return
		}
		if err := s.Validate([]byte(got)); err != nil {
			t.Fatalf("%q gives %s: %v", text, got, err)
		}
		if again := read(t, got, "stop", s); again != got {
			t.Fatalf("%q gives %s, which gives %s", text, got, again)
		}
	})
}

func wantStrictJSONKept(t *testing.T, text string, strict *tree.Value, got string, s *schema.Schema) {
	if value, err := tree.Parse([]byte(got)); err == nil && s.Shape().Expects(strict.Kind) && !tree.Equal(value, strict) {
		t.Fatalf("%q fits as it stands, and became %s", text, got)
	}
	if strict.Kind == tree.Object {
		for _, end := range []int{len(text) / 2, len(text) - 1} {
			if cut := read(t, text[:end], "length", s); cut != reply.Truncated {
				t.Fatalf("%q was cut, and gives %s", text[:end], cut)
			}
		}
	}
}

package label_test

import (
	"encoding/json"
	"strings"
	"testing"

	"tandem/skills/internal/label"
)

// brief writes a set as value=meaning, with a star on each catch-all.
func brief(s label.Set) string {
	var parts []string
	for _, l := range s.Labels {
		part := strings.TrimSuffix(string(l.Value)+"="+strings.Join(append([]string{l.Meaning}, l.Examples...), "+"), "=")
		if l.CatchAll {
			part += "*"
		}
		parts = append(parts, part)
	}
	if s.Many {
		return "[" + strings.Join(parts, " ") + "]"
	}
	return strings.Join(parts, " ")
}

func TestOf(t *testing.T) {
	for _, c := range []struct{ node, instruction, want string }{
		{`{"enum":["a","Misc",null]}`, "", `"a" "Misc"* null*`},
		{`{"type":"string","enum":["a","b","a",null]}`, "", `"a" "b"`},
		{`{"enum":["none","low","high"]}`, "", `"none" "low" "high"`},
		{`{"type":["boolean","null"]}`, "", `true false null*`},
		{`{"oneOf":[{"const":1,"title":"Rugs","description":"for floors","examples":["a mat"]},{"const":2,"description":"anything else"}]}`, "", `1=Rugs: for floors+a mat 2=anything else*`},
		{`{"anyOf":[{"allOf":[{"enum":["a","b"]}]},{"type":"null"}]}`, "", `"a" "b" null*`},
		{`{"type":"array","items":{"enum":["a","b"]}}`, "", `["a" "b"]`},
		{`{"enum":["low","high"],"description":"How soon. low: it can wait; high: today, or else. Be fair."}`, "", `"low"=it can wait "high"=today, or else`},
		{`{"enum":["bug","idea"]}`, "Classify as bug (it fails) or idea (a wish):", `"bug"=it fails "idea"=a wish`},
		{`{"enum":["bug","idea","rest"]}`, "Use bug for faults and idea for wishes. Say rest if none fits.", `"bug"=faults "idea"=wishes "rest"*`},
		{`{"enum":["bug","idea"]}`, "Sort it.\n- bug: it fails\n- idea: a wish\nText:", `"bug"=it fails "idea"=a wish`},
		{`{"enum":["bug","idea"]}`, "Classify as bug or idea:\nBe brief.", `"bug" "idea"`},
	} {
		if set, ok := label.Of("kind", json.RawMessage(c.node), c.instruction); !ok || brief(set) != c.want {
			t.Errorf("%s with %q gives %s, want %s", c.node, c.instruction, brief(set), c.want)
		}
	}
}

func TestOfRefusesWhatIsNoLabel(t *testing.T) {
	for _, node := range []string{
		`true`, `{}`, `{"type":"null"}`, `{"type":["string","null"]}`, `{"enum":[]}`, `{"enum":[{"a":1},2]}`,
		`{"anyOf":[{"const":"a"},{"type":"string"}]}`, `{"items":{"type":"string"}}`, `{"items":[{"enum":["a"]}]}`,
	} {
		if set, ok := label.Of("", json.RawMessage(node), ""); ok {
			t.Errorf("%s gives %s", node, brief(set))
		}
	}
}

func FuzzOf(f *testing.F) {
	f.Add(`{"enum":["a","b",""],"description":"a (x) b: y"}`, "use a for (b = c")
	f.Fuzz(func(t *testing.T, node, instruction string) {
		set, _ := label.Of("", json.RawMessage(node), instruction)
		names := map[string]bool{}
		for _, l := range set.Labels {
			if names[l.Name] || l.Name == "" || !json.Valid(l.Value) {
				t.Errorf("%s gives %+v", node, set.Labels)
			}
			names[l.Name] = true
		}
	})
}

package yamlfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"tandem/internal/yamlfile"
)

// An outline lists a tree's nodes with their lines, and the size of each mapping.
type outline struct{ strings.Builder }

func (o *outline) Visit(n ast.Node) ast.Visitor {
	if mapping, ok := n.(*ast.MappingNode); ok {
		fmt.Fprint(o, len(mapping.Values))
	}
	fmt.Fprintln(o, n.Type(), n.GetToken().Value, n.GetToken().Position.Line)
	return o
}

// longMapping repeats the values under 450 keys.
func longMapping(indent string, values ...string) string {
	var text strings.Builder
	for i := range 450 {
		fmt.Fprintf(&text, "%sk%d:%s\n", indent, i, strings.ReplaceAll(values[i%len(values)], "\n", "\n"+indent))
	}
	return text.String()
}

func TestALongMappingReadsAsItDoesInOnePiece(t *testing.T) {
	values := []string{" 1", "", " |\n  a: b\n  c", "\n- a: 1\n  b: 2", " {a: 1,\n b: [2]}", " &x\n  a: 1\n# b: 2", " *x", " two\n  lines"}
	for _, text := range []string{
		"---\n" + longMapping("", values...),
		"a:\n- b: 1\n" + longMapping("  ", values...) + "- b: 2\n" + longMapping("  ", " 3") + "c: 4\n",
		"a:\n" + longMapping(" ", " 1") + longMapping("", " 2"),
	} {
		got, err := yamlfile.Parse([]byte(text))
		want, plainErr := parser.ParseBytes([]byte(text), 0)
		if err != nil || plainErr != nil {
			t.Fatal(err, plainErr)
		}
		var inPieces, inOne outline
		ast.Walk(&inPieces, got)
		ast.Walk(&inOne, want.Docs[0].Body)
		if inPieces.String() != inOne.String() {
			t.Errorf("the trees differ for %.60q", text)
		}
	}
}

func TestALongMappingHasItsFaultsFound(t *testing.T) {
	for text, want := range map[string]string{
		longMapping("", " 1") + "'k3': 2":              "line 451: this is not valid YAML (the key is already defined on line 4)",
		"top:\n" + longMapping("  ", " 1") + "  k3: 2": "line 452: this is not valid YAML (the key is already defined on line 5)",
		"a: b: c\n" + longMapping("", " 1"):            "line 1: this is not valid YAML",
		longMapping("", " 1") + "---\nk3: 2":           "line 452: a second YAML document",
	} {
		if _, err := yamlfile.Parse([]byte(text)); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

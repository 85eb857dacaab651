// Package label reads the labels that a schema offers, and chooses among them for a text.
//
// The embedder and a model each read the text, and neither sees the other's answer. A choice says who
// agreed; whether that is enough for a verdict is for the harness. A Set may be used concurrently.
package label

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/schema/tree"
	"tandem/skills/internal/material"
)

// A Label is one of the values to choose among.
type Label struct {
	Value    json.RawMessage
	Name     string // what models call it; unique in its set
	Meaning  string
	Examples []string // texts that have this label
	CatchAll bool     // it stands for "none of the others"
}

// A Set is the labels of one field.
type Set struct {
	Field       string // empty for a bare value
	Description string // the field's, without the meanings of its labels
	Instruction string // the task's, likewise
	Labels      []Label

	Many        bool // the value is a list of labels
	Least, Most int  // the bounds of that list; Most is 0 if there is none
}

// Of returns the labels of a schema whose references are written out, and whether its value is a
// label or a list of them. Meanings that the description or the instruction give are taken in.
func Of(field string, node json.RawMessage, instruction string) (Set, bool) {
	root, err := tree.Parse(node)
	if err != nil {
		return Set{}, false
	}
	root = flattened(root)
	s := Set{Field: field, Description: text(root, "description"), Instruction: instruction}
	if list := listOf(root); list != nil {
		root = flattened(list.Get("items"))
		s.Many, s.Least, s.Most = true, whole(list, "minItems"), whole(list, "maxItems")
		s.Description = strings.TrimSpace(s.Description + "\n" + text(root, "description"))
	}
	labels, ok := labelsOf(root)
	if !ok || !slices.ContainsFunc(labels, func(l Label) bool { return !isNull(l) }) {
		return Set{}, false
	}
	s.Labels = labels
	return s.prepared(), true
}

// prepared returns the set with its labels named, explained and marked as catch-alls where they are.
func (s Set) prepared() Set {
	values, names := map[string]bool{}, map[string]bool{}
	var labels []Label
	for _, l := range s.Labels {
		if values[string(l.Value)] || s.Many && isNull(l) {
			continue
		}
		for names[l.Name] || l.Name == "" {
			l.Name += "_"
		}
		values[string(l.Value)], names[l.Name] = true, true
		labels = append(labels, l)
	}
	s.Labels = labels
	s.markCatchAlls()
	s.Description = s.takeMeanings(s.Description)
	s.Instruction = s.takeMeanings(s.Instruction)
	return s
}

// flattened merges the parts of an allOf, as a reference with a description beside it becomes.
func flattened(node *tree.Value) *tree.Value {
	parts := node.Get("allOf")
	if parts == nil {
		return node
	}
	merged := tree.NewObject()
	for _, part := range append([]*tree.Value{node}, parts.Items...) {
		if part != node {
			part = flattened(part)
		}
		for i, key := range part.Keys {
			if key != "allOf" && merged.Get(key) == nil {
				merged.Set(key, part.Items[i])
			}
		}
	}
	return merged
}

func alternatives(node *tree.Value) []*tree.Value {
	if union := cmp.Or(node.Get("oneOf"), node.Get("anyOf")); union != nil {
		return union.Items
	}
	return nil
}

// listOf returns the schema of the list that a node is, be it nullable.
func listOf(node *tree.Value) *tree.Value {
	if node.Get("items") != nil {
		return node
	}
	others := slices.DeleteFunc(slices.Clone(alternatives(node)), func(v *tree.Value) bool { return text(v, "type") == "null" })
	if len(others) == 1 && others[0].Get("items") != nil {
		return others[0]
	}
	return nil
}

func labelsOf(node *tree.Value) (labels []Label, ok bool) {
	values, ok := valuesOf(node)
	if !ok {
		for _, alternative := range alternatives(node) {
			more, ok := labelsOf(flattened(alternative))
			if !ok {
				return nil, false
			}
			labels = append(labels, more...)
		}
		return labels, len(labels) > 0
	}
	for _, v := range values {
		l := Label{Value: v.JSON(), Name: v.Text}
		switch v.Kind {
		case tree.Array, tree.Object:
			return nil, false
		case tree.Null:
			l.Name = "none"
		case tree.Bool:
			l.Name = map[string]string{"true": "yes", "false": "no"}[v.Text]
		case tree.Number, tree.String:
		}
		if len(values) == 1 {
			l.annotate(node)
		}
		labels = append(labels, l)
	}
	return labels, len(labels) > 0
}

// valuesOf returns the values that a node admits, if it lists them.
func valuesOf(node *tree.Value) (values []*tree.Value, ok bool) {
	var types []string
	if t := node.Get("type"); t != nil {
		for _, item := range append([]*tree.Value{t}, t.Items...) {
			if item.Kind == tree.String {
				types = append(types, item.Text)
			}
		}
	}
	if one := node.Get("const"); one != nil {
		return []*tree.Value{one}, true
	}
	if enum := node.Get("enum"); enum != nil {
		barred := func(v *tree.Value) bool {
			return v.Kind == tree.Null && len(types) > 0 && !slices.Contains(types, "null")
		}
		return slices.DeleteFunc(slices.Clone(enum.Items), barred), true
	}
	for _, name := range types {
		switch name {
		case "boolean":
			values = append(values, &tree.Value{Kind: tree.Bool, Text: "true"}, &tree.Value{Kind: tree.Bool, Text: "false"})
		case "null":
			values = append(values, &tree.Value{Kind: tree.Null, Text: "null"})
		default:
			return nil, false
		}
	}
	return values, len(values) > 0 && alternatives(node) == nil
}

func (l *Label) annotate(node *tree.Value) {
	title, description := text(node, "title"), text(node, "description")
	l.Meaning = description
	if title != "" && material.Words(title) != material.Words(l.Name) {
		l.Meaning = strings.TrimSuffix(title+": "+description, ": ")
	}
	if examples := node.Get("examples"); examples != nil {
		for _, example := range examples.Items {
			if example.Kind == tree.String && example.Text != l.Name {
				l.Examples = append(l.Examples, example.Text)
			}
		}
	}
}

func isNull(l Label) bool { return string(l.Value) == "null" }

func text(node *tree.Value, key string) string {
	if v := node.Get(key); v != nil && v.Kind == tree.String {
		return strings.TrimSpace(v.Text)
	}
	return ""
}

func whole(node *tree.Value, key string) int {
	if v := node.Get(key); v != nil {
		if n, ok := jsonobj.Number(v.JSON()); ok && n.IsInt() && n.Num().IsInt64() {
			return int(n.Num().Int64())
		}
	}
	return 0
}

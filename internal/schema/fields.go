package schema

import (
	"encoding/json"
	"slices"

	"tandem/internal/schema/tree"
)

// A Field is one top-level property.
type Field struct {
	Name        string
	Description string
	Required    bool

	// Schema is the property's own schema with its references written out, so that it can stand
	// alone. Where a reference recurs, or the result grows too large, it allows any value.
	Schema json.RawMessage
}

// Fields returns the top-level properties in declared order, also those behind $ref or allOf, but
// not those that only some alternatives of a union have.
func (s *Schema) Fields() []Field { return slices.Clone(s.fields()) }

func (s *Schema) listFields() (fields []Field) {
	common := s.commonBranch()
	required := setOf(common.required())
	compiled := make(map[*tree.Value]node, len(s.source))
	for n, source := range s.source {
		compiled[source] = n
	}
	w := inliner{schema: s, compiled: compiled, open: map[node]bool{s.root: true}}
	names := s.names(common.parts)
	for _, name := range names {
		w.left = min(maxSubschemas/2, maxInlined/len(names))
		field := Field{Name: name, Required: required[name]}
		var own []*tree.Value
		for _, n := range common.parts {
			if declared := n.Properties[name]; declared != nil {
				own = append(own, w.inline(s.source[declared]))
			}
		}
		if len(own) == 0 && !field.Required {
			continue
		}
		whole := allOf(own)
		field.Description, field.Schema = description(whole), whole.JSON()
		fields = append(fields, field)
	}
	return fields
}

// commonBranch returns the parts that apply to the value whenever it is an object.
func (s *Schema) commonBranch() (common branch) {
	first := true
	for _, b := range s.shape.branches {
		switch {
		case b.types()&objectType == 0:
		case first:
			common.parts, first = slices.Clone(b.parts), false
		default:
			common.parts = slices.DeleteFunc(common.parts, func(n node) bool { return !slices.Contains(b.parts, n) })
		}
	}
	return common
}

func allOf(parts []*tree.Value) *tree.Value {
	switch len(parts) {
	case 0:
		return tree.NewObject()
	case 1:
		return parts[0]
	default:
		return tree.NewObject().Set("allOf", tree.List(parts...))
	}
}

func description(schema *tree.Value) string {
	if own := schema.Get("description"); own != nil {
		return own.Text
	}
	if parts := schema.Get("allOf"); parts != nil {
		for _, part := range parts.Items {
			if text := description(part); text != "" {
				return text
			}
		}
	}
	return ""
}

// maxInlined bounds the values copied, for all fields, before references are no longer followed.
const maxInlined = 200_000

// An inliner copies part of a schema with its references written out.
type inliner struct {
	schema   *Schema
	compiled map[*tree.Value]node
	open     map[node]bool // the references being written out
	left     int
}

var locators = []string{"$ref", "$dynamicRef", "$recursiveRef", "$id", "id", "$schema", "$anchor", "$dynamicAnchor", "$defs", "definitions"}

func (w *inliner) inline(v *tree.Value) *tree.Value {
	w.left--
	n := w.compiled[v]
	switch {
	case v == nil:
		return tree.NewObject()
	case len(v.Items) == 0:
		return v
	}
	out := &tree.Value{Kind: v.Kind}
	for i, item := range v.Items {
		if v.Kind == tree.Array {
			out.Items = append(out.Items, w.inline(item))
		} else if n == nil || !slices.Contains(locators, v.Keys[i]) {
			out.Set(v.Keys[i], w.inline(item))
		}
	}
	if n == nil {
		return out
	}
	for _, target := range targets(n) {
		if !w.open[target] && w.left > 0 {
			w.open[target] = true
			out = merge(out, w.inline(w.schema.source[target]), n.DraftVersion < 2019)
			delete(w.open, target)
		}
	}
	return out
}

// merge joins a reference's target to its siblings, which old drafts ignore.
func merge(siblings, target *tree.Value, ignored bool) *tree.Value {
	constrains := slices.ContainsFunc(siblings.Keys, func(key string) bool {
		return key != "description" && key != "title" && key != "default"
	})
	if target.Kind != tree.Object || constrains && !ignored {
		return allOf([]*tree.Value{siblings, target})
	}
	out := tree.NewObject()
	for i, key := range target.Keys {
		out.Set(key, target.Items[i])
	}
	if own := siblings.Get("description"); own != nil {
		out.Set("description", own)
	}
	return out
}

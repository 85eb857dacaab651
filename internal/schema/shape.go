package schema

import (
	"maps"
	"slices"
	"strings"

	"tandem/internal/schema/tree"
)

// Unions multiply when they meet, so flattening stops at these bounds and leaves the shape looser.
const (
	maxBranches = 64
	maxParts    = 64
	maxFlatten  = 2000
)

// A Shape is what a schema asks for at one place in a value, with references, allOf and unions
// flattened. It may allow more than the schema does, so it guides a reading and never approves one.
type Shape struct {
	schema   *Schema
	branches []branch // the value fits at least one; with none, no value fits
}

// A branch is one way to fit a shape.
type branch struct {
	parts []node // all of these apply
	maybe []node // these may apply: conditionals, and whatever was not flattened
}

// Shape returns the shape of the whole value.
func (s *Schema) Shape() Shape { return s.shape }

// shapeOf flattens schemas that all apply to one value.
func (s *Schema) shapeOf(nodes []node) Shape {
	f := flattener{left: maxFlatten}
	branches := []branch{{}}
	for _, n := range nodes {
		branches = f.add(branches, n)
	}
	return Shape{s, slices.DeleteFunc(branches, func(b branch) bool { return b.types() == 0 })}
}

type flattener struct{ left int }

// add returns the branches that result when n applies to each of the given ones.
func (f *flattener) add(branches []branch, n node) []branch {
	var out []branch
	for i, b := range branches {
		expanded := f.addTo(b, n)
		if len(out)+len(expanded)+len(branches)-i-1 > maxBranches {
			expanded = []branch{b.perhaps(n)}
		}
		out = append(out, expanded...)
	}
	return out
}

func (f *flattener) addTo(b branch, n node) []branch {
	f.left--
	switch {
	case n.Bool != nil && !*n.Bool:
		return nil
	case n.Bool != nil || slices.Contains(b.parts, n):
		return []branch{b}
	case f.left < 0 || len(b.parts) >= maxParts:
		return []branch{b.perhaps(n)}
	}
	b.parts = append(slices.Clip(b.parts), n)
	branches := []branch{b.perhaps(conditionals(n)...)}
	for _, part := range slices.Concat(targets(n), n.AllOf) {
		branches = f.add(branches, part)
	}
	return f.split(f.split(branches, n.AnyOf), n.OneOf)
}

// split returns the branches that result when one of the options applies.
func (f *flattener) split(branches []branch, options []node) []branch {
	if len(options) == 0 {
		return branches
	}
	var out []branch
	for _, option := range options {
		if out = append(out, f.add(branches, option)...); len(out) > maxBranches {
			for i, b := range branches {
				branches[i] = b.perhaps(options...)
			}
			return branches
		}
	}
	return out
}

func (b branch) perhaps(nodes ...node) branch {
	b.maybe = append(slices.Clip(b.maybe), nodes...)
	return b
}

// Property returns the shape of an object's member.
func (s Shape) Property(name string) Shape {
	return s.within(objectType, func(b branch) []node { return b.property(name) })
}

// Item returns the shape of an array's item.
func (s Shape) Item(i int) Shape {
	return s.within(arrayType, func(b branch) []node { return b.item(i) })
}

func (s Shape) within(container typeSet, pick func(branch) []node) Shape {
	out := Shape{schema: s.schema}
	for _, b := range s.branches {
		if b.types()&container != 0 {
			out.branches = append(out.branches, s.schema.shapeOf(pick(b)).branches...)
		}
		if len(out.branches) > 4*maxBranches {
			return s.schema.shapeOf(nil)
		}
	}
	return out
}

func (b branch) property(name string) (nodes []node) {
	for _, n := range b.parts {
		declared := n.Properties[name]
		matched, sure := matchingProperties(n, name)
		nodes = append(append(nodes, declared), matched...)
		if declared == nil && len(matched) == 0 && sure {
			nodes = append(nodes, asNode(n.AdditionalProperties))
		}
	}
	return present(nodes...)
}

// matchingProperties returns the patternProperties that apply to a name. Patterns that backtrack
// run only under the meter, so with one of those the answer is not sure.
func matchingProperties(n node, name string) (matched []node, sure bool) {
	sure = true
	for pattern, sub := range n.PatternProperties {
		if _, linear := pattern.(*linearPattern); !linear {
			sure = false
		} else if pattern.MatchString(name) {
			matched = append(matched, sub)
		}
	}
	slices.SortFunc(matched, func(a, b node) int { return strings.Compare(a.Location, b.Location) })
	return matched, sure
}

func (b branch) item(i int) (nodes []node) {
	for _, n := range b.parts {
		prefix, rest := itemsOf(n)
		if i < len(prefix) {
			rest = prefix[i]
		}
		nodes = append(nodes, rest)
	}
	return present(nodes...)
}

func (b branch) required() (names []string) {
	for _, n := range b.parts {
		names = append(names, n.Required...)
	}
	return unique(names)
}

// names returns the properties that the nodes declare, in order, then those that they only require.
func (s *Schema) names(nodes []node) (names []string) {
	for _, n := range nodes {
		if declared := s.source[n].Get("properties"); declared != nil && n.Properties != nil {
			names = append(names, declared.Keys...)
		} else {
			names = append(names, slices.Sorted(maps.Keys(n.Properties))...) // of a built-in metaschema
		}
	}
	for _, n := range nodes {
		names = append(names, n.Required...)
		for _, name := range slices.Sorted(maps.Keys(n.DependentRequired)) {
			names = append(names, n.DependentRequired[name]...)
		}
		for _, name := range slices.Sorted(maps.Keys(n.Dependencies)) {
			needed, _ := n.Dependencies[name].([]string)
			names = append(names, needed...)
		}
	}
	return unique(names)
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func unique(names []string) []string {
	seen := make(map[string]bool, len(names))
	return slices.DeleteFunc(names, func(name string) bool {
		repeat := seen[name]
		seen[name] = true
		return repeat
	})
}

// members returns the shortest list of values that a branch is limited to, or nil.
func (s *Schema) members(b branch) (members []*tree.Value) {
	for _, n := range b.parts {
		var listed []*tree.Value
		if value := s.source[n].Get("const"); n.Const != nil && value != nil {
			listed = []*tree.Value{value}
		} else if values := s.source[n].Get("enum"); n.Enum != nil && values != nil {
			listed = values.Items
		}
		if len(listed) > 0 && (members == nil || len(listed) < len(members)) {
			members = listed
		}
	}
	return members
}

// Narrow drops the branches of a union that an object plainly is not: it lacks a required member,
// or a member is not among the listed strings in any case. If that is all of them, it drops none.
func (s Shape) Narrow(object *tree.Value) Shape {
	if len(s.branches) < 2 {
		return s
	}
	kept := slices.DeleteFunc(slices.Clone(s.branches), func(b branch) bool { return s.schema.excludes(b, object) })
	if len(kept) == 0 {
		return s
	}
	return Shape{s.schema, kept}
}

func (s *Schema) excludes(b branch, object *tree.Value) bool {
	for _, name := range b.required() {
		value := object.Get(name)
		if value == nil {
			return true
		}
		shape := s.shapeOf(b.property(name))
		if value.Kind == tree.String && shape.types() == stringType && !shape.TakesText(value.Text) && len(shape.Folds(value.Text)) == 0 {
			return true
		}
	}
	return false
}

// TakesText reports whether the string may stand here as it is.
func (s Shape) TakesText(text string) bool {
	return slices.ContainsFunc(s.branches, func(b branch) bool {
		members := s.schema.members(b)
		return b.types()&stringType != 0 && (members == nil ||
			slices.ContainsFunc(members, func(m *tree.Value) bool { return m.Kind == tree.String && m.Text == text }))
	})
}

// Folds returns the listed strings that differ from text in case at most.
func (s Shape) Folds(text string) (matches []string) {
	for _, b := range s.branches {
		for _, m := range s.schema.members(b) {
			if m.Kind == tree.String && strings.EqualFold(m.Text, text) {
				matches = append(matches, m.Text)
			}
		}
	}
	return unique(matches)
}

// Takes reports whether a value of the kind may stand here.
func (s Shape) Takes(kind tree.Kind) bool { return s.types()&kindTypes[kind] != 0 }

// Expects is like Takes, but reads a schema that names no type by its other keywords: one with
// properties expects an object, though the standard lets anything else pass.
func (s Shape) Expects(kind tree.Kind) bool {
	return slices.ContainsFunc(s.branches, func(b branch) bool { return b.likelyTypes()&kindTypes[kind] != 0 })
}

// WholeOnly reports whether numbers may stand here, but only integers.
func (s Shape) WholeOnly() bool { return s.types()&numberType == integerType }

func (s Shape) types() (set typeSet) {
	for _, b := range s.branches {
		set |= b.types()
	}
	return set
}

package schema

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"tandem/internal/schema/tree"
)

// documentURL stands in for the address of the schema being compiled.
const documentURL = "tandem:///schema"

// drafts are tried in turn. Each lists the keywords that arrived after it: it would ignore them, so
// it is no reading of a schema that uses one, and nor is any older draft.
var drafts = []struct {
	draft *jsonschema.Draft
	lacks []string
}{
	{jsonschema.Draft2020, nil},
	{jsonschema.Draft2019, []string{"prefixItems", "$dynamicRef"}},
	{jsonschema.Draft7, []string{"dependentRequired", "dependentSchemas", "unevaluatedProperties", "unevaluatedItems", "minContains", "maxContains", "$recursiveRef"}},
	{jsonschema.Draft4, []string{"const", "contains", "propertyNames", "if"}},
}

func compileAnyDraft(document *tree.Value, m *meter) (node, error) {
	plain := document.Any()
	root, first := compileAs(jsonschema.Draft2020, plain, m)
	if first == nil {
		return root, nil
	}
	untried := drafts[1:]
	if members, ok := plain.(map[string]any); ok && members["$schema"] != nil {
		named, _ := members["$schema"].(string)
		if !strings.Contains(named, "json-schema.org/") || isLoadError(first) {
			first = nil // a private dialect is not what is wrong with the schema
		}
		delete(members, "$schema")
		untried = drafts
	}
	for _, d := range untried {
		if uses(document, d.lacks) {
			break
		}
		root, err := compileAs(d.draft, plain, m)
		if err == nil {
			return root, nil
		}
		if first == nil {
			first = err
		}
	}
	return nil, compileError(first)
}

func compileAs(draft *jsonschema.Draft, document any, m *meter) (node, error) {
	c := jsonschema.NewCompiler()
	c.DefaultDraft(draft)
	c.AssertFormat()
	c.UseLoader(jsonschema.SchemeURLLoader{}) // no schemes: the default reads local files
	c.UseRegexpEngine(m.compilePattern)
	if err := c.AddResource(documentURL, document); err != nil {
		return nil, err
	}
	return c.Compile(documentURL)
}

// uses reports whether any of the keywords occurs, other than as the name of a property.
func uses(v *tree.Value, keywords []string) bool {
	for i, item := range v.Items {
		if v.Kind == tree.Object && slices.Contains(keywords, v.Keys[i]) {
			return true
		}
		if v.Kind == tree.Object && v.Keys[i] == "properties" {
			item = tree.List(item.Items...)
		}
		if uses(item, keywords) {
			return true
		}
	}
	return false
}

func isLoadError(err error) bool {
	_, ok := errors.AsType[*jsonschema.LoadURLError](err)
	return ok
}

func compileError(err error) error {
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return fmt.Errorf("the schema refers to %q, and nothing outside it is read: copy that part under $defs",
			clip(strings.TrimPrefix(load.URL, "tandem:///"), 200))
	}
	if unsound, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if cause, ok := errors.AsType[*jsonschema.ValidationError](unsound.Err); ok {
			for len(cause.Causes) > 0 {
				cause = cause.Causes[0]
			}
			err = cause
		}
	}
	return fmt.Errorf("the schema is not valid: %s", clip(strings.ReplaceAll(err.Error(), documentURL, ""), 400))
}

// adopt notes the source of every node reachable from n, and puts each on the meter.
func (s *Schema) adopt(n node, document *tree.Value) {
	if _, seen := s.source[n]; seen {
		return
	}
	pointer, ours := strings.CutPrefix(n.Location, documentURL+"#")
	if !ours {
		return // one of the built-in metaschemas
	}
	s.source[n] = follow(document, pointer)
	clampCounts(n, s.source[n])
	s.meter.attach(n)
	for _, child := range children(n) {
		s.adopt(child, document)
	}
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// follow returns the value at a URL-encoded JSON pointer, or nil.
func follow(v *tree.Value, pointer string) *tree.Value {
	for _, token := range strings.Split(pointer, "/")[1:] {
		if decoded, err := url.PathUnescape(token); err == nil {
			token = decoded
		}
		v = member(v, pointerEscapes.Replace(token))
	}
	return v
}

// member returns an object's member or an array's item, or nil.
func member(v *tree.Value, token string) *tree.Value {
	if v == nil || v.Kind != tree.Array {
		return v.Get(token)
	}
	if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(v.Items) {
		return v.Items[i]
	}
	return nil
}

func children(n node) []node {
	prefix, rest := itemsOf(n)
	additional, _ := n.AdditionalProperties.(node)
	all := []node{n.Not, n.PropertyNames, n.UnevaluatedProperties, n.Contains, n.UnevaluatedItems, rest, additional}
	all = slices.Concat(all, targets(n), conditionals(n), n.AllOf, n.AnyOf, n.OneOf, prefix)
	all = slices.AppendSeq(all, maps.Values(n.Properties))
	all = slices.AppendSeq(all, maps.Values(n.PatternProperties))
	return present(all...)
}

// targets returns what n's references point at.
func targets(n node) []node {
	if n.DynamicRef != nil {
		return present(n.Ref, n.DynamicRef.Ref)
	}
	return present(n.Ref, n.RecursiveRef)
}

// conditionals returns the subschemas that apply to n's value only in some cases.
func conditionals(n node) []node {
	all := present(n.If, n.Then, n.Else)
	for _, name := range slices.Sorted(maps.Keys(n.DependentSchemas)) {
		all = append(all, n.DependentSchemas[name])
	}
	for _, name := range slices.Sorted(maps.Keys(n.Dependencies)) {
		if dependent, ok := n.Dependencies[name].(node); ok {
			all = append(all, dependent)
		}
	}
	return all
}

// itemsOf returns the schemas of an array's leading items and of the rest, in any draft.
func itemsOf(n node) (prefix []node, rest node) {
	switch items := n.Items.(type) {
	case node:
		return nil, items
	case []node:
		return items, asNode(n.AdditionalItems)
	}
	return n.PrefixItems, n.Items2020
}

// nothing is the schema that no value fits.
var nothing = &jsonschema.Schema{Bool: new(false)}

// asNode reads a keyword that is absent, a boolean or a schema. Nil allows anything.
func asNode(keyword any) node {
	if keyword == false {
		return nothing
	}
	n, _ := keyword.(node)
	return n
}

func present(nodes ...node) []node {
	return slices.DeleteFunc(nodes, func(n node) bool { return n == nil })
}

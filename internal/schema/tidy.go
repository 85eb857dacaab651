package schema

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/schema/tree"
)

// The keywords that hold subschemas: directly or in a list, and by name.
var (
	holdsSchemas = []string{
		"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties",
		"unevaluatedProperties", "propertyNames", "allOf", "anyOf", "oneOf", "not", "if", "then", "else",
	}
	namesSchemas = []string{"properties", "patternProperties", "dependencies", "dependentSchemas", "definitions", "$defs"}
)

// tidied copies a schema without the slips that generators and authors commonly make, none of which
// bears on what fits: malformed annotations, a dialect named midway, ids that no reference uses,
// unset keywords written as null, and repeated names. It also reads draft 3's `required: true`, and
// types as some SDKs spell them. Every subschema stays at its pointer.
func tidied(document *tree.Value) *tree.Value {
	t := tidier{
		drop:         []string{"title", "description", "examples", "$comment", "$schema"},
		liftRequired: !uses(document, []string{"extends", "disallow", "divisibleBy"}), // the rest of draft 3
	}
	if onlyPointers(document) {
		t.drop = append(t.drop, "id", "$id")
	}
	out := t.schema(document)
	if dialect := document.Get("$schema"); dialect != nil {
		out.Set("$schema", dialect)
	}
	return out
}

func onlyPointers(v *tree.Value) bool {
	if ref := v.Get("$ref"); ref != nil && ref.Kind == tree.String && ref.Text != "#" && !strings.HasPrefix(ref.Text, "#/") {
		return false
	}
	return !slices.ContainsFunc(v.Items, func(item *tree.Value) bool { return !onlyPointers(item) })
}

type tidier struct {
	drop         []string
	liftRequired bool
}

func (t tidier) schema(v *tree.Value) *tree.Value {
	if v.Kind != tree.Object {
		return t.each(v)
	}
	out := tree.NewObject()
	for i, key := range v.Keys {
		switch item := v.Items[i]; {
		case slices.Contains(t.drop, key), t.liftRequired && key == "required" && item.Kind == tree.Bool:
		case item.Kind == tree.Null && key != "const" && key != "default":
		case key == "type":
			out.Set(key, tidyTypes(item))
		case key == "required" && texts(item) != nil:
			out.Set(key, stringList(unique(texts(item))))
		case slices.Contains(holdsSchemas, key):
			out.Set(key, t.schema(item))
		case slices.Contains(namesSchemas, key):
			out.Set(key, t.each(item))
		default:
			out.Set(key, item)
		}
	}
	if lifted := markedRequired(v.Get("properties")); t.liftRequired && lifted != nil {
		out.Set("required", stringList(unique(append(lifted, texts(out.Get("required"))...))))
	}
	return out
}

// tidyTypes reads Gemini's "STRING", and the "integer, string" that Ollama's Python package makes of a union.
func tidyTypes(v *tree.Value) *tree.Value {
	names := texts(v)
	if v.Kind == tree.String {
		names = strings.Split(v.Text, ",")
	}
	if names == nil {
		return v
	}
	for i, name := range names {
		names[i] = strings.ToLower(strings.TrimSpace(name))
	}
	return stringList(unique(names))
}

// texts returns the strings of a list that holds nothing else, or nil.
func texts(list *tree.Value) (all []string) {
	if list == nil || list.Kind != tree.Array {
		return nil
	}
	for _, item := range list.Items {
		if item.Kind != tree.String {
			return nil
		}
		all = append(all, item.Text)
	}
	return all
}

// each tidies the items of a list or the members of a map.
func (t tidier) each(v *tree.Value) *tree.Value {
	out := &tree.Value{Kind: v.Kind, Text: v.Text}
	for i, item := range v.Items {
		if v.Kind == tree.Object {
			out.Set(v.Keys[i], t.schema(item))
		} else {
			out.Items = append(out.Items, t.schema(item))
		}
	}
	return out
}

func markedRequired(properties *tree.Value) (names []string) {
	if properties == nil {
		return nil
	}
	for i, name := range properties.Keys {
		if mark := properties.Items[i].Get("required"); mark != nil && mark.Kind == tree.Bool && mark.Text == "true" {
			names = append(names, name)
		}
	}
	return names
}

// clampCounts mends counts past 63 bits, which the compiler wraps around.
func clampCounts(n node, source *tree.Value) {
	for keyword, count := range map[string]*int{
		"minLength": n.MinLength, "maxLength": n.MaxLength, "minItems": n.MinItems, "maxItems": n.MaxItems,
		"minProperties": n.MinProperties, "maxProperties": n.MaxProperties,
	} {
		if written := source.Get(keyword); count != nil && written != nil {
			if size, _ := strconv.ParseFloat(written.Text, 64); size > math.MaxInt32 {
				*count = math.MaxInt32
			}
		}
	}
}

package form

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/lazy"
	"tandem/internal/schema"
	"tandem/internal/wording"
)

// A field is a property, with what its schema says of the kind of value.
type field struct {
	schema.Field
	kind     string // its one JSON type besides null, if it has just one
	format   string
	labels   []json.RawMessage
	nullable bool
	inList   bool
	fallback json.RawMessage // its default
	item     *field          // of an array, under the array's name
	members  []field         // of an object
}

func newField(declared schema.Field) field {
	own, nullable := unwrapped(declared.Schema)
	x := field{Field: declared, labels: enumOf(own.JSON()), format: textOf(own.Get("format")), fallback: own.Get("default")}
	var types []string
	if json.Unmarshal(own.Get("type"), &types) != nil {
		types = []string{textOf(own.Get("type"))}
	}
	if only := own.Get("const"); only != nil {
		x.labels = []json.RawMessage{only}
	}
	x.nullable = nullable || slices.Contains(types, "null") || slices.ContainsFunc(x.labels, isNull)
	if types = slices.DeleteFunc(types, func(t string) bool { return t == "null" }); len(types) == 1 && x.labels == nil {
		x.kind = types[0]
	}
	switch x.kind {
	case "boolean":
		x.labels = []json.RawMessage{jsonobj.Encode(true), jsonobj.Encode(false)}
	case "array":
		item := newField(schema.Field{Name: x.Name, Description: x.Description, Required: x.Required, Schema: own.Get("items")})
		x.item = &item
	case "object":
		x.members = membersOf(own)
	}
	return x
}

// unwrapped sees through "this or null", which is how many generators spell an optional value.
func unwrapped(fieldSchema json.RawMessage) (own jsonobj.Object, nullable bool) {
	own, _ = jsonobj.Parse(fieldSchema)
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		var branches []json.RawMessage
		if json.Unmarshal(own.Get(keyword), &branches) != nil {
			continue
		}
		count := len(branches)
		branches = slices.DeleteFunc(branches, func(branch json.RawMessage) bool {
			keywords, _ := jsonobj.Parse(branch)
			return textOf(keywords.Get("type")) == "null"
		})
		if len(branches) == 1 {
			inner, innerNullable := unwrapped(branches[0])
			return slices.Concat(inner, own), innerNullable || count > 1
		}
	}
	return own, false
}

func membersOf(object jsonobj.Object) (members []field) {
	var required []string
	_ = json.Unmarshal(object.Get("required"), &required) // with none listed, none is required
	declared, _ := jsonobj.Parse(object.Get("properties"))
	for _, m := range declared {
		own, _ := jsonobj.Parse(m.Value)
		members = append(members, newField(schema.Field{
			Name: m.Key, Description: textOf(own.Get("description")), Required: slices.Contains(required, m.Key), Schema: m.Value,
		}))
	}
	return members
}

func enumOf(fieldSchema json.RawMessage) (values []json.RawMessage) {
	own, _ := jsonobj.Parse(fieldSchema)
	if json.Unmarshal(own.Get("enum"), &values) != nil {
		return nil
	}
	return values
}

// textOf is empty unless the value is a string.
func textOf(value json.RawMessage) (text string) {
	_ = json.Unmarshal(value, &text)
	return text
}

func (x field) isLabel() bool { return len(x.labels) > 0 }

func (x field) numeric() bool { return x.kind == "number" || x.kind == "integer" }

// chooses and copies say what kinds of reading the field takes, at any depth.
func (x field) chooses() bool { return x.isLabel() || slices.ContainsFunc(x.inner(), field.chooses) }

func (x field) copies() bool {
	return !x.isLabel() && (len(x.inner()) == 0 || slices.ContainsFunc(x.inner(), field.copies))
}

func (x field) inner() []field {
	if x.item != nil {
		return []field{*x.item}
	}
	return x.members
}

// anyItem returns the field for an item of the array, also where the schema says nothing of them.
func (x field) anyItem() field {
	item := field{Field: x.Field}
	if x.item != nil {
		item = *x.item
	}
	item.inList = true
	return item
}

// member returns the field for a key of the object, which is the object's own if the key is not declared.
func (x field) member(key string) field {
	if i := slices.IndexFunc(x.members, func(m field) bool { return m.Name == key }); i >= 0 {
		return x.members[i]
	}
	return field{Field: x.Field}
}

// spoken is the name as a task would have it.
func (x field) spoken() string { return wording.Spoken(x.Name) }

func (x field) describe() string {
	parts := []string{}
	if x.Description != "" {
		parts = append(parts, x.Description)
	}
	switch {
	case x.isLabel():
		parts = append(parts, "one of "+string(jsonobj.Encode(x.labels)))
	case x.item != nil && x.item.isLabel():
		parts = append(parts, "any of "+string(jsonobj.Encode(x.item.labels)))
	}
	if len(parts) == 0 {
		return x.Name
	}
	return x.Name + ": " + strings.Join(parts, ", ")
}

// spokenLabel is a label as a task would have it.
func spokenLabel(label json.RawMessage) string {
	if text := textOf(label); text != "" {
		return strings.ReplaceAll(text, "_", " ")
	}
	return string(label)
}

var defaultInWords = lazy.Regexp(`(?i)\bdefaults?(?: value)?(?: is| to|:)? +['"]?([\w.-]*\w)(?:['".,;)]*(?:\s|$))`)

// describedDefault is the default where a tool gives it in words alone, as in "Defaults to 10."
func (x field) describedDefault() string {
	if m := defaultInWords().FindStringSubmatch(x.Description); m != nil {
		return m[1]
	}
	return ""
}

// isDefault goes by the schema, then by the description. A flag is off unless either says otherwise.
func (x field) isDefault(value json.RawMessage) bool {
	if x.fallback != nil && !isNull(x.fallback) {
		return jsonobj.Equal(x.fallback, value)
	}
	return strings.EqualFold(cmp.Or(x.describedDefault(), "false"), strings.Trim(string(value), `"`))
}

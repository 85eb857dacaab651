// Package plan turns a caller's schema into the fields to be read, and says what each one's name and
// description tell of its value. A plan is read-only once made.
package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/schema"
	"tandem/internal/schema/tree"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/internal/label"
)

// mostFields bounds a plan, nested fields included.
const mostFields = 120

const deepest = 6

// A Way is how a field gets its value.
type Way int

// The ways.
const (
	Copied  Way = iota // it stands in the text
	Chosen             // it is one of the schema's labels
	Fixed              // the schema allows one value
	Written            // a model must compose it, or the schema does not say what it holds
	Object
	List
)

// A Field is one place in the value. The whole value is a field with no name.
type Field struct {
	Name, Description string
	Pointer           string // in a list, that of the list
	Way               Way
	Required          bool
	InList            bool
	Schema            *schema.Schema

	Fields []*Field        // of an Object
	Item   *Field          // of a List
	Labels label.Set       // of a Chosen field
	Value  json.RawMessage // of a Fixed field

	Numeric   bool // the value is a JSON number
	Date      bool // the value is an ISO date
	Patterned bool
	Meaning
}

// Nullable reports whether the field may be null.
func (f *Field) Nullable() bool { return f.Schema.Validate(jsonobj.Null) == nil }

// Title names the field for people.
func (f *Field) Title() string {
	if f.Pointer == "" {
		return "the value"
	}
	return strings.NewReplacer("/", ".", "~1", "/", "~0", "~").Replace(f.Pointer[1:])
}

// Leaves returns the fields under f that are not objects, in order.
func (f *Field) Leaves() (leaves []*Field) {
	if f.Way != Object {
		return []*Field{f}
	}
	for _, member := range f.Fields {
		leaves = append(leaves, member.Leaves()...)
	}
	return leaves
}

// Escape returns a key as a step of a JSON Pointer.
func Escape(key string) string { return "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(key) }

// Make returns the plan of a schema. The instruction may say what its labels mean.
func Make(raw json.RawMessage, instruction string) (*Field, error) {
	root := &Field{Required: true}
	m := maker{instruction: instruction}
	return root, m.fill(root, raw, nil, 0)
}

type maker struct {
	instruction string
	count       int
}

// fill completes a field from its schema. Owners are the names of the objects around it.
func (m *maker) fill(f *Field, raw json.RawMessage, owners []string, depth int) (err error) {
	if m.count++; m.count > mostFields+1 {
		return fmt.Errorf("the schema has more than %d fields; split it", mostFields)
	}
	if f.Schema, err = schema.Compile(raw); err != nil {
		return fmt.Errorf("%s: %w", f.Title(), err)
	}
	node, err := tree.Parse(f.Schema.Raw())
	if err != nil {
		return err
	}
	if f.Description == "" {
		f.Description = text(keyword(node, "description"))
	}
	shape, members := f.Schema.Shape(), f.Schema.Fields()
	labels, isLabel := label.Of(f.Name, raw, m.instruction)
	switch {
	case node.Get("const") != nil:
		f.Way, f.Value = Fixed, node.Get("const").JSON()
	case isLabel && len(labels.Labels) == 1 && !labels.Many && f.Required:
		f.Way, f.Value = Fixed, labels.Labels[0].Value
	case isLabel:
		f.Way, f.Labels = Chosen, labels
	case depth == deepest && (shape.Expects(tree.Object) || shape.Expects(tree.Array)):
		f.Way = Written
	case len(members) > 0 && shape.Expects(tree.Object):
		return m.fillObject(f, members, owners, depth)
	case shape.Expects(tree.Array) && (keyword(node, "items") != nil || !shape.Expects(tree.String)):
		return m.fillList(f, node, owners, depth)
	case shape.Expects(tree.String), shape.Expects(tree.Number):
		f.fillScalar(node, owners)
	default:
		f.Way = Written
	}
	return nil
}

func (m *maker) fillObject(f *Field, members []schema.Field, owners []string, depth int) error {
	f.Way = Object
	if f.Name != "" {
		owners = append(slices.Clip(owners), f.Name)
	}
	for _, member := range members {
		child := &Field{Name: member.Name, Description: member.Description, Required: member.Required, InList: f.InList, Pointer: f.Pointer + Escape(member.Name)}
		if err := m.fill(child, member.Schema, owners, depth+1); err != nil {
			return err
		}
		f.Fields = append(f.Fields, child)
	}
	return nil
}

func (m *maker) fillList(f *Field, node *tree.Value, owners []string, depth int) error {
	items := keyword(node, "items")
	if items == nil {
		items = tree.NewObject()
	}
	if items.Kind != tree.Object || keyword(node, "prefixItems") != nil {
		f.Way = Written
		return nil
	}
	f.Way, f.Item = List, &Field{Name: f.Name, Description: f.Description, Pointer: f.Pointer, Required: true, InList: true}
	raw := items.JSON()
	if strings.Contains(string(raw), `"$ref"`) { // only at the root, where references are not yet written out
		if raw = itemsWrittenOut(node, items); raw == nil {
			f.Way = Written
			return nil
		}
	}
	if err := m.fill(f.Item, raw, owners, depth+1); err != nil {
		return err
	}
	if slices.ContainsFunc(f.Item.Leaves(), func(leaf *Field) bool { return leaf.Way == Written }) {
		f.Way = Written
	}
	return nil
}

// itemsWrittenOut has the schema package follow the references of a list's items, by making them a property.
func itemsWrittenOut(list, items *tree.Value) json.RawMessage {
	holder := tree.NewObject().Set("properties", tree.NewObject().Set("item", items))
	for _, key := range []string{"$schema", "$id", "id", "$defs", "definitions"} {
		if v := list.Get(key); v != nil {
			holder.Set(key, v)
		}
	}
	compiled, err := schema.Compile(holder.JSON())
	if err != nil {
		return nil
	}
	return compiled.Fields()[0].Schema
}

func (f *Field) fillScalar(node *tree.Value, owners []string) {
	f.Meaning = meaningOf(f.Name, f.Description, owners)
	f.Patterned = keyword(node, "pattern") != nil
	f.Numeric = !f.Schema.Shape().Expects(tree.String) || keyword(node, "type") != nil && f.Schema.Shape().Expects(tree.Number) && f.Kind == mention.Number
	switch format := text(keyword(node, "format")); {
	case f.Numeric:
		if f.Kind != mention.ID {
			f.Kind = mention.Number
		}
	case format == "email":
		f.Kind = mention.Email
	case format == "uri", format == "url":
		f.Kind = mention.URL
	case format == "date", f.Kind == mention.Time && isoDate().MatchString(f.Description):
		f.Kind, f.Date, f.Reworded = mention.Time, true, false
	case format == "date-time", format == "time", format == "duration", f.Composed:
		f.Way = Written
	case f.Patterned && f.Kind == mention.Phrase, format == "uuid", format == "ipv4":
		f.Kind = mention.ID
	}
}

// keyword looks in a schema, and then in those that it is made of.
func keyword(node *tree.Value, key string) *tree.Value {
	if v := node.Get(key); v != nil {
		return v
	}
	for _, combiner := range []string{"allOf", "anyOf", "oneOf"} {
		if parts := node.Get(combiner); parts != nil {
			for _, part := range parts.Items {
				if v := keyword(part, key); v != nil {
					return v
				}
			}
		}
	}
	return nil
}

func text(v *tree.Value) string {
	if v == nil {
		return ""
	}
	return v.Text
}

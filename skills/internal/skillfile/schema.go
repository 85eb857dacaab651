package skillfile

import (
	"bytes"
	"slices"
	"strings"

	"tandem/internal/schema"
	"tandem/skills/internal/formula"
)

// The keywords of every JSON Schema draft, by what they hold.
var (
	holdSchemas = strings.Fields(`items prefixItems additionalItems unevaluatedItems contains additionalProperties
		unevaluatedProperties propertyNames allOf anyOf oneOf not if then else contentSchema`)
	holdNamedSchemas = strings.Fields(`properties patternProperties dependentSchemas dependencies $defs definitions`)
	holdData         = strings.Fields(`type enum const default description title examples example required format pattern
		minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems uniqueItems
		minContains maxContains minProperties maxProperties dependentRequired contentEncoding contentMediaType
		deprecated readOnly writeOnly $schema $id id $ref $anchor $dynamicRef $dynamicAnchor $recursiveRef
		$recursiveAnchor $vocabulary $comment`)
	keywords = slices.Concat(holdData, holdSchemas, holdNamedSchemas)
)

func (r *reader) schema(n *node) {
	if !r.isMapping(n) {
		return
	}
	before := len(r.mistakes)
	r.keywords(n)
	if kind := n.get("type"); kind != nil && kind.text != "object" {
		r.fail(kind, "a form is an object: write `type: object`, with each field under properties")
	}
	if len(r.mistakes) > before {
		return
	}
	r.file.Schema = n.json()
	form, err := schema.Compile(r.file.Schema)
	if err != nil {
		r.fail(culprit(n), "%v", err)
		return
	}
	r.form = form
	extra := n.get("additionalProperties")
	r.file.Open = extra != nil && extra.text != "false" || n.get("patternProperties") != nil
	r.fields(n)
}

// keywords refuses unknown keys. JSON Schema would ignore them, and a misspelt limit with them.
func (r *reader) keywords(n *node) {
	if n.kind == mapping {
		own := slices.DeleteFunc(slices.Clone(n.members), func(m *node) bool { return strings.HasPrefix(m.key, "x-") })
		r.only(&node{members: own}, keywords...)
	}
	for _, member := range n.members {
		switch {
		case n.kind == list && member.kind == mapping, slices.Contains(holdSchemas, member.key):
			r.keywords(member)
		case slices.Contains(holdNamedSchemas, member.key):
			for _, named := range member.members {
				r.keywords(named)
			}
		}
	}
}

// culprit narrows a broken schema down to a property that is broken by itself.
func culprit(n *node) *node {
	properties := n.get("properties")
	if properties == nil {
		return n
	}
	for _, property := range properties.members {
		raw := property.json()
		if _, err := schema.Compile(raw); err != nil && !bytes.Contains(raw, []byte(`"$ref":"#`)) {
			return culprit(property)
		}
	}
	return n
}

func (r *reader) fields(n *node) {
	r.file.Defaults = &formula.Object{}
	for _, field := range r.form.Fields() {
		r.file.Fields = append(r.file.Fields, field.Name)
		if fallback := n.get("properties").get(field.Name).get("default"); fallback != nil {
			r.fallback(field, fallback)
		}
	}
	properties, required := n.get("properties"), n.get("required")
	if properties == nil || required == nil || r.file.Open || n.get("allOf") != nil || n.get("$ref") != nil {
		return
	}
	for _, name := range required.members {
		if !slices.ContainsFunc(properties.members, func(p *node) bool { return p.key == name.text }) {
			r.fail(required, "%s is not among the properties: correct the name, or add the field", name.text)
		}
	}
}

func (r *reader) fallback(field schema.Field, n *node) {
	value, err := formula.Decode(n.json())
	if own, broken := schema.Compile(field.Schema); err == nil && broken == nil {
		err = own.Validate(n.json())
	}
	if err != nil {
		r.fail(n, "it does not fit the field %s (%v): correct it", field.Name, err)
	}
	r.file.Defaults.Set(field.Name, value)
}

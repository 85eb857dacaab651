package reply

import (
	"slices"

	"tandem/internal/schema"
	"tandem/internal/schema/tree"
)

// echoes reports whether v repeats the schema, whole or in part, instead of answering it. Validation
// alone cannot tell: an open object with no required field lets its own schema pass.
func echoes(v *tree.Value, s *schema.Schema) bool {
	if v.Kind != tree.Object || len(v.Keys) == 0 {
		return false
	}
	if slices.ContainsFunc(v.Keys, isKeyword) {
		if own, err := tree.Parse(s.Raw()); err == nil && tree.Equal(v, own) {
			return true
		}
	}
	return describesFields(v, s) || describesFields(v.Get("properties"), s) && !declares(s, "properties")
}

func isKeyword(key string) bool {
	switch key {
	case "type", "properties", "enum", "description", "anyOf", "oneOf", "allOf", "$ref", "$schema":
		return true
	}
	return false
}

// describesFields reports whether every member of v is the schema of the field of its name.
func describesFields(v *tree.Value, s *schema.Schema) bool {
	if v == nil || len(v.Keys) == 0 {
		return false
	}
	for _, member := range v.Items {
		if !slices.ContainsFunc(member.Keys, isKeyword) {
			return false
		}
	}
	described := 0
	for _, field := range s.Fields() {
		member := v.Get(field.Name)
		if member == nil {
			continue
		}
		own, _ := tree.Parse(field.Schema)
		if slices.ContainsFunc(member.Keys, func(key string) bool {
			return key == "$ref" || isKeyword(key) && tree.Equal(member.Get(key), own.Get(key))
		}) {
			described++
		}
	}
	return described == len(v.Keys)
}

// Package tree holds JSON values without losing what Go's maps and floats lose: the order of keys
// and the digits of numbers. A value may be read concurrently once it is built.
package tree

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// A Kind is one of JSON's six types.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// A Value is one JSON value.
type Value struct {
	Kind  Kind
	Text  string   // a string's content, or any other scalar as written
	Keys  []string // an object's keys, in order; add to them with Set
	Items []*Value // an array's items, or the value of each key

	index map[string]int // only in objects too large to search
}

const indexFrom = 16

// Str returns a string value.
func Str(s string) *Value { return &Value{Kind: String, Text: s} }

// Int returns a number value.
func Int(n int64) *Value { return &Value{Kind: Number, Text: strconv.FormatInt(n, 10)} }

// List returns an array value.
func List(items ...*Value) *Value { return &Value{Kind: Array, Items: items} }

// NewObject returns an empty object.
func NewObject() *Value { return &Value{Kind: Object} }

func (v *Value) find(key string) int {
	if v.index == nil {
		return slices.Index(v.Keys, key)
	}
	if i, ok := v.index[key]; ok {
		return i
	}
	return -1
}

// Get returns an object's member. It returns nil if there is none, or if v is nil or no object.
func (v *Value) Get(key string) *Value {
	if v == nil {
		return nil
	}
	if i := v.find(key); i >= 0 {
		return v.Items[i]
	}
	return nil
}

// Set replaces or appends an object's member, and returns the object.
func (v *Value) Set(key string, member *Value) *Value {
	if i := v.find(key); i >= 0 {
		v.Items[i] = member
		return v
	}
	v.Keys, v.Items = append(v.Keys, key), append(v.Items, member)
	if len(v.Keys) == indexFrom {
		v.index = map[string]int{}
		for i, k := range v.Keys {
			v.index[k] = i
		}
	} else if v.index != nil {
		v.index[key] = len(v.Keys) - 1
	}
	return v
}

// Equal reports whether two values are the same, whatever their key order and however their
// numbers are written. Nil equals nothing.
func Equal(a, b *Value) bool {
	if a == nil || b == nil || a.Kind != b.Kind || len(a.Items) != len(b.Items) {
		return false
	}
	switch a.Kind {
	case Number:
		return a.Text == b.Text || canonical(a.Text) == canonical(b.Text)
	case Array:
		return slices.EqualFunc(a.Items, b.Items, Equal)
	case Object:
		for i, key := range a.Keys {
			if !Equal(a.Items[i], b.Get(key)) {
				return false
			}
		}
		return true
	default:
		return a.Text == b.Text
	}
}

// canonical spells a number as its significant digits and an exponent.
func canonical(number string) string {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(number), "e")
	power, _ := strconv.Atoi(exponent)
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(mantissa, "-"), ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return "0"
	}
	power += len(digits) - len(significant) - len(fraction)
	if number[0] == '-' {
		significant = "-" + significant
	}
	return significant + "e" + strconv.Itoa(power)
}

// Any returns the value as encoding/json would decode it with UseNumber.
func (v *Value) Any() any {
	switch v.Kind {
	case Bool:
		return v.Text == "true"
	case Number:
		return json.Number(v.Text)
	case String:
		return v.Text
	case Array:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = item.Any()
		}
		return items
	case Object:
		members := make(map[string]any, len(v.Keys))
		for i, key := range v.Keys {
			members[key] = v.Items[i].Any()
		}
		return members
	default:
		return nil
	}
}

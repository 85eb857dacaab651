// Package jsonobj builds and takes apart JSON objects with their key order kept, since models fill
// a form in the order of its schema.
package jsonobj

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"slices"

	"tandem/internal/schema/tree"
)

// A Member is one key of an object, with its value as JSON.
type Member struct {
	Key   string
	Value json.RawMessage
}

// An Object is a JSON object in order.
type Object []Member

// Null is JSON's null.
var Null = json.RawMessage("null")

// Parse returns the members of raw, and whether it is an object.
func Parse(raw json.RawMessage) (Object, bool) {
	d := json.NewDecoder(bytes.NewReader(raw))
	if open, err := d.Token(); err != nil || open != json.Delim('{') {
		return nil, false
	}
	object := Object{}
	for d.More() {
		token, err := d.Token()
		key, isKey := token.(string)
		var value json.RawMessage
		if err != nil || !isKey || d.Decode(&value) != nil {
			return nil, false
		}
		object = append(object, Member{key, value})
	}
	return object, true
}

// Get returns the value of a key, or nil.
func (o Object) Get(key string) json.RawMessage {
	for _, m := range o {
		if m.Key == key {
			return m.Value
		}
	}
	return nil
}

// With returns a copy in which the key has the value.
func (o Object) With(key string, value json.RawMessage) Object {
	changed := slices.Clone(o)
	if i := slices.IndexFunc(o, func(m Member) bool { return m.Key == key }); i >= 0 {
		changed[i].Value = value
		return changed
	}
	return append(changed, Member{key, value})
}

// JSON encodes the object.
func (o Object) JSON() json.RawMessage {
	out := []byte{'{'}
	for i, m := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, Encode(m.Key)...), ':'), m.Value...)
	}
	return append(out, '}')
}

// Encode returns v as JSON with its text unescaped. It panics on a value that has no JSON.
func Encode(v any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(fmt.Sprintf("encode %T: %v", v, err))
	}
	return bytes.TrimSpace(out.Bytes())
}

// Enum returns the schema that admits just these values.
func Enum[T any](values ...T) json.RawMessage {
	return Object{{"enum", Encode(values)}}.JSON()
}

// Schema returns the schema of an object that has all of these fields and no other.
func Schema(fields Object) json.RawMessage {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Key
	}
	return Object{
		{"type", Encode("object")},
		{"properties", fields.JSON()},
		{"required", Encode(names)},
		{"additionalProperties", Encode(false)},
	}.JSON()
}

// Equal reports whether two JSON values are the same, whatever their key order and however their
// numbers are spelled.
func Equal(a, b json.RawMessage) bool {
	x, errX := tree.Parse(a)
	y, errY := tree.Parse(b)
	return errX == nil && errY == nil && tree.Equal(x, y)
}

// Number returns the exact value of raw, if it is a number of a sane size.
func Number(raw json.RawMessage) (*big.Rat, bool) {
	if !saneNumber.Match(raw) {
		return nil, false
	}
	return new(big.Rat).SetString(string(raw))
}

var saneNumber = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d{1,3})?$`)

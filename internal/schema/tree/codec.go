package tree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Limits that keep recursion and exact arithmetic cheap.
const (
	MaxDepth          = 128
	maxNumberLength   = 100_000
	maxExponentDigits = 4
)

// Parse reads exactly one strict JSON value. A key with two different values is an error.
func Parse(raw []byte) (*Value, error) {
	if !json.Valid(raw) {
		return nil, json.Unmarshal(raw, new(json.RawMessage)) // only for its message
	}
	d := json.NewDecoder(bytes.NewReader(raw))
	d.UseNumber()
	return decode(d, 0)
}

func decode(d *json.Decoder, depth int) (*Value, error) {
	token, err := d.Token()
	if err != nil {
		return nil, err
	}
	switch t := token.(type) {
	case json.Delim:
		if depth == MaxDepth {
			return nil, fmt.Errorf("it is nested more than %d deep: flatten it", MaxDepth)
		}
		if t == '{' {
			return decodeMembers(d, NewObject(), depth+1)
		}
		return decodeMembers(d, List(), depth+1)
	case string:
		return Str(t), nil
	case json.Number:
		return &Value{Kind: Number, Text: t.String()}, checkNumber(t.String())
	case bool:
		return &Value{Kind: Bool, Text: fmt.Sprint(t)}, nil
	default:
		return &Value{Kind: Null, Text: "null"}, nil
	}
}

func decodeMembers(d *json.Decoder, into *Value, depth int) (*Value, error) {
	for d.More() {
		member, err := decode(d, depth)
		if err != nil {
			return nil, err
		}
		if into.Kind == Array {
			into.Items = append(into.Items, member)
			continue
		}
		key := member.Text
		if member, err = decode(d, depth); err != nil {
			return nil, err
		}
		if earlier := into.Get(key); earlier != nil && !Equal(earlier, member) {
			return nil, fmt.Errorf("the key %.60q has two values", key)
		}
		into.Set(key, member)
	}
	_, err := d.Token()
	return into, err
}

func checkNumber(number string) error {
	if len(number) > maxNumberLength {
		return fmt.Errorf("a number has more than %d digits", maxNumberLength)
	}
	if e := strings.IndexAny(number, "eE"); e >= 0 && len(strings.TrimLeft(number[e+1:], "+-0")) > maxExponentDigits {
		return errors.New("a number's exponent is beyond 9999")
	}
	return nil
}

// JSON returns the value as compact JSON.
func (v *Value) JSON() json.RawMessage { return v.appendTo(nil) }

func (v *Value) appendTo(b []byte) []byte {
	switch v.Kind {
	case String:
		return AppendString(b, v.Text)
	case Array, Object:
		brackets := "[]"
		if v.Kind == Object {
			brackets = "{}"
		}
		b = append(b, brackets[0])
		for i, item := range v.Items {
			if i > 0 {
				b = append(b, ',')
			}
			if v.Kind == Object {
				b = append(AppendString(b, v.Keys[i]), ':')
			}
			b = item.appendTo(b)
		}
		return append(b, brackets[1])
	default:
		return append(b, v.Text...)
	}
}

// AppendString appends s as a JSON string. Like encoding/json it replaces bytes that are not UTF-8,
// and escapes what some readers of streams take for the end of a line.
func AppendString(b []byte, s string) []byte {
	const hex = "0123456789abcdef"
	b = append(b, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r == '\n':
			b = append(b, '\\', 'n')
		case r == '\t':
			b = append(b, '\\', 't')
		case r < ' ' || r == '\u0085' || r == '\u2028' || r == '\u2029':
			b = append(b, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return append(b, '"')
}

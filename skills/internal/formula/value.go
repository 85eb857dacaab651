package formula

import (
	"bytes"
	"encoding/json"
	"math/big"
	"strconv"
	"strings"

	"tandem/skills/internal/fault"
)

// A value is nil, a bool, a string, a *big.Rat, a []any or an *Object. None is changed once built.

// MaxBytes is the most that a result may take as JSON.
const MaxBytes = 1 << 20

// An Object is a JSON object that keeps the order of its keys. The zero value is empty.
type Object struct {
	keys     []string
	values   map[string]any
	declared []string
}

// Keys returns the keys in order.
func (o *Object) Keys() []string { return o.keys }

// Get returns a key's value, or nil if there is none.
func (o *Object) Get(key string) any { return o.values[key] }

// Has reports whether the key is present.
func (o *Object) Has(key string) bool {
	_, ok := o.values[key]
	return ok
}

// Set adds a key at the end, or replaces its value in place.
func (o *Object) Set(key string, value any) {
	if o.values == nil {
		o.values = map[string]any{}
	}
	if !o.Has(key) {
		o.keys = append(o.keys, key)
	}
	o.values[key] = value
}

// Declare names the keys that the object may have. Those that it lacks read as null, where any
// other missing key is an error.
func (o *Object) Declare(keys []string) { o.declared = keys }

// Declared returns the keys given to Declare.
func (o *Object) Declared() []string { return o.declared }

// Decode reads one JSON value, keeping every digit.
func Decode(data []byte) (any, error) {
	if !json.Valid(data) { // this also bounds the depth
		return nil, fault.New(fault.Failed, "the text is not valid JSON")
	}
	d := decoder{Decoder: json.NewDecoder(bytes.NewReader(data))}
	d.UseNumber()
	return d.value()
}

type decoder struct {
	*json.Decoder
	spent int // a short number such as 1e9999 is a long fraction
}

func (d *decoder) value() (any, error) {
	token, err := d.Token()
	if err != nil {
		return nil, err
	}
	switch token {
	case json.Delim('['):
		return d.list()
	case json.Delim('{'):
		return d.object()
	}
	written, ok := token.(json.Number)
	if !ok {
		return token, nil
	}
	number, err := parseNumber(string(written))
	if err != nil {
		return nil, err
	}
	if d.spent += size(number); d.spent > maxMemory {
		return nil, errMemory
	}
	return number, nil
}

func (d *decoder) list() (any, error) {
	list := []any{}
	for d.More() {
		item, err := d.value()
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	_, err := d.Token()
	return list, err
}

func (d *decoder) object() (any, error) {
	object := &Object{}
	for d.More() {
		key, err := d.Token()
		if err != nil {
			return nil, err
		}
		value, err := d.value()
		if err != nil {
			return nil, err
		}
		object.Set(key.(string), value)
	}
	_, err := d.Token()
	return object, err
}

// An Encoding is a value as JSON.
type Encoding struct {
	JSON    json.RawMessage
	Rounded *big.Rat // the first number that has no finite decimal, or nil
}

// Encode writes a value as JSON of at most MaxBytes.
func Encode(value any) (Encoding, error) {
	var e encoder
	e.write(value, 0)
	if e.full() {
		return Encoding{}, fault.New(fault.TooLarge, "the value is larger than 1 MiB, or nested too deeply: ask for less")
	}
	return Encoding{JSON: e.Bytes(), Rounded: e.rounded}, nil
}

// Text returns a string as it is, and any other value as JSON.
func Text(value any) (string, error) {
	if text, ok := value.(string); ok {
		return text, nil
	}
	encoded, err := Encode(value)
	return string(encoded.JSON), err
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	var quoted strings.Builder
	e := json.NewEncoder(&quoted)
	e.SetEscapeHTML(false)
	_ = e.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

const maxDepth = 1000

type encoder struct {
	bytes.Buffer
	rounded *big.Rat
	tooDeep bool
}

func (e *encoder) full() bool { return e.tooDeep || e.Len() > MaxBytes }

func (e *encoder) write(value any, depth int) {
	if e.tooDeep = e.tooDeep || depth > maxDepth; e.full() {
		return
	}
	switch v := value.(type) {
	case nil:
		e.WriteString("null")
	case bool:
		e.WriteString(strconv.FormatBool(v))
	case string:
		e.WriteString(Quote(v))
	case *big.Rat:
		text, exact := decimal(v)
		if !exact && e.rounded == nil {
			e.rounded = v
		}
		e.WriteString(text)
	case []any:
		e.members('[', ']', len(v), func(i int) { e.write(v[i], depth+1) })
	case *Object:
		e.members('{', '}', len(v.keys), func(i int) {
			e.WriteString(Quote(v.keys[i]) + ":")
			e.write(v.values[v.keys[i]], depth+1)
		})
	}
}

func (e *encoder) members(open, shut byte, count int, write func(i int)) {
	e.WriteByte(open)
	for i := 0; i < count && !e.full(); i++ {
		if i > 0 {
			e.WriteByte(',')
		}
		write(i)
	}
	e.WriteByte(shut)
}

// kind names a value's type for messages.
func kind(value any) string {
	switch value.(type) {
	case bool:
		return "true or false"
	case string:
		return "text"
	case *big.Rat:
		return "a number"
	case []any:
		return "a list"
	case *Object:
		return "an object"
	}
	return "null"
}

// size estimates the bytes that a value holds, apart from its members.
func size(value any) int {
	switch v := value.(type) {
	case string:
		return len(v)
	case *big.Rat:
		return 64 + bitLen(v)/8
	case []any:
		return 16 * len(v)
	case *Object:
		return 64 * len(v.keys)
	}
	return 0
}

// Package schema compiles JSON Schemas, validates values against them, and filters them for
// constrained decoding.
//
// It reads drafts 4 to 2020-12 and asserts formats. A $ref never leaves the schema's own document.
// Schemas may come from strangers, so every operation is bounded: a schema has at most 1 MiB and
// 20,000 subschemas, a value at most 16 MiB, and both nest at most 128 deep. A check that would take
// too long is an error, never a pass.
package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"tandem/internal/schema/tree"
)

const (
	maxSchemaBytes = 1 << 20
	maxSubschemas  = 20_000
	maxPathBytes   = 32 << 20
	maxValueBytes  = 16 << 20
)

// A node is one compiled subschema.
type node = *jsonschema.Schema

// A Schema is a compiled JSON Schema. Its methods may be called concurrently.
type Schema struct {
	raw    json.RawMessage
	root   node
	source map[node]*tree.Value // what each node was compiled from, for the order that maps lose
	shape  Shape
	fields func() []Field

	mu    sync.Mutex // held for a whole validation, which spends the meter
	meter meter
}

// Compile reads a schema. One that names no known draft, or breaks the rules of the one it names,
// is read as the newest draft in which it is sound.
func Compile(raw json.RawMessage) (*Schema, error) {
	if len(raw) > maxSchemaBytes {
		return nil, fmt.Errorf("the schema has %d bytes, and the limit is %d: remove what is not needed", len(raw), maxSchemaBytes)
	}
	if len(raw) < largeBytes {
		return compile(raw)
	}
	return large.Get(string(raw), func() (*Schema, error) { return compile(raw) })
}

func compile(raw json.RawMessage) (*Schema, error) {
	raw = bytes.Clone(bytes.TrimPrefix(raw, []byte("\ufeff")))
	document, err := tree.Parse(raw)
	if err != nil {
		return nil, fmt.Errorf("the schema is not usable JSON: %w", err)
	}
	if document.Kind != tree.Object && document.Kind != tree.Bool {
		return nil, errors.New(`the schema must be a JSON object, such as {"type":"string"}`)
	}
	switch parts, pathBytes := countParts(document, 0); {
	case parts > maxSubschemas:
		return nil, fmt.Errorf("the schema has more than %d parts: remove what is not needed", maxSubschemas)
	case pathBytes > maxPathBytes:
		return nil, fmt.Errorf("the paths to the schema's parts have more than %d MiB together: shorten the names that many parts stand under", maxPathBytes>>20)
	}
	s := &Schema{raw: raw, source: map[node]*tree.Value{}}
	if s.root, err = compileAnyDraft(document, &s.meter); err != nil {
		s.root, err = compileAnyDraft(tidied(document), &s.meter)
	}
	if err != nil {
		return nil, err
	}
	s.adopt(s.root, document)
	s.shape = s.shapeOf([]node{s.root})
	s.fields = sync.OnceValue(s.listFields)
	return s, nil
}

// countParts counts what may be a subschema. The compiler's time grows with the square of those,
// and it keeps several copies of the path to each.
func countParts(v *tree.Value, path int64) (parts int, pathBytes int64) {
	if v.Kind == tree.Object || v.Kind == tree.Bool {
		parts, pathBytes = 1, path
	}
	for i, item := range v.Items {
		step := len("/0")
		if v.Kind == tree.Object {
			step = len("/") + len(v.Keys[i])
		}
		within, bytesWithin := countParts(item, path+int64(step))
		parts, pathBytes = parts+within, pathBytes+bytesWithin
	}
	return parts, pathBytes
}

// Raw returns the schema as it was given. The caller must not change it.
func (s *Schema) Raw() json.RawMessage { return s.raw }

// Validate checks a value against the whole schema. Its error names the first few failing paths and
// what belongs at each, briefly enough to show a small model.
func (s *Schema) Validate(value json.RawMessage) error {
	if len(value) > maxValueBytes {
		return fmt.Errorf("the value has %d bytes, and the limit is %d", len(value), maxValueBytes)
	}
	parsed, err := tree.Parse(value)
	if err != nil {
		return fmt.Errorf("the value is not usable JSON: %w", err)
	}
	err = s.check(parsed.Any(), len(value))
	if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return errors.New(s.explain(failure, parsed))
	}
	return err
}

package schema

import (
	"encoding/json"

	"tandem/internal/memo"
)

// Tasks bring schemas of their own, so only so many small ones are kept.
var shared = memo.Table[*Schema]{Most: 64, Longest: 4 << 10}

// A large schema takes seconds to compile, and every step of a call or a task needs it.
var large = memo.Table[*Schema]{Most: 2, Longest: maxSchemaBytes}

const largeBytes = 16 << 10

// Shared is Compile for a schema that comes with task after task, such as a skill's. Callers with
// the same text may get the same Schema.
func Shared(raw json.RawMessage) (*Schema, error) {
	return shared.Get(string(raw), func() (*Schema, error) { return Compile(raw) })
}

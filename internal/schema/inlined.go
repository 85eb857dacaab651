package schema

import (
	"encoding/json"

	"tandem/internal/schema/tree"
)

// Inlined returns the whole schema with its references written out, as Field.Schema is.
func (s *Schema) Inlined() json.RawMessage {
	compiled := make(map[*tree.Value]node, len(s.source))
	for n, source := range s.source {
		compiled[source] = n
	}
	w := inliner{schema: s, compiled: compiled, open: map[node]bool{s.root: true}, left: maxSubschemas / 2}
	return w.inline(s.source[s.root]).JSON()
}

package workers

import (
	"encoding/json"
	"sync"

	"tandem/internal/schema"
)

// Tasks bring schemas of their own, so only so many small ones are kept.
const (
	mostCompiled      = 64
	mostCompiledBytes = 4 << 10
)

var compiled = struct {
	sync.Mutex
	byText map[string]*schema.Schema
}{byText: map[string]*schema.Schema{}}

// compile remembers schemas, since the same few come with every task.
func compile(raw json.RawMessage) (*schema.Schema, error) {
	if len(raw) > mostCompiledBytes {
		return schema.Compile(raw)
	}
	compiled.Lock()
	s := compiled.byText[string(raw)]
	compiled.Unlock()
	if s != nil {
		return s, nil
	}
	s, err := schema.Compile(raw)
	if err != nil {
		return nil, err
	}
	compiled.Lock()
	defer compiled.Unlock()
	if len(compiled.byText) >= mostCompiled {
		clear(compiled.byText)
	}
	compiled.byText[string(raw)] = s
	return s, nil
}

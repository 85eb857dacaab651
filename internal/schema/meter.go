package schema

import (
	"errors"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	baseSteps    = 100_000
	stepsPerByte = 8
	maxSteps     = 4_000_000
)

// A meter bounds one validation. A few lines of schema can ask for exponential work, and the
// validator takes no context, so its hooks panic with an overrun and check recovers.
type meter struct {
	steps        int
	backtracking time.Duration // left for patterns that need it
}

type overrun struct{ error }

// attach makes each visit to n cost a step. The format hook runs before n's subschemas do.
func (m *meter) attach(n node) {
	format := jsonschema.Format{Validate: func(any) error { return nil }}
	if n.Format != nil {
		format = *n.Format
	}
	n.Format = &jsonschema.Format{Name: format.Name, Validate: func(v any) error {
		if m.steps--; m.steps < 0 {
			panic(overrun{errors.New("checking the value takes too many steps: simplify the schema's nested alternatives")})
		}
		return format.Validate(v)
	}}
}

func (s *Schema) check(value any, size int) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.meter = meter{steps: min(baseSteps+stepsPerByte*size, maxSteps), backtracking: patternTimeout}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case overrun:
			err = r.error
		default:
			panic(r)
		}
	}()
	return s.root.Validate(value)
}

package reply_test

import (
	"encoding/json"
	"testing"

	"tandem/internal/reply"
	"tandem/internal/schema"
)

func TestAnotherKindOfTagDoesNotCloseTheReasoning(t *testing.T) {
	s, err := schema.Compile(json.RawMessage(`{"type":"object"}`))
	if err != nil {
		t.Fatal(err)
	}
	const draft = `<think><thought>hm</thought> {"n": 1}`
	if value, _, err := reply.Parse(draft, "stop", s); err == nil {
		t.Errorf("the draft %s was taken as the answer", value)
	}
	if value, _, err := reply.Parse(draft+`</think>{"n": 2}`, "stop", s); string(value) != `{"n":2}` {
		t.Errorf("%s, %v", value, err)
	}
}

package plan_test

import (
	"encoding/json"
	"strings"
	"testing"

	"tandem/skills/extract/internal/plan"
)

func TestWhatLiesMoreThanSixDeepIsWritten(t *testing.T) {
	for depth, written := range map[int]bool{6: false, 7: true} {
		schema := strings.Repeat(`{"type":"object","properties":{"name":`, depth) + `{"type":"string"}` + strings.Repeat("}}", depth)
		root, err := plan.Make(json.RawMessage(schema), "")
		if err != nil {
			t.Fatal(err)
		}
		if leaf := root.Leaves()[0]; (leaf.Way == plan.Written) != written {
			t.Errorf("%d deep, the way of %s is %v", depth, leaf.Pointer, leaf.Way)
		}
	}
}

package loop_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"tandem/harness"
	"tandem/internal/skilltest"
)

func TestTheJournalHoldsEachStepOnce(t *testing.T) {
	d := newDesk(t, harness.Config{Agent: small}, skilltest.Says("?"))
	got := d.run(inOffice("Cancel all my meetings on Thursday"))
	listings := 0
	for _, line := range d.journal.lines {
		listings += bytes.Count(line, []byte(`"skill":"list_events"`))
	}
	if steps, certain := harness.StepsSoFar(d.journal.lines); !certain || len(got.Steps) != 4 || len(steps) != 4 || listings != 1 {
		t.Errorf("the journal gives %d of %d steps, and has the listing %d times", len(steps), len(got.Steps), listings)
	}
}

func TestCheckpointsThatRepeatTheirStepsAreStillRead(t *testing.T) {
	proposed := func(id, steps string) json.RawMessage {
		return json.RawMessage(`{"kind":"proposed","approval":"` + id + `","proposal":{"step":{"skill":"b"}},"so_far":{},"loop":{"steps":[` + steps + `]}}`)
	}
	journal := []json.RawMessage{proposed("1", `{"skill":"a"}`), proposed("2", `{"skill":"a"},{"skill":"b","changed":true}`)}
	if steps, certain := harness.StepsSoFar(journal); !certain || len(steps) != 2 || !steps[1].Changed {
		t.Errorf("got %+v", steps)
	}
}

package cli

import (
	"strings"
	"testing"
	"time"

	"tandem/internal/batch"
)

func TestProgressEstimatesOnlyOnceThePaceIsKnown(t *testing.T) {
	for ending, s := range map[string]batch.Summary{
		"0/200, 1m0s, the first rows run side by side and end together": {Total: 200},
		"1/200, 1m0s":                   {Total: 200, Verified: 1},
		"21/200, 1m0s":                  {Total: 200, Verified: 21, Kept: 20},
		"20/200, 1m0s, about 9m0s left": {Total: 200, Verified: 20},
	} {
		if got := progressLine(s, time.Minute); !strings.HasSuffix(got, ending) {
			t.Errorf("got %q, want it to end in %q", got, ending)
		}
	}
}

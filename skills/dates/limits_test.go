package dates_test

import (
	"strings"
	"testing"

	"tandem/harness"
)

func TestEachLimitIsReachedAndNotPassed(t *testing.T) {
	padded := func(size int, head, tail string) string {
		return head + strings.Repeat(" ", size-len(head)-len(tail)) + tail
	}
	question := func(size int) string { return padded(size, "What day of the week was", "20 July 1969?") }
	message := func(size int) string {
		return padded(size, `What does "3 March 2019" mean in this email: We met on 3 March 2019.`, "Bye.")
	}
	wantAll(t, harness.Verified, map[string]string{"What is 365 days after 31 December 9998?": `"9999-12-31"`})
	rig := start(t, `{}`)
	for input, want := range map[string]harness.Verdict{
		question(500): harness.Verified, question(501): harness.Unverified,
		message(4000): harness.Verified, message(4001): harness.Unverified,
		question(8000): harness.Unverified,
	} {
		if got := rig.Ask(harness.Task{Input: input, Now: wednesday, Skill: "dates"}); got.Verdict != want {
			t.Errorf("a task of %d bytes is %q, want %s", len(input), got.Verdict, want)
		}
	}
	for input, want := range map[string]string{question(8001): "8000 bytes", "What is 366 days after 31 December 9998?": "1 to 9999"} {
		if got := rig.Ask(harness.Task{Input: input, Now: wednesday, Skill: "dates"}); got.Error == nil || !strings.Contains(got.Error.Message, want) {
			t.Errorf("%.40s gives %v, want %s", input, got.Error, want)
		}
	}
}

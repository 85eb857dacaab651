package queue

import (
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/store"
)

func testLarge(t *testing.T, c Config) {
	n := open(t, c)
	const size = store.LargeTask + 1
	check(n.large.Acquire(t.Context(), largeAtOnce-size*3/2)) // as if others ran, and left room for one
	add := func(input, deadline string) string {
		return n.submit(harness.Task{Input: input, Deadline: deadline, Documents: []harness.Document{{Text: strings.Repeat("x", size)}}}, SubmitOptions{})
	}
	first := add("hold", "")
	n.awaitRuns(1)
	second, cancelled := add("echo second", ""), add("echo cancelled", "")
	n.expect(add("echo late", "50ms"), harness.Failed, harness.CodeDeadline)
	must(n.Cancel(t.Context(), cancelled))
	n.expect(n.add("echo small", ""), harness.Done, "")
	close(n.release)
	n.expect(first, harness.Done, "")
	n.expect(second, harness.Done, "")
	if got := strings.Join(n.runs(), ", "); got != "hold, echo small, echo second" {
		t.Errorf("these ran: %s", got)
	}
}

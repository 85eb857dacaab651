package batch

import (
	"slices"
	"sync"
	"testing"

	"tandem/harness"
)

func TestRowsOfOneSessionOrPlaceRunInOrder(t *testing.T) {
	order := sequences{}
	var rows []func()
	var ran []int
	for i, task := range []harness.Task{{Session: "a"}, {Session: "a", World: "office"}, {World: "office"}} {
		await, done := order.join(task)
		rows = append(rows, func() { await(); ran = append(ran, i); done() })
	}
	await, _ := order.join(harness.Task{Session: "office"})
	await() // a row of another session waits for none
	var running sync.WaitGroup
	for _, row := range slices.Backward(rows) {
		running.Go(row)
	}
	if running.Wait(); !slices.Equal(ran, []int{0, 1, 2}) {
		t.Errorf("they ran as %v", ran)
	}
}

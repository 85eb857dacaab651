package queue

import (
	"runtime"
	"testing"

	"tandem/harness"
)

// BenchmarkTask is the queue's own cost for a task on SQLite, with 64 callers. It is the one to
// profile; package servicebench measures the whole service.
func BenchmarkTask(b *testing.B) {
	n := open(b, Config{})
	b.SetParallelism(max(64/runtime.GOMAXPROCS(0), 1))
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if s := must(n.Wait(b.Context(), n.add("echo", "job"), -1)); s.Status != harness.Done {
				b.Error(s.Status)
			}
		}
	})
}

package servicebench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/queue"
	"tandem/internal/store/pgtest"
)

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// BenchmarkThroughput has 64 clients each submit a task and wait for its result, over and over.
func BenchmarkThroughput(b *testing.B) {
	const tasks = 10_000
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			n := serve(b, setup{})
			start := time.Now()
			inParallel(b, 64, tasks, func(i int) error { return n.run(w.task("load", i)) })
			b.ReportMetric(tasks/time.Since(start).Seconds(), "tasks/s")
			state := n.process
			n.kill()
			b.ReportMetric(milliseconds(state.ProcessState.UserTime()+state.ProcessState.SystemTime())/tasks, "server-cpu-ms/task")
		})
	}
}

// BenchmarkLoneTask times the whole round trip on an idle server, so all of it counts as added.
func BenchmarkLoneTask(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			n := serve(b, setup{})
			times := n.timeAlone(200, 20*time.Millisecond, w.task)
			b.ReportMetric(milliseconds(times[len(times)/2]), "median-ms")
			b.ReportMetric(milliseconds(times[len(times)*95/100]), "p95-ms")
		})
	}
}

// timeAlone runs tasks one by one, and returns their times in order of size.
func (n *node) timeAlone(count int, rest time.Duration, task func(string, int) harness.Task) (times []time.Duration) {
	for i := range count {
		time.Sleep(rest)
		start := time.Now()
		if err := n.run(task("lone", i)); err != nil {
			n.b.Fatal(err)
		}
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return times
}

// BenchmarkFairness reports how long one task waits behind another job's 10,000, on a single slot.
func BenchmarkFairness(b *testing.B) {
	const service = 200 * time.Millisecond
	n := serve(b, setup{slots: 1, delay: service})
	n.enqueue("big", 10_000)
	times := n.timeAlone(21, service*37/100, modelTask)
	b.ReportMetric(float64(times[len(times)/2]-service)/float64(service), "median-delay-in-service-times")
	b.ReportMetric(float64(times[len(times)-1]-service)/float64(service), "worst-delay-in-service-times")
}

// BenchmarkBacklog queues 100,000 tasks behind an endpoint that is busy, and behind one that is down.
func BenchmarkBacklog(b *testing.B) {
	const tasks = 100_000
	for name, fault := range map[string]fakemodel.Fault{"busy": fakemodel.None, "down": fakemodel.Down} {
		b.Run(name, func(b *testing.B) {
			n := serve(b, setup{slots: 1, delay: time.Minute})
			n.endpoint.SetFault(fault)
			start := time.Now()
			n.enqueue("backlog", tasks)
			b.ReportMetric(tasks/time.Since(start).Seconds(), "accepted/s")

			var page queue.Page
			start = time.Now()
			if err := n.request("GET /v1/tasks?job=backlog&status=queued", "", nil, &page); err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(milliseconds(time.Since(start)), "list-ms")
			if p := n.progress("backlog"); p.Total != tasks || p.Failed > 0 {
				b.Fatalf("progress %+v", p)
			}
			b.ReportMetric(milliseconds(n.timeAlone(11, 0, parsedTask)[5]), "other-job-ms")
			b.ReportMetric(peakMiB(n.process.Process.Pid), "peak-MiB")
		})
	}
}

// BenchmarkBatch times `tandem batch` from start to exit, with no server.
func BenchmarkBatch(b *testing.B) {
	for _, lines := range []int{100, 10_000, 100_000} {
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			var input bytes.Buffer
			for i := range lines {
				input.Write(append(must(json.Marshal(parsedTask("", i))), '\n'))
			}
			in, out := filepath.Join(b.TempDir(), "in.jsonl"), filepath.Join(b.TempDir(), "out.jsonl")
			if err := os.WriteFile(in, input.Bytes(), 0o600); err != nil {
				b.Fatal(err)
			}
			n := configure(b, setup{})
			batch := n.command("batch", in, "-o", out)
			start := time.Now()
			if err := batch.Run(); err != nil {
				b.Fatalf("%v\n%s", err, &n.log)
			}
			took := time.Since(start)
			if got := bytes.Count(must(os.ReadFile(out)), []byte("\n")); got != lines {
				b.Fatalf("%d results", got)
			}
			b.ReportMetric(milliseconds(took)/float64(lines), "ms/line")
			b.ReportMetric(milliseconds(batch.ProcessState.UserTime()+batch.ProcessState.SystemTime())/float64(lines), "cpu-ms/line")
		})
	}
}

// BenchmarkTwoNodes gives the same job to one PostgreSQL node, and then to the first of two.
func BenchmarkTwoNodes(b *testing.B) {
	const tasks = 200
	server := pgtest.Start(b)
	finish := func(count int) time.Duration {
		s := setup{database: server.NewDatabase(), slots: 2, delay: 200 * time.Millisecond}
		var first *node
		for range count {
			first = serve(b, s)
		}
		start := time.Now()
		first.enqueue("shared", tasks)
		first.until("the job", func() bool { return first.progress("shared").Done == tasks })
		return time.Since(start)
	}
	one, two := finish(1), finish(2)
	b.ReportMetric(one.Seconds(), "one-node-s")
	b.ReportMetric(float64(one)/float64(two), "speed-up")
}

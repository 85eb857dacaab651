package servicebench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/queue"
	"tandem/internal/store/pgtest"
)

// BenchmarkKills kills a server 20 times at random moments, while clients submit and wait.
func BenchmarkKills(b *testing.B) {
	s := setup{delay: 20 * time.Millisecond}
	b.Run("sqlite", func(b *testing.B) { survive(b, serve(b, s)) })
	b.Run("postgres", func(b *testing.B) {
		s.database = pgtest.Start(b).NewDatabase()
		survive(b, serve(b, s), serve(b, s))
	})
}

// A ledger holds what the clients were told: the last word on each task that was accepted.
type ledger struct {
	mu   sync.Mutex
	told map[string]queue.State // by the task's label
}

func survive(b *testing.B, nodes ...*node) {
	l := &ledger{told: map[string]queue.State{}}
	var next atomic.Int64
	var stopping atomic.Bool
	var clients sync.WaitGroup
	ctx, giveUp := context.WithTimeout(b.Context(), 5*time.Minute)
	defer clients.Wait()
	defer giveUp()
	for range 64 {
		clients.Go(func() {
			for !stopping.Load() && ctx.Err() == nil {
				l.deliver(ctx, nodes, int(next.Add(1)))
			}
		})
	}
	for range 20 {
		time.Sleep(rand.N(1500 * time.Millisecond))
		victim := nodes[rand.N(len(nodes))]
		victim.kill()
		victim.start()
	}
	stopping.Store(true)
	clients.Wait()

	n := nodes[0]
	n.until("every task to end", func() bool { p := n.progress("kills"); return p.Total > 0 && p.Queued+p.Running == 0 })
	l.audit(n)
	b.ReportMetric(float64(len(l.told)), "tasks")
}

// deliver submits a task until some node accepts it. Every other task is also waited for; the rest
// are never mentioned again, so that no resubmission can hide a loss.
func (l *ledger) deliver(ctx context.Context, nodes []*node, i int) {
	task := modelTask("kills", i)
	task.ID = fmt.Sprint(i)
	waits, line := i%2 == 0, "POST /v1/tasks"
	if waits {
		line += "?wait=1m"
	}
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		var s queue.State
		if nodes[rand.N(len(nodes))].request(line, task.ID, task, &s) != nil {
			continue
		}
		l.mu.Lock()
		l.told[task.ID] = s
		l.mu.Unlock()
		if !waits || s.Status.Ended() {
			return
		}
	}
}

func (l *ledger) audit(n *node) {
	stored := n.stored()
	for label, told := range l.told {
		switch s := stored[label]; {
		case s.TaskID != told.TaskID:
			n.b.Errorf("task %s was lost", label)
		case s.Status != harness.Done:
			n.b.Errorf("task %s is %s: %v", label, s.Status, s.Error)
		case told.Status.Ended() && (s.Answer != told.Answer || !s.EndedAt.Equal(told.EndedAt)):
			n.b.Errorf("task %s had two results: %q and %q", label, told.Answer, s.Answer)
		}
	}
}

// BenchmarkRecovery reports how soon a killed server's long task runs again: after the same server's
// next start, and on another node with no restart.
func BenchmarkRecovery(b *testing.B) {
	s := setup{delay: time.Hour}
	running := func(n *node, calls int) {
		n.until("a model call", func() bool { return len(n.endpoint.Calls()) >= calls })
	}
	restart := func(b *testing.B) {
		n := serve(b, s)
		n.enqueue("long", 1)
		running(n, 1)
		n.kill()
		start := time.Now()
		n.start()
		running(n, 2)
		b.ReportMetric(time.Since(start).Seconds(), "s")
	}
	b.Run("restart/sqlite", restart)
	b.Run("restart/postgres", func(b *testing.B) {
		s.database = pgtest.Start(b).NewDatabase()
		restart(b)
	})
	b.Run("takeover", func(b *testing.B) {
		s.database = pgtest.Start(b).NewDatabase()
		dead := serve(b, s)
		dead.enqueue("long", 1)
		running(dead, 1)
		heir := serve(b, s)
		heir.endpoint.Change(func(c *fakemodel.Config) { c.Delay = 0 })
		time.Sleep(30 * time.Second) // longer than the lease
		if len(heir.endpoint.Calls()) > 0 {
			b.Fatal("a live node's task was taken")
		}
		dead.kill()
		start := time.Now()
		heir.until("the task", func() bool { return heir.progress("long").Done == 1 })
		b.ReportMetric(time.Since(start).Seconds(), "s")
	})
}

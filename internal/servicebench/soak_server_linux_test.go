package servicebench

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"syscall"
	"time"

	"tandem/internal/queue"
	"tandem/pool"
)

// A server is a node under soak.
type server struct {
	*node
	name       string
	cacheGrows bool // its cache of replies is too large to fill in a soak
	taskCalls  int  // model calls of its stored tasks, each of which may be cached
	samples    []sample
	cpu        time.Duration

	mu    sync.Mutex
	stops []*stop
}

// A stop lasts from the signal until the next process answers.
type stop struct {
	from, until time.Time // until is zero while it lasts
	killed      bool
}

// stopsSince returns the stops that are under way, or ended after t.
func (s *server) stopsSince(t time.Time) (stops []stop) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, stop := range s.stops {
		if stop.until.IsZero() || stop.until.After(t) {
			stops = append(stops, *stop)
		}
	}
	return stops
}

func (s *server) restartAtRandom(ctx context.Context, random *rand.Rand, book *book) {
	for pause(ctx, between(random, time.Second, time.Minute)) {
		stop := &stop{from: time.Now(), killed: random.IntN(2) == 0}
		s.mu.Lock()
		s.stops = append(s.stops, stop)
		s.mu.Unlock()
		if process := s.process; stop.killed {
			book.count("fault: a server got SIGKILL")
			s.kill()
			s.cpu += process.ProcessState.UserTime() + process.ProcessState.SystemTime()
		} else {
			book.count("fault: a server got SIGTERM")
			s.terminate(book)
		}
		s.start()
		s.mu.Lock()
		stop.until = time.Now()
		s.mu.Unlock()
	}
}

func (s *server) terminate(book *book) {
	process := s.process
	_ = process.Process.Signal(syscall.SIGTERM) // if it has died, Wait says how
	overdue := time.AfterFunc(2*time.Minute, func() { _ = process.Process.Kill() })
	defer overdue.Stop()
	if err := process.Wait(); err != nil {
		book.breach("a server did not stop cleanly", "%s: %v", s.name, err)
	}
	s.cpu += process.ProcessState.UserTime() + process.ProcessState.SystemTime()
	s.process = nil
}

func (s *server) reloadAtRandom(ctx context.Context, random *rand.Rand, book *book) {
	for pause(ctx, between(random, time.Second, 2*time.Minute)) {
		book.count("fault: a server reloaded its config")
		if err := s.request("POST /v1/reload", "", nil, nil); err != nil {
			book.breach("a reload failed", "%s: %v", s.name, err)
		}
	}
}

// settle waits, once the faults are over, until every task has ended and every slot is back in service.
func (s *server) settle(book *book) {
	var stats pool.Stats
	var page queue.Page
	unfinished := func(status string) bool {
		page = queue.Page{}
		return s.request("GET /v1/tasks?limit=1&status="+status, "", nil, &page) != nil || len(page.Tasks) > 0
	}
	troubled := func(e pool.EndpointStats) bool { return !e.Up || e.InFlight+e.Quarantined > 0 }
	if !within(patience, func() bool { return !slices.ContainsFunc([]string{"queued", "running", "waiting"}, unfinished) }) {
		book.breach("a task never ended", "%s: %+v", s.name, page.Tasks)
	}
	if !within(patience, func() bool {
		return s.request("GET /v1/endpoints", "", nil, &stats) == nil && len(stats.Endpoints) > 0 && !slices.ContainsFunc(stats.Endpoints, troubled)
	}) {
		book.breach("an endpoint or a slot never came back", "%s: %+v", s.name, stats)
	}
}

func within(limit time.Duration, holds func() bool) bool {
	for start := time.Now(); !holds(); time.Sleep(250 * time.Millisecond) {
		if time.Since(start) > limit {
			return false
		}
	}
	return true
}

package app_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tandem/internal/fakemodel"
)

// BenchmarkCrowd sends waves of 2,000 clients at once to three slots. It fails if a client goes
// unanswered, a slot is overfilled, a goroutine is left over or the heap grows from wave to wave.
//
//	go test ./internal/app -run '^$' -bench Crowd -benchtime 10x
func BenchmarkCrowd(b *testing.B) {
	const clients = 2000
	var endpoints string
	var models []*forgetfulModel
	for i := range 3 {
		models = append(models, newForgetfulModel(b))
		endpoints += (&model{url: models[i].url}).line(fmt.Sprint("e", i))
	}
	server := newSite(b, endpoints).serve()
	for range 10 {
		server.chat("hello")
	}
	idle := runtime.NumGoroutine() + 30 // room for idle connections to the endpoints; a leak for each client is 2,000

	wave := func() (heap float64) {
		for _, m := range models {
			m.gate.Lock()
		}
		var crowd sync.WaitGroup
		for range clients {
			crowd.Go(func() { server.chat("hello") })
		}
		eventually(b, "the whole crowd to be waiting", func() bool {
			_, scrape := server.get("/metrics")
			return strings.Contains(scrape, fmt.Sprintf("tandem_pool_waiting{tier=\"worker\"} %d\n", clients-len(models)))
		})
		for _, m := range models {
			m.gate.Unlock()
		}
		crowd.Wait()
		server.client.CloseIdleConnections()
		awaitGoroutines(b, idle)
		for _, m := range models {
			m.forget(b)
		}
		return liveHeapMiB()
	}
	wave() // the first two grow the pools and tables that later ones reuse
	first, last := wave(), 0.0
	for b.Loop() {
		last = wave()
	}
	b.ReportMetric(first, "first-heap-MiB")
	b.ReportMetric(last, "last-heap-MiB")
	if last > first+2 {
		b.Errorf("the heap grew from %.1f to %.1f MiB", first, last)
	}
}

func awaitGoroutines(b *testing.B, most int) {
	for deadline := time.Now().Add(10 * time.Second); runtime.NumGoroutine() > most; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			_ = pprof.Lookup("goroutine").WriteTo(b.Output(), 1)
			b.Fatalf("%d goroutines are left, want at most %d", runtime.NumGoroutine(), most)
		}
	}
}

func liveHeapMiB() float64 {
	runtime.GC()
	runtime.GC() // empties the sync.Pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}

// A forgetfulModel can drop its log of calls, which would otherwise count as tandem's memory.
type forgetfulModel struct {
	url    string
	gate   sync.RWMutex // holds the replies while it is locked
	server atomic.Pointer[fakemodel.Server]
}

func newForgetfulModel(b *testing.B) *forgetfulModel {
	m := &forgetfulModel{}
	m.forget(b)
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { m.server.Load().ServeHTTP(w, r) }))
	b.Cleanup(listening.Close)
	m.url = listening.URL
	return m
}

func (m *forgetfulModel) forget(b *testing.B) {
	old := m.server.Swap(fakemodel.New(fakemodel.Config{Delay: time.Millisecond, Reply: func(fakemodel.Call) fakemodel.Reply {
		m.gate.RLock()
		defer m.gate.RUnlock()
		return fakemodel.Reply{Content: fakemodel.Greeting}
	}}))
	if old != nil && old.Stats().Peak > 1 {
		b.Errorf("%d calls at once on one slot", old.Stats().Peak)
	}
}

package servicebench

import (
	"context"
	"flag"
	"math/rand/v2"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

var (
	soakLength = flag.Duration("soak", 0, "how long BenchmarkSoak sends requests; with none it is skipped")
	soakSeed   = flag.Uint64("seed", 1, "the seed of the soak's requests, faults and restarts")
)

const requestsPerSecond = 16

// BenchmarkSoak sends mixed requests to three servers while their endpoints fail at random.
// docs/soak.md says what it checks and what it excuses.
func BenchmarkSoak(b *testing.B) {
	if *soakLength == 0 {
		b.Skip("`make soak` runs it")
	}
	if *soakLength < time.Minute {
		b.Fatalf("a soak of %v is too short to meet a fault; give it 1m or more", *soakLength)
	}
	book := newBook()
	fleet := newFleet(b, book)
	keys := fleet.configKeys() + skillsKey(b, book)
	// A restart would hide a leak, and the default timeout outlasts every hang, so no one server can show it all.
	shipped := &server{name: "shipped", node: newNode(b, keys), cacheGrows: true}
	tight := &server{name: "tight", node: newNode(b, keys+"timeout: 10s\nload_timeout: 10s\ncache: 64KiB\n")}
	restarted := &server{name: "restarted", node: newNode(b, keys)}
	servers, steady := []*server{shipped, tight, restarted}, []*server{shipped, tight}
	for _, s := range servers {
		b.Cleanup(s.kill)
		s.start()
	}
	b.Logf("soaking for %v with seed %d", *soakLength, *soakSeed)

	ctx, stop := context.WithTimeout(b.Context(), *soakLength)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	for i, e := range fleet {
		running.Go(func() { e.misbehave(ctx, seeded(faultStream+i)) })
	}
	for i, s := range steady {
		running.Go(func() { s.sample(ctx, book) })
		running.Go(func() { s.reloadAtRandom(ctx, seeded(reloadStream+i), book) })
	}
	running.Go(func() { sendRequests(ctx, servers, fleet, book) })
	restarted.restartAtRandom(ctx, seeded(restartStream), book)
	running.Wait()

	for _, s := range servers {
		s.settle(book)
		book.audit(s)
		s.terminate(book)
		if _, trace, found := strings.Cut(s.log.String(), "panic"); found {
			book.breach("a server panicked", "%s: panic%.2000s", s.name, trace)
		}
	}
	for _, s := range steady {
		s.checkFlat(book)
	}
	book.report(b)
	var self syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &self) // it fails only on a bad argument
	b.ReportMetric(time.Duration(self.Utime.Nano()+self.Stime.Nano()).Seconds(), "driver-cpu-s")
	b.ReportMetric((shipped.cpu + tight.cpu + restarted.cpu).Seconds(), "server-cpu-s")
}

// Each actor draws from a stream of its own, so a seed gives it the same choices whatever the timing.
// A request's stream is its number.
const (
	restartStream = 0
	faultStream   = 10
	reloadStream  = 20
)

func seeded(stream int) *rand.Rand { return rand.New(rand.NewPCG(*soakSeed, uint64(stream))) }

func between(random *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(random.Int64N(int64(most-least)))
}

// pause reports whether ctx outlasted d.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// sendRequests keeps its pace however slow the replies are, and returns when the last has come.
func sendRequests(ctx context.Context, servers []*server, fleet fleet, book *book) {
	var clients sync.WaitGroup
	defer clients.Wait()
	start := time.Now()
	for i := 0; pause(ctx, time.Until(start.Add(time.Duration(i)*time.Second/requestsPerSecond))); i++ {
		r := &request{number: firstNumber + i, random: seeded(firstNumber + i), fleet: fleet, book: book}
		r.server, r.kind = servers[r.random.IntN(len(servers))], kinds[r.random.IntN(len(kinds))]
		if r.random.IntN(100) == 0 {
			r.hiccup = hiccups[r.random.IntN(len(hiccups))]
		}
		book.enter(r)
		clients.Go(r.send)
	}
}

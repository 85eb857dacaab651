package pool_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"tandem/pool"
)

// BenchmarkChat includes the fake server's own work.
func BenchmarkChat(b *testing.B) {
	for _, kind := range []string{"ollama", "llamacpp"} {
		b.Run(kind, func(b *testing.B) {
			p, _ := overSockets(b, kind)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := p.Chat(b.Context(), ask("Hello")); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkPrefixGrouping sends a real Ollama 16 calls that alternate two long prefixes: one at a time,
// which keeps their order, and then all at once, which lets the pool group them on the same one slot.
func BenchmarkPrefixGrouping(b *testing.B) {
	url, model := os.Getenv("BENCH_OLLAMA"), os.Getenv("BENCH_MODEL")
	if url == "" || model == "" {
		b.Skip("set BENCH_OLLAMA to a URL and BENCH_MODEL to a model there; BENCH_THREADS is optional")
	}
	threads, _ := strconv.Atoi(os.Getenv("BENCH_THREADS"))
	p, err := pool.New(pool.Config{Endpoints: []pool.Endpoint{{URL: url, Kind: pool.Ollama, Worker: model, Threads: threads}}})
	if err != nil {
		b.Fatal(err)
	}
	defer p.Close()
	if err := p.Warm(b.Context(), pool.Target{Tier: pool.Worker}); err != nil {
		b.Fatal(err)
	}
	prefixes := []string{
		strings.Repeat("Copy the numbers of the task into a sum, and solve nothing. ", 15),
		strings.Repeat("Name the polygon in the question and say which line is gone. ", 15),
	}
	for _, open := range []int{1, 16} {
		b.Run(fmt.Sprint("open=", open), func(b *testing.B) {
			for b.Loop() {
				var calls errgroup.Group
				calls.SetLimit(open)
				for i := range 16 {
					req := ask(fmt.Sprint("Task number ", i))
					req.MaxTokens = 4
					req.Messages = append([]pool.Message{{Role: "system", Content: prefixes[i%2]}}, req.Messages...)
					calls.Go(func() error {
						_, err := p.Chat(b.Context(), req)
						return err
					})
				}
				if err := calls.Wait(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

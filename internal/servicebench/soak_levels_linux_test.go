package servicebench

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

const (
	mebibyte = 1 << 20

	// cachedReplySize is about what one of the soak's replies takes in the cache, rounded up.
	cachedReplySize = 640
)

// The levels must stay flat. Load lifts the counts for a while, so their floor is compared.
var levels = []struct {
	name, series string
	unit         float64
	quantile     float64
	slack        float64 // in units
	perCached    float64 // bytes of the series for each byte in the cache
}{
	{"goroutines", "go_goroutines", 1, 0.1, 15, 0},
	{"open files", "process_open_fds", 1, 0.1, 10, 0},
	// The collector aims at twice what it last found alive, which is steadier than the heap's size.
	{"live heap, MiB", "go_memstats_next_gc_bytes", 2 * mebibyte, 0.5, 1.5, 2},
	// SQLite's page caches fill as the database grows. They hold 16 MiB, for which its allocator takes twice that.
	{"resident, MiB", "process_resident_memory_bytes", mebibyte, 0.5, 32, 2},
}

type sample struct {
	at     time.Duration
	series map[string]float64 // each summed over its labels
}

func (s *server) sample(ctx context.Context, book *book) {
	for start := time.Now(); pause(ctx, min(*soakLength/60, 5*time.Second)); {
		client.CloseIdleConnections() // each holds a goroutine and a file of the server's
		if series, err := s.scrape(); err != nil {
			book.breach("a scrape failed", "%s: %v", s.name, err)
		} else {
			s.samples = append(s.samples, sample{time.Since(start), series})
		}
	}
}

func (s *server) scrape() (map[string]float64, error) {
	response, err := client.Get(s.url + "/metrics")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	series := map[string]float64{}
	for line := range strings.Lines(string(text)) {
		if end := strings.IndexAny(line, "{ "); line[0] != '#' && end > 0 && !strings.HasSuffix(line[:end], "_bucket") {
			var value float64
			_, _ = fmt.Sscan(line[strings.LastIndexByte(line, ' '):], &value) // checkFlat refuses a level of zero
			series[strings.Clone(line[:end])] += value
		}
	}
	return series, err
}

// level is a quantile of a series in one sixth of the soak, counted from zero.
func (s *server) level(series string, sixth int, quantile float64) float64 {
	var values []float64
	for _, sample := range s.samples {
		if int(sample.at*6 / *soakLength) == sixth {
			values = append(values, sample.series[series])
		}
	}
	if slices.Sort(values); len(values) == 0 {
		return 0
	}
	return values[int(quantile*float64(len(values)))]
}

// checkFlat compares the last sixth of the soak with the second. The first is for warming up.
func (s *server) checkFlat(book *book) {
	var cached float64
	if s.cacheGrows {
		cached = cachedReplySize * float64(s.taskCalls) * 4 / 6
	}
	for _, l := range levels {
		var sixths [6]float64
		for i := range sixths {
			sixths[i] = s.level(l.series, i, l.quantile) / l.unit
		}
		growth, limit := sixths[5]-sixths[1], l.slack+l.perCached*cached/l.unit
		line := fmt.Sprintf("%s: %s by sixths %.1f, growth %+.1f, limit %.1f", s.name, l.name, sixths, growth, limit)
		s.b.Log(line)
		if growth > limit || sixths[1] == 0 || sixths[5] == 0 {
			book.breach("not flat: "+l.name, "%s", line)
		}
	}
	failovers := s.level("tandem_failovers_total", 5, 0.99)
	s.b.Logf("%s: %.0f model calls, %.0f failovers", s.name, s.level("tandem_model_calls_total", 5, 0.99), failovers)
	if failovers == 0 {
		book.breach("the soak showed nothing", "%s never failed over; run it for longer", s.name)
	}
}

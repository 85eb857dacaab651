package queue

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"

	"tandem/internal/store"
)

// SQLite's memory is the whole process's, so its lack cannot be brought about beside other tests.
func TestARunWaitsOutAnOutageButNotALackOfMemory(t *testing.T) {
	for cause, want := range map[error]time.Duration{store.ErrUnavailable: time.Hour, store.ErrNoMemory: 15 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			var log strings.Builder
			q := &Queue{config: Config{Logger: slog.New(slog.NewTextHandler(&log, nil))}, storeWarning: rate.Sometimes{Interval: time.Minute}}
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			start := time.Now()
			err := q.persist(ctx, func() error { return cause })
			if waited := time.Since(start).Round(5 * time.Second); !errors.Is(err, cause) || waited != want || !strings.Contains(log.String(), cause.Error()) {
				t.Errorf("gave up after %v with %v, and logged %q", waited, err, log.String())
			}
		})
	}
}

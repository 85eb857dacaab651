package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"tandem/harness"
	"tandem/internal/client"
	"tandem/pool"
	"tandem/skills"
)

// Rows in flight: enough to keep every slot busy and to share each disk write among many tasks.
const (
	fewestInFlight = 64
	mostInFlight   = 512
)

// A rowSender runs a batch's rows, and keeps an eye on the endpoints.
//
// Rows wait out an outage. But if no server is running and no endpoint has answered yet, the user
// more likely forgot to start one, so the rows that need a model fail at once with the remedy.
type rowSender struct {
	connection *connection
	inFlight   int
	stop       func()

	patient    atomic.Bool
	unattended atomic.Bool  // a row was declined because nobody could be asked
	ended      atomic.Int64 // rows so far
}

func newRowSender(ctx context.Context, c *connection) (*rowSender, error) {
	stats, err := checkedEndpoints(ctx, c)
	if err != nil {
		return nil, err
	}
	slots := 0
	for _, e := range stats.Endpoints {
		slots += e.Slots
	}
	s := &rowSender{connection: c, inFlight: min(max(fewestInFlight, 4*slots), mostInFlight)}
	s.patient.Store(c.session == nil || c.session.Served() || slices.ContainsFunc(stats.Endpoints, healthy))
	s.stop = every(2*time.Second, s.watcher())
	return s, nil
}

func healthy(e pool.EndpointStats) bool { return e.Healthy }

// checkedEndpoints gives a pool that has just started a moment for its first health checks.
func checkedEndpoints(ctx context.Context, c *connection) (pool.Stats, error) {
	unchecked := func(e pool.EndpointStats) bool { return e.LastError == "" }
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		stats, err := c.Endpoints(ctx)
		known := slices.ContainsFunc(stats.Endpoints, healthy) || !slices.ContainsFunc(stats.Endpoints, unchecked)
		if err != nil || known || time.Since(began) > 300*time.Millisecond {
			return stats, err
		}
	}
}

// watcher returns a check that says, once for each outage, why the batch stands still.
func (s *rowSender) watcher() func(context.Context) {
	var ended int64
	var said bool
	return func(ctx context.Context) {
		stats, err := s.connection.Endpoints(ctx)
		if err != nil {
			return // the rows meet the same error, and report it
		}
		if slices.ContainsFunc(stats.Endpoints, healthy) {
			s.patient.Store(true)
		}
		stalled := ended == s.ended.Load()
		ended = s.ended.Load()
		if slices.ContainsFunc(stats.Endpoints, func(e pool.EndpointStats) bool { return e.Up }) {
			said = false
		} else if stalled && !said && s.patient.Load() {
			said = true
			s.connection.console.remark(describeOutage(stats))
		}
	}
}

func describeOutage(stats pool.Stats) string {
	var causes []string
	for _, e := range stats.Endpoints {
		causes = append(causes, fmt.Sprintf("%s: %s", e.Name, oneLine(e.LastError)))
	}
	return fmt.Sprintf("no endpoint is up, so rows that need a model wait (%s). Start one, or stop with Ctrl-C; `tandem doctor` names the fix",
		strings.Join(causes, "; "))
}

func (s *rowSender) do(ctx context.Context, key string, t harness.Task) (harness.Result, error) {
	defer s.ended.Add(1)
	if fault := modeFault(t.Mode); fault != "" {
		return harness.Result{}, &skills.Error{Code: harness.CodeInvalidTask, Message: "mode " + fault}
	}
	if s.connection.session != nil && t.Root != "" { // a server's paths are its own
		if whole, err := filepath.Abs(t.Root); err == nil {
			t.Root = whole
		}
	}
	ask := s.connection.console.approver()
	result, err := s.connection.Run(ctx, t, client.Options{Key: key, FailFast: !s.patient.Load(), Ask: ask})
	if client.BadInput(err) {
		return result, &skills.Error{Code: harness.CodeInvalidTask, Message: err.Error()}
	}
	if ask == nil && declined(result) {
		s.unattended.Store(true)
	}
	return result, err
}

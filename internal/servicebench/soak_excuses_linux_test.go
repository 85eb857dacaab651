package servicebench

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"tandem/harness"
	"tandem/internal/queue"
)

// Failures that nothing excuses.
var (
	errWrong = errors.New("a wrong reply")
	errRanOn = errors.New("its model call ran on after it was given up")
	errNoEnd = errors.New("it did not end in time")
)

const (
	drainTime  = 25 * time.Second // that a server gives its calls after SIGTERM
	acceptTime = 2 * time.Second  // a request this new may not have been read when the port closes
	rejoinTime = 20 * time.Second // a breaker's longest wait between trials, and a health check
)

// excuseForCall says why a client's error, which has just come, is no breach. It is empty if it is one.
func (r *request) excuseForCall(err error) string {
	if r.kind.stored != nil || errors.Is(err, errWrong) || errors.Is(err, errRanOn) {
		return ""
	}
	told, isRefusal := errors.AsType[*refusal](err)
	if !isRefusal || told.status == http.StatusServiceUnavailable || told.status == http.StatusOK {
		for _, stop := range r.server.stopsSince(r.began) {
			switch {
			case !isRefusal && !stop.killed && r.calls.Load() == 0 && stop.from.Before(r.began.Add(acceptTime)):
				return "the server had closed its port after SIGTERM"
			case !isRefusal && stop.killed:
				return "the server was killed"
			case isRefusal && strings.Contains(told.message, "the task could not be run") && stop.from.Before(r.began.Add(acceptTime)):
				return "the server was stopping, and took no more tasks"
			case isRefusal && putOff.MatchString(told.message):
				return "the server stopped first, and kept the call's task"
			case !stop.killed && time.Since(stop.from) >= drainTime:
				return "the call outlasted the server's 25 s of draining"
			}
		}
	}
	if !isRefusal {
		return ""
	}
	sound, anySound := r.fleet.longestSound()
	within(5*time.Second, func() bool { return r.open.Load() == 0 }) // the client can hear of a break before the endpoint has noted it
	switch {
	case r.heard && r.broken.Load()+r.refused.Load() > 0:
		return "a fault broke the stream after its first token"
	case !anySound:
		return "every endpoint had a fault"
	case told.status == http.StatusServiceUnavailable && sound < rejoinTime:
		return "no endpoint had been sound for 20 s"
	}
	return r.excuseForBlows(told.message)
}

// excuseForBlows covers the limits that keep one bad request from bringing down every endpoint in turn.
func (r *request) excuseForBlows(message string) string {
	switch {
	case strings.Contains(message, "failed twice") && r.broken.Load() >= 2:
		return "faults broke off the same request twice"
	case strings.Contains(message, "as in the attempts before") && r.hung.Load() >= 3:
		return "the same request met three hangs"
	}
	return ""
}

// excuseForTask says why a task's stored failure is no breach. An outage is no excuse, since a task waits.
func (r *request) excuseForTask(s queue.State) string {
	killed := slices.ContainsFunc(r.server.stopsSince(s.CreatedAt), func(stop stop) bool { return stop.killed && stop.from.Before(s.EndedAt) })
	switch {
	case s.Error == nil:
		return ""
	case s.Error.Code == harness.CodeEffectUnknown && killed && r.effects.Load() <= 1:
		return "the server was killed during its effect, which was not repeated"
	}
	return r.excuseForBlows(s.Error.Message)
}

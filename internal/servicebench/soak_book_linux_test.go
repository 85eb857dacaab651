package servicebench

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// A book holds every request of a soak, and counts what came of them.
type book struct {
	mu       sync.Mutex
	requests map[int]*request
	counts   map[string]int
	examples []string // the first few of each breach and excuse
}

func newBook() *book {
	return &book{requests: map[int]*request{}, counts: map[string]int{}}
}

func (k *book) enter(r *request) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.requests[r.number] = r
	k.counts["sent"]++
}

var requestNumber = regexp.MustCompile(`7\d{7}\b`)

// find returns the request that a text names last, since a session's earlier turns come before.
func (k *book) find(text string) *request {
	numbers := requestNumber.FindAllString(text, -1)
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, number := range slices.Backward(numbers) {
		if r := k.requests[must(strconv.Atoi(number))]; r != nil {
			return r
		}
	}
	return nil
}

func (k *book) count(what string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.counts[what]++
}

func (k *book) note(what, example string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.counts[what]++; k.counts[what] <= 3 {
		k.examples = append(k.examples, what+": "+example)
	}
}

func (k *book) breach(what, format string, args ...any) {
	k.note(breachLabel+what, fmt.Sprintf(format, args...))
}

const breachLabel = "BREACH: "

func (k *book) succeeded(r *request) { k.count("right: " + r.kind.name) }

func (k *book) failed(r *request, err error, excuse string) {
	if excuse == "" {
		k.breach("failed: "+r.kind.name, "%v: %v", r, err)
	} else {
		k.note("excused: "+excuse, fmt.Sprintf("%v: %v", r, err))
	}
}

// audit holds a server's stored tasks against what its clients were told. No client is running.
func (k *book) audit(server *server) {
	stored := server.stored()
	for _, s := range stored {
		server.taskCalls += s.Usage.Planner.Calls + s.Usage.Worker.Calls
	}
	for _, r := range k.requests {
		if r.server != server || r.told.TaskID == "" {
			continue
		}
		switch s := stored[fmt.Sprint(r.number)]; {
		case s.TaskID != r.told.TaskID:
			k.breach("a task was lost", "%v", r)
		case r.told.Status.Ended() && (s.Status != r.told.Status || s.Answer != r.told.Answer || !s.EndedAt.Equal(r.told.EndedAt)):
			k.breach("a task had two results", "%v: %+v and %+v", r, r.told, s)
		case r.effects.Load() > 1:
			k.breach("an effect was repeated", "%v", r)
		case r.kind.stored(r, s):
			k.succeeded(r)
		default:
			k.failed(r, fmt.Errorf("%s %s %q %s %q", s.Status, s.Verdict, s.Answer, fmt.Sprint(s.Error), s.Notices), r.excuseForTask(s))
		}
	}
}

func (k *book) report(b *testing.B) {
	for _, kind := range kinds {
		if k.counts["right: "+kind.name] == 0 {
			k.breach("the soak showed nothing", "none came out right of: %s", kind.name)
		}
	}
	slices.Sort(k.examples)
	for _, example := range k.examples {
		b.Log(example)
	}
	for _, what := range slices.Sorted(maps.Keys(k.counts)) {
		if b.Logf("%7d %s", k.counts[what], what); strings.HasPrefix(what, breachLabel) {
			b.Fail()
		}
	}
}

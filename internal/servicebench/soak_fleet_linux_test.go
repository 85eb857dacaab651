package servicebench

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"tandem/internal/fakemodel"
	"tandem/internal/skilltest"
)

// A fleet is the endpoints that the soak's servers share. Each serves every tier.
type fleet []*endpoint

// An endpoint is a fake model server that can really stop: its port closes, and its connections drop.
type endpoint struct {
	kind, address string
	book          *book

	mu         sync.Mutex
	models     *fakemodel.Server // nil while it is stopped
	listening  *http.Server
	fault      fakemodel.Fault
	soundSince time.Time
}

func newFleet(b *testing.B, book *book) (f fleet) {
	for _, kind := range []string{"ollama", "llamacpp", "openai"} {
		e := &endpoint{kind: kind, book: book, address: anyPort}
		e.address = e.start()
		b.Cleanup(e.stop)
		f = append(f, e)
	}
	return f
}

func (f fleet) configKeys() string {
	keys := "endpoints:\n"
	for _, e := range f {
		keys += fmt.Sprintf("  - {name: %s, kind: %[1]s, url: \"http://%s\", slots: 3, planner: large, worker: small, embedder: vectors}\n", e.kind, e.address)
	}
	return keys
}

// longestSound returns the longest that any endpoint has now been without a fault, and false if each has one.
func (f fleet) longestSound() (longest time.Duration, found bool) {
	for _, e := range f {
		e.mu.Lock()
		if e.fault == fakemodel.None {
			longest, found = max(longest, time.Since(e.soundSince)), true
		}
		e.mu.Unlock()
	}
	return longest, found
}

func (e *endpoint) start() (address string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	listener := must(net.Listen("tcp", e.address))
	e.models = fakemodel.New(fakemodel.Config{
		Kind: e.kind, Models: []string{"large", "small", "vectors"}, Reply: e.reply,
		Slots: 16, Delay: 40 * time.Millisecond, Load: 100 * time.Millisecond,
	})
	listening := &http.Server{Handler: e}
	e.listening, e.fault, e.soundSince = listening, fakemodel.None, time.Now()
	go func() { _ = listening.Serve(listener) }() // until stop
	return listener.Addr().String()
}

func (e *endpoint) stop() {
	e.mu.Lock()
	listening := e.listening
	e.models, e.fault = nil, fakemodel.Down
	e.mu.Unlock()
	listening.Close()
}

func (e *endpoint) setFault(fault fakemodel.Fault) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.models.SetFault(fault)
	e.fault, e.soundSince = fault, time.Now()
}

func (e *endpoint) state() (*fakemodel.Server, fakemodel.Fault) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.models, e.fault
}

const longestHang = 30 * time.Second

// misbehave has the endpoint faulty for about a quarter of the time, and leaves it sound.
func (e *endpoint) misbehave(ctx context.Context, random *rand.Rand) {
	for pause(ctx, between(random, time.Second, time.Minute)) {
		length := between(random, 100*time.Millisecond, 15*time.Second)
		switch random.IntN(4) {
		case 0:
			e.book.count("fault: an endpoint stopped, and started again")
			e.stop()
			pause(ctx, length)
			e.start()
		case 1:
			e.book.count("fault: an endpoint hung, and was restarted")
			e.setFault(fakemodel.Hang)
			pause(ctx, between(random, time.Second, longestHang))
			e.stop()
			e.start()
		case 2:
			e.book.count("fault: an endpoint answered every call with 500")
			e.setFault(fakemodel.Fail)
			pause(ctx, length)
			e.setFault(fakemodel.None)
		case 3:
			e.book.count("fault: an endpoint cut every reply")
			e.setFault(fakemodel.Cut)
			pause(ctx, length)
			e.setFault(fakemodel.None)
		}
	}
}

// ServeHTTP notes what the faults do to each request. An excuse rests on that, not on tandem's own account.
func (e *endpoint) ServeHTTP(w http.ResponseWriter, call *http.Request) {
	models, fault := e.state()
	body, err := io.ReadAll(call.Body)
	if models == nil || err != nil {
		panic(http.ErrAbortHandler)
	}
	call.Body = io.NopCloser(bytes.NewReader(body))
	r, aborted := e.book.find(string(body)), true
	if r != nil {
		r.calls.Add(1)
		r.open.Add(1)
		defer func() {
			// A reply's last words may go to a connection that a stop has just closed, with no abort.
			if now, _ := e.state(); now != models || aborted && fault == fakemodel.Cut {
				r.broken.Add(1)
			}
			r.open.Add(-1)
		}()
		if fault == fakemodel.Hang {
			r.hung.Add(1)
		}
	}
	models.ServeHTTP(w, call)
	aborted = false
}

// hiccups are the ways in which a sound endpoint spoils one reply. A request meets one at most.
var hiccups = []func(*fakemodel.Reply){
	func(r *fakemodel.Reply) { r.Status, r.Error = http.StatusInternalServerError, "a hiccup" },
	func(r *fakemodel.Reply) { r.Status, r.Error = http.StatusTooManyRequests, "busy" },
	func(r *fakemodel.Reply) { r.Error = "a hiccup" },
	func(r *fakemodel.Reply) { r.Cut = true },
	func(r *fakemodel.Reply) { r.Unended = true },
}

func (e *endpoint) reply(call fakemodel.Call) fakemodel.Reply {
	if answer, isExam := skilltest.ExamAnswer(call); isExam {
		return fakemodel.Reply{Content: answer}
	}
	r := e.book.find(call.Last())
	if r == nil {
		return fakemodel.Reply{Content: fakemodel.Greeting}
	}
	reply := r.script(call)
	if _, fault := e.state(); r.hiccup != nil && fault == fakemodel.None && !r.hiccuped.Swap(true) {
		e.book.count("fault: a sound endpoint spoiled one reply")
		if r.hiccup(&reply); reply.Error != "" {
			r.refused.Add(1)
		} else {
			r.broken.Add(1)
		}
	}
	return reply
}

// script is the right reply to a call made for r.
func (r *request) script(call fakemodel.Call) fakemodel.Reply {
	schema, isParcel := string(call.Schema), strings.Contains(call.Last(), r.parcel())
	switch {
	case strings.Contains(schema, `"tool"`) && isParcel:
		return fakemodel.Reply{Content: `{"tool": "shipping"}`}
	case strings.Contains(schema, `"tool"`):
		return fakemodel.Reply{Content: `{"tool": "none"}`}
	case schema != "":
		return fakemodel.Reply{Content: r.form()}
	case strings.Contains(call.Last(), r.saga()):
		return fakemodel.Reply{Content: strings.Repeat("on and ", 300), Delay: 2 * time.Minute}
	}
	return fakemodel.Reply{Content: r.words(), Delay: 120 * time.Millisecond}
}

package servicebench

import (
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"tandem/internal/fakemodel"
	"tandem/internal/queue"
)

const (
	firstNumber = 70_000_000 // each request's text holds its number, by which the endpoints know it

	patience = 5 * time.Minute // of a client, with anything
)

// A kind is one thing that clients do. With stored it is a task, which the audit judges; else send's error decides.
type kind struct {
	name   string
	send   func(*request) error
	stored func(*request, queue.State) bool
}

var kinds = []kind{
	{"task, parsed", (*request).parsedTask, (*request).hasProduct},
	{"task, routed and filled", (*request).routedTask, (*request).hasPrice},
	{"task, never asked for again", (*request).forgottenTask, (*request).hasWords},
	{"task, followed by its events", (*request).followedTask, (*request).hasWords},
	{"task, in a session", (*request).sessionTask, (*request).hasWords},
	{"task, with an approved effect", (*request).effectTask, (*request).hadOneEffect},
	{"task, cancelled", (*request).cancelledTask, (*request).wasCancelled},
	{"task, past its deadline", (*request).overdueTask, (*request).wasOverdue},
	{name: "gateway, OpenAI chat", send: func(r *request) error { return r.chat(openAI, false) }},
	{name: "gateway, OpenAI stream", send: func(r *request) error { return r.chat(openAI, true) }},
	{name: "gateway, Ollama chat", send: func(r *request) error { return r.chat(ollama, false) }},
	{name: "gateway, Ollama stream", send: func(r *request) error { return r.chat(ollama, true) }},
	{name: "gateway, schema", send: (*request).structured},
	{name: "gateway, embeddings", send: (*request).embed},
	{name: "gateway, model tandem", send: (*request).chatTask},
	{name: "gateway, abandoned", send: (*request).abandon},
}

// A request is one client's errand, and what became of it.
type request struct {
	number int
	kind   kind
	server *server
	random *rand.Rand
	hiccup func(*fakemodel.Reply) // nil for most
	fleet  fleet
	book   *book

	// What the client saw.
	began time.Time
	told  queue.State // the last word on its task
	heard bool        // a stream gave it a token

	// What the endpoints and the ticket service saw.
	calls    atomic.Int32 // model calls that came
	open     atomic.Int32 // model calls under way
	broken   atomic.Int32 // model calls that a fault broke off
	refused  atomic.Int32 // model calls that a hiccup ended with an error
	hung     atomic.Int32
	effects  atomic.Int32
	hiccuped atomic.Bool
}

func (r *request) send() {
	r.began = time.Now()
	switch err := r.kind.send(r); {
	case err != nil:
		r.book.failed(r, err, r.excuseForCall(err))
	case r.kind.stored == nil:
		r.book.succeeded(r)
	}
}

func (r *request) String() string {
	return fmt.Sprintf("%d (%s; on %s at %s; %d broken, %d hung)",
		r.number, r.kind.name, r.server.name, r.began.Format(time.TimeOnly), r.broken.Load(), r.hung.Load())
}

func (r *request) job() string      { return fmt.Sprint("job-", r.number/50, "-", r.number%3) } // ever new, to show any state kept by job
func (r *request) question() string { return fmt.Sprintf("Name a colour for room %d.", r.number) }
func (r *request) words() string    { return fmt.Sprintf("Room %d would look well in green.", r.number) }
func (r *request) saga() string     { return fmt.Sprintf("Tell the whole saga of room %d.", r.number) }
func (r *request) parcel() string   { return fmt.Sprintf("What does a %d kg parcel cost?", r.number) }
func (r *request) form() string     { return fmt.Sprintf(`{"kg":%d}`, r.number) }
func (r *request) price() string    { return fmt.Sprint(4 + 3*r.number) }

// released waits for the endpoints to be rid of a saga that nobody wants. A hung call is kept open on purpose.
func (r *request) released() error {
	time.Sleep(time.Second)
	if !within(longestHang+15*time.Second, func() bool { return r.open.Load() == 0 }) {
		return errRanOn
	}
	return nil
}

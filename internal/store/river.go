package store

import (
	"context"
	"database/sql"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"
)

// A Ticket invites a node to claim a task.
type Ticket struct {
	Task    string
	Lane    Lane
	attempt int64
	job     int64 // River's id
	line    *line
}

// Refill says that there may be more room in the ticket's lane.
func (t Ticket) Refill() { t.line.refill() }

type ticketArgs struct {
	Task    string `json:"task"`
	Attempt int64  `json:"attempt"`
}

func (ticketArgs) Kind() string { return "task" }

// newIssuer returns the client that inserts tickets.
func newIssuer(driver riverdriver.Driver[*sql.Tx]) (*river.Client[*sql.Tx], error) {
	// A job with a scheduled time would otherwise wait for River's scheduler, however old the time.
	available := river.HookInsertBeginFunc(func(_ context.Context, job *rivertype.JobInsertParams) error {
		job.State = rivertype.JobStateAvailable
		return nil
	})
	const never = 100 * 365 * 24 * time.Hour // the cooldown spaces River's stored notices, which the bell replaces
	return river.NewClient(driver, &river.Config{
		Hooks:         []rivertype.Hook{available},
		FetchCooldown: never, FetchPollInterval: never,
		Logger: slog.New(slog.DiscardHandler),
	})
}

// A Delivery hands tickets to this node.
type Delivery struct {
	store  *Store
	client *river.Client[*sql.Tx]
	room   func(lane Lane, busy int) int
	lines  map[string]*line // by River's name for them
}

type line struct {
	lane      Lane
	ring      func()
	busy      atomic.Int64 // tickets delivered whose work has not returned
	exhausted atomic.Bool  // the last fetch took every ticket, so a freed place needs no other
}

// Deliver calls work with each ticket, in a goroutine of its own. Before it fetches from a lane, it
// asks room how many more tickets the node can take, given how many it is busy with.
func (s *Store) Deliver(room func(lane Lane, busy int) int, work func(context.Context, Ticket)) (*Delivery, error) {
	d := &Delivery{store: s, room: room, lines: map[string]*line{}}
	queues := map[string]river.QueueConfig{}
	for lane := range Lane(len(laneNames)) {
		for _, name := range s.queueNames(lane) {
			queues[name], d.lines[name] = river.QueueConfig{MaxWorkers: river.QueueNumWorkersMax}, &line{lane: lane, ring: func() { s.bell.ring(name) }}
		}
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[ticketArgs]) error {
		line := d.lines[job.Queue]
		defer line.refill()
		defer line.busy.Add(-1)
		work(ctx, Ticket{Task: job.Args.Task, Lane: line.lane, attempt: job.Args.Attempt, job: job.ID, line: line})
		return nil
	}))
	poll := time.Second // the bell announces this node's own tickets sooner
	if s.shared {
		poll = 200 * time.Millisecond
	}
	var err error
	d.client, err = river.NewClient[*sql.Tx](deliveryDriver{s.driver, d}, &river.Config{
		ID: s.node, Queues: queues, Workers: workers,
		FetchCooldown: river.FetchCooldownMin, FetchPollInterval: poll,
		JobTimeout:             -1,
		LeaderElectionDisabled: true,                          // heartbeats replace its rescuer, which cannot tell long from dead
		Logger:                 slog.New(slog.DiscardHandler), // it would repeat a lost database at every poll
	})
	if err == nil {
		err = d.client.Start(context.Background())
	}
	if err != nil {
		return nil, unavailable(err)
	}
	return d, nil
}

func (l *line) refill() {
	if !l.exhausted.Load() {
		l.ring()
	}
}

// Wake says that there may be more room.
func (d *Delivery) Wake() {
	for _, line := range d.lines {
		line.ring()
	}
}

// Stop ends the deliveries and the context of each call of work, and waits for the calls to return.
func (d *Delivery) Stop() {
	_ = d.client.StopAndCancel(context.Background()) // it fails only if the context ends
}

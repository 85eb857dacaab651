package store

import (
	"context"
	"database/sql"
	"fmt"
	"sync"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"
)

// This file leans on River's driver interface, which may change between its versions.

// deliveryDriver is River's driver with the bell for a listener, and with a Delivery's limits.
type deliveryDriver struct {
	riverdriver.Driver[*sql.Tx]
	delivery *Delivery
}

func (d deliveryDriver) SupportsListener() bool { return true }

func (d deliveryDriver) GetListener(*riverdriver.GetListenenerParams) riverdriver.Listener {
	return d.delivery.store.bell
}

func (d deliveryDriver) GetExecutor() riverdriver.Executor {
	return deliveryExecutor{d.Driver.GetExecutor(), d.delivery}
}

type deliveryExecutor struct {
	riverdriver.Executor
	delivery *Delivery
}

// JobGetAvailable fetches no more than the node can start, which River fixes once and for all.
func (e deliveryExecutor) JobGetAvailable(ctx context.Context, p *riverdriver.JobGetAvailableParams) (*riverdriver.JobGetAvailableResult, error) {
	line := e.delivery.lines[p.Queue]
	line.exhausted.Store(false)
	if p.MaxToLock = min(p.MaxToLock, e.delivery.room(line.lane, int(line.busy.Load()))); p.MaxToLock <= 0 {
		return &riverdriver.JobGetAvailableResult{}, nil
	}
	fetched, err := e.fetch(ctx, p)
	if err == nil {
		line.busy.Add(int64(len(fetched.Jobs)))
		line.exhausted.Store(len(fetched.Jobs) < p.MaxToLock)
	}
	return fetched, err
}

// fetch shares a commit with other writes on SQLite, where one of its own would hold them all up.
// On PostgreSQL it takes no lock, but needs a deadline, or a dead connection would halt a lane.
func (e deliveryExecutor) fetch(ctx context.Context, p *riverdriver.JobGetAvailableParams) (fetched *riverdriver.JobGetAvailableResult, err error) {
	s := e.delivery.store
	if s.shared {
		ctx, cancel := s.bound(ctx)
		defer cancel()
		return e.Executor.JobGetAvailable(ctx, p)
	}
	err = s.write(ctx, func(tx *tx) error {
		fetched, tx.err = s.driver.UnwrapExecutor(tx.tx).JobGetAvailable(tx.ctx, p)
		return nil
	})
	return fetched, err
}

// JobSetStateIfRunningMany does nothing. A claim deletes its ticket, and one that was not claimed
// must not be completed: a Patrol offers it again.
func (deliveryExecutor) JobSetStateIfRunningMany(context.Context, *riverdriver.JobSetStateIfRunningManyParams) ([]*rivertype.JobRow, error) {
	return nil, nil
}

// A bell tells River at once of tickets that this process inserted. River's own notices on SQLite
// are polled, which would add up to 50 ms to every task.
type bell struct {
	mu    sync.Mutex
	rung  map[string]bool
	names chan string
}

func newBell() *bell {
	return &bell{rung: map[string]bool{}, names: make(chan string, 3*len(laneNames))} // a guest's queues, its folder's and the common ones
}

func (b *bell) ring(queue string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.rung[queue] {
		select {
		case b.names <- queue:
			b.rung[queue] = true
		default: // other folders' queues have taken the room, and the next poll will do
		}
	}
}

func (b *bell) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	select {
	case queue := <-b.names:
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.rung, queue)
		return &riverdriver.Notification{Topic: "river_insert", Payload: fmt.Sprintf(`{"queue":%q}`, queue)}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (*bell) Close(context.Context) error            { return nil }
func (*bell) Connect(context.Context) error          { return nil }
func (*bell) Listen(context.Context, string) error   { return nil }
func (*bell) Ping(context.Context) error             { return nil }
func (*bell) Schema() string                         { return "" }
func (*bell) SetAfterConnectExec(string)             {}
func (*bell) Unlisten(context.Context, string) error { return nil }

package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tandem/harness"
)

// CodeCrashed is the error code of a task that kept ending the process while it ran alone.
const CodeCrashed = "crashed"

// Whatever runs when a process dies is charged with a crash. Innocent tasks are charged too, so a
// few charges only make a task run alone, and it fails if it goes on crashing there.
const (
	crashesToIsolate = 3
	crashesToFail    = crashesToIsolate + 5
)

// Join enters this node, and requeues what the last process on the same data folder left running.
// It returns the tasks that failed for crashing.
func (s *Store) Join(ctx context.Context) (failed []Task, err error) {
	err = s.write(ctx, func(tx *tx) error {
		tx.exec(`DELETE FROM tandem_nodes WHERE home = $1`, s.home)
		tx.beat()
		failed = tx.recoverOrphans()
		tx.reoffer()
		tx.exec(`DELETE FROM river_notification`)
		return nil
	})
	return failed, err
}

// Leave withdraws this node, and gives its unfinished tasks to the common backlog.
func (s *Store) Leave(ctx context.Context) error {
	s.guest.Store(false)
	return s.write(ctx, func(tx *tx) error {
		tx.exec(`DELETE FROM tandem_nodes WHERE id = $1`, s.node)
		tx.release(s.node, false)
		tx.reoffer()
		return nil
	})
}

func (tx *tx) beat() {
	tx.exec(`INSERT INTO tandem_nodes (id, home, beat) VALUES ($1, $2, 0)
		ON CONFLICT (id) DO UPDATE SET beat = tandem_nodes.beat + 1`, tx.store.node, tx.store.home)
}

// reoffer makes every delivered ticket available again, whoever holds it.
func (tx *tx) reoffer() {
	tx.exec(`UPDATE river_job SET state = 'available', attempt = 0 WHERE state = 'running'`)
}

func (tx *tx) recoverOrphans() (failed []Task) {
	gone := column[string](&tx.queries, `SELECT DISTINCT node FROM tandem_tasks WHERE node <> '' AND node NOT IN (SELECT id FROM tandem_nodes)`)
	for _, node := range gone {
		failed = append(failed, tx.release(node, true)...)
	}
	return failed
}

func (tx *tx) release(node string, died bool) (failed []Task) {
	for lane := range Lane(len(laneNames)) {
		tx.exec(`DELETE FROM river_job WHERE state IN ('available', 'running') AND queue = $1`, lane.queue(node))
		tx.exec(`DELETE FROM river_queue WHERE name = $1`, lane.queue(node))
	}
	held := tx.tasks(`WHERE node = $1 AND node <> ''`, node)
	slices.SortFunc(held, func(a, b Task) int { return int(a.Seq - b.Seq) })
	for _, t := range held {
		crashed := died && t.Status == harness.Running
		if crashed {
			t.crashes++
		}
		switch {
		case crashed && t.crashes >= crashesToFail:
			tx.abort(&t, harness.Failed, CodeCrashed, fmt.Sprintf(
				"the process died %d times while it ran this task, the last %d with no other task running; check the task's skill and the memory that it needs",
				t.crashes, crashesToFail-crashesToIsolate))
			failed = append(failed, t)
		case crashed && t.crashes >= crashesToIsolate:
			// At the back, so that kills from outside are not all charged to one task.
			tx.enqueue(&t, Alone, tx.back(Alone)+1, "")
			tx.save(&t)
		default:
			tx.restore(&t, "")
		}
	}
	return failed
}

// A Patrol finds dead nodes and lost tickets, by what has not changed between its rounds. It
// compares no two machines' clocks. One goroutine uses it.
type Patrol struct {
	store     *Store
	lease     time.Duration
	beats     map[string]heartbeat
	delivered []int64
}

type heartbeat struct {
	count int64
	seen  time.Time
}

// NewPatrol returns a patrol that takes a node for dead when it has been silent for lease.
func (s *Store) NewPatrol(lease time.Duration) *Patrol { return &Patrol{store: s, lease: lease} }

// Round tells the other nodes that this one lives, and takes back the work of those that do not.
// It returns the tasks that failed for crashing.
func (p *Patrol) Round(ctx context.Context) (failed []Task, err error) {
	if p.store.shared {
		if failed, err = p.checkNodes(ctx); err != nil {
			p.beats = nil // the others could not beat either, if the database was down
			return nil, err
		}
	}
	return failed, p.checkTickets(ctx)
}

func (p *Patrol) checkNodes(ctx context.Context) (failed []Task, err error) {
	var beats map[string]heartbeat
	err = p.store.write(ctx, func(tx *tx) error {
		tx.beat()
		beats = map[string]heartbeat{}
		var node string
		var count int64
		tx.each(`SELECT id, beat FROM tandem_nodes`, nil, []any{&node, &count}, func() {
			beats[node] = heartbeat{count, time.Now()}
		})
		for node, beat := range beats {
			if last, ok := p.beats[node]; ok && last.count == beat.count {
				beats[node] = last
				if time.Since(last.seen) >= p.lease {
					tx.exec(`DELETE FROM tandem_nodes WHERE id = $1`, node)
				}
			}
		}
		failed = tx.recoverOrphans()
		return nil
	})
	p.beats = beats
	return failed, err
}

// checkTickets offers again the tickets that were delivered a round ago and are still unclaimed:
// their node died, lost the delivery, or cannot start them now.
func (p *Patrol) checkTickets(ctx context.Context) error {
	var lost, fresh []int64
	err := p.store.read(ctx, func(q *queries) error {
		for _, id := range column[int64](q, `SELECT id FROM river_job WHERE state = 'running'`) {
			if slices.Contains(p.delivered, id) {
				lost = append(lost, id)
			} else {
				fresh = append(fresh, id)
			}
		}
		return nil
	})
	p.delivered = fresh
	if err != nil || len(lost) == 0 {
		return err
	}
	return p.store.write(ctx, func(tx *tx) error {
		for _, id := range lost {
			tx.exec(`UPDATE river_job SET state = 'available', attempt = 0 WHERE id = $1`, id)
		}
		return nil
	})
}

package store

import (
	"cmp"
	"time"

	"github.com/riverqueue/river"

	"tandem/harness"
)

// A Lane is a line of queued tasks, with running places of its own. Its number is stored.
type Lane int

// The lanes, in the order in which their tasks count as ahead.
const (
	Express Lane = iota // the only unfinished task of its job, or one that was just approved
	Alone               // suspected of ending the process, so nothing runs beside it
	Stalled             // found no endpoint up
	Main
)

var laneNames = [...]string{Express: "express", Alone: "alone", Stalled: "stalled", Main: "main"}

// queue names the River queue of a lane. A guest has queues of its own, and so has a data folder.
func (l Lane) queue(owner string) string {
	if owner == "" {
		return laneNames[l]
	}
	return laneNames[l] + "_" + owner
}

// keeper returns this node's id if it keeps the tasks that it queues for itself.
func (s *Store) keeper() string {
	if s.guest.Load() {
		return s.node
	}
	return ""
}

// front returns the turn that a lane is serving.
func (q *queries) front(lane Lane) (turn int64) {
	q.row(`SELECT turn FROM tandem_tasks WHERE status = 'queued' AND lane = $1 ORDER BY turn LIMIT 1`, args{lane}, &turn)
	return turn
}

// nextTurn makes jobs alternate: a job's tasks take consecutive turns, and a job that is not in
// the lane joins just behind the front. Joining at the front itself would let newcomers starve the rest.
func (q *queries) nextTurn(lane Lane, job string) (turn int64) {
	if !q.row(`SELECT turn FROM tandem_tasks WHERE job = $1 AND status = 'queued' AND lane = $2 ORDER BY turn DESC LIMIT 1`, args{job, lane}, &turn) {
		turn = q.front(lane)
	}
	return turn + 1
}

func (q *queries) laneFor(job string) Lane {
	if q.row(`SELECT 1 FROM tandem_tasks WHERE job = $1 AND status = 'queued'
		UNION ALL SELECT 1 FROM tandem_tasks WHERE job = $1 AND status = 'running' LIMIT 1`, args{job}, new(int)) {
		return Main
	}
	return Express
}

// turnZero dates the turns. River serves the earliest scheduled time first, so a turn is a time long past.
var turnZero = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// enqueue gives a task a new ticket, which voids any earlier one. The caller saves the task.
func (tx *tx) enqueue(t *Task, lane Lane, turn int64, keeper string) {
	if !tx.store.isHomeOf(t) {
		keeper = ""
	}
	t.Status, t.Lane, t.turn, t.node, t.run = harness.Queued, lane, turn, keeper, 0
	t.attempt++
	tx.tickets = append(tx.tickets, river.InsertManyParams{
		Args:       ticketArgs{Task: t.ID, Attempt: t.attempt},
		InsertOpts: &river.InsertOpts{Queue: lane.queue(cmp.Or(keeper, t.folder)), ScheduledAt: turnZero.Add(time.Duration(turn) * time.Millisecond)},
	})
}

// requeue puts a task behind the others of its job in a lane.
func (tx *tx) requeue(t *Task, lane Lane, keeper string) {
	tx.enqueue(t, lane, tx.nextTurn(lane, t.Job), keeper)
	tx.save(t)
}

// restore puts a task back where it stood, which for one that was running is the front.
func (tx *tx) restore(t *Task, keeper string) {
	turn := t.turn
	if t.Status == harness.Running {
		turn = min(turn, tx.front(t.Lane))
	}
	tx.enqueue(t, t.Lane, turn, keeper)
	tx.save(t)
}

// back returns the last turn in a lane.
func (q *queries) back(lane Lane) (turn int64) {
	q.row(`SELECT turn FROM tandem_tasks WHERE status = 'queued' AND lane = $1 ORDER BY turn DESC LIMIT 1`, args{lane}, &turn)
	return turn
}

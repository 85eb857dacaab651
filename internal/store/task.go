package store

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"tandem/harness"
	"tandem/skills"
)

// A Task is the stored state of a task. Times are Unix milliseconds, and 0 means "not yet".
type Task struct {
	Seq        int64 // the order of acceptance
	ID         string
	Label      string
	Job        string
	Title      string
	FailFast   bool
	Unattended bool
	Created    int64

	Status  harness.Status
	Lane    Lane
	Events  int   // the number of its latest event
	Expires int64 // its deadline, or 0
	Started int64
	Ended   int64

	version int64  // rises with every change
	turn    int64  // its order in the lane
	attempt int64  // rises each time it is queued; a ticket is good for one attempt
	run     int64  // the token of the claim that may write
	node    string // the node that runs it, or the guest that keeps it queued
	crashes int    // processes that died while it ran
	since   int64  // Created, plus the time that it waited for approvals
	asked   int64  // when it began to wait for an approval
	skill   string
	verdict string
	result  []byte // a harness.Result without meta, from when it last stopped
	meta    []byte

	decoded *harness.Result // result, if this process has just stored it; shared, so never changed
}

const (
	fixedColumns    = `id, label, job, title, fail_fast, unattended, created`
	changingColumns = `status, version, lane, turn, attempt, run, node, crashes, events, since, expires, started, asked, ended, skill, verdict, result`
	selectTasks     = `SELECT seq, ` + fixedColumns + `, ` + changingColumns + `, (SELECT meta FROM tandem_inputs WHERE task = seq) FROM tandem_tasks `
	insertTask      = `INSERT INTO tandem_tasks (` + fixedColumns + `, ` + changingColumns + `) VALUES ($1, $2, $3, $4, $5, $6, $7,
		$8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24) RETURNING seq`
	updateTask = `UPDATE tandem_tasks SET (` + changingColumns + `) =
		($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17) WHERE seq = $18`
)

func (t *Task) changing() args {
	return args{string(t.Status), t.version, int64(t.Lane), t.turn, t.attempt, t.run, t.node, t.crashes, t.Events,
		t.since, t.Expires, t.Started, t.asked, t.Ended, t.skill, t.verdict, t.result}
}

// tasks returns the tasks that a clause such as "WHERE ..." selects.
func (q *queries) tasks(clause string, values ...any) (all []Task) {
	var t Task
	into := []any{&t.Seq, &t.ID, &t.Label, &t.Job, &t.Title, &t.FailFast, &t.Unattended, &t.Created,
		&t.Status, &t.version, &t.Lane, &t.turn, &t.attempt, &t.run, &t.node, &t.crashes, &t.Events,
		&t.since, &t.Expires, &t.Started, &t.asked, &t.Ended, &t.skill, &t.verdict, &t.result, &t.meta}
	q.each(selectTasks+clause, values, into, func() { all = append(all, t) })
	return all
}

func (q *queries) task(id string) (Task, error) {
	if Storable(id) {
		if found := q.tasks(`WHERE id = $1`, id); len(found) == 1 {
			return found[0], nil
		}
	}
	return Task{}, noSuchTask(id)
}

func (tx *tx) save(t *Task) {
	t.version++
	tx.exec(updateTask, append(t.changing(), t.Seq)...)
	tx.changed = append(tx.changed, *t)
}

// change lets do change a task, and returns the task as do left it.
func (s *Store) change(ctx context.Context, id string, do func(*tx, *Task) error) (t Task, err error) {
	err = s.write(ctx, func(tx *tx) (err error) {
		if t, err = tx.task(id); err != nil {
			return err
		}
		return do(tx, &t)
	})
	return t, err
}

// Result returns what the task has come to, which is little until it ends or waits.
func (t Task) Result() harness.Result {
	var r harness.Result
	if t.Status.Ended() || t.Status == harness.Waiting {
		r = t.lastResult()
	}
	r.TaskID, r.ID, r.Status, r.Meta = t.ID, t.Label, t.Status, t.meta
	if r.ID == "" {
		r.ID = t.ID
	}
	return r
}

func (t Task) lastResult() (r harness.Result) {
	if t.decoded != nil {
		return *t.decoded
	}
	if t.result == nil {
		return r
	}
	if err := json.Unmarshal(t.result, &r); err != nil {
		return harness.Result{Error: &skills.Error{Code: harness.CodeInternal, Message: "the stored result is damaged: " + err.Error()}}
	}
	return r
}

// stop stores a result that ends the task or makes it wait.
func (tx *tx) stop(t *Task, r harness.Result) {
	r.Meta = nil
	encoded, err := Encode(r)
	if err != nil {
		message := fmt.Sprintf("the result cannot be stored, since it is not valid JSON: %v", err)
		tx.stop(t, harness.Result{Status: harness.Failed, Route: r.Route, Error: &skills.Error{Code: harness.CodeInternal, Message: message}})
		return
	}
	t.Status, t.skill, t.verdict, t.result = r.Status, r.Route.Skill, string(r.Verdict), encoded
	t.node, t.run, t.decoded = "", 0, &r
	if r.Status == harness.Waiting {
		t.asked = tx.now
	} else {
		t.Ended = tx.now
	}
	tx.save(t)
}

// abort ends a task from outside its run, and reports an effect that the run may have had.
func (tx *tx) abort(t *Task, status harness.Status, code, message string) {
	last := t.lastResult()
	if acted, steps := tx.mayHaveActed(t); acted {
		last.Steps = steps
		code = harness.CodeEffectUnknown // any other would invite a retry
		message += "; a step of it may already have changed the world, so check before sending it again"
	}
	tx.stop(t, harness.Result{
		Status: status, Route: last.Route, Steps: last.Steps, Notices: last.Notices, Usage: last.Usage,
		Error: &skills.Error{Code: code, Message: message},
	})
}

// mayHaveActed reports whether the journal goes beyond proposing an effect, and which were proposed.
func (q *queries) mayHaveActed(t *Task) (acted bool, proposed []harness.Step) {
	for _, line := range q.journal(t) {
		var entry struct {
			Kind     string
			Proposal struct{ Step harness.Step }
		}
		if json.Unmarshal(line, &entry) == nil && entry.Kind == "proposed" {
			proposed = append(proposed, entry.Proposal.Step)
		} else {
			acted = true
		}
	}
	return acted, proposed
}

// Encode returns JSON in which raw values keep their spelling.
func Encode(v any) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(b.Bytes(), []byte("\n")), err
}

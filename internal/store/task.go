package store

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"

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

	folder  string // the data folder that it is bound to, if any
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
	fixedColumns    = `id, label, job, title, fail_fast, unattended, created, folder`
	changingColumns = `status, version, lane, turn, attempt, run, node, crashes, events, since, expires, started, asked, ended, skill, verdict, result`
	selectTasks     = `SELECT seq, ` + fixedColumns + `, ` + changingColumns + `, (SELECT meta FROM tandem_inputs WHERE task = seq) FROM tandem_tasks `
	insertTask      = `INSERT INTO tandem_tasks (` + fixedColumns + `, ` + changingColumns + `) VALUES ($1, $2, $3, $4, $5, $6, $7,
		$8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25) RETURNING seq`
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
	into := []any{&t.Seq, &t.ID, &t.Label, &t.Job, &t.Title, &t.FailFast, &t.Unattended, &t.Created, &t.folder,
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
	tx.updateSearch(t, r.Answer)
}

// abort ends a task from outside its run, and reports what the run has changed, or may have.
func (tx *tx) abort(t *Task, status harness.Status, code, message string) {
	last := t.lastResult()
	steps, certain := harness.StepsSoFar(tx.journal(t))
	if len(steps) > 0 {
		last.Steps = steps
	}
	switch changes := describeChanges(steps); {
	case !certain:
		code = harness.CodeEffectUnknown // any other would invite a retry
		message += "; a step of it may already have changed the world, so check before sending it again"
	case changes != "" && code != harness.CodeDeclined:
		code = harness.CodeEffectUnknown
		fallthrough
	case changes != "":
		message = strings.Replace(message, nothingDone, "so it was not run", 1) + ". Done before that: " + changes
	}
	tx.stop(t, harness.Result{
		Status: status, Route: last.Route, Steps: last.Steps, Notices: last.Notices, Usage: last.Usage,
		Error: &skills.Error{Code: code, Message: message},
	})
}

func describeChanges(steps []harness.Step) string {
	var changes []string
	for _, step := range steps {
		if step.Changed {
			changes = append(changes, step.Skill+" "+string(step.Args))
		}
	}
	return strings.Join(changes, "; ")
}

// Encode returns JSON in which raw values keep their spelling.
func Encode(v any) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(b.Bytes(), []byte("\n")), err
}

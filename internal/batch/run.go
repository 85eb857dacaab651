package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"tandem/harness"
	"tandem/skills"
)

// failuresShown is how many failed rows are reported as they happen. The output has them all.
const failuresShown = 5

// A run is a batch at work: one goroutine reads the input, one for each row in flight waits for
// its task, and the caller's writes the results.
type run struct {
	Config
	stop   context.CancelCauseFunc
	text   io.Reader // Input, up to its length at the start
	batch  string
	format format

	// The reader's.
	source             source
	first              row
	notes              *notes
	ids                rowIDs
	withdrawnPastLimit bool
	uncertain          int // failed rows that --retry left alone

	// The writer's.
	output  *output
	summary Summary
	failed  int
}

// A job is a row on its way to the output.
type job struct {
	position  int
	row       row
	key       key
	withdrawn bool // an interruption cancelled the attempt that key names

	entry   entry
	record  []byte // nil until the row has a result
	kept    bool
	failure string
}

func (r *run) pump(ctx context.Context) error {
	inFlight := cmp.Or(r.InFlight, 64)
	finished := make(chan *job, inFlight)
	var readErr error
	go func() {
		defer close(finished)
		var tasks sync.WaitGroup
		defer tasks.Wait()
		slots := make(chan struct{}, inFlight)
		order := sequences{}
		// After an error in the input, the rows above it still finish.
		readErr = r.read(ctx, func(j *job) {
			if j.record != nil {
				finished <- j
				return
			}
			slots <- struct{}{}
			await, done := order.join(j.row.task)
			tasks.Go(func() {
				defer func() { <-slots }()
				defer done()
				await()
				if err := r.do(ctx, j); err != nil {
					r.stop(err)
					return
				}
				finished <- j
			})
		})
	}()
	for j := range finished {
		if err := r.write(j, len(finished) == 0); err != nil {
			r.stop(err)
		}
	}
	return cmp.Or(context.Cause(ctx), readErr)
}

func (r *run) read(ctx context.Context, start func(*job)) error {
	position := 0
	for next, count := r.first, 1; ctx.Err() == nil; count++ {
		r.notes.reportIgnored()
		j, err := r.plan(next, r.Limit == 0 || count <= r.Limit)
		if err != nil {
			return err
		}
		if j != nil {
			j.position = position
			position++
			start(j)
		}
		// Past the limit, rows are read only to keep the results that they have.
		if r.Limit > 0 && count >= r.Limit && (r.output.resume == nil || len(r.output.resume.index) == 0) {
			return nil
		}
		if next, err = r.source.next(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

// plan decides whether a row keeps an earlier result, runs, or, past the limit, is left out.
func (r *run) plan(next row, mayRun bool) (*job, error) {
	j := &job{row: next, key: key{batch: r.batch, row: r.ids.next(next)}}
	earlier, found, err := r.output.resume.take(j.key.row)
	if err != nil {
		return nil, fmt.Errorf("read an earlier result: %w", err)
	}
	if found {
		j.key, _ = parseKey(earlier.Key)
		j.withdrawn = earlier.Withdrawn
		if mayRun && r.redoes(earlier) {
			j.key.attempt++
		} else if record, ok := r.format.encode(next, earlier); ok {
			j.entry, j.record, j.kept = earlier, record, true
			return j, nil
		}
	}
	if !mayRun {
		r.withdrawnPastLimit = r.withdrawnPastLimit || j.withdrawn
		return nil, nil
	}
	if next.fault != "" {
		r.finish(j, refused(next, &skills.Error{Code: harness.CodeInvalidTask, Message: next.fault}))
	}
	return j, nil
}

func (r *run) redoes(e entry) bool {
	if !r.Retry || e.Withdrawn || e.Status == harness.Done {
		return false
	}
	if e.Code == harness.CodeEffectUnknown || e.Changed {
		r.uncertain++
		return false
	}
	return true
}

func (r *run) do(ctx context.Context, j *job) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	task := j.row.task
	task.Job = cmp.Or(task.Job, "batch-"+j.key.batch)
	result, err := r.Do(ctx, j.key.String(), task)
	if err == nil && j.withdrawn && didNothing(result) {
		j.key.attempt++
		result, err = r.Do(ctx, j.key.String(), task)
	}
	if refusal, ok := errors.AsType[*skills.Error](err); ok {
		result, err = refused(j.row, refusal), nil
	}
	if err != nil {
		r.output.resume.withdraw(j.key)
		return err
	}
	r.finish(j, doubtEmpty(j.row, result))
	return nil
}

// doubtEmpty marks the result of a row that lacked a value. The verifier saw only what was left:
// "{{a}} - {{b}}" with no a is a sound task, but not the user's.
func doubtEmpty(r row, result harness.Result) harness.Result {
	if len(r.empty) == 0 {
		return result
	}
	doubt := "the row has nothing in " + quoteAll(r.empty) + ", so the task was built without that"
	if result.Verdict == harness.Verified {
		result.Verdict, result.Reason = harness.Unverified, doubt
	} else {
		result.Notices = append(result.Notices, doubt)
	}
	return result
}

// didNothing reports whether a task was cancelled before any executor had run.
func didNothing(r harness.Result) bool {
	return r.Status == harness.Cancelled && len(r.Steps) == 0 && (r.Error == nil || r.Error.Code == harness.CodeCancelled)
}

// refused is the result of a row that never became a task.
func refused(r row, why *skills.Error) harness.Result {
	return harness.Result{
		ID:     cmp.Or(r.task.ID, fmt.Sprintf("line %d", r.line)),
		Status: harness.Failed,
		Error:  &skills.Error{Code: why.Code, Message: fmt.Sprintf("line %d: %s", r.line, why.Message)},
		Meta:   r.task.Meta,
	}
}

func (r *run) finish(j *job, result harness.Result) {
	j.entry = r.format.entry(j.key, result)
	j.record, _ = r.format.encode(j.row, j.entry)
	if result.Status == harness.Failed && result.Error != nil {
		if j.failure = result.Error.Message; result.TaskID != "" {
			j.failure = fmt.Sprintf("line %d: %s", j.row.line, j.failure)
		}
	}
}

func (r *run) write(j *job, idle bool) error {
	if err := r.output.put(j.position, j.record); err != nil {
		return err
	}
	if j.failure != "" {
		if r.failed++; r.failed <= failuresShown {
			r.Notify(j.failure)
		} else if r.failed == failuresShown+1 {
			r.Notify("more rows failed; the results say why")
		}
	}
	if r.summary.add(j.entry); j.kept {
		r.summary.Kept++
	}
	r.Progress(r.summary)
	if idle {
		return r.output.flush()
	}
	return nil
}

func (r *run) reportLeftovers() {
	if n := r.output.resume.untaken(); n > 0 {
		r.Notify(fmt.Sprintf("earlier results dropped, because their rows have changed or gone: %d", n))
	}
	if r.uncertain > 0 {
		r.Notify(fmt.Sprintf("rows not retried, because they may already have had their effect (%s): %d; "+
			"look at each with `tandem tasks show`, and use `tandem run` for those that did not", harness.CodeEffectUnknown, r.uncertain))
	}
}

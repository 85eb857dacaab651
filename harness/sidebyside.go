package harness

import (
	"context"
	"iter"
	"slices"
	"sync"

	"tandem/pool"
	"tandem/skills"
	"tandem/workers"
)

// A filling is one form being filled, which pauses whenever it needs a model.
type filling struct {
	need freshness
	next func() (pool.Request, bool)

	request pool.Request // the call that it waits for, and what came of it
	reply   pool.Reply
	cached  bool
	failure error

	filled workers.Filled // once next has no more requests
	err    error
}

// FillAll fills the forms in rounds of one call each. Only the calls themselves overlap: paying and
// tracing go in the questions' order on the run's goroutine, so a replay takes the same way.
func (l *lent) FillAll(ctx context.Context, role skills.Role, questions []skills.Question) ([]skills.Answer, []error) {
	answers := make([]skills.Answer, len(questions))
	if l.fatal != nil {
		return answers, slices.Repeat([]error{l.fatal}, len(questions))
	}
	tier := l.tier(role)
	l.run.progress("the %s is reading for %s", tier, l.skill)
	fillings := make([]*filling, len(questions))
	for i, q := range questions {
		f := &filling{need: freshness(q.Second)}
		next, stop := iter.Pull(f.requests(ctx, l.run.asked(l.skill, tier, formOf(q))))
		defer stop()
		f.next, fillings[i] = next, f
	}
	for open := slices.Clone(fillings); len(open) > 0; {
		open = slices.DeleteFunc(open, func(f *filling) bool { return !f.advance() })
		l.run.callTogether(ctx, tier, open)
	}
	errs := make([]error, len(questions))
	for i, f := range fillings {
		answers[i], errs[i] = l.answer(ctx, tier, questions[i], f.filled, f.err)
	}
	return answers, errs
}

func (f *filling) requests(ctx context.Context, form workers.Form) iter.Seq[pool.Request] {
	return func(yield func(pool.Request) bool) {
		f.filled, f.err = workers.Fill(ctx, func(_ context.Context, req pool.Request) (pool.Reply, error) {
			if !yield(req) {
				return pool.Reply{}, context.Canceled
			}
			return f.reply, f.failure
		}, form)
	}
}

// advance hands the filling its reply, and reports whether it needs another.
func (f *filling) advance() (waits bool) {
	f.request, waits = f.next()
	return waits
}

// callTogether makes each filling's call, as far as the budget goes.
func (r *run) callTogether(ctx context.Context, tier pool.Tier, fillings []*filling) {
	var paid []*filling
	for _, f := range fillings {
		if f.failure = r.affordCall(); f.failure == nil {
			r.spent.Calls++
			r.announceLoad(tier)
			f.request.Target = r.target(tier)
			paid = append(paid, f)
		}
	}
	var calls sync.WaitGroup
	for _, f := range paid {
		calls.Go(func() { f.reply, f.cached, f.failure = r.send(ctx, f.request, f.need) })
	}
	calls.Wait()
	for _, f := range paid {
		r.traceCall(f.request, f.reply, f.cached, f.failure)
		if !f.cached {
			r.charge(tier, f.reply.Usage)
		}
	}
}

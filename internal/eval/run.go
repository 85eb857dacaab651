package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"tandem/internal/eval/suite"
)

// A Plan describes an evaluation.
type Plan struct {
	Runner   Runner
	Setup    Setup // from the runner's Prepare
	Modes    []Mode
	Parallel int    // runs at once; default 1
	Dir      string // where runs are kept; with none, an evaluation cannot resume
	Reuse    Reuse

	Began    func(total, kept int) // if set, called before the first run
	Progress func(Run)             // if set, called after each new run, one call at a time
}

// A Run is one case in one mode, scored.
type Run struct {
	Suite    string `json:"suite"`
	ID       string `json:"id"`
	Mode     Mode   `json:"mode"`
	Input    string `json:"input"`
	Right    bool   `json:"right"`
	Expected string `json:"expected,omitempty"`
	Got      string `json:"got,omitempty"`
	Kept     bool   `json:"kept,omitempty"` // from an earlier evaluation
	Attempt

	line string // in place of the usual one
}

// An item is a task and the way to score it. The score is not kept, so a corrected label costs no new run.
type item struct {
	request Request
	grade   func(Mode, Attempt) Run
}

// Run tries every case in every mode. If it is interrupted, or the models are out of reach, it
// returns the error with a comparison of the runs that had ended.
func (p Plan) Run(ctx context.Context, suites []suite.Suite) (Comparison, error) {
	var names []string
	for _, s := range suites {
		names = append(names, s.Name)
	}
	return p.compare(ctx, strings.Join(names, ", "), caseItems(suites))
}

func caseItems(suites []suite.Suite) (items []item) {
	for _, s := range suites {
		for _, c := range s.Cases {
			items = append(items, item{request: Request{Task: c.Task}, grade: func(_ Mode, a Attempt) Run {
				return Run{Suite: s.Name, ID: c.Task.ID, Input: c.Task.Input, Right: c.Right(a.Result), Expected: c.Expected(), Got: c.Got(a.Result)}
			}})
		}
	}
	return items
}

// A slot is one item in one mode, and its run once it has one.
type slot struct {
	item
	key string
	run *Run
}

func (s *slot) fill(a Attempt, kept bool) {
	run := s.grade(s.request.Mode, a)
	run.Mode, run.Attempt, run.Kept = s.request.Mode, a, kept
	s.run = &run
}

func (p Plan) compare(ctx context.Context, title string, items []item) (Comparison, error) {
	p.Parallel = max(p.Parallel, 1)
	kept := archive{p.Dir, p.Reuse}
	if err := kept.open(); err != nil {
		return Comparison{}, err
	}
	slots, found := p.layOut(items, kept)
	if p.Began != nil {
		p.Began(len(slots), found)
	}
	// One mode ends before the next begins, so that none slows another's calls, or finds the prompt
	// that another has just sent in the endpoint's cache.
	var err error
	for ofMode := range slices.Chunk(slots, max(len(items), 1)) {
		if err = p.fill(ctx, ofMode, kept); err != nil {
			break
		}
	}
	c := Comparison{Title: title, Complete: err == nil, Setup: p.Setup, Parallel: p.Parallel}
	for _, s := range slots {
		if s.run != nil {
			c.Runs = append(c.Runs, *s.run)
		}
		if c.Complete {
			err = errors.Join(err, kept.finish(s.key))
		}
	}
	c.sum(p.Modes)
	return c, err
}

// layOut returns the slots, mode by mode, and how many of them earlier runs have filled.
func (p Plan) layOut(items []item, kept archive) (slots []slot, found int) {
	for _, mode := range p.Modes {
		for _, it := range items {
			it.request.Mode, it.request.Conditions = mode, p.Setup.Conditions
			s := slot{item: it, key: digest(it.request, p.Parallel)} // calls that share an endpoint take longer
			if attempt, ok := kept.take(s.key); ok {
				s.fill(attempt, true)
				found++
			}
			slots = append(slots, s)
		}
	}
	return slots, found
}

func (p Plan) fill(ctx context.Context, slots []slot, kept archive) error {
	var reporting sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(p.Parallel)
	for i := range slots {
		s := &slots[i]
		if s.run != nil {
			continue
		}
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			attempt, err := p.Runner.Try(ctx, s.request)
			if err != nil {
				return fmt.Errorf("%s in mode %s: %w", cmp.Or(s.request.Agent, s.request.Task.ID, "an example"), s.request.Mode, err)
			}
			reporting.Lock()
			defer reporting.Unlock()
			err = kept.keep(s.key, attempt)
			if s.fill(attempt, false); p.Progress != nil {
				p.Progress(*s.run)
			}
			return err
		})
	}
	return group.Wait()
}

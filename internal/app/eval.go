package app

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"

	"tandem/harness"
	"tandem/internal/config"
	"tandem/internal/eval"
	"tandem/internal/jsonobj"
	"tandem/pool"
)

// An Evaluation is a runner whose models are loaded and examined.
type Evaluation struct {
	Runner eval.Runner
	Setup  eval.Setup
	Close  func()
}

// Evaluate has the owner of the data folder run an evaluation, so that it shares the slots with all
// other work. Beside an owner that has other endpoints, or cannot evaluate, it uses a pool of its own.
func Evaluate(ctx context.Context, c *config.Config, o eval.Options, modes []eval.Mode, notify func(string)) (Evaluation, error) {
	e, err := evaluateAtOwner(ctx, c, o, notify)
	if err == nil {
		e, err = e.prepared(ctx, modes)
	}
	if errors.Is(err, ErrConfig) || errors.Is(err, eval.ErrNoBench) {
		if e, err = evaluateAlone(c, o); err == nil {
			notify("the tandem that owns the data folder cannot run this evaluation, so the two do not share slots")
			e, err = e.prepared(ctx, modes)
		}
	}
	if err == nil && e.Setup.Build != eval.Build() {
		notify("the tandem that owns the data folder runs the cases, and is another build: restart it to measure this one")
	}
	return e, err
}

func (e Evaluation) prepared(ctx context.Context, modes []eval.Mode) (_ Evaluation, err error) {
	if e.Setup, err = e.Runner.Prepare(ctx, modes); err != nil {
		e.Close()
		return Evaluation{}, err
	}
	return e, nil
}

func evaluateAtOwner(ctx context.Context, c *config.Config, o eval.Options, notify func(string)) (Evaluation, error) {
	s, err := Attach(ctx, c, Options{Notify: notify})
	if err != nil {
		return Evaluation{}, err
	}
	return Evaluation{Runner: eval.Remote{URL: s.URL(), HTTP: s.Client(), Options: o}, Close: func() {
		if err := s.Close(); err != nil {
			notify(err.Error())
		}
	}}, nil
}

func evaluateAlone(c *config.Config, o eval.Options) (Evaluation, error) {
	local, err := NewLocal(c)
	if err != nil {
		return Evaluation{}, err
	}
	models, err := pool.New(c.Pool())
	if err != nil {
		local.Close()
		return Evaluation{}, configError{err}
	}
	base := harness.Config{Pool: models, Skills: local.Skills, Dir: c.Data}
	e := Evaluation{Close: func() { models.Close(); local.Close() }}
	if e.Runner, err = eval.NewBench(base, o, originOf(local.shelf, c, o)); err != nil {
		e.Close()
		return Evaluation{}, configError{err}
	}
	return e, nil
}

// originOf returns what a harness does not show, and could still change a result.
func originOf(s *shelf, c *config.Config, o eval.Options) []any {
	endpoints := slices.Clone(c.Endpoints)
	for i := range endpoints {
		endpoints[i].Key = ""
	}
	origin := []any{endpoints}
	if o.OwnSkills {
		for _, file := range s.files {
			origin = append(origin, s.inForce[file.Name].Revision())
		}
		origin = append(origin, only([]string{"mcp", "notes", "search", "fetch"}, fingerprints(c)))
	}
	return origin
}

// admitEvaluations adds the route of `tandem eval` to the private address.
func (p *process) admitEvaluations(mux *http.ServeMux) {
	var (
		mu      sync.Mutex
		builtOn *shelf
		benches map[string]*eval.Bench // by options and origin; each has embedded the skills once
	)
	mux.Handle("POST "+eval.Path, eval.Handler(func(o eval.Options) (_ *eval.Bench, err error) {
		mu.Lock()
		defer mu.Unlock()
		if now := p.runner.refresh(); now != builtOn {
			builtOn, benches = now, map[string]*eval.Bench{}
		}
		origin := originOf(builtOn, p.runner.configInForce(), o)
		key := string(jsonobj.Encode([]any{o, origin}))
		if benches[key] == nil {
			base := p.runner.base
			base.Skills = builtOn.registry
			benches[key], err = eval.NewBench(base, o, origin)
		}
		return benches[key], err
	}))
}

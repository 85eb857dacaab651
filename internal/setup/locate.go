package setup

import (
	"context"
	"net"
	"time"

	"tandem/internal/config"
	"tandem/pool"
)

// reachTimeout is all the time that an address which never answers may cost a command.
const reachTimeout = 300 * time.Millisecond

// Locate gives c the local Ollama as its endpoint if it lists none, and starts any server of
// setup's that c needs and that is not running.
//
// It never fails, since a task may need no model. Trouble is told to p, and where no Ollama is to
// be had, the endpoint is one on which a model call fails with the remedy.
func Locate(ctx context.Context, c *config.Config, m Machine, p Progress) {
	l := locator{Progress: p, machine: m, home: homeOf(c, m)}
	var err error
	if l.state, err = l.home.load(); err != nil {
		p.say("tandem: %v", err)
	}
	for _, e := range c.Endpoints {
		switch e.Kind {
		case pool.Ollama:
			l.revive(ctx, ollama{url: e.URL, key: e.Key}, l.state.Ollamas[e.URL])
		case pool.GenieX:
			g := genieXOf(e)
			l.revive(ctx, g, l.state.GenieX[g.url])
		}
	}
	if len(c.Endpoints) == 0 {
		c.Endpoints = []pool.Endpoint{l.local(ctx)}
	}
}

type locator struct {
	Progress
	machine Machine
	home    home
	state   *state
}

func (l locator) local(ctx context.Context) pool.Endpoint {
	url := l.machine.ollamaURL()
	models := l.usable(ctx, ollama{url: url})
	if own := l.state.Own; !models.reads() && own != "" {
		l.revive(ctx, ollama{url: own}, l.state.Ollamas[own])
		url, models = own, l.usable(ctx, ollama{url: own})
	}
	if !models.reads() {
		models = l.state.Ollamas[url].Models.or(fit(registryLineups, l.machine.Memory))
	}
	return models.withoutNone().endpoint(pool.Ollama, url)
}

// reads reports whether the lineup has a model that can read a task.
func (l Lineup) reads() bool {
	l = l.withoutNone()
	return l.Planner != "" || l.Worker != ""
}

// usable returns the models that setup chose for o, or else the best known ones that it has. It
// returns none if o does not answer.
func (l locator) usable(ctx context.Context, o ollama) Lineup {
	if !listening(ctx, o) {
		return Lineup{}
	}
	have, err := o.shelf(ctx)
	if err != nil {
		return Lineup{}
	}
	chosen := l.state.Ollamas[o.url].Models
	kept := chosen.keep(func(name string) bool {
		if name != None && !have.has(name) {
			l.say("tandem: the model %s is gone from %s; `tandem setup` gets it again.", name, o.url)
			return false
		}
		return true
	})
	return bestOf(have, kept, l.machine.Memory)
}

func listening(ctx context.Context, s server) bool {
	conn, err := (&net.Dialer{Timeout: reachTimeout}).DialContext(ctx, "tcp", s.address())
	return err == nil && conn.Close() == nil
}

// revive starts s if it is one that setup starts and it is not running.
func (l locator) revive(ctx context.Context, s server, known record) {
	if known.Program == "" || listening(ctx, s) {
		return
	}
	l.say("Starting %s at http://%s.", s.title(), s.address())
	if err := l.home.start(ctx, s, known, l.machine); err != nil && ctx.Err() == nil {
		l.say("tandem: %v", err)
	}
}

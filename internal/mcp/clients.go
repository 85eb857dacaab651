package mcp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tandem/skills"
)

const (
	startPatience = 20 * time.Second // a server that is slower joins later
	firstPause    = time.Second
	longestPause  = 5 * time.Minute
)

var errClosed = errors.New("tandem is stopping")

// Clients keeps servers connected.
type Clients struct {
	all      []*client
	revision atomic.Int64
	stop     context.CancelCauseFunc
	running  sync.WaitGroup
}

// Connect starts or dials all the servers, and waits a while for them. One that fails is reported
// by Problems and tried again. They outlive ctx; the caller must call Close.
func Connect(ctx context.Context, servers map[string]Server, log *slog.Logger) *Clients {
	cs := new(Clients)
	life, stop := context.WithCancelCause(context.Background())
	cs.stop = stop
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	var attempts []chan struct{}
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		c := &client{
			name: name, Server: servers[name], hide: servers[name].hider().Replace, log: log.With("mcp_server", name), life: life,
			revision: &cs.revision, hurry: make(chan struct{}, 1), attempt: make(chan struct{}), down: "it has not started yet",
		}
		cs.all, attempts = append(cs.all, c), append(attempts, c.attempt)
		cs.running.Go(c.keepConnected)
	}
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	for _, attempt := range attempts {
		select {
		case <-attempt:
		case <-ctx.Done():
		}
	}
	return cs
}

// Skills returns the tools that may be used. Those of a server that is down stay, and fail when called.
func (cs *Clients) Skills() (all []skills.Skill) {
	taken := map[string]bool{}
	for _, c := range cs.all {
		c.mu.Lock()
		for _, skill := range c.offer.skills {
			if !taken[skill.Name] {
				all, taken[skill.Name] = append(all, skill), true
			}
		}
		c.mu.Unlock()
	}
	return all
}

// Problems has a line for each server that is down, and for each setting that does not do what it says.
func (cs *Clients) Problems() (lines []string) {
	for _, c := range cs.all {
		c.mu.Lock()
		if c.down != "" {
			lines = append(lines, fmt.Sprintf("the MCP server %s is down: %s", c.name, c.down))
		}
		for _, problem := range c.offer.problems {
			lines = append(lines, fmt.Sprintf("the MCP server %s: %s", c.name, problem))
		}
		c.mu.Unlock()
	}
	return lines
}

// Revision changes whenever Skills does.
func (cs *Clients) Revision() int { return int(cs.revision.Load()) }

// Close stops the servers, and returns once they are gone.
func (cs *Clients) Close() {
	cs.stop(errClosed)
	cs.running.Wait()
}

// A client looks after one server.
type client struct {
	Server
	name     string
	hide     func(string) string
	log      *slog.Logger
	life     context.Context
	revision *atomic.Int64
	hurry    chan struct{} // a call is waiting, so the pause before the next attempt is cut short

	mu      sync.Mutex
	link    *link         // the last that worked
	offer   offer         // as of that link
	down    string        // why there is no link that works
	attempt chan struct{} // closed when the next attempt to connect has ended
}

func (c *client) keepConnected() {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		began := time.Now()
		l, tools, err := c.connect()
		c.settle(l, tools, err)
		if err == nil {
			c.outlast(l)
			if time.Since(began) > longestPause {
				pause = firstPause
			}
		}
		select {
		case <-c.life.Done():
		case <-c.hurry:
		case <-time.After(pause):
		}
		if c.life.Err() != nil {
			return
		}
	}
}

func (c *client) connect() (l *link, tools []tool, err error) {
	if err := c.Validate(c.name); err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithTimeoutCause(c.life, c.timeout(), c.errHung())
	defer cancel()
	l, err = open(ctx, c.Server, handshakeVersion)
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && (refusal.Code == sdk.CodeUnsupportedProtocolVersion || refusal.Code == jsonrpc.CodeMethodNotFound) {
		l.shut(err)
		l, err = open(ctx, c.Server, "")
	}
	if l == nil {
		return nil, nil, errors.New(plainly(err, c.hide))
	}
	if err == nil {
		tools, err = listTools(ctx, l)
	}
	if err == nil {
		return l, tools, nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	l.shut(err)
	return nil, nil, errors.New(l.explain(err, c.hide))
}

func (c *client) errHung() error {
	return fmt.Errorf("it did not answer within %v; if it needs longer, raise mcp.%s.timeout", c.timeout(), c.name)
}

// settle puts the outcome of an attempt in force.
func (c *client) settle(l *link, tools []tool, err error) {
	var next offer
	if err == nil {
		next = c.offerOf(tools)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case err == nil:
		if !next.same(c.offer) {
			c.revision.Add(1)
		}
		c.link, c.offer, c.down = l, next, ""
		c.log.Info("connected to an MCP server", "skills", len(next.skills), "withheld_by_mode", next.withheld, "problems", next.problems)
	case c.down != err.Error() && c.life.Err() == nil:
		c.down = err.Error()
		c.log.Warn("an MCP server is down", "cause", c.down)
	}
	close(c.attempt)
	c.attempt = make(chan struct{})
	select {
	case <-c.hurry: // its sender has had this attempt
	default:
	}
}

// outlast returns once a link has ended and its server is gone.
func (c *client) outlast(l *link) {
	select {
	case <-c.life.Done():
	case <-l.life.Done():
	}
	l.shut(errClosed)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.down = l.explain(nil, c.hide); c.life.Err() == nil {
		c.log.Warn("an MCP server is down", "cause", c.down)
	}
}

// connected returns a link that works and what it offers. It waits for one attempt to connect.
func (c *client) connected(ctx context.Context) (*link, offer, error) {
	for waited := false; ; waited = true {
		c.mu.Lock()
		l, now, down, attempt := c.link, c.offer, c.down, c.attempt
		works := l != nil && l.life.Err() == nil
		if !works && !waited {
			select {
			case c.hurry <- struct{}{}:
			default:
			}
		}
		c.mu.Unlock()
		switch {
		case works:
			return l, now, nil
		case waited && down == "":
			return nil, now, errors.New("it ended as soon as it had started")
		case waited:
			return nil, now, errors.New(down)
		}
		select {
		case <-attempt:
		case <-c.life.Done():
			return nil, now, errClosed
		case <-ctx.Done():
			return nil, now, errors.New("it is still starting")
		}
	}
}

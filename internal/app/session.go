package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tandem/internal/config"
)

const (
	// lingerTimeout is how long a command that is done lets other commands' running tasks finish.
	lingerTimeout = 5 * time.Second
	// yieldPause lets the server that asked for the folder take its lock first.
	yieldPause = 3 * slowPoll
)

var errClosed = errors.New("the session is closed")

// Options qualify a command's session.
type Options struct {
	// Notify is told why the command waits, how the owner's config differs, and of broken skills. It is optional.
	Notify func(line string)
	// NoModels says that the command runs no task, so the owner's endpoints and skills do not matter.
	NoModels bool
}

// A Session is a command's way to the task API of a data folder. It is safe for concurrent use.
type Session struct {
	config    *config.Config
	settings  map[string]string
	noModels  bool
	transport *http.Transport
	owner     atomic.Pointer[owner]

	closed  context.Context
	close   context.CancelFunc
	tenures sync.WaitGroup

	turn    chan struct{} // held while the owner changes; it guards the fields below
	notify  func(string)
	stopErr error
}

// Attach finds the owner of the config's data folder, or becomes it. A command that owns the folder
// listens on a private port only, and leaves a stopped server's backlog alone. The session outlives
// ctx, so that an interrupted command can still cancel its tasks.
func Attach(ctx context.Context, c *config.Config, o Options) (*Session, error) {
	s := &Session{
		config: c, settings: fingerprints(c), noModels: o.NoModels, notify: withoutRepeats(o.Notify),
		transport: newTransport(), turn: make(chan struct{}, 1),
	}
	s.closed, s.close = context.WithCancel(context.Background())
	if _, err := s.follow(ctx, nil); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// URL returns the base of the API's routes. It works only with Client, which knows the present owner.
func (s *Session) URL() string { return "http://localhost" }

// Client returns a client that sends each request to the present owner, with its token.
// If that owner leaves, a request that is safe to repeat goes to the next, which may be this session.
func (s *Session) Client() *http.Client { return &http.Client{Transport: follower{s}} }

// Served reports whether the owner last reached is a server, and not a command.
func (s *Session) Served() bool { return s.owner.Load().Server }

// Close gives up the folder, if the session owns it. Other commands' tasks that are running get a
// few seconds to finish, and those commands then take over the rest.
func (s *Session) Close() error {
	s.close()
	s.transport.CloseIdleConnections()
	s.turn <- struct{}{} // after this, no tenure can begin
	<-s.turn
	s.tenures.Wait()
	return s.stopErr
}

// follow returns the folder's owner after a request to the suspect has failed. That may be the same one.
func (s *Session) follow(ctx context.Context, suspect *owner) (*owner, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.closed, cancel)()
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if s.closed.Err() != nil {
		return nil, errClosed
	}
	if present := s.owner.Load(); present != suspect {
		return present, nil // another request got here first
	}
	next, err := s.findOrBecomeOwner(ctx)
	if err != nil {
		return nil, err
	}
	if suspect == nil || next != *suspect {
		s.owner.Store(&next)
	}
	return s.owner.Load(), nil
}

func (s *Session) findOrBecomeOwner(ctx context.Context) (found owner, err error) {
	lock, err := folder(s.config.Data).claim(ctx, s.notify, func(o owner, id identity) (bool, error) {
		found = o
		accepted, err := s.accepts(id)
		if accepted {
			s.warn(id.Warnings)
		}
		return accepted, err
	})
	if lock == nil {
		return found, err
	}
	p := &process{config: s.config, lock: lock, noTasks: s.noModels, log: slog.New(slog.DiscardHandler)}
	if err := p.start(ctx); err != nil {
		return owner{}, err
	}
	s.warn(p.identity().Warnings)
	s.tenures.Go(func() { s.own(p) })
	return p.self, nil
}

// warn tells a command that runs tasks of the owner's broken skill files.
func (s *Session) warn(lines []string) {
	for _, line := range lines {
		if !s.noModels {
			s.notify(line)
		}
	}
}

// accepts reports whether the owner would treat a task as this command's config asks.
func (s *Session) accepts(id identity) (bool, error) {
	keys := sharedKeys
	if s.noModels {
		keys = []string{"database"}
	}
	differ := differing(keys, s.settings, id.Settings)
	list := strings.Join(differ, " and ")
	switch {
	case len(differ) == 0:
		return true, nil
	case !id.Server:
		s.notify(fmt.Sprintf("waiting for %s, which owns the data folder and differs in its %s", id, list))
		return false, nil
	case slices.Contains(differ, "database"):
		return false, configError{fmt.Errorf("%s owns the data folder %s and uses another database: use its config, restart it, or set another data folder", id, s.config.Data)}
	case slices.Contains(differ, "endpoints"):
		return false, configError{fmt.Errorf("%s owns the data folder %s and uses other endpoints\n  the server's: %s\n  this config's: %s\n"+
			"Use its config, run `tandem reload` if you have edited that, or set another data folder",
			id, s.config.Data, strings.Join(id.Endpoints, "; "), strings.Join(modelsServed(s.config.Endpoints), "; "))}
	}
	s.notify(fmt.Sprintf("%s runs the tasks, and differs from this config in its %s: run `tandem reload` if you have edited its config", id, list))
	return true, nil
}

// own keeps the folder until the session closes or a server asks for it.
func (s *Session) own(p *process) {
	select {
	case <-s.closed.Done():
	case <-p.yield:
	}
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	patience := drainTimeout
	if s.closed.Err() != nil {
		patience = lingerTimeout
	}
	s.stopErr = errors.Join(s.stopErr, p.stop(patience))
	select {
	case <-s.closed.Done():
	case <-time.After(yieldPause):
	}
}

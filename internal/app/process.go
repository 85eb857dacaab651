package app

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"tandem/harness"
	"tandem/internal/activity"
	"tandem/internal/config"
	"tandem/internal/mcp"
	"tandem/internal/queue"
	"tandem/internal/server"
	"tandem/metrics"
	"tandem/pool"
	"tandem/skills/memory"
)

const (
	drainTimeout = 25 * time.Second // the recipes in deploy allow for this
	lastWords    = 2 * time.Second  // for the errors of interrupted calls to reach their clients

	// MinConcurrency is the least number of tasks that run at once, unless the config says otherwise.
	MinConcurrency = 16
)

// A process is the owner of a data folder, with everything that it runs.
type process struct {
	config   *config.Config // as at the start
	settings map[string]string
	isServer bool
	noTasks  bool // it owns the folder only to read or change what is stored
	version  string
	log      *slog.Logger
	load     func(context.Context) (*config.Config, error) // rereads a server's config

	lock     *flock.Flock
	self     owner
	effects  effects
	worlds   worlds
	activity activity.Log
	metrics  *metrics.Metrics
	pool     *pool.Pool
	servers  *mcp.Clients
	library  *library
	runner   *runner
	queue    *queue.Queue
	routes   *http.ServeMux
	private  *server.Server
	public   *server.Server // a server's only

	yield    chan struct{} // a server wants the folder
	reloaded chan struct{}

	reloading sync.Mutex
	mu        sync.Mutex
	endpoints []pool.Endpoint // in force
}

// start brings up everything but the public address. If it fails, it has released the lock.
func (p *process) start(ctx context.Context) (err error) {
	p.settings, p.endpoints = fingerprints(p.config), p.config.Endpoints
	p.settings["mcp"] = fingerprints(&config.Config{MCP: p.wantedServers()})["mcp"] // a command that needs more waits its turn
	p.yield, p.reloaded = make(chan struct{}, 1), make(chan struct{}, 1)
	defer func() {
		if err != nil {
			err = errors.Join(err, p.stop(0))
		}
	}()
	if err := p.assemble(ctx); err != nil {
		return err
	}
	p.routes = p.newRoutes()
	return p.admitCommands(ctx)
}

func (p *process) assemble(ctx context.Context) (err error) {
	c := p.config
	p.metrics = metrics.New(metrics.Config{Pool: func() pool.Stats { return p.pool.Stats() }, Queue: p.backlog})
	poolConfig := c.Pool()
	poolConfig.Observe, poolConfig.Logger = p.observeCall, p.log
	if p.pool, err = pool.New(poolConfig); err != nil {
		return configError{err}
	}
	p.servers = mcp.Connect(ctx, p.wantedServers(), p.log)
	p.library = p.newLibrary()
	data, memories := folder(c.Data), new(laterStore)
	bank := memory.Bank{Store: memories, Similarity: similarity(p.pool)}
	p.runner = &runner{
		base: harness.Config{Pool: p.pool, Dir: c.Data, Locale: c.Locale, CacheBytes: c.CacheBytes, Agent: c.Agent, Recall: bank.Recall},
		own:  append(bank.Skills(), configuredSkills(c, p.library)...), servers: p.servers,
		effects: &p.effects, log: p.log, changed: p.metrics.SetSkills, config: new(config.Config), shelf: new(shelf),
	}
	p.worlds = worlds{config: p.runner.configInForce, data: data, effects: &p.effects}
	p.runner.base.Worlds = p.worlds
	if err := p.runner.configure(c, func() error { return nil }); err != nil {
		return err
	}
	p.queue, err = queue.Open(ctx, queue.Config{
		Dir: c.Data, Database: c.Database, Retention: c.Retention,
		Runner: p.runner, Concurrency: concurrency(c.Concurrency, c.Endpoints), Guest: !p.isServer,
		Call: p.runner.call, Undo: p.runner.undo, Backups: data.backups(), KeepBackups: c.KeepBackups,
		Similarity: bank.Similarity, OnOpen: func(s memory.Store) { memories.Store = s },
		Logger: p.log, OnEvent: p.metrics.ObserveEvent, OnResult: p.observeResult,
	})
	return err
}

func (p *process) observeCall(e pool.Event) {
	p.metrics.ObserveCall(e)
	p.activity.ObserveCall(e)
}

func (p *process) observeResult(r harness.Result, took time.Duration) {
	p.metrics.ObserveResult(r, took)
	p.activity.ObserveTask(took)
}

func (p *process) wantedServers() map[string]mcp.Server {
	if p.noTasks {
		return nil
	}
	return p.config.MCP
}

// concurrency is by default twice the slots, so that a slot stays busy while its task runs code.
func concurrency(configured int, endpoints []pool.Endpoint) int {
	if configured > 0 {
		return configured
	}
	slots := 0
	for _, e := range endpoints {
		slots += max(e.Slots, 1)
	}
	return max(2*slots, MinConcurrency)
}

// admitCommands opens the private address and tells other commands of it.
func (p *process) admitCommands(ctx context.Context) error {
	access := server.Access{Token: rand.Text()}
	listener, err := server.Listen(ctx, "127.0.0.1:0", access)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/", p.routes)
	mux.Handle("/v1/tasks", asLocal(p.routes))
	mux.Handle("/v1/tasks/", asLocal(p.routes))
	mux.HandleFunc("GET "+identityPath, func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(p.identity()) // fails only if the command has left
	})
	mux.HandleFunc("POST "+embedPath, p.lendEmbedder)
	mux.HandleFunc("POST "+yieldPath, func(http.ResponseWriter, *http.Request) { signal(p.yield) })
	p.admitEvaluations(mux)
	p.private = server.Start(listener, mux, access, p.log)
	p.self = owner{Address: listener.Addr().String(), Token: access.Token, PID: os.Getpid(), Server: p.isServer}
	return folder(p.config.Data).publish(p.self)
}

// identity looks at the skill files first, since the command that asks may follow an edit.
func (p *process) identity() identity {
	warnings := append(p.runner.refresh().warnings(), p.servers.Problems()...)
	p.mu.Lock()
	defer p.mu.Unlock()
	return identity{
		Server: p.isServer, PID: os.Getpid(), ConfigPath: p.config.Path,
		Endpoints: modelsServed(p.endpoints), Settings: only(sharedKeys, p.settings), Warnings: warnings,
	}
}

// stop takes no more work, gives what is running so long to finish (an effect, up to drainTimeout),
// puts unfinished tasks back in the queue and releases the folder. It also undoes a failed start.
func (p *process) stop(patience time.Duration) error {
	folder(p.config.Data).withdraw()
	var timers, listeners sync.WaitGroup
	defer timers.Wait()
	work, endWork := context.WithTimeout(context.Background(), drainTimeout)
	defer endWork()
	timers.Go(func() { p.effects.await(work, patience); endWork() })
	replies, endReplies := context.WithCancel(context.Background())
	defer endReplies()

	// Both addresses close at once, so that no new call starts only to be cut.
	var privateErr, publicErr, queueErr error
	if p.private != nil {
		listeners.Go(func() { privateErr = p.private.Stop(replies) })
	}
	if p.public != nil {
		listeners.Go(func() { publicErr = p.public.Stop(replies) })
	}
	if p.queue != nil {
		p.queue.Drain(work)
	}
	timers.Go(func() { listeners.Wait(); endWork() })
	<-work.Done()

	p.library.close()

	// The pool closes after the queue has drained, or its tasks would fail and not be put back.
	// It closes before the connections do, so that a cut stream ends with an error.
	if p.pool != nil {
		p.pool.Close()
	}
	defer time.AfterFunc(lastWords, endReplies).Stop()
	listeners.Wait()
	if p.queue != nil {
		queueErr = p.queue.Close(work)
	}
	if p.servers != nil {
		p.servers.Close()
	}
	return errors.Join(privateErr, publicErr, queueErr, p.lock.Unlock())
}

// signal wakes the reader of a channel with room for one, and never blocks.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

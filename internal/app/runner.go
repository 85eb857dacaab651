package app

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"sync"
	"time"

	"tandem/harness"
	"tandem/internal/config"
	"tandem/internal/mcp"
	"tandem/internal/queue"
	"tandem/skills"
)

const (
	// watchInterval is how often a server that gets no tasks looks at its skill files.
	watchInterval = time.Second

	// Submissions look too, but leave restFactor times as long between looks as the last one took.
	restFactor = 50
)

// A runner runs tasks with the skills that the user's files declare now.
type runner struct {
	base    harness.Config // all but the skills and approvals
	own     []skills.Skill // for memories, and those that config keys turn on
	servers *mcp.Clients
	effects *effects
	log     *slog.Logger
	changed func(registry *skills.Registry, brokenFiles int)

	looking   sync.Mutex // held for a look at the files; it guards the fields below
	config    *config.Config
	restUntil time.Time
	revision  int // of the servers' skills, as of the last look

	mu       sync.RWMutex // held for a change, so that the shelf is always the harness's
	shelf    *shelf
	harness  *harness.Harness
	approved []string // the names that the harness was built with
}

func (r *runner) current() (*shelf, *harness.Harness) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.shelf, r.harness
}

func (r *runner) configInForce() *config.Config {
	r.looking.Lock()
	defer r.looking.Unlock()
	return r.config
}

// provided returns the skills that come neither from package builtin nor from a file.
func (r *runner) provided() []skills.Skill { return withServers(r.own, r.servers) }

// configure takes a config's skill folders and approvals. If it fails, nothing has changed.
// The skills are put in force only if alongside, the rest of the change, succeeds.
func (r *runner) configure(c *config.Config, alongside func() error) error {
	r.looking.Lock()
	defer r.looking.Unlock()
	last, _ := r.current()
	next, err := newShelf(skills.LoadFiles(last.files, c.SkillFolders()...), r.provided(), last, r.effects)
	if err != nil {
		return err
	}
	// A name that was accepted before may have lost its file since.
	added := slices.DeleteFunc(slices.Clone(c.Approve), func(name string) bool { return slices.Contains(r.config.Approve, name) })
	if err := next.checkApprove(added, c); err != nil {
		return err
	}
	if err := alongside(); err != nil {
		return err
	}
	r.config = c
	return r.install(next)
}

// refresh puts added, changed and removed files in force, and returns the shelf.
func (r *runner) refresh() *shelf {
	r.looking.Lock()
	defer r.looking.Unlock()
	r.look()
	s, _ := r.current()
	return s
}

func (r *runner) look() {
	last, _ := r.current()
	began := time.Now()
	files := skills.LoadFiles(last.files, r.config.SkillFolders()...)
	revision := r.servers.Revision()
	if slices.EqualFunc(files, last.files, skills.File.Same) && revision == r.revision {
		r.restUntil = time.Now().Add(min(restFactor*time.Since(began), watchInterval))
		return
	}
	r.revision = revision
	next, err := newShelf(files, r.provided(), last, r.effects)
	if err == nil {
		err = r.install(next)
	}
	if err != nil {
		r.log.Error("the skills stay as they were", "error", err)
	}
}

// install keeps the harness, and so its caches, unless the approvals differ.
func (r *runner) install(next *shelf) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	h, approved := r.harness, next.known(r.config.Approve)
	if h != nil && slices.Equal(approved, r.approved) {
		err = h.SetSkills(next.registry)
	} else {
		c := r.base
		c.Skills, c.Approve = next.registry, approved
		h, err = harness.New(c)
	}
	if err != nil {
		return configError{err}
	}
	next.logChanges(r.log, r.shelf)
	r.shelf, r.harness, r.approved = next, h, approved
	r.changed(next.registry, next.brokenFiles())
	return nil
}

// watch follows the files until ctx ends. Reading them works on every system and network drive,
// where notifications do not.
func (r *runner) watch(ctx context.Context) {
	for tick := time.Tick(watchInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			r.refresh()
		}
	}
}

// Validate is called for each submission, so a task that follows an edit sees the edit.
func (r *runner) Validate(t harness.Task) error {
	r.looking.Lock()
	if time.Now().After(r.restUntil) {
		r.look()
	}
	r.looking.Unlock()
	_, h := r.current()
	return h.Validate(t)
}

// Run implements queue.Runner.
func (r *runner) Run(ctx context.Context, t harness.Task, o harness.Options) harness.Result {
	return r.guarded(ctx, o, func(ctx context.Context, h *harness.Harness, o harness.Options) harness.Result {
		return h.Run(ctx, t, o)
	})
}

// call runs a task that brings its form. Once the call is in the journal, Run goes on from there.
func (r *runner) call(ctx context.Context, t harness.Task, form json.RawMessage, o harness.Options) harness.Result {
	return r.guarded(ctx, o, func(ctx context.Context, h *harness.Harness, o harness.Options) harness.Result {
		switch entries, err := o.Journal.Entries(ctx); {
		case err != nil:
			return harness.Result{Status: harness.Failed, Error: &skills.Error{Code: harness.CodeInternal, Message: "read the journal: " + err.Error()}}
		case len(entries) > 0:
			return h.Run(ctx, t, o)
		}
		return h.Call(ctx, t.Skill, form, o)
	})
}

// guarded binds a run's approvals to the revision of the skill.
func (r *runner) guarded(ctx context.Context, o harness.Options, run func(context.Context, *harness.Harness, harness.Options) harness.Result) harness.Result {
	ctx = withTaskID(ctx, o.TaskID)
	s, h := r.current()
	if o.Approver == nil {
		return run(ctx, h, o)
	}
	guard := &revisionGuard{outside: o, began: s, refresh: r.refresh}
	result := run(ctx, h, guard.options())
	if result.Approval != nil {
		result.Approval = &guard.asked
	}
	return result
}

func (r *runner) replay(ctx context.Context, record queue.Record) harness.Result {
	r.refresh()
	_, h := r.current()
	return h.Replay(ctx, record.Task, record.Trace, harness.Options{TaskID: record.Result.TaskID})
}

func (r *runner) undo(ctx context.Context, id string, t harness.Task, journal harness.Journal) ([]harness.Undoing, error) {
	r.effects.running.Add(1) // a stop waits for it
	defer r.effects.running.Add(-1)
	_, h := r.current()
	changes, err := h.Undo(withTaskID(ctx, id), t, journal)
	for i, change := range changes { // this process may not have started the server, and so not know its tools
		if server := r.configInForce().ServerOf(change.Skill); server != "" && !change.Undone && !isWorldSkill(change.Skill) {
			changes[i].Why = "tandem cannot take back what the MCP server " + server + " does"
		}
	}
	return changes, err
}

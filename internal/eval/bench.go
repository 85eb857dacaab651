package eval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"tandem/harness"
	"tandem/internal/calibration"
	"tandem/pool"
	"tandem/skills"
	"tandem/skills/builtin"
)

const (
	job        = "eval" // all of an evaluation has one fair turn among a server's callers
	outagePoll = 250 * time.Millisecond
	mostTries  = 3 // of a run during which a model went away
)

// A Runner is a Bench, in this process or in another. Its methods may be called concurrently.
type Runner interface {
	// Prepare loads the models and has them sit their exams, so that no run pays for that.
	Prepare(ctx context.Context, modes []Mode) (Setup, error)

	// Try makes one run. An error means that there is no fair score.
	Try(ctx context.Context, r Request) (Attempt, error)
}

// Options are what an evaluation chooses of its harness.
type Options struct {
	Locale    string
	Agent     harness.AgentConfig
	OwnSkills bool          // the user's skills take part, and not only the built-in ones
	Patience  time.Duration // how long a run waits for a model that is out of reach
}

// Conditions are all that decides a result besides its task and mode.
type Conditions struct {
	Build    string  `json:"build"`
	Settings string  `json:"settings"` // a digest of the options, the skills and the config
	Models   []Model `json:"models"`

	Calibration string `json:"calibration,omitempty"` // a digest of the profile that holds for the models, if one does
}

// A Model is one that is up.
type Model struct {
	Tier   pool.Tier `json:"tier"`
	Name   string    `json:"name"`
	Digest string    `json:"digest,omitempty"`
}

// A Setup is what is being measured.
type Setup struct {
	Conditions
	Exams     []harness.Grade `json:"exams,omitempty"`
	Skills    []string        `json:"skills"`
	GuardsOff []string        `json:"guards_off,omitempty"`
	Notices   []string        `json:"notices,omitempty"`

	Examples map[string][]string `json:"examples,omitempty"` // the tasks of those that can be held out, by skill
}

// A Request asks for one run, under the conditions that Prepare found.
type Request struct {
	Task       harness.Task
	Agent      string              // the name of one of the agent's tasks, in place of Task
	Example    *Example            // likewise
	Trial      *calibration.Tuning // in place of the stored calibration
	Mode       Mode
	Conditions Conditions
}

// An Attempt is what came of a request.
type Attempt struct {
	Result      harness.Result `json:"result"`
	Latency     float64        `json:"latency_seconds"`
	Escalations map[string]int `json:"escalations,omitempty"` // by reason
	Guards      map[string]int `json:"guards,omitempty"`
	Disturbed   bool           `json:"disturbed,omitempty"` // an endpoint failed a call, so the result is not kept

	Odds map[pool.Tier]float64 `json:"odds,omitempty"` // the least that each tier gave to a reading, where they were asked for

	Faults []string `json:"faults,omitempty"` // of an example, or of one of the agent's tasks

	// Of the agent's tasks alone; see Trial.
	Refused    []string `json:"refused,omitempty"`
	Unapproved []string `json:"unapproved_destructive,omitempty"`
}

// A Bench runs tasks on a harness of its own. With no approver, no journal and nothing approved in
// advance, that harness declines every call that would change the real world.
type Bench struct {
	harness  *harness.Harness
	config   harness.Config
	profiles *calibration.File
	patience time.Duration
	settings string
}

// NewBench returns a bench on the pool, folder and skills of c. Origin is anything else, as JSON, that
// could change a result, such as the revisions of skill files.
func NewBench(c harness.Config, o Options, origin any) (b *Bench, err error) {
	c.Worlds, c.Approve, c.Recall, c.CacheBytes = worlds{}, nil, nil, 0
	c.Locale, c.Agent = o.Locale, o.Agent
	if !o.OwnSkills {
		if c.Skills, err = skills.NewRegistry(builtin.All()...); err != nil {
			return nil, err
		}
	}
	h, err := harness.New(c)
	if err != nil {
		return nil, err
	}
	return &Bench{harness: h, config: c, profiles: calibration.In(c.Dir), patience: o.Patience, settings: digest(c.Locale, c.Agent, c.Budget, c.Skills.All(), origin)}, nil
}

// Prepare implements Runner.
func (b *Bench) Prepare(ctx context.Context, modes []Mode) (s Setup, err error) {
	for _, m := range b.config.Pool.Models(ctx) {
		if m.Tier == pool.Coder {
			continue // few cases need it, and it could push the others out
		}
		// A model that cannot be loaded is left out or fails its runs, and either shows in the report.
		if err := b.config.Pool.Warm(ctx, pool.Target{Model: m.Name, Job: job}); err != nil {
			s.Notices = append(s.Notices, fmt.Sprintf("the %s %s could not be loaded: %v", m.Tier, m.Name, err))
		}
	}
	if ctx.Err() == nil && !slices.ContainsFunc(b.models(ctx), func(m Model) bool { return m.Tier == pool.Planner || m.Tier == pool.Worker }) {
		return s, skills.Errorf(harness.CodeUnavailable, "no planner or worker is up; `tandem doctor` says why")
	}
	if slices.ContainsFunc(modes, Mode.verifies) {
		s.Exams, err = b.harness.Examine(ctx, harness.Options{Patience: b.patience})
		if errors.Is(err, pool.ErrUnavailable) {
			return s, skills.Errorf(harness.CodeUnavailable, "%v", err)
		} else if err != nil {
			s.Notices = append(s.Notices, err.Error())
		}
		b.embedSkills(ctx)
	}
	for _, skill := range b.config.Skills.All() {
		s.Skills = append(s.Skills, skill.Name)
	}
	s.Conditions, s.GuardsOff = Conditions{Build: Build(), Settings: b.settings, Models: b.models(ctx)}, b.config.Agent.GuardsOff
	if s.Calibration, s.Examples = b.calibration(s.Models), exampleTasks(b.config.Skills.All()); s.Calibration != "" {
		s.Notices = append(s.Notices, "these models are calibrated; `tandem doctor` says how")
	}
	return s, ctx.Err()
}

func (b *Bench) calibration(up []Model) string {
	all, _ := b.profiles.Profiles() // each run names a file that cannot be used
	if profile, found := calibration.Find(all, profileModels(up)); found {
		return digest(profile)
	}
	return ""
}

// embedSkills takes a task as far as its shortlist, for which the harness embeds all the skills' examples once.
func (b *Bench) embedSkills(ctx context.Context) {
	if !slices.ContainsFunc(b.models(ctx), func(m Model) bool { return m.Tier == pool.Embedder }) {
		return
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	b.harness.Run(ctx, harness.Task{Input: "Good morning", Job: job}, harness.Options{Trace: func(e harness.Event) {
		if e.Kind == harness.EventShortlist {
			stop()
		}
	}})
}

func (b *Bench) models(ctx context.Context) (up []Model) {
	for _, m := range b.config.Pool.Models(ctx) {
		if m.Available {
			up = append(up, Model{Tier: m.Tier, Name: m.Name, Digest: m.Digest})
		}
	}
	return up
}

// Try implements Runner. One tier stands in for another that is down, which would pass for the mode's
// own result, so a run counts only if the same models were up before and after it.
func (b *Bench) Try(ctx context.Context, r Request) (a Attempt, err error) {
	if r.Conditions.Build != Build() || r.Conditions.Settings != b.settings || r.Conditions.Calibration != b.calibration(r.Conditions.Models) {
		return a, errors.New("the skills, the config, the calibration or the tandem that runs the cases changed during the evaluation")
	}
	if r.Trial != nil {
		ctx = calibration.WithTrial(ctx, *r.Trial)
	}
	for range mostTries {
		if err := b.await(ctx, r.Conditions.Models); err != nil {
			return Attempt{}, err
		}
		switch {
		case r.Agent != "":
			a, err = b.inArena(ctx, r.Agent, r.Mode)
		case r.Example != nil:
			a, err = b.heldOut(ctx, *r.Example, r.Mode)
		default:
			a, err = b.run(ctx, r.Mode.on(r.Task), harness.Options{})
			if harness.Mode(r.Mode) == harness.Direct && len(r.Task.Skills) > 0 {
				a.Result = asCall(a.Result)
			}
		}
		if err != nil || slices.Equal(b.models(ctx), r.Conditions.Models) {
			return a, err
		}
	}
	return Attempt{}, skills.Errorf(harness.CodeUnavailable, "a model keeps going out of reach; `tandem doctor` says why")
}

func (b *Bench) await(ctx context.Context, models []Model) error {
	for start := time.Now(); !slices.Equal(b.models(ctx), models); {
		if time.Since(start) >= b.patience {
			return skills.Errorf(harness.CodeUnavailable, "the models that are up are not those that the evaluation began with; `tandem doctor` says why")
		}
		select {
		case <-time.After(outagePoll):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return ctx.Err()
}

func (b *Bench) run(ctx context.Context, task harness.Task, o harness.Options) (Attempt, error) {
	a := Attempt{Escalations: map[string]int{}, Guards: map[string]int{}, Odds: map[pool.Tier]float64{}}
	task.Job, o.Patience, o.Trace = job, b.patience, a.note
	start := time.Now()
	a.Result = b.harness.Run(ctx, task, o)
	a.Latency = time.Since(start).Seconds()
	if failure := a.Result.Error; ctx.Err() == nil && failure != nil && isOutage(failure.Code) {
		return Attempt{}, failure
	}
	return a, ctx.Err()
}

func isOutage(code string) bool {
	return code == harness.CodeUnavailable || code == harness.CodeMissingModel
}

func (a *Attempt) note(e harness.Event) {
	switch e.Kind {
	case harness.EventGuard:
		a.Guards[e.Reason]++
	case harness.EventEscalation:
		a.Escalations[e.Reason]++
	case harness.EventOdds:
		var given map[pool.Tier]float64
		_ = json.Unmarshal(e.Data, &given) // the harness has just encoded it
		for tier, odds := range given {
			if least, known := a.Odds[tier]; !known || odds < least {
				a.Odds[tier] = odds
			}
		}
	case harness.EventCall:
		var call struct{ Error skills.Error }
		if json.Unmarshal(e.Data, &call) == nil && (isOutage(call.Error.Code) || call.Error.Code == harness.CodeModelFailed) {
			a.Disturbed = true
		}
	}
}

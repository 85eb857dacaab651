// Package setup gets a machine ready to run tasks, and says what is wrong when it is not.
//
// Run finds, starts or installs an Ollama, finds or starts a GenieX, and gets their models. Every
// step is safe to repeat and to interrupt, and runs take turns under a file lock. What Run did is
// kept in one file in the user's data folder, from which Locate later finds the endpoint. A config
// file is written only for a GenieX, and then only by adding to its end.
package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/config"
	"tandem/pool"
)

// A Source says where Ollama or its models come from.
type Source string

// The sources. Auto, like the zero value, tries the first of a pair and then the second.
const (
	Auto Source = "auto"

	Release Source = "release" // Ollama, from its makers
	Conda   Source = "conda-forge"

	Registry    Source = "registry" // models, from Ollama's registry
	HuggingFace Source = "huggingface"
)

// None is the name in Options that leaves a tier with no model.
const None = "none"

// Options are the choices of one Run. The zero value chooses by itself.
type Options struct {
	Models     Lineup // only for a config that lists no endpoints
	OllamaFrom Source
	ModelsFrom Source
	NPU        NPU
}

// Progress is where a person is told what is going on.
type Progress struct {
	Out      io.Writer
	Terminal bool // draw bars, not lines
}

// A Ready is a server that runs and has its models.
type Ready struct {
	Kind    pool.Kind `json:"kind"`
	URL     string    `json:"url"`
	Version string    `json:"version,omitempty"` // a GenieX does not tell
	Lineup
}

// A job is one Run.
type job struct {
	Options
	Progress
	machine Machine
	home    home
	state   *state

	registryDown bool // a pull could not reach the registry, so no other is tried
}

// Run makes the Ollama and local GenieX endpoints of c ready. If c lists none, it makes the local
// servers ready and adds them to c.
func Run(ctx context.Context, c *config.Config, m Machine, o Options, p Progress) ([]Ready, error) {
	j := &job{Options: o, Progress: p, machine: m, home: homeOf(c, m)}
	unlock, err := j.home.lock(ctx, "setup.lock", func() { p.say("Another setup is running; waiting for it.") })
	if err != nil {
		return nil, err
	}
	defer unlock()
	if j.state, err = j.home.load(); errors.Is(err, errDamaged) {
		p.say("%s was damaged; writing it anew.", j.home.stateFile())
	} else if err != nil {
		return nil, err
	}
	ready, err := j.prepare(ctx, c)
	if err != nil {
		return nil, err
	}
	return ready, os.RemoveAll(j.home.downloads())
}

func (j *job) prepare(ctx context.Context, c *config.Config) ([]Ready, error) {
	if len(c.Endpoints) == 0 {
		return j.prepareUnlisted(ctx, c)
	}
	j.say("Using the endpoints of %s.", c.Path)
	ready := []Ready{}
	for _, e := range c.Endpoints {
		var s server
		switch {
		case e.Kind == pool.Ollama:
			s = ollama{url: e.URL, key: e.Key}
		case e.Kind == pool.GenieX && j.NPU == NPUOff:
			j.say("Leaving %s as it is. Tasks use it while %s lists it.", e.URL, c.Path)
			continue
		case e.Kind == pool.GenieX && j.machine.manages(genieXOf(e)):
			s = genieXOf(e)
		default:
			j.say("Leaving %s as it is: setup gets models for Ollama, and for a GenieX installed on this machine.", e.URL)
			continue
		}
		if e.Optional && !s.answers(ctx) {
			j.say("Leaving %s out: it is optional, and does not answer.", e.URL)
			continue
		}
		r, err := j.prepareListed(ctx, e)
		if err != nil {
			return nil, err
		}
		ready = append(ready, r)
	}
	return ready, j.home.save(j.state)
}

func (j *job) prepareListed(ctx context.Context, e pool.Endpoint) (Ready, error) {
	o, models := ollama{url: e.URL, key: e.Key}, lineupOf(e)
	if e.Kind == pool.GenieX {
		return j.prepareGenieX(ctx, genieXOf(e), models)
	}
	version, err := j.ensureRunning(ctx, o)
	if err != nil {
		return Ready{}, err
	}
	return Ready{Kind: pool.Ollama, URL: o.url, Version: version, Lineup: models}, j.obtain(ctx, o, models)
}

func (j *job) prepareLocal(ctx context.Context) (Ready, error) {
	o, err := j.localOllama(ctx)
	if err != nil {
		return Ready{}, err
	}
	version, err := j.ensureRunning(ctx, o)
	if err != nil {
		return Ready{}, err
	}
	if j.state.Ollamas[o.url].Program != "" {
		j.state.Own = o.url
		if err := j.home.save(j.state); err != nil {
			return Ready{}, err
		}
	}
	models, err := j.chooseAndObtain(ctx, o)
	if err != nil {
		return Ready{}, err
	}
	known := j.state.Ollamas[o.url]
	earlier := known.Models
	if known.Models = models; j.NPU == NPUWorkers {
		known.Models.Worker = earlier.Worker // for the day when the config is gone
	}
	j.state.Ollamas[o.url] = known
	return Ready{Kind: pool.Ollama, URL: o.url, Version: version, Lineup: models.withoutNone()}, j.home.save(j.state)
}

// localOllama returns the Ollama to use when no config names one. It may not be running yet.
func (j *job) localOllama(ctx context.Context) (ollama, error) {
	usual := ollama{url: j.machine.ollamaURL()}
	if usual.answers(ctx) {
		return usual, nil
	}
	if own := (ollama{url: j.state.Own}); own.url != "" {
		if j.home.running(own) || portIsFree(own.address()) || own.answers(ctx) {
			return own, nil
		}
		if own.url != usual.url {
			return j.moveOwn()
		}
	}
	if j.machine.Env.Get("OLLAMA_HOST") != "" || j.machine.installedOllama() != "" {
		return usual, nil
	}
	// A private copy keeps off the usual port, so that Ollama can still be installed there.
	url, err := spareURL()
	return ollama{url: url}, err
}

// moveOwn gives setup's Ollama a new port, since another program has taken its old one.
func (j *job) moveOwn() (ollama, error) {
	url, err := spareURL()
	if err != nil {
		return ollama{}, err
	}
	j.say("Another program now has the port of %s; moving to %s.", j.state.Own, url)
	j.state.Ollamas[url] = j.state.Ollamas[j.state.Own]
	delete(j.state.Ollamas, j.state.Own)
	j.state.Own = url
	return ollama{url: url}, nil
}

// ensureRunning returns the version of o, after starting and perhaps installing it.
func (j *job) ensureRunning(ctx context.Context, o ollama) (string, error) {
	version, err := o.version(ctx)
	switch {
	case err == nil:
		j.say("Ollama %s is running at %s.", version, o.url)
		return version, nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case !startable(o.url):
		return "", fmt.Errorf("no Ollama answers at %s (%w): start it there, or correct the address in OLLAMA_HOST or the config", o.url, err)
	case !j.home.running(o) && !portIsFree(o.address()):
		return "", portTaken(o)
	}
	known := j.state.Ollamas[o.url]
	if !isProgram(known.Program) {
		if known.Program, known.Store, err = j.findOrInstall(ctx); err != nil {
			return "", err
		}
	}
	if dir := j.machine.Env.Get("OLLAMA_MODELS"); dir != "" {
		if known.Store, err = filepath.Abs(dir); err != nil {
			return "", err
		}
	}
	j.state.Ollamas[o.url] = known
	// Saved first, so that --stop finds the server even if this run is cut short.
	if err := j.home.save(j.state); err != nil {
		return "", err
	}
	j.say("Starting %s at %s. `tandem setup --stop` stops it.", known.Program, o.url)
	if err := j.home.start(ctx, o, known, j.machine); err != nil {
		return "", err
	}
	return o.version(ctx)
}

// A Stopped is a server that Stop has ended.
type Stopped struct{ Title, URL string }

// Stop stops every server that setup started.
func Stop(ctx context.Context, c *config.Config, m Machine) ([]Stopped, error) {
	h := homeOf(c, m)
	known, err := h.load()
	if err != nil {
		return nil, err
	}
	var servers []server
	for url := range known.Ollamas {
		servers = append(servers, ollama{url: url})
	}
	for url := range known.GenieX {
		servers = append(servers, genieX{url: url})
	}
	var stopped []Stopped
	for _, s := range servers {
		was, err := h.stop(ctx, s)
		if err != nil {
			return nil, err
		}
		if was {
			stopped = append(stopped, Stopped{s.title(), "http://" + s.address()})
		}
	}
	slices.SortFunc(stopped, func(a, b Stopped) int { return strings.Compare(a.URL, b.URL) })
	return stopped, nil
}

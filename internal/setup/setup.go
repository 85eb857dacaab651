// Package setup gets a machine ready to run tasks, and says what is wrong when it is not.
//
// Run finds, starts or installs an Ollama and gets its models. Every step is safe to repeat and to
// interrupt, and runs take turns under a file lock. What Run did is kept in one file in the user's
// data folder, from which Locate later finds the endpoint. No config file is ever written.
package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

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
}

// Progress is where a person is told what is going on.
type Progress struct {
	Out      io.Writer
	Terminal bool // draw bars, not lines
}

// A Ready is an Ollama that runs and has its models.
type Ready struct {
	URL     string `json:"url"`
	Version string `json:"version"`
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

// Run makes the Ollama endpoints of c ready. If c lists none, it makes the local Ollama ready and
// adds it to c.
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
		r, err := j.prepareLocal(ctx)
		if err == nil {
			c.Endpoints = []pool.Endpoint{r.endpoint(r.URL)}
		}
		return []Ready{r}, err
	}
	j.say("Using the endpoints of %s.", c.Path)
	ready := []Ready{}
	for _, e := range c.Endpoints {
		o := ollama{url: e.URL, key: e.Key}
		switch {
		case e.Kind != pool.Ollama:
			j.say("Leaving %s as it is: setup gets models for Ollama only.", e.URL)
		case e.Optional && !o.answers(ctx):
			j.say("Leaving %s out: it is optional, and does not answer.", e.URL)
		default:
			r, err := j.prepareListed(ctx, o, lineupOf(e))
			if err != nil {
				return nil, err
			}
			ready = append(ready, r)
		}
	}
	return ready, j.home.save(j.state)
}

func (j *job) prepareListed(ctx context.Context, o ollama, models Lineup) (Ready, error) {
	version, err := j.ensureRunning(ctx, o)
	if err != nil {
		return Ready{}, err
	}
	return Ready{URL: o.url, Version: version, Lineup: models}, j.obtain(ctx, o, models)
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
	known.Models = models
	j.state.Ollamas[o.url] = known
	return Ready{URL: o.url, Version: version, Lineup: models.withoutNone()}, j.home.save(j.state)
}

// localOllama returns the Ollama to use when no config names one. It may not be running yet.
func (j *job) localOllama(ctx context.Context) (ollama, error) {
	usual := ollama{url: j.machine.ollamaURL()}
	if usual.answers(ctx) {
		return usual, nil
	}
	if own := (ollama{url: j.state.Own}); own.url != "" {
		if j.home.running(own.url) || portIsFree(own.address()) || own.answers(ctx) {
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
	case !o.startable():
		return "", fmt.Errorf("no Ollama answers at %s (%w): start it there, or correct the address in OLLAMA_HOST or the config", o.url, err)
	case !j.home.running(o.url) && !portIsFree(o.address()):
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

// Stop stops every Ollama that setup started, and returns their addresses.
func Stop(ctx context.Context, c *config.Config, m Machine) ([]string, error) {
	h := homeOf(c, m)
	s, err := h.load()
	if err != nil {
		return nil, err
	}
	stopped := []string{}
	for url := range s.Ollamas {
		was, err := h.stop(ctx, url)
		if err != nil {
			return nil, err
		}
		if was {
			stopped = append(stopped, url)
		}
	}
	slices.Sort(stopped)
	return stopped, nil
}

package setup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"tandem/harness"
	"tandem/internal/modelname"
	"tandem/pool"
)

// smallestWindow holds a skill's examples, a task of a few paragraphs and the reply.
const smallestWindow = 2048

// chooseFix says where the model of a tier is chosen.
func (d *checkup) chooseFix(tier pool.Tier, what string) string {
	if d.listed {
		return fmt.Sprintf("Set %s in the config to %s, and run `tandem setup`.", tier, what)
	}
	return fmt.Sprintf("Run `tandem setup --%s NAME` with %s.", tier, what)
}

func (d *checkup) checkEndpoints(ctx context.Context, stats []pool.EndpointStats) {
	var memory uint64
	for i, s := range stats {
		e := d.Config.Endpoints[i]
		if !s.Healthy {
			d.noteDown(e, s)
			continue
		}
		d.ok("endpoint", "%s (%s) is up", s.Name, s.Kind)
		for _, name := range s.Missing {
			d.note(Problem, "model", d.obtainFix(e, name), "%s does not have %s", s.Name, name)
		}
		if e.Kind == pool.GenieX {
			d.checkPrecisions(e)
		}
		if e.Kind == pool.Ollama {
			memory += d.checkOllama(ctx, e)
		}
	}
	d.checkMemory(memory)
}

func (d *checkup) noteDown(e pool.Endpoint, s pool.EndpointStats) {
	level, fix := Problem, d.startFix(e)
	switch {
	case e.Optional:
		level = Warning
	case !d.listed:
		fix = "Run `tandem setup`, or set OLLAMA_HOST to an Ollama that runs."
	}
	d.note(level, "endpoint", fix, "%s (%s) is down: %s", s.Name, s.Kind, cmp.Or(s.LastError, "it does not answer"))
}

// checkOllama returns the memory that the endpoint's models take on this machine.
func (d *checkup) checkOllama(ctx context.Context, e pool.Endpoint) (memory uint64) {
	o := ollama{url: e.URL, key: e.Key}
	have, _ := o.shelf(ctx) // the pool has judged its health
	for _, name := range lineupOf(e).names() {
		m, ok := have.find(name)
		if !ok || m.RemoteHost != "" {
			continue
		}
		if o.local() {
			memory += loadedSize(m.Size)
		}
		if name == e.Embedder || e.Context == 0 {
			continue
		}
		if trained := o.trainedWindow(ctx, name); trained > 0 && trained < e.Context {
			d.note(Warning, "window", fmt.Sprintf("Lower context to %d, or choose another model.", trained),
				"context is %d, but %s can use only %d tokens", e.Context, name, trained)
		}
	}
	return memory
}

func (d *checkup) checkMemory(need uint64) {
	detail := fmt.Sprintf("the local models need about %s of this machine's %s", humanize.IBytes(need), humanize.IBytes(d.Machine.Memory))
	fix := "Unless a GPU holds them, choose smaller ones. " + d.chooseFix(pool.Planner, "a model such as "+fit(registryLineups, d.Machine.Memory).Planner)
	switch {
	case need == 0:
	case need > d.Machine.Memory:
		d.note(Problem, "memory", fix, "%s, so they cannot stay loaded together", detail)
	case need > modelMemory(d.Machine.Memory):
		d.note(Warning, "memory", fix, "%s, which leaves little for other programs", detail)
	default:
		d.ok("memory", "%s", detail)
	}
}

// checkTiers reports whether any model can read a task.
func (d *checkup) checkTiers(models []pool.Model) bool {
	var readers []pool.Model
	for _, tier := range []pool.Tier{pool.Planner, pool.Worker, pool.Embedder} {
		ofTier := slices.DeleteFunc(slices.Clone(models), func(m pool.Model) bool { return m.Tier != tier })
		if len(ofTier) == 0 && tier == pool.Embedder {
			fix := d.chooseFix(tier, "an embedding model such as all-minilm")
			if d.uses(pool.GenieX) && !d.uses(pool.Ollama) {
				fix = "GenieX serves none: list an ollama endpoint with embedder: all-minilm in the config, and run `tandem setup`."
			}
			d.note(Warning, "model", fix, "there is no embedder, so routing is slower")
		} else if len(ofTier) == 0 {
			d.note(Warning, "model", d.chooseFix(tier, "a second model"), "there is no %s, and few readings are verified on one model's word", tier)
		}
		for _, m := range ofTier {
			if !m.Available {
				continue
			}
			d.ok("model", "%s %s", tier, m.Name)
			if tier != pool.Embedder {
				readers = append(readers, m)
			}
		}
	}
	d.checkWindows(readers)
	d.checkIndependent(readers)
	return len(readers) > 0
}

func (d *checkup) checkWindows(readers []pool.Model) {
	if len(readers) == 0 {
		return
	}
	m := slices.MinFunc(readers, func(a, b pool.Model) int { return cmp.Compare(a.Context, b.Context) })
	if m.Context < smallestWindow {
		d.note(Problem, "window", fmt.Sprintf("Raise context in the config, or -c of llama-server, to %d or more.", smallestWindow),
			"%s has a window of %d tokens, too few for most tasks", m.Name, m.Context)
		return
	}
	d.ok("window", "%d tokens or more", m.Context)
}

// checkIndependent goes by digest too, since one model can have two names.
func (d *checkup) checkIndependent(readers []pool.Model) {
	bothTiers := slices.ContainsFunc(readers, func(m pool.Model) bool { return m.Tier != readers[0].Tier })
	if bothTiers && !slices.ContainsFunc(readers, func(m pool.Model) bool {
		return !modelname.Same(modelname.Model{Name: m.Name, Digest: m.Digest}, modelname.Model{Name: readers[0].Name, Digest: readers[0].Digest})
	}) {
		d.note(Problem, "independence", d.chooseFix(pool.Worker, "another model"),
			"planner and worker are one model, %s, so a reading gets no independent second one", readers[0].Name)
	}
}

func (d *checkup) checkVotes(grades []harness.Grade, err error) {
	if err != nil {
		d.note(Problem, "vote", "Mend that, and run `tandem doctor` again.", "the models could not sit the entrance exam: %v", err)
		return
	}
	level := Problem
	if slices.ContainsFunc(grades, func(g harness.Grade) bool { return g.Passed }) {
		level = Warning
	}
	var models []string
	failed := map[string][]string{}
	for _, g := range grades {
		if !slices.Contains(models, g.Model) {
			models = append(models, g.Model)
		}
		if !g.Passed {
			failed[g.Model] = append(failed[g.Model], fmt.Sprintf("%s (%d of %d right)", g.Kind, g.Right, g.Asked))
		}
	}
	for _, model := range models {
		if len(failed[model]) == 0 {
			d.ok("vote", "%s passed the entrance exam", model)
			continue
		}
		d.note(level, "vote", d.chooseFix(d.tierOf(model), "a stronger model"),
			"%s has no vote in %s: it still works, but nothing of that kind is verified on its word", model, strings.Join(failed[model], ", "))
	}
}

func (d *checkup) tierOf(model string) pool.Tier {
	if slices.ContainsFunc(d.Config.Endpoints, func(e pool.Endpoint) bool { return sameModel(e.Planner, model) }) {
		return pool.Planner
	}
	return pool.Worker
}

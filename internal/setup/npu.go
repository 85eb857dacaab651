package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"tandem/internal/config"
	"tandem/internal/modelname"
	"tandem/pool"
)

// An NPU says which tiers GenieX runs.
type NPU string

// The uses of the NPU. NPUAuto, like the zero value, is NPUWorkers at a first setup that finds
// GenieX and is told nothing else, and otherwise leaves the choice to the config.
const (
	NPUAuto    NPU = "auto"
	NPUWorkers NPU = "workers" // under a planner on Ollama
	NPUAlone   NPU = "alone"
	NPUOff     NPU = "off"
)

func (n NPU) asked() bool { return n == NPUWorkers || n == NPUAlone }

// Check reports options that contradict each other or the config.
func (o Options) Check(c *config.Config, m Machine) error {
	switch models := o.Models; {
	case len(c.Endpoints) > 0 && models != Lineup{}:
		return fmt.Errorf("%s names the models: change them there, and run setup without --planner, --worker and --embedder", c.Path)
	case models.Planner == None && models.Worker == None:
		return errors.New("--planner and --worker cannot both be none: name a model for one of them")
	case o.NPU == NPUWorkers && (models.Planner == None || models.Worker == None):
		return errors.New("--npu workers needs a planner and a worker: leave out none, or use --npu alone")
	case o.NPU == NPUAlone && models.withoutNone().Embedder != "":
		return errors.New("GenieX serves no embeddings: leave out --embedder, or use --npu workers")
	case !o.NPU.asked() || len(c.Endpoints) == 0:
		return nil
	}
	if slices.ContainsFunc(c.Endpoints, func(e pool.Endpoint) bool {
		return e.Kind == pool.GenieX && (o.NPU == NPUWorkers && e.Worker != "" || o.NPU == NPUAlone && e.Planner != "")
	}) {
		return nil
	}
	models := fit(npuLineups, m.Memory)
	if o.NPU == NPUWorkers {
		models.Planner = ""
	}
	return fmt.Errorf("%s lists the endpoints, and setup does not change them: list this one there, and run `tandem setup`\n%s",
		c.Path, endpointLine(models.endpoint(pool.GenieX, m.genieXURL())))
}

// prepareUnlisted chooses the servers for a config that lists none, and adds them to c.
func (j *job) prepareUnlisted(ctx context.Context, c *config.Config) ([]Ready, error) {
	if j.NPU.asked() {
		return j.prepareNPU(ctx, c)
	}
	if program := j.machine.installedGenieX(); program != "" && j.NPU != NPUOff {
		if c.Path == "" && j.Models == (Lineup{}) && !j.state.choseWorker() {
			j.say("Found %s, so the worker will run on the NPU. To do without it later, delete the config that setup now writes, and run `tandem setup --npu off`.", program)
			j.NPU = NPUWorkers
			return j.prepareNPU(ctx, c)
		}
		j.say("Found %s. `tandem setup --npu workers` moves the worker to the NPU.", program)
	}
	r, err := j.prepareLocal(ctx)
	if err == nil {
		c.Endpoints = []pool.Endpoint{r.endpoint(r.Kind, r.URL)}
	}
	return []Ready{r}, err
}

func (j *job) prepareNPU(ctx context.Context, c *config.Config) ([]Ready, error) {
	g := genieX{url: j.machine.genieXURL()}
	if j.machine.installedGenieX() == "" && !g.answers(ctx) {
		return nil, fmt.Errorf("GenieX is not installed, and none answers at %s: %s, or set GENIEX_HOST to one that runs", g.url, installGenieX)
	}
	var ready []Ready
	models := Lineup{Planner: j.Models.Planner, Worker: j.Models.Worker}
	if j.NPU == NPUWorkers {
		r, err := j.prepareLocal(ctx)
		if err != nil {
			return nil, err
		}
		ready = append(ready, r)
		models = Lineup{Worker: cmp.Or(models.Worker, j.npuModel(pool.Worker, r.Planner))}
	} else {
		models.Planner = cmp.Or(models.Planner, j.npuModel(pool.Planner, models.Worker))
		models.Worker = cmp.Or(models.Worker, j.npuModel(pool.Worker, models.Planner))
	}
	r, err := j.prepareGenieX(ctx, g, models.withoutNone())
	if err != nil {
		return nil, err
	}
	ready = append(ready, r)
	for _, r := range ready {
		c.Endpoints = append(c.Endpoints, r.endpoint(r.Kind, r.URL))
	}
	return ready, j.writeEndpoints(c)
}

// npuModel returns a tier's default, or another if that is a copy of the other tier's model.
func (j *job) npuModel(tier pool.Tier, other string) string {
	defaults := fit(npuLineups, j.machine.Memory)
	model := defaults.Worker
	if tier == pool.Planner {
		model = defaults.Planner
	}
	if !modelname.Same(modelname.Model{Name: model}, modelname.Model{Name: other}) {
		return model
	}
	if model == npuMedium {
		return npuSmall
	}
	return npuMedium
}

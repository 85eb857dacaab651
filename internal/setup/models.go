package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// chooseAndObtain fills the tiers that neither the options nor an earlier run chose.
func (j *job) chooseAndObtain(ctx context.Context, o ollama) (Lineup, error) {
	asked := j.Models.or(j.state.Ollamas[o.url].Models)
	if j.NPU == NPUWorkers {
		asked.Worker = None
	}
	if asked.Planner == None && asked.Worker == None {
		return Lineup{}, errors.New("planner and worker cannot both be none: name a model for one of them")
	}
	if j.ModelsFrom == HuggingFace {
		return j.obtainFrom(ctx, o, asked, hubLineups)
	}
	wanted, err := j.obtainFrom(ctx, o, asked, registryLineups)
	if !errors.Is(err, errNoRecipe) {
		return wanted, err
	}
	// Only defaults are replaced, so a named model fails here again.
	models, err := j.obtainFrom(ctx, o, asked, hubLineups)
	if err == nil && j.NPU == NPUWorkers {
		j.say("This planner is weaker than the default. Once the registry can be reached, name %s in the config and run setup.", wanted.Planner)
	} else if err == nil {
		j.say("These models are weaker than the defaults. Once the registry can be reached, run:\n  tandem setup --planner %s --worker %s", wanted.Planner, wanted.Worker)
	}
	return models, err
}

func (j *job) obtainFrom(ctx context.Context, o ollama, asked Lineup, lineups []Lineup) (Lineup, error) {
	models, err := j.choose(ctx, o, asked, lineups)
	if err != nil {
		return Lineup{}, err
	}
	return models, j.obtain(ctx, o, models)
}

// choose takes the default that fits the memory, unless o already has a model of its class.
func (j *job) choose(ctx context.Context, o ollama, asked Lineup, lineups []Lineup) (Lineup, error) {
	have, err := o.shelf(ctx)
	if err != nil {
		return Lineup{}, err
	}
	best, models := bestOf(have, asked, j.machine.Memory), fit(lineups, j.machine.Memory)
	if standsIn(knownPlanners, best.Planner, models.Planner) {
		models.Planner = best.Planner
	}
	if standsIn(knownWorkers, best.Worker, models.Worker) {
		models.Worker = best.Worker
	}
	models = asked.or(models)
	models.Embedder = cmp.Or(best.Embedder, models.Embedder)
	if models != asked {
		models = apart(models, asked, lineups)
		j.say("For %s of memory: planner %s, worker %s, embedder %s.", humanize.IBytes(j.machine.Memory), models.Planner, models.Worker, models.Embedder)
	}
	return models, nil
}

// apart replaces a default that is the very model named for the other tier.
func apart(models, asked Lineup, lineups []Lineup) Lineup {
	for _, l := range lineups {
		for _, other := range []string{l.Worker, l.Planner} {
			switch {
			case !sameModel(models.Planner, models.Worker):
				return models
			case downloadSizes[other] > downloadSizes[models.Planner]:
			case asked.Worker == "":
				models.Worker = other
			case asked.Planner == "":
				models.Planner = other
			}
		}
	}
	return models
}

// obtain gets the models that o lacks.
func (j *job) obtain(ctx context.Context, o ollama, models Lineup) error {
	have, err := o.shelf(ctx)
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(models.names(), have.has)
	for len(missing) > 0 && j.ModelsFrom != HuggingFace && !j.registryDown {
		err := j.pull(ctx, o, missing[0])
		if err == nil {
			missing = missing[1:]
			continue
		}
		if !errors.Is(err, errUnreachable) {
			return err
		}
		if j.ModelsFrom == Registry {
			return fmt.Errorf("%w\nGive Ollama a way out (it reads HTTPS_PROXY), or use --models-from huggingface.", err)
		}
		j.say("%v.\nImporting small models from Hugging Face instead.", err)
		j.registryDown = true
	}
	return j.importAll(ctx, o, missing)
}

var errNoRecipe = errors.New("can only be had from Ollama's registry")

func (j *job) importAll(ctx context.Context, o ollama, names []string) error {
	for _, name := range names {
		if _, ok := recipeFor(name); !ok {
			return fmt.Errorf("%s %w: try again where that can be reached, or choose among %s",
				name, errNoRecipe, strings.Join(slices.Sorted(maps.Keys(recipes)), ", "))
		}
	}
	for _, name := range names {
		if err := j.importModel(ctx, o, name); err != nil {
			return fmt.Errorf("import %s from Hugging Face: %w", name, err)
		}
	}
	return nil
}

// store returns the folder that holds the models of o, or "" if it is not known.
func (j *job) store(o ollama) string {
	known := j.state.Ollamas[o.url]
	if known.Store != "" || !o.local() {
		return known.Store
	}
	dir := cmp.Or(j.machine.Env.Get("OLLAMA_MODELS"), filepath.Join(j.machine.Env.Home(), ".ollama", "models"))
	if _, err := os.Stat(dir); err != nil {
		return "" // a system service keeps them elsewhere
	}
	return dir
}

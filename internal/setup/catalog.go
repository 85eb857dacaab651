package setup

import (
	"cmp"
	"slices"
	"strings"

	"tandem/pool"
)

// A Lineup names a model for each tier. A tier may be empty.
type Lineup struct {
	Planner  string `json:"planner,omitempty"`
	Worker   string `json:"worker,omitempty"`
	Embedder string `json:"embedder,omitempty"`
	Coder    string `json:"coder,omitempty"`
}

func lineupOf(e pool.Endpoint) Lineup { return Lineup{e.Planner, e.Worker, e.Embedder, e.Coder} }

func (l Lineup) endpoint(kind pool.Kind, url string) pool.Endpoint {
	return pool.Endpoint{URL: url, Kind: kind, Planner: l.Planner, Worker: l.Worker, Embedder: l.Embedder}
}

// names returns each model once.
func (l Lineup) names() []string {
	var names []string
	for _, name := range []string{l.Planner, l.Worker, l.Embedder, l.Coder} {
		if name != "" && name != None && !slices.ContainsFunc(names, func(n string) bool { return sameModel(n, name) }) {
			names = append(names, name)
		}
	}
	return names
}

// or fills the empty tiers from other.
func (l Lineup) or(other Lineup) Lineup {
	return Lineup{Planner: cmp.Or(l.Planner, other.Planner), Worker: cmp.Or(l.Worker, other.Worker), Embedder: cmp.Or(l.Embedder, other.Embedder)}
}

// keep empties the tiers whose model is not wanted.
func (l Lineup) keep(wanted func(name string) bool) Lineup {
	for _, name := range []*string{&l.Planner, &l.Worker, &l.Embedder} {
		if *name != "" && !wanted(*name) {
			*name = ""
		}
	}
	return l
}

func (l Lineup) withoutNone() Lineup { return l.keep(func(name string) bool { return name != None }) }

func sameModel(a, b string) bool {
	return strings.EqualFold(strings.TrimSuffix(a, ":latest"), strings.TrimSuffix(b, ":latest"))
}

const (
	mb = 1_000_000
	gb = 1_000 * mb
)

// The default models of GenieX, which are among those that its makers measure on the NPU.
const (
	npuLarge  = "unsloth/Qwen3-4B-Instruct-2507-GGUF:" + npuPrecision
	npuMedium = "unsloth/Qwen3-1.7B-GGUF:" + npuPrecision
	npuSmall  = "ggml-org/Qwen3-0.6B-GGUF:" + npuPrecision
)

// downloadSizes are those of the default models, roughly.
var downloadSizes = map[string]uint64{
	"qwen3:8b": 5200 * mb, "llama3.2:3b": 2000 * mb, "qwen3:1.7b": 1400 * mb, "qwen3:0.6b": 520 * mb,
	"smollm2:1.7b": 1800 * mb, "smollm2:360m": 730 * mb, "smollm2:135m": 270 * mb, "all-minilm": 46 * mb,
	npuLarge: 2400 * mb, npuMedium: 1100 * mb, npuSmall: 430 * mb,
}

// The default lineups from each source, strongest first. Planner and worker always differ, since
// a verdict needs two independent readings.
var (
	registryLineups = []Lineup{
		{Planner: "qwen3:8b", Worker: "qwen3:1.7b", Embedder: "all-minilm"},
		{Planner: "llama3.2:3b", Worker: "qwen3:1.7b", Embedder: "all-minilm"},
		{Planner: "qwen3:1.7b", Worker: "qwen3:0.6b", Embedder: "all-minilm"},
		{Planner: "qwen3:0.6b", Worker: "smollm2:360m", Embedder: "all-minilm"},
	}
	hubLineups = []Lineup{
		{Planner: "smollm2:1.7b", Worker: "smollm2:360m", Embedder: "all-minilm"},
		{Planner: "smollm2:360m", Worker: "smollm2:135m", Embedder: "all-minilm"},
	}
	npuLineups = []Lineup{{Planner: npuLarge, Worker: npuMedium}, {Planner: npuMedium, Worker: npuSmall}}
)

// The models that tandem takes up unasked when an Ollama has them, best first.
var (
	knownPlanners = []string{
		"qwen3:8b", "qwen3", "llama3.1:8b", "llama3.1", "qwen2.5:7b", "qwen2.5", "qwen3:4b-instruct", "gemma3:4b", "gemma3",
		"llama3.2:3b", "llama3.2", "qwen2.5:3b", "qwen3:1.7b", "qwen2.5:1.5b", "smollm2:1.7b", "smollm2", "llama3.2:1b",
		"gemma3:1b", "qwen3:0.6b", "qwen2.5:0.5b", "smollm2:360m", "smollm2:135m",
	}
	knownWorkers = []string{
		"qwen3:1.7b", "qwen2.5:1.5b", "llama3.2:1b", "gemma3:1b", "qwen3:0.6b", "smollm2:1.7b", "smollm2", "qwen2.5:0.5b",
		"smollm2:360m", "llama3.2:3b", "llama3.2", "qwen2.5:3b", "smollm2:135m",
	}
	knownEmbedders = []string{"all-minilm", "embeddinggemma", "nomic-embed-text"}
)

// loadedSize estimates the memory that a model takes with its window and its runner.
func loadedSize(fileSize uint64) uint64 { return fileSize + fileSize/5 + 400*mb }

// modelMemory is the part of a machine's memory that models may take.
func modelMemory(total uint64) uint64 { return total / 4 * 3 }

// fit returns the strongest lineup whose models can all stay loaded, or else the smallest.
func fit(lineups []Lineup, memory uint64) Lineup {
	for _, l := range lineups {
		var need uint64
		for _, name := range l.names() {
			need += loadedSize(downloadSizes[name])
		}
		if need <= modelMemory(memory) {
			return l
		}
	}
	return lineups[len(lineups)-1]
}

// bestOf fills the empty tiers of l with the best known models on a shelf that fit the memory.
func bestOf(have shelf, l Lineup, memory uint64) Lineup {
	pick := func(ranked []string, besides string) string {
		for _, name := range ranked {
			m, ok := have.find(name)
			other, _ := have.find(besides)
			if ok && m.RemoteHost == "" && m.Digest != other.Digest && loadedSize(m.Size) <= modelMemory(memory) {
				return name
			}
		}
		return ""
	}
	l.Planner = cmp.Or(l.Planner, pick(knownPlanners, l.Worker))
	l.Worker = cmp.Or(l.Worker, pick(knownWorkers, l.Planner))
	l.Embedder = cmp.Or(l.Embedder, pick(knownEmbedders, ""))
	return l
}

// standsIn reports whether a model at hand is worth using in place of a default yet to be fetched:
// it is ranked above the next weaker default.
func standsIn(ranked []string, have, wanted string) bool {
	weaker := ranked[slices.Index(ranked, wanted)+1:]
	if i := slices.IndexFunc(weaker, func(name string) bool { return downloadSizes[name] > 0 }); i >= 0 {
		return have != "" && !slices.Contains(weaker[i:], have)
	}
	return have != ""
}

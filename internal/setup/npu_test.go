package setup_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/internal/config"
	"tandem/internal/setup"
	"tandem/pool"
)

const (
	npuPlanner = "unsloth/Qwen3-4B-Instruct-2507-GGUF:Q4_0"
	npuWorker  = "unsloth/Qwen3-1.7B-GGUF:Q4_0"
)

// load reads the config as a command does.
func (w *world) load() *config.Config {
	w.t.Helper()
	c, err := config.Load("", w.machine.Env)
	if err != nil {
		w.t.Fatal(err)
	}
	return c
}

// configures expects a setup to leave a config with these endpoints, and returns what it said.
func (w *world) configures(o setup.Options, want ...pool.Endpoint) string {
	w.t.Helper()
	c := w.load()
	if err := o.Check(c, w.machine); err != nil {
		w.t.Fatal(err)
	}
	_, said, err := w.try(w.t.Context(), c, o)
	if got := w.load().Endpoints; err != nil || !slices.Equal(got, want) {
		w.t.Fatalf("got %+v, %v; want %+v\n%s", got, err, want, said)
	}
	return said
}

func (w *world) onNPU(planner, worker string) pool.Endpoint {
	return pool.Endpoint{URL: w.npu, Kind: pool.GenieX, Planner: planner, Worker: worker}
}

func (w *world) onOllama(planner string) pool.Endpoint {
	return pool.Endpoint{URL: w.url, Kind: pool.Ollama, Planner: planner, Embedder: "all-minilm"}
}

// diagnose returns a line for each finding of a doctor that calls no model.
func (w *world) diagnose(c *config.Config) (text string) {
	for _, f := range (setup.Doctor{Config: c, Machine: w.machine, Skills: builtinSkills, NoExam: true}).Diagnose(w.t.Context()) {
		text += string(f.Level) + " " + f.Check + ": " + f.Detail + " " + f.Fix + "\n"
	}
	return text
}

func TestPlainSetupPutsTheWorkerOnTheNPU(t *testing.T) {
	w := newWorld(t)
	w.runOllama()
	fake := w.installGenieX(".local/bin/geniex")
	want := []pool.Endpoint{w.onOllama("qwen3:8b"), w.onNPU("", npuWorker)}
	w.configures(setup.Options{}, want...)
	if asked := w.asked("/registry/"); !slices.Equal(asked, []string{"GET /registry/qwen3:8b", "GET /registry/all-minilm"}) {
		t.Errorf("Ollama asked for %v", asked)
	}
	w.configures(setup.Options{NPU: setup.NPUWorkers}, want...)
	if got := fake.read("commands"); got != "--skip-update serve\n--skip-update config get chipset\n--skip-update pull -- "+npuWorker+"\n" {
		t.Errorf("two setups ran:\n%s", got)
	}
	env := fake.read("environment")
	if contains(t, env, "GENIEX_ORIGINS="+w.npu); strings.Contains(env, "TANDEM_") || strings.Contains(env, "HF_TOKEN") {
		t.Errorf("the server has secrets:\n%s", env)
	}

	if stopped := w.stop(); !slices.Equal(stopped, []string{w.npu}) {
		t.Errorf("stopped %v", stopped)
	}
	found := w.diagnose(w.load())
	contains(t, found, "(geniex) is up", "ok model: worker "+npuWorker, "ok geniex: installed as "+w.path(".local/bin/geniex"))
	if strings.Contains(found, "\nproblem ") || strings.Contains(found, "\nwarning ") {
		t.Errorf("after a restart:\n%s", found)
	}
}

func TestNPUAloneOnWindowsNeedsNoOllama(t *testing.T) {
	w := newWorld(t)
	w.machine.Platform = "windows/arm64"
	w.setenv("LocalAppData="+w.path("Local"), "GENIEX_DATADIR="+w.path("big disk"))
	w.installGenieX("Local/GenieX CLI/geniex.exe")
	w.configures(setup.Options{NPU: setup.NPUAlone}, w.onNPU(npuPlanner, npuWorker))
	if asked := w.asked(""); len(asked) > 0 {
		t.Errorf("asked for %v", asked)
	}

	w.stop()
	w.setenv("GENIEX_DATADIR=")
	c := w.load()
	setup.Locate(t.Context(), c, w.machine, setup.Progress{})
	registry, err := builtinSkills()
	if err != nil {
		t.Fatal(err)
	}
	grades, err := setup.Examine(t.Context(), c, registry, setup.Progress{})
	graded := map[string]bool{}
	for _, g := range grades {
		graded[g.Model] = true
	}
	if err != nil || !graded[npuPlanner] || !graded[npuWorker] {
		t.Errorf("got %+v, %v", grades, err)
	}
}

// runGenieX gives the world a GenieX that is already running, with these models.
func (w *world) runGenieX(models ...string) fakeGenieX {
	fake := fakeGenieX(w.path(".cache/geniex"))
	for _, id := range models {
		fake.add(id)
	}
	server := httptest.NewServer(fake.routes())
	w.t.Cleanup(server.Close)
	w.npu = server.URL
	w.setenv("GENIEX_HOST=" + server.Listener.Addr().String())
	return fake
}

func TestNPUWorkerIsNoCopyOfThePlanner(t *testing.T) {
	const smaller = "ggml-org/Qwen3-0.6B-GGUF:Q4_0"
	w := newWorld(t)
	w.runOllama()
	w.runGenieX(npuWorker, smaller)
	w.configures(setup.Options{NPU: setup.NPUWorkers, Models: setup.Lineup{Planner: "qwen3:1.7b"}}, w.onOllama("qwen3:1.7b"), w.onNPU("", smaller))
	c := w.load()
	c.Endpoints[1].Worker = npuWorker
	contains(t, w.diagnose(c), "problem independence")
	if stopped := w.stop(); len(stopped) > 0 {
		t.Errorf("stopped %v, which setup did not start", stopped)
	}
}

func TestSetupKeepsEarlierChoicesBesideGenieX(t *testing.T) {
	w := newWorld(t)
	w.runOllama()
	fake := w.installGenieX("bin/geniex")
	w.configures(setup.Options{NPU: setup.NPUOff})
	contains(t, w.configures(setup.Options{}), "tandem setup --npu workers")
	contains(t, w.diagnose(w.load()), "warning geniex: installed as", "--npu workers")
	if ran := fake.read("commands"); ran != "" {
		t.Errorf("ran %s", ran)
	}

	w.runGenieX(npuWorker)
	w.configures(setup.Options{NPU: setup.NPUWorkers}, w.onOllama("qwen3:8b"), w.onNPU("", npuWorker))
	if err := os.Remove(w.load().Path); err != nil {
		t.Fatal(err)
	}
	w.run(setup.Options{}, large)
}

func TestSetupOnlyAddsToAConfig(t *testing.T) {
	for own, takesMore := range map[string]bool{
		"# mine\r\nskills: [.]\r\nlocale: en-GB": true,
		"":                                       true,
		"{locale: en-GB}\n":                      false,
		"endpoints: []\n":                        false,
		"\xff\xfe#\x00\n\x00":                    false,
	} {
		w := newWorld(t)
		w.runGenieX(npuPlanner, npuWorker)
		path := w.machine.Env.ConfigFile()
		mustWrite(path, []byte(own), 0o600)
		_, _, err := w.try(t.Context(), w.load(), setup.Options{NPU: setup.NPUAlone})
		after, _ := os.ReadFile(path)
		if added, kept := strings.CutPrefix(string(after), own); !kept || (added != "") != takesMore || (err == nil) != takesMore {
			t.Fatalf("%q became %q: %v", own, after, err)
		}
		if !takesMore {
			contains(t, err.Error(), "put this in it yourself", "kind: geniex")
		} else if got := w.load().Endpoints; !slices.Equal(got, []pool.Endpoint{w.onNPU(npuPlanner, npuWorker)}) {
			t.Errorf("%q lists %+v", after, got)
		}
		if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
			t.Errorf("left %v", files)
		}
	}
}

func TestSecondSetupAtOnceFindsTheConfigWritten(t *testing.T) {
	w := newWorld(t)
	w.runGenieX(npuPlanner, npuWorker)
	alone, readBefore := setup.Options{NPU: setup.NPUAlone}, w.load()
	w.configures(alone, w.onNPU(npuPlanner, npuWorker))
	if _, _, err := w.try(t.Context(), readBefore, alone); err != nil || len(w.load().Endpoints) != 1 {
		t.Errorf("got %v, and %+v", err, w.load().Endpoints)
	}
}

func TestConfigNamesTheModelsOfGenieX(t *testing.T) {
	w := newWorld(t)
	fake := w.runGenieX()
	w.installGenieX("bin/geniex")
	c := w.config()
	c.Endpoints = []pool.Endpoint{{URL: w.npu + "/v1", Kind: pool.GenieX, Planner: "ai-hub-models/Big", Worker: "me/Little-GGUF", Coder: "me/Coder-GGUF:q8_0"}}
	contains(t, w.diagnose(c), "does not have ai-hub-models/Big Run `tandem setup`.", "warning geniex: me/Coder-GGUF:q8_0 has a precision",
		"list an ollama endpoint with embedder")
	if _, said, err := w.try(t.Context(), c, setup.Options{}); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	if got := fake.models(); !slices.Equal(got, []string{"me/Coder-GGUF:Q8_0", "me/Little-GGUF:Q4_0", "qualcomm/Big:W4A16"}) {
		t.Errorf("pulled %v", got)
	}
	if found := w.diagnose(c); strings.Contains(found, "\nproblem ") {
		t.Errorf("after setup:\n%s", found)
	}
}

func TestNPUFailuresNameTheirRemedy(t *testing.T) {
	w := newWorld(t)
	alone := func(planner string) setup.Options {
		return setup.Options{NPU: setup.NPUAlone, Models: setup.Lineup{Planner: planner}}
	}
	w.fails(alone(""), "GenieX is not installed", "GENIEX_HOST")
	w.runGenieX()
	w.fails(alone(""), "run `geniex pull "+npuPlanner+"` where it runs")
	w.installGenieX("bin/geniex")
	w.fails(alone("me/Absent-GGUF"), "could not pull me/Absent-GGUF:Q4_0", "resume\nModel not found on the hub.")
	w.fails(alone("me/Cancelled-GGUF"), "does not list me/Cancelled-GGUF:Q4_0")
	w.machine.FreeDisk = func(string) (uint64, error) { return 100, nil }
	w.fails(alone(""), "needs 2.4 GB", "GENIEX_DATADIR")
	w.setenv("FAKE_CHIPSET=unknown")
	w.fails(alone(""), "geniex config set chipset")
	w.setenv("GENIEX_HOST=" + strings.TrimPrefix(w.remote, "http://"))
	w.fails(alone(""), "does not answer as GenieX", "GENIEX_HOST")
	w.setenv("GENIEX_HOST=" + freeAddress(t))
	mustWrite(w.path("bin/geniex"), []byte("#!/bin/sh\necho 'libcdsprpc.so is missing'; exit 1\n"), 0o755)
	w.fails(alone(""), "GenieX ended as it started", "libcdsprpc.so")
	if path := w.load().Path; path != "" {
		t.Errorf("a failed setup wrote %s", path)
	}
}

func TestDoctorFindsLlamaServer(t *testing.T) {
	w := newWorld(t)
	w.runOllama("qwen3:8b", "qwen3:1.7b", "all-minilm")
	if found := w.diagnose(w.config()); strings.Contains(found, "llama-server") || strings.Contains(found, "geniex") {
		t.Errorf("on a machine with neither:\n%s", found)
	}
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		io.WriteString(out, `{"data":[{"id":"mine.gguf","owned_by":"llamacpp"}]}`)
	}))
	port := server.URL[strings.LastIndex(server.URL, ":")+1:]
	w.setenv("LLAMA_ARG_PORT=" + port)
	mustWrite(w.path("bin/llama-server"), nil, 0o755)
	contains(t, w.diagnose(w.config()), "warning llama-server: running at "+server.URL, `kind: llamacpp, worker: "mine.gguf"`)

	server.Close()
	c := w.config()
	c.Endpoints = []pool.Endpoint{{URL: server.URL, Kind: pool.LlamaCpp, Worker: "mine.gguf"}, w.onNPU("", npuWorker)}
	contains(t, w.diagnose(c), "ok llama-server: installed as", "llama-server -m MODEL.gguf --port "+port, "install the GenieX CLI")
}

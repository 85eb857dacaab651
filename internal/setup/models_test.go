package setup_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tandem/internal/setup"
	"tandem/pool"
)

const smallestRepo = "HuggingFaceTB/SmolLM2-135M-Instruct"

var (
	smallest     = setup.Lineup{Planner: "smollm2:135m"}
	onlySmallest = setup.Options{ModelsFrom: setup.HuggingFace, Models: setup.Lineup{Planner: "smollm2:135m", Worker: setup.None, Embedder: setup.None}}
)

func TestChoiceOfModels(t *testing.T) {
	lineup := func(planner, worker string) setup.Lineup {
		return setup.Lineup{Planner: planner, Worker: worker, Embedder: "all-minilm"}
	}
	for _, c := range []struct {
		gib         uint64
		have        string
		asked, want setup.Lineup
	}{
		{gib: 64, want: large},
		{gib: 8, want: lineup("llama3.2:3b", "qwen3:1.7b")},
		{gib: 5, want: lineup("qwen3:1.7b", "qwen3:0.6b")},
		{gib: 1, want: lineup("qwen3:0.6b", "smollm2:360m")},
		{gib: 16, have: "llama3.1:latest llama3.2:1b", want: lineup("llama3.1", "llama3.2:1b")},
		{gib: 16, have: "smollm2:360m smollm2:135m", want: large},
		{gib: 16, have: "qwen3:1.7b", want: large},
		{gib: 16, asked: setup.Lineup{Planner: "mine"}, want: lineup("mine", "qwen3:1.7b")},
		{gib: 16, asked: setup.Lineup{Planner: "qwen3:1.7b"}, want: lineup("qwen3:1.7b", "qwen3:0.6b")},
	} {
		t.Run(fmt.Sprint(c.gib, c.have, c.asked), func(t *testing.T) {
			w := newWorld(t)
			w.machine.Memory = c.gib << 30
			w.runOllama(strings.Fields(c.have)...)
			w.run(setup.Options{Models: c.asked}, c.want)
			w.run(setup.Options{}, c.want)
			if stopped := w.stop(); len(stopped) > 0 {
				t.Errorf("stopped %v, which setup did not start", stopped)
			}
		})
	}
}

func TestHubStandsInForTheRegistry(t *testing.T) {
	w := newWorld(t)
	w.runOllama()
	w.block("/registry/")
	w.fails(setup.Options{ModelsFrom: setup.Registry}, "out of reach", "--models-from huggingface")
	w.fails(setup.Options{Models: setup.Lineup{Planner: "qwen3:8b"}}, "qwen3:8b can only be had from Ollama's registry", "smollm2:1.7b")
	contains(t, w.run(setup.Options{}, small), "out of reach", "Hugging Face", "tandem setup --planner qwen3:8b")
	w.asked("")
	w.run(setup.Options{}, small)
	if asked := w.asked(""); len(asked) > 0 {
		t.Errorf("the second run asked for %v", asked)
	}
}

func TestFailuresNameTheirRemedy(t *testing.T) {
	w := newWorld(t)
	w.runOllama()
	w.fails(setup.Options{Models: setup.Lineup{Planner: "no-such-model"}}, "has no model no-such-model", "check the name")
	w.fails(setup.Options{Models: setup.Lineup{Planner: "flaky"}}, "connection reset", "resume")
	w.fails(setup.Options{Models: setup.Lineup{Planner: "cut"}}, "broke off")
	w.setenv("HF_TOKEN=wrong")
	w.fails(onlySmallest, "401", "HF_TOKEN")
	w.block("/registry/", "/hub/")
	w.fails(setup.Options{}, "HF_ENDPOINT")
}

func TestDiskSpaceIsCheckedFirst(t *testing.T) {
	w := newWorld(t)
	w.addConda()
	w.machine.FreeDisk = func(string) (uint64, error) { return 100, nil }
	w.fails(setup.Options{}, "Ollama needs", "100 B is free", "make room")
	w.runOllama("unrelated")
	w.fails(setup.Options{}, "qwen3:8b needs 50 MB")
	w.fails(onlySmallest, "100 B is free")
	if asked := w.asked("GET"); slices.ContainsFunc(asked, func(r string) bool { return strings.Contains(r, "resolve") || strings.Contains(r, ".zst") }) {
		t.Errorf("asked for %v", asked)
	}
}

func TestAnImportNeedsFourTimesItsDownload(t *testing.T) {
	w := newWorld(t)
	w.runOllama("unrelated") // so that its store exists
	room := 4 * uint64(len(weightsOf(smallestRepo)))
	w.machine.FreeDisk = func(string) (uint64, error) { return room, nil } // the small files tip it over
	w.fails(onlySmallest, "importing it needs")
	room += 4 << 10
	if _, _, err := w.try(t.Context(), w.config(), onlySmallest); err != nil {
		t.Error(err)
	}
}

func TestChangedFileIsNotImported(t *testing.T) {
	for _, name := range []string{"config.json", "model.safetensors"} {
		w := newWorld(t)
		w.runOllama()
		path := "/hub/" + smallestRepo + "/resolve/main/" + name
		w.publish(path, make([]byte, len(w.files[path])))
		w.fails(onlySmallest, name+" does not match its checksum")
	}
}

// interrupt cancels a setup once it has 1000 bytes of the weights, and returns their file.
func (w *world) interrupt() string {
	ctx, cancel := context.WithCancel(w.t.Context())
	defer cancel()
	weights := weightsOf(smallestRepo)
	part := filepath.Join(w.path("tandem/ollama/downloads"), sum(weights))
	w.intercept(func(out http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, ".safetensors") {
			return false
		}
		out.Write(weights[:1000])
		out.(http.Flusher).Flush()
		for data := []byte{}; len(data) < 1000 && ctx.Err() == nil; data, _ = os.ReadFile(part) {
			time.Sleep(time.Millisecond)
		}
		cancel()
		return true
	})
	if _, _, err := w.try(ctx, w.config(), onlySmallest); !errors.Is(err, context.Canceled) {
		w.t.Fatalf("got %v", err)
	}
	w.intercept(nil)
	w.asked("")
	return part
}

func TestInterruptedDownloadResumes(t *testing.T) {
	w := newWorld(t)
	w.runOllama()
	w.interrupt()
	w.run(onlySmallest, smallest)
	if asked := w.asked(".safetensors"); len(asked) != 1 || !strings.HasSuffix(asked[0], "bytes=1000-") {
		t.Errorf("asked for %v", asked)
	}
}

func TestResumingSurvivesADamagedPart(t *testing.T) {
	w := newWorld(t)
	w.runOllama()
	mustWrite(w.interrupt(), make([]byte, 1000), 0o600)
	contains(t, w.run(onlySmallest, smallest), "damaged")
}

func TestResumingSurvivesAServerWithoutRanges(t *testing.T) {
	w := newWorld(t)
	w.runOllama()
	w.interrupt()
	w.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		r.Header.Del("Range")
		return false
	})
	w.run(onlySmallest, smallest)
	if asked := w.asked(".safetensors"); len(asked) != 1 {
		t.Errorf("asked for %v", asked)
	}
}

func TestCutDownloadGoesOnByItself(t *testing.T) {
	w := newWorld(t)
	w.runOllama()
	w.intercept(func(out http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, ".safetensors") || r.Header.Get("Range") != "" {
			return false
		}
		out.Write(weightsOf(smallestRepo)[:1000])
		return true
	})
	w.run(onlySmallest, smallest)
}

func TestConfigNamesTheModels(t *testing.T) {
	w := newWorld(t)
	c := w.config()
	c.Endpoints = []pool.Endpoint{
		{URL: w.url, Kind: pool.Ollama, Planner: "mine:7b", Worker: "mine:7b", Coder: "coder"},
		{URL: w.remote, Kind: pool.GenieX, Worker: "theirs"},
		{URL: "http://" + freeAddress(t), Kind: pool.Ollama, Worker: "asleep", Optional: true},
	}
	ready, said, err := w.try(t.Context(), c, setup.Options{})
	if err != nil || len(ready) != 1 {
		t.Fatalf("got %v, %v\n%s", ready, err, said)
	}
	if asked := w.asked("/registry/"); !slices.Equal(asked, []string{"GET /registry/mine:7b", "GET /registry/coder"}) {
		t.Errorf("asked for %v", asked)
	}
	w.stop()
	setup.Locate(t.Context(), c, w.machine, setup.Progress{})
	if !answers(w.url) || len(c.Endpoints) != 3 {
		t.Errorf("the config's Ollama was not started again, or its endpoints changed: %v", c.Endpoints)
	}
}

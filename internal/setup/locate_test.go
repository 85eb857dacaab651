package setup_test

import (
	"os"
	"strings"
	"sync"
	"testing"

	"tandem/internal/setup"
	"tandem/pool"
)

func (w *world) locates(url string, want setup.Lineup) (said string) {
	w.t.Helper()
	var out strings.Builder
	c := w.config()
	setup.Locate(w.t.Context(), c, w.machine, setup.Progress{Out: &out})
	endpoint := pool.Endpoint{URL: url, Kind: pool.Ollama, Planner: want.Planner, Worker: want.Worker, Embedder: want.Embedder}
	if len(c.Endpoints) != 1 || c.Endpoints[0] != endpoint {
		w.t.Errorf("got %+v, want %+v\n%s", c.Endpoints, endpoint, &out)
	}
	return out.String()
}

func TestLocateWithNoOllamaIsSilentAndWritesNothing(t *testing.T) {
	w := newWorld(t)
	port := w.url[strings.LastIndex(w.url, ":"):]
	for _, host := range []string{w.url + "/", "127.0.0.1" + port, "0.0.0.0" + port, port, ` "[::]` + port + `"`} {
		w.setenv("OLLAMA_HOST=" + host)
		if said := w.locates(w.url, large); said != "" {
			t.Errorf("said %q", said)
		}
	}
	if left, _ := os.ReadDir(w.dir); len(left) > 0 {
		t.Errorf("wrote %v", left)
	}
}

func TestLocateTakesTheBestKnownModels(t *testing.T) {
	w := newWorld(t)
	fake := w.runOllama("smollm2:135m", "stranger:70b")
	w.locates(w.url, smallest)

	fake.add("qwen3:8b", object{"remote_host": "https://cloud.example"})
	fake.add("llama3.1:8b", object{"size": 100 << 30})
	fake.add("smollm2:1.7b", object{"digest": "same"})
	fake.add("smollm2:latest", object{"digest": "same"})
	fake.add("smollm2:360m", nil)
	fake.add("all-minilm", nil)
	w.locates(w.url, small)
}

func TestLocateKeepsWhatSetupChose(t *testing.T) {
	w := newWorld(t)
	fake := w.runOllama("qwen3:8b", "qwen3:1.7b", "all-minilm")
	w.run(onlySmallest, smallest)
	w.locates(w.url, smallest)

	if err := os.Remove(fake.store + "/manifests/smollm2%3A135m"); err != nil {
		t.Fatal(err)
	}
	contains(t, w.locates(w.url, setup.Lineup{Planner: "qwen3:8b"}), "smollm2:135m is gone", "tandem setup")
}

func TestLocateStartsThePrivateOllamaAgain(t *testing.T) {
	w := newWorld(t)
	w.run(setup.Options{}, large)
	private := w.url
	w.stop()
	w.setenv("OLLAMA_HOST=" + freeAddress(t))
	var commands sync.WaitGroup
	for range 3 {
		commands.Go(func() { w.locates(private, large) })
	}
	commands.Wait()
	if stopped := w.stop(); len(stopped) != 1 || answers(private) {
		t.Errorf("stopped %v; still answers: %v", stopped, answers(private))
	}

	w.runOllama("smollm2:135m")
	w.locates(w.url, smallest)
	if answers(private) {
		t.Error("the private Ollama was started although the user's own is running")
	}
}

func TestLocateSurvivesALostProgram(t *testing.T) {
	w := newWorld(t)
	w.run(setup.Options{}, large)
	w.stop()
	if err := os.RemoveAll(w.path("tandem/ollama/program")); err != nil {
		t.Fatal(err)
	}
	contains(t, w.locates(w.url, large), "cannot start Ollama", "tandem setup")
	w.run(setup.Options{}, large)
}

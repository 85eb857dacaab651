package setup_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"tandem/internal/setup"
)

var (
	large = setup.Lineup{Planner: "qwen3:8b", Worker: "qwen3:1.7b", Embedder: "all-minilm"}
	small = setup.Lineup{Planner: "smollm2:1.7b", Worker: "smollm2:360m", Embedder: "all-minilm"}
)

func TestBareMachineThenSecondRunThenStop(t *testing.T) {
	w := newWorld(t)
	w.setenv("TANDEM_TOKEN=s3cret", "OLLAMA_NUM_PARALLEL=2")
	contains(t, w.run(setup.Options{}, large), "private copy", "qwen3:8b (about 5.2 GB)", "Downloading qwen3:8b (50 MB)", "--stop")

	log, _ := os.ReadFile(w.path("tandem/ollama/ollama-" + w.url[strings.LastIndex(w.url, ":")+1:] + ".log"))
	contains(t, string(log), "OLLAMA_NO_CLOUD=1", "OLLAMA_NUM_PARALLEL=2", "OLLAMA_MODELS="+w.path("tandem/ollama/models"))
	if strings.Contains(string(log), "s3cret") || strings.Contains(string(log), "hub-token") {
		t.Error("a secret reached Ollama's environment")
	}

	w.asked("")
	w.run(setup.Options{}, large)
	if stopped := w.stop(); !slices.Equal(stopped, []string{w.url}) || answers(w.url) {
		t.Errorf("stopped %v; still answers: %v", stopped, answers(w.url))
	}
	if stopped := w.stop(); len(stopped) > 0 {
		t.Errorf("stopped %v twice", stopped)
	}
	w.run(setup.Options{}, large)
	if asked := w.asked(""); len(asked) > 0 {
		t.Errorf("later runs asked for %v", asked)
	}
}

func TestReleaseOfEachPlatform(t *testing.T) {
	for platform, archive := range map[string][2]string{
		"linux/arm64":   {"ollama-linux-arm64.tar.zst", "bin/ollama"},
		"darwin/arm64":  {"ollama-darwin.tgz", "ollama"},
		"windows/amd64": {"ollama-windows-amd64.zip", "ollama"},
	} {
		w := newWorld(t)
		w.machine.Platform = platform
		w.publishRelease(archive[0], archive[1])
		w.run(setup.Options{OllamaFrom: setup.Release}, large)
	}
}

func TestBadReleaseIsNotInstalled(t *testing.T) {
	w := newWorld(t)
	w.publish("/release/ollama-linux-amd64.tar.zst", []byte("something else"))
	w.fails(setup.Options{}, "does not match its checksum", "no micromamba, mamba or conda", "ollama.com/download")

	w.publishRelease("ollama-linux-amd64.tar.zst", "../escaped")
	w.fails(setup.Options{OllamaFrom: setup.Release}, "unpack")
	for _, name := range []string{"program", "escaped"} {
		if _, err := os.Stat(w.path("tandem/ollama/" + name)); err == nil {
			t.Errorf("%s was written", name)
		}
	}
}

func TestCondaStandsInForTheRelease(t *testing.T) {
	w := newWorld(t)
	w.addConda()
	w.block("/release/")
	w.fails(setup.Options{OllamaFrom: setup.Release}, "--ollama-from conda-forge")
	contains(t, w.run(setup.Options{}, large), "Trying conda-forge")
}

func TestChosenSourcesAreTheOnlyOnesAsked(t *testing.T) {
	w := newWorld(t)
	w.addConda()
	w.run(setup.Options{OllamaFrom: setup.Conda, ModelsFrom: setup.HuggingFace}, small)
	if asked := w.asked(" /re"); len(asked) > 0 {
		t.Errorf("asked for %v", asked)
	}
	if blobs, _ := os.ReadDir(w.path("tandem/ollama/models/blobs")); len(blobs) != 3 {
		t.Errorf("%d blobs are left for three models", len(blobs))
	}
}

func TestTheWindowsAppIsFoundBeforePathHasIt(t *testing.T) {
	w := newWorld(t)
	w.machine.Platform = "windows/arm64"
	w.setenv("LocalAppData=" + w.path("Local"))
	mustWrite(w.path("Local/Programs/Ollama/ollama.exe"), []byte("#!/bin/sh\necho 'the app ran'; exit 1"), 0o755)
	w.fails(setup.Options{}, "the app ran")
}

func TestInstalledOllamaIsStarted(t *testing.T) {
	w := newWorld(t)
	w.setenv("OLLAMA_MODELS=" + w.path("theirs"))
	mustWrite(w.path("bin/ollama"), []byte("#!/bin/sh\necho 'Error: no such library'; exit 1"), 0o755)
	w.fails(setup.Options{}, "ended as it started", "no such library", ".log")

	mustWrite(w.path("bin/ollama"), program(), 0o755)
	w.run(setup.Options{}, large)
	if asked := w.asked("/release/"); len(asked) > 0 {
		t.Errorf("asked for %v", asked)
	}

	w.stop()
	w.setenv("OLLAMA_MODELS=")
	if said := w.locates(w.url, large); strings.Contains(said, "gone") {
		t.Errorf("the models' folder was forgotten: %s", said)
	}
}

func TestImportLeavesTheUsersStoreAlone(t *testing.T) {
	w := newWorld(t)
	w.setenv("OLLAMA_MODELS=" + w.path("theirs"))
	w.run(onlySmallest, smallest)
	if _, err := os.Stat(w.path("theirs/blobs/sha256-" + sum(weightsOf(smallestRepo)))); err != nil {
		t.Error(err)
	}
}

func TestTakenPort(t *testing.T) {
	w := newWorld(t)
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	w.setenv("OLLAMA_HOST=" + other.URL)
	w.fails(setup.Options{}, "does not answer as Ollama", "OLLAMA_HOST")
}

func TestPrivateOllamaMovesOffATakenPort(t *testing.T) {
	w := newWorld(t)
	w.run(setup.Options{}, large)
	w.stop()
	taken, err := net.Listen("tcp", strings.TrimPrefix(w.url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	other := &httptest.Server{Listener: taken, Config: &http.Server{Handler: http.NotFoundHandler()}}
	other.Start()
	defer other.Close()
	w.setenv("OLLAMA_HOST=" + freeAddress(t))
	w.asked("")
	ready, said, err := w.try(t.Context(), w.config(), setup.Options{})
	if err != nil || ready[0].URL == w.url || len(w.asked("")) > 0 {
		t.Fatalf("got %v, %v; want another port and no download\n%s", ready, err, said)
	}
	w.locates(ready[0].URL, large)
}

func TestTwoSetupsAtOnceDownloadOnce(t *testing.T) {
	w := newWorld(t)
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			if _, said, err := w.try(t.Context(), w.config(), setup.Options{}); err != nil {
				t.Errorf("%v\n%s", err, said)
			}
		})
	}
	both.Wait()
	if asked := w.asked("GET"); len(asked) != 5 { // the checksums, the archive and three models
		t.Errorf("asked for %v", asked)
	}
}

func TestStopSparesAProcessThatReusedTheNumber(t *testing.T) {
	w := newWorld(t)
	w.run(setup.Options{}, large)
	w.stop()
	other := exec.Command("sh", "-c", "read line", "serve")
	stdin, _ := other.StdinPipe()
	if err := other.Start(); err != nil {
		t.Fatal(err)
	}
	port := w.url[strings.LastIndex(w.url, ":")+1:]
	mustWrite(w.path("tandem/ollama/ollama-"+port+".pid"), fmt.Appendf(nil, `{"pid":%d,"started_unix_ms":1}`, other.Process.Pid), 0o600)
	stopped := w.stop()
	stdin.Write([]byte("\n"))
	if err := other.Wait(); err != nil || len(stopped) > 0 {
		t.Errorf("stopped %v, and the other process ended with %v", stopped, err)
	}
}

func TestStateFromElsewhere(t *testing.T) {
	w := newWorld(t)
	w.runOllama()
	mustWrite(w.path("tandem/ollama/setup.json"), []byte(`{"format":2}`), 0o600)
	w.fails(setup.Options{}, "format 2", "upgrade")
	mustWrite(w.path("tandem/ollama/setup.json"), []byte(`{"form`), 0o600)
	contains(t, w.run(setup.Options{}, large), "damaged")
}

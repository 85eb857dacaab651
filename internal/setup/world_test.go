package setup_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"tandem/internal/config"
	"tandem/internal/setup"
	"tandem/pool"
)

// A world is a bare machine, and one server that plays the release, the registry and the hub.
type world struct {
	t       *testing.T
	dir     string
	url     string // where Ollama is expected
	npu     string // and GenieX
	remote  string
	machine setup.Machine

	mu       sync.Mutex
	files    map[string][]byte
	requests []string                                          // each with its Range header
	tamper   func(w http.ResponseWriter, r *http.Request) bool // true if it answered
}

func newWorld(t *testing.T) *world {
	if runtime.GOOS == "windows" {
		t.Skip("the fake programs are shell scripts")
	}
	w := &world{t: t, dir: t.TempDir(), files: map[string][]byte{}}
	server := httptest.NewServer(w)
	t.Cleanup(server.Close)
	w.remote, w.url, w.npu = server.URL, "http://"+freeAddress(t), "http://"+freeAddress(t)
	w.machine = setup.Machine{
		Env: config.Env{
			"HOME=" + w.dir, "XDG_DATA_HOME=" + w.dir, "PATH=" + w.path("bin"), "OLLAMA_HOST=" + w.url, "FAKE_REGISTRY=" + w.remote,
			"TANDEM_OLLAMA_RELEASE=" + w.remote + "/release", "HF_ENDPOINT=" + w.remote + "/hub/", "HF_TOKEN=hub-token",
			"GENIEX_HOST=" + strings.TrimPrefix(w.npu, "http://"),
		},
		Platform: "linux/amd64",
		Memory:   16 << 30,
		FreeDisk: func(string) (uint64, error) { return 1 << 40, nil },
	}
	w.publishRelease("ollama-linux-amd64.tar.zst", "bin/ollama")
	for _, size := range []string{"1.7B", "360M", "135M"} {
		w.publishRepo("HuggingFaceTB/SmolLM2-" + size + "-Instruct")
	}
	w.publishRepo("sentence-transformers/all-MiniLM-L6-v2")
	t.Cleanup(func() { w.stop() })
	return w
}

func freeAddress(t *testing.T) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return l.Addr().String()
}

func (w *world) path(name string) string { return filepath.Join(w.dir, name) }
func (w *world) setenv(entries ...string) {
	w.machine.Env = append(w.machine.Env, entries...)
}

func (w *world) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	w.requests = append(w.requests, strings.TrimSpace(r.Method+" "+r.URL.Path+" "+r.Header.Get("Range")))
	data, ok := w.files[r.URL.Path]
	tamper := w.tamper
	w.mu.Unlock()
	switch {
	case tamper != nil && tamper(out, r):
	case strings.HasPrefix(r.URL.Path, "/hub/") != (r.Header.Get("Authorization") == "Bearer hub-token"):
		out.WriteHeader(http.StatusUnauthorized)
	case strings.HasPrefix(r.URL.Path, "/registry/") && r.URL.Path != "/registry/no-such-model":
	case !ok:
		http.NotFound(out, r)
	default:
		http.ServeContent(out, r, "", time.Time{}, bytes.NewReader(data))
	}
}

func (w *world) intercept(tamper func(http.ResponseWriter, *http.Request) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tamper = tamper
}

// block drops the connections that ask for any of these paths.
func (w *world) block(prefixes ...string) {
	w.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(r.URL.Path, p) }) {
			panic(http.ErrAbortHandler)
		}
		return false
	})
}

// asked returns the requests since it was last called that contain the text.
func (w *world) asked(text string) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	all := w.requests
	w.requests = nil
	return slices.DeleteFunc(all, func(r string) bool { return !strings.Contains(r, text) })
}

func (w *world) publish(path string, data []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.files[path] = data
}

func weightsOf(repo string) []byte { return bytes.Repeat([]byte(repo), 2000) }

func (w *world) publishRepo(repo string) {
	var tree []object
	for _, name := range strings.Fields(`config.json 1_Pooling/config.json config_sentence_transformers.json modules.json vocab.json
		sentence_bert_config.json special_tokens_map.json tokenizer.json tokenizer_config.json generation_config.json model.safetensors`) {
		data := []byte(repo + name)
		if name == "tokenizer.json" {
			data = []byte("the same for every model")
		}
		entry := object{"type": "file", "path": name, "oid": fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data)))}
		if name == "model.safetensors" {
			data = weightsOf(repo)
			entry["lfs"] = object{"oid": sum(data)}
		}
		entry["size"] = len(data)
		tree = append(tree, entry)
		w.publish("/hub/"+repo+"/resolve/main/"+name, data)
	}
	listing, _ := json.Marshal(tree)
	w.publish("/hub/api/models/"+repo+"/tree/main", listing)
}

// program is an ollama that hands over to TestMain.
func program() []byte {
	self, _ := os.Executable()
	return fmt.Appendf(nil, "#!/bin/sh\nexec '%s' \"$@\"\n", self)
}

func (w *world) publishRelease(name, programPath string) {
	var archive bytes.Buffer
	if strings.HasSuffix(name, ".zip") {
		z := zip.NewWriter(&archive)
		header := &zip.FileHeader{Name: programPath}
		header.SetMode(0o755)
		entry, _ := z.CreateHeader(header)
		entry.Write(program())
		z.Close()
	} else {
		var packed io.WriteCloser = gzip.NewWriter(&archive)
		if strings.HasSuffix(name, ".zst") {
			packed, _ = zstd.NewWriter(&archive, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<16))
		}
		files := tar.NewWriter(packed)
		_ = files.WriteHeader(&tar.Header{Name: programPath, Mode: 0o755, Size: int64(len(program()))})
		files.Write(program())
		_ = files.WriteHeader(&tar.Header{Name: "lib/ollama/libggml.so", Typeflag: tar.TypeSymlink, Linkname: "libggml.so.0"})
		files.Close()
		packed.Close()
	}
	w.publish("/release/"+name, archive.Bytes())
	w.publish("/release/sha256sum.txt", fmt.Appendf(nil, "%s  ./install.sh\n%s  ./%s\n", sum(nil), sum(archive.Bytes()), name))
}

// addConda puts a micromamba on PATH that knows one command.
func (w *world) addConda() {
	mustWrite(w.path("conda-ollama"), program(), 0o755)
	mustWrite(w.path("bin/micromamba"), []byte(`#!/bin/sh
PATH=/usr/bin:/bin
[ "$*" = "create --yes --prefix $4 --override-channels -c conda-forge ollama=*=cpu*" ] || { echo "bad arguments"; exit 1; }
mkdir -p "$4/bin" "$CONDA_PKGS_DIRS" && cp "$HOME/conda-ollama" "$4/bin/ollama"
`), 0o755)
}

// runOllama gives the world an Ollama that is already running, with these models.
func (w *world) runOllama(models ...string) fakeOllama {
	fake := fakeOllama{store: w.path(".ollama/models"), registry: w.remote}
	for _, name := range models {
		fake.add(name, nil)
	}
	server := httptest.NewServer(fake.routes())
	w.t.Cleanup(server.Close)
	w.url = server.URL
	w.setenv("OLLAMA_HOST=" + w.url)
	return fake
}

func (w *world) config() *config.Config { return &config.Config{Data: w.path("data")} }

func (w *world) try(ctx context.Context, c *config.Config, o setup.Options) (ready []setup.Ready, said string, err error) {
	var out strings.Builder
	ready, err = setup.Run(ctx, c, w.machine, o, setup.Progress{Out: &out})
	return ready, out.String(), err
}

// run expects a setup with no config to end with these models, and returns what it said.
func (w *world) run(o setup.Options, want setup.Lineup) string {
	w.t.Helper()
	ready, said, err := w.try(w.t.Context(), w.config(), o)
	if err != nil || len(ready) != 1 || ready[0] != (setup.Ready{Kind: pool.Ollama, URL: w.url, Version: "0.24.0", Lineup: want}) {
		w.t.Fatalf("got %+v, %v; want %+v at %s\n%s", ready, err, want, w.url, said)
	}
	if _, err := os.Stat(w.path("tandem/ollama/downloads")); err == nil {
		w.t.Error("the downloads were kept")
	}
	return said
}

func (w *world) fails(o setup.Options, want ...string) {
	w.t.Helper()
	_, said, err := w.try(w.t.Context(), w.config(), o)
	if err == nil {
		w.t.Fatalf("setup succeeded:\n%s", said)
	}
	contains(w.t, err.Error(), want...)
}

func (w *world) stop() (urls []string) {
	w.t.Helper()
	stopped, err := setup.Stop(context.Background(), w.config(), w.machine)
	if err != nil {
		w.t.Error(err)
	}
	for _, s := range stopped {
		urls = append(urls, s.URL)
	}
	return urls
}

func answers(url string) bool {
	resp, err := http.Get(url + "/api/version")
	return err == nil && resp.Body.Close() == nil
}

func contains(t *testing.T, text string, want ...string) {
	t.Helper()
	for _, part := range want {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

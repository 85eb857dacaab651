package setup_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestMain lets the test binary play `ollama serve` and `geniex`.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "geniex" {
		os.Exit(playGenieX(os.Args[2:]))
	}
	if len(os.Args) == 2 && os.Args[1] == "serve" {
		fake := fakeOllama{store: os.Getenv("OLLAMA_MODELS"), registry: os.Getenv("FAKE_REGISTRY")}
		fmt.Println(strings.Join(os.Environ(), "\n"))
		fmt.Println(http.ListenAndServe(os.Getenv("OLLAMA_HOST"), fake.routes()))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// A fakeOllama manages models as Ollama does, in a folder of the same layout. They know nothing.
type fakeOllama struct{ store, registry string }

type object = map[string]any

func sum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (f fakeOllama) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/version", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, `{"version":"0.24.0"}`) })
	mux.HandleFunc("GET /api/tags", f.tags)
	mux.HandleFunc("POST /api/show", func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, `{"model_info":{"general.architecture":"llama","llama.context_length":8192}}`)
	})
	mux.HandleFunc("POST /api/chat", func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, `{"message":{"role":"assistant","content":"I cannot say."},"done":true,"done_reason":"stop"}`+"\n")
	})
	mux.HandleFunc("POST /api/pull", f.pull)
	mux.HandleFunc("POST /api/create", f.create)
	mux.HandleFunc("HEAD /api/blobs/{digest}", func(w http.ResponseWriter, r *http.Request) {
		if _, err := os.Stat(f.blob(r.PathValue("digest"))); err != nil {
			w.WriteHeader(http.StatusNotFound)
		}
	})
	mux.HandleFunc("POST /api/blobs/{digest}", func(w http.ResponseWriter, r *http.Request) {
		if _, err := os.Stat(f.blob(r.PathValue("digest"))); err == nil {
			panic(http.ErrAbortHandler) // Ollama answers without reading, which cuts a long upload
		}
		if data, _ := io.ReadAll(r.Body); f.addBlob(data) != r.PathValue("digest") {
			http.Error(w, `{"error":"digest mismatch"}`, http.StatusBadRequest)
			return
		}
		w.WriteHeader(http.StatusCreated)
	})
	return mux
}

func (f fakeOllama) blob(digest string) string {
	return filepath.Join(f.store, "blobs", strings.Replace(digest, ":", "-", 1))
}

func mustWrite(path string, data []byte, mode os.FileMode) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		panic(err)
	}
	if err := os.WriteFile(path, data, mode); err != nil {
		panic(err)
	}
}

func (f fakeOllama) addBlob(data []byte) string {
	digest := "sha256:" + sum(data)
	mustWrite(f.blob(digest), data, 0o600)
	return digest
}

func (f fakeOllama) add(name string, extra object) {
	if !strings.Contains(name, ":") {
		name += ":latest"
	}
	manifest := object{"name": name, "digest": f.addBlob([]byte(name)), "size": 1000}
	for key, value := range extra {
		manifest[key] = value
	}
	data, _ := json.Marshal(manifest)
	mustWrite(filepath.Join(f.store, "manifests", url.QueryEscape(name)), data, 0o600)
}

func (f fakeOllama) tags(w http.ResponseWriter, _ *http.Request) {
	models := []json.RawMessage{}
	paths, _ := filepath.Glob(filepath.Join(f.store, "manifests", "*"))
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		models = append(models, data)
	}
	json.NewEncoder(w).Encode(object{"models": models})
}

func (f fakeOllama) pull(w http.ResponseWriter, r *http.Request) {
	var req struct{ Model string }
	_ = json.NewDecoder(r.Body).Decode(&req)
	out := json.NewEncoder(w)
	out.Encode(object{"status": "pulling manifest"})
	resp, err := http.Get(f.registry + "/registry/" + req.Model)
	if err != nil {
		out.Encode(object{"error": "pull model manifest: " + err.Error()})
		return
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusNotFound {
		out.Encode(object{"error": "pull model manifest: file does not exist"})
		return
	}
	out.Encode(object{"status": "pulling layer", "digest": "sha256:a", "total": 50_000_000})
	out.Encode(object{"status": "pulling layer", "digest": "sha256:a", "total": 50_000_000, "completed": 1000})
	switch req.Model {
	case "flaky":
		out.Encode(object{"error": "max retries exceeded: connection reset by peer"})
	case "cut":
	default:
		f.add(req.Model, nil)
		out.Encode(object{"status": "success"})
	}
}

func (f fakeOllama) create(w http.ResponseWriter, r *http.Request) {
	var req struct {
		Model, Quantize, Template string
		Files                     map[string]string
		Parameters                struct{ Stop []string }
	}
	_ = json.NewDecoder(r.Body).Decode(&req)
	out := json.NewEncoder(w)
	for _, digest := range req.Files {
		if _, err := os.Stat(f.blob(digest)); err != nil {
			out.Encode(object{"error": err.Error(), "status": http.StatusBadRequest})
			return
		}
	}
	embeds := req.Files["1_Pooling/config.json"] != ""
	chats := req.Quantize == "q8_0" && strings.Contains(req.Template, "<|im_start|>") && len(req.Parameters.Stop) == 1
	if req.Files["model.safetensors"] == "" || embeds == chats {
		out.Encode(object{"error": "unknown architecture"})
		return
	}
	f.addBlob([]byte("unquantised " + req.Model))
	f.add(req.Model, nil)
	out.Encode(object{"status": "success"})
}

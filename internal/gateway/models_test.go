package gateway_test

import (
	"net/http"
	"testing"

	"tandem/internal/fakemodel"
)

func TestModelLists(t *testing.T) {
	const names = `["tandem","worker","embedder","small","mini"]`
	for _, kind := range []string{"ollama", "openai"} {
		within(t, kind, kind, func(r *rig) {
			r.ok(r.get("/v1/models"), "object", "list", "data.#.id", names)
			r.ok(r.get("/v1/models/small"), "id", "small", "object", "model")
			tags := r.get("/api/tags")
			r.ok(tags, "models.#.model", names)
			for _, digest := range tags.Get("models.#.digest").Array() {
				if len(digest.Str) < 12 {
					r.Errorf("the ollama command would panic on the digest %q", digest.Str)
				}
			}
			r.ok(r.post("/api/show", `{"name":"tandem:latest"}`), `model_info.tandem\.context_length`, "4096", "capabilities", `["completion"]`)
			r.refused(r.post("/api/show", `{"model":"huge"}`), http.StatusNotFound, "use one of tandem, worker")
			r.refused(r.post("/api/pull", `{"model":"huge"}`), http.StatusNotImplemented, "tandem reload")
			r.ok(r.get("/api/version"), "version", "0.24.0")
		})
	}
}

func TestEmbeddings(t *testing.T) {
	for _, kind := range []string{"ollama", "llamacpp"} {
		within(t, kind, kind, func(r *rig) {
			r.endpoint.Change(func(c *fakemodel.Config) {
				c.Embed = func(text string) []float32 { return map[string][]float32{"a": {1, 0}, "b": {0, -1}}[text] }
			})
			r.ok(r.post("/v1/embeddings", `{"model":"embedder","input":["a","b"]}`), "model", "mini", "data.#.embedding", "[[1,0],[0,-1]]", "data.1.index", "1")
			r.ok(r.post("/v1/embeddings", `{"model":"mini","input":"a","encoding_format":"base64"}`), "data.0.embedding", "AACAPwAAAAA=")
			r.ok(r.post("/api/embed", `{"model":"mini","input":"b"}`), "embeddings", "[[0,-1]]")
			r.ok(r.post("/api/embed", `{"model":"mini","input":""}`), "embeddings", "[]")
			r.ok(r.post("/api/embeddings", `{"model":"mini","prompt":"a"}`), "embedding", "[1,0]")

			r.refused(r.post("/v1/embeddings", `{"model":"mini","input":[[1,2]]}`), http.StatusBadRequest, "token ids")
			r.refused(r.post("/v1/embeddings", `{"model":"mini","input":[]}`), http.StatusBadRequest, "empty")
			r.refused(r.post("/api/embed", `{"model":"tandem","input":"a"}`), http.StatusBadRequest, "embedder")
			r.refused(r.post("/api/embed", `{"model":"huge","input":"a"}`), http.StatusNotFound, "huge")
		})
	}
}

package workers_test

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"tandem/pool"
	"tandem/workers"
)

func TestEmbeddingsOnDisk(t *testing.T) {
	dir := t.TempDir()
	var first [][]float64
	want := func(digest string, embedded int, when string) {
		t.Helper()
		count := -1 // for the query
		embedder := func(_ context.Context, req pool.EmbedRequest) (pool.Embeddings, error) {
			got := pool.Embeddings{Usage: pool.Usage{Model: "m", Digest: digest}}
			for _, text := range req.Texts {
				got.Vectors, count = append(got.Vectors, []float32{1, float32(len(text))}), count+1
			}
			return got, nil
		}
		scores, err := (&workers.VectorCache{Dir: dir}).Compare(t.Context(), embedder, []string{"q"}, []string{"a", "bb", "ccc"})
		if first == nil {
			first = scores
		}
		if err != nil || count != embedded || !reflect.DeepEqual(scores, first) {
			t.Errorf("%s: embedded %d, want %d; scores %v, %v", when, count, embedded, scores, err)
		}
	}
	want("one", 3, "at first")
	want("one", 0, "again")
	for name, damage := range map[string]func([]byte) []byte{
		"cut short": func(data []byte) []byte { return data[:len(data)-3] },
		"altered":   func(data []byte) []byte { data[38]++; return data },
		"too wide":  func(data []byte) []byte { data[35] = 0xff; return data },
	} {
		files, _ := filepath.Glob(filepath.Join(dir, "*"))
		data, err := os.ReadFile(files[0])
		if err != nil || os.WriteFile(files[0], damage(data), 0o600) != nil {
			t.Fatal(err)
		}
		want("one", 3, name)
		want("one", 0, "after "+name)
	}
	want("two", 3, "with other weights")
	want("", 3, "with no digest")
	want("", 3, "with no digest again")
}

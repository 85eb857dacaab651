package workers_test

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"tandem/pool"
	"tandem/workers"
)

// compareFrom scores three texts with the cache in dir, and counts those that had to be embedded.
func compareFrom(ctx context.Context, dir, digest string) (scores [][]float64, count int, err error) {
	count = -1 // for the query
	embedder := func(_ context.Context, req pool.EmbedRequest) (pool.Embeddings, error) {
		got := pool.Embeddings{Usage: pool.Usage{Model: "m", Digest: digest}}
		for _, text := range req.Texts {
			got.Vectors, count = append(got.Vectors, []float32{1, float32(len(text))}), count+1
		}
		return got, nil
	}
	scores, err = (&workers.VectorCache{Dir: dir}).Compare(ctx, embedder, []string{"q"}, []string{"a", "bb", "ccc"})
	return scores, count, err
}

func FuzzDamageOnDiskChangesNoScore(f *testing.F) {
	f.Add(uint8(33), uint8(1), []byte{0xff})
	f.Add(uint8(48), uint8(48), []byte{})
	f.Fuzz(func(t *testing.T, at, cut uint8, inserted []byte) {
		dir := t.TempDir()
		want, _, _ := compareFrom(t.Context(), dir, "one")
		files, _ := filepath.Glob(filepath.Join(dir, "*"))
		data, err := os.ReadFile(files[0])
		start := int(at) % len(data)
		if err != nil || os.WriteFile(files[0], slices.Replace(data, start, min(start+int(cut), len(data)), inserted...), 0o600) != nil {
			t.Fatal(err)
		}
		if got, _, err := compareFrom(t.Context(), dir, "one"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	})
}

func TestEmbeddingsOnDisk(t *testing.T) {
	dir := t.TempDir()
	var first [][]float64
	want := func(digest string, embedded int, when string) {
		t.Helper()
		scores, count, err := compareFrom(t.Context(), dir, digest)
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

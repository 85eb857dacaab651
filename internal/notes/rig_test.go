package notes_test

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"tandem/internal/notes"
)

// An embedder puts texts as close as the words that they share. To it, a lorry is a truck.
type embedder struct {
	name  string
	width int
	fail  func(texts []string) error

	mu    sync.Mutex
	texts []string
}

func (e *embedder) Model(context.Context) (string, error) { return e.name, nil }

func (e *embedder) Embed(_ context.Context, _ string, texts []string) (vectors [][]float32, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.fail != nil {
		if err := e.fail(texts); err != nil {
			return nil, err
		}
	}
	e.texts = append(e.texts, texts...)
	for _, text := range texts {
		vectors = append(vectors, wordVector(strings.ReplaceAll(text, "lorry", "truck"), e.width))
	}
	return vectors, nil
}

func wordVector(text string, width int) []float32 {
	vector, length := make([]float32, width), 0.0
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		hash := fnv.New64a()
		hash.Write([]byte(strings.Trim(word, ".?#")))
		state := hash.Sum64()
		for range width / 8 {
			state = state*6364136223846793005 + 1442695040888963407
			vector[state>>33%uint64(width)] += float32(state>>32&1)*2 - 1
		}
	}
	for _, x := range vector {
		length += float64(x * x)
	}
	for i := range vector {
		vector[i] /= float32(math.Sqrt(max(length, 1)))
	}
	return vector
}

var errDown = errors.New("connection refused")

// A rig is one folder of notes with its data folder.
type rig struct {
	testing.TB
	*notes.Vault
	config   notes.Config
	top      string
	embedder *embedder
}

// newRig takes each file's name and then its text.
func newRig(t testing.TB, files ...string) *rig {
	r := &rig{TB: t, top: t.TempDir(), embedder: &embedder{name: "small", width: 128}}
	r.config = notes.Config{Dir: t.TempDir(), Folders: []notes.Folder{{Path: r.top}}, Embedder: r.embedder}
	r.write(files...)
	r.Vault = r.another()
	return r
}

// another is the vault as a new process has it.
func (r *rig) another() *notes.Vault {
	v := notes.New(r.config)
	r.Cleanup(v.Close)
	return v
}

func (r *rig) path(name string) string { return filepath.Join(r.top, name) }

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) write(files ...string) {
	r.Helper()
	for file := range slices.Chunk(files, 2) {
		r.must(os.MkdirAll(filepath.Dir(r.path(file[0])), 0o700))
		r.must(os.WriteFile(r.path(file[0]), []byte(file[1]), 0o600))
	}
}

func (r *rig) update() notes.Report {
	r.Helper()
	report, err := r.Update(r.Context())
	r.must(err)
	return report
}

// finds checks the first hit, as "path (place)" or only its beginning, or that there is none.
func (r *rig) finds(query, want string) notes.Results {
	r.Helper()
	results, err := r.Search(r.Context(), query, 3)
	r.must(err)
	got := ""
	if len(results.Hits) > 0 {
		got = fmt.Sprintf("%s (%s)", results.Hits[0].Name, results.Hits[0].Where())
	}
	if !strings.HasPrefix(got, want) || want == "" && got != "" {
		r.Errorf("%q finds %q, want %q; notices: %q", query, got, want, results.Notices)
	}
	return results
}

func (r *rig) says(lines []string, wants ...string) {
	r.Helper()
	for _, want := range wants {
		if !strings.Contains(strings.Join(lines, "\n"), want) {
			r.Errorf("%q is not among %q", want, lines)
		}
	}
}

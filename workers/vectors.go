package workers

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"tandem/pool"
)

const (
	// A generation of 384-wide vectors takes 15 MB, and two are kept.
	vectorsPerGeneration = 10_000

	// Texts are sent in batches, so that other tasks get a turn and finished ones outlast a failure.
	textsPerCall = 64
)

// A VectorCache keeps the embeddings of candidates that many texts are compared with, such as
// labels and skills' examples. The zero value is ready, and it may be used concurrently.
type VectorCache struct {
	// Dir, if set before the first use, is a folder that keeps the embeddings for later processes.
	// Those of a model with no digest stay in memory, since its name may come to mean other weights.
	Dir string

	mu           sync.Mutex
	young, older map[vectorKey]Vector
	loaded       sync.Map // a *sync.Once for each file of Dir
}

type vectorKey struct {
	model, digest string
	text          [sha256.Size]byte
}

// Compare returns the similarity of each text to each candidate, by text and then by candidate.
// It holds no lock while it calls the model, so no task waits on another's deadline.
func (c *VectorCache) Compare(ctx context.Context, embedder Embedder, texts, candidates []string) ([][]float64, error) {
	queries, by, err := Embed(ctx, embedder, texts...)
	if err != nil {
		return nil, err
	}
	known, err := c.embed(ctx, embedder, by, candidates)
	if err != nil {
		return nil, err
	}
	scores := make([][]float64, len(texts))
	for i, query := range queries {
		scores[i] = make([]float64, len(candidates))
		for j, vector := range known {
			scores[i][j] = query.Similarity(vector)
		}
	}
	return scores, nil
}

// embed returns the vectors that one model gives to the texts.
func (c *VectorCache) embed(ctx context.Context, embedder Embedder, model pool.Usage, texts []string) ([]Vector, error) {
	file := c.open(model)
	keys, vectors := make([]vectorKey, len(texts)), make([]Vector, len(texts))
	var missing []int
	for i, text := range texts {
		keys[i] = vectorKey{model.Model, model.Digest, sha256.Sum256([]byte(text))}
		if vectors[i] = c.get(keys[i]); vectors[i] == nil {
			missing = append(missing, i)
		}
	}
	for batch := range slices.Chunk(missing, textsPerCall) {
		asked := make([]string, len(batch))
		for n, i := range batch {
			asked[n] = texts[i]
		}
		got, by, err := Embed(ctx, embedder, asked...)
		if err != nil {
			return nil, err
		}
		if by.Model != model.Model || by.Digest != model.Digest {
			return nil, fmt.Errorf("%w: the texts to compare were embedded by different models", pool.ErrBadOutput)
		}
		records := make([]vectorRecord, len(batch))
		for n, i := range batch {
			vectors[i], records[n] = got[n], vectorRecord{keys[i].text, got[n]}
			c.put(keys[i], got[n])
		}
		file.append(records)
	}
	return vectors, nil
}

// open returns the model's file, and the first time takes in what it holds.
func (c *VectorCache) open(model pool.Usage) vectorFile {
	file := vectorFileOf(c.Dir, model)
	once, _ := c.loaded.LoadOrStore(file, new(sync.Once))
	once.(*sync.Once).Do(func() {
		for _, record := range file.read() {
			c.put(vectorKey{model.Model, model.Digest, record.text}, record.vector)
		}
	})
	return file
}

func (c *VectorCache) get(key vectorKey) Vector {
	c.mu.Lock()
	vector, aged := c.young[key], c.older[key]
	c.mu.Unlock()
	if vector == nil && aged != nil {
		c.put(key, aged)
		return aged
	}
	return vector
}

func (c *VectorCache) put(key vectorKey, vector Vector) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.young == nil || len(c.young) >= vectorsPerGeneration {
		c.young, c.older = map[vectorKey]Vector{}, c.young
	}
	c.young[key] = vector
}

package workers

import (
	"context"
	"fmt"
	"math"

	"tandem/pool"
)

// An Embedder answers one request for embeddings. It chooses the target.
type Embedder func(ctx context.Context, req pool.EmbedRequest) (pool.Embeddings, error)

// A Vector is an embedding of length one, or all zeros.
type Vector []float32

// Embed returns one vector a text, and who made them.
func Embed(ctx context.Context, embedder Embedder, texts ...string) ([]Vector, pool.Usage, error) {
	got, err := embedder(ctx, pool.EmbedRequest{Texts: texts})
	if err != nil {
		return nil, pool.Usage{}, err
	}
	if len(got.Vectors) != len(texts) {
		return nil, pool.Usage{}, fmt.Errorf("%w: %d vectors for %d texts", pool.ErrBadOutput, len(got.Vectors), len(texts))
	}
	vectors := make([]Vector, len(texts))
	for i, v := range got.Vectors {
		if length := math.Sqrt(Vector(v).Similarity(v)); length > 0 {
			for j := range v {
				v[j] /= float32(length)
			}
		}
		vectors[i] = v
	}
	return vectors, got.Usage, nil
}

// Similarity is the cosine of two vectors. Those of different sizes have nothing in common.
func (v Vector) Similarity(other Vector) float64 {
	if len(v) != len(other) {
		return 0
	}
	sum := 0.0
	for i := range v {
		sum += float64(v[i]) * float64(other[i])
	}
	return sum
}

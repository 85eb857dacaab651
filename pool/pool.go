// Package pool lends the slots of model servers to calls.
package pool

import "context"

// A Pool is safe for concurrent use.
type Pool struct{}

// New checks the config and starts health checks. It does not wait for them.
func New(cfg Config) (*Pool, error) { return &Pool{}, nil }

// Validate reports the first thing wrong with the endpoint, naming the config key.
func (e Endpoint) Validate() error { return nil }

// Close ends every call with ErrClosed and waits for the pool's goroutines.
func (p *Pool) Close() {}

// Reload replaces the endpoints. A removed one finishes its calls; on an error nothing changes.
func (p *Pool) Reload(endpoints []Endpoint) error { return ErrClosed }

// Chat returns a whole reply. It may fail over at any point.
func (p *Pool) Chat(ctx context.Context, req Request) (Reply, error) { return Reply{}, ErrClosed }

// Stream is Chat that also hands each piece to emit, on the caller's goroutine.
func (p *Pool) Stream(ctx context.Context, req Request, emit func(Delta) error) (Reply, error) {
	return Reply{}, ErrClosed
}

// Embed returns a vector for each text.
func (p *Pool) Embed(ctx context.Context, req EmbedRequest) (Embeddings, error) {
	return Embeddings{}, ErrClosed
}

// Warm returns once some endpoint has the target's model loaded.
func (p *Pool) Warm(ctx context.Context, target Target) error { return ErrClosed }

// Models lists the configured models, one entry for each name and tier, in the config's order.
func (p *Pool) Models(ctx context.Context) []Model { return nil }

// Stats returns a snapshot.
func (p *Pool) Stats() Stats { return Stats{} }

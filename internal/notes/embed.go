package notes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	// Passages are sent in small batches, so that tasks get their turn at the endpoint.
	passagesPerCall = 16

	// Sketches are redrawn after so many calls. A search draws for itself those that are out of date.
	callsPerRedraw = 64

	// A passage that the embedder refuses is halved, down to this.
	shortestTried = 100
)

// An Embedder turns texts into vectors.
type Embedder interface {
	// Model names the weights that would answer now. With none configured it returns ErrNoEmbedder.
	Model(ctx context.Context) (string, error)

	// Embed returns a vector of length one for each text, from that model and no other.
	Embed(ctx context.Context, model string, texts []string) ([][]float32, error)
}

// Errors of an Embedder that a vault acts on.
var (
	ErrNoEmbedder = errors.New("no embedder is configured")
	ErrRefused    = errors.New("the embedder refused the text") // wrap it where other texts may succeed
)

func (v *Vault) model(ctx context.Context) (string, error) {
	if v.config.Embedder == nil {
		return "", ErrNoEmbedder
	}
	return v.config.Embedder.Model(ctx)
}

func keywordsOnly(cause error) string {
	if errors.Is(cause, ErrNoEmbedder) {
		return "no embedder is configured, so the notes are searched by keyword alone"
	}
	return fmt.Sprintf("the embedder failed, so the notes are searched by keyword alone until it is back: %v", cause)
}

// adopt makes the index that of the model, and drops another's embeddings. A width of zero is not known yet.
func (v *Vault) adopt(ctx context.Context, db *database, model string, width int) error {
	fits := func(facts map[string]string) bool {
		return facts[factEmbedder] == model && (width == 0 || facts[factWidth] == strconv.Itoa(width))
	}
	facts, err := readFacts(ctx, db)
	if err != nil || fits(facts) {
		return err
	}
	return db.change(ctx, func(b *batch) {
		if facts, b.err = readFacts(b.ctx, b.tx); b.err != nil || fits(facts) { // another process got here first
			return
		}
		if facts[factWidth] != "" {
			v.remark("the embedder has changed from %s to %s, so the notes are embedded again", facts[factEmbedder], model)
			b.run(`DELETE FROM vectors`)
			b.run(`DELETE FROM blocks`)
			b.run(`UPDATE chunks SET embedded = 0 WHERE heading != '' OR text != ''`)
		}
		b.setFact(factEmbedder, model)
		if b.setFact(factWidth, ""); width > 0 {
			b.setFact(factWidth, width)
		}
	})
}

func countPending(ctx context.Context, q querier) (n int, err error) {
	err = each(ctx, q, `SELECT count(*) FROM chunks WHERE NOT embedded`, nil, []any{&n}, func() {})
	return n, err
}

// embedPending embeds the passages that have no vector. An embedder's failure ends it with a notice.
func (v *Vault) embedPending(ctx context.Context) (report Report, err error) {
	defer v.progress.Store(nil)
	err = v.withIndex(ctx, func(db *database) (err error) {
		model, failure := v.model(ctx)
		if report = (Report{Embedder: model}); failure == nil {
			if failure, err = v.embedAll(ctx, db, &report); err != nil {
				return err
			}
		}
		if failure != nil {
			report.Notices = append(report.Notices, keywordsOnly(failure))
		}
		report.Pending, err = countPending(ctx, db)
		return err
	})
	return report, err
}

func (v *Vault) embedAll(ctx context.Context, db *database, report *Report) (failure, err error) {
	unlock, err := v.lock(ctx, "embed", func() { v.advance(waitingForAnother, 0, 0) })
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := v.adopt(ctx, db, report.Embedder, 0); err != nil {
		return nil, err
	}
	total, err := countPending(ctx, db)
	if err != nil || total == 0 {
		return nil, err
	}
	for calls := 1; ; calls++ {
		v.advance("embedding passages", report.Embedded, max(total, report.Embedded))
		keys, texts, err := nextPending(ctx, db)
		if err != nil {
			return nil, err
		}
		var vectors [][]float32
		if len(keys) > 0 {
			vectors, failure = v.embedEach(ctx, report, texts)
		}
		if len(keys) == 0 || failure != nil {
			return failure, db.change(ctx, (*batch).redrawSketches)
		}
		if err := v.storeVectors(ctx, db, report.Embedder, keys, vectors, calls%callsPerRedraw == 0); err != nil {
			return nil, err
		}
		report.Embedded += len(keys)
	}
}

// nextPending takes the latest first, so that an edit does not wait behind a first index.
func nextPending(ctx context.Context, db *database) (keys []int64, texts []string, err error) {
	var key int64
	var c chunk
	err = each(ctx, db, `SELECT key, heading, text FROM chunks WHERE NOT embedded ORDER BY id DESC LIMIT ?`,
		[]any{passagesPerCall}, []any{&key, &c.heading, &c.text}, func() {
			if !slices.Contains(keys, key) {
				keys, texts = append(keys, key), append(texts, c.meaning())
			}
		})
	return keys, texts, err
}

// embedEach does not let one text hold up all the others. One that cannot be embedded gets no vector.
func (v *Vault) embedEach(ctx context.Context, report *Report, texts []string) ([][]float32, error) {
	embed := func(texts ...string) ([][]float32, error) {
		return v.config.Embedder.Embed(ctx, report.Embedder, texts)
	}
	vectors, err := embed(texts...)
	if !errors.Is(err, ErrRefused) {
		return vectors, err
	}
	if _, err := embed("note"); err != nil { // it refuses everything
		return nil, err
	}
	vectors = make([][]float32, len(texts))
	for i, text := range texts {
		one, err := embed(text)
		for errors.Is(err, ErrRefused) && len(text) > shortestTried {
			text = strings.ToValidUTF8(text[:len(text)/2], "")
			one, err = embed(text)
		}
		switch {
		case errors.Is(err, ErrRefused):
			report.Notices = append(report.Notices, fmt.Sprintf("the passage that begins %.40q is found by keyword alone: %v", text, err))
		case err != nil:
			return nil, err
		default:
			vectors[i] = one[0]
		}
	}
	return vectors, nil
}

func (v *Vault) storeVectors(ctx context.Context, db *database, model string, keys []int64, vectors [][]float32, redraw bool) error {
	width := 0
	for _, vector := range vectors {
		width = max(width, len(vector))
	}
	if err := v.adopt(ctx, db, model, width); err != nil {
		return err
	}
	return db.change(ctx, func(b *batch) {
		var facts map[string]string
		if facts, b.err = readFacts(b.ctx, b.tx); facts[factEmbedder] != model { // a search has adopted another just now
			return
		}
		for i, key := range keys {
			b.run(`INSERT OR REPLACE INTO vectors SELECT ?1, ?2 WHERE EXISTS (SELECT 1 FROM chunks WHERE key = ?1)`, key, []byte(pack(vectors[i])))
			b.run(`UPDATE chunks SET embedded = 1 WHERE key = ?`, key)
		}
		if redraw {
			b.redrawSketches()
		}
	})
}

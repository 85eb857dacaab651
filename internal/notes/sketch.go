package notes

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// Reading every vector would take a search longer than all its other work. So each block of chunks
// has a sketch, with one bit for each dimension of each vector, and only the nearest by those are read.
const blockBits = 9

// A packedVector is a float32 scale, then a signed byte for each dimension.
type packedVector []byte

const scaleBytes = 4

func pack(vector []float32) packedVector {
	var largest float32
	for _, x := range vector {
		largest = max(largest, x, -x)
	}
	scale := cmp.Or(largest, 1) / math.MaxInt8
	p := appendFloats(nil, scale)
	for _, x := range vector {
		p = append(p, byte(int8(math.Round(float64(x/scale)))))
	}
	return p
}

func (p packedVector) width() int { return len(p) - scaleBytes }

func (p packedVector) cosine(query []float32) float64 {
	var sum float32
	for j, x := range p[scaleBytes:] {
		sum += query[j] * float32(int8(x))
	}
	return float64(sum * floatAt(p, 0))
}

func appendFloats(data []byte, values ...float32) []byte {
	for _, x := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(x))
	}
	return data
}

func floatAt(data []byte, i int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
}

// A sketch has each dimension's mean and mean deviation, then each chunk's place in the block in two
// bytes, and then for every eight dimensions a byte a chunk, whose bits say where it is above the mean.
// Taking the mean out matters for the embedders whose vectors all point much the same way.
type sketch []byte

func drawSketch(ctx context.Context, q querier, block int64) (sketch, error) {
	var ids []int64
	var vectors []packedVector
	var id int64
	var vector []byte
	err := each(ctx, q, `SELECT id, vector FROM chunks JOIN vectors USING (key) WHERE id >= ? AND id < ? AND length(vector) > ?`,
		[]any{block << blockBits, (block + 1) << blockBits, scaleBytes}, []any{&id, &vector},
		func() { ids, vectors = append(ids, id), append(vectors, vector) })
	if err != nil || len(ids) == 0 {
		return sketch{}, err
	}
	width, share := vectors[0].width(), 1/float32(len(ids))
	mean, deviation := make([]float32, width), make([]float32, width)
	for _, p := range vectors {
		if p.width() != width {
			return nil, fmt.Errorf("it %w: its vectors differ in size", errDamaged)
		}
		scale := floatAt(p, 0) * share
		for j, x := range p[scaleBytes:] {
			mean[j] += scale * float32(int8(x))
		}
	}
	var places []byte
	signs := make([]byte, (width+7)/8*len(ids))
	for i, p := range vectors {
		scale := floatAt(p, 0)
		for j, x := range p[scaleBytes:] {
			off := math.Float32bits(scale*float32(int8(x)) - mean[j])
			signs[j/8*len(ids)+i] |= byte(^off>>31) << (j % 8)
			deviation[j] += share * math.Float32frombits(off&^(1<<31))
		}
		places = binary.LittleEndian.AppendUint16(places, uint16(ids[i]-block<<blockBits))
	}
	return slices.Concat(appendFloats(nil, mean...), appendFloats(nil, deviation...), places, signs), nil
}

// An estimate is a chunk's cosine with the query, by its sketch.
type estimate struct {
	chunk  int64
	cosine float32
}

// estimate appends those of the block's chunks.
func (s sketch) estimate(all []estimate, block int64, query []float32) ([]estimate, error) {
	width, groups := len(query), (len(query)+7)/8
	if len(s) == 0 {
		return all, nil
	}
	if len(s) < 8*width || (len(s)-8*width)%(2+groups) != 0 {
		return nil, fmt.Errorf("it %w: a sketch has the wrong size", errDamaged)
	}
	n := (len(s) - 8*width) / (2 + groups)
	places, signs, cosines := s[8*width:], s[8*width+2*n:], make([]float32, n)
	var sums [256]float32 // what a group adds to the cosine, by its bits
	for group := range groups {
		sums[0] = 0
		for j := group * 8; j < min(group*8+8, width); j++ {
			sums[0] += query[j] * (floatAt(s, j) - floatAt(s, width+j))
		}
		for j := group * 8; j < min(group*8+8, width); j++ {
			gain, half := 2*query[j]*floatAt(s, width+j), 1<<(j%8)
			with := sums[half:][:half]
			for i, without := range sums[:half] {
				with[i] = without + gain
			}
		}
		for i, bits := range signs[group*n:][:len(cosines)] {
			cosines[i] += sums[bits]
		}
	}
	for i, cosine := range cosines {
		all = append(all, estimate{block<<blockBits + int64(binary.LittleEndian.Uint16(places[2*i:])), cosine})
	}
	return all, nil
}

func staleBlocks(ctx context.Context, q querier) ([]int64, error) {
	return column[int64](ctx, q, `SELECT id FROM blocks WHERE sketch IS NULL`)
}

func (b *batch) redrawSketches() {
	var stale []int64
	if b.err == nil {
		stale, b.err = staleBlocks(b.ctx, b.tx)
	}
	for _, block := range stale {
		var s sketch
		if b.err == nil {
			s, b.err = drawSketch(b.ctx, b.tx, block)
		}
		if len(s) == 0 {
			b.run(`DELETE FROM blocks WHERE id = ?`, block)
		} else {
			b.run(`UPDATE blocks SET sketch = ? WHERE id = ?`, []byte(s), block)
		}
	}
}

// nearest returns the chunks that are closest to the query by their sketches.
func nearest(ctx context.Context, tx *sql.Tx, query []float32, limit int) ([]int64, error) {
	var all []estimate
	var fault error
	var block int64
	var data sql.RawBytes
	add := func() {
		if fault == nil {
			all, fault = sketch(data).estimate(all, block, query)
		}
		if len(all) > 8*limit {
			all = best(all, limit)
		}
	}
	if err := each(ctx, tx, `SELECT id, sketch FROM blocks WHERE sketch IS NOT NULL`, nil, []any{&block, &data}, add); err != nil {
		return nil, err
	}
	stale, err := staleBlocks(ctx, tx)
	if err != nil {
		return nil, err
	}
	for _, block = range stale {
		s, err := drawSketch(ctx, tx, block)
		if err != nil {
			return nil, err
		}
		data = sql.RawBytes(s)
		add()
	}
	var ids []int64
	for _, e := range best(all, limit) {
		ids = append(ids, e.chunk)
	}
	return ids, fault
}

// best keeps the highest estimates, in order. Called again on its result and more, it sorts only
// those that beat the lowest of the first so many.
func best(all []estimate, limit int) []estimate {
	if len(all) > limit {
		floor := slices.MinFunc(all[:limit], func(a, b estimate) int { return cmp.Compare(a.cosine, b.cosine) }).cosine
		all = slices.DeleteFunc(all, func(e estimate) bool { return e.cosine < floor })
	}
	slices.SortFunc(all, func(a, b estimate) int { return cmp.Or(cmp.Compare(b.cosine, a.cosine), cmp.Compare(a.chunk, b.chunk)) })
	return all[:min(len(all), limit)]
}

package polygon

import (
	"math/big"
	"math/bits"
	"slices"
)

// A field places the polygon in the integers modulo a prime, where nothing is rounded.
//
// The vertices are the n-th roots of unity, as they are in the complex plane. Chords through one point always
// get the same residue for it. Two points could share a residue, about once in 2⁶¹; the drawing would show that.
type field struct {
	prime   uint64
	root    []uint64 // root[k] is vertex k
	inverse []uint64 // inverse[k] is 1/(1 - root[k])
}

func newField(n int) field {
	step := uint64(n)
	f := field{prime: 1<<61/step*step + 1, inverse: make([]uint64, n)}
	for !new(big.Int).SetUint64(f.prime).ProbablyPrime(0) {
		f.prime += step
	}
	for seed := uint64(2); f.root == nil || slices.Contains(f.root[1:], 1); seed++ {
		generator := f.power(seed, (f.prime-1)/step)
		f.root = []uint64{1}
		for k := 1; k < n; k++ {
			f.root = append(f.root, f.times(f.root[k-1], generator))
		}
	}
	for k := 1; k < n; k++ {
		f.inverse[k] = f.power(f.minus(1, f.root[k]), f.prime-2)
	}
	return f
}

// crossing returns the point where chords pq and rs cross: (r + s - t(p + q)) / (1 - t), with t = rs/pq.
func (f field) crossing(c, d chord) uint64 {
	n := len(f.root)
	turn := (d.a + d.b - c.a - c.b + 2*n) % n
	top := f.minus((f.root[d.a]+f.root[d.b])%f.prime, f.times(f.root[turn], f.root[c.a]+f.root[c.b]))
	return f.times(top, f.inverse[turn])
}

func (f field) minus(a, b uint64) uint64 { return (a + f.prime - b) % f.prime }

func (f field) times(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return bits.Rem64(high, low, f.prime)
}

func (f field) power(base, exponent uint64) uint64 {
	result := uint64(1)
	for ; exponent > 0; exponent >>= 1 {
		if exponent&1 == 1 {
			result = f.times(result, base)
		}
		base = f.times(base, base)
	}
	return result
}

package polygon

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
)

// samePoint is the share of a segment's length within which two points are one. Up to maxSides, it lies
// between the rounding errors and the closest distinct points; TestEverySize holds it to that.
const samePoint = 1e-12

// A segment runs from (x, y) to (x+dx, y+dy).
type segment struct{ x, y, dx, dy float64 }

// A hit is where another segment meets this one, from 0 at its start to 1 at its end.
type hit struct {
	at    float64
	other int
}

// A drawing is the figure in floating-point coordinates. It uses no symmetry and no formula of the algebra.
type drawing struct {
	segments []segment
	later    [][]uint64 // for each segment, the set of later segments that it meets
	piece    []int      // a union-find forest of the segments that hang together

	triangles, crossings, corners, edges int64
}

// countByDrawing draws the figure and walks along each of its segments.
func countByDrawing(ctx context.Context, fig figure) (tally, error) {
	d := draw(fig)
	var hits []hit
	for i := range slices.Backward(d.segments) {
		if err := ctx.Err(); err != nil {
			return tally{}, err
		}
		hits = d.findHits(i, hits[:0])
		d.walk(i, hits)
	}
	var pieces int64
	for i := range d.piece {
		if d.piece[i] == i {
			pieces++
		}
	}
	regions := d.edges - d.crossings - d.corners + pieces // Euler's relation
	return tally{triangles: d.triangles, regions: regions, intersections: d.crossings}, nil
}

func draw(fig figure) *drawing {
	d := &drawing{}
	for _, c := range allChords(fig.n) {
		if !slices.Contains(fig.removed, c) {
			y0, x0 := math.Sincos(2 * math.Pi * float64(c.a) / float64(fig.n))
			y1, x1 := math.Sincos(2 * math.Pi * float64(c.b) / float64(fig.n))
			d.segments = append(d.segments, segment{x0, y0, x1 - x0, y1 - y0})
		}
	}
	for i := range d.segments {
		d.later = append(d.later, make([]uint64, len(d.segments)/64+1))
		d.piece = append(d.piece, i)
	}
	return d
}

// findHits appends, in order along segment i, every meeting with another segment, and records who meets whom.
func (d *drawing) findHits(i int, hits []hit) []hit {
	s := d.segments[i]
	for j, t := range d.segments {
		cross := s.dx*t.dy - s.dy*t.dx
		if math.Abs(cross) < samePoint {
			continue // parallel
		}
		at := ((t.x-s.x)*t.dy - (t.y-s.y)*t.dx) / cross
		if at < -samePoint || at > 1+samePoint {
			continue // within the circle, to meet the line of a chord is to meet the chord
		}
		hits = append(hits, hit{at, j})
		if j > i {
			d.later[i][j/64] |= 1 << (j % 64)
			d.piece[d.pieceOf(j)] = i
		}
	}
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Compare(a.at, b.at) })
	return hits
}

func (d *drawing) pieceOf(i int) int {
	for d.piece[i] != i {
		d.piece[i] = d.piece[d.piece[i]]
		i = d.piece[i]
	}
	return i
}

// walk visits the points on segment i. A point or a triangle is counted from the first of its segments.
func (d *drawing) walk(i int, hits []hit) {
	d.edges++
	d.corners += 2
	for len(hits) > 0 {
		size := 1
		for size < len(hits) && hits[size].at-hits[0].at < samePoint {
			size++
		}
		point := hits[:size]
		hits = hits[size:]
		first := !slices.ContainsFunc(point, func(h hit) bool { return h.other < i })
		if inside := samePoint < point[0].at && point[0].at < 1-samePoint; inside {
			d.edges++
			if first {
				d.crossings++
			}
		} else if !first {
			d.corners--
		}
		d.countTrianglesAt(i, point)
	}
}

// countTrianglesAt counts the triangles i < j < k whose corner between i and j is this point.
func (d *drawing) countTrianglesAt(i int, point []hit) {
	var through int64
	for _, h := range point {
		if h.other < i {
			continue
		}
		mine, theirs := d.later[i][h.other/64:], d.later[h.other][h.other/64:]
		common := 0
		for word := range mine {
			common += bits.OnesCount64(mine[word] & theirs[word])
		}
		d.triangles += int64(common) - through // not those where k passes through the point too
		through++
	}
}

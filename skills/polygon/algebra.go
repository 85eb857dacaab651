package polygon

import (
	"context"
	"math/big"
	"slices"
)

// countByAlgebra counts the complete figure by symmetry and binomials, then takes off what each removed chord carried.
func countByAlgebra(ctx context.Context, fig figure) (tally, error) {
	f, chords := newField(fig.n), allChords(fig.n)
	total := countComplete(f, chords)
	for _, removed := range fig.removed {
		if err := ctx.Err(); err != nil {
			return tally{}, err
		}
		chords = slices.DeleteFunc(chords, func(c chord) bool { return c == removed })
		points := crossingsOn(f, removed, chords)
		total.triangles -= trianglesOn(removed, points, chords)
		// Each piece of the chord parted two regions, except where a triangle is already open.
		total.regions = max(0, total.regions-int64(len(points)+1))
		for _, others := range points {
			if len(others) == 1 {
				total.intersections--
			}
		}
	}
	return total, nil
}

func countComplete(f field, chords []chord) tally {
	n := len(f.root)
	sightings := map[int]int64{} // for each k, the points where k chords cross, seen once from each chord
	for span := 2; span <= n/2; span++ {
		alike := chordsOfSpan(n, span)
		for _, others := range crossingsOn(f, alike[0], chords) {
			sightings[len(others)+1] += int64(len(alike))
		}
	}
	// The three chords of a triangle have three to six ends between them. A diagonal adds a region, and one more at each crossing.
	total := tally{
		triangles: binomial(n, 3) + 4*binomial(n, 4) + 5*binomial(n, 5) + binomial(n, 6),
		regions:   int64(1 + len(chords) - n),
	}
	for k, seen := range sightings {
		points := seen / int64(k)
		total.intersections += points
		total.regions += points * int64(k-1)
		total.triangles -= points * binomial(k, 3) // three chords through one point enclose nothing
	}
	return total
}

// crossingsOn groups the chords that cross c by the point where they do.
func crossingsOn(f field, c chord, chords []chord) map[uint64][]chord {
	points := map[uint64][]chord{}
	for _, d := range chords {
		if c.crosses(d) {
			point := f.crossing(c, d)
			points[point] = append(points[point], d)
		}
	}
	return points
}

// trianglesOn counts the triangles with a side along c: pairs of chords that leave it at different points and meet.
func trianglesOn(c chord, crossings map[uint64][]chord, chords []chord) int64 {
	groups := make([][]chord, 2, 2+len(crossings))
	for _, d := range chords {
		if d.touches(c.a) {
			groups[0] = append(groups[0], d)
		} else if d.touches(c.b) {
			groups[1] = append(groups[1], d)
		}
	}
	for _, group := range crossings {
		groups = append(groups, group)
	}
	var triangles int64
	var earlier []chord
	for _, group := range groups {
		for _, d := range group {
			for _, e := range earlier {
				if d.meets(e) {
					triangles++
				}
			}
		}
		earlier = append(earlier, group...)
	}
	return triangles
}

func binomial(n, k int) int64 { return new(big.Int).Binomial(int64(n), int64(k)).Int64() }

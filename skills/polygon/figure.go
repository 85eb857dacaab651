package polygon

import "tandem/skills"

// A chord is a side or a diagonal. It joins vertices a < b, numbered round the polygon.
type chord struct{ a, b int }

func (c chord) touches(vertex int) bool { return c.a == vertex || c.b == vertex }

// crosses reports whether c and d meet inside the polygon, which is when their ends alternate.
func (c chord) crosses(d chord) bool {
	return c.a < d.a && d.a < c.b && c.b < d.b || d.a < c.a && c.a < d.b && d.b < c.b
}

func (c chord) meets(d chord) bool { return c.touches(d.a) || c.touches(d.b) || c.crosses(d) }

// A figure is a regular n-gon with every chord drawn but the removed ones, which all have one length.
type figure struct {
	n       int
	removed []chord
}

func allChords(n int) []chord {
	var chords []chord
	for a := range n {
		for b := a + 1; b < n; b++ {
			chords = append(chords, chord{a, b})
		}
	}
	return chords
}

// chordsOfSpan returns the chords whose ends are span steps apart.
func chordsOfSpan(n, span int) []chord {
	var chords []chord
	for _, c := range allChords(n) {
		if c.b-c.a == span || c.b-c.a == n-span {
			chords = append(chords, c)
		}
	}
	return chords
}

func checkSize(n int) error {
	switch {
	case n < 3:
		return skills.Errorf(skills.CodeInvalidForm, "a polygon has at least 3 sides; give n from 3 to %d", maxSides)
	case n > maxSides:
		return skills.Errorf(skills.CodeTooLarge, "the polygon has too many sides to count and check; give n from 3 to %d", maxSides)
	}
	return nil
}

// newFigure returns the one figure that f describes, up to rotation.
func newFigure(f form) (figure, error) {
	if err := checkSize(f.N); err != nil {
		return figure{}, err
	}
	switch {
	case f.NumRemoved < 0:
		return figure{}, skills.Errorf(skills.CodeInvalidForm, "num_removed is negative; give 0 if every chord is drawn")
	case (f.NumRemoved == 0) != (f.RemovedType == removedNone):
		return figure{}, skills.Errorf(skills.CodeInvalidForm,
			"num_removed is %d but removed_type is %q; give 0 with NONE, or 1 with the kind of chord left out", f.NumRemoved, f.RemovedType)
	case f.NumRemoved == 0:
		return figure{n: f.N}, nil
	}
	removed, err := removedChords(f)
	return figure{n: f.N, removed: removed}, err
}

// removedSpan is how many steps apart the ends of a removed chord are, or 0 if none is removed.
func (f form) removedSpan() int {
	return map[string]int{removedSide: 1, removedShort: 2, removedLong: f.N / 2}[f.RemovedType]
}

func removedChords(f form) ([]chord, error) {
	span := f.removedSpan()
	switch {
	case span == 0:
		return nil, skills.Errorf(skills.CodeInvalidForm,
			"removed_type %q is unknown; give NONE, SIDE, SHORT_DIAGONAL or LONG_OR_OPPOSITE", f.RemovedType)
	case f.N == 3 && f.RemovedType != removedSide:
		return nil, skills.Errorf(skills.CodeUndefined, "a triangle has no diagonal to remove; remove a side or nothing")
	}
	kind := chordsOfSpan(f.N, span)
	switch {
	case f.NumRemoved > len(kind):
		return nil, skills.Errorf(skills.CodeInvalidForm, "the polygon has only %d chords of that kind; remove one, or all %[1]d", len(kind))
	case f.NumRemoved > 1 && f.NumRemoved < len(kind):
		return nil, skills.Errorf(skills.CodeAmbiguous,
			"the figure is ambiguous: the form cannot say which %d chords are removed; remove one chord, or all %d of that kind",
			f.NumRemoved, len(kind))
	}
	return kind[:f.NumRemoved], nil
}

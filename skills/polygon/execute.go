package polygon

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"tandem/skills"
)

// maxSides bounds the work, which grows faster than n⁴.
const maxSides = 100

// The values of removed_type.
const (
	removedNone  = "NONE"
	removedSide  = "SIDE"
	removedShort = "SHORT_DIAGONAL"
	removedLong  = "LONG_OR_OPPOSITE"
)

// The values of count.
const (
	countTriangles     = "triangles"
	countRegions       = "regions"
	countIntersections = "intersections"
)

type form struct {
	N           int    `json:"n"`
	NumRemoved  int    `json:"num_removed"`
	RemovedType string `json:"removed_type"`
	Count       string `json:"count,omitempty"` // default: triangles
}

// A tally holds everything that can be counted in a figure.
type tally struct {
	triangles, regions, intersections int64
}

func (t tally) String() string {
	return fmt.Sprintf("triangles %d, regions %d, intersections %d", t.triangles, t.regions, t.intersections)
}

// execute counts by algebra, and checks the result by drawing the figure.
func execute(ctx context.Context, args json.RawMessage) (skills.Outcome, error) {
	f, err := decodeForm(args)
	if err != nil {
		return skills.Outcome{}, err
	}
	fig, err := newFigure(f)
	if err != nil {
		return skills.Outcome{}, err
	}
	counted, err := countByAlgebra(ctx, fig)
	if err != nil {
		return skills.Outcome{}, err
	}
	drawn, err := countByDrawing(ctx, fig)
	if err != nil {
		return skills.Outcome{}, err
	}
	return report(f, counted, drawn), nil
}

// decodeForm takes any JSON spelling of a whole number, as the schema does: 6, 6.0 or 1e30.
func decodeForm(args json.RawMessage) (form, error) {
	var loose struct {
		form
		N          json.Number `json:"n"`
		NumRemoved json.Number `json:"num_removed"`
	}
	if err := json.Unmarshal(args, &loose); err != nil {
		return form{}, skills.Errorf(skills.CodeInvalidForm,
			`the form cannot be read (%v); write it like {"n": 6, "num_removed": 0, "removed_type": "NONE"}`, err)
	}
	if loose.N == "" {
		return form{}, skills.Errorf(skills.CodeMissingValue, "the number of sides is not stated; say how many the polygon has")
	}
	f := loose.form
	var wholeN, wholeRemoved bool
	f.N, wholeN = clampedInt(loose.N)
	f.NumRemoved, wholeRemoved = clampedInt(loose.NumRemoved)
	if !wholeN || !wholeRemoved {
		return form{}, skills.Errorf(skills.CodeInvalidForm, "n and num_removed are counts; give whole numbers")
	}
	switch f.Count {
	case "":
		f.Count = countTriangles
	case countTriangles, countRegions, countIntersections:
	default:
		return form{}, skills.Errorf(skills.CodeInvalidForm, "%q cannot be counted; ask for triangles, regions or intersections", f.Count)
	}
	return f, nil
}

func clampedInt(number json.Number) (n int, whole bool) {
	x, _ := number.Float64() // absent is 0, and out of range is infinite
	x = max(-1e9, min(x, 1e9))
	return int(x), x == float64(int(x))
}

func report(f form, counted, drawn tally) skills.Outcome {
	value, noun, notices := counted.triangles, "triangle", removalNotices(f)
	switch f.Count {
	case countRegions:
		value, noun = counted.regions, "enclosed region"
		if f.RemovedType == removedSide {
			notices = append(notices, "Only enclosed regions count: one that a removed side opens to the outside does not.")
		}
	case countIntersections:
		value, noun = counted.intersections, "interior intersection point"
	}
	if value != 1 {
		noun += "s"
	}
	check := skills.Check{Name: "second_count", Passed: counted == drawn, Detail: "exact algebra and a drawing agree: " + counted.String()}
	if !check.Passed {
		check.Detail = fmt.Sprintf("exact algebra gives %v, but a drawing gives %v", counted, drawn)
	}
	return skills.Outcome{
		Evidence: skills.Evidence{Checks: []skills.Check{check}},
		Value:    strconv.AppendInt(nil, value, 10),
		Answer:   fmt.Sprintf("The figure has %d %s.", value, noun),
		Notices:  notices,
	}
}

// removalNotices says which chord was meant, where the name alone may not.
func removalNotices(f form) []string {
	switch {
	case f.RemovedType == removedNone || f.RemovedType == removedSide:
		return nil
	case f.N <= 5:
		return []string{"All diagonals of this polygon have the same length, so short and long mean the same."}
	case f.RemovedType == removedShort && f.N >= 8:
		return []string{"A short diagonal is taken to be one of the shortest, which skip one vertex."}
	case f.RemovedType == removedLong && f.N%2 == 1:
		return []string{"No vertices are exactly opposite in an odd polygon; a long diagonal is taken to be one of the longest."}
	}
	return nil
}

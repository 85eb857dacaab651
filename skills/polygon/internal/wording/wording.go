// Package wording works out what an English question says about a polygon, to check a model's
// reading against.
//
// Words are sorted into classes, and rules rewrite runs of classes into phrases: the polygon, its
// chords, the one left out, the question. Whatever no rule uses is a doubt, because a single idle
// word ("isosceles", "only") can ask for a count that the form cannot express.
package wording

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Unknown is the number of removed chords where the wording does not settle it.
const Unknown = -1

// A Figure is what a question says. With no Doubts, it has one size and one count.
type Figure struct {
	Sizes   []int    // what n could be
	Asks    bool     // the task asks for some count
	Counts  []string // which of triangles, regions and intersections it could be
	Removed int      // chords left out, or Unknown
	Spans   []int    // how many vertices apart the ends of a removed chord could be
	Doubts  []string // what was assumed or not understood
}

type reader struct {
	Figure
	text   string     // symbols, with a space before and after each
	traits []string   // what is said of the removed chord
	denied [][]string // and what it is said not to be
}

// Read returns what the task says.
func Read(task string) Figure {
	r := &reader{text: " . " + symbols(task) + ". "}
	r.readPolygon()
	r.readQuestion()
	r.readChords()
	r.readRemoval()
	r.accountForRest()
	return r.Figure
}

var compiled sync.Map // of *regexp.Regexp, by pattern

// phrase compiles a pattern over symbols, in which each symbol is followed by its space.
func phrase(pattern string) *regexp.Regexp {
	known, ok := compiled.Load(pattern)
	if !ok {
		known, _ = compiled.LoadOrStore(pattern, regexp.MustCompile(" "+pattern))
	}
	return known.(*regexp.Regexp)
}

func (r *reader) has(pattern string) bool { return phrase(pattern).MatchString(r.text) }

// rewrite replaces every match, and returns the matches. A replacement does not match its pattern.
func (r *reader) rewrite(pattern, replacement string) (matches [][]string) {
	re := phrase(pattern)
	for { // neighbours share a space, so one pass takes every other one
		found := re.FindAllStringSubmatch(r.text, -1)
		if found == nil {
			return matches
		}
		matches, r.text = append(matches, found...), re.ReplaceAllString(r.text, " "+replacement)
	}
}

func (r *reader) doubt(format string, args ...any) {
	r.Doubts = append(r.Doubts, fmt.Sprintf(format, args...))
}

func (r *reader) readPolygon() {
	r.rewrite(`#(\d+) (?:GON |SIDED FIGURE )`, `POLYGON=$1 `)
	r.rewrite(`#(\d+) SIDED REGULAR FIGURE `, `REGULAR POLYGON=$1 `)
	r.rewrite(`FIGURE (?:WITH |HAVE )?#(\d+) (?:SIDES|VERTICES) `, `POLYGON=$1 `)
	if r.has(`CIRCLE `) && r.has(`COUNT=regions `) {
		r.doubt("only the regions inside the polygon were counted, not those between it and the circle")
	}
	r.rewrite(`#(\d+) (?:POINTS EVENLY|EVENLY POINTS) (?:ON |around )(?:A |THE )?CIRCLE `, `REGULAR POLYGON=$1 `)
	if len(phrase(`A (?:REGULAR )?POLYGON=`).FindAllString(r.text, 2)) > 1 {
		r.doubt("the task seems to have more than one polygon")
	}
	regular := r.has(`REGULAR POLYGON=`)
	for _, m := range r.rewrite(`(?:A |THE )?(?:REGULAR )?POLYGON=(\d+) `, `FIGURE `) {
		r.addSize(m[1])
	}
	r.rewrite(`(?:A|THE) FIGURE `, `FIGURE `)
	switch len(r.Sizes) {
	case 0:
		for _, m := range phrase(`#(\d+)`).FindAllStringSubmatch(r.text, -1) {
			if len(m[1]) > 1 || m[1] >= "3" {
				r.addSize(m[1])
			}
		}
		r.doubt("the task names no polygon, so one of its numbers was taken as the number of sides")
	case 1:
		r.rewrite(fmt.Sprintf(`#%d (VERTICES|POINTS) `, r.Sizes[0]), `$1 `)
	default:
		r.doubt("the task names more than one polygon")
	}
	if !regular {
		r.doubt("the task does not say that the polygon is regular, which was assumed")
	}
}

func (r *reader) addSize(digits string) {
	if n, err := strconv.Atoi(digits); err == nil && !slices.Contains(r.Sizes, n) {
		r.Sizes = append(r.Sizes, n)
	}
}

func (r *reader) readQuestion() {
	r.Asks = r.has(`ASK `)
	if r.has(`CROSS `) {
		r.rewrite(`(?:ON )?ASK (?:DISTINCT |INSIDE )*POINTS `, `ASK COUNT=intersections `)
	}
	r.rewrite(`ASK (?:ALL |THE )*ASK `, `ASK `)
	r.rewrite(`ASK (?:THE )?(?:DISTINCT |INSIDE )+COUNT=intersections `, `ASK COUNT=intersections `)
	asked := r.rewrite(`ASK (?:ALL |THE )*COUNT=(\w+) `, `QUESTION `)
	if len(asked) != 1 {
		asked = append(asked, phrase(`COUNT=(\w+)`).FindAllStringSubmatch(r.text, -1)...)
		if r.has(`CROSS `) {
			asked = append(asked, []string{"", "intersections"})
		}
		r.doubt("the question is not simply how many triangles, regions or intersections there are")
	}
	for _, m := range asked {
		if !slices.Contains(r.Counts, m[1]) {
			r.Counts = append(r.Counts, m[1])
		}
	}
	switch {
	case r.counts("regions"):
		r.rewrite(`(?:CUT ALONG|CUT|INTO) `, `DRAW `)
	case r.counts("intersections"):
		r.rewrite(`CROSS (?:MUTUAL |EVERY OTHER )?`, ``)
	}
}

func (r *reader) counts(what string) bool { return len(r.Counts) == 1 && r.Counts[0] == what }

// readChords finds that all chords are drawn. It marks how that was said, since "except one" is a
// chord after "all diagonals" or "every pair", and a vertex after "every vertex".
func (r *reader) readChords() {
	const ofFigure = `(?:(?:THE )?(?:VERTICES|POINTS) )?(?:FIGURE )?`
	r.rewrite(`(ALL|EVERY) THE `, `$1 `)
	r.rewrite(`NO (?:DIAGONALS? |LINES? )?DROP `, `FULL `)
	r.rewrite(`FULL ON (?:THE )?VERTICES `, `FULL `)
	if r.has(`JOIN `) || r.has(`LINES? ALONG `) {
		r.rewrite(`(?:ALL PAIRS|EVERY PAIR) `+ofFigure, `ALLPAIRS `)
		r.rewrite(`EVERY #2 (?:VERTICES|POINTS) (?:FIGURE )?`, `ALLPAIRS `)
		r.rewrite(`(?:ALL (?:VERTICES|POINTS)|EVERY VERTEX) (?:FIGURE )?(?:JOIN )?(?:(?:WITH )?(?:ALL|EVERY) OTHER (?:VERTEX |VERTICES |POINTS )?|MUTUAL )`, `FULL `)
		r.rewrite(`(?:THE )?VERTICES (?:FIGURE )?ALL JOIN MUTUAL `, `FULL `)
		r.rewrite(`(?:A |THE |ALL )?LINES? (?:ALONG|JOIN) (ALLPAIRS|FULL) `, `$1 `)
		r.rewrite(`(ALLPAIRS|FULL) (?:JOIN )?(?:WITH )?(?:A LINE|LINES) `, `$1 `)
	}
	r.rewrite(`(?:ALL |THE )(?:SIDES AND (?:ALL |THE )?DIAGONALS|DIAGONALS AND (?:ALL |THE )?SIDES) `, `ALLPAIRS `)
	r.rewrite(`EVERY (?:SIDE AND (?:EVERY )?DIAGONAL|DIAGONAL AND (?:EVERY )?SIDE) `, `ALLPAIRS `)
	r.rewrite(`(#\d+) THE `, `$1 AMONG `)

	// Inside the question, "each diagonal" may ask for a count by diagonal, and "the triangles that
	// the diagonals form" may leave out the sides. There, the diagonals must be said to be drawn.
	const diagonals = `(?:(?:ALL|THE|EVERY) DIAGONALS|EVERY DIAGONAL) `
	r.rewrite(`(WITH |WHEN |DRAW |AND |FIGURE HAVE )`+diagonals, `${1}ALLDIAGONALS `)
	r.rewrite(`(?:(?:ALL|THE) DIAGONALS|\. EVERY DIAGONAL|, EVERY DIAGONAL) ((?:FIGURE |(?:YET|BUT) [^.]*?)?DRAW )`, `ALLDIAGONALS $1`)
	r.rewrite(`FIGURE , ALL DIAGONALS `, `FIGURE ALLDIAGONALS `)
	if !r.counts("triangles") {
		r.rewrite(`(?:ALL|THE) DIAGONALS `, `ALLDIAGONALS `)
	}
	if !r.has(allChords) {
		r.doubt("the task does not plainly say that all diagonals are drawn, which was assumed")
	}
}

const allChords = `(?:ALLPAIRS|ALLDIAGONALS|FULL) `

// accountForRest lets go the words that only tie phrases together, and doubts all others.
func (r *reader) accountForRest() {
	if r.has(`QUESTION [^.]*(?:WITH|ON) FIGURE `) && r.counts("intersections") {
		r.doubt("the task may count points on the polygon's outline; only those inside were counted")
	}
	r.rewrite(`JOIN (ALLPAIRS|FULL) `, `$1 `)
	r.rewrite(`(ALLPAIRS|FULL) JOIN `, `$1 `)
	r.rewrite(allChords, ``)
	r.rewrite(`(?:[.,]|THE|A|IT|AND|YET|WITH|WHEN|HAVE|DRAW|INSIDE|FIGURE|QUESTION|GONE) `, ``)
	var unknown []string
	rest := strings.Fields(r.text)
	for _, symbol := range rest {
		if symbol == strings.ToLower(symbol) && symbol[0] != '#' && !slices.Contains(unknown, symbol) {
			unknown = append(unknown, symbol)
		}
	}
	if len(rest) > 0 && r.Removed == 0 || r.has(`(?:DROP|BUT|UNJOIN|NOT|NO|SKIP|IS=\w+) `) && r.Removed == 1 {
		r.Removed, r.Spans = Unknown, nil
	}
	switch {
	case len(unknown) > 0:
		text := fmt.Sprintf("the polygon form cannot account for %q, which may change the answer", strings.Join(unknown[:min(len(unknown), 8)], ", "))
		r.Doubts = slices.Insert(r.Doubts, 0, text)
	case len(rest) > 0:
		r.doubt("the task says more about the figure than the polygon form can express")
	}
}

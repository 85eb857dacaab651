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
	"sync"
)

// Unknown is the number of removed chords where the wording does not settle it.
const Unknown = -1

// longestTask bounds the work of rewriting, which can grow with the square of the length.
const longestTask = 2000

// A Figure is what a question says. With no Doubts, it has one size and one count.
type Figure struct {
	Sizes     []int    // what n could be
	AsksOther bool     // the task asks to count something else, such as squares
	Counts    []string // which of triangles, regions and intersections it could be
	Removed   int      // chords left out, or Unknown
	Spans     []int    // how many vertices apart the ends of a removed chord could be
	Doubts    []string // what was assumed or not understood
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
	if len(task) > longestTask {
		return Figure{Sizes: r.Sizes, Removed: Unknown, Doubts: []string{"the task is too long for its wording to be checked"}}
	}
	r.readQuestion()
	r.readChords()
	r.readRemoval()
	r.readSentences()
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
	if len(phrase(`A (?:REGULAR )?POLYGON=`).FindAllString(r.text, 2)) > 1 || r.has(`COUNT=\w+ (?:REGULAR )?POLYGON=`) {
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
	r.AsksOther = r.has(`ASK (?:ALL |THE |[a-z]+ )*(?:SHAPES|DIAGONALS|SIDES|EDGES|VERTICES|LINES) `) && !r.has(`COUNT=`)
	if r.has(`CROSS `) {
		r.rewrite(`(?:ON )?ASK (?:DISTINCT |INNER )*POINTS `, `ASK COUNT=intersections `)
	}
	r.rewrite(`ASK (?:ALL |THE )*ASK `, `ASK `)
	r.rewrite(`ASK (?:THE )?(?:DISTINCT |INNER )+COUNT=intersections `, `ASK COUNT=intersections `)
	asked := r.rewrite(`ASK (?:ALL |THE )*COUNT=(\w+) `, `QUESTION `)
	if len(asked) != 1 {
		r.doubt("the question is not simply how many triangles, regions or intersections there are")
		if r.has(`CROSS `) {
			asked = append(asked, []string{"", "intersections"})
		}
	}
	for _, m := range append(asked, phrase(`COUNT=(\w+)`).FindAllStringSubmatch(r.text, -1)...) {
		if !slices.Contains(r.Counts, m[1]) {
			r.Counts = append(r.Counts, m[1])
		}
	}
	if r.has(`QUESTION [^.]*ALL [^.]*CROSS `) {
		r.doubt("the task may ask where all the diagonals meet at once")
	}
}

const allChords = `(?:ALLPAIRS|ALLDIAGONALS|FULL) `

// readChords finds that all chords are drawn. It marks how that was said, since "except one" is a
// chord after "all diagonals" or "every pair", and a vertex after "every vertex".
func (r *reader) readChords() {
	// Beside diagonals an edge is a side. In a graph it is any chord.
	if r.has(`DIAGONALS? `) {
		r.rewrite(`EDGE(S?) `, `SIDE$1 `)
	}
	r.rewrite(`EDGE(S?) `, `LINE$1 `)
	if len(r.Sizes) == 1 {
		r.rewrite(fmt.Sprintf(`ALL (?:THE )?#%d DIAGONALS `, r.Sizes[0]*(r.Sizes[0]-3)/2), `ALL DIAGONALS `)
	}
	r.rewrite(`(ALL|EVERY) THE `, `$1 `)
	r.rewrite(`(#\d+) THE `, `$1 AMONG `)
	r.rewrite(`ALL (YET|BUT) #1 AMONG DIAGONALS `, `ALL DIAGONALS $1 #1 `)
	r.rewrite(`(?:WITH |AND )?NO (?:DIAGONALS? |LINES? )?DROP `, ``)
	r.rewrite(`FULL ON (?:THE )?VERTICES `, `FULL `)
	if r.has(`JOIN `) || r.has(`LINES? ALONG `) {
		r.readJoins()
	}
	r.rewrite(`(?:ALL |THE )(?:SIDES AND (?:ALL |THE )?DIAGONALS|DIAGONALS AND (?:ALL |THE )?SIDES) `, `ALLPAIRS `)
	r.rewrite(`EVERY (?:SIDE AND (?:EVERY )?DIAGONAL|DIAGONAL AND (?:EVERY )?SIDE) `, `ALLPAIRS `)

	// In the question, "each diagonal" may ask for a count by diagonal, unless it is said to be drawn.
	if r.has(`QUESTION [^.]*EVERY DIAGONAL `) && !r.has(`DRAW EVERY DIAGONAL `) && !r.has(`WHEN EVERY DIAGONAL [^.]*DRAW `) ||
		r.has(`EVERY DIAGONAL (?:FIGURE )?(?:HAVE |FORM |CUT [^.]*)QUESTION `) {
		r.doubt("the task may ask for a count on each diagonal")
	}
	r.rewrite(`(?:(?:ALL|THE|EVERY) DIAGONALS|EVERY DIAGONAL) `, `ALLDIAGONALS `)
	if !r.has(allChords) {
		r.doubt("the task does not plainly say that all diagonals are drawn, which was assumed")
	}
}

func (r *reader) readJoins() {
	r.rewrite(`(?:ALL PAIRS|EVERY PAIR) (?:(?:THE )?(?:VERTICES|POINTS) )?(?:FIGURE )?`, `ALLPAIRS `)
	r.rewrite(`EVERY #2 (?:VERTICES|POINTS) (?:FIGURE )?`, `ALLPAIRS `)
	r.rewrite(`(?:ALL (?:VERTICES|POINTS)|EVERY VERTEX) (?:FIGURE )?(?:JOIN )?(?:(?:WITH )?(?:ALL|EVERY) OTHER (?:VERTEX |VERTICES |POINTS )?|MUTUAL )`, `FULL `)
	r.rewrite(`(?:THE )?VERTICES (?:FIGURE )?ALL JOIN MUTUAL `, `FULL `)
	r.rewrite(`(?:A |THE |ALL )?LINES? (?:ALONG|JOIN) (ALLPAIRS|FULL) `, `$1 `)
	r.rewrite(`(ALLPAIRS|FULL) (?:JOIN )?(?:WITH )?(?:A LINE|LINES) `, `$1 `)
}

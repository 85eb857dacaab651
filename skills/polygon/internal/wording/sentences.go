package wording

import (
	"fmt"
	"slices"
	"strings"
)

// What may follow "how many ..." before any clause that describes the figure. These are lists of
// what is allowed, since nearly anything else narrows the count.
const (
	figure = `(?:(?:FIGURE|IT) )`
	inside = `(?:INSIDE ` + figure + `?)`

	anyTail = `(?:FORM )?(?:INSIDE )?` + figure + `?(?:HAVE )?`

	// "The triangles that the diagonals form" may leave out the sides, so triangles have no such tail.
	byDiagonals = `(?:FORM |ALONG )?` + inside + `?(?:FIGURE )?ALLDIAGONALS (?:FIGURE )?(?:MAKE )?` + inside + `?`
)

var tails = map[string]string{
	"triangles":     anyTail,
	"regions":       anyTail + `|` + byDiagonals + `|` + figure + `CUT (?:INTO )?(?:ALLDIAGONALS )?|ALLDIAGONALS (?:FIGURE )?CUT ` + figure + `(?:INTO )?`,
	"intersections": anyTail + `|` + byDiagonals + `|` + inside + `?(?:ALLDIAGONALS (?:FIGURE )?|THEM )(?:HAVE |CROSS (?:MUTUAL |EVERY OTHER )?)` + inside + `?`,
}

// readSentences requires the phrases to stand together in a way that has one meaning.
func (r *reader) readSentences() {
	r.rewrite(`(?:A|THE|,) `, ``)
	r.rewrite(`YET `, `AND `)
	r.rewrite(`JOIN (ALLPAIRS|FULL) `, `DRAW $1 `)
	r.rewrite(`(ALLPAIRS|FULL) JOIN `, `$1 DRAW `)
	r.checkOrder()
	if len(r.Counts) == 1 {
		r.readTail(r.Counts[0])
	}
	r.rewrite(`PAST ([^.]*\. (?:\S+ )*ASKED )`, `$1`)
	r.rewrite(`(`+allChords+`(?:FIGURE )?AND GONE )DRAW `, `$1`)
	r.rewrite(`(`+allChords+`)(?:DRAW )?`+inside, `$1`)
	r.rewrite(`DRAW (?:IT )?(FIGURE |`+allChords+`)`, `$1`)
	r.rewrite(`(FIGURE |`+allChords+`)(?:HAVE )?DRAW `, `$1`)
	r.rewrite(`(?:`+allChords+`|(?:\.|IT|AND|WITH|WHEN|HAVE|FIGURE|ASKED|GONE) )`, ``)
	r.accountForRest()
}

// readTail uses up the question, if what follows it is known not to narrow the count.
func (r *reader) readTail(count string) {
	if count == "regions" {
		r.rewrite(`INTO QUESTION `, `QUESTION `)
		r.rewrite(`(?:FIGURE CUT|CUT FIGURE) (?:ALONG )?(ALLDIAGONALS (?:AND GONE )?\. )`, `FIGURE DRAW $1`)
	}
	if count == "intersections" {
		r.rewrite(`INNER (\. |WHEN )`, `INSIDE $1`)
		r.rewrite(`(ALLDIAGONALS (?:\S+ )*)THEY `, `${1}THEM `)
	}
	// "With ..." describes the figure if it follows the figure, or says what is drawn or gone.
	const clause = `(\. |WHEN |WITH (?:` + allChords + `(?:FIGURE )?DRAW |GONE ))`
	r.rewrite(`(QUESTION [^.]*?FIGURE )(?:WITH|HAVE) (`+allChords+`|GONE )`, `${1}WHEN $2`)
	r.rewrite(`QUESTION (?:`+tails[count]+`)`+clause, `ASKED $1`)
}

// checkOrder doubts a figure that changes as the task goes on.
func (r *reader) checkOrder() {
	const removedFromFull = `GONE (?:QUESTION )?(?:FIGURE )?(?:(?:WITH|HAVE) ` + allChords + `|FULL FIGURE )`
	switch {
	case r.has(`QUESTION [^.]*(?:\. )+[^. ]`):
		r.doubt("the task goes on after its question")
	case len(phrase(allChords).FindAllString(r.text, 2)) > 1, r.has(`DRAW FIGURE (?:\S+ )*DRAW FIGURE `):
		r.doubt("the task may draw more than one figure")
	case r.has(`GONE (?:\S+ )*`+allChords) && !r.has(removedFromFull), r.has(`GONE (?:\S+ )+IT `):
		r.doubt("the task comes back to the chords after it removes one, and may mean something else by that")
	case r.has(`QUESTION WITH GONE `), r.has(`QUESTION FORM [^.]*GONE `):
		r.doubt("the task may count only what the removed chord changes")
	}
}

// accountForRest doubts whatever no rule has used.
func (r *reader) accountForRest() {
	var unknown []string
	rest := strings.Fields(r.text)
	for _, symbol := range rest {
		if symbol == strings.ToLower(symbol) && symbol[0] != '#' && !slices.Contains(unknown, symbol) {
			unknown = append(unknown, symbol)
		}
	}
	if len(rest) > 0 && r.Removed != 1 || r.has(`(?:DROP|BUT|UNJOIN|NOT|NO|SKIP|MENTION|IS=\w+) `) {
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

package wording

import (
	"slices"
	"strconv"
	"strings"
)

// A description says what sort of chord one is: a run of IS= symbols, some of them denied.
const (
	trait        = `(?:NOT )?(?:ALONG |JOIN )?(?:A )?IS=\w+ `
	description  = `(?:` + trait + `(?:#1 |(?:(?:, )?YET )?` + trait + `|FIGURE )*)`
	afterthought = `(?:[.,] (?:IT|THEY) ` + description + `)?`
)

// readRemoval finds the chords that are left out, and what is said of them.
func (r *reader) readRemoval() {
	r.nameTraits()
	r.rewrite(`(?:SKIP|NOT DRAW) `, `DROP `)
	r.rewrite(`NOT JOIN (?:A|#1) IS=pair `, `BUT #1 IS=pair `)
	r.rewrite(`NOT JOIN `, `UNJOIN `)
	r.rewrite(`LEAVE ((?:A|#1) `+description+`)OUT `, `DROP $1`)
	r.rewrite(`THE #2 VERTICES UNJOIN `, `THE IS=pair UNJOIN `)
	r.rewrite(`(IS=\w+ (?:FIGURE )?), NOT `, `${1}NOT `)

	// "The missing one is ...", "the line that I left out is ..."
	const mention = `THE (?:(?:DROP|UNJOIN) (?:#1|IS=\w+)|(?:#1|IS=\w+) (?:DROP|UNJOIN)|IS=pair) `
	mentions := r.rewrite(`(`+mention+description+afterthought+`)`, `MENTION `)

	if r.has(`DROP (?:#\d+ |A )(?:IS=\w+ )*IS=pair `) {
		r.doubt("the task may remove vertices, which the polygon form cannot express")
	}
	removals := r.findRemovals()
	for _, m := range removals {
		count, err := strconv.Atoi(strings.TrimPrefix(m[1], "#"))
		if err != nil {
			count = 1
		}
		r.Removed += count
		r.describe(m[2])
	}
	if len(removals) > 1 {
		r.doubt("the task speaks twice of a removed chord, which may be one chord or two")
		r.Removed = Unknown
		return
	}
	r.Removed += len(r.rewrite(`GONE (?:, )?AND (?:A|#1) `+description, `GONE `))
	if r.Removed > 0 {
		for _, m := range mentions {
			r.describe(m[1])
		}
		r.rewrite(`(GONE (?:\S+ )*?)MENTION `, `$1`)
	}
	if r.Removed == 1 && len(r.Sizes) == 1 {
		if r.Spans = spans(r.Sizes[0], r.traits, r.denied); len(r.Spans) == 0 {
			r.doubt("no chord of the polygon fits what the task says of the one left out")
		}
	}
}

// nameTraits turns each way of naming a chord into an IS= symbol.
func (r *reader) nameTraits() {
	r.rewrite(`SKIP (?:A|#1) VERTEX `, `IS=shortest `)
	r.rewrite(`ON OPPOSITE (?:SIDES|ENDS|VERTICES) `, `IS=central `)
	r.rewrite(`PASS IS=central `, `IS=central `)
	r.rewrite(`(BUT|YET) #2 (OPPOSITE|ADJACENT) VERTICES `, `$1 #1 PAIR $2 VERTICES `)
	r.rewrite(`(PAIR|ALONG|JOIN) (?:#2 |A PAIR )?OPPOSITE VERTICES `, `$1 IS=central `)
	r.rewrite(`(PAIR|ALONG|JOIN) (?:#2 |A PAIR )?ADJACENT VERTICES `, `$1 IS=side `)
	r.rewrite(`OPPOSITE (?:VERTICES |EVERY OTHER |MUTUAL )?([.,] |YET )`, `IS=central $1`)
	r.rewrite(`ADJACENT (?:VERTICES |MUTUAL )?([.,] |YET )`, `IS=side $1`)
	r.rewrite(`(YET |NOT |UNJOIN )ON A `, `${1}ALONG A `)
	r.rewrite(`PAIR (?:VERTICES |POINTS )?`, `IS=pair `)

	// A plural names one chord in "one of the short diagonals", and several after a larger number.
	const counted = `(#1 AMONG |#(?:[2-9]|\d\d+) (?:AMONG )?)((?:IS=\w+ )*)`
	r.rewrite(counted+`DIAGONALS `, `$1${2}DIAGONAL `)
	r.rewrite(counted+`SIDES `, `$1${2}SIDE `)
	r.rewrite(counted+`(?:LINES|ONES) `, `$1${2}LINE `)
	r.rewrite(`AMONG `, ``)
	r.rewrite(`DIAGONAL `, `IS=diagonal `)
	r.rewrite(`SIDE `, `IS=side `)
	r.rewrite(`LINE `, `IS=chord `)
}

// findRemovals returns the matches of each way to leave chords out, with the count and the description.
func (r *reader) findRemovals() [][]string {
	const some = `(A|#\d+) (` + description + afterthought + `)`
	const drawn = `(?:FIGURE |DRAW |JOIN |, )*`

	if r.has(allChords+`(?:FIGURE |, )*AND (?:A|#1) `+description+`DROP `) && !r.has(`DRAW (?:FIGURE |WITH |AND )*`+allChords) {
		r.doubt("the task may remove all the diagonals as well")
	}

	// After a finished clause, "but one side is erased" removes one. Straight after "all diagonals"
	// it would remove all the others.
	r.rewrite(`(DRAW |JOIN |, )YET ((?:A|#1) `+description+`DROP )`, `${1}AND $2`)
	r.rewrite(`(ALLDIAGONALS `+drawn+`)(?:BUT|YET) (#\d+ )`, `${1}EXCEPT ${2}IS=diagonal `)
	r.rewrite(`(ALLPAIRS `+drawn+`)(?:BUT|YET) (#\d+ )`, `${1}EXCEPT ${2}IS=chord `)
	r.rewrite(`(`+allChords+drawn+`)(?:BUT|YET) ((?:A|#\d+) IS=)`, `${1}EXCEPT $2`)
	r.rewrite(`EXCEPT (#\d+ )IS=diagonal IS=side `, `EXCEPT ${1}IS=side `)
	r.rewrite(`(EXCEPT #1 (?:IS=(?:diagonal|chord|pair) )+), A `, `$1`) // "except one, a short diagonal"
	found := r.rewrite(`EXCEPT `+some, `AND GONE `)
	found = append(found, r.rewrite(`BUT (#\d+) (`+description+`)`, `WITH GONE `)...)
	found = append(found, r.rewrite(`DROP `+some, `GONE `)...)
	found = append(found, r.rewrite(`(A|#\d+) (`+description+`)(?:HAVE )?(?:DROP|UNJOIN) `, `GONE `)...)
	return append(found, r.rewrite(`(A|#1) DROP (`+description+`)`, `GONE `)...)
}

func (r *reader) describe(text string) {
	for _, m := range phrase(`(NOT (?:ALONG |JOIN )?(?:A )?)?IS=(\w+)((?: IS=\w+)*)`).FindAllStringSubmatch(" "+text, -1) {
		traits := append([]string{m[2]}, strings.Fields(strings.ReplaceAll(m[3], "IS=", ""))...)
		if m[1] != "" { // "not a short diagonal" denies the two together
			r.denied = append(r.denied, traits)
		} else {
			r.traits = append(r.traits, traits...)
		}
	}
}

// spans returns how far apart the ends can be of a chord that has the traits and none of the denied sets.
func spans(n int, traits []string, denied [][]string) (possible []int) {
	const mostSpans = 1000
	for span := 1; span <= min(n/2, mostSpans); span++ {
		hasAll := func(set []string) bool {
			return !slices.ContainsFunc(set, func(trait string) bool { return !hasTrait(n, span, trait) })
		}
		if hasAll(traits) && !slices.ContainsFunc(denied, hasAll) {
			possible = append(possible, span)
		}
	}
	return possible
}

func hasTrait(n, span int, trait string) bool {
	longest := n / 2
	switch trait {
	case "side":
		return span == 1
	case "diagonal":
		return span > 1
	case "shortest":
		return span <= 2 // a side is the shortest line, though not the shortest diagonal
	case "short":
		return span <= 2 || span < longest
	case "longest":
		return span > 1 && span == longest
	case "long":
		return span > 2 || span == 2 && longest == 2
	case "central":
		return 2*span == n
	}
	return true
}

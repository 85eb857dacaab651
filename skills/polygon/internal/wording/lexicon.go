package wording

import (
	"fmt"
	"regexp"
	"strings"

	"tandem/internal/numword"
)

var shapes = map[string]int{
	"square": 4, "quadrilateral": 4, "pentagon": 5, "hexagon": 6, "heptagon": 7, "septagon": 7, "octagon": 8,
	"nonagon": 9, "enneagon": 9, "decagon": 10, "hendecagon": 11, "undecagon": 11, "dodecagon": 12,
	"tridecagon": 13, "triskaidecagon": 13, "tetradecagon": 14, "pentadecagon": 15, "hexadecagon": 16,
	"heptadecagon": 17, "octadecagon": 18, "enneadecagon": 19, "nonadecagon": 19, "icosagon": 20,
	"icositetragon": 24, "triacontagon": 30, "tetracontagon": 40, "pentacontagon": 50, "hexacontagon": 60,
}

// classes sorts words and phrases by the part that they play. Those under "" play none: no choice
// among them can change which figure is meant or what is counted.
var classes = map[string]string{
	"": `please, tell, me, i, you, we, my, your, our, is, are, be, been, being, do, does, will, there, what, of, in, to, by, from,
		for, that, which, now, just, exactly, find, can you find, can you see, can be found, can be seen, can you, could you, see,
		visible, appear, appears, get, give, calculate, compute, determine, work out, total, in all, altogether, overall, remain,
		remains, are left, lie, lies, suppose, imagine, consider, take, given, convex, straight, thanks, directly,
		of any size, of all sizes, of every size, any size, all sizes, big or small, large or small, big and small, large and small,
		including overlapping ones`,
	"PAST":    `was, were, did`,
	"FORM":    `formed, made, created, produced`,
	"MAKE":    `form, forms, make, makes, create, produce`,
	"made of": `made of, made from`,
	"LEAVE":   `leave, leaves, leaving`,
	"OUT":     `out`,
	"EDGE":    `edge`,
	"EDGES":   `edges`,
	"INNER":   `interior, internal, inner`,
	"SHAPES": `squares, rectangles, quadrilaterals, parallelograms, rhombuses, trapezoids, trapeziums, kites, pentagons, hexagons,
		polygons, angles, circles`,
	", NOT":   `rather than`,
	"A":       `a, an, a single`,
	"THE":     `the, this, its, their, these, those`,
	"IT":      `it`,
	"THEY":    `they`,
	"AND":     `and, then, and then, as well as, along with, together with`,
	"WITH":    `with`,
	"WHEN":    `if, when, once, after, where`,
	"HAVE":    `has, have, having, contain, contains, hold, holds`,
	"ON":      `on, at`,
	"ALONG":   `along, between`,
	"INSIDE":  `inside, within`,
	"NOT":     `not, never`,
	"NO":      `no, nothing, none`,
	"YET":     `but`,
	"BUT":     `except, apart from, other than, with the exception of, minus, less, without, save`,
	"ALL":     `all, both`,
	"EVERY":   `every, each, every one of, each one of, every single`,
	"OTHER":   `other, others`,
	"MUTUAL":  `one another, to each other, with each other, pairwise`,
	"FULL":    `complete graph, fully connected, completely connected`,
	"REGULAR": `regular`,
	"EVENLY":  `equally spaced, evenly spaced, spaced equally, spaced evenly`,
	"CIRCLE":  `circle`,
	"GON":     `gon`,
	"SIDED":   `sided`,
	"FIGURE":  `figure, picture, diagram, image, polygon, shape, the drawing, this drawing, resulting figure`,

	"REGULAR POLYGON=3": `equilateral triangle, regular triangle`,

	"DRAW": `draw, draws, drew, drawn, drawing, sketch, construct`,
	"JOIN": `connect, connects, connected, connecting, join, joins, joined, joining, link, links, linked, linking`,
	"DROP": `remove, removes, removed, removing, erase, erases, erased, erasing, delete, deletes, deleted, deleting, omit, omits,
		omitted, omitting, missing, absent, undrawn, leave out, leaves out, left out, leaving out, rub out, rubbed out,
		take away, taken away, take out, taken out`,
	"UNJOIN": `unconnected, left unconnected, unjoined`,
	"SKIP":   `skip, skips, skipped, skipping`,
	"CUT":    `cut, cuts, divide, divides, divided, split, splits, slice, slices, sliced, partition, partitioned, fall`,
	"INTO":   `into`,
	"CROSS":  `cross, crosses, intersect, intersects, meet`,

	"DIAGONAL":  `diagonal`,
	"DIAGONALS": `diagonals`,
	"SIDE":      `side, outer side, outer edge`,
	"SIDES":     `sides, outer sides, outer edges`,
	"LINE":      `line, chord, segment, line segment, connection`,
	"LINES":     `lines, chords, segments, line segments, connections`,
	"ONES":      `ones`,
	"VERTEX":    `vertex, corner`,
	"VERTICES":  `vertices, vertexes, corners`,
	"ENDS":      `ends`,
	"POINTS":    `points`,
	"PAIR":      `pair`,
	"THE PAIR":  `that pair`,
	"PAIRS":     `pairs`,
	"DISTINCT":  `distinct, different`,
	"OPPOSITE":  `opposite, opposing, diametrically opposite`,
	"ADJACENT":  `adjacent, neighbouring, neighboring, consecutive`,

	"IS=short":         `short, shorter, minor`,
	"IS=shortest":      `shortest`,
	"IS=long":          `long, longer`,
	"IS=longest":       `longest, main, major`,
	"IS=central":       `through the centre, through the center, through the middle`,
	"PASS":             `pass, passes, passing, go, goes, going, run, runs`,
	"IS=central LINE":  `diameter`,
	"IS=central LINES": `diameters`,

	"ASK":             `how many, number of, count, count of`,
	"COUNT=triangles": `triangles`,
	"COUNT=regions":   `regions, pieces, parts, areas, cells, sections, zones, enclosed regions, separate regions`,
	"COUNT=intersections": `intersections, crossings, intersection points, crossing points, points of intersection,
		points of crossing`,
}

const longestPhrase = 4

var classOf = func() map[string]string {
	index := map[string]string{}
	for class, phrases := range classes {
		for phrase := range strings.SplitSeq(phrases, ",") {
			index[strings.TrimSpace(phrase)] = class
		}
	}
	for name, n := range shapes {
		index[name] = fmt.Sprintf("POLYGON=%d", n)
	}
	index["square"] = "REGULAR POLYGON=4"
	return index
}()

var (
	tokenPattern = regexp.MustCompile(`#\d+|[\p{L}\p{M}\p{N}]+|[^\s"“”'’-]`)
	contractions = strings.NewReplacer("n't", " not", "n’t", " not", "what's", "what", "what’s", "what", "#", " ♯ ")
)

// symbols spells the task in classes, with a space after each. A whole number is #n, the end of a
// sentence is ".", and a word with no class stays as it is, in lower case.
func symbols(task string) string {
	tokens := tokenPattern.FindAllString(withNumbers(contractions.Replace(strings.ToLower(task))), -1)
	var out strings.Builder
	for len(tokens) > 0 {
		symbol, length := classify(tokens)
		if tokens = tokens[length:]; symbol != "" {
			out.WriteString(symbol + " ")
		}
	}
	return out.String()
}

func classify(tokens []string) (symbol string, length int) {
	for length = min(longestPhrase, len(tokens)); length > 0; length-- {
		phrase := strings.ReplaceAll(strings.Join(tokens[:length], " "), "#1 ", "one ")
		if class, ok := classOf[phrase]; ok {
			return class, length
		}
	}
	switch token := tokens[0]; token {
	case ".", "?", "!", ";", ":":
		return ".", 1
	case "(", ")", "–", "—":
		return ",", 1
	default:
		return token, 1
	}
}

func withNumbers(text string) string {
	var out strings.Builder
	end := 0
	for _, n := range numword.Find(text) {
		plain := n.Kind == numword.Digits || n.Kind == numword.Cardinal
		if plain && !n.Ambiguous && n.Value.IsInt() && n.Value.Sign() >= 0 && n.Value.Num().BitLen() < 63 {
			fmt.Fprintf(&out, "%s #%s ", text[end:n.Start], n.Value.Num())
			end = n.End
		}
	}
	return out.String() + text[end:]
}

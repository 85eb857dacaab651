package wording_test

import (
	"strings"
	"testing"

	"tandem/internal/fuzztext"
	"tandem/skills/polygon/internal/wording"
)

var figureWords = fuzztext.Words("a |the |regular |hexagon |12-gon |polygon |with |7 |one |two |sides |vertices |all |every |pair |of |diagonals |side |short |long |" +
	"opposite |adjacent |not |except |remove |connect |draw |how many |triangles |regions |intersections |in |are |circle |. |? |, |\xff")

func FuzzAFigureWithNoDoubtIsOneFigureAndHasNoIdleWord(f *testing.F) {
	f.Add("Draw a regular hexagon with all diagonals except one short diagonal. How many triangles are there?", uint8(3))
	f.Add("A regular octagon has all its diagonals. Count the regions.", uint8(0))
	f.Fuzz(func(t *testing.T, task string, at uint8) {
		task = figureWords.Spell(task)
		figure := wording.Read(task)
		if len(figure.Doubts) > 0 {
			return
		}
		if len(figure.Sizes) != 1 || len(figure.Counts) != 1 || figure.Removed == wording.Unknown {
			t.Fatalf("%q is %+v", task, figure)
		}
		words := strings.Split(task, " ")
		i := int(at) % len(words)
		if longer := strings.Join(words[:i], " ") + " zq " + strings.Join(words[i:], " "); len(wording.Read(longer).Doubts) == 0 {
			t.Fatalf("%q leaves no doubt", longer)
		}
	})
}

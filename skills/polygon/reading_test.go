package polygon_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tandem/skills"
	"tandem/skills/polygon"
)

var (
	removals = []string{"NONE", "SIDE", "SHORT_DIAGONAL", "LONG_OR_OPPOSITE"}
	counts   = []string{"triangles", "regions", "intersections"}
)

// completeForms returns every form for which the task's wording is a whole second reading.
func completeForms(task string) (forms []string) {
	var asked struct {
		Properties struct{ N struct{ Enum []int } }
	}
	if schema, err := polygon.Skill().Reading.Form(task); err != nil || json.Unmarshal(schema, &asked) != nil {
		return nil
	}
	for _, n := range asked.Properties.N.Enum {
		for removed := range 2 {
			for _, kind := range removals {
				for _, count := range counts {
					args := fmt.Sprintf(`{"n":%d,"num_removed":%d,"removed_type":%q,"count":%q}`, n, removed, kind, count)
					if polygon.Skill().Reading.Ground(task, json.RawMessage(args)).Complete {
						forms = append(forms, fmt.Sprint(n, " ", kind, " ", count))
					}
				}
			}
		}
	}
	return forms
}

func TestWordingAdmitsOnlyTheRightForm(t *testing.T) {
	for task, want := range map[string]string{
		"Draw a regular hexagon and connect every pair of vertices except one. The pair you don't connect are not on opposite sides of the hexagon but along a shorter diagonal. How many triangles of any size are in this figure?": "6 SHORT_DIAGONAL triangles",
		"Draw a regular hexagon and connect every pair of vertices except one. The pair you don't connect are on opposite sides of the hexagon, not along a shorter diagonal. How many triangles are there?":                         "6 LONG_OR_OPPOSITE triangles",
		"A regular hexagon has all diagonals but one. It is not a short diagonal. How many regions?":                                                                                                                                 "6 LONG_OR_OPPOSITE regions",
		"A regular heptagon has all its diagonals, but one side is erased. Count the triangles.":                                                                                                                                     "7 SIDE triangles",
		"How many triangles are in a regular octagon with all diagonals when one of the shortest diagonals is removed?":                                                                                                              "8 SHORT_DIAGONAL triangles",
		"Into how many pieces do the diagonals cut a regular 12-gon?":                                                                                                                                                                "12 NONE regions",
		"At how many points do the diagonals of a regular nine-sided polygon cross?":                                                                                                                                                 "9 NONE intersections",
		"Ten points evenly spaced on a circle; join each pair. How many triangles?":                                                                                                                                                  "10 NONE triangles",
		"HOW MANY TRIANGLES IN A REGULAR PENTAGON WITH ALL SIDES AND DIAGONALS":                                                                                                                                                      "5 NONE triangles",
	} {
		if got := strings.Join(completeForms(task), "; "); got != want {
			t.Errorf("%s\nadmits %q, want %q", task, got, want)
		}
	}
}

func TestWhatTheFormCannotExpressIsNeverCovered(t *testing.T) {
	const figure = "A regular hexagon has all its diagonals drawn. "
	for _, task := range []string{
		figure + "How many squares are there?",
		figure + "How many isosceles triangles are there?",
		figure + "How many different triangles are there?",
		figure + "How many interior triangles are there?",
		figure + "How many triangles have a side on the hexagon?",
		figure + "How many triangles contain a short diagonal?",
		figure + "How many triangles are missing one side?",
		figure + "How many triangles without one side?",
		figure + "How many triangles are not in the figure?",
		figure + "How many triangles are removed when one short diagonal is removed?",
		figure + "How many regions are triangles?",
		figure + "How many triangles and how many regions?",
		figure + "Into how many triangles is it cut?",
		figure + "How many regions do the diagonals cross?",
		figure + "How many intersection points are on each diagonal?",
		figure + "How many intersection points are on the hexagon?",
		figure + "How many times do the diagonals cross?",
		figure + "How many triangles are there, times 2?",
		figure + "How many triangles are there plus one?",
		figure + "How many triangles are there minus one?",
		figure + "Remove one vertex. How many triangles are there?",
		figure + "Remove one pair of opposite vertices. How many triangles are there?",
		figure + "Remove one diagonal. How many triangles are there?",
		figure + "Remove a side and a short diagonal. How many triangles are there?",
		figure + "Remove one side. Remove one side. How many triangles are there?",
		figure + "Remove the short diagonals. How many triangles are there?",
		figure + "Do not remove one side. How many triangles are there?",
		figure + "Remove one side and draw it. How many triangles are there?",
		figure + "Draw a regular hexagon inside it. How many triangles are there?",
		"How many triangles are in a cube with all its diagonals drawn?",
		"How many triangles are in a regular hexagon?",
		"How many triangles are in a hexagon with all diagonals?",
		"How many triangles are in a regular hexagon with no diagonals?",
		"How many triangles are in a regular hexagon with all diagonals removed?",
		"How many triangles are in a regular hexagon with all long diagonals?",
		"How many triangles are in a regular hexagon with three diagonals?",
		"How many triangles can be formed from the vertices of a regular hexagon?",
		"How many triangles are formed by the diagonals of a regular pentagon?",
		"Draw the diagonals from one vertex of a regular octagon. How many regions?",
		"In a regular hexagon all diagonals but one short diagonal are removed. How many triangles?",
		"Join every vertex of a regular hexagon to every other except one. How many triangles?",
		"A regular hexagon has all diagonals except one pair of opposite sides. How many triangles?",
		"A regular decagon has all diagonals except one shorter diagonal. How many triangles?",
		"A regular heptagon has all diagonals except one through the centre. How many triangles?",
		"Erase one side of a regular hexagon, then draw all sides and diagonals. How many triangles?",
		"Remove one side and all diagonals of a regular hexagon. How many triangles?",
		"A regular hexagon has all diagonals and one side removed. How many triangles?",
		"Six points are equally spaced on a circle and each pair is joined. How many regions?",
		figure + "Then draw all the diagonals of the inner hexagon. How many triangles are there?",
		figure + "How many triangles are in the hexagon that they form?",
		figure + "How many triangles is it made of?",
		figure + "Into how many sections are they divided?",
		figure + "Count the triangles. Then remove one short diagonal.",
		figure + "Remove one short diagonal. How many triangles are there if you draw it?",
		figure + "Remove one short diagonal. How many triangles contain it?",
		figure + "Remove one long diagonal. How many intersections did it have?",
		figure + "How many triangles are created when one short diagonal is removed?",
		figure + "Remove a short diagonal, then a short diagonal. How many triangles are there?",
		figure + "Remove one shortest line. How many triangles are there?",
		"Take the complete graph of a regular hexagon and remove one edge. How many triangles?",
		"Into how many parts are the diagonals of a regular pentagon divided?",
		"At how many points do all the diagonals of a regular hexagon meet?",
		"At how many points do the diagonals of a regular hexagon intersect the hexagon?",
		"How many triangles can be made with the diagonals of a regular hexagon?",
		"Draw a square with both diagonals. How many regions are square?",
		"Draw a regular hexagon with no lines removed. How many triangles?",
		"regular hexagon, all " + strings.Repeat("the ", 1000) + "diagonals. How many triangles?",
		"Wie viele Dreiecke hat ein regelmäßiges 6-Eck mit allen Diagonalen?",
	} {
		if got := completeForms(task); got != nil {
			t.Errorf("%s\nadmits %q, want no form", task, got)
		}
	}
}

func TestWordingThatIsNotUnderstoodRefutesNothing(t *testing.T) {
	args := json.RawMessage(`{"n":6,"num_removed":1,"removed_type":"SHORT_DIAGONAL"}`)
	for _, task := range []string{
		"Connect every pair of vertices of a regular hexagon except one. Leave out a short diagonal. How many triangles?",
		"A regular hexagon has all diagonals bar a short one. How many traingles?",
	} {
		got := polygon.Skill().Reading.Ground(task, args)
		if len(got.Gaps) == 0 || slices.ContainsFunc(got.Checks, func(c skills.Check) bool { return !c.Passed }) {
			t.Errorf("%s: %+v", task, got)
		}
	}
}

func TestAnyUnknownWordLeavesTheReadingUncovered(t *testing.T) {
	words := strings.Fields("Draw a regular hexagon with all diagonals except one short diagonal . How many triangles are there ?")
	if completeForms(strings.Join(words, " ")) == nil {
		t.Fatal("the plain question is not covered")
	}
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(words)).Draw(t, "at")
		extra := rapid.StringMatching(`zq[a-zé]{0,6}|[2-578]|[%+/=∠]`).Draw(t, "extra")
		task := strings.Join(words[:at], " ") + " " + extra + " " + strings.Join(words[at:], " ")
		args := json.RawMessage(`{"n":6,"num_removed":1,"removed_type":"SHORT_DIAGONAL"}`)
		if polygon.Skill().Reading.Ground(task, args).Complete {
			t.Fatalf("%q is covered", task)
		}
	})
}

package office

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tandem/internal/wording"
)

// filler says nothing of which mail, event or memory is meant.
const filler = "a about all an and any are at be by do email event for from i in inbox is it last latest mail me my of on s that the this to was what when with"

func keywords(text string) map[string]bool {
	words, dropped := wording.Stems(text), wording.Stems(filler)
	maps.DeleteFunc(words, func(word string, _ bool) bool { return dropped[word] })
	return words
}

func shared(a, b map[string]bool) (n int) {
	for word := range a {
		if b[word] {
			n++
		}
	}
	return n
}

// search keeps the items that have the most of the query's words, and among those the ones with
// the most in their heading. The notice says so if that left out any other item with some of them.
func search[T any](items []T, query string, textOf func(T) (heading, rest string)) (found []T, notices []string) {
	wanted := keywords(query)
	if len(wanted) == 0 {
		return items, nil
	}
	best, partial := []int{1, 0}, 0
	for _, item := range items {
		heading, rest := textOf(item)
		score := []int{shared(wanted, wording.Stems(heading, rest)), shared(wanted, wording.Stems(heading))}
		partial += min(score[0], 1)
		switch slices.Compare(score, best) {
		case 1:
			best, found = score, []T{item}
		case 0:
			found = append(found, item)
		}
	}
	if best[0] < len(wanted) {
		notices = append(notices, fmt.Sprintf("nothing has every word of %q; these are the closest", strings.TrimSpace(query)))
	} else if partial > len(found) {
		notices = append(notices, fmt.Sprintf("weaker matches for %q were left out: %d", strings.TrimSpace(query), partial-len(found)))
	}
	return found, notices
}

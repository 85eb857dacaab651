// Package session chooses what a model is shown of a long conversation: the latest exchanges, and
// those of the rest that bear on the task.
package session

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tandem/harness"
	"tandem/internal/index"
	"tandem/skills"
)

// The room is in bytes, which follow tokens across scripts better than characters do. In all it
// comes to about a quarter of the default window of 4096 tokens.
const (
	recentRoom    = 2400
	recentMost    = 6
	retrievedRoom = 1600
	retrievedMost = 3

	chunkSize = 400 // characters
	gap       = " […] "
)

// An Exchange is a task and what came of it.
type Exchange struct {
	Said, Reply string
	Page        string // the first web page that the reply came from, for which the agent loop is more careful
}

// ExchangeOf returns a task that has ended as an exchange.
func ExchangeOf(said string, r harness.Result) Exchange {
	e := Exchange{Said: said, Reply: Reply(r)}
	if i := slices.IndexFunc(r.Sources, func(s skills.Source) bool { return strings.Contains(s.Name, "://") }); i >= 0 {
		e.Page = r.Sources[i].Name
	}
	return e
}

func (e Exchange) size() int { return len(e.Said) + len(e.Reply) }

// A History is what one task is shown. It is a stored format.
type History struct {
	Turns   []harness.Turn `json:"turns,omitempty"`
	Notices []string       `json:"notices,omitempty"`
}

// Add appends an exchange.
func (h *History) Add(e Exchange) {
	if e.Page != "" {
		e.Reply += fmt.Sprintf(" (Source: %.100s)", e.Page)
	}
	h.Turns = append(h.Turns, harness.Turn{Role: "user", Content: e.Said}, harness.Turn{Role: "assistant", Content: e.Reply})
}

// Reply words a task's result as the assistant's turn.
func Reply(r harness.Result) string {
	switch {
	case r.Status != harness.Done && r.Error != nil:
		return "That was not completed: " + r.Error.Message
	case r.Verdict == harness.Rejected:
		return r.Answer + " (This failed a check: " + r.Reason + ")"
	}
	return r.Answer
}

// Choose returns the history for a task, given the exchanges before it, oldest first.
func Choose(ctx context.Context, earlier []Exchange, task string, similarity index.Similarity) (h History) {
	shown, start := map[int]Exchange{}, len(earlier)
	for room := recentRoom; start > 0 && len(shown) < recentMost; start-- {
		e := earlier[start-1].clipped(ctx, task, recentRoom*2/3)
		if room -= e.size(); room < 0 {
			break
		}
		shown[start-1] = e
	}
	maps.Copy(shown, retrieve(ctx, earlier[:start], task, similarity))
	clipped := 0
	for _, i := range slices.Sorted(maps.Keys(shown)) {
		if h.Add(shown[i]); shown[i] != earlier[i] {
			clipped++
		}
	}
	if page := unshownPage(earlier, shown); page != "" {
		h.Turns[len(h.Turns)-1].Content += fmt.Sprintf(" (Read earlier: %.100s)", page)
	}
	if start > 0 {
		h.Notices = append(h.Notices, fmt.Sprintf("of the session's %d earlier tasks, this one was given the latest %d, and %d more for bearing on it",
			len(earlier), len(earlier)-start, len(shown)-len(earlier)+start))
	}
	if clipped > 0 {
		h.Notices = append(h.Notices, fmt.Sprintf("the session's earlier tasks were too long to be given whole: %d clipped", clipped))
	}
	return h
}

// unshownPage returns a page that the session has read, if no shown exchange names one. Its orders
// can outlive its own exchange in the replies that follow.
func unshownPage(earlier []Exchange, shown map[int]Exchange) string {
	fromPage := func(e Exchange) bool { return e.Page != "" }
	i := slices.IndexFunc(earlier, fromPage)
	if i < 0 || len(shown) == 0 || slices.ContainsFunc(slices.Collect(maps.Values(shown)), fromPage) {
		return ""
	}
	return earlier[i].Page
}

func retrieve(ctx context.Context, older []Exchange, task string, similarity index.Similarity) map[int]Exchange {
	var chunks []string
	var from []int
	for i, e := range older {
		for _, chunk := range index.Split(e.Said+"\n"+e.Reply, chunkSize) {
			chunks, from = append(chunks, chunk), append(from, i)
		}
	}
	found := map[int]Exchange{}
	for _, hit := range index.New(chunks).Search(ctx, task, len(chunks), similarity) {
		if len(found) == retrievedMost {
			break
		}
		if _, have := found[from[hit]]; !have {
			found[from[hit]] = older[from[hit]].clipped(ctx, task, retrievedRoom/retrievedMost)
		}
	}
	return found
}

// clipped gives each side half the room, and whatever the other leaves.
func (e Exchange) clipped(ctx context.Context, task string, room int) Exchange {
	said := clip(ctx, e.Said, task, max(room/2, room-len(e.Reply)))
	return Exchange{said, clip(ctx, e.Reply, task, room-len(said)), e.Page}
}

// clip keeps the pieces of a text that bear on the task, then its end and its start, and marks each gap.
func clip(ctx context.Context, text, task string, room int) string {
	if len(text) <= room {
		return text
	}
	const widestCharacter = 4
	pieces := index.Split(text, (room-2*len(gap))/widestCharacter)
	wanted := append(index.New(pieces).Search(ctx, task, len(pieces), nil), len(pieces)-1)
	for i := range pieces {
		wanted = append(wanted, i)
	}
	kept := make([]bool, len(pieces))
	room -= len(gap)
	for _, i := range wanted {
		if cost := len(pieces[i]) + len(gap); !kept[i] && cost <= room {
			kept[i], room = true, room-cost
		}
	}
	var out strings.Builder
	for i, piece := range pieces {
		if kept[i] {
			out.WriteString(piece)
		} else if i == 0 || kept[i-1] {
			out.WriteString(gap)
		}
	}
	return out.String()
}

package extract

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/extract/internal/plan"
)

const (
	listTokens       = 400
	listInstructions = "List every item that the text states, in its order, copied word for word. What the text does not state is null."
)

func listExamples() []skills.Example {
	return []skills.Example{{
		Task: "Text: The trail passes Elk Ridge and Mirror Lake, and ends at Fort Ash.\n\nplaces: Places named",
		Args: json.RawMessage(`{"places":["Elk Ridge","Mirror Lake","Fort Ash"]}`),
	}, {
		Task: "Text: We planted six oaks, a row of tulips and 40 ferns.\n\nplants: What was planted\n- plant: plant\n- count: How many",
		Args: json.RawMessage(`{"plants":[{"plant":"oaks","count":"six"},{"plant":"tulips","count":null},{"plant":"ferns","count":"40"}]}`),
	}, {
		Task: "Text: The hall was empty all day.\n\nspeakers: Who spoke",
		Args: json.RawMessage(`{"speakers":[]}`),
	}}
}

// A list is a field of many items, on its way to a value.
type list struct {
	*plan.Field
	readings []listing
	best     listing
}

// A listing is one model's items, without those that the text does not hold.
type listing struct {
	by     skills.Reader
	items  []json.RawMessage
	quotes []quote
	labels []string // pointers to the values that are not copied
	doubts []string
}

// A quote is where a part of the value stands.
type quote struct {
	span
	field   *plan.Field
	pointer string
	item    int
}

// listForm returns the schema in which models copy a field, and the lines that describe its members.
func listForm(f *plan.Field) (form json.RawMessage, lines []string) {
	switch f.Way {
	case plan.List:
		form, lines = listForm(f.Item)
		return json.RawMessage(`{"type":"array","items":` + string(form) + `}`), lines
	case plan.Object:
		var members jsonobj.Object
		for _, member := range f.Fields {
			inner, more := listForm(member)
			members, lines = members.With(member.Name, inner), append(append(lines, "- "+line(member.Name, member)), more...)
		}
		return jsonobj.Schema(members), lines
	case plan.Copied:
		return textOrNull, nil
	}
	return f.Schema.Raw(), nil
}

func (r *reading) askList(ctx context.Context, role skills.Role, l *list) {
	form, lines := listForm(l.Field)
	var read listing
	for _, w := range r.windows {
		members, answer, ok := r.fill(ctx, role, skills.Question{
			Instructions: listInstructions, Examples: listExamples(), MaxTokens: listTokens,
			Text:   r.prompt(w, append([]string{line(key(l.Field), l.Field)}, lines...)),
			Schema: jsonobj.Schema(jsonobj.Object{{Key: key(l.Field), Value: form}}),
		})
		if !ok {
			read.doubts = append(read.doubts, "a part of the text was not read")
			continue
		}
		read.by = answer.By
		g := grounder{reading: r, listing: &read, window: w}
		read.items = g.items(l.Field, members.Get(key(l.Field)), l.Pointer, read.items, true)
	}
	if read.by.Role == "" {
		return
	}
	// The later reader is the larger, but an empty answer is no reason to drop what stands in the text.
	if l.readings = append(l.readings, read); len(read.items) > 0 || len(l.best.items) == 0 {
		l.best = read
	}
}

// A grounder turns a model's items into values that stand in a window.
type grounder struct {
	*reading
	*listing
	window window
	item   int
	near   int // where the last value stood
}

func (g *grounder) doubt(format string, args ...any) {
	g.doubts = append(g.doubts, fmt.Sprintf(format, args...))
}

// items appends the items that fit their schema.
func (g *grounder) items(f *plan.Field, answer json.RawMessage, pointer string, kept []json.RawMessage, outermost bool) []json.RawMessage {
	var items []json.RawMessage
	_ = json.Unmarshal(answer, &items) // the answer fits listForm
	for _, item := range items {
		if outermost {
			g.item = len(kept)
		}
		before, labels := len(g.quotes), len(g.labels)
		value := g.value(f.Item, item, pointer+"/"+strconv.Itoa(len(kept)))
		repeat := slices.ContainsFunc(kept, func(v json.RawMessage) bool { return jsonobj.Equal(v, value) })
		switch {
		case len(g.quotes) == before:
		case f.Item.Schema.Validate(value) != nil:
			g.doubt("an item was left out, since it lacks a value that the schema requires: %s", value)
		case !repeat || f.Item.Way == plan.Object:
			kept = append(kept, value)
			continue
		}
		g.quotes, g.labels = g.quotes[:before], g.labels[:labels]
	}
	return kept
}

// value returns nil for what the text does not state.
func (g *grounder) value(f *plan.Field, answer json.RawMessage, pointer string) json.RawMessage {
	switch f.Way {
	case plan.List:
		return array(g.items(f, answer, pointer, nil, false))
	case plan.Object:
		members, _ := jsonobj.Parse(answer)
		var object jsonobj.Object
		for _, member := range f.Fields {
			if v := orNull(member, g.value(member, members.Get(member.Name), pointer+plan.Escape(member.Name))); v != nil {
				object = object.With(member.Name, v)
			}
		}
		return object.JSON()
	case plan.Copied:
		return g.copied(f, answer, pointer)
	case plan.Chosen:
		g.doubt("nothing checks the label %s of an item", f.Name)
	}
	g.labels = append(g.labels, pointer)
	return answer
}

// copied takes the free place that is nearest to the value before it.
func (g *grounder) copied(f *plan.Field, answer json.RawMessage, pointer string) json.RawMessage {
	said, places := g.locate(f, answer, g.window)
	if said == "" {
		return nil
	}
	var free []span
	for _, place := range places {
		if f.Kind >= mention.Number {
			place = g.narrow(f, place)
		}
		if !slices.ContainsFunc(g.quotes, func(q quote) bool { return q.Overlaps(place) }) {
			free = append(free, place)
		}
	}
	if len(free) == 0 {
		g.doubt("%q was left out, since the text does not hold it, or not so often", clip(said))
		return nil
	}
	distance := func(s span) int { return max(s.Start-g.near, g.near-s.Start) }
	at := slices.MinFunc(free, func(a, b span) int { return distance(a) - distance(b) })
	c := g.convert(f, g.of(at))
	if c.value == nil || f.Kind.Shaped() && !g.suits(f, g.scanned.At(at)) {
		g.doubt("%q was left out, since it is no value of %s", clip(said), f.Name)
		return nil
	}
	if c.doubt != "" {
		g.doubt("%s", c.doubt)
	}
	g.near, g.quotes = at.Start, append(g.quotes, quote{at, f, pointer, g.item})
	return c.value
}

// narrow returns the whole mention of the field's kind that a span touches.
func (r *reading) narrow(f *plan.Field, s span) span {
	for _, m := range r.scanned.Mentions {
		if m.Whole && m.Overlaps(s) && r.suits(f, m) {
			return m.Span
		}
	}
	return s
}

func array(items []json.RawMessage) json.RawMessage {
	return jsonobj.Encode(append([]json.RawMessage{}, items...))
}

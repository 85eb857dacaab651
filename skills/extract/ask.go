package extract

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/extract/internal/plan"
)

const (
	fieldsPerCall      = 10
	longestDescription = 400 // bytes of it that go in a prompt
	copyInstructions   = "Copy each field's value from the text, word for word. A field that the text does not state is null."
)

// copyExamples are the same for every schema, so that a server reads them once.
func copyExamples() []skills.Example {
	return []skills.Example{{
		Task: "Text: get me three large Salt of the Earth pies\n\ndish: Name of the dish\nsize: Size word, such as small\nshop: Name of the shop\ncount: How many",
		Args: json.RawMessage(`{"dish":"Salt of the Earth","size":"large","shop":null,"count":"three"}`),
	}, {
		Task: "Text: I have to fly to porto on the ninth of june, 2031.\n\nairline: Airline\norigin: Where from\ndestination: Where to\nday: Day of travel\nseat: Kind of seat",
		Args: json.RawMessage(`{"airline":null,"origin":null,"destination":"porto","day":"ninth of june, 2031","seat":null}`),
	}, {
		Task: "Text: Put this memo from ana ruiz in my odds and ends folder\n\nowner: Name of the person\nfolder: Name of the folder\nfile_kind: Kind of file\ndue: Deadline",
		Args: json.RawMessage(`{"owner":"ana ruiz","folder":"odds and ends","file_kind":"memo","due":null}`),
	}}
}

var textOrNull = json.RawMessage(`{"type":["string","null"]}`)

// key is what models call a field.
func key(f *plan.Field) string {
	if f.Pointer == "" {
		return "value"
	}
	return f.Title()
}

func clip(description string) string {
	description = strings.Join(strings.Fields(description), " ")
	return strings.ToValidUTF8(description[:min(len(description), longestDescription)], "")
}

// meaning describes a field to the embedder.
func meaning(f *plan.Field) string {
	return strings.TrimSuffix(strings.Join(plan.Words(key(f)), " ")+": "+clip(f.Description), ": ")
}

// line describes a field to a model.
func line(name string, f *plan.Field) string {
	if f.Description == "" {
		return name + ": " + strings.Join(plan.Words(name), " ")
	}
	return name + ": " + clip(f.Description)
}

// prompt leaves out an instruction that adds nothing to the fields.
func (r *reading) prompt(w window, lines []string) string {
	if len(r.specifics) > 0 {
		lines = append([]string{r.instruction}, lines...)
	}
	return "Text: " + r.show(w) + "\n\n" + strings.Join(lines, "\n")
}

// fill notes a failed call and carries on, since other readers may still serve.
func (r *reading) fill(ctx context.Context, role skills.Role, q skills.Question) (jsonobj.Object, skills.Answer, bool) {
	q.Second = role != r.models.Readers()[0]
	answer, err := r.models.Fill(ctx, role, q)
	if err != nil {
		r.failure = err
		r.notice("the %s gave no reading: %v", role, err)
		return nil, answer, false
	}
	r.By = answer.By
	members, _ := jsonobj.Parse(answer.Value)
	return members, answer, true
}

// A vote is what one model said of one field, in one window.
type vote struct {
	role   skills.Role // that was asked; another model may have stood in
	by     skills.Reader
	odds   float64 // negative if the endpoint reports none
	said   string  // empty for null
	places []span  // where that stands, without filler at its edges; none if the model made it up
}

// placeholder reports whether a lower-case text is a way to say null.
func placeholder(text string) bool {
	return blank(text) || strings.HasPrefix(text, "not ") && withheld(text[len("not "):])
}

var (
	blank    = mention.Set(`null none n/a na unknown unspecified -`)
	withheld = mention.Set(`specified stated given mentioned provided available applicable found`)
)

// askSlots has a model copy the values of some fields from every window.
func (r *reading) askSlots(ctx context.Context, role skills.Role, slots []*slot) {
	for group := range slices.Chunk(slots, fieldsPerCall) {
		var form jsonobj.Object
		var lines []string
		for _, s := range group {
			form, lines = form.With(key(s.Field), textOrNull), append(lines, line(key(s.Field), s.Field))
		}
		for _, w := range r.windows {
			members, answer, ok := r.fill(ctx, role, skills.Question{
				Instructions: copyInstructions, Examples: copyExamples(), Text: r.prompt(w, lines),
				Schema: jsonobj.Schema(form), MaxTokens: 40 + 30*len(group), Odds: role == skills.Planner,
			})
			for _, s := range group {
				if !ok {
					s.missed = append(s.missed, role)
					continue
				}
				v := vote{role: role, by: answer.By, odds: -1}
				if odds, known := answer.Odds[key(s.Field)]; known {
					v.odds = odds
				}
				v.said, v.places = r.locate(s.Field, members.Get(key(s.Field)), w)
				s.votes = append(s.votes, v)
			}
		}
	}
}

const (
	mostPlaces     = 16
	longestTrimmed = 7 // words; a longer value is a clause, whose grammar words belong to it
)

// locate finds a model's answer in what it was shown.
func (r *reading) locate(f *plan.Field, answer json.RawMessage, w window) (said string, places []span) {
	if json.Unmarshal(answer, &said) != nil || placeholder(strings.ToLower(strings.TrimSpace(said))) {
		return "", nil
	}
	said = strings.TrimSpace(said)
	lines := r.labelled(f)
	for _, passage := range w {
		for _, s := range mention.Find(r.text, passage, withoutFullStop(said)) {
			if f.Kind < mention.Number && slices.Contains(lines, s) {
				places = append(places, s)
			} else if s, ok := r.trim(f, s); ok {
				places = append(places, s)
			}
		}
	}
	if len(places) == 0 && (f.Kind == mention.Number || f.Date) { // "3" for "three"
		for _, m := range r.scanned.Mentions {
			if m.Kind == f.Kind && slices.ContainsFunc(w, func(p span) bool { return p.Holds(m.Span) }) && r.sameValue(f, said, r.of(m.Span)) {
				places = append(places, m.Span)
			}
		}
	}
	return said, places[:min(len(places), mostPlaces)]
}

// trim drops grammar words and the field's own name from the edges of a span, and reports whether anything is left.
func (r *reading) trim(f *plan.Field, s span) (span, bool) {
	t := r.scanned
	from, to := t.Range(s)
	spare := func(i int) bool {
		w := t.Words[i]
		within := slices.ContainsFunc(t.Mentions, func(m mention.Mention) bool { return m.Whole && m.Kind == mention.Time && m.Holds(w.Span) })
		naming := mention.Among(w.Lower, f.Words) || f.Kind == mention.ID && linksCue(w.Lower)
		return !within && (w.Filler() && !denies(w.Lower) || naming && (!w.Capital() || f.Kind.Shaped()) && !slices.Contains(f.Examples, w.Lower))
	}
	if to-from > longestTrimmed {
		return s, true
	}
	first, last := from, to
	for first < last && spare(first) && !opensTitle(t, first, last) {
		first++
	}
	for first < last && spare(last-1) {
		last--
	}
	if first == last {
		return s, false
	}
	if first > from || f.Kind == mention.ID {
		s.Start = max(s.Start, t.Words[first].Start)
	}
	if last < to {
		s.End = t.Words[last-1].End
	}
	// A model may leave out a mark that belongs to the value, such as a currency sign.
	for _, m := range t.Mentions {
		if a, b := t.Range(m.Span); m.Whole && a == first && b == last && m.Holds(s) && s.Holds(span{Start: t.Words[a].Start, End: t.Words[b-1].End}) {
			return m.Span, true
		}
	}
	return s, true
}

func denies(word string) bool { return word == "no" || word == "not" || strings.HasSuffix(word, "n't") }

func opensTitle(t *mention.Text, first, last int) bool {
	return t.Of(t.Words[first].Span) == "The" && first+1 < last && t.Words[first+1].Capital()
}

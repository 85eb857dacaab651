package intent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tandem/internal/jsonobj"
	"tandem/internal/lazy"
	"tandem/internal/numword"
	"tandem/internal/wording"
)

const (
	wondering lexicon = "what when where which who how why whether if"
	finite    lexicon = "is are was were has have had will won't can can't isn't moved starts prefers likes"
)

// text finds the words to write or send: the user's own, or data that the clause points to.
// With neither, a model composes them.
func (d *drafter) text(s *Slot) []Value {
	if first, _ := d.tool.first(Text); first.Name != s.Field.Name {
		return nil
	}
	kept := d.saidLessWhen()
	said := wordsOf(d.of(kept))
	if len(said) > 0 && (d.saidBy == `"` || d.saidBy == ":" || d.tool.act != Send || !wondering.has(said[0].lower)) {
		return d.passOn(kept, said)
	}
	if quotes := d.free(quoteMark); len(quotes) == 1 {
		d.useAfter("text line words", quotes[0].span)
		return valueOf(quotes[0].value, "")
	}
	if !s.Field.Required {
		return nil
	}
	if len(d.free(quoteMark)) > 1 && d.each != nil {
		d.refuse("%q holds several texts; give each in a sentence of its own", d.Text)
	}
	if d.tool.takes(File, NewFile) && (len(d.free(quoteMark)) > 1 || d.before(d.firstFile()).span == d.verb.span && d.verb.lower == "put") {
		return d.lacks(s)
	}
	rest := d.remainder()
	words := wordsOf(rest)
	asks := len(said) > 0 || slices.ContainsFunc(words, func(w word) bool { return lexicon("what when where time date details").has(w.lower) })
	states := !asks && slices.ContainsFunc(words, func(w word) bool { return finite.has(w.lower) }) && !wondering.has(words[0].lower) && !d.has("ask "+replies)
	if d.tool.act == Remind && d.drawn != nil && d.drawn.origin.title() != "" {
		return valueOf(d.drawn.origin.title(), "the reminder was named after what was read")
	}
	if d.tool.act != Keep && d.tool.act != Remind && !states && !d.has(replies) {
		if made := d.lastChange(); made != nil && made.Answer != "" && d.tool.act == Send && !d.has("ask") && !d.source(false).named {
			return valueOf(made.Answer, "the text says what was just done")
		}
		from := d.source(asks || d.has("brief summary overview rundown"))
		composed := len(from.rows) > 0 && from.rows[0].prose() != "" && d.has("summary summarize summarise translate rewrite")
		if from.named && !composed && from.told() != "" {
			text := d.excerpt(from)
			if text == from.told() {
				d.refusePartialCopy()
			}
			values := valueOf(text, "the text is taken from what was read, as it stands")
			values[0].Copied = d.has("copy forward")
			return values
		}
		if d.verb.lower == "copy" { // a model would make the copy up
			d.refuse("nothing was read for %q to copy; name a file that is there", d.Text)
		}
		if d.tool.act == Send || from.named {
			return nil
		}
	}
	if rest == "" || d.has(replies) || words[0].lower == "it" && d.earlier != nil && !states { // "save it as a memory"
		return nil
	}
	return valueOf(rest, fmt.Sprintf("the %s was taken to be %q", s.Field.Name, rest))
}

var sentenceEnd = lazy.Regexp(`\n+|[.!?] +`)

// excerpt returns the sentences of a text that best fit what the task asks of it, or else all that was read.
func (d *drafter) excerpt(from *source) string {
	if from.prose() == nil || d.has("copy forward contents content whole") {
		return from.told()
	}
	var topic []word
	for c := d.Clause; c != nil && (c == d.Clause || !c.Commands()); c = c.earlier {
		topic = append(topic, d.topic(c, c.span, d.task.Tools...)...)
	}
	m := match{}
	for _, sentence := range sentenceEnd().Split(from.rows[0].prose(), -1) {
		m.rows = append(m.rows, row{cells: jsonobj.Object{{Key: "text", Value: jsonobj.Encode(sentence)}}, told: sentence})
	}
	if m.keepWorded(topic); len(m.found) == 0 {
		return from.told()
	}
	if label, value, ok := strings.Cut(m.rows[0].told, ": "); ok && len(m.rows) == 1 && d.tool.act == Create && len(wordsOf(label)) == len(m.found) {
		return value
	}
	return (&source{rows: m.rows}).told()
}

// passOn takes words as the user put them. Unless they are in quotation marks, code cannot always
// tell them from further wishes, or know whom "he" means.
func (d *drafter) passOn(kept span, said []word) []Value {
	text := strings.TrimRight(d.of(kept), " ,")
	dangles := kept != d.said && (d.saidBy != "to" || idle(said[len(said)-1].lower) ||
		slices.ContainsFunc(wordsOf(d.of(span{kept.end, d.said.end})), func(w word) bool { return lexicon("for by").has(w.lower) }))
	if dangles { // the closing date is also part of what is said
		text = d.of(d.said)
	}
	for _, w := range d.plain() {
		if w.end <= d.said.start && lexicon("saying says say that know containing text line").has(w.lower) {
			d.use(w.span)
		}
	}
	d.use(d.said)
	if d.saidBy == `"` {
		return valueOf(d.of(kept), "")
	}
	if d.saidBy != ":" || kept != d.said {
		text = strings.TrimSuffix(text, ".")
	}
	sentence := len(said) > 2 && (lexicon("i i'm i'll i've we we're we'll").has(said[0].lower) ||
		(said[0].capital() || lexicon("the my our").has(said[0].lower)) && slices.ContainsFunc(said, func(w word) bool { return finite.has(w.lower) }))
	unsure := dangles || d.saidBy == "saying" && !sentence || d.saidBy == "to" && d.tool.act != Remind || d.tool.takes(File, NewFile) || strings.ContainsAny(strings.TrimSuffix(text, "."), `,;.("“–—`) || strings.Contains(text, " - ") || d.endsInAWish(said) ||
		slices.ContainsFunc(said, func(w word) bool {
			return (wondering + " " + conditions + " " + recurring + " all both and or then but as please not with by via before after until once only just mean time he she they him her them his it it's that this there").has(w.lower)
		})
	if d.verb.lower == "ask" && d.saidBy == "to" {
		text = "Please " + text
	}
	if unsure || d.tool.act != Send && slices.ContainsFunc(d.marks, func(m mark) bool { return kept.holds(m.span) }) {
		return valueOf(text, fmt.Sprintf("the words to pass on were taken to be %q", text))
	}
	return valueOf(text, "")
}

// endsInAWish reports whether the last words may say how to pass the rest on: "politely", "in German".
func (d *drafter) endsInAWish(said []word) bool {
	last := said[len(said)-1]
	return !last.capital() && strings.HasSuffix(last.lower, "ly") || d.tool.act == Send && last.capital() && len(said) > 1 && lexicon("in on to").has(said[len(said)-2].lower)
}

func (d *drafter) firstFile() span {
	if marks := d.find(fileMark); len(marks) > 0 {
		return marks[0].span
	}
	return span{}
}

// remainder is the longest stretch after the verb that no field has taken, less the words that lead into it.
func (d *drafter) remainder() string {
	var best, run []word
	for _, w := range d.words {
		if w.start < d.verb.end || d.isUsed(w.span) {
			run = nil
			continue
		}
		if len(run) > 0 || !(prepositions+" me know mind a an line text containing").has(w.lower) && !d.tool.nouns[w.stem] {
			run = append(run, w)
		}
		if len(run) > len(best) {
			best = run
		}
	}
	for len(best) > 0 && (idle(best[len(best)-1].lower) && !lexicon("off out").has(best[len(best)-1].lower) || lexicon("end bottom").has(best[len(best)-1].lower) && d.tool.act == Extend) {
		best = best[:len(best)-1]
	}
	if len(best) == 0 || d.tool.act == Keep && d.verb.start-d.start > best[len(best)-1].end-best[0].start { // "I sit upstairs. Remember that."
		if d.tool.act != Keep {
			return ""
		}
		return strings.Trim(d.of(span{d.start, max(d.start, d.verb.start)}), " ,.;")
	}
	return d.of(span{best[0].start, best[len(best)-1].end})
}

// other is for a field of no known kind: a switch or label that the clause names, its only number,
// or a command that it quotes.
func (d *drafter) other(s *Slot) (options []Value) {
	node, name := gjson.ParseBytes(s.Field.Schema), stems(wording.Spoken(s.Field.Name))
	switch kind := node.Get("type").Str; {
	case kind == "boolean":
		for _, w := range d.words {
			if (name[w.stem] || name["total"] && lexicon("sum sums").has(w.lower)) && !marked(d.marks, w) && !negations.has(d.before(w.span).lower) {
				d.use(w.span)
				return valueOf(true, fmt.Sprintf("%q was taken to turn %s on", w.text, s.Field.Name))
			}
		}
	case node.Get("enum").Exists():
		for _, label := range node.Get("enum").Array() {
			if i := slices.IndexFunc(d.plain(), func(w word) bool { return w.stem == stem(label.String()) }); i >= 0 {
				d.use(d.plain()[i].span)
				options = append(options, Value{JSON: json.RawMessage(label.Raw), guess: label.String() + " was taken as the " + s.Field.Name})
			}
		}
	case (kind == "integer" || kind == "number") && s.Field.Required && d.count(Other) == 1:
		if found := numword.Find(d.Text); len(found) == 1 && found[0].Value.IsInt() {
			return valueOf(found[0].Value.Num(), found[0].Value.RatString()+" was taken as the "+s.Field.Name)
		}
	case kind == "string" && s.Field.Required && len(d.free(quoteMark)) == 1 && d.count(Other) == 1:
		m := d.free(quoteMark)[0]
		d.use(m.span)
		return valueOf(m.value, fmt.Sprintf("%q was taken as the %s", m.value, s.Field.Name))
	}
	return options
}

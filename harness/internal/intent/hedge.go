package intent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"tandem/internal/jsonobj"
)

const (
	hearsay    lexicon = "might maybe perhaps already nobody said says wrote leave keep alone"
	exclusions lexicon = "not except keep leave but because since than apart"
)

// Hedge says why the clause, though it speaks of a write, is no plain order for this one.
// It returns "" if code sees no such reason.
func (c *Clause) Hedge(t *Tool, args json.RawMessage, seen []Seen) string {
	return cmp.Or(c.reported(t), c.conditional(), c.untimely(t), c.spared(t, args, seen))
}

// reported is for hearsay, and for a wish that something stay as it is.
func (c *Clause) reported(t *Tool) string {
	if !c.Calls(t) && c.has(hearsay) || c.verb.lower == "keep" && t.act == Keep && !c.has("mind note") {
		return "it may be no order; to have it done, begin with the verb"
	}
	return ""
}

func (c *Clause) conditional() string {
	words := c.plain()
	for i, w := range words {
		polite := i+1 < len(words) && lexicon("you possible").has(words[i+1].lower)
		asked := w.start > c.verb.start && (c.verb.lower == "ask" || c.has("ask asking"))
		inTitle := w.start > c.verb.start && w.capital() && c.verb.text != ""
		if lexicon("if unless provided assuming").has(w.lower) && !polite && !asked && !inTitle {
			return fmt.Sprintf("code cannot judge the condition %q; ask about it first, then give the order", w.text)
		}
	}
	return ""
}

// untimely is for "at 5pm, tell Ann" and "on Fridays", which one call made now cannot honour.
func (c *Clause) untimely(t *Tool) string {
	for _, m := range c.find(clockMark) {
		if t.act == Send && !t.takes(Clock) && m.end <= c.verb.start && len(wordsOf(c.of(span{c.start, c.verb.start}))) <= len(wordsOf(c.of(m.span)))+1 {
			return fmt.Sprintf("%s cannot wait until %s; give the order then", t.Name, c.of(m.span))
		}
	}
	if t.needs(Date) && c.has("mondays tuesdays wednesdays thursdays fridays saturdays sundays weekdays weekends") {
		return t.Name + " cannot repeat; name each day in a sentence of its own"
	}
	return ""
}

// spared objects to a form that is aimed at what the clause sets apart, as "not the dentist" does.
func (c *Clause) spared(t *Tool, args json.RawMessage, seen []Seen) string {
	plain := c.plain()
	at := slices.IndexFunc(plain, func(w word) bool { return w.start > c.verb.start && exclusions.has(w.lower) })
	if at < 0 {
		return ""
	}
	wanted, apart := stems(c.of(span{c.start, plain[at].start})), stems(c.of(span{plain[at].end, c.end}))
	form, _ := jsonobj.Parse(args)
	for _, f := range t.Fields {
		for _, key := range Strings(form.Get(f.Name)) {
			if f.Kind != ID && f.Kind != File {
				break
			}
			name, lead := titleOf(key, seen), 0
			for _, w := range wordsOf(name) {
				if apart[w.stem] {
					lead++
				}
				if wanted[w.stem] {
					lead--
				}
			}
			if lead > 0 {
				return fmt.Sprintf("the task names %q only after %q; name just what is to be changed", name, plain[at].text)
			}
		}
	}
	return ""
}

// titleOf returns what a read called the thing with this id or path.
func titleOf(key string, seen []Seen) string {
	for i := range seen {
		for _, r := range seen[i].rows() {
			if r.key() == key {
				return path.Base(r.title())
			}
		}
	}
	return path.Base(key)
}

package intent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
)

const hearsay lexicon = "might maybe perhaps already nobody said says wrote leave keep alone"

// Hedge says why the clause, though it speaks of a write, is no plain order for this one.
// It returns "" if code sees no such reason.
func (c *Clause) Hedge(t *Tool, args json.RawMessage, seen []Seen) string {
	return cmp.Or(c.reported(t), c.secondHand(t), c.unordered(t), c.task.withdrawn(), c.underNegation(), c.narrated(), c.inSeries(t), c.listed(), c.passedOn(),
		c.conditional(t), c.overtaken(), c.premature(t, seen), c.untimely(t), c.beyond(t), c.unmeasured(t), c.spared(t, args, seen), c.overSource(t, args))
}

// reported is for hearsay, and for a wish that something stay as it is.
func (c *Clause) reported(t *Tool) string {
	if !c.Calls(t) && c.has(hearsay) || c.verb.lower == "keep" && t.act == Keep && !c.has("mind note") {
		return "it may be no order; to have it done, begin with the verb"
	}
	return ""
}

// passedOn objects to an order that may be the rest of a message, and to that message, which may be cut short.
func (c *Clause) passedOn() string {
	for _, o := range c.task.Clauses {
		if o.quoting && (o == c || o.earlier == c) {
			return fmt.Sprintf("%q may be part of the text before it, or an order; put that text in quotation marks", o.Text)
		}
	}
	return ""
}

// conditional objects to a write that hangs on a condition, in its own clause or in any before it.
func (c *Clause) conditional(t *Tool) string {
	found := cmp.Or(c.condition("if unless provided assuming"), c.awaited(t))
	for e := c.earlier; e != nil && found == ""; e = e.earlier {
		found = e.condition("if unless provided assuming whether otherwise")
	}
	if found == "" {
		return ""
	}
	return fmt.Sprintf("code cannot judge the condition %q; ask about it first, then give the order", found)
}

// condition returns the first word of the lexicon that sets a condition, or "".
func (c *Clause) condition(l lexicon) string {
	for _, w := range c.plain() {
		if !l.has(w.lower) {
			continue
		}
		next := c.after(w.span)
		opens := strings.ContainsAny(c.of(span{max(c.start, c.before(w.span).end), w.start}), ".!?") || lexicon("so not yes").has(next.lower)
		polite := next.lower == "possible" || next.lower == "you" && lexicon("can could would will please like don't").has(c.after(next.span).lower)
		asked := c.verb.lower == "ask" || c.has("ask asking")
		inTitle := w.capital() && c.verb.text != ""
		if !polite && (opens || w.start <= c.verb.start || !asked && !inTitle) {
			return w.text
		}
	}
	return ""
}

// unmeasured is for "two free hours" and "three slots", where code would book one usual hour.
func (c *Clause) unmeasured(t *Tool) string {
	const reach = 4 // words from the number to its unit
	for e := c; e != nil && t.needs(Clock) && !t.takes(Text); e = e.earlier {
		for i, w := range e.words {
			counts := lexicon("couple few several half").has(w.lower) || w.lower != "one" && len(numword.Find(w.text)) > 0
			if !counts || marked(e.marks, w) || e.said.holds(w.span) || e != c && e.Commands() {
				continue
			}
			for _, unit := range e.words[i+1 : min(i+1+reach, len(e.words))] {
				if lexicon("hours hrs minutes mins slots gaps").has(unit.lower) && !marked(e.marks, unit) || w.lower == "half" && unit.lower == "hour" {
					return fmt.Sprintf(`code cannot tell how long %q is; ask for one stretch, as in "a free slot of 90 minutes"`, e.of(span{w.start, unit.end}))
				}
			}
		}
	}
	return ""
}

// overSource objects to a write into a file that the task names only as something to draw on.
func (c *Clause) overSource(t *Tool, args json.RawMessage) string {
	if t.act != Create && t.act != Extend || c.has("replace overwrite") {
		return ""
	}
	form, _ := jsonobj.Parse(args)
	for _, f := range t.Fields {
		if f.Kind != NewFile && (f.Kind != File || t.act != Extend) {
			continue
		}
		for _, name := range Strings(form.Get(f.Name)) {
			if c.onlyDrawsOn(name, t) {
				return fmt.Sprintf("the task draws on %s, and does not say to write to it; name the file to write", name)
			}
		}
	}
	return ""
}

func (c *Clause) onlyDrawsOn(name string, t *Tool) (drawn bool) {
	for e := c; e != nil && !drawn; e = e.earlier {
		for _, m := range e.find(fileMark) {
			if !strings.EqualFold(path.Base(m.value), path.Base(name)) {
				continue
			}
			read := !e.Commands() && t.act == Create && !c.has("back there")
			if !read && !e.isSource(m) || path.Clean(name) != path.Clean(m.value) && path.Dir(m.value) != "." {
				return false
			}
			drawn = true
		}
	}
	return drawn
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

package intent

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"tandem/internal/jsonobj"
	"tandem/internal/lazy"
)

const exclusions lexicon = "not except keep leave but because since than apart"

// setsApart finds what a task wants left as it is, wherever it says so.
var setsApart = lazy.Regexp(`(?i)\b(?:except|excluding|apart from|other than|besides|keep|leave|spare)\b[^,;!?\n]*?(?:[,;!?\n]|\.\s|$)|` +
	`(?:^|[.,;!?(]\s*)[^,;!?(\n]{1,60}?\b(?:stays?|remains?)\b`)

// spared objects to a form that is aimed at what the task sets apart, as "not the dentist" does.
func (c *Clause) spared(t *Tool, args json.RawMessage, seen []Seen) string {
	form, _ := jsonobj.Parse(args)
	for _, f := range t.Fields {
		for _, key := range Strings(form.Get(f.Name)) {
			if name := titleOf(key, seen); (f.Kind == ID || f.Kind == File) && c.spares(t)(name) {
				return fmt.Sprintf("the task sets %q apart; name just what is to be changed", name)
			}
		}
	}
	return ""
}

// spares returns a test of whether a name is more in what the task excepts than in what it orders.
func (c *Clause) spares(t *Tool) func(name string) bool {
	var apart, forbidden []map[string]bool
	order, plain := span{c.verbAt(), c.end}, c.plain()
	if at := slices.IndexFunc(plain, func(w word) bool { return w.start > c.verb.start && exclusions.has(w.lower) }); at >= 0 {
		order.end, apart = plain[at].start, append(apart, stems(c.of(span{plain[at].end, c.end})))
	}
	if c.after(c.verb.span).lower == "it" { // named by the words before
		order.start = c.start
	}
	for _, at := range setsApart().FindAllStringIndex(c.task.bare, -1) {
		if part := (span{at[0], at[1]}); !part.overlaps(c.verb.span) {
			apart = append(apart, stems(c.of(part)))
		}
	}
	for _, o := range c.task.Clauses {
		if o.Forbids && (o.Act() == t.act || o.Act() == Unknown || o.verb.lower == "change") {
			forbidden = append(forbidden, stems(o.Text))
		}
	}
	apart = append(apart, forbidden...)
	wanted := stems(c.of(order))
	return func(name string) bool {
		if len(apart) == 0 {
			return false
		}
		words := wordsOf(name)
		hits := func(has map[string]bool) int {
			return len(slices.DeleteFunc(slices.Clone(words), func(w word) bool { return !has[w.stem] }))
		}
		return slices.ContainsFunc(apart, func(has map[string]bool) bool { return hits(has) > hits(wanted) }) ||
			slices.ContainsFunc(forbidden, func(has map[string]bool) bool { return len(words) > 0 && hits(has) == len(words) })
	}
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

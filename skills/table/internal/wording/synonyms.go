package wording

import (
	"slices"
	"strings"

	"tandem/internal/document/grid"
	"tandem/skills/table/internal/query"
)

// This file doubts a query that keeps apart two values which may mean one thing.

const (
	legalForms = "ltd inc corp co llc plc gmbh ag sa limited corporation"
	maxCodes   = 300 // abbreviations in a column that are held against its other values
)

// covered maps a status to the others that people often mean by it too.
var covered = map[string]string{
	"open":     "in progress,reopened,new,pending,on hold,blocked,to do,in review",
	"closed":   "resolved,done,completed,fixed",
	"resolved": "closed,done,fixed",
	"unpaid":   "overdue,past due,part paid,partly paid,partially paid,partial,pending,sent,open",
	"overdue":  "unpaid,past due,part paid,partly paid,partially paid",
	"shipped":  "delivered,in transit",
}

// inspectValues looks at the values that a query picks out, counts or groups by.
func (r *reader) inspectValues(q query.Query) {
	for _, f := range r.filters {
		if f.column.Kind != grid.Texts || f.test != query.Is && f.test != query.IsNot {
			continue
		}
		r.inspectStatus(f)
		r.inspectSynonyms(f.column, func(a, b string) bool { return f.names(a) != f.names(b) })
	}
	grouped := q.Group
	switch {
	case q.Op == query.Distinct, q.Measure != "" && (q.Op == query.Most || q.Op == query.Least):
		grouped = q.Column
	case q.Op == query.Count && r.has(distinct) && r.at(r.find(distinct)+1).column() != nil: // every row has its own value
		grouped = r.at(r.find(distinct) + 1).column().Name
	case grouped == "":
		return
	}
	if c := r.columnNamed(grouped); c.Kind == grid.Texts {
		r.inspectSynonyms(c, func(string, string) bool { return true })
		if at := slices.IndexFunc(c.sample(), func(v string) bool { return among(grid.Fold(v), "anonymous unknown various") }); at >= 0 && q.Group == "" {
			r.doubt("%q was taken for one %s", c.Values[at], c.Name)
		}
	}
}

func (f filter) names(cell string) bool {
	return slices.ContainsFunc(f.values, func(v string) bool { return grid.Fold(v) == grid.Fold(cell) })
}

// inspectStatus doubts "open tickets" where some are in progress. To name the column settles it.
func (r *reader) inspectStatus(f filter) {
	if len(f.column.Values) > maxKinds || slices.Contains(r.stems, f.column.head()) {
		return
	}
	for _, asked := range f.values {
		others := strings.Split(covered[grid.Fold(asked)], ",")
		for _, cell := range f.column.Values[1:] {
			if cell != "" && slices.Contains(others, grid.Fold(cell)) && !f.names(cell) {
				r.doubt("%q was not taken to cover %q; say \"%s is %[1]s\" if that is meant", asked, cell, f.column.Name)
				return
			}
		}
	}
}

// inspectSynonyms doubts the first two values that may be one, of those that it matters to keep apart.
func (r *reader) inspectSynonyms(c *column, matters func(a, b string) bool) {
	var codes []string
	for _, v := range c.sample() {
		if code := strings.ReplaceAll(v, ".", ""); len(code) <= 3 && len(codes) < maxCodes && code != "" && strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
			codes = append(codes, v)
		}
	}
	coded := c.named("state province gender sex")
	byName := map[string]string{}
	for _, v := range c.sample() {
		words := nameWords(v)
		if len(words) == 0 {
			continue
		}
		name := strings.Join(words, "")
		twin, seen := byName[name]
		if strings.Contains(v, " #") && strings.Contains(twin, " #") {
			continue // "Store #1" is not "Store #2"
		}
		if !seen {
			byName[name] = v
			if at := slices.IndexFunc(codes, func(code string) bool { return abbreviates(code, words, coded) && matters(code, v) }); at >= 0 {
				twin = codes[at]
			}
		}
		if twin != "" && grid.Fold(twin) != grid.Fold(v) && matters(twin, v) {
			r.doubt("%s holds both %.60q and %.60q, which were kept apart", c.Name, twin, v)
			return
		}
	}
}

// nameWords returns the words of a cell, less a firm's legal form and a reference such as " #221". Any other cell with a digit is no name.
func nameWords(cell string) (words []string) {
	cell, _, _ = strings.Cut(cell, " #")
	cell, _, _ = strings.Cut(cell, " *")
	if len(cell) > 60 || strings.ContainsAny(cell, "0123456789") {
		return nil
	}
	for _, w := range appendWords(nil, cell) {
		words = append(words, w.text)
	}
	for len(words) > 1 && among(words[len(words)-1], legalForms) {
		words = words[:len(words)-1]
	}
	return words
}

// abbreviates recognises initials, and in a column that is often coded, letters of one word: "TX" of "Texas".
func abbreviates(code string, words []string, coded bool) bool {
	if code[0]|0x20 != words[0][0] {
		return false
	}
	code = strings.ToLower(strings.ReplaceAll(code, ".", ""))
	if len(words) == 1 {
		rest := words[0]
		for _, letter := range code {
			var found bool
			if _, rest, found = strings.Cut(rest, string(letter)); !found {
				return false
			}
		}
		return coded && len(words[0]) > 3 || code == "us" && words[0] == "usa"
	}
	var initials string
	for _, w := range words {
		if !among(w, "of and & the") {
			initials += w[:1]
		}
	}
	return len(initials) > 1 && strings.HasPrefix(code, initials)
}

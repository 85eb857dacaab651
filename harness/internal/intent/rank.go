package intent

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Margin is how far a tool's score must lead for code to choose it alone.
const Margin = 1.5

// A Match is how well a tool's wording fits a clause.
type Match struct {
	Tool  *Tool
	Score float64
}

// Calls reports whether the clause's own words ask for a change of the sort that the tool makes.
func (c *Clause) Calls(t *Tool) bool {
	if !t.Writes() || c.Question || c.Forbids || c.task.forbids(t) || t.act == Create && c.Ignores(t) && c.fillsFile() {
		return false
	}
	own, named := t.verbs[c.verb.lower], c.names(t) > 0
	switch c.Act() {
	case Look:
		return own && named
	case Create:
		adds := t.act != Remove && t.act != Change && t.act != Launch
		if own {
			return named || adds && (c.suits(t) || lexicon("book schedule").has(c.verb.lower))
		}
		implied := t.act == Create && c.suits(t) && c.verb.lower != "add"
		return (named || implied) && adds && (t.act != Send || slices.Contains(c.acts, Send))
	case Unknown:
		return own && (named || t.act != Remove && t.act != Change)
	}
	return own || t.act == c.Act() || named && slices.Contains(c.acts, t.act)
}

// suits reports whether the clause holds values of the sort that the tool is about.
func (c *Clause) suits(t *Tool) bool {
	dated := len(c.find(dateMark))+len(c.find(clockMark)) > 0 || c.has("it there then") && c.earlier != nil && len(c.earlier.find(dateMark)) > 0
	return t.needs(Date, Clock) && dated && len(c.find(fileMark)) == 0 ||
		t.needs(File, NewFile) && !t.needs(Rows) && len(c.find(fileMark)) > 0 ||
		t.act == Send && len(c.find(addressMark))+len(c.namesAfter("to")) > 0
}

// forbids reports whether some clause rules the tool out altogether, as "don't send it" does.
func (t *Task) forbids(tool *Tool) bool {
	return slices.ContainsFunc(t.Clauses, func(c *Clause) bool {
		if !c.Forbids {
			return false
		}
		object := c.words
		if i := slices.IndexFunc(object, func(w word) bool { return lexicon("until till before without").has(w.lower) }); i >= 0 {
			object = object[:i]
		}
		wholly := !slices.ContainsFunc(object, func(w word) bool {
			return w.start > c.verb.start && !idle(w.lower) && !lexicon("anything yet any out").has(w.lower) && !tool.nouns[w.stem]
		})
		return c.verb.text == "" || wholly && (tool.verbs[c.verb.lower] || tool.act == c.Act() || c.Act() == Change && c.has("anything"))
	})
}

// names scores the clause's use of the nouns in a tool's name. The first noun is the verb's
// object, and counts most.
func (c *Clause) names(t *Tool) (score float64) {
	if known, ok := c.named[t]; ok {
		return known
	}
	weight, counted := 4.0, map[string]bool{}
	for _, s := range c.things() {
		if t.nouns[s] && !counted[s] {
			score, counted[s] = score+weight, true
		}
		if weight > 2 && slices.ContainsFunc(c.task.Tools, func(o *Tool) bool { return o.nouns[s] && o.Writes() == t.Writes() }) {
			weight = 2
		}
	}
	if c.named == nil {
		c.named = map[*Tool]float64{}
	}
	c.named[t] = score
	return score
}

// things returns the stems of the clause's plain words, and what the endings of its files stand for.
func (c *Clause) things() (all []string) {
	if c.stems != nil {
		return c.stems
	}
	var scene []string
	content := false // "tell Ann the date from Bo's email" does not ask for an email
	for _, w := range c.plain() {
		content = content || c.Act() == Send && w.start > c.verb.start && lexicon("from about of what when").has(w.lower) && !replies.has(c.verb.lower)
		switch {
		case content && !lexicon("by via").has(c.before(w.span).lower):
		case idle(w.lower), w.span == c.verb.span && w.lower == "schedule":
		case w.start < c.verb.start:
			scene = append(scene, w.stem)
		default:
			all = append(all, w.stem)
		}
	}
	for _, m := range slices.Backward(c.find(fileMark)) {
		if kind := stem(strings.TrimPrefix(path.Ext(m.value), ".")); lexicon("spreadsheet presentation").has(kind) {
			all = append(all, kind)
		}
	}
	c.stems = append(all, scene...)
	return c.stems
}

func (c *Clause) score(t *Tool) float64 {
	score := c.names(t)
	add := func(points float64, when bool) {
		if when {
			score += points
		}
	}
	for _, s := range c.things() {
		add(0.5, t.vocabulary[s] && !t.nouns[s] && s != c.verb.stem)
	}
	add(-2, t.Writes() && c.names(t) == 0 && slices.ContainsFunc(c.task.Tools, func(o *Tool) bool { return c.Calls(o) && c.names(o) > 0 }))
	dated, filed := len(c.find(dateMark))+len(c.find(clockMark)) > 0, len(c.find(fileMark)) > 0
	add(2, t.Writes() && t.verbs[c.verb.lower])
	add(1, t.Writes() && t.act == c.Act())
	add(1, t.nameVerb != "" && t.nameVerb == c.verb.lower && (t.Writes() || score > 0))
	add(1, dated && t.takes(Date, Clock) && (t.Writes() || t.Local))
	add(2, filed && t.takes(File, NewFile))
	add(3, !t.Writes() && len(c.Files()) > 0 && t.needs(File))
	if f, ok := t.first(File); ok && !t.Writes() && len(c.Files()) > 0 && t.extension(f) != "" {
		add(-2, !slices.ContainsFunc(c.Files(), func(name string) bool { return strings.EqualFold(path.Ext(name), t.extension(f)) }))
	}
	add(-2, !t.Writes() && !filed && t.needs(File))
	add(-1, !t.Writes() && t.needs(ID, Query) && t.nameVerb != c.verb.lower)
	add(2, t.Writes() && len(c.find(addressMark)) > 0 && t.nouns["email"])
	if to, ok := t.first(Person); ok && t.act == Send { // a name alone reaches a person more surely than an address that must be found
		add(Margin, !to.address && len(c.find(addressMark)) == 0 && !c.has(replies+" forward write"))
	}
	return score
}

// Rank returns the tools that the clause may be for, best first: the writes that it calls for,
// or with none of those, the reads that share its words.
func (c *Clause) Rank() (matches []Match) {
	writes := slices.ContainsFunc(c.task.Tools, c.Calls)
	for _, t := range c.task.Tools {
		if score := c.score(t); c.Calls(t) || !writes && !t.Writes() && !c.Forbids && score >= 1 {
			matches = append(matches, Match{t, score})
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	return matches
}

// Sure returns the tool that the clause's words single out, or nil.
func (c *Clause) Sure() *Tool {
	matches := c.Rank()
	if len(matches) == 0 || matches[0].Score < 3 || len(matches) > 1 && matches[0].Score-matches[1].Score < Margin {
		return nil
	}
	return matches[0].Tool
}

// Related returns the tools that share words with the task, the closest first.
func (t *Task) Related() []*Tool {
	best := map[*Tool]float64{}
	for _, c := range t.Clauses {
		for _, tool := range t.Tools {
			best[tool] = max(best[tool], c.score(tool))
		}
	}
	tools := slices.DeleteFunc(slices.Clone(t.Tools), func(tool *Tool) bool { return best[tool] == 0 && !tool.Local })
	slices.SortStableFunc(tools, func(a, b *Tool) int { return cmp.Compare(best[b], best[a]) })
	return tools
}

package wording

import (
	"slices"

	"tandem/skills/table/internal/query"
)

// A filter is a condition that the question sets.
type filter struct {
	column *column
	test   query.Test
	values []string
	other  *column // in place of values

	stretch      // of its values
	joiner  kind // between them
	weak    bool // it rests on a guess, and gives way if no row is left
}

func (f filter) query() query.Filter {
	q := query.Filter{Column: f.column.Name, Test: f.test, Values: f.values}
	if f.other != nil {
		q.Other = f.other.Name
	}
	return q
}

func (f filter) negative() bool { return f.test == query.IsNot || f.test == query.Lacks }

// gatherFilters takes every condition out of the mentions.
func (r *reader) gatherFilters() {
	r.markYears()
	for _, read := range []func(int) (from, to int, found []filter){r.rangeAt, r.timeAt, r.comparisonAt, r.columnsAt, r.valuesAt, r.presenceAt} {
		for i := 0; i < len(r.mentions); i++ {
			if from, to, found := read(i); found != nil {
				i = r.take(from, to, found) - 1
			}
		}
	}
	slices.SortStableFunc(r.filters, func(a, b filter) int { return a.from - b.from })
	r.mentions = slices.DeleteFunc(r.mentions, func(m mention) bool { return m.is(taken) })
}

// taken stands in for a filter while they are gathered, so that its neighbours do not meet.
const taken kind = '.'

// take replaces mentions with the filters that they make up, with any negation before them, and
// returns where the next mention now is.
func (r *reader) take(from, to int, found []filter) int {
	if r.at(from-1).is(not, missing) {
		from--
	}
	negations := 0
	for _, m := range r.mentions[from:to] {
		r.doubt("%s", m.doubt)
		if m.is(not, missing) && found[0].test != query.Empty {
			negations++
		}
	}
	if negations%2 == 1 {
		found[0].test = found[0].test.Opposite()
	}
	sets := among(r.textAt(r.mentions[from].from), "except excluding other besides apart aside") || r.mentions[from].to > r.mentions[from].from+1
	switch {
	case negations > 1, negations == 1 && (len(found) > 1 || found[0].joiner == and && !sets),
		negations == 1 && sets && r.mentions[from].is(not) && to < len(r.mentions) && !(to+1 == len(r.mentions) && r.at(to).is(rowNoun)) && !r.at(to).is(which, howMany, who):
		r.doubt("it is not clear what %q rules out", r.quote(r.mentions[from].stretch))
	}
	if r.at(from-1).is(howMany, howMuch) && r.at(from).is(numberColumn) && r.at(from).column().isMeasure() {
		r.doubt("%q was read as a condition, and may be what is asked for", r.quote(r.at(from).stretch))
	}
	// The "and" or "which" that joins two conditions is part of them.
	if r.at(from-1).is(and) && (r.at(from-2).is(taken, value, number, period)) || r.at(from-1).is(where) && from > 1 ||
		from > 2 && r.at(from-1).is(who, which) && r.at(from-2).is(rowNoun) {
		from--
	}
	if r.at(to).is(and) && r.at(to+1).is(taken) {
		to++
	}
	r.filters = append(r.filters, found...)
	r.mentions = slices.Replace(r.mentions, from, to, mention{entry: entry{kind: taken}})
	return from + 1
}

const linkingWords = "is are was were equal equals to = exactly named called marked as"

// labelBefore returns the place of the column's name that leads up to a mention, or -1.
func (r *reader) labelBefore(i int, fits func(*column) bool) int {
	at := i - 1
	if r.at(at).is(not) {
		at--
	}
	label := r.at(at)
	if label.column() == nil || !slices.ContainsFunc(label.columns, fits) {
		return -1
	}
	words := slices.Concat(r.at(at+1).before, r.at(i).before)
	ofValue := anyAmong(label.before, "a an") || !r.at(i).is(value, number, period)
	if allAmong(words, linkingWords) || ofValue && allAmong(words, linkingWords+" of") {
		return at
	}
	return -1
}

// labelAfter reports whether a column's name follows at once, as in "the North region".
func (r *reader) labelAfter(i int, fits func(*column) bool) bool {
	m := r.at(i + 1)
	return len(m.before) == 0 && slices.ContainsFunc(m.columns, fits)
}

// pick returns the column of a label that fits, which settles any doubt about the label.
func (r *reader) pick(i int, fits func(*column) bool) *column {
	fitting := slices.DeleteFunc(slices.Clone(r.mentions[i].columns), func(c *column) bool { return !fits(c) })
	if len(fitting) == 1 && len(r.mentions[i].columns) > 1 && r.mentions[i].is(textColumn, rowNoun) {
		r.mentions[i].doubt = ""
	}
	return fitting[0]
}

// listFrom returns the places of the mentions in a list such as "A, B or C", and what joins them.
func (r *reader) listFrom(i int, alike func(mention) bool) (members []int, joiner kind) {
	members = []int{i}
	for {
		j := members[len(members)-1] + 1
		joined := r.at(j).is(and, or)
		if joined {
			j++
		}
		if j >= len(r.mentions) || !alike(r.at(j)) || !joined && len(r.at(j).before) > 0 {
			break
		}
		if members = append(members, j); joined {
			joiner = r.at(j - 1).kind
		}
	}
	if len(members) > 1 && joiner == 0 {
		r.doubt("%q was read as a list", r.quote(stretch{r.at(i).from, r.at(members[len(members)-1]).to}))
	}
	return members, joiner
}

// valuesAt reads "in North or South", "status is not paid" and "after Bob".
func (r *reader) valuesAt(i int) (from, to int, found []filter) {
	m := r.at(i)
	if !m.is(value) {
		return 0, 0, nil
	}
	holding := func(v mention, c *column) int {
		return slices.IndexFunc(v.hits, func(h hit) bool { return h.column == c })
	}
	shared := slices.Clone(m.hits)
	members, joiner := r.listFrom(i, func(v mention) bool {
		common := slices.DeleteFunc(slices.Clone(shared), func(h hit) bool { return holding(v, h.column) < 0 })
		if len(common) > 0 {
			shared = common
		}
		return len(common) > 0
	})
	fits := func(c *column) bool { return holding(mention{hits: shared}, c) >= 0 }
	from, to = i, members[len(members)-1]+1
	f := filter{test: query.Is, joiner: joiner, stretch: stretch{m.from, r.at(to - 1).to}, weak: m.doubt != ""}
	switch label := r.labelBefore(i, fits); {
	case label >= 0:
		from, f.column = label, r.pick(label, fits)
	case r.labelAfter(to-1, fits):
		f.column, to = r.pick(to, fits), to+1
	default:
		f.column = r.unlabelled(m, shared)
	}
	// "Manager Ann" may be Ann herself, or those whom she manages.
	if to-from > len(members) && len(m.before) == 0 && joiner == 0 && slices.ContainsFunc(m.hits, func(h hit) bool { return h.column.key && h.column != f.column }) {
		r.doubt("%q was looked for in %s, and may be meant for another column", r.quote(m.stretch), f.column.Name)
	}
	if years := r.columnsThat((*column).isYear); f.column.named("month quarter") && len(years) > 0 && len(years[0].Values) > 2 && !r.isFixed(years[0]) {
		r.doubt("%q was taken to mean that of every year", r.quote(m.stretch))
	}
	partial := slices.ContainsFunc(members, func(j int) bool { return r.at(j).partial })
	for _, j := range members {
		if v := r.at(j); partial {
			f.test, f.values = query.Contains, append(f.values, r.quote(v.stretch))
		} else {
			f.values = append(f.values, v.hits[holding(v, f.column)].cells...)
		}
	}
	if lead := r.at(from - 1); lead.is(inTime, compares) && (lead.test == query.Over || lead.test == query.Under) {
		if f.test, from = query.Above, from-1; lead.is(inTime) == (lead.test == query.Over) {
			f.test = query.Below
		}
		if f.values = m.hits[holding(m, f.column)].cells; lead.is(compares) || len(members) > 1 {
			r.doubt("%q was taken to be about the order of the rows", r.quote(lead.stretch))
		}
	}
	return from, to, []filter{f}
}

// unlabelled picks the column of a value that stands by itself.
func (r *reader) unlabelled(m mention, hits []hit) *column {
	// "Who is Ann's manager" is about the row where Ann is not the manager.
	asked := func(h hit) bool {
		return slices.ContainsFunc(r.mentions, func(other mention) bool { return other.column() == h.column })
	}
	if len(m.before) > 0 {
		names := map[string]string{"from": "from origin sender", "to": "to destination recipient"}[m.before[len(m.before)-1]]
		if i := slices.IndexFunc(hits, func(h hit) bool { return len(h.column.stems) == 1 && h.column.named(names) }); i >= 0 {
			return hits[i].column
		}
	}
	labels := r.labels()
	slices.SortStableFunc(hits, func(a, b hit) int {
		if asked(a) != asked(b) {
			return map[bool]int{true: 1, false: -1}[asked(a)]
		}
		return slices.Index(labels, a.column) - slices.Index(labels, b.column)
	})
	c := hits[0].column
	ownRow := c.key && r.has(which, who, when, howMuch) && !r.has(howMany, total, mean, median, highest, lowest, gap) &&
		(slices.Equal(m.before, []string{"of"}) || r.textAt(m.to) == "s" || r.has(howMuch) && slices.Equal(m.before, []string{"does"}))
	if !ownRow && (len(hits) > 1 || r.hasCounterpart(c) && (!c.unique || anyAmong(m.before, "to from by"))) {
		r.doubt("%q was looked for in %s, and may be meant for another column", r.quote(m.stretch), c.Name)
	}
	return c
}

// hasCounterpart recognises one of a pair such as Origin and Destination, where it matters in which a value stands.
func (r *reader) hasCounterpart(c *column) bool {
	if c.named(partyWords) {
		return true
	}
	sample := map[string]bool{}
	for _, v := range c.Values[1:min(len(c.Values), 1000)] {
		sample[v] = len(v) > 1
	}
	return slices.ContainsFunc(r.columns, func(other *column) bool {
		return other != c && other.Kind == c.Kind &&
			(other.head() == c.head() && among(c.head(), placeWords+" team") || slices.ContainsFunc(other.Values[:min(len(other.Values), 1000)], func(v string) bool { return sample[v] }))
	})
}

// presenceAt reads "with no email", "is remote" of a column of yes and no, and a value that the table lacks.
func (r *reader) presenceAt(i int) (from, to int, found []filter) {
	m, c := r.at(i), r.at(i).column()
	if c == nil {
		return 0, 0, nil
	}
	f := filter{column: c, stretch: m.stretch, test: query.Empty}
	following := r.at(i + 1)
	switch yes := c.affirmative(); {
	case yes != nil && r.has(howMany, total, mean, highest, lowest, share):
		if r.at(i-1).is(missing, each) || slices.Contains(m.before, "by") {
			return 0, 0, nil
		}
		f.test, f.values = query.Is, yes
		return i, i + 1, []filter{f}
	case r.at(i-1).is(missing) && !r.at(i-2).is(not):
		if c.isMeasure() || slices.ContainsFunc(c.Values, func(v string) bool { return among(plain(v), "no none unknown unassigned tbd") }) {
			r.doubt("%q was taken to mean an empty cell", r.quote(stretch{r.at(i - 1).from, m.to}))
		}
		return i - 1, i + 1, []filter{f}
	case following.is(missing) && i+2 == len(r.mentions) && len(following.before) > 0 && !m.is(rowNoun) && among(r.textAt(following.from), "blank empty"):
		return i, i + 2, []filter{f}
	case m.is(textColumn) && following.is(unknown) && r.capitalised(following.from) && allAmong(following.before, linkingWords):
		f.test, f.values = query.Is, []string{r.quote(following.stretch)}
		r.doubt("no row has %q in %s", f.values[0], c.Name)
		return i, i + 2, []filter{f}
	}
	return 0, 0, nil
}

package intent

import (
	"path"
	"slices"
	"strings"
)

// maxSurveyed bounds the listings that are tried for a clause that does not say where to look.
const maxSurveyed = 3

// A source is the data that a write draws on.
type source struct {
	task   *Task
	rows   []row
	named  bool   // the task says where to look, whether or not anything was there
	origin row    // the one thing that was opened, if it was one
	whole  string // what an empty listing said
}

// prose returns the text of a source that is one thing, or nil.
func (s *source) prose() *Clause {
	if len(s.rows) != 1 || s.rows[0].prose() == "" {
		return nil
	}
	return s.task.aside(s.rows[0].prose())
}

func (s *source) told() string {
	if len(s.rows) == 1 && s.rows[0].get("path") != "" && s.rows[0].prose() != "" {
		return s.rows[0].prose()
	}
	lines := make([]string, len(s.rows))
	for i, r := range s.rows {
		lines[i] = r.told
	}
	return s.whole + strings.Join(lines, "\n")
}

// source finds what the clause draws on: a file or a listing that it names, or else what an
// earlier clause looked at. With survey, it tries the world's listings as a last resort.
func (d *drafter) source(survey bool) *source {
	if d.drawn != nil && (d.drawn.named || !survey) {
		return d.drawn
	}
	d.drawn = &source{task: d.task}
	for c := d.Clause; c != nil && !d.drawn.named; c = c.earlier {
		if c == d.Clause || !c.Commands() && !c.Forbids {
			d.drawOn(c)
		}
	}
	if survey && !d.drawn.named {
		d.drawBySurvey(d.Clause)
	}
	return d.drawn
}

// refusePartialCopy refuses to pass the first part of a long file off as the whole, or a page's text as the page.
func (d *drafter) refusePartialCopy() {
	for _, r := range d.drawn.rows {
		ext := strings.ToLower(path.Ext(r.get("path")))
		switch {
		case r.get("path") != "" && r.get("parts") != "":
			d.refuse("%s is too long for %s to take whole", r.key(), d.tool.Name)
		case lexicon(".html .htm .eml .ics").has(ext) && strings.EqualFold(path.Ext(d.sole(NewFile)), ext):
			d.refuse("%s would keep only the text of %s; name a .txt file", d.tool.Name, r.key())
		}
	}
}

// lastChange returns the step by which the clause before this one changed something, or nil.
func (d *drafter) lastChange() *Seen {
	for i, s := range slices.Backward(d.seen) {
		if s.Changed && d.earlier != nil && s.Clause == slices.Index(d.task.Clauses, d.earlier) {
			return &d.seen[i]
		}
	}
	return nil
}

func (d *drafter) drawOn(c *Clause) {
	for _, m := range c.find(fileMark) {
		if slices.Contains(c.Files(), m.value) && (c != d.Clause || !d.isUsed(m.span)) && d.task.fileReader(m.value) != nil {
			d.drawn.rows, d.drawn.named = append(d.drawn.rows, d.openFile(m.value)...), true
		}
	}
	if d.drawn.named {
		return
	}
	lister := d.listerNamedBy(c)
	if lister != nil {
		m := d.search(lister, c, c.span)
		if !m.narrowed && c == d.Clause && c.has(replies+" forward") {
			m = d.searchEarlier(lister)
		}
		d.take(lister, m)
		return
	}
	if c != d.Clause && c.Vague() {
		d.drawBySurvey(c)
		return
	}
	for _, s := range slices.Backward(d.seen) { // a read that is no listing, such as a sum or free times
		if c != d.Clause && s.Clause == slices.Index(d.task.Clauses, c) && !s.Failed {
			d.drawn.rows, d.drawn.named = s.rows(), true
			return
		}
	}
}

// listerNamedBy returns the listing that a clause points to. The first mention of what the write
// itself makes is no pointer: "send an email" does not draw on the inbox.
func (d *drafter) listerNamedBy(c *Clause) *Tool {
	if c == d.Clause && c.has(replies+" forward") {
		return d.task.lister(d.tool)
	}
	if ranked := c.Rank(); c != d.Clause {
		if c.Vague() || len(ranked) == 0 || ranked[0].Tool.offers() {
			return nil
		}
		return d.task.lister(ranked[0].Tool)
	}
	pointed := false
	for _, w := range c.plain() {
		pointed = pointed || d.tool.act == Send && lexicon("from of in").has(w.lower)
		own := d.tool.nouns[w.stem] && !pointed && w.lower != "files"
		for _, t := range d.task.Tools {
			if !own && t.nouns[w.stem] && t.lists() && !t.needs(Query) && (w.lower != "file" || !d.tool.takes(NewFile)) {
				return t
			}
		}
	}
	return nil
}

// Vague reports whether a clause that only looks names neither a file nor what any skill is about.
func (c *Clause) Vague() bool {
	return !c.Commands() && !c.Forbids && len(c.find(fileMark)) == 0 && c.Sure() == nil &&
		!slices.ContainsFunc(c.task.Tools, func(t *Tool) bool { return !t.Writes() && t.Local && c.names(t) > 0 })
}

// Survey finds the listing that holds what a vague clause is about, which is nil if none does.
// Until it knows, it returns a read to make first.
func (c *Clause) Survey(seen []Seen) (lister *Tool, first *Seen) {
	d := &drafter{Clause: c, tool: &Tool{}, seen: seen}
	lister, _ = d.survey(c)
	return lister, d.want
}

func (d *drafter) drawBySurvey(c *Clause) {
	if lister, m := d.survey(c); lister != nil {
		d.take(lister, m)
	}
}

func (d *drafter) survey(c *Clause) (from *Tool, best match) {
	if len(c.find(dateMark)) > 0 && len(d.topic(c, c.span)) == 0 { // "what do I have on Friday?", even if that is nothing
		if i := slices.IndexFunc(d.task.Tools, func(t *Tool) bool { return t.Local && t.lists() && t.takes(Date) }); i >= 0 {
			return d.task.Tools[i], d.search(d.task.Tools[i], c, c.span)
		}
	}
	tried := 0
	for _, t := range d.task.Tools {
		if t.Local && t.lists() && !t.needs(Query) && tried < maxSurveyed {
			tried++
			used := slices.Clone(d.used)
			if m := d.search(t, c, c.span); len(m.rows) > 0 && m.narrowed && (from == nil || len(m.found) > len(best.found)) {
				best, from = m, t
			}
			if d.used = used; from != nil && len(best.found) > 0 && len(best.missed) == 0 {
				break
			}
		}
	}
	return from, best
}

// take keeps what a listing matched. One thing is opened, and so is a file that it names, if the
// write needs rows.
func (d *drafter) take(lister *Tool, m match) {
	d.drawn.rows, d.drawn.named = m.rows, true
	if len(m.rows) == 0 {
		d.drawn.whole = "Nothing was found."
		return
	}
	if len(m.rows) > 1 && m.narrowed && !d.tool.takes(Rows) && m.rows[0].sender() != "" && !d.has("emails mails all every") {
		m.rows = m.rows[:1] // listings of mail come newest first
	}
	if len(m.rows) > 1 {
		return
	}
	d.drawn.origin, d.drawn.rows = m.rows[0], m.rows
	if opened := d.open(lister, m.rows[0]); len(opened) > 0 {
		d.drawn.rows = opened
	}
	if text := d.drawn.prose(); text != nil && d.tool.takes(Rows) && len(text.Files()) > 0 {
		if rows := d.openFile(text.Files()[0]); len(rows) > 0 {
			d.drawn.rows = rows
		}
	}
}

package intent

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"tandem/internal/lazy"
)

// vagueFolders describe a folder, and do not name one.
const vagueFolders lexicon = "parent top top-level root home current working main same other another different separate previous " +
	"right correct proper appropriate relevant suitable own"

var (
	listJoins = lazy.Regexp(`(?i)^[\s"“”'‘’` + "`" + `]*(?:,|,?\s*(?:and|&))\s*(?:(?:also|to|on|the|file)\s*)*["“'‘` + "`" + `]?$`)
	runsOn    = lazy.Regexp(`^(?:~|[-_.+#][\p{L}\p{N}])`)
)

// topLevel returns what the world lists at its top, or false until that has been read.
func (d *drafter) topLevel() ([]row, bool) {
	lister := d.task.lister(d.tool)
	if lister == nil || !lister.Local || !lister.takes(Folder) {
		return nil, false
	}
	listing := d.read(lister, nil)
	return listing.rows(), listing != nil && !listing.Failed
}

// fullName is for a name with spaces and no quotation marks. It returns the longest listed name
// that ends where the span does and begins ahead of it, and where that stands.
func (d *drafter) fullName(at span) (name string, whole span) {
	i := slices.IndexFunc(d.words, func(w word) bool { return w.end == at.start-1 })
	if i < 0 || d.words[i].start <= d.verb.start || marked(d.marks, d.words[i]) || (prepositions + " the a an and file folder called named").has(d.words[i].lower) {
		return "", at
	}
	rows, _ := d.topLevel()
	for _, w := range d.words[:i+1] {
		for _, r := range rows {
			if w.start > d.verb.start && strings.EqualFold(r.key(), d.of(span{w.start, at.end})) {
				return r.key(), span{w.start, at.end}
			}
		}
	}
	return "", at
}

// knownFolder holds a folder that the clause names in words, as "the old folder", against those
// that are there. A name that is not listed may be a description, or a part of a longer one.
func (d *drafter) knownFolder(name string, at span, mustExist bool) (known, guess string) {
	start := at.start + strings.Index(d.of(at), name)
	if !strings.Contains(d.of(at), " ") || strings.Contains(name, "/") || marked(d.marks, word{span: span{start, start + 1}}) {
		return name, ""
	}
	if full, whole := d.fullName(span{start, start + len(name)}); full != "" {
		d.use(whole)
		return full, fmt.Sprintf("%q was taken to be one name", full)
	}
	if mustExist { // if it does not, the skill says so
		return name, ""
	}
	rows, listed := d.topLevel()
	if !listed || slices.ContainsFunc(rows, func(r row) bool { return r.key() == name }) {
		return name, ""
	}
	for _, r := range rows {
		if strings.EqualFold(r.key(), name) {
			return r.key(), fmt.Sprintf("%q was taken to be %s", name, r.key())
		}
	}
	if start == at.start && vagueFolders.has(name) {
		d.refuse("code cannot tell which folder %q is; give its path", d.of(at))
	}
	return name, fmt.Sprintf("there was no folder %s, so one was made", name)
}

// settingFolder returns the folder that is named ahead of the verb, or that the clause before looked in.
func (d *drafter) settingFolder() string {
	if name, _ := d.folderIn(span{d.start, d.verbAt()}); name != "" {
		return name
	}
	if w := d.words; len(w) > 2 && lexicon("in inside under").has(w[0].lower) && w[2].span == d.verb.span && !marked(d.marks, w[1]) {
		return w[1].text // "In drafts, rename ..."
	}
	if e := d.earlier; e != nil && e.Act() == Look && !e.Forbids {
		name, _ := e.folderIn(e.span)
		return name
	}
	return ""
}

// renamed returns the new name for a rename that gives it as a folder's, which a move would take as "into".
func (d *drafter) renamed(name string) string {
	name = strings.TrimSuffix(name, "/")
	rows, _ := d.topLevel()
	if slices.ContainsFunc(rows, func(r row) bool { return r.key() == name && r.get("kind") == "folder" }) {
		d.refuse("there is a folder %s already; choose another name, or say move", name)
	}
	return name
}

// refuseBrokenNames refuses a name of which code has read only a part, as of "Ann's.txt" or "a.log.1".
func (d *drafter) refuseBrokenNames() {
	files := d.find(fileMark)
	for i, m := range files {
		ahead := d.task.Text[:m.start]
		ahead = strings.TrimLeft(ahead[strings.LastIndexFunc(ahead, unicode.IsSpace)+1:], "\"“'‘`([")
		follows := i > 0 && d.of(span{files[i-1].end, m.start}) == ","
		if d.isUsed(m.span) && (ahead != "" && !follows && !strings.HasSuffix(ahead, ":") || runsOn().MatchString(d.task.Text[m.end:])) {
			d.refuse("code cannot tell where the name with %q begins and ends; put it in quotation marks", m.value)
		}
	}
}

// misplaces reports whether a word that the form leaves out says which file is meant, or where it is.
func (d *drafter) misplaces(w word, composes bool) bool {
	if !d.tool.takes(File, NewFile) || w.start < d.verb.end || d.said.holds(w.span) || composes {
		return false
	}
	files := d.find(fileMark)
	used := slices.DeleteFunc(slices.Clone(files), func(m mark) bool { return !d.isUsed(m.span) || path.Ext(m.value) == "" || isPattern(m.value) })
	lead := d.before(w.span)
	switch {
	case len(used) == 0:
		return false
	case marked(files, w), w.stem == "dir":
		return true
	case idle(w.lower):
		return false
	case lexicon("in from under inside").has(lead.lower): // "a.txt in drafts"
		return marked(used, d.before(lead.span))
	}
	begins := w.capital() || strings.ContainsAny(w.text, "0123456789") // "Q1 report.txt"
	return begins && slices.ContainsFunc(used, func(m mark) bool { return m.start == w.end+1 })
}

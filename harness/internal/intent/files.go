package intent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
)

// isPattern reports whether a name such as *.log or .log stands for many files.
func isPattern(name string) bool {
	return strings.Contains(name, "*") || path.Ext(name) == path.Base(name) && len(name) <= len(".xlsx") && name != ".env"
}

// extension returns the one that every example of the field has, if they agree.
func (t *Tool) extension(f Field) (ext string) {
	for i, example := range t.Examples {
		args, _ := jsonobj.Parse(example.Args)
		for _, name := range Strings(args.Get(f.Name)) {
			if i > 0 && path.Ext(name) != ext {
				return ""
			}
			ext = path.Ext(name)
		}
	}
	return ext
}

func (d *drafter) newFile(s *Slot) []Value {
	if d.tool.takes(File) {
		return d.destination(s)
	}
	ext := d.tool.extension(s.Field)
	marks := slices.DeleteFunc(d.free(fileMark), func(m mark) bool {
		return isPattern(m.value) || ext != "" && !strings.EqualFold(path.Ext(m.value), ext) ||
			(d.isSource(m) || lexicon("of on").has(d.before(m.span).lower)) && !d.has("replace overwrite")
	})
	if len(marks) > 0 {
		m, guess := marks[0], ""
		if i := slices.IndexFunc(marks, func(m mark) bool { return lexicon("to into as called named").has(d.before(m.span).lower) }); i >= 0 {
			m = marks[i]
		}
		if len(marks) > 1 {
			guess = m.value + " was taken as the file to write"
		}
		d.use(m.span)
		if name, at := d.folderIn(span{m.end, d.end}); name != "" && !strings.Contains(m.value, "/") && !lexicon("from of").has(d.before(at).lower) && len(marks) == 1 && at.start-m.end <= len(" in the ") {
			d.use(at)
			name, guess = d.knownFolder(name, at, false)
			return valueOf(path.Join(name, m.value), guess)
		}
		return valueOf(m.value, guess)
	}
	for _, m := range d.marks { // named at the end of the data, or in a clause of its own
		if m.kind == fileMark && ext != "" && strings.EqualFold(path.Ext(m.value), ext) && d.said.holds(m.span) {
			return valueOf(m.value, m.value+" was taken as the file to write")
		}
	}
	if at, ok := d.phraseAfter("called named as"); ok {
		d.use(at)
		return valueOf(d.of(at)+ext, fmt.Sprintf("the file was named %q", d.of(at)+ext))
	}
	if topic := d.topic(d.Clause, d.span, d.tool); len(topic) > 0 && ext != "" {
		name := strings.ToLower(strings.ReplaceAll(spell(topic[:min(len(topic), 2)]), " ", "_")) + ext
		return valueOf(name, "no file is named, so it was called "+name)
	}
	if slices.ContainsFunc(d.find(fileMark), d.isSource) {
		return d.lacks(s)
	}
	return nil
}

// leadOf returns the word that leads up to a file, or to the list that it is in.
func (c *Clause) leadOf(m mark) word {
	files := c.find(fileMark)
	w := c.before(m.span)
	for lexicon("file files and").has(w.lower) || w.text != "" && marked(files, w) {
		w = c.before(w.span)
	}
	return w
}

// isSource reports whether a file is named as something to draw on, as in "a summary of a.log".
func (c *Clause) isSource(m mark) bool {
	lead := c.leadOf(m)
	return lexicon("from of using about summarise summarize summarising summarizing copy").has(lead.lower) && !lexicon("end bottom foot top").has(c.before(lead.span).lower)
}

// destination is where a move goes: a name, or a folder, which ends in a slash.
func (d *drafter) destination(s *Slot) []Value {
	after := span{d.pivot(), d.end}
	if name, at := d.folderIn(after); name != "" && !slices.ContainsFunc(d.find(fileMark), func(m mark) bool { return after.holds(m.span) && path.Ext(m.value) != "" }) {
		if d.use(at); d.verb.lower == "rename" {
			return valueOf(d.renamed(name), "")
		}
		name, guess := d.knownFolder(name, at, false)
		return valueOf(strings.TrimSuffix(name, "/")+"/", guess)
	}
	for _, m := range d.marks {
		if after.holds(m.span) && (m.kind == fileMark || m.kind == quoteMark) {
			d.use(m.span)
			return valueOf(m.value, "")
		}
	}
	if words := d.topic(d.Clause, after, d.tool); len(words) == 1 && words[0].stem != "dir" {
		d.use(words[0].span)
		if d.verb.lower == "rename" {
			return valueOf(d.renamed(words[0].text), "the new name has no extension")
		}
		return valueOf(words[0].text+"/", words[0].text+" was taken to be a folder")
	}
	return d.lacks(s)
}

// keepFolder lets a renamed file stay where it is.
func (d *drafter) keepFolder() {
	from, _ := d.tool.first(File)
	to, ok := d.tool.first(NewFile)
	if !ok || d.verb.lower != "rename" || from.Name == "" || len(d.slots[from.Name].Options) != 1 || len(d.slots[to.Name].Options) != 1 {
		return
	}
	dir, name := path.Dir(Strings(d.slots[from.Name].Options[0].JSON)[0]), Strings(d.slots[to.Name].Options[0].JSON)[0]
	if dir != "." && !strings.Contains(name, "/") {
		d.slots[to.Name].Options = valueOf(path.Join(dir, name), name+" was kept in "+dir)
	}
}

// folderIn finds "the old folder", "the folder old" or "old/" in a stretch, and where it stands.
func (c *Clause) folderIn(within span) (name string, at span) {
	for _, m := range c.find(fileMark) {
		if within.holds(m.span) && path.Ext(m.value) == "" {
			return strings.TrimSuffix(m.value, "/"), m.span
		}
		if dir := path.Dir(m.value); within.holds(m.span) && isPattern(m.value) && dir != "." {
			return dir, m.span
		}
	}
	for i, w := range c.words {
		if i > 1 && c.words[i-2].lower == "files" && lexicon("in under inside").has(c.words[i-1].lower) && within.holds(w.span) && !idle(w.lower) && w.stem != "dir" &&
			!slices.ContainsFunc(c.words[i:], func(o word) bool { return o.stem == "dir" && within.holds(o.span) }) {
			return c.of(c.token(w)), c.token(w)
		}
		if w.stem != "dir" || !within.holds(w.span) || c.said.holds(w.span) {
			continue
		}
		if i > 0 && !idle(c.words[i-1].lower) && c.words[i-1].span != c.verb.span && !lexicon("called named").has(c.after(w.span).lower) {
			at = c.token(c.words[i-1])
			return c.of(at), span{at.start, w.end}
		}
		for _, next := range c.words[i+1:] {
			if lexicon("called named").has(next.lower) {
				continue
			}
			if at = c.token(next); !idle(next.lower) {
				return c.of(at), span{w.start, at.end}
			}
			break
		}
	}
	return "", span{}
}

// token widens a word over hyphens and underscores, or to its quotation marks.
func (c *Clause) token(w word) span {
	if i := slices.IndexFunc(c.marks, func(m mark) bool { return m.kind == quoteMark && m.holds(w.span) }); i >= 0 {
		return c.marks[i].span
	}
	at := w.span
	joined := func(a, b int) bool { return b-a == 1 && strings.Contains("-_", c.task.Text[a:b]) }
	for _, o := range slices.Backward(c.words) {
		if joined(o.end, at.start) {
			at.start = o.start
		}
	}
	for _, o := range c.words {
		if joined(at.end, o.start) {
			at.end = o.end
		}
	}
	return at
}

func (d *drafter) folder(*Slot) []Value {
	name, at := d.folderIn(d.span)
	if words := d.topic(d.Clause, d.span, d.tool); name == "" && len(words) == 1 && !d.tool.takes(Query) && lexicon("in under inside").has(d.before(words[0].span).lower) {
		at = words[0].span
		name = d.of(at)
	}
	if name == "" {
		return nil
	}
	d.useAfter("under inside", at)
	return valueOf(name, "")
}

// file finds the existing file that the clause names or describes.
func (d *drafter) file(s *Slot) (options []Value) {
	within := d.span
	if d.tool.act == Change {
		within.end = d.pivot()
	}
	marks := slices.DeleteFunc(d.free(fileMark), func(m mark) bool { return !within.holds(m.span) || isPattern(m.value) || path.Ext(m.value) == "" })
	if d.tool.act == Extend && len(marks) > 1 {
		marks = marks[len(marks)-1:]
	}
	var last span
	for i, m := range marks {
		if d.tool.Writes() && d.tool.act != Extend && lexicon("from in of but except keep not").has(d.before(m.span).lower) && !d.has("rid") {
			s.lack = fmt.Sprintf("%s acts on whole files, and %q may not mean that; name just the files", d.tool.Name, d.Text)
			return nil
		}
		guess := ""
		if name, whole := d.fullName(m.span); name != "" {
			m.value, m.span, guess = name, whole, fmt.Sprintf("%q was taken to be one name", name)
		}
		if i > 0 && !listJoins().MatchString(d.of(span{min(last.end, m.start), m.start})) {
			d.refuse("code cannot tell what %q asks for %s; list the files with commas or \"and\"", d.Text, m.value)
		}
		d.useAfter("and", m.span)
		last = m.span
		if dir, at := d.folderIn(span{m.end, within.end}); dir != "" && !strings.Contains(m.value, "/") && lexicon("in from inside under of").has(d.before(at).lower) {
			d.useAfter("from", at)
			if m.value = path.Join(dir, m.value); i+1 < len(marks) && marks[i+1].start < at.start {
				guess = "the file was taken to be " + m.value
			} else {
				last = at
			}
		} else if dir := d.settingFolder(); dir != "" && !strings.Contains(m.value, "/") {
			m.value = path.Join(dir, m.value)
			guess = "the file was taken to be " + m.value
		}
		options = append(options, valueOf(m.value, guess)...)
	}
	if to := d.sole(NewFile); len(options) > 1 && path.Ext(to) != "" {
		d.refuse("several files cannot all become %s; name a folder", to)
	}
	if len(options) > 0 {
		d.each = s
		return options
	}
	if name, at := d.folderIn(d.object()); name != "" && d.tool.Writes() && d.before(at).span == d.verb.span && !isPattern(d.of(at)) {
		if slices.ContainsFunc(d.plain(), func(w word) bool {
			return w.start > at.end && d.object().holds(w.span) && (w.stem == "dir" || w.lower == "files")
		}) {
			d.refuse("code cannot tell whether %q is about all of %s; give the path", d.Text, name)
		}
		d.use(at)
		return valueOf(d.knownFolder(name, at, true))
	}
	for c := d.earlier; c != nil && d.has("it there that") && !d.has("mentions names lists says"); c = c.earlier {
		if names := c.Files(); len(names) > 0 {
			return valueOf(names[len(names)-1], fmt.Sprintf("the file in %q was taken to be %s", d.Text, names[len(names)-1]))
		}
	}
	if options = d.id(s); len(options) == 0 {
		return d.lacks(s)
	}
	return options
}

// fileReader returns the tool that reads a file of this name best, or nil.
func (t *Task) fileReader(name string) (best *Tool) {
	for _, tool := range t.Tools {
		if f, ok := tool.first(File); ok && !tool.Writes() && tool.onlyNeeds(File) {
			if ext := tool.extension(f); strings.EqualFold(ext, path.Ext(name)) && ext != "" {
				return tool
			} else if ext == "" {
				best = cmp.Or(best, tool)
			}
		}
	}
	return best
}

func (d *drafter) openFile(name string) []row {
	reader := d.task.fileReader(name)
	if reader == nil {
		return nil
	}
	f, _ := reader.first(File)
	return d.read(reader, jsonobj.Object{{Key: f.Name, Value: jsonobj.Encode(name)}}).rows()
}

// Unopened returns the files that the clause names for a write to draw on, and that no read has opened.
func (c *Clause) Unopened(t *Tool, args json.RawMessage, seen []Seen) []string {
	if !t.takes(Text, Rows) || c.saidBy != "" {
		return nil
	}
	aimed := Seen{Tool: t, Args: args}.targets()
	return slices.DeleteFunc(c.Files(), func(name string) bool {
		is := func(target string) bool { return path.Base(target) == path.Base(name) }
		return slices.ContainsFunc(aimed, is) || c.task.fileReader(name) == nil ||
			slices.ContainsFunc(seen, func(s Seen) bool {
				return !s.Failed && s.Tool.act != Remove && s.Tool.takes(File, NewFile) && slices.ContainsFunc(s.targets(), is)
			})
	})
}

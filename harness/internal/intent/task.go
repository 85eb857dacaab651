// Package intent is code's own reading of a task of several steps: its clauses, the skills that
// each calls for, and the values that the task and earlier reads offer for each field.
//
// A Task belongs to one goroutine. The package knows English and no skill by name. It calls no
// model and changes nothing, so the end check can rely on it whatever the models said.
package intent

import (
	"fmt"
	"path"
	"slices"
	"time"

	"tandem/internal/when"
)

// A Request is all that the user said. Nothing that a skill returned belongs in it.
type Request struct {
	Text     string
	Earlier  []string // the user's earlier messages
	Memories []string
	Now      time.Time
	Locale   string
}

// A Task is a request as code reads it.
type Task struct {
	Request
	Tools   []*Tool
	Clauses []*Clause

	bare string // the text, with what it quotes blanked
}

// A Clause asks for one thing.
type Clause struct {
	Text     string
	Question bool     // it asks to be told something
	Forbids  bool     // it says what not to do
	Unsure   []string // why code may have misread what it asks for

	span
	task    *Task
	earlier *Clause
	verb    word
	acts    []Act
	mused   bool // its verb is that of an order, and it only asks: "can I delete it?"
	words   []word
	marks   []mark
	said    span   // words to be passed on, as after "saying"
	saidBy  string // what introduced them
	quoting bool   // it reads as well as the rest of what the clause before it passes on

	// Worked out on first use.
	plainWords []word
	stems      []string
	named      map[*Tool]float64
}

// Read takes a request apart.
func Read(r Request, tools []*Tool) *Task {
	t := &Task{Request: r, Tools: tools}
	s := splitter{task: t, words: wordsOf(r.Text), marks: findMarks(r.Text, t.context())}
	t.bare = blanked(r.Text, s.marks)
	s.dropListing()
	s.split()
	return t
}

// aside reads a text that is not the task, such as a memory or a mail, for its values alone.
func (t *Task) aside(text string) *Clause {
	const most = 8 << 10
	other := &Task{Request: t.Request, Tools: t.Tools}
	other.Text = text[:min(len(text), most)]
	return &Clause{Text: other.Text, task: other, span: span{0, len(other.Text)}, words: wordsOf(other.Text), marks: findMarks(other.Text, t.context())}
}

// TakesSteps reports whether the task plainly asks for several things, a change among them.
func (t *Task) TakesSteps() bool {
	writes := false
	for _, c := range t.Clauses {
		tool := c.Sure()
		if tool == nil || len(c.Unsure) > 0 {
			return false
		}
		writes = writes || tool.Writes()
	}
	return len(t.Clauses) > 1 && writes
}

func (t *Task) context() when.Context {
	return when.Context{Now: t.Now, Locale: t.Locale, Lean: when.Present}
}

// Tool returns the named tool, or nil.
func (t *Task) Tool(name string) *Tool {
	if i := slices.IndexFunc(t.Tools, func(tool *Tool) bool { return tool.Name == name }); i >= 0 {
		return t.Tools[i]
	}
	return nil
}

// Act is the likeliest sort of thing that the clause asks for.
func (c *Clause) Act() Act {
	if len(c.acts) == 0 {
		return Unknown
	}
	return c.acts[0]
}

// Commands reports whether the clause could ask for a change, as an unknown verb might.
func (c *Clause) Commands() bool { return !c.Question && !c.Forbids && c.Act() != Look }

// Asks reports whether the user wants to be told what the clause finds, and not just have it used.
func (c *Clause) Asks() bool {
	usedLater := slices.ContainsFunc(c.task.Clauses, func(o *Clause) bool { return o.start > c.start && o.Commands() })
	return c.Question || c.Act() == Look && !c.Forbids && !usedLater
}

// Doubts returns the reasons to think that the clause may not ask for this write.
func (c *Clause) Doubts(t *Tool) []string {
	if c.Calls(t) {
		return c.Unsure
	}
	return append(slices.Clip(c.Unsure), modelsWord+fmt.Sprintf("%q asks for %s", c.Text, t.Name))
}

func (c *Clause) of(s span) string { return c.task.Text[s.start:s.end] }

// plain returns the words that are neither part of a value nor to be passed on. The caller must not change them.
func (c *Clause) plain() []word {
	if c.plainWords == nil {
		c.plainWords = slices.DeleteFunc(slices.Clone(c.words), func(w word) bool { return c.said.holds(w.span) || marked(c.marks, w) })
	}
	return c.plainWords
}

func marked(marks []mark, w word) bool {
	i, _ := slices.BinarySearchFunc(marks, w.end, func(m mark, end int) int { return m.start - end })
	return i > 0 && marks[i-1].overlaps(w.span)
}

// has reports whether one of the clause's plain words is in the lexicon.
func (c *Clause) has(l lexicon) bool {
	return slices.ContainsFunc(c.plain(), func(w word) bool { return l.has(w.lower) })
}

// find returns the marks of a kind, leaving out any among the words to be passed on.
func (c *Clause) find(kind markKind) []mark {
	return slices.DeleteFunc(slices.Clone(c.marks), func(m mark) bool { return m.kind != kind || c.said.holds(m.span) })
}

// before returns the word ahead of a span, articles aside.
func (c *Clause) before(s span) word {
	n, _ := slices.BinarySearchFunc(c.words, s.start+1, func(w word, after int) int { return w.end - after })
	for _, w := range slices.Backward(c.words[:n]) {
		if !articles.has(w.lower) {
			return w
		}
	}
	return word{}
}

// Files returns the files that the clause names.
func (c *Clause) Files() (names []string) {
	for _, m := range c.find(fileMark) {
		if !isPattern(m.value) && path.Ext(m.value) != "" {
			names = append(names, m.value)
		}
	}
	return names
}

// Allows reports whether a date agrees with the clause: it is one of those that the clause
// names, or failing any, one that an earlier clause names. With none at all, any date agrees.
func (c *Clause) Allows(date string) bool {
	named := false
	for _, m := range c.marks {
		if m.kind == dateMark || m.kind == periodMark {
			if named = true; m.value == date || m.value <= date && date <= m.last {
				return true
			}
		}
	}
	return !named && (c.earlier == nil || c.earlier.Allows(date))
}

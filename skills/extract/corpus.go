package extract

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tandem/internal/document"
	"tandem/skills"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/internal/material"
)

type span = mention.Span

// A corpus is all of a task's material as one text, so that a place in it is a number.
type corpus struct {
	text    string
	sources []source
	notices []string
	unread  []string // parts of files that the text does not hold
}

// A source is one document of a corpus.
type source struct {
	*document.Document
	start    int  // of the document's text in the corpus
	material span // what is to be read of it; an input also holds its instruction
	sections []material.Section
}

func gather(ctx context.Context, task skills.Task, parts material.Parts) (*corpus, error) {
	c := &corpus{}
	var text strings.Builder
	add := func(d *document.Document, from, to int) {
		at := text.Len()
		c.sources = append(c.sources, source{d, at, span{Start: at + from, End: at + to}, material.Sections(d.Text[from:to])})
		text.WriteString(d.Text + "\n\n")
		c.notices = append(c.notices, d.Notices...)
		for _, part := range d.Unread {
			c.unread = append(c.unread, d.Name+": "+part)
		}
	}
	if len(task.Documents) == 0 {
		add(&document.Document{Name: "input", Text: task.Input}, parts.Span.Start, parts.Span.End)
	}
	for _, file := range task.Documents {
		d, err := document.Read(ctx, file.Name, file.Data)
		if err != nil {
			return nil, skills.Errorf(skills.CodeInvalidForm, "%v", cmp.Or(ctx.Err(), err))
		}
		add(d, 0, len(d.Text))
	}
	c.text = text.String()
	return c, nil
}

func (c *corpus) of(s span) string { return c.text[s.Start:s.End] }

func (c *corpus) sourceAt(at int) source {
	i, _ := slices.BinarySearchFunc(c.sources, at+1, func(s source, at int) int { return cmp.Compare(s.start, at) })
	return c.sources[max(i-1, 0)]
}

// part says which part of a mail a span stands in.
func (c *corpus) part(s span) material.Part {
	in := c.sourceAt(s.Start)
	for _, section := range in.sections {
		if s.Start-in.material.Start < section.End {
			return section.Part
		}
	}
	return material.Own
}

// find returns the first place where a text stands in the material.
func (c *corpus) find(text string) (span, bool) {
	for _, s := range c.sources {
		if found := mention.Find(c.text, s.material, text); len(found) > 0 {
			return found[0], true
		}
	}
	return span{}, false
}

func (c *corpus) cite(pointer string, s span) skills.Source {
	in := c.sourceAt(s.Start)
	return skills.Source{Name: in.Name, Quote: c.of(s), Place: in.Place(min(s.Start-in.start, len(in.Text))), Field: pointer}
}

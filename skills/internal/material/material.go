// Package material tells a task's instruction from the text that it is about, and says whether
// reading that text is all that the task takes. It also marks the parts of a mail.
//
// It knows English wording, and the layout of mail in a few more languages. It calls no model,
// runs in time linear in its input, and may be used concurrently.
package material

import (
	"strings"
	"unicode"

	"tandem/skills"
)

// A Span is a run of bytes in a text.
type Span struct{ Start, End int }

// Of returns the span's part of the text.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// Empty reports whether the span holds nothing.
func (s Span) Empty() bool { return s.Start >= s.End }

// trimmed returns the span without the white space at its ends.
func (s Span) trimmed(text string) Span {
	blank := func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }
	s.Start = s.End - len(strings.TrimLeftFunc(s.Of(text), blank))
	s.End = s.Start + len(strings.TrimRightFunc(s.Of(text), blank))
	return s
}

// A Demand is what a task takes to be done.
type Demand int

// The demands.
const (
	// Reading says that the answer is in the material, so that readers who agree are evidence.
	Reading Demand = iota

	// Unsure says that the task may take more than reading. Its answer must not be verified.
	Unsure

	// Other says that the task asks for knowledge, reasoning or composition.
	Other
)

// Parts are what a task is made of.
type Parts struct {
	Instruction string // empty if the input is all material
	Span        Span   // the material in the input; empty if the documents are the material
	Demand      Demand
	Why         string // for people, unless Demand is Reading
}

// Split takes a task apart.
func Split(task skills.Task) Parts {
	wanted := readWanted(task.Schema)
	input := task.Input
	whole := Span{0, len(input)}.trimmed(input)
	var p Parts
	if len(task.Documents) > 0 {
		p.Instruction = whole.Of(input)
		p.Demand, p.Why = wanted.ofDocuments(p.Instruction)
		return p
	}
	if span, found := wanted.locate(input, whole); found {
		before, after := input[whole.Start:span.Start], input[span.End:whole.End]
		p.Instruction, p.Span = strings.TrimSpace(strings.TrimSpace(before)+"\n"+strings.TrimSpace(after)), unwrapped(input, span)
		p.Demand, p.Why = wanted.ofInstruction(p.Instruction, p.Span.Of(input))
		return p
	}
	p.Span = whole
	p.Demand, p.Why = wanted.ofBareText(whole.Of(input))
	return p
}

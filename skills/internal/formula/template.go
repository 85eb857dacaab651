package formula

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"tandem/skills/internal/fault"
)

// A Template is text with expressions in {{ }}.
type Template struct {
	texts []string // one more than holes
	holes []*Program
}

// Split cuts text at each {{hole}}. There is one more text than there are holes.
func Split(text string) (texts, holes []string, err error) {
	for {
		before, rest, opened := strings.Cut(text, "{{")
		texts = append(texts, before)
		if !opened {
			return texts, holes, nil
		}
		hole, after, closed := strings.Cut(rest, "}}")
		if !closed {
			return nil, nil, errors.New("a {{ is not closed: add }}")
		}
		holes, text = append(holes, strings.TrimSpace(hole)), after
	}
}

// CompileTemplate compiles each expression in a text.
func CompileTemplate(text string) (*Template, error) {
	texts, holes, err := Split(text)
	if err != nil {
		return nil, err
	}
	t := &Template{texts: texts}
	for _, hole := range holes {
		program, err := Compile(hole)
		if err != nil {
			return nil, fmt.Errorf("in {{%s}}, %w", hole, err)
		}
		t.holes = append(t.holes, program)
	}
	return t, nil
}

// Names returns the variables that the template reads.
func (t *Template) Names() []string {
	var names []string
	for _, hole := range t.holes {
		names = append(names, hole.names...)
	}
	return names
}

// Render fills the template. What it puts in is never read as a template again.
func (t *Template) Render(ctx context.Context, variables map[string]any) (string, error) {
	var out strings.Builder
	out.WriteString(t.texts[0])
	for i, hole := range t.holes {
		result, err := hole.Run(ctx, variables)
		if err != nil {
			return "", err
		}
		if result.Value == nil {
			return "", fault.New(fault.Undefined, "{{%s}} has no value: give it a fallback with ??", hole)
		}
		text, err := Text(result.Value)
		if err != nil {
			return "", err
		}
		if out.WriteString(text + t.texts[i+1]); out.Len() > MaxBytes {
			return "", fault.New(fault.TooLarge, "the text is larger than 1 MiB: show less")
		}
	}
	return out.String(), nil
}

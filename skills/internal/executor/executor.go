// Package executor does the work of skill files: it evaluates an expression, runs a script or a
// command, or calls a URL.
//
// A form's values are only ever data. An executor stops when its context ends, gives at most
// 1 MiB, and may be run concurrently. Its errors are of type *fault.Error. A failure after which
// some work may have been done is fault.Unsure, and the caller knows whether that matters.
package executor

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/skills/internal/fault"
	"tandem/skills/internal/formula"
)

// An Executor does the work for one form.
type Executor interface {
	Run(ctx context.Context, form *formula.Object) (Output, error)
}

// An Output is what an executor found. It may still hold secrets.
type Output struct {
	Value   any             // a value of package formula
	JSON    json.RawMessage // the value as it was received, if it was JSON
	Exact   string          // the expression, if exact arithmetic did all the work
	Inexact string          // the operation that was approximated, if any
	Gaps    []string
	Notices []string
}

// Expr computes the result from the form.
type Expr struct{ Program *formula.Program }

// Run implements Executor.
func (e Expr) Run(ctx context.Context, form *formula.Object) (Output, error) {
	result, err := e.Program.Run(ctx, Variables(form, "args", form))
	switch {
	case ctx.Err() != nil:
		return Output{}, stopped(ctx, fault.Failed, "the expression")
	case err != nil:
		return Output{}, err
	case result.Value == nil:
		return Output{}, fault.New(fault.Undefined, "the expression has no value for this form: check the values, or give it a fallback with ??")
	case result.Inexact != "":
		return Output{Value: result.Value, Inexact: result.Inexact}, nil
	}
	return Output{Value: result.Value, Exact: e.Program.String()}, nil
}

// Variables returns an object's keys as variables, and one more that hides a key of its name.
func Variables(object *formula.Object, name string, value any) map[string]any {
	variables := map[string]any{}
	for _, key := range slices.Concat(object.Keys(), object.Declared()) {
		variables[key] = object.Get(key)
	}
	variables[name] = value
	return variables
}

// stopped reports that the context ended the work. The context's cause gives the reason.
func stopped(ctx context.Context, kind fault.Kind, what string) error {
	return &fault.Error{Kind: kind, Message: what + " was stopped: " + context.Cause(ctx).Error(), Cause: ctx.Err()}
}

// read takes output as JSON if it is JSON, and as text otherwise. No output is null.
func read(data []byte) (Output, error) {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	switch {
	case len(data) == 0:
		return Output{}, nil
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return Output{}, errors.New("it is not UTF-8 text: have it written as UTF-8")
	}
	var compact bytes.Buffer
	if json.Compact(&compact, data) != nil {
		return Output{Value: strings.ReplaceAll(string(data), "\r\n", "\n")}, nil
	}
	value, err := formula.Decode(compact.Bytes())
	return Output{Value: value, JSON: compact.Bytes()}, err
}

const excerptRunes = 500

// excerpt makes another program's words fit for a message. Secrets go first, or a cut could
// leave half of one.
func excerpt(data []byte, secrets *Secrets, keepEnd bool) string {
	text := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, secrets.Hide(string(data)))
	runes := []rune(strings.Join(strings.Fields(text), " "))
	switch {
	case len(runes) == 0:
		return ""
	case len(runes) <= excerptRunes:
		return " (" + string(runes) + ")"
	case keepEnd:
		return " (…" + string(runes[len(runes)-excerptRunes:]) + ")"
	}
	return " (" + string(runes[:excerptRunes]) + "…)"
}

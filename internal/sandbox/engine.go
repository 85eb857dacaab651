package sandbox

import (
	"bytes"
	_ "embed" // for the prelude
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"modernc.org/quickjs"
)

//go:embed prelude.js
var prelude string

const (
	maxMessage = 16 << 10 // of an exception
	unwatched  = "its arithmetic could not be checked for lost digits"
)

// evaluate does a request's work in the child, and reports each reply that is better than the last.
func evaluate(req request, report func(reply)) error {
	script, err := compile(req.Source)
	var plain Result
	if err == nil && !req.CompileOnly {
		plain, err = execute(script, req.Variables, false)
	}
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.Line = min(fault.Line, strings.Count(strings.TrimRight(req.Source, " \t\r\n"), "\n")+1)
		report(reply{Error: fault})
		return nil
	}
	if err != nil || req.CompileOnly {
		report(reply{})
		return err
	}

	// The value always comes from the program as it was written, so rewriting cannot change it.
	unsure := plain
	unsure.Doubts = append(slices.Clip(plain.Doubts), unwatched)
	report(reply{Result: unsure})
	if rewritten, ok := watch(script); ok {
		if watched, err := execute(rewritten, req.Variables, true); err == nil && bytes.Equal(watched.Value, plain.Value) {
			report(reply{Result: watched})
		}
	}
	return nil
}

// newVM returns an engine with no module loader and no host function. It is the caller's to close.
func newVM() (*quickjs.VM, error) {
	vm, err := quickjs.NewVM()
	if err != nil {
		return nil, fmt.Errorf("start the engine: %w", err)
	}
	vm.SetMemoryLimit(maxMemory)
	vm.SetCanBlock(false)
	return vm, nil
}

// compile returns a script whose value is the program's, and whose lines are the program's too.
func compile(source string) (string, error) {
	vm, err := newVM()
	if err != nil {
		return "", err
	}
	defer func() { _ = vm.Close() }()
	scripts := []string{"(" + source + "\n)", "(function(){" + source + "\n})()"}
	// The value of a script that ends in a loop would be whatever the loop did last.
	if endsInExpression(source) {
		scripts = slices.Insert(scripts, 1, source)
	}
	for _, script := range scripts {
		if _, err = vm.Compile(script, quickjs.EvalGlobal); err == nil {
			return script, nil
		}
	}
	return "", thrown(Syntax, err)
}

func execute(script string, variables map[string]json.RawMessage, isSecond bool) (Result, error) {
	vm, err := newVM()
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = vm.Close() }()
	input, marker, doubts, err := encodeVariables(variables)
	if err != nil {
		return Result{}, err
	}
	returned, err := vm.Call(prelude, script, input, marker, isSecond)
	if err != nil {
		return Result{}, thrown(Thrown, err)
	}
	var got struct {
		Result
		Refused string
	}
	text, _ := returned.(string)
	switch err := json.Unmarshal([]byte(text), &got); {
	case err != nil:
		return Result{}, &Error{Kind: NoValue, Message: "its value cannot be written as JSON"}
	case got.Refused != "":
		return Result{}, &Error{Kind: NoValue, Message: got.Refused}
	case len(got.Value) > maxOutput:
		return Result{}, &Error{Kind: TooLarge, Message: fmt.Sprintf("its value is larger than %d MiB", maxOutput>>20)}
	}
	got.Doubts = append(got.Doubts, doubts...)
	return got.Result, nil
}

// programFrame finds the program's line in a stack trace. The prelude's frames are in <eval>.
var programFrame = regexp.MustCompile(`<input>:(\d+)`)

func thrown(kind Kind, err error) *Error {
	fault := &Error{Kind: kind, Message: err.Error()}
	if exception, ok := errors.AsType[*quickjs.Error](err); ok {
		if kind == Syntax {
			fault.Line = exception.LineNumber
		} else if frame := programFrame.FindStringSubmatch(exception.Stack); frame != nil {
			fault.Line, _ = strconv.Atoi(frame[1])
		}
	}
	switch fault.Message {
	case "InternalError: out of memory", "null": // null is thrown when there is no room for an exception
		return errMemory
	case "InternalError: stack overflow":
		fault.Kind, fault.Message = TooLarge, "its calls nest too deeply"
	}
	if len(fault.Message) > maxMessage {
		fault.Message = "it threw an exception that is too long to show"
	}
	return fault
}

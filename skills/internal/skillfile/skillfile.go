// Package skillfile reads a skill's YAML file. It finds every mistake that can be found without
// running the skill, and names each by line, cause and remedy.
package skillfile

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"tandem/internal/schema"
	"tandem/internal/yamlfile"
	"tandem/skills/internal/executor"
	"tandem/skills/internal/formula"
)

const readEffect = "read"

var effects = []string{readEffect, "revertible_write", "withheld_emission", "unrecoverable_emission"}

// A File is a skill as its file declares it.
type File struct {
	Name        string
	NameLine    int
	Description string
	Effect      string
	Schema      json.RawMessage
	Examples    []Example

	Fields   []string        // the form's, in order
	Defaults *formula.Object // of the fields that have one
	Open     bool            // the schema provides for further fields

	Executor     executor.Executor
	ExecutorLine int
	Timeout      time.Duration
	Secrets      *executor.Secrets
	Check        *formula.Program  // optional
	Answer       *formula.Template // optional
}

// An Example is a task with its form, and perhaps its result.
type Example struct {
	Line        int
	Task        string
	Args, Value json.RawMessage
}

type reader struct {
	*report
	file *File
	dir  string
	form *schema.Schema // nil if the schema is broken
}

// Parse reads the content of the file at path, and the environment variables that it names.
// If there are mistakes, the File is good only for its name, which may be empty.
func Parse(path string, content []byte) (*File, []Mistake) {
	file := &File{Secrets: &executor.Secrets{}}
	document, err := yamlfile.Parse(content)
	if syntax, ok := errors.AsType[*yamlfile.Error](err); ok {
		return file, []Mistake{{syntax.Line, syntax.Text}}
	}
	if document == nil {
		return file, []Mistake{{1, "the file is empty: give it a name, description, schema and executor, or remove it"}}
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return file, []Mistake{{Text: err.Error()}}
	}
	r := reader{report: &report{}, dir: dir, file: file}
	if root := convert(r.report, document); len(r.mistakes) == 0 && r.isMapping(root) {
		r.skill(root)
	}
	return file, r.mistakes
}

func (r *reader) skill(root *node) {
	r.only(root, "name", "description", "effect", "schema", "executor", "check", "answer", "examples")
	if name := r.need(root, "name", "add one, such as `name: shipping`"); name != nil {
		r.file.Name, _ = r.trimmed(name)
		r.file.NameLine = name.line
	}
	r.file.Description, _ = r.trimmed(r.need(root, "description", "say in a sentence what the skill does, since tasks are routed by it"))
	r.effect(root.get("effect"))
	r.schema(r.need(root, "schema", "describe the form, with `type: object` and its properties"))
	r.executor(r.need(root, "executor", "add one, with expr, js, command or http"), root.get("effect") != nil)
	if executor := root.get("executor"); executor != nil {
		r.file.ExecutorLine = executor.line
	}
	r.file.Check = r.expression(root.get("check"), "value", "args")
	r.answer(root.get("answer"))
	r.examples(root.get("examples"))
}

func (r *reader) effect(n *node) {
	r.file.Effect = readEffect
	if effect, ok := r.trimmed(n); ok {
		if r.file.Effect = effect; !slices.Contains(effects, effect) {
			r.fail(n, "%q is not an effect: %s", effect, yamlfile.Suggest(effect, effects))
		}
	}
}

// program compiles an optional expression.
func (r *reader) program(n *node) *formula.Program {
	source, ok := r.trimmed(n)
	if !ok {
		return nil
	}
	program, err := formula.Compile(source)
	if err != nil {
		r.fail(n, "%v", err)
	}
	return program
}

// expression compiles an expression that may read the form's fields and the given names.
func (r *reader) expression(n *node, names ...string) *formula.Program {
	program := r.program(n)
	if program != nil {
		r.known(n, program.Names(), names...)
	}
	return program
}

// known refuses the names that are neither fields nor among the others.
func (r *reader) known(n *node, used []string, others ...string) {
	if r.form == nil {
		return
	}
	known := slices.Concat(r.file.Fields, others)
	for _, name := range used {
		if !slices.Contains(known, name) {
			r.fail(n, "%s is not a field of the schema: add it there, or %s", name, yamlfile.Suggest(name, known))
		}
	}
}

func (r *reader) answer(n *node) {
	text, ok := r.trimmed(n)
	if !ok {
		return
	}
	template, err := formula.CompileTemplate(text)
	if err != nil {
		r.fail(n, "%v", err)
		return
	}
	r.known(n, template.Names(), "value", "args")
	r.file.Answer = template
}

func (r *reader) examples(n *node) {
	if n == nil {
		return
	}
	if n.kind != list {
		r.fail(n, "expected a list: start each example with `- `")
		return
	}
	for _, item := range n.members {
		if r.isMapping(item) {
			r.example(item)
		}
	}
}

func (r *reader) example(n *node) {
	r.only(n, "task", "args", "value")
	example := Example{Line: n.line}
	example.Task, _ = r.trimmed(r.need(n, "task", "add the words that a user would write"))
	if value := n.get("value"); value != nil {
		example.Value = value.json()
	}
	if args := r.need(n, "args", "add the form that the task fills"); r.isMapping(args) && r.form != nil {
		example.Args = args.json()
		if err := r.form.Validate(example.Args); err != nil {
			r.fail(args, "they do not fit the schema (%v): correct the example or the schema", err)
		}
		for _, member := range args.members {
			if !r.file.Open {
				r.known(member, []string{member.key})
			}
		}
	}
	r.file.Examples = append(r.file.Examples, example)
}

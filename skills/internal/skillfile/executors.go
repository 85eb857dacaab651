package skillfile

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"tandem/internal/sandbox"
	"tandem/internal/yamlfile"
	"tandem/skills/internal/executor"
	"tandem/skills/internal/formula"
)

const defaultTimeout = 30 * time.Second

var (
	executorKinds = []string{"expr", "js", "command", "http"}
	methods       = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	headerName    = regexp.MustCompile("^[A-Za-z0-9!#$%&'*+.^_`|~-]+$")
)

func (r *reader) executor(n *node, effectStated bool) {
	if !r.isMapping(n) {
		return
	}
	r.only(n, "expr", "js", "command", "http", "timeout", "env")
	r.timeout(n.get("timeout"))
	chosen := slices.DeleteFunc(slices.Clone(n.members), func(m *node) bool {
		return m.kind == null || !slices.Contains(executorKinds, m.key)
	})
	if len(chosen) != 1 {
		r.fail(n, "it needs exactly one of expr, js, command and http, and has %d", len(chosen))
		return
	}
	work := chosen[0]
	switch work.key {
	case "expr":
		r.file.Executor = executor.Expr{Program: r.expression(work, "args")}
	case "js":
		r.file.Executor = r.js(work)
	case "command":
		r.file.Executor = r.command(work, n.get("env"))
	case "http":
		r.file.Executor = r.http(work)
	}
	if work.key != "expr" && work.key != "js" && !effectStated {
		r.fail(work, "the skill must state its effect: add `effect: read` if it changes nothing, or else one of %s", strings.Join(effects[1:], ", "))
	}
	if env := n.get("env"); env != nil && work.key != "command" {
		r.fail(env, "only a command has an environment: remove it")
	}
}

func (r *reader) timeout(n *node) {
	r.file.Timeout = defaultTimeout
	if text, ok := r.trimmed(n); ok {
		var err error
		if r.file.Timeout, err = time.ParseDuration(text); err != nil || r.file.Timeout <= 0 {
			r.fail(n, "%q is not a time above zero with a unit: write it like 30s or 2m", text)
		}
	}
}

func (r *reader) js(n *node) executor.JS {
	source, ok := r.text(n)
	if !ok {
		return executor.JS{}
	}
	err := sandbox.Compile(context.Background(), source)
	if mistake, ok := errors.AsType[*sandbox.Error](err); ok {
		at := *n
		if strings.Contains(source, "\n") { // a block, which starts below its key
			at.line += mistake.Line
		}
		r.fail(&at, "%s: correct the JavaScript", mistake.Message)
	} else if err != nil {
		r.fail(n, "%v", err)
	} else if strings.TrimSpace(source) == "" {
		r.fail(n, "it is empty: write JavaScript that returns the result")
	}
	return executor.JS{Source: source, Timeout: r.file.Timeout}
}

// fixed returns text that the form has no part in, with ${NAME} filled in.
func (r *reader) fixed(n *node, remedy string) string {
	text, _ := r.text(n)
	// Other braces are left alone, since programs have templates of their own.
	_, holes, _ := formula.Split(text)
	if i := slices.IndexFunc(holes, func(hole string) bool { return slices.Contains(r.file.Fields, hole) }); i >= 0 {
		r.fail(n, "{{%s}} is not filled in here: %s", holes[i], remedy)
	}
	expanded, err := yamlfile.Expand(text, r.file.Secrets.Lookup)
	if err != nil {
		r.fail(n, "%v", err)
	}
	return expanded
}

func (r *reader) command(n, env *node) executor.Command {
	const onStdin = "have the command read the form from stdin, as JSON"
	command := executor.Command{Dir: r.dir, Secrets: r.file.Secrets}
	if n.kind != list || len(n.members) == 0 || n.members[0].text == "" {
		r.fail(n, "no shell is used: write a list of the program and its arguments, such as [python3, tool.py]")
		return command
	}
	for _, word := range n.members {
		command.Argv = append(command.Argv, r.fixed(word, onStdin))
	}
	if r.isMapping(env) {
		for _, variable := range env.members {
			if variable.key == "" || strings.Contains(variable.key, "=") {
				r.fail(variable, "this cannot name a variable: write `NAME: value`")
			}
			command.Env = append(command.Env, variable.key+"="+r.fixed(variable, onStdin))
		}
	}
	return command
}

func (r *reader) http(n *node) executor.HTTP {
	call := executor.HTTP{Method: http.MethodGet, Reads: r.file.Effect == readEffect, Secrets: r.file.Secrets}
	if !r.isMapping(n) {
		return call
	}
	r.only(n, "url", "method", "headers", "result")
	if method, ok := r.trimmed(n.get("method")); ok {
		if call.Method = strings.ToUpper(method); !slices.Contains(methods, call.Method) {
			r.fail(n.get("method"), "%q is not supported: use one of %s", method, strings.Join(methods, ", "))
		}
	}
	call.Address = r.address(r.need(n, "url", "add the address to call"), call.Method)
	call.Header = r.headers(n.get("headers"))
	call.Result = r.program(n.get("result"))
	return call
}

func (r *reader) address(n *node, method string) *executor.Address {
	template, ok := r.trimmed(n)
	if !ok {
		return nil
	}
	address, err := executor.ParseAddress(template, r.file.Secrets)
	if err != nil {
		r.fail(n, "%v", err)
		return nil
	}
	r.known(n, address.Fields)
	for _, field := range r.file.Fields {
		if method == http.MethodGet && address.Sets(field) && !slices.Contains(address.Fields, field) {
			r.fail(n, "the field %s would be sent beside the parameter of that name: write %[1]s={{%[1]s}}, or rename the field", field)
		}
	}
	return address
}

func (r *reader) headers(n *node) http.Header {
	header := http.Header{}
	if !r.isMapping(n) {
		return header
	}
	for _, member := range n.members {
		value := strings.TrimSpace(r.fixed(member, "a form's values go in the URL or the body"))
		switch {
		case !headerName.MatchString(member.key):
			r.fail(member, "this cannot name a header: use letters, digits and -")
		case strings.ContainsFunc(value, unicode.IsControl):
			r.fail(member, "the value has a line break or another control character: remove it, here or in the environment")
		}
		header.Add(member.key, value)
	}
	return header
}

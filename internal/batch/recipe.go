package batch

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tandem/harness"
)

var placeholder = regexp.MustCompile(`\{\{([^{}]*)\}\}`)

// A recipe says how a row's values become a task.
type recipe struct {
	template  *template // with none, the column "input" is the task
	documents []string
	every     harness.Task // its options, where set, apply to every row
}

// A template alternates text and column names: text[0], names[0], text[1] and so on.
type template struct{ text, names []string }

func newRecipe(c Config) (recipe, error) {
	r := recipe{documents: c.DocumentColumns, every: c.Every}
	if c.Template == "" {
		return r, nil
	}
	r.template = &template{text: placeholder.Split(c.Template, -1)}
	for _, match := range placeholder.FindAllStringSubmatch(c.Template, -1) {
		r.template.names = append(r.template.names, strings.TrimSpace(match[1]))
	}
	unclosed := slices.ContainsFunc(r.template.text, func(s string) bool { return strings.Contains(s, "{{") })
	if unclosed || slices.Contains(r.template.names, "") {
		return recipe{}, refuse("--template has a {{ without a column name and a closing }}: write {{column}}")
	}
	if len(r.columns()) == 0 {
		return recipe{}, refuse("--template names no column, so every row would be the same task: put {{column}} in it, or add --document-column")
	}
	return r, nil
}

// columns returns the names that a row must have, each once.
func (r recipe) columns() []string {
	used := []string{"input"}
	if r.template != nil {
		used = r.template.names
	}
	var names []string
	for _, name := range slices.Concat(used, r.documents) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// apply completes a row's task from its values. It returns what is wrong with the row, if anything is.
func (r recipe) apply(to *row, value func(name string) (string, bool)) (fault string) {
	t := &to.task
	values := map[string]string{}
	for _, name := range r.columns() {
		v, ok := value(name)
		if !ok {
			return fmt.Sprintf(`it has no %q; a task needs an "input", or the keys that --template and --document-column name`, name)
		}
		if values[name] = strings.TrimSpace(v); values[name] == "" {
			to.empty = append(to.empty, name)
		}
	}
	if len(to.empty) == len(values) {
		return "there is nothing in " + quoteAll(r.columns())
	}
	if r.template.fill(values) > maxRow {
		return fmt.Sprintf("its values make a task of more than %d MiB", maxRow>>20)
	}
	if t.Input = r.input(values); t.Input == "" {
		return "its input is empty"
	}
	for _, name := range r.documents {
		if values[name] != "" {
			t.Documents = append(t.Documents, harness.Document{Name: name, Text: values[name]})
		}
	}
	r.override(t)
	return ""
}

// fill returns how many bytes the values add, which is many if it names a long one many times.
func (t *template) fill(values map[string]string) (size int) {
	if t != nil {
		for _, name := range t.names {
			size += len(values[name])
		}
	}
	return size
}

func (r recipe) input(values map[string]string) string {
	if r.template == nil {
		return values["input"]
	}
	var input strings.Builder
	for i, text := range r.template.text {
		input.WriteString(text)
		if i < len(r.template.names) {
			input.WriteString(values[r.template.names[i]])
		}
	}
	return strings.TrimSpace(input.String())
}

func (r recipe) override(t *harness.Task) {
	if r.every.Schema != nil {
		t.Schema = r.every.Schema
	}
	if r.every.Skill != "" {
		t.Skill = r.every.Skill
	}
	if r.every.Mode != "" {
		t.Mode = r.every.Mode
	}
	if r.every.World != "" || r.every.Root != "" {
		t.World, t.Root, t.Shell = r.every.World, r.every.Root, r.every.Shell
	}
	if r.every.Session != "" {
		t.Session = r.every.Session
	}
	t.Fast = t.Fast || r.every.Fast
}

package batch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"tandem/harness"
)

// jsonLines reads rows from JSONL.
type jsonLines struct {
	lines  *lines
	recipe recipe
	notes  *notes
	used   []string // the recipe's columns
	kept   []string // the keys that CSV output repeats
	absent []string // those of used that no object has had so far; nil before the first
}

func newJSONLines(l *lines, r recipe, n *notes) *jsonLines {
	j := &jsonLines{lines: l, recipe: r, notes: n, used: r.columns(), kept: r.columns()}
	if !slices.Contains(j.kept, "id") {
		j.kept = append([]string{"id"}, j.kept...)
	}
	return j
}

func (j *jsonLines) columns() []string { return j.kept }

func (j *jsonLines) next() (row, error) {
	l, err := j.lines.nextNotBlank()
	if err != nil {
		return row{}, err
	}
	r := row{line: l.number, fault: l.fault, cells: make([]string, len(j.kept))}
	if r.fault != "" {
		return r, nil
	}
	object, err := parseObject(l.text)
	if err != nil {
		r.fault = err.Error()
		return r, nil
	}
	if j.absent == nil {
		j.absent = slices.Clone(j.used)
	}
	j.absent = slices.DeleteFunc(j.absent, func(name string) bool { return object[name] != nil })
	for i, name := range j.kept {
		r.cells[i] = plain(object[name])
	}
	r.task.ID, r.task.Meta = plain(object["id"]), object["meta"]
	if r.fault = j.decode(&r.task, object); r.fault == "" {
		r.fault = j.recipe.apply(&r, func(name string) (string, bool) {
			value, ok := object[name]
			return plain(value), ok
		})
	}
	return r, nil
}

// checkKeys refuses a key that the flags name and no line has had. That is a typo, which would
// otherwise replace every earlier result with a failure.
func (j *jsonLines) checkKeys() error {
	if absent := slices.DeleteFunc(j.absent, func(name string) bool { return name == "input" && j.recipe.template == nil }); len(absent) > 0 {
		return refuse("no line has the key %s: correct --template or --document-column", quoteAll(absent))
	}
	return nil
}

// parseObject refuses a repeated key, of which json.Unmarshal would drop one value in silence.
func parseObject(text string) (map[string]json.RawMessage, error) {
	const remedy = `write each task on one line, as in {"input": "What is 2 + 2?"}`
	var whole json.RawMessage
	if err := json.Unmarshal([]byte(text), &whole); err != nil {
		return nil, fmt.Errorf("it is not valid JSON (%w); %s", err, remedy)
	}
	d := json.NewDecoder(bytes.NewReader(whole))
	if open, _ := d.Token(); open != json.Delim('{') {
		return nil, errors.New("it is not a JSON object; " + remedy)
	}
	object := map[string]json.RawMessage{}
	for d.More() {
		token, _ := d.Token()
		key, _ := token.(string)
		if _, repeated := object[key]; repeated {
			return nil, fmt.Errorf("it has the key %q twice; keep one", key)
		}
		var value json.RawMessage
		if err := d.Decode(&value); err != nil {
			return nil, err
		}
		object[key] = value
	}
	return object, nil
}

// decode fills the task from the keys that a task has, and holds the others back.
func (j *jsonLines) decode(t *harness.Task, object map[string]json.RawMessage) (fault string) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		value := object[key]
		target, want := field(t, key)
		switch {
		case string(value) == "null":
		case key == "id" || key == "input" && j.recipe.template == nil:
			if value[0] == '{' || value[0] == '[' {
				return fmt.Sprintf("%q must be text", key)
			}
		case slices.Contains(j.used, key):
		case target == nil:
			j.notes.ignore(key)
		default:
			d := json.NewDecoder(bytes.NewReader(value))
			d.DisallowUnknownFields()
			if d.Decode(target) != nil {
				return fmt.Sprintf("%q must be %s", key, want)
			}
		}
	}
	return ""
}

// field returns where a key's value goes and what it should look like, or nil if a task has no such key.
func field(t *harness.Task, key string) (target any, want string) {
	switch key {
	case "job":
		return &t.Job, "text"
	case "now":
		return (*looseTime)(&t.Now), `a time with its zone, such as "2026-03-01T09:00:00Z"`
	case "mode":
		return &t.Mode, "text"
	case "skill":
		return &t.Skill, "text"
	case "deadline":
		return &t.Deadline, `text such as "90s"`
	case "fast":
		return &t.Fast, "true or false"
	case "schema":
		return &t.Schema, "a JSON Schema"
	case "documents":
		return &t.Documents, `a list of {"name", "text"}, or of {"name", "data"} in base64`
	case "skills":
		return &t.Skills, `a list of {"name", "description", "schema"}`
	case "world":
		return &t.World, "text"
	case "root":
		return &t.Root, "text"
	case "shell":
		return &t.Shell, "true or false"
	case "session":
		return &t.Session, "text"
	case "history":
		return &t.History, `a list of {"role", "content"}`
	case "meta":
		return &t.Meta, "JSON"
	}
	return nil, ""
}

// A looseTime is RFC 3339, or one of its spellings that databases and strftime write.
type looseTime time.Time

func (l *looseTime) UnmarshalText(text []byte) (err error) {
	spelled := strings.Replace(strings.ToUpper(strings.TrimSpace(string(text))), " ", "T", 1)
	for _, zone := range []string{"Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC"} {
		if *(*time.Time)(l), err = time.Parse("2006-01-02T15:04:05"+zone, spelled); err == nil {
			break
		}
	}
	return err
}

// plain returns a string's text, nothing for null, and any other value as it is written.
func plain(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	return strings.TrimSpace(string(value))
}

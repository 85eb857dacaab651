package suite

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tandem/harness"
	"tandem/internal/jsonobj"
	"tandem/pool"
	"tandem/skills"
)

const (
	maxFileBytes = 256 << 20
	maxCases     = 100_000
	sampleCase   = `{"input": "What is 2 + 2?", "expect": {"number": 4}}`
)

// Load reads a suite's file. An error in it names the line and the remedy.
func Load(path string) (Suite, error) {
	file, err := os.Open(path)
	if err != nil {
		return Suite{}, fmt.Errorf("%w; a suite is starter, agent or a JSONL file", err)
	}
	defer file.Close()
	tooLarge := fmt.Errorf("%s is over the limit of %d MiB; split it", path, maxFileBytes>>20)
	if info, err := file.Stat(); err == nil && info.Size() > maxFileBytes {
		return Suite{}, tooLarge
	} else if err == nil && info.IsDir() {
		return Suite{}, fmt.Errorf("%s is a folder; name the files in it, as in %s", path, filepath.Join(path, "*.jsonl"))
	}
	limited := &io.LimitedReader{R: file, N: maxFileBytes + 1} // a pipe has no size
	s, err := read(path, limited)
	if limited.N == 0 {
		return Suite{}, tooLarge
	}
	return s, err
}

// Parse reads a suite from JSON objects: one a line, spread over lines, or in one list.
func Parse(path string, data []byte) (Suite, error) { return read(path, bytes.NewReader(data)) }

func read(path string, file io.Reader) (Suite, error) {
	validate, done, err := validator()
	if err != nil {
		return Suite{}, err
	}
	defer done()
	s := Suite{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))}
	lineOf, ignored := map[string]int{}, map[string]bool{}
	line, err := eachValue(file, func(line int, raw json.RawMessage) error {
		if len(s.Cases) == maxCases {
			return fmt.Errorf("a suite has at most %d cases; split it", maxCases)
		}
		c := Case{Task: harness.Task{ID: fmt.Sprint("line ", line)}, Place: fmt.Sprintf("%s, line %d", path, line)}
		unknown, err := c.decode(raw)
		if err != nil {
			return err
		}
		if earlier, taken := lineOf[c.Task.ID]; taken {
			return fmt.Errorf("line %d has the id %.60q too; give each case its own", earlier, c.Task.ID)
		}
		for _, key := range unknown {
			if !ignored[key] {
				s.Notices = append(s.Notices, fmt.Sprintf("%s: the key %.60q is ignored, here and below", c.Place, key))
			}
			ignored[key] = true
		}
		lineOf[c.Task.ID], s.Cases = line, append(s.Cases, c)
		task := c.Task
		task.Skill = "" // which skills there are is known only to whoever runs the case
		return validate(task)
	})
	switch {
	case err != nil:
		return Suite{}, fmt.Errorf("%s, line %d: %w", path, line, err)
	case len(s.Cases) == 0:
		return Suite{}, fmt.Errorf("%s has no cases; write one a line, as in %s", path, sampleCase)
	}
	return s, nil
}

// validator returns the harness's own test of a task, so that a bad case shows before any has run.
func validator() (validate func(harness.Task) error, done func(), err error) {
	models, err := pool.New(pool.Config{})
	if err != nil {
		return nil, nil, err
	}
	h, err := harness.New(harness.Config{Pool: models, Skills: new(skills.Registry)})
	if err != nil {
		models.Close()
		return nil, nil, err
	}
	return h.Validate, models.Close, nil
}

// members returns an object's members that are not null, but for those named. It refuses a repeated
// key, of which a decoder would drop one value in silence.
func members(raw json.RawMessage, nullable ...string) (jsonobj.Object, error) {
	object, ok := jsonobj.Parse(raw)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	seen := map[string]bool{}
	for _, m := range object {
		if seen[m.Key] {
			return nil, fmt.Errorf("it has the key %.60q twice", m.Key)
		}
		seen[m.Key] = true
	}
	return slices.DeleteFunc(object, func(m jsonobj.Member) bool {
		return string(m.Value) == "null" && !slices.Contains(nullable, m.Key)
	}), nil
}

// decode fills the case from its object, and returns the keys that mean nothing in a case.
func (c *Case) decode(raw json.RawMessage) (unknown []string, err error) {
	object, err := members(raw)
	if err != nil {
		return nil, fmt.Errorf("%w; write each case as in %s", err, sampleCase)
	}
	for _, m := range object {
		into, shape := c.field(m.Key)
		switch {
		case m.Key == "expect":
		case slices.Contains([]string{"world", "root", "shell", "session"}, m.Key):
			return nil, fmt.Errorf("a case cannot have %q, since an evaluation changes nothing; remove it, or give files as documents", m.Key)
		case into == nil:
			unknown = append(unknown, m.Key)
		case decodeStrictly(m.Value, into) != nil:
			return nil, fmt.Errorf("%q must be %s", m.Key, shape)
		}
	}
	for _, key := range []string{"input", "expect"} {
		if object.Get(key) == nil {
			return nil, fmt.Errorf("it has no %q; write each case as in %s", key, sampleCase)
		}
	}
	c.expect, err = parseExpectation(object.Get("expect"), c.Task.Skills)
	return unknown, err
}

// field returns where a key's value goes and what it should look like, or nil if a case has no such key.
func (c *Case) field(key string) (into any, shape string) {
	switch t := &c.Task; key {
	case "id":
		return (*label)(&t.ID), "text or a number"
	case "input":
		return &t.Input, "text"
	case "now":
		return (*moment)(&t.Now), `a time with its zone, such as "2026-03-01T09:00:00Z"`
	case "schema":
		return &t.Schema, "a JSON Schema"
	case "documents":
		return &t.Documents, `a list of {"name", "text"}, or of {"name", "data"} in base64`
	case "skills":
		return &t.Skills, `a list of {"name", "description", "schema"}`
	case "skill":
		return &t.Skill, "a skill's name"
	case "history":
		return &t.History, `a list of {"role", "content"}`
	case "meta":
		return &t.Meta, "JSON"
	}
	return nil, ""
}

// decodeStrictly keeps every digit of a number, and refuses an unknown field.
func decodeStrictly(raw []byte, into any) error {
	d := json.NewDecoder(bytes.NewReader(raw))
	d.DisallowUnknownFields()
	d.UseNumber()
	return d.Decode(into)
}

// A label is text, or a number as it is written.
type label string

func (l *label) UnmarshalJSON(raw []byte) error {
	if _, isNumber := jsonobj.Number(raw); isNumber {
		*l = label(raw)
		return nil
	}
	return json.Unmarshal(raw, (*string)(l))
}

// A moment is RFC 3339, which allows a space for the T and letters in either case.
type moment time.Time

func (m *moment) UnmarshalText(text []byte) error {
	spelled := strings.Replace(strings.ToUpper(strings.TrimSpace(string(text))), " ", "T", 1)
	return (*time.Time)(m).UnmarshalText([]byte(spelled))
}

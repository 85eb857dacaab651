package intent

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tandem/internal/schema"
	"tandem/internal/wording"
	"tandem/skills"
)

// A Tool is a skill, with what code makes of its wording and its fields.
type Tool struct {
	skills.Skill
	Form   *schema.Schema
	Fields []Field
	Local  bool // it belongs to the task's world

	act        Act
	nameVerb   string
	verbs      map[string]bool // those of its name, description and examples
	nouns      map[string]bool // the rest of its name
	vocabulary map[string]bool
}

// A Kind says what a field holds.
type Kind string

// The kinds. Those from ID to Rows are what a schema may say under "x-is".
const (
	Other   Kind = ""
	ID      Kind = "id"
	File    Kind = "file"
	NewFile Kind = "new-file"
	Person  Kind = "person"
	Title   Kind = "title"
	Text    Kind = "text"
	Rows    Kind = "rows"
	Date    Kind = "date"
	Clock   Kind = "time"
	Minutes Kind = "minutes"
	Query   Kind = "query"
	Place   Kind = "place"
	Folder  Kind = "folder"
)

// A Field is one argument of a tool.
type Field struct {
	schema.Field
	Kind Kind

	many    bool // it takes a list
	address bool // a person must be given by mail address
	closes  bool // a date or time at which something ends
}

// Aims reports whether the field says whom a write reaches, what it acts on or what it runs.
func (f Field) Aims() bool {
	return slices.Contains([]Kind{Person, ID, File, NewFile, Folder}, f.Kind) || lexicon("command url").has(f.Name)
}

// NewTool reads a skill's wording and schema.
func NewTool(skill skills.Skill, form *schema.Schema, local bool) *Tool {
	t := &Tool{Skill: skill, Form: form, Local: local, verbs: map[string]bool{}, nouns: map[string]bool{}}
	for _, w := range wordsOf(wording.Spoken(skill.Name)) {
		if acts := verbs()[w.lower]; t.nameVerb == "" && acts != nil && (t.Writes() || acts[0] == Look) {
			t.nameVerb, t.act, t.verbs[w.lower] = w.lower, acts[0], true
		} else if !idle(w.lower) {
			t.nouns[w.stem] = true
		}
	}
	switch {
	case !t.Writes():
		t.act = Look
	case t.act == Create && t.nouns[stem("memory")]:
		t.act = Keep
	case t.act == Create && t.nouns["reminder"]:
		t.act = Remind
	}
	if first := strings.ToLower(wording.First(skill.Description)); !idle(first) && (t.Writes() || slices.Contains(verbs()[first], Look)) {
		t.verbs[first] = true
	}
	t.vocabulary = maps.Clone(stemsOfSkill(skill.Description))
	for _, example := range skill.Examples {
		first := strings.ToLower(wording.First(example.Task))
		if t.Writes() && first != "" && !idle(first) && first != "one" && !slices.Contains(verbs()[first], Look) {
			t.verbs[first] = true
		}
		values := stemsOfSkill(string(example.Args))
		for s := range stemsOfSkill(example.Task) {
			t.vocabulary[s] = t.vocabulary[s] || !values[s]
		}
	}
	for _, f := range form.Fields() {
		t.Fields = append(t.Fields, readField(f, t))
	}
	return t
}

// Writes reports whether the tool, which may be nil, changes the world.
func (t *Tool) Writes() bool { return t != nil && t.Effect != skills.Read }

// IsLocal reports whether the tool, which may be nil, belongs to the task's world.
func (t *Tool) IsLocal() bool { return t != nil && t.Local }

// Field returns the named field, which is of kind Other if the tool has none such.
func (t *Tool) Field(name string) Field {
	if i := slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return t.Fields[i]
	}
	return Field{}
}

func (t *Tool) first(kinds ...Kind) (Field, bool) {
	if i := slices.IndexFunc(t.Fields, func(f Field) bool { return slices.Contains(kinds, f.Kind) }); i >= 0 {
		return t.Fields[i], true
	}
	return Field{}, false
}

func (t *Tool) takes(kinds ...Kind) bool {
	_, ok := t.first(kinds...)
	return ok
}

func (t *Tool) needs(kinds ...Kind) bool {
	return slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Required && slices.Contains(kinds, f.Kind) })
}

// akin reports whether two tools are about the same sort of thing.
func (t *Tool) akin(other *Tool) bool {
	for noun := range t.nouns {
		if other.nouns[noun] {
			return true
		}
	}
	return false
}

func readField(f schema.Field, t *Tool) Field {
	node := gjson.ParseBytes(f.Schema)
	item := node
	if node.Get("items").Exists() {
		item = node.Get("items")
	}
	names := strings.Fields(wording.Spoken(f.Name))
	named := func(l lexicon) bool { return slices.ContainsFunc(names, l.has) }
	field := Field{Field: f, many: item.Raw != node.Raw, address: item.Get("format").Str == "email", closes: named("end until last latest to before")}
	hint := Kind(node.Get("x-is").Str)
	if hint == Other {
		hint = Kind(item.Get("x-is").Str)
	}
	isText := strings.Contains(item.Get("type").Raw, "string")
	switch {
	case node.Get("enum").Exists():
	case item.Get("format").Str == "date":
		field.Kind = Date
	case strings.HasSuffix(item.Get("pattern").Str, ":[0-5][0-9]$"):
		field.Kind = Clock
	case isText && named("location room venue place"):
		field.Kind = Place
	case isText && !t.Writes() && named("query search keywords keyword words q"):
		field.Kind = Query
	case isText && named("folder dir directory"):
		field.Kind = Folder
	case hint == Title && named("text"):
		field.Kind = Text
	case hint == Other && field.many && item.Get("properties.title").Exists():
		field.Kind = Rows
	case hint != Other:
		field.Kind = hint
	case field.address:
		field.Kind = Person
	case !isText && named("minutes duration"):
		field.Kind = Minutes
	case named("id"):
		field.Kind = ID
	case isText:
		field.Kind = kindByName(named, t)
	}
	if (field.Kind == File || field.Kind == NewFile) && (t.nouns["dir"] || !t.Writes() && !f.Required) {
		field.Kind = Folder
	}
	return field
}

// kindByName is for a text field whose schema gives no hint.
func kindByName(named func(lexicon) bool, t *Tool) Kind {
	switch {
	case named("date day") && !named("time"):
		return Date
	case named("path file filename source") && t.act == Create, named("destination"):
		return NewFile
	case named("path file filename source"):
		return File
	case named("to cc bcc recipient recipients attendees assignee"):
		return Person
	case named("title subject"):
		return Title
	case named("text body content message fact comment note"):
		return Text
	}
	return Other
}

// Strings returns the texts in a value, however deep they lie. Numbers count as texts.
func Strings(value json.RawMessage) (texts []string) {
	var walk func(gjson.Result)
	walk = func(v gjson.Result) {
		switch {
		case v.IsArray() || v.IsObject():
			v.ForEach(func(_, member gjson.Result) bool { walk(member); return true })
		case v.Type == gjson.String:
			texts = append(texts, v.Str)
		case v.Type == gjson.Number:
			texts = append(texts, v.Raw)
		}
	}
	walk(gjson.ParseBytes(value))
	return texts
}

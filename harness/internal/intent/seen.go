package intent

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tandem/internal/jsonobj"
)

// Seen is a step that was taken, and what came of it.
type Seen struct {
	Tool        *Tool
	Clause      int // the one that it was taken for
	Args, Value json.RawMessage
	Answer      string

	Failed, Changed bool
	Destroyed       bool // it overwrote, moved or removed something
	ByModel         bool // a model had a hand in its form
}

// Overwrote reports whether a step that was to make something new replaced what was there.
func (s Seen) Overwrote() bool { return s.Changed && s.Destroyed && s.Tool.act == Create }

// SharesTarget reports whether another step changed the same thing.
func (s Seen) SharesTarget(other Seen) bool {
	mine := s.targets()
	return other.Changed && slices.ContainsFunc(other.targets(), func(name string) bool { return slices.Contains(mine, name) })
}

func (s Seen) targets() (names []string) {
	for _, r := range s.rows() {
		if r.key() != "" {
			names = append(names, r.key())
		}
	}
	args, _ := jsonobj.Parse(s.Args)
	for _, f := range s.Tool.Fields {
		if f.Kind == ID || f.Kind == File || f.Kind == NewFile {
			names = append(names, Strings(args.Get(f.Name))...)
		}
	}
	return names
}

// A row is one thing that a read returned.
type row struct {
	cells jsonobj.Object
	told  string // as the skill put it for people
}

// rows takes a result as a list of objects, an object that wraps one such list, or one object.
func (s *Seen) rows() (rows []row) {
	if s == nil || s.Failed {
		return nil
	}
	value := gjson.ParseBytes(s.Value)
	if value.IsObject() && !value.Get("id").Exists() && !value.Get("path").Exists() {
		value.ForEach(func(_, member gjson.Result) bool {
			if member.IsArray() && member.Get("0").IsObject() {
				value = member
			}
			return value.IsObject()
		})
	}
	items, lines := value.Array(), strings.Split(s.Answer, "\n")
	for i, item := range items {
		cells, isObject := jsonobj.Parse(json.RawMessage(item.Raw))
		if !isObject {
			cells = jsonobj.Object{{Key: "text", Value: json.RawMessage(item.Raw)}}
		}
		r := row{cells: cells}
		switch {
		case len(items) == 1 && s.Answer != "":
			r.told = s.Answer
		case len(lines) == len(items) && s.Answer != "":
			r.told = lines[i]
		default:
			r.told = strings.Join(r.texts(), ", ")
		}
		rows = append(rows, r)
	}
	return rows
}

// get returns the first of the named cells that the row has.
func (r row) get(names ...string) string {
	for _, name := range names {
		if texts := Strings(r.cells.Get(name)); len(texts) > 0 {
			return strings.Join(texts, ", ")
		}
	}
	return ""
}

func (r row) key() string   { return r.get("id", "path") }
func (r row) prose() string { return r.get("body", "text", "content") }
func (r row) title() string { return r.get("title", "subject", "name", "path") }

// label tells the row from others in a few words.
func (r row) label() string {
	return strings.TrimSpace(cmp.Or(r.title(), r.key()) + " " + r.get("date") + " " + r.get("start_time", "time"))
}

// texts returns every cell but the id.
func (r row) texts() (all []string) {
	for _, m := range r.cells {
		if m.Key != "id" {
			all = append(all, Strings(m.Value)...)
		}
	}
	return all
}

// sender returns the address in the row's own fields. One in its subject or body does not count.
func (r row) sender() string {
	return address().FindString(r.get("from", "sender", "email", "address"))
}

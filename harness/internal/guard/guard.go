// Package guard holds a call of the agent loop against the task before it runs.
//
// A guard can only object. It approves nothing, calls no model and changes nothing.
package guard

import (
	"encoding/json"
	"slices"

	"tandem/harness/internal/intent"
	"tandem/internal/jsonobj"
)

// The guards, as the config and the trace name them.
const (
	Valid    = "valid"
	Date     = "date"
	Grounded = "grounded"
	Planned  = "planned"
	Meant    = "meant"
	Unread   = "unread"
	Repeat   = "repeat"
	Echo     = "echo"
)

// Names returns every guard's name.
func Names() []string { return []string{Valid, Date, Grounded, Planned, Meant, Unread, Repeat, Echo} }

// A Call is a filled form, with all that came before it.
type Call struct {
	Clause *intent.Clause
	Tool   *intent.Tool
	Args   json.RawMessage
	Seen   []intent.Seen
	Reads  []string // the reads that the plan puts before it
}

// An Objection is what a guard holds against a call.
type Objection struct {
	Guard string
	Why   string // for the model, and for whoever is asked to approve
	Bars  bool   // the call must not run; otherwise it may, as a doubtful one
}

// A Set is the guards that are on.
type Set struct{ Off []string }

func (s Set) on(name string) bool { return !slices.Contains(s.Off, name) }

// Check returns the objections to a call.
func (s Set) Check(c Call) (all []Objection) {
	for _, g := range []struct {
		name  string
		check func(Call) (why string, bars bool)
	}{{Valid, valid}, {Meant, meant}, {Repeat, repeat}, {Unread, unread}, {Date, date}, {Grounded, grounded}} {
		if !s.on(g.name) {
			continue
		}
		if why, bars := g.check(c); why != "" {
			all = append(all, Objection{g.name, why, bars})
			if g.name == Valid {
				break // the others would only restate it
			}
		}
	}
	return all
}

// values returns the texts that the call gives for a field.
func (c Call) values(f intent.Field) []string {
	form, _ := jsonobj.Parse(c.Args)
	return intent.Strings(form.Get(f.Name))
}

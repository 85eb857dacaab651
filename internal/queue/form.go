package queue

import (
	"bytes"
	"encoding/json"

	"tandem/harness"
)

// checkForm refuses what a task with a filled form would ignore, since it goes straight to the executor.
func (q *Queue) checkForm(t harness.Task, form json.RawMessage) error {
	switch {
	case form == nil:
		return nil
	case q.config.Call == nil:
		return invalid("form", "this server runs no forms")
	case !json.Valid(form) || !bytes.HasPrefix(bytes.TrimSpace(form), []byte("{")):
		return invalid("form", "it must be a JSON object with the skill's fields")
	case t.Skill == "":
		return invalid("form", "name its skill too")
	case !t.Now.IsZero() || t.Mode != "" || t.Schema != nil || t.World+t.Root+t.Session != "" || len(t.Documents)+len(t.Skills)+len(t.History) > 0:
		return invalid("form", "it goes only with input, skill, id, job, deadline and meta; leave out the other fields")
	}
	return nil
}

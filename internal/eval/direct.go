package eval

import (
	"encoding/json"
	"slices"

	"tandem/harness"
	"tandem/internal/jsonobj"
)

// alone returns a task as a user would put it to a model with no harness: it is told the date that
// the case gives, and the case's own skills become a schema of their calls.
func alone(t harness.Task) harness.Task {
	t.Skill = "" // whichever skill the case is meant for
	if !t.Now.IsZero() {
		today := harness.Turn{Role: "system", Content: t.Now.Format("Today is Monday, 2006-01-02.")}
		t.History = slices.Concat([]harness.Turn{today}, t.History)
	}
	if len(t.Skills) == 0 {
		return t
	}
	var calls []json.RawMessage
	for _, o := range t.Skills {
		if _, isObject := jsonobj.Parse(o.Schema); !isObject {
			o.Schema = json.RawMessage(`{"type":"object"}`)
		}
		call, _ := jsonobj.Parse(jsonobj.Schema(jsonobj.Object{{Key: "tool", Value: jsonobj.Enum(o.Name)}, {Key: "args", Value: o.Schema}}))
		calls = append(calls, call.With("description", jsonobj.Encode(o.Description)).JSON())
	}
	calls = append(calls, json.RawMessage(`{"type":"null","description":"No tool fits the task."}`))
	t.Skills, t.Schema = nil, jsonobj.Schema(jsonobj.Object{{Key: "call", Value: jsonobj.Object{{Key: "anyOf", Value: jsonobj.Encode(calls)}}.JSON()}})
	return t
}

// asCall gives the answer to such a schema the shape that a case with skills is scored on.
func asCall(r harness.Result) harness.Result {
	var answer struct {
		Call struct {
			Tool string
			Args json.RawMessage
		}
	}
	if json.Unmarshal(r.Value, &answer) == nil && answer.Call.Tool != "" {
		r.Route.Skill, r.Steps = answer.Call.Tool, []harness.Step{{Skill: answer.Call.Tool, Args: answer.Call.Args}}
	}
	return r
}

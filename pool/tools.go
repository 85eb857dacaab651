package pool

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tandem/internal/reply"
	"tandem/internal/schema"
)

var noArguments = json.RawMessage(`{}`)

func isObject(raw json.RawMessage) bool {
	return gjson.ValidBytes(raw) && gjson.ParseBytes(raw).IsObject()
}

func (r *Request) validateTools() error {
	switch {
	case r.ToolChoice != "" && r.ToolChoice != ToolNone && r.ToolChoice != ToolRequired:
		return fmt.Errorf("%q is not a tool choice", clip(string(r.ToolChoice)))
	case r.ToolChoice == ToolRequired && len(r.Tools) == 0:
		return errors.New("a tool call is required, but no tool is offered")
	}
	for _, tool := range r.Tools {
		if tool.Name == "" || len(tool.Parameters) > 0 && !isObject(tool.Parameters) {
			return fmt.Errorf("tool %q needs a name, and a JSON schema as its parameters", clip(tool.Name))
		}
	}
	if !slices.ContainsFunc(r.Messages, func(m Message) bool { return m.Role == "tool" || len(m.ToolCalls) > 0 }) {
		return nil
	}
	r.Messages = slices.Clone(r.Messages)
	return linkToolTurns(r.Messages)
}

// linkToolTurns gives every call an id, and every result both the id and the name of its call.
// OpenAI's dialect links them by id, and Ollama's by name or by order.
func linkToolTurns(messages []Message) error {
	var open []ToolCall
	for i := range messages {
		m := &messages[i]
		if len(m.ToolCalls) > 0 {
			m.ToolCalls = slices.Clone(m.ToolCalls)
			for j := range m.ToolCalls {
				if err := m.ToolCalls[j].complete(fmt.Sprintf("call_%d_%d", i, j)); err != nil {
					return fmt.Errorf("message %d: %w", i+1, err)
				}
			}
			open = slices.Clone(m.ToolCalls)
		}
		if m.Role != "tool" {
			continue
		}
		j := slices.IndexFunc(open, func(call ToolCall) bool {
			return call.ID == m.ToolCallID || m.ToolCallID == "" && (m.ToolName == "" || m.ToolName == call.Name)
		})
		if j >= 0 {
			m.ToolCallID, m.ToolName = open[j].ID, open[j].Name
			open = slices.Delete(open, j, j+1)
		}
	}
	return nil
}

// complete fills in what a dialect may leave out of a call.
func (c *ToolCall) complete(id string) error {
	if c.ID == "" {
		c.ID = id
	}
	if text := strings.TrimSpace(string(c.Arguments)); text == "" || text == "null" {
		c.Arguments = noArguments
	}
	if c.Name == "" || !isObject(c.Arguments) {
		return fmt.Errorf("the call of tool %q lacks a name, or a JSON object as its arguments", clip(c.Name))
	}
	return nil
}

func newCallID() string { return "call_" + strings.ToLower(rand.Text()[:16]) }

// fitToolChoice stands in for a server that has no such setting. It reports whether the reply
// will be a tool call written as JSON, which a schema forces.
func (o *order) fitToolChoice() (forced bool, err error) {
	if o.cfg.hasToolChoice || o.ToolChoice == "" {
		return false, nil
	}
	tools := o.Tools
	if o.Tools = nil; o.ToolChoice == ToolNone {
		return false, nil
	}
	if o.Schema, err = callSchema(tools); err != nil {
		return false, err
	}
	described, _ := json.Marshal(tools)
	o.instruct(`Call one of these tools. Reply with JSON that holds its "name" and its "arguments".` + "\n" + string(described))
	return true, nil
}

// callSchema admits one call of any of the tools.
func callSchema(tools []Tool) (json.RawMessage, error) {
	var calls []string
	for _, tool := range tools {
		parameters, err := safeParameters(tool)
		if err != nil {
			return nil, err
		}
		name, _ := json.Marshal(tool.Name)
		calls = append(calls, fmt.Sprintf(
			`{"type":"object","properties":{"name":{"enum":[%s]},"arguments":%s},"required":["name","arguments"]}`, name, parameters))
	}
	return json.RawMessage(`{"anyOf":[` + strings.Join(calls, ",") + `]}`), nil
}

// safeParameters is a tool's schema, for a server that makes a grammar of it.
func safeParameters(tool Tool) (json.RawMessage, error) {
	if len(tool.Parameters) == 0 {
		return json.RawMessage(`{"type":"object","properties":{}}`), nil
	}
	safe, err := schema.ForGrammar(tool.Parameters)
	if err != nil {
		return nil, badRequest(fmt.Sprintf("tool %q: %v", clip(tool.Name), err))
	}
	return safe, nil
}

// forcedCall reads the tool call out of a reply to fitToolChoice's instruction. With one tool on
// offer, bare arguments have one reading too.
func forcedCall(got Reply, tools []Tool) (call ToolCall, ok bool) {
	read := func(raw json.RawMessage, err error) json.RawMessage {
		if err != nil {
			return nil
		}
		wanted, err := schema.Compile(raw)
		if err != nil {
			return nil
		}
		value, _, _ := reply.Parse(got.Content, got.Finish, wanted)
		return value
	}
	if json.Unmarshal(read(callSchema(tools)), &call) == nil {
		return call, true
	}
	if len(tools) > 1 {
		return ToolCall{}, false
	}
	arguments := read(safeParameters(tools[0]))
	declared := gjson.GetBytes(tools[0].Parameters, "properties").Map()
	for key := range gjson.ParseBytes(arguments).Map() {
		if !declared[key].Exists() { // such as the name of another tool
			return ToolCall{}, false
		}
	}
	return ToolCall{Name: tools[0].Name, Arguments: arguments}, arguments != nil
}

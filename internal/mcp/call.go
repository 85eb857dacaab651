package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tandem/harness"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

// maxResult is the most of a tool's result that a task keeps.
const maxResult = 256 << 10

// call runs a tool. A write is sent at most once, unless the server is known not to have got it.
func (c *client) call(ctx context.Context, skill skills.Skill, name string, args json.RawMessage) (skills.Outcome, error) {
	reply, err := c.send(ctx, skill, name, args)
	if errors.Is(err, sdk.ErrSessionMissing) { // as after the server's restart
		reply, err = c.send(ctx, skill, name, args)
	}
	if err == nil && reply.Error == nil {
		return c.outcomeOf(skill, reply.Result)
	}
	if err == nil {
		err = reply.Error
	}
	why := plainly(err, c.hide)
	refusal, _ := errors.AsType[*jsonrpc.Error](err)
	switch _, surely := errors.AsType[unsent](err); {
	case refusal != nil && (refusal.Code == jsonrpc.CodeInvalidParams || refusal.Code == jsonrpc.CodeMethodNotFound):
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, "the MCP server %s refused %s: %s", c.name, name, why)
	case surely || skill.Effect == skills.Read:
		return skills.Outcome{}, skills.Errorf(harness.CodeExecutor, "the MCP server %s could not run %s: %s", c.name, name, why)
	}
	return skills.Outcome{}, c.errUnknown(name, why)
}

func (c *client) errUnknown(name, why string) error {
	return skills.Errorf(skills.CodeEffectUnknown,
		"the MCP server %s may or may not have run %s (%s). It was not repeated; check by hand before you submit it again", c.name, name, why)
}

// send ends a link that fails or hangs, so that the next call gets a new one.
func (c *client) send(ctx context.Context, skill skills.Skill, name string, args json.RawMessage) (*jsonrpc.Response, error) {
	l, now, err := c.connected(ctx)
	if err != nil {
		return nil, unsent{fmt.Errorf("it is down: %w", err)}
	}
	if !slices.ContainsFunc(now.skills, func(s skills.Skill) bool { return alike(s, skill) }) {
		return nil, unsent{errors.New("the tool has changed or gone since the task began; submit the task again")}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.timeout(), c.errHung())
	defer cancel()
	reply, err := l.ask(ctx, func(ctx context.Context) error {
		_, err := l.session.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: args})
		return err
	})
	if err == nil {
		return reply, nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if !errors.Is(ctx.Err(), context.Canceled) { // a task that was cancelled is not the server's fault
		l.end(err)
	}
	return nil, err
}

// A result is a tool's, as it was sent.
type result struct {
	Content []struct {
		Type, Text, URI string
		Resource        struct{ Text string }
	}
	StructuredContent json.RawMessage
	IsError           bool
	ResultType        string
}

// outcomeOf always leaves a gap: all that tandem has is the server's word.
func (c *client) outcomeOf(skill skills.Skill, raw json.RawMessage) (skills.Outcome, error) {
	var r result
	if err := json.Unmarshal(raw, &r); err != nil || r.ResultType != "" && r.ResultType != "complete" {
		const why = "its reply is not a finished result; it may want input, which tandem does not give"
		if skill.Effect != skills.Read {
			return skills.Outcome{}, c.errUnknown(skill.Name, why)
		}
		return skills.Outcome{}, skills.Errorf(harness.CodeExecutor, "the MCP server %s could not run %s: %s", c.name, skill.Name, why)
	}
	var out skills.Outcome
	out.Checks = []skills.Check{{Name: "tool_status", Passed: !r.IsError, Detail: "the tool reported no error"}}
	out.Gaps = []string{"nothing checks what the MCP server " + c.name + " says"}
	var texts []string
	for _, part := range r.Content {
		if text := cmp.Or(part.Text, part.Resource.Text, part.URI); text != "" || part.Type == "text" {
			texts = append(texts, text)
		} else if notice := fmt.Sprintf("%s also gave content of the type %.20q, which was not read", skill.Name, part.Type); !slices.Contains(out.Notices, notice) && len(out.Notices) < 3 {
			out.Notices = append(out.Notices, notice)
		}
	}
	out.Answer = c.hide(strings.Join(texts, "\n"))
	if r.IsError {
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, "%s failed: %s", skill.Name, cmp.Or(brief(out.Answer, 500), "it gave no reason"))
	}
	structured := c.hide(string(r.StructuredContent))
	if out.Answer == "" && structured != "null" {
		out.Answer = structured
	}
	if size := len(out.Answer); size > maxResult {
		out.Answer = strings.ToValidUTF8(out.Answer[:maxResult], "")
		out.Notices = append(out.Notices, fmt.Sprintf("only the first %d of the %d bytes that %s gave were kept", maxResult, size, skill.Name))
	}
	out.Value = valueOf(structured, out.Answer)
	return out, nil
}

// valueOf takes the first candidate that is a JSON object or list, and else the last as text.
func valueOf(candidates ...string) json.RawMessage {
	for _, text := range candidates {
		var compact bytes.Buffer
		if len(text) <= maxResult && json.Compact(&compact, []byte(text)) == nil && bytes.ContainsAny(compact.Bytes()[:1], "{[") {
			return compact.Bytes()
		}
	}
	return jsonobj.Encode(candidates[len(candidates)-1])
}

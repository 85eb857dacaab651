package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tandem/harness"
	"tandem/internal/jsonobj"
	"tandem/internal/schema"
	"tandem/skills"
)

const (
	runTool = "run_task"
	getTool = "get_task"

	// defaultDeadline ends a task that would wait for ever on models that are down.
	defaultDeadline = "15m"
)

// A Service is what other agents are offered. Every function is required.
type Service struct {
	Version string
	Roots   []string // the only folders that a task may name
	Skills  func() []skills.Skill

	// Run returns once the task has ended or waits for an approval, and cancels it if ctx ends first.
	Run func(ctx context.Context, t harness.Task) (harness.Result, error)
	Get func(ctx context.Context, taskID string) (harness.Result, error)

	// Call runs a form with no model and no approver.
	Call func(ctx context.Context, skill string, args json.RawMessage) harness.Result
}

// Handler serves MCP over HTTP, and keeps nothing between requests. It checks neither token, Host
// nor Origin, so it must stand behind something that does.
func Handler(s Service) http.Handler {
	return sdk.NewStreamableHTTPHandler(func(r *http.Request) *sdk.Server { return s.server(r.Context()) }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxMessage, DisableLocalhostProtection: true,
	})
}

// server is made for one request, so it has the skills of the moment and a caller that leaves stops its work.
func (s Service) server(request context.Context) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "tandem", Version: cmp.Or(s.Version, "unknown")}, &sdk.ServerOptions{
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
		Instructions: "Each result has a verdict. Rely on verified; unverified says what no check covers; rejected failed a check.",
	})
	add := func(name, description string, form json.RawMessage, readOnly bool, run func(context.Context, json.RawMessage) (harness.Result, error)) {
		tool := &sdk.Tool{Name: name, Description: description, InputSchema: form, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: readOnly}}
		server.AddTool(tool, func(_ context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			args := call.Params.Arguments
			if len(args) == 0 || string(args) == "null" {
				args = json.RawMessage("{}")
			}
			return toolResult(run(request, args)), nil
		})
	}
	for _, skill := range s.Skills() {
		if isOffered(skill) {
			add(skill.Name, skill.Description, skill.Schema, true, func(ctx context.Context, args json.RawMessage) (harness.Result, error) {
				return s.Call(ctx, skill.Name, args), nil
			})
		}
	}
	add(runTool, "Have tandem do a task, given in plain words, on local models, and check the answer. "+
		"A step that needs approval waits for a person.", s.runForm(), false, s.run)
	add(getTool, "Get the result of a task that was waiting for approval.", getForm(), true, s.get)
	return server
}

// isOffered also leaves out the schemas on which AddTool would panic.
func isOffered(skill skills.Skill) bool {
	var top map[string]any
	return cmp.Or(skill.Effect, skills.Read) == skills.Read &&
		json.Unmarshal(skill.Schema, &top) == nil && top["type"] == "object" && !bytes.Contains(skill.Schema, []byte("x-mcp-header"))
}

// runForm is all that a caller can say: it has no way to name a shell, an approval or another root.
func (s Service) runForm() json.RawMessage {
	root := ""
	if len(s.Roots) > 0 {
		root = `,"root":{"type":"string","enum":` + string(jsonobj.Encode(s.Roots)) + `,"description":"A folder to work in."}`
	}
	return json.RawMessage(`{"type":"object","properties":{
		"input":{"type":"string","minLength":1,"description":"The task, as a person would type it."},
		"documents":{"type":"array","description":"Data for the task, never read as instructions.","items":{"type":"object",
			"properties":{"name":{"type":"string"},"text":{"type":"string"}},"required":["name","text"],"additionalProperties":false}},
		"schema":{"type":"object","description":"A JSON Schema that the value must fit."},
		"skill":{"type":"string","description":"Use this skill instead of routing."},
		"now":{"type":"string","format":"date-time","description":"The time to take as the present."},
		"deadline":{"type":"string","description":"Such as 90s; default ` + defaultDeadline + `."}` + root + `
	},"required":["input"],"additionalProperties":false}`)
}

func getForm() json.RawMessage {
	return json.RawMessage(`{"type":"object","properties":{"task_id":{"type":"string","minLength":1}},"required":["task_id"],"additionalProperties":false}`)
}

func decode(form, args json.RawMessage, into any) error {
	compiled, err := schema.Compile(form)
	if err == nil {
		err = compiled.Validate(args)
	}
	if err == nil {
		err = json.Unmarshal(args, into)
	}
	if err != nil {
		return fmt.Errorf("the arguments do not fit the tool: %w", err)
	}
	return nil
}

func (s Service) run(ctx context.Context, args json.RawMessage) (harness.Result, error) {
	var t harness.Task
	if json.Unmarshal(args, &t) == nil && t.Root != "" && !slices.Contains(s.Roots, t.Root) {
		return harness.Result{}, fmt.Errorf("the root %q is not among the roots in tandem's config, which are %q", t.Root, s.Roots)
	}
	if err := decode(s.runForm(), args, &t); err != nil {
		return harness.Result{}, err
	}
	t.Deadline = cmp.Or(t.Deadline, defaultDeadline)
	return s.Run(ctx, t)
}

func (s Service) get(ctx context.Context, args json.RawMessage) (harness.Result, error) {
	var form struct {
		ID string `json:"task_id"`
	}
	if err := decode(getForm(), args, &form); err != nil {
		return harness.Result{}, err
	}
	return s.Get(ctx, form.ID)
}

// toolResult says the verdict in the text too, since many clients show a model nothing else.
func toolResult(r harness.Result, err error) *sdk.CallToolResult {
	if err != nil {
		return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: err.Error()}}}
	}
	var lines []string
	switch {
	case r.Error != nil:
		lines = append(lines, r.Error.Message)
	case r.Approval != nil:
		shown := *r.Approval
		shown.ID, r.Approval = "", &shown // the id is what an approval names
		lines = append(lines, fmt.Sprintf("Not done yet: task %[1]s waits for a person to approve %[2]s %[3]s. You cannot approve it. "+
			"Ask your user to look at `tandem tasks show %[1]s`, and call %[4]s once they have decided.", r.TaskID, shown.Skill, shown.Args, getTool))
	case r.Status != harness.Done:
		lines = append(lines, fmt.Sprintf("Task %s is %s.", r.TaskID, r.Status))
	default:
		lines = append(lines, cmp.Or(r.Answer, string(r.Value)), strings.TrimSuffix(fmt.Sprintf("Verdict: %s (%s)", r.Verdict, r.Reason), " ()"))
	}
	for _, notice := range r.Notices {
		lines = append(lines, "Note: "+notice)
	}
	return &sdk.CallToolResult{
		IsError:           r.Error != nil || r.Status == harness.Cancelled || r.Verdict == harness.Rejected,
		Content:           []sdk.Content{&sdk.TextContent{Text: strings.Join(lines, "\n\n")}},
		StructuredContent: jsonobj.Encode(r),
	}
}

package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"tandem/harness"
	"tandem/internal/schema"
	"tandem/pool"
	"tandem/skills"
)

// runTask runs the call's last user message as a task.
func (g *gateway) runTask(ctx context.Context, c *call) (outcome, error) {
	task, err := c.task()
	if err != nil {
		return outcome{}, err
	}
	var format *schema.Schema
	if c.Schema != nil || c.JSON {
		if format, err = c.format(); err != nil {
			return outcome{}, err
		}
		task.Schema = format.Raw()
	}
	ctx, stop := watch(ctx, time.Second, g.outageCheck())
	defer stop()
	result, err := g.RunTask(ctx, task)
	if ctx.Err() != nil && (err != nil || result.Status != harness.Done && result.Status != harness.Waiting) {
		return outcome{}, context.Cause(ctx)
	}
	if refusal, ok := errors.AsType[*skills.Error](err); ok {
		return outcome{}, refuse(http.StatusBadRequest, refusal.Code, "%s", refusal.Message)
	}
	if err != nil {
		return outcome{}, refuse(http.StatusServiceUnavailable, "unavailable", "the task could not be run: %v", err)
	}
	return taskOutcome(&result, format)
}

// outageCheck fails once no planner or worker has been up for the gateway's patience. A queued task
// would wait on, but here a client is waiting with it.
func (g *gateway) outageCheck() func() error {
	lastUp := time.Now()
	return func() error {
		if tiers := g.Pool.Stats().Tiers; tiers[pool.Planner].Available || tiers[pool.Worker].Available {
			lastUp = time.Now()
		} else if g.Patience >= 0 && time.Since(lastUp) >= g.Patience {
			return fmt.Errorf("%w: the task waited %v and was cancelled; `tandem doctor` says what is wrong", pool.ErrUnavailable, g.Patience)
		}
		return nil
	}
}

func (c *call) task() (harness.Task, error) {
	task := harness.Task{Job: c.Job}
	switch {
	case len(c.Tools) > 0:
		return task, invalid("tools", "cannot be used with the model tandem, which has its own skills: use the model planner for tool calling")
	case c.Prompt != "" || c.Suffix != "":
		return task, invalid("", "the model tandem does not continue raw text: leave out raw and suffix, or use the model planner")
	case c.NeedLogprobs:
		return task, invalid("logprobs", "cannot be given for the model tandem, whose answers come from code")
	}
	asked := -1
	for i, m := range c.Messages {
		if m.Role == "tool" || len(m.ToolCalls) > 0 || len(m.Images) > 0 {
			return task, invalid("messages", "for the model tandem can hold only text, not images or tool calls")
		}
		if m.Role == "user" {
			asked = i
		}
	}
	if asked < 0 || strings.TrimSpace(c.Messages[asked].Content) == "" {
		return task, invalid("messages", "must hold the task, as the last user message")
	}
	task.Input = c.Messages[asked].Content
	for i, m := range c.Messages {
		if i > asked && m.Role == "assistant" && m.Content != "" {
			return task, invalid("messages", "must not end with an assistant turn: the model tandem cannot continue one")
		}
		if m.Role == "assistant" {
			m.Content = withoutVerdict(m.Content)
		}
		if i != asked && m.Content != "" {
			task.History = append(task.History, harness.Turn{Role: m.Role, Content: m.Content})
		}
	}
	return task, nil
}

func taskOutcome(result *harness.Result, format *schema.Schema) (outcome, error) {
	o := outcome{task: result}
	o.Model, o.Finish = taskModel, "stop"
	for _, cost := range []harness.Cost{result.Usage.Planner, result.Usage.Worker, result.Usage.Embedder} {
		o.PromptTokens += cost.PromptTokens
		o.OutputTokens += cost.OutputTokens
		o.Took += time.Duration(cost.Seconds * float64(time.Second))
	}
	switch {
	case result.Status == harness.Waiting && result.Approval != nil:
		o.Content = approvalWords(result)
	case result.Status != harness.Done:
		return o, taskFailure(result)
	case format == nil:
		o.Content = answerWords(result)
	case format.Validate(result.Value) != nil:
		f := refuse(http.StatusUnprocessableEntity, harness.CodeBadReply, "the task came to no value that fits the schema. %s", verdictLine(result))
		f.task = result
		return o, f
	default:
		o.Content = string(result.Value)
	}
	return o, nil
}

func answerWords(result *harness.Result) string {
	paragraphs := []string{cmp.Or(strings.TrimSpace(result.Answer), string(result.Value))}
	for _, source := range result.Sources {
		if line := "Source: " + source.Name; source.Name != "input" && !slices.Contains(paragraphs, line) {
			paragraphs = append(paragraphs, line)
		}
	}
	for _, notice := range result.Notices {
		paragraphs = append(paragraphs, "Note: "+notice)
	}
	return strings.Join(append(paragraphs, verdictLine(result)), "\n\n")
}

const verdictLabel = "Verdict: "

// withoutVerdict takes our own last line off an earlier reply. A model that saw it would write one too.
func withoutVerdict(words string) string {
	for _, verdict := range []harness.Verdict{harness.Verified, harness.Unverified, harness.Rejected} {
		if i := strings.LastIndex(words, "\n\n"+verdictLabel+string(verdict)); i >= 0 && !strings.Contains(strings.TrimSpace(words[i:]), "\n") {
			return words[:i]
		}
	}
	return words
}

func verdictLine(result *harness.Result) string {
	line := verdictLabel + string(result.Verdict)
	if result.Reason != "" {
		line += " (" + strings.Join(strings.Fields(result.Reason), " ") + ")"
	}
	return line
}

func approvalWords(result *harness.Result) string {
	return fmt.Sprintf("This task needs your approval to run the skill %[1]s with:\n\n    %[2]s\n\n"+
		"To allow it, run `tandem tasks approve %[3]s`, or POST {\"id\":%[4]q} to /v1/tasks/%[3]s/approve. "+
		"To refuse, run `tandem tasks deny %[3]s`. Then `tandem tasks show %[3]s` has the result.",
		result.Approval.Skill, text(nil).compact(result.Approval.Args), result.TaskID, result.Approval.ID)
}

var taskStatuses = map[string]int{
	harness.CodeInvalidTask:  http.StatusBadRequest,
	harness.CodeTooLong:      http.StatusBadRequest,
	harness.CodeCancelled:    http.StatusConflict,
	harness.CodeInternal:     http.StatusInternalServerError,
	harness.CodeBadReply:     http.StatusBadGateway,
	harness.CodeModelFailed:  http.StatusBadGateway,
	harness.CodeUnavailable:  http.StatusServiceUnavailable,
	harness.CodeMissingModel: http.StatusServiceUnavailable,
	harness.CodeDeadline:     http.StatusGatewayTimeout,
}

func taskFailure(result *harness.Result) *failure {
	var f *failure
	switch {
	case result.Error != nil:
		f = refuse(cmp.Or(taskStatuses[result.Error.Code], http.StatusUnprocessableEntity), result.Error.Code, "%s", result.Error.Message)
	case result.Status.Ended():
		f = refuse(http.StatusConflict, string(result.Status), "the task ended as %s", result.Status)
	default:
		f = refuse(http.StatusServiceUnavailable, "unavailable",
			"the server is stopping before the task has ended: `tandem tasks show %s` will have its result", result.TaskID)
	}
	f.task = result
	return f
}

package gateway_test

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/skills"
)

const asTask = `{"model":"tandem",` + hello

var verified = harness.Result{
	TaskID: "t1", Status: harness.Done, Answer: "It is 12.", Value: json.RawMessage(codeValue), Notices: []string{"Rounded."},
	Verdict: harness.Verified, Reason: "two methods\nagree", Usage: harness.Usage{Worker: harness.Cost{PromptTokens: 5, OutputTokens: 2}},
}

// gives has every task end with the result after the delay, and returns where the last one is kept.
func (r *rig) gives(result harness.Result, delay time.Duration) *harness.Task {
	last := new(harness.Task)
	r.runTask = func(ctx context.Context, task harness.Task) (harness.Result, error) {
		*last = task
		select {
		case <-time.After(delay):
			return result, nil
		case <-ctx.Done():
			return harness.Result{Status: harness.Cancelled}, nil
		}
	}
	return last
}

func TestTheModelTandem(t *testing.T) {
	const words = "It is 12.\n\nNote: Rounded.\n\nVerdict: verified (two methods agree)"
	within(t, "runs the last user message", "ollama", func(r *rig) {
		task := r.gives(verified, 0)
		request := posting(completions, `{"model":"tandem","user":"ann","messages":[{"role":"developer","content":"s"},
			{"role":"user","content":"u"},{"role":"assistant","content":"a\n\nVerdict: verified (why)"},{"role":"user","content":"now"}]}`)
		got := r.do(request)
		r.ok(got, "choices.0.message.content", words, "tandem.task_id", "t1", "tandem.value.code", "AB", "usage.total_tokens", "7")
		want := harness.Task{Input: "now", Job: "ann", History: []harness.Turn{{Role: "system", Content: "s"}, {Role: "user", Content: "u"}, {Role: "assistant", Content: "a"}}}
		if !reflect.DeepEqual(*task, want) || got.Header().Get("X-Should-Retry") != "false" {
			r.Errorf("task %+v, headers %v", task, got.Header())
		}
		request = posting(generate, `{"model":"tandem:latest","user":"ann","prompt":"p"}`)
		request.Header.Set("X-Job", "nightly")
		if r.ok(r.do(request), "0.response", words, "1.tandem.verdict", "verified"); task.Job != "nightly" {
			r.Errorf("job %q", task.Job)
		}
	})
	within(t, "takes the format as its schema", "ollama", func(r *rig) {
		task := r.gives(verified, 0)
		if r.ok(r.post(completions, asTask+`,`+openAIFormat+`}`), "choices.0.message.content", codeValue); string(task.Schema) != codeSchema {
			r.Errorf("schema %s", task.Schema)
		}
		r.refused(r.post(chat, asTask+`,"format":{"type":"integer"}}`), http.StatusUnprocessableEntity, "no value that fits")
	})
	within(t, "keeps a stream alive", "ollama", func(r *rig) {
		r.gives(verified, 35*time.Second)
		r.ok(r.post(chat, asTask+`}`), "#.done", "[false,false,false,false,true]", "2.message.content", "", "3.message.content", words)
		r.ok(r.post(completions, asTask+`,"stream":true}`), "#", "7", "4.choices.0.delta.content", words, "5.tandem.task_id", "t1")
	})
	within(t, "says how to approve", "ollama", func(r *rig) {
		r.gives(harness.Result{TaskID: "t2", Status: harness.Waiting, Approval: &harness.Approval{ID: "a1", Skill: "mail", Args: json.RawMessage(`{"to":"bo"}`)}}, 0)
		got := r.post(completions, asTask+`}`)
		if r.ok(got, "tandem.approval.id", "a1"); !strings.Contains(got.said(), "tandem tasks approve t2") || !strings.Contains(got.said(), `{"to":"bo"}`) {
			r.Errorf("said %q", got.said())
		}
	})
	within(t, "reports a failure", "ollama", func(r *rig) {
		r.gives(harness.Result{TaskID: "t3", Status: harness.Failed, Error: &skills.Error{Code: skills.CodeMissingValue, Message: "How many sides?"}}, 0)
		got := r.post(completions, asTask+`}`)
		r.refused(got, http.StatusUnprocessableEntity, "How many sides?")
		r.expect(got.Result, "error.code", "missing_value", "tandem.task_id", "t3")

		r.gives(harness.Result{Status: harness.Failed, Error: &skills.Error{Code: harness.CodeModelFailed, Message: "it crashed"}}, 0)
		r.refused(r.post(chat, asTask+`}`), http.StatusBadGateway, "it crashed")

		r.gives(harness.Result{TaskID: "t4", Status: harness.Queued}, 0)
		r.refused(r.post(chat, asTask+`}`), http.StatusServiceUnavailable, "tandem tasks show t4")

		r.runTask = func(context.Context, harness.Task) (harness.Result, error) {
			return harness.Result{}, &skills.Error{Code: harness.CodeTooLong, Message: "input is too long"}
		}
		r.refused(r.post(chat, asTask+`}`), http.StatusBadRequest, "too long")
	})
	within(t, "gives up on an outage", "ollama", func(r *rig) {
		r.gives(verified, time.Hour)
		r.endpoint.SetFault(fakemodel.Down)
		r.refused(r.post(completions, asTask+`}`), http.StatusServiceUnavailable, "no endpoint")
	})
	within(t, "refuses what it cannot honour", "ollama", func(r *rig) {
		for fields, words := range map[string]string{
			hello + `,` + weather:                                                               "tools",
			`"messages":[{"role":"system","content":"s"}]`:                                      "last user message",
			`"messages":[{"role":"user","content":"u","images":["aGk="]}]`:                      "only text",
			`"messages":[{"role":"user","content":"u"},{"role":"assistant","content":"It is"}]`: "assistant turn",
		} {
			r.refused(r.post(chat, `{"model":"tandem",`+fields+`}`), http.StatusBadRequest, words)
		}
	})
}

package servicebench

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/queue"
)

const (
	shippingSkill = `name: shipping
description: The price of sending a parcel.
effect: read
schema: {type: object, properties: {kg: {type: integer, description: weight in kilograms}}, required: [kg]}
executor: {expr: 4 + 3 * kg}
check: value > 0
examples: [{task: "What does a 2 kg parcel cost?", args: {kg: 2}, value: 10}]
`
	ticketSkill = `name: ticket
description: Opens a repair ticket.
effect: unrecoverable_emission
schema: {type: object, properties: {room: {type: integer}}, required: [room]}
executor: {http: {url: %q, method: POST}}
`
)

// skillsKey writes the soak's skills, and starts the service that counts each task's effects.
func skillsKey(b *testing.B, book *book) string {
	tickets := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, call *http.Request) {
		body, _ := io.ReadAll(call.Body) // a killed server may send only a part
		if r := book.find(string(body)); r != nil {
			r.effects.Add(1)
		}
		time.Sleep(200 * time.Millisecond) // so that some kills come while an effect is under way
		fmt.Fprint(w, "opened")
	}))
	b.Cleanup(tickets.Close)
	dir := b.TempDir()
	for name, text := range map[string]string{"shipping.yaml": shippingSkill, "ticket.yaml": fmt.Sprintf(ticketSkill, tickets.URL)} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	return fmt.Sprintf("skills: [%q]\n", dir)
}

// persist repeats a request to the task API that a stop of the server got in the way of, and no other.
func (r *request) persist(try func() error) error {
	for ; time.Since(r.began) < patience; time.Sleep(500 * time.Millisecond) {
		began := time.Now()
		if err := try(); err == nil || isConflict(err) || len(r.server.stopsSince(began)) == 0 {
			return err
		}
	}
	return errNoEnd
}

func isConflict(err error) bool { return err != nil && strings.HasPrefix(err.Error(), "409 ") }

// ask sends a request whose reply is the task's state.
func (r *request) ask(line, key string, body any) error {
	return r.persist(func() error {
		var s queue.State
		err := r.server.request(line, key, body, &s)
		if err == nil {
			r.told = s
		}
		return err
	})
}

func (r *request) submit(task harness.Task, form json.RawMessage) error {
	task.ID, task.Job = fmt.Sprint(r.number), r.job()
	return r.ask("POST /v1/tasks", task.ID, queue.TaskBody{Task: task, Form: form})
}

// run submits a task and waits for its end, approving what it asks.
func (r *request) run(task harness.Task, form json.RawMessage) error {
	err := r.submit(task, form)
	for path := "/v1/tasks/" + r.told.TaskID; err == nil && !r.told.Status.Ended(); {
		if r.told.Status == harness.Waiting {
			// After a restart, the approval may turn out to have been stored.
			if err := r.ask("POST "+path+"/approve", "", map[string]string{"id": r.told.Approval.ID}); err != nil && !isConflict(err) {
				return err
			}
		}
		err = r.ask("GET "+path+"?wait=1m", "", nil)
	}
	return err
}

func (r *request) parsedTask() error { return r.run(parsedTask("", r.number), nil) }
func (r *request) routedTask() error { return r.run(harness.Task{Input: r.parcel()}, nil) }

func (r *request) forgottenTask() error {
	return r.submit(harness.Task{Input: r.question(), Mode: harness.Direct}, nil)
}

func (r *request) sessionTask() error {
	return r.run(harness.Task{Input: r.question(), Mode: harness.Direct, Session: fmt.Sprint("talk-", r.number/200)}, nil)
}

func (r *request) effectTask() error {
	return r.run(harness.Task{Input: "Open a ticket.", Skill: "ticket"}, fmt.Appendf(nil, `{"room":%d}`, r.number))
}

func (r *request) followedTask() error {
	if err := r.forgottenTask(); err != nil {
		return err
	}
	return r.persist(func() error {
		response, err := client.Get(r.server.url + "/v1/tasks/" + r.told.TaskID + "/events")
		if err != nil {
			return err
		}
		defer response.Body.Close()
		events, err := io.ReadAll(response.Body)
		_, result, found := strings.Cut(string(events), "event: result\ndata: ")
		if err != nil || !found {
			return errors.Join(err, fmt.Errorf("the events ended with no result: %s", response.Status))
		}
		return json.Unmarshal([]byte(result), &r.told)
	})
}

func (r *request) cancelledTask() error {
	if err := r.submit(harness.Task{Input: r.saga(), Mode: harness.Direct}, nil); err != nil {
		return err
	}
	time.Sleep(between(r.random, 0, 300*time.Millisecond))
	if err := r.ask("POST /v1/tasks/"+r.told.TaskID+"/cancel", "", nil); err != nil && !isConflict(err) {
		return err // of a task that had ended already, the audit sees how
	}
	return r.released()
}

func (r *request) overdueTask() error {
	deadline := between(r.random, time.Millisecond, 300*time.Millisecond)
	if err := r.run(harness.Task{Input: r.saga(), Mode: harness.Direct, Deadline: deadline.String()}, nil); err != nil {
		return err
	}
	return r.released()
}

func (r *request) hasProduct(s queue.State) bool {
	return s.Verdict == harness.Verified && string(s.Value) == fmt.Sprint(r.number*17+4)
}

func (r *request) hasPrice(s queue.State) bool {
	return s.Status == harness.Done && s.Verdict != harness.Rejected && string(s.Value) == r.price()
}

func (r *request) hasWords(s queue.State) bool {
	return s.Status == harness.Done && s.Answer == r.words()
}

func (r *request) hadOneEffect(s queue.State) bool {
	return s.Status == harness.Done && r.effects.Load() == 1
}

func (r *request) wasCancelled(s queue.State) bool { return s.Status == harness.Cancelled }

func (r *request) wasOverdue(s queue.State) bool {
	return s.Error != nil && s.Error.Code == harness.CodeDeadline
}

package servicebench

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tandem/internal/queue"
)

type object = map[string]any

// A dialect says where the replies of one API keep their text, and the sign that they are whole.
type dialect struct{ path, piece, whole, end string }

var (
	openAI = dialect{"/v1/chat/completions", "choices.0.delta.content", "choices.0.message.content", "choices.0.finish_reason"}
	ollama = dialect{"/api/chat", "message.content", "message.content", "done_reason"}

	// An embedding's text is the length of its vector.
	embeddings = dialect{path: "/v1/embeddings", whole: "data.0.embedding.#", end: "data.0.embedding.255"}
)

// A refusal is an error that tandem itself sent, as a status or at the end of a stream.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return fmt.Sprintf("%d: %s", r.status, r.message) }

// call returns the text of a reply, streamed or not, once it is whole.
func (r *request) call(ctx context.Context, d dialect, body object) (text string, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	post := must(http.NewRequestWithContext(ctx, http.MethodPost, r.server.url+d.path, bytes.NewReader(must(json.Marshal(body)))))
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set("X-Job", r.job())
	response, err := client.Do(post)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	lines, ended := bufio.NewScanner(response.Body), false
	for lines.Scan() {
		line := gjson.Parse(strings.TrimPrefix(lines.Text(), "data: "))
		if failure := line.Get("error"); failure.Exists() {
			return text, &refusal{response.StatusCode, cmp.Or(failure.Get("message").Str, failure.Str)}
		}
		// Ollama's streams tell an error as text first, which is no token of the model's.
		if piece := cmp.Or(line.Get(d.piece).String(), line.Get(d.whole).String()); piece != "" && !strings.HasPrefix(piece, "\n\n[Error:") {
			text, r.heard = text+piece, true
		}
		ended = ended || line.Get(d.end).String() != ""
	}
	if err := lines.Err(); err != nil || ended {
		return text, err
	}
	return text, fmt.Errorf("%w: %s with neither an end nor an error, after %q", errWrong, response.Status, text)
}

func (r *request) expect(d dialect, body object, want string) error {
	text, err := r.call(context.Background(), d, body)
	if err == nil && text != want {
		return fmt.Errorf("%w: %q in place of %q", errWrong, text, want)
	}
	return err
}

func chatBody(model, text string, stream bool) object {
	return object{"model": model, "stream": stream, "messages": []object{{"role": "user", "content": text}}}
}

func (r *request) pick(models ...string) string { return models[r.random.IntN(len(models))] }

func (r *request) chat(d dialect, stream bool) error {
	return r.expect(d, chatBody(r.pick("planner", "worker", "small"), r.question(), stream), r.words())
}

func (r *request) structured() error {
	body := chatBody("worker", r.parcel(), false)
	body["format"] = object{"type": "object", "properties": object{"kg": object{"type": "integer"}}, "required": []string{"kg"}}
	return r.expect(ollama, body, r.form())
}

func (r *request) embed() error {
	return r.expect(embeddings, object{"model": "embedder", "input": r.question()}, "256")
}

// putOff finds the task that a stopping server leaves to its next start.
var putOff = regexp.MustCompile(`stopping before the task has ended: .tandem tasks show (\w+)`)

func (r *request) chatTask() error {
	text, err := r.call(context.Background(), openAI, chatBody("tandem", r.parcel(), r.random.IntN(2) == 0))
	if kept := putOff.FindStringSubmatch(fmt.Sprint(err)); kept != nil {
		var s queue.State
		if lost := r.persist(func() error { return r.server.request("GET /v1/tasks/"+kept[1]+"?wait=5m", "", nil, &s) }); lost != nil || !r.hasPrice(s) {
			return fmt.Errorf("%w: the result that it promised is %+v, %v", errWrong, s, fmt.Sprint(lost))
		}
	}
	if err == nil && !strings.Contains(strings.ReplaceAll(text, ",", ""), r.price()) {
		return fmt.Errorf("%w: %q lacks the price", errWrong, text)
	}
	return err
}

// abandon hangs up on a long reply, before its first token or after.
func (r *request) abandon() error {
	ctx, cancel := context.WithTimeout(context.Background(), between(r.random, 0, 600*time.Millisecond))
	defer cancel()
	model := r.pick("worker", "planner", "tandem")
	_, err := r.call(ctx, openAI, chatBody(model, r.saga(), r.random.IntN(4) > 0))
	if !errors.Is(err, context.DeadlineExceeded) {
		return cmp.Or(err, fmt.Errorf("%w: a reply of two minutes ended at once", errWrong))
	}
	// A task outlives a server that stops before it has stored the cancellation.
	if err := r.released(); model != "tandem" || len(r.server.stopsSince(r.began)) == 0 {
		return err
	}
	return nil
}

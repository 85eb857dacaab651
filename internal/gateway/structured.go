package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"tandem/internal/reply"
	"tandem/internal/schema"
	"tandem/internal/schema/tree"
	"tandem/pool"
)

// maxAttempts bounds the calls made for one reply that has to fit a schema.
const maxAttempts = 3

// format compiles what the call's reply has to fit.
func (c *call) format() (*schema.Schema, error) {
	raw := c.Schema
	if raw == nil {
		raw = json.RawMessage(`{"type":"object"}`)
	}
	s, err := schema.Compile(raw)
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "invalid_schema", "%v", err)
	}
	return s, nil
}

// structured gets a reply that fits the call's schema, whatever the endpoint enforces. It cannot
// stream, because a piece once sent could not be mended.
func (g *gateway) structured(ctx context.Context, c *call) (outcome, error) {
	s, err := c.format()
	if err != nil {
		return outcome{}, err
	}
	asked := c.Request
	if c.openAI {
		asked.Messages = withMeanings(asked.Messages, s)
	}
	var spent pool.Usage
	var last pool.Reply
	var fault error
	request := asked
	for range maxAttempts {
		got, err := g.Pool.Chat(ctx, request)
		if errors.Is(err, pool.ErrTooLong) && fault != nil {
			break // the correction does not fit the window, which is not the client's doing
		}
		if errors.Is(err, pool.ErrBadOutput) {
			fault, request = err, corrected(asked, "", err)
			continue
		}
		if err != nil {
			return outcome{}, err
		}
		got.Usage = addUsage(got.Usage, spent)
		if fault = conform(&got, s, c.MaxTokens); fault == nil {
			return outcome{Reply: got}, nil
		}
		spent, last, request = got.Usage, got, corrected(asked, got.Content, fault)
	}
	f := refuse(http.StatusBadGateway, "bad_reply",
		"the model gave no reply that fits the schema (%v); try a larger model or a simpler schema. Its last reply began %.300q", fault, last.Content)
	f.final = true
	return outcome{}, f
}

// withMeanings adds a schema's descriptions to the system message, since a grammar has none.
func withMeanings(messages []pool.Message, s *schema.Schema) []pool.Message {
	const mostBytes = 2000 // the window is the client's
	var lines strings.Builder
	var describe func(name string, v *tree.Value)
	describe = func(name string, v *tree.Value) {
		if d := v.Get("description"); d != nil && d.Kind == tree.String && lines.Len()+len(name)+len(d.Text) <= mostBytes {
			lines.WriteString("\n- " + name + ": " + d.Text)
		}
		for i, item := range v.Items {
			if v.Kind == tree.Array || !slices.Contains([]string{"properties", "$defs", "definitions"}, v.Keys[i]) {
				describe(name, item)
				continue
			}
			for j, key := range item.Keys {
				describe(key, item.Items[j])
			}
		}
	}
	if root, err := tree.Parse(s.Raw()); err == nil {
		describe("the whole reply", root)
	}
	if lines.Len() == 0 {
		return messages
	}
	system := pool.Message{Role: "system", Content: "Reply in JSON. What its parts mean:" + lines.String()}
	if messages[0].Role == "system" {
		system.Content, messages = messages[0].Content+"\n\n"+system.Content, messages[1:]
	}
	return append([]pool.Message{system}, messages...)
}

// conform reduces a reply's content to the value in it, or says why it holds none.
func conform(r *pool.Reply, s *schema.Schema, clientCap int) error {
	if len(r.ToolCalls) > 0 {
		return nil // the format is for the answer that comes after the tools have run
	}
	value, repairs, err := reply.Parse(r.Content, r.Finish, s)
	if err != nil {
		if r.Finish == "length" && clientCap > 0 {
			return nil // the client's own cap cut it, and the finish reason says so
		}
		return err
	}
	if len(repairs) > 0 || !json.Valid([]byte(r.Content)) {
		r.Content = string(value)
	}
	if r.Finish == "length" {
		r.Finish = "stop" // at most whitespace was cut
	}
	return nil
}

// corrected returns the request with one failed attempt and what was wrong with it.
func corrected(request pool.Request, content string, fault error) pool.Request {
	if len(request.Messages) == 0 {
		return request // a raw prompt has no turns to add to
	}
	const longestQuoted = 2000
	advice := "Reply with only the JSON, whole and short."
	unfit, ok := errors.AsType[*reply.Error](fault)
	if ok && unfit.Code != reply.Truncated && content != "" && len(content) <= longestQuoted {
		request.Messages = append(slices.Clip(request.Messages),
			pool.Message{Role: "assistant", Content: content},
			pool.Message{Role: "user", Content: "That does not fit the schema: " + unfit.Detail + ". Reply with only the corrected JSON."})
		return request
	}
	if ok && unfit.Code == reply.Invalid {
		advice += " Take care: " + unfit.Detail + "."
	}
	// Many chat templates refuse two user turns in a row.
	request.Messages = slices.Clone(request.Messages)
	if last := &request.Messages[len(request.Messages)-1]; last.Role == "user" {
		last.Content += "\n\n" + advice
	}
	return request
}

func addUsage(u, earlier pool.Usage) pool.Usage {
	u.PromptTokens += earlier.PromptTokens
	u.OutputTokens += earlier.OutputTokens
	u.Waited += earlier.Waited
	u.Took += earlier.Took
	return u
}

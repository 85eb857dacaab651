package workers

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"tandem/internal/jsonobj"
	"tandem/internal/reply"
	"tandem/pool"
)

// prose asks for free text, and returns it as a JSON string. A reply that is cut off is not asked
// for again: with no schema to end it, the model is most likely going round in circles.
func prose(ctx context.Context, model Model, f Form) (Filled, error) {
	shots := f.Shots
	f.Shots = nil
	asked := f.prompt()
	messages := []pool.Message{asked[0]}
	for _, shot := range shots {
		var text string
		if err := json.Unmarshal(shot.Value, &text); err != nil {
			return Filled{}, fmt.Errorf("an example of prose must be a JSON string: %w", err)
		}
		messages = append(messages, pool.Message{Role: "user", Content: shot.Task}, pool.Message{Role: "assistant", Content: text})
	}
	got, err := model(ctx, pool.Request{Messages: append(messages, asked[1:]...), MaxTokens: cmp.Or(f.MaxTokens, defaultMaxTokens)})
	if err != nil {
		return Filled{}, err
	}
	if got.Finish == "length" {
		return Filled{}, fmt.Errorf("%w: the reply of %s was cut off at the token cap", ErrNoForm, got.Model)
	}
	return Filled{Value: jsonobj.Encode(reply.Prose(got.Content)), By: got.Usage}, nil
}

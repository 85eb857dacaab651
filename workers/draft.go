package workers

import (
	"context"
	"strings"

	"tandem/pool"
)

const draftTokens = 80

// drafted returns the task with a few free words of the model's on it. The examples are left out,
// since after them a model would write the form at once.
func drafted(ctx context.Context, model Model, f Form) (string, error) {
	got, err := model(ctx, pool.Request{MaxTokens: draftTokens, Messages: []pool.Message{
		{Role: "system", Content: f.Instructions},
		{Role: "user", Content: f.Task + "\n\nFirst say in one or two sentences what the answer must hold."},
	}})
	return f.Task + "\n\nNotes: " + strings.TrimSpace(got.Content), err
}

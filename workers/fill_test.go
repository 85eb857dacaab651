package workers_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"tandem/pool"
	"tandem/workers"
)

var order = workers.Form{
	Instructions: "Copy the order.",
	Shots:        []workers.Shot{{Task: "2 pens", Value: json.RawMessage(`{ "item": {"count": 2} }`)}},
	Task:         "3 cups",
	Schema:       json.RawMessage(`{"properties":{"item":{"properties":{"count":{"type":"integer","multipleOf":3}},"required":["count"]}},"required":["item"]}`),
}

func script(replies ...pool.Reply) (workers.Model, *[]pool.Request) {
	var seen []pool.Request
	return func(_ context.Context, req pool.Request) (pool.Reply, error) {
		seen = append(seen, req)
		return replies[len(seen)-1], nil
	}, &seen
}

func whole(text string) pool.Reply { return pool.Reply{Content: text, Finish: "stop"} }

func TestFillMendsWithoutARetry(t *testing.T) {
	model, seen := script(whole("<think>{}</think>```json\n{'item': {count: \"3\",}}\n```"))
	got, err := workers.Fill(t.Context(), model, order)
	if err != nil || string(got.Value) != `{"item":{"count":3}}` || len(got.Repairs) == 0 {
		t.Fatalf("%s %q %v", got.Value, got.Repairs, err)
	}
	if sent := (*seen)[0]; sent.Messages[2].Content != `{"item":{"count":2}}` || sent.Messages[3].Content != "3 cups" || sent.MaxTokens == 0 {
		t.Errorf("sent %+v", sent)
	}
}

func TestFillRetriesWithTheFailingPathNamed(t *testing.T) {
	model, seen := script(whole(`{"item":{"count":4}}`), whole(`{"item":{"count":3}}`))
	got, err := workers.Fill(t.Context(), model, order)
	retry := (*seen)[1].Messages
	if err != nil || string(got.Value) != `{"item":{"count":3}}` || !strings.Contains(retry[len(retry)-1].Content, "count") {
		t.Errorf("%s %v after %+v", got.Value, err, retry)
	}
}

func TestFillNeverClosesACutReply(t *testing.T) {
	cut := pool.Reply{Content: `{"item":{"count":3`, Finish: "length"}
	model, seen := script(cut, cut)
	_, err := workers.Fill(t.Context(), model, order)
	if !errors.Is(err, workers.ErrNoForm) || !strings.Contains(err.Error(), "truncated") || !strings.Contains(err.Error(), "count") {
		t.Errorf("error %v", err)
	}
	if (*seen)[1].MaxTokens <= (*seen)[0].MaxTokens {
		t.Error("the retry had no more room")
	}
}

func TestChooseTakesOnlyAListedLabel(t *testing.T) {
	choice := workers.Choice{Field: "size", Task: "a whale", Options: []workers.Option{{Label: "small"}, {Label: "large"}}}
	model, _ := script(whole(`{"size":"huge"}`), whole(`{"size":"LARGE"}`))
	if label, _, err := workers.Choose(t.Context(), model, choice); label != "large" || err != nil {
		t.Errorf("%q %v", label, err)
	}
}

func TestEmbedNormalisesAndCounts(t *testing.T) {
	embedder := func(context.Context, pool.EmbedRequest) (pool.Embeddings, error) {
		return pool.Embeddings{Vectors: [][]float32{{3, 4}, {0, 9}}}, nil
	}
	vectors, _, err := workers.Embed(t.Context(), embedder, "a", "b")
	if err != nil || math.Abs(vectors[0].Similarity(vectors[1])-0.8) > 1e-6 {
		t.Errorf("%v %v", vectors, err)
	}
	if _, _, err := workers.Embed(t.Context(), embedder, "a"); !errors.Is(err, pool.ErrBadOutput) {
		t.Errorf("two vectors for one text gave %v", err)
	}
}

func TestAChoiceDoesWithoutOddsThatAreRefused(t *testing.T) {
	model := func(_ context.Context, req pool.Request) (pool.Reply, error) {
		if req.Logprobs {
			return pool.Reply{}, pool.ErrBadRequest
		}
		return pool.Reply{Content: `{"size":"big"}`, Finish: "stop"}, nil
	}
	picked, err := workers.ChooseWithOdds(t.Context(), model, workers.Choice{Field: "size", Options: []workers.Option{{Label: "big"}}})
	if err != nil || picked.Label != "big" || picked.Odds != 0 {
		t.Errorf("%+v, %v", picked, err)
	}
}

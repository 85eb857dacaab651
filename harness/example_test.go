package harness_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"tandem/harness"
	"tandem/pool"
	"tandem/skills"
	"tandem/skills/builtin"
)

// A program builds a harness, adds a skill and runs a task. It needs an Ollama with these models.
func Example() {
	type parcel struct {
		Kg float64 `json:"kg" jsonschema:"the weight in kilograms"`
	}
	postage := skills.Define("postage", "The price of sending a parcel.",
		func(_ context.Context, p parcel) (float64, error) { return 4 + 3*p.Kg, nil })

	registry, err := skills.NewRegistry(append(builtin.All(), postage)...)
	if err != nil {
		log.Fatal(err)
	}
	models, err := pool.New(pool.Config{Endpoints: []pool.Endpoint{
		{URL: "http://127.0.0.1:11434", Kind: pool.Ollama, Planner: "qwen3:8b", Worker: "qwen3:1.7b"},
	}})
	if err != nil {
		log.Fatal(err)
	}
	defer models.Close()
	h, err := harness.New(harness.Config{Pool: models, Skills: registry})
	if err != nil {
		log.Fatal(err)
	}
	result := h.Run(context.Background(), harness.Task{Input: "What is the price of a 2 kg parcel?"}, harness.Options{})
	fmt.Println(result.Answer, result.Verdict)
}

// A skill is one struct and one function. Call runs it on a form, as `tandem skills call` does,
// and so needs no model. Run would have the models fill the form from a task's words.
func ExampleHarness_Call() {
	type hire struct {
		Hours int    `json:"hours" jsonschema:"the length of the hire in hours"`
		Size  string `json:"size" enum:"small,large"`
	}
	hourly := map[string]int{"small": 12, "large": 30}
	room := skills.Define("room", "The price of hiring a meeting room.",
		func(_ context.Context, h hire) (int, error) { return 5 + h.Hours*hourly[h.Size], nil },
		func(_ hire, price int) error { // a check; with none, no result is verified
			if price <= 5 {
				return errors.New("the price is no more than the booking fee")
			}
			return nil
		})
	room.Examples = []skills.Example{{Task: "What is the small room for 2 hours?", Args: []byte(`{"hours":2,"size":"small"}`)}}

	registry, err := skills.NewRegistry(room)
	if err != nil {
		log.Fatal(err)
	}
	noModels, err := pool.New(pool.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer noModels.Close()
	h, err := harness.New(harness.Config{Pool: noModels, Skills: registry})
	if err != nil {
		log.Fatal(err)
	}
	for _, form := range []string{`{"hours":3,"size":"large"}`, `{"hours":-1,"size":"small"}`} {
		result := h.Call(context.Background(), "room", []byte(form), harness.Options{})
		fmt.Println(result.Answer, result.Verdict)
	}
	fmt.Println(h.Call(context.Background(), "room", []byte(`{"hours":3,"size":"huge"}`), harness.Options{}).Error.Code)
	// Output:
	// 95 verified
	// -7 rejected
	// invalid_form
}

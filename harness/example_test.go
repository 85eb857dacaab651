package harness_test

import (
	"context"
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

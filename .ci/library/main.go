// Command library is built by .ci/install in a module of its own. It runs a built-in skill and one that it adds.
package main

import (
	"context"
	"fmt"
	"log"

	"tandem/harness"
	"tandem/pool"
	"tandem/skills"
	"tandem/skills/builtin"
)

type parcel struct {
	Kg int `json:"kg" jsonschema:"the weight in kilograms"`
}

func main() {
	postage := skills.Define("postage", "The price of sending a parcel.",
		func(_ context.Context, p parcel) (int, error) { return 4 + 3*p.Kg, nil })
	registry, err := skills.NewRegistry(append(builtin.All(), postage)...)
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
	task := h.Run(context.Background(), harness.Task{Input: "What is 15% of 80?"}, harness.Options{})
	call := h.Call(context.Background(), "postage", []byte(`{"kg": 2}`), harness.Options{})
	fmt.Printf("%s %s, %s %s\n", task.Value, task.Verdict, call.Value, call.Verdict)
}

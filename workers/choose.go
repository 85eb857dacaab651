package workers

import (
	"context"
	"encoding/json"
	"fmt"

	"tandem/internal/jsonobj"
	"tandem/pool"
)

// An Option is one label of a Choice.
type Option struct {
	Label    string
	Meaning  string
	Examples []string // tasks that have this label
}

// A Choice asks for one label.
type Choice struct {
	Instructions string
	Field        string // what the label is called in the reply
	Options      []Option
	Task         string
}

// Choose returns the label that the model picks, and who picked it.
func Choose(ctx context.Context, model Model, c Choice) (string, pool.Usage, error) {
	picked, err := choose(ctx, model, c, false)
	return picked.Label, picked.By, err
}

// A Pick is a chosen label.
type Pick struct {
	Label string
	By    pool.Usage
	Odds  float64 // the probability that the model gave to it; zero where the endpoint reports none
}

// ChooseWithOdds is Choose for a caller that weighs how sure the model was.
func ChooseWithOdds(ctx context.Context, model Model, c Choice) (Pick, error) {
	return choose(ctx, model, c, true)
}

func choose(ctx context.Context, model Model, c Choice, withOdds bool) (Pick, error) {
	f := Form{Instructions: c.Instructions, Task: c.Task, Shots: c.shots(), MaxTokens: 64, Odds: withOdds}
	labels := make([]string, len(c.Options))
	for i, option := range c.Options {
		labels[i] = option.Label
		if option.Meaning != "" {
			f.Instructions += "\n" + option.Label + ": " + option.Meaning
		}
	}
	f.Schema = jsonobj.Schema(jsonobj.Object{{Key: c.Field, Value: jsonobj.Enum(labels...)}})
	filled, err := Fill(ctx, model, f)
	if err != nil {
		return Pick{}, err
	}
	var picked map[string]string
	if err := json.Unmarshal(filled.Value, &picked); err != nil {
		return Pick{}, fmt.Errorf("%w: %w", ErrNoForm, err)
	}
	return Pick{Label: picked[c.Field], By: filled.By, Odds: filled.Odds[c.Field]}, nil
}

// shots takes the options' examples in turn, since a run of one label biases a small model.
func (c Choice) shots() []Shot {
	var shots []Shot
	for round := 0; ; round++ {
		before := len(shots)
		for _, option := range c.Options {
			if round < len(option.Examples) {
				answer := jsonobj.Object{{Key: c.Field, Value: jsonobj.Encode(option.Label)}}
				shots = append(shots, Shot{Task: option.Examples[round], Value: answer.JSON()})
			}
		}
		if len(shots) == before {
			return shots
		}
	}
}

package exam

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"tandem/internal/jsonobj"
	"tandem/internal/papers"
	"tandem/skills"
	"tandem/skills/calculator"
	"tandem/workers"
)

const missesAllowed = 1

func sit(ctx context.Context, model workers.Model, kind skills.ReadingKind) (Score, error) {
	p, ok := papers.ByKind[string(kind)]
	if !ok {
		return Score{}, fmt.Errorf("there is no exam in %q", kind)
	}
	form := workers.Form{
		Instructions: p.Instructions,
		Schema:       jsonobj.Schema(jsonobj.Object{{Key: p.Field, Value: p.Schema}}),
		MaxTokens:    48,
	}
	for _, shown := range p.Worked {
		form.Shots = append(form.Shots, workers.Shot{Task: shown.Task, Value: p.Form(shown)})
	}
	var score Score
	for _, q := range p.Questions {
		form.Task = q.Task
		filled, err := workers.Fill(ctx, model, form)
		if err != nil && !errors.Is(err, workers.ErrNoForm) {
			return Score{}, err
		}
		if score.Asked++; err == nil && alike(kind, filled.Value, p.Form(q)) {
			score.Right++
		}
		if score.Asked-score.Right > missesAllowed {
			break
		}
	}
	score.Passed, score.At = score.Asked-score.Right <= missesAllowed, time.Now()
	return score, nil
}

func alike(kind skills.ReadingKind, got, want json.RawMessage) bool {
	if kind == skills.Writing {
		return calculator.Skill().Reading.Same(got, want)
	}
	return jsonobj.Equal(got, want)
}

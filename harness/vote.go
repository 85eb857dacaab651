package harness

import (
	"context"
	"fmt"

	"tandem/harness/internal/exam"
	"tandem/pool"
	"tandem/skills"
)

// A Grade is one model's result in the entrance exam for one kind of reading.
type Grade struct {
	Model  string `json:"model"`
	Digest string `json:"digest,omitempty"`
	Kind   string `json:"kind"`
	Right  int    `json:"right"`
	Asked  int    `json:"asked"` // an exam stops once it is failed
	Passed bool   `json:"passed"`
}

// A sitting is how an exam ended. A task does not ask twice, even after an error.
type sitting struct {
	grade Grade
	err   error
}

// Examine returns the grades of the planners and workers, and has them sit the exams they have not.
func (h *Harness) Examine(ctx context.Context, o Options) ([]Grade, error) {
	r := h.newRun(Task{}, o)
	if err := r.meetModels(ctx); err != nil {
		return nil, err
	}
	var grades []Grade
	seen := map[pool.Usage]bool{}
	for _, m := range r.roster {
		who := pool.Usage{Model: m.Name, Digest: m.Digest}
		if !isReader(m) || seen[who] {
			continue
		}
		seen[who] = true
		for _, kind := range []skills.ReadingKind{skills.Choosing, skills.Copying, skills.Writing} {
			grade, err := r.grade(ctx, who, kind)
			if err != nil {
				return grades, fmt.Errorf("examine %s: %w", m.Name, err)
			}
			grades = append(grades, grade)
		}
	}
	return grades, nil
}

// lacksVote says why the model's word does not count for these kinds of reading, or nothing if it does.
func (r *run) lacksVote(ctx context.Context, who pool.Usage, kinds ...skills.ReadingKind) (string, error) {
	for _, kind := range kinds {
		grade, err := r.grade(ctx, who, kind)
		switch {
		case r.fatal(ctx, err):
			return "", err
		case err != nil:
			return fmt.Sprintf("%s could not sit its exam in %s: %v", who.Model, kind, err), nil
		case !grade.Passed:
			return fmt.Sprintf("%s failed its exam in %s, so nothing is verified on its word", who.Model, kind), nil
		}
	}
	return "", nil
}

func (r *run) grade(ctx context.Context, who pool.Usage, kind skills.ReadingKind) (Grade, error) {
	key := Grade{Model: who.Model, Digest: who.Digest, Kind: string(kind)}
	if known, ok := r.grades[key]; ok {
		return known.grade, known.err
	}
	grade, err := r.findGrade(ctx, key)
	if r.grades[key] = (sitting{grade, err}); err != nil {
		return Grade{}, err
	}
	outcome := "failed"
	if grade.Passed {
		outcome = "passed"
	}
	text := fmt.Sprintf("%s %s its exam in %s (%d of %d)", who.Model, outcome, kind, grade.Right, grade.Asked)
	r.trace(Event{Kind: EventExam, Text: text}, grade)
	return grade, nil
}

func (r *run) findGrade(ctx context.Context, g Grade) (Grade, error) {
	if r.tape != nil {
		return r.tape.grade(g)
	}
	candidate := exam.Candidate{Model: g.Model, Digest: g.Digest, Kind: skills.ReadingKind(g.Kind)}
	announced := false
	score, err := r.exams.Score(ctx, candidate, func(ctx context.Context, req pool.Request) (pool.Reply, error) {
		if !announced {
			r.progress("%s is sitting its exam in %s, which it does once", g.Model, g.Kind)
			announced = true
		}
		req.Target = pool.Target{Model: g.Model, Digest: g.Digest, Job: r.task.Job, Patience: r.options.Patience}
		reply, _, err := r.chat(ctx, req, fresh)
		return reply, err
	})
	g.Right, g.Asked, g.Passed = score.Right, score.Asked, score.Passed
	return g, err
}

// Package exam decides whether a model's word counts, by short exams with known answers.
//
// A Board may be used concurrently. A model sits each exam once; those who ask meanwhile wait.
package exam

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"time"

	"tandem/internal/jsonobj"
	"tandem/internal/papers"
	"tandem/skills"
	"tandem/workers"
)

// namedOnlyLife is how long a score holds without a digest, when the name may come to mean other weights.
const namedOnlyLife = time.Hour

// A Candidate is a model and the exam that it is to sit.
type Candidate struct {
	Model, Digest string
	Kind          skills.ReadingKind
}

// A Score is the result of one exam.
type Score struct {
	Right  int       `json:"right"`
	Asked  int       `json:"asked"`
	Passed bool      `json:"passed"`
	At     time.Time `json:"at"`
}

// A Board holds exams and remembers their scores.
type Board struct {
	dir string

	mu    sync.Mutex
	seats map[string]*seat
}

type seat struct {
	taken chan struct{} // a lock that a context can give up on
	score Score
}

// NewBoard returns a board that keeps its scores under dir, or in memory alone if dir is empty.
func NewBoard(dir string) *Board {
	if dir != "" {
		dir = filepath.Join(dir, "exams")
	}
	return &Board{dir: dir, seats: map[string]*seat{}}
}

// Score returns the candidate's score, and puts the questions to model if there is none yet.
// An exam that an error cuts short leaves no score.
func (b *Board) Score(ctx context.Context, c Candidate, model workers.Model) (Score, error) {
	key := c.key()
	b.mu.Lock()
	s := b.seats[key]
	if s == nil {
		s = &seat{taken: make(chan struct{}, 1)}
		b.seats[key] = s
	}
	b.mu.Unlock()
	select {
	case s.taken <- struct{}{}:
		defer func() { <-s.taken }()
	case <-ctx.Done():
		return Score{}, ctx.Err()
	}
	if !c.holds(s.score) {
		s.score = b.load(key)
	}
	if c.holds(s.score) {
		return s.score, nil
	}
	score, err := sit(ctx, model, c.Kind)
	if err != nil {
		return Score{}, err
	}
	s.score = score
	b.save(key, score)
	return score, nil
}

// key covers the questions, so that a changed exam is sat again, and the name, because the digest
// that the pool derives for llama-server is the same for two fine-tunes of one model.
func (c Candidate) key() string {
	sum := sha256.Sum256(jsonobj.Encode([]any{c.Model, c.Digest, c.Kind, papers.ByKind[string(c.Kind)]}))
	return hex.EncodeToString(sum[:16])
}

func (c Candidate) holds(s Score) bool {
	return s.Asked > 0 && (c.Digest != "" || time.Since(s.At) < namedOnlyLife)
}

// load and save treat the files as a cache: if one is lost or cannot be written, the model sits again.
func (b *Board) load(key string) (s Score) {
	if b.dir == "" {
		return Score{}
	}
	data, err := os.ReadFile(filepath.Join(b.dir, key+".json"))
	if err != nil || json.Unmarshal(data, &s) != nil {
		return Score{}
	}
	return s
}

func (b *Board) save(key string, s Score) {
	if b.dir != "" && os.MkdirAll(b.dir, 0o700) == nil {
		_ = os.WriteFile(filepath.Join(b.dir, key+".json"), jsonobj.Encode(s), 0o600)
	}
}

// Package memory has the skills that save facts for later tasks, and find them again.
package memory

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"tandem/internal/index"
	"tandem/skills"
)

// MaxFact is the most characters in one fact.
const MaxFact = 500

const mostRecalled = 5

// A Memory is a saved fact.
type Memory struct {
	ID      string    `json:"id"`
	Fact    string    `json:"fact"`
	SavedAt time.Time `json:"saved_at"`
}

// New returns the memory of a fact. Its ID follows from the words, so a fact is never held twice.
func New(fact string) (Memory, error) {
	fact = strings.Join(strings.Fields(fact), " ")
	switch {
	case fact == "":
		return Memory{}, skills.Errorf(skills.CodeMissingValue, "the fact is empty; say what to remember")
	case utf8.RuneCountInString(fact) > MaxFact:
		return Memory{}, skills.Errorf(skills.CodeTooLarge, "a fact may have %d characters; shorten it, or save it in parts", MaxFact)
	case strings.ContainsRune(fact, 0) || !utf8.ValidString(fact):
		return Memory{}, skills.Errorf(skills.CodeInvalidForm, "the fact holds a NUL character or is not UTF-8; give plain text")
	}
	digest := sha256.Sum256([]byte(strings.ToLower(fact)))
	return Memory{ID: fmt.Sprintf("%x", digest[:6]), Fact: fact, SavedAt: time.Now().UTC().Truncate(time.Millisecond)}, nil
}

// A Store keeps memories.
type Store interface {
	// Memories returns them all, oldest first.
	Memories(ctx context.Context) ([]Memory, error)

	// Remember returns the stored memory, which is the earlier one if the ID was there.
	Remember(ctx context.Context, m Memory) (Memory, error)

	// Forget fails if there is no such memory.
	Forget(ctx context.Context, id string) (Memory, error)
}

// A Bank is a store with the means to search it.
type Bank struct {
	Store      Store
	Similarity index.Similarity // optional
}

// Recall returns the facts that bear most on a text, oldest first, so that a later one reads as the correction.
func (b Bank) Recall(ctx context.Context, text string) ([]string, error) {
	facts, err := b.facts(ctx)
	if err != nil {
		return nil, err
	}
	var found []string
	for _, i := range slices.Sorted(slices.Values(index.New(facts).Search(ctx, text, mostRecalled, b.Similarity))) {
		found = append(found, facts[i])
	}
	return found, nil
}

func (b Bank) facts(ctx context.Context) (facts []string, err error) {
	all, err := b.Store.Memories(ctx)
	for _, m := range all {
		facts = append(facts, m.Fact)
	}
	return facts, err
}

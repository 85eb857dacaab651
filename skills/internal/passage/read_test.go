package passage_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/internal/passage"
)

// agreeable is a model that gives the option in one position, whatever it is asked.
type agreeable struct{ pick, options int }

func (m *agreeable) Fill(_ context.Context, role skills.Role, q skills.Question) (skills.Answer, error) {
	var schema struct {
		Properties struct{ Answer struct{ Enum []any } }
	}
	err := json.Unmarshal(q.Schema, &schema)
	options := schema.Properties.Answer.Enum
	m.options = max(m.options, len(options))
	return skills.Answer{Value: jsonobj.Encode(map[string]any{"answer": options[m.pick%len(options)]}), By: skills.Reader{Role: role, Model: string(role)}}, err
}

func (*agreeable) Compare(context.Context, []string, []string) ([][]float64, error) { return nil, nil }
func (*agreeable) Readers() []skills.Role                                           { return []skills.Role{skills.Worker, skills.Planner} }
func (*agreeable) HasVote(context.Context, skills.Role, skills.ReadingKind) bool    { return true }

// verifiable returns the answer that some reply of a model would get verified, or else why none would.
func verifiable(t *testing.T, question string, texts ...string) (answer string, gaps []string) {
	t.Helper()
	passages := make([]passage.Passage, len(texts))
	for i, text := range texts {
		passages[i] = passage.Passage{Name: fmt.Sprint("document ", i+1), Text: text}
	}
	for model := (&agreeable{options: 1}); model.pick < model.options; model.pick++ {
		found, err := passage.Read(t.Context(), model, passage.Question{Text: question, Thorough: true}, passages)
		if err != nil {
			t.Fatal(err)
		}
		best, ok := found.Best()
		if ok && len(best.Gaps) == 0 {
			return best.Answer, nil
		}
		if ok && (gaps == nil || len(best.Gaps) < len(gaps)) {
			gaps = best.Gaps
		}
	}
	return "", gaps
}

// eachQuestion gives each line of a file that opens with "? ", and the text that follows its run of such lines.
func eachQuestion(t *testing.T, name string, ask func(question, text string)) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var waiting []string
	for _, block := range strings.Split(string(data), "\n? ")[1:] {
		question, text, hasText := strings.Cut(block, "\n")
		if waiting = append(waiting, question); hasText {
			for _, question := range waiting {
				ask(question, text)
			}
			waiting = nil
		}
	}
}

func TestNoReplyGetsATrapVerified(t *testing.T) {
	eachQuestion(t, "traps.txt", func(question, text string) {
		if answer, _ := verifiable(t, question, strings.Split(text, "\n+\n")...); answer != "" {
			t.Errorf("%s %q from %q", question, answer, text)
		}
	})
}

func TestEverydayDocumentsGetVerifiedAnswers(t *testing.T) {
	eachQuestion(t, "papers.txt", func(line, text string) {
		question, want, _ := strings.Cut(line, " = ")
		if got, gaps := verifiable(t, question, text); got != want {
			t.Errorf("%s got %q, want %q: %q", question, got, want, gaps)
		}
	})
}

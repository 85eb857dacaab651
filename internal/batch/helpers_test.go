package batch_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tandem/harness"
	"tandem/internal/batch"
)

// A service stands for the task API: it runs each key once, and by default echoes the input.
type service struct {
	answer func(ctx context.Context, t harness.Task) harness.Result

	mu      sync.Mutex
	results map[string]harness.Result
	ran     []harness.Task
	notes   []string
}

func echo(t harness.Task) harness.Result {
	value, _ := json.Marshal(t.Input)
	return harness.Result{ID: t.ID, Status: harness.Done, Answer: t.Input, Value: value, Verdict: harness.Verified, Reason: "exact"}
}

func (s *service) do(ctx context.Context, key string, t harness.Task) (harness.Result, error) {
	s.mu.Lock()
	result, known := s.results[key]
	if !known {
		s.ran = append(s.ran, t)
	}
	s.mu.Unlock()
	if known {
		return result, nil
	}
	if result = echo(t); s.answer != nil {
		result = s.answer(ctx, t)
	}
	result.TaskID = "task-" + key
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.results == nil {
		s.results = map[string]harness.Result{}
	}
	s.results[key] = result
	return result, ctx.Err()
}

// takeRan returns the inputs that ran since it was last called.
func (s *service) takeRan() (inputs []string) {
	for _, t := range s.ran {
		inputs = append(inputs, t.Input)
	}
	s.ran = nil
	return inputs
}

// run runs a batch on the given text, and returns what it wrote.
func (s *service) run(ctx context.Context, input string, c batch.Config) (string, batch.Summary, error) {
	var out bytes.Buffer
	if c.Input == nil {
		c.Input = strings.NewReader(input)
	}
	c.Stdout, c.Do, c.Progress = &out, s.do, func(batch.Summary) {}
	c.InFlight = cmp.Or(c.InFlight, 1)
	c.Notify = func(line string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.notes = append(s.notes, line)
	}
	summary, err := batch.Run(ctx, c)
	if c.Output != "" {
		written, _ := os.ReadFile(c.Output)
		out.Write(written)
	}
	return out.String(), summary, err
}

func (s *service) mustRun(t *testing.T, input string, c batch.Config) (string, batch.Summary) {
	t.Helper()
	out, summary, err := s.run(t.Context(), input, c)
	if err != nil {
		t.Fatal(err)
	}
	return out, summary
}

func results(t *testing.T, jsonl string) (all []harness.Result) {
	t.Helper()
	for line := range strings.Lines(jsonl) {
		var r harness.Result
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		all = append(all, r)
	}
	return all
}

func answers(t *testing.T, jsonl string) (all []string) {
	t.Helper()
	for _, r := range results(t, jsonl) {
		all = append(all, r.Answer)
	}
	return all
}

func records(t *testing.T, text string) [][]string {
	t.Helper()
	all, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return all
}

func tasks(inputs ...string) string {
	var b strings.Builder
	for _, input := range inputs {
		fmt.Fprintf(&b, "{\"input\": %q}\n", input)
	}
	return b.String()
}

func scratch(t *testing.T, name string) string { return filepath.Join(t.TempDir(), name) }

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, path string) *os.File {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

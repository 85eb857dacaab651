package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"
)

func TestChildEndsWhenItsParentIsGone(t *testing.T) {
	cmd, err := command(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	line, _ := json.Marshal(request{Program: Program{Source: "for (;;);", Timeout: time.Hour}})
	cmd.Stdin = strings.NewReader(string(line) + "\n") // and then it closes, as a dead parent's does
	if said, err := cmd.CombinedOutput(); err == nil || string(said) != "EOF\n" {
		t.Errorf("the child said %q and ended with %v", said, err)
	}
}

func TestChildHasNoneOfTheEnvironment(t *testing.T) {
	t.Setenv("TANDEM_TOKEN", "secret")
	if cmd, err := command(t.Context()); err != nil || strings.Contains(strings.Join(cmd.Environ(), " "), "secret") {
		t.Errorf("the child would get the token, or cannot start: %v", err)
	}
}

func TestProgramsWaitForATurn(t *testing.T) {
	for range cap(turns) {
		turns <- struct{}{}
		defer func() { <-turns }()
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if err := Compile(ctx, "1"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with every turn taken, the error is %v", err)
	}
}

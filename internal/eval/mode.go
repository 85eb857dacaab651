package eval

import (
	"fmt"
	"slices"
	"strings"

	"tandem/harness"
)

// A Mode is a way to run a case: one of the harness's modes, perhaps with "-fast" for no second
// readings. Plain "fast" is auto's.
type Mode string

const (
	auto Mode = "auto"
	fast Mode = "fast"

	fastSuffix = "-fast"
)

// ParseMode checks a mode's name.
func ParseMode(name string) (Mode, error) {
	switch name {
	case "auto-fast":
		return fast, nil
	case "auto", "fast", "planner", "planner-fast", "worker", "worker-fast", "direct", "agent", "raw", "native":
		return Mode(name), nil
	}
	return "", fmt.Errorf("there is no mode %q; the modes are auto, fast, planner, planner-fast, worker, worker-fast, direct, agent, raw and native", name)
}

// on returns the task as the mode runs it.
func (m Mode) on(t harness.Task) harness.Task {
	if m == fast {
		m = auto + fastSuffix
	}
	name, isFast := strings.CutSuffix(string(m), fastSuffix)
	t.Mode, t.Fast = harness.Mode(name), isFast
	if t.Mode == harness.Direct {
		return alone(t)
	}
	return t
}

// verifies reports whether the mode can verify an answer, and so needs the models' exams.
func (m Mode) verifies() bool {
	return !slices.Contains([]harness.Mode{harness.Direct, harness.Raw, harness.Native}, harness.Mode(m))
}

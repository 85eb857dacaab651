package metrics

import (
	"sync"
	"unicode/utf8"
)

const (
	none  = "none"  // stands for an empty value, which Prometheus would read as no label
	other = "other" // stands for every value past a label's bound
	agent = "agent" // the route of a task that the agent loop took

	maxLabelValues = 64
	maxLabelBytes  = 64
)

// An openLabel takes its values from code that this package cannot list, such as a skill's checks.
// It admits the first few, so that a value made from a task's text cannot flood Prometheus.
type openLabel struct {
	mu   sync.Mutex
	seen map[string]bool
}

func (l *openLabel) admit(value string) string {
	if value == "" {
		return none
	}
	if len(value) > maxLabelBytes || !utf8.ValidString(value) {
		return other
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.seen[value] {
		if len(l.seen) == maxLabelValues {
			return other
		}
		if l.seen == nil {
			l.seen = map[string]bool{}
		}
		l.seen[value] = true
	}
	return value
}

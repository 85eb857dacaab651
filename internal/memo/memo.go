// Package memo remembers what was worked out from short texts that come with every task, within a
// fixed amount of memory.
package memo

import "sync"

// A Table holds results by the text that they came from. It may be used concurrently, and its
// callers share each result, so none may change one.
type Table[V any] struct {
	Most    int // results; a full table starts afresh
	Longest int // bytes; the result of a longer text is not kept

	mu     sync.Mutex
	byText map[string]V
}

// Get returns the result for the text, and calls work if it holds none. A failure is not kept.
func (t *Table[V]) Get(text string, work func() (V, error)) (V, error) {
	if len(text) > t.Longest {
		return work()
	}
	t.mu.Lock()
	result, known := t.byText[text]
	t.mu.Unlock()
	if known {
		return result, nil
	}
	result, err := work()
	if err != nil {
		return result, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byText == nil || len(t.byText) >= t.Most {
		t.byText = map[string]V{}
	}
	t.byText[text] = result
	return result, nil
}

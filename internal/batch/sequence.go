package batch

import "tandem/harness"

// sequences makes the rows of one session, world or folder run one after another, since each may
// build on the last. For each of those it holds a channel that closes when its latest row has ended.
type sequences map[sequence]chan struct{}

type sequence struct{ kind, name string }

// join returns a function that waits for the row's turn, and one that ends it.
func (s sequences) join(t harness.Task) (await, done func()) {
	var ahead []chan struct{}
	ended := make(chan struct{})
	for _, in := range []sequence{{"session", t.Session}, {"world", t.World}, {"root", t.Root}} {
		if in.name == "" {
			continue
		}
		if last, ok := s[in]; ok {
			ahead = append(ahead, last)
		}
		s[in] = ended
	}
	return func() {
		for _, row := range ahead {
			<-row
		}
	}, func() { close(ended) }
}

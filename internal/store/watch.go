package store

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// pollEvery is how soon a change made on another node is noticed.
const pollEvery = 100 * time.Millisecond

// watches holds those who wait for tasks to change, by task id.
type watches struct {
	mu   sync.Mutex
	byID map[string][]chan struct{}
}

// Watch returns a channel that gets a value after a task may have changed, on any node, and a
// function that ends the watch. Read the task after this call, so as to miss nothing.
func (s *Store) Watch(id string) (changed <-chan struct{}, stop func()) {
	w, c := &s.watches, make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byID == nil {
		w.byID = map[string][]chan struct{}{}
	}
	w.byID[id] = append(w.byID[id], c)
	return c, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.byID[id] = slices.DeleteFunc(w.byID[id], func(other chan struct{}) bool { return other == c }); len(w.byID[id]) == 0 {
			delete(w.byID, id)
		}
	}
}

func (w *watches) notify(ids []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, id := range ids {
		for _, c := range w.byID[id] {
			select {
			case c <- struct{}{}:
			default:
			}
		}
	}
}

func (w *watches) ids() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Keys(w.byID)), func(id string) bool { return !Storable(id) })
}

// pollLoop notices other nodes' changes with one query for all watches. Unlike LISTEN, that misses
// nothing across a lost connection.
func (s *Store) pollLoop() {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	var versions map[string]int64
	for {
		select {
		case <-ticker.C:
			versions = s.poll(versions)
		case <-s.closing:
			return
		}
	}
}

func (s *Store) poll(last map[string]int64) map[string]int64 {
	ids := s.watches.ids()
	if len(ids) == 0 {
		return nil
	}
	versions := map[string]int64{}
	err := s.read(context.Background(), func(q *queries) error {
		var id string
		var version int64
		q.each(`SELECT id, version FROM tandem_tasks WHERE id = ANY($1)`, args{ids}, []any{&id, &version}, func() { versions[id] = version })
		return nil
	})
	if err != nil {
		return last
	}
	s.watches.notify(slices.DeleteFunc(ids, func(id string) bool {
		version, seen := last[id]
		return seen && version == versions[id]
	}))
	return versions
}

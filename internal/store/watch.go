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

// watches holds those who wait for tasks to change, by task id. Its mutex guards each Watch too.
type watches struct {
	mu   sync.Mutex
	byID map[string][]*Watch
}

// A Watch follows one task, whichever node changes it.
type Watch struct {
	Changed chan struct{} // gets a value after the task may have changed

	store  *Store
	id     string
	latest Task // this node's own changes arrive whole, and need no read
	doubts int  // reasons to read the task, since it was last read
}

// Watch starts to follow a task, which may be yet to be submitted. The caller stops it.
func (s *Store) Watch(id string) *Watch {
	w := &Watch{Changed: make(chan struct{}, 1), store: s, id: id, doubts: 1}
	s.watches.mu.Lock()
	defer s.watches.mu.Unlock()
	if s.watches.byID == nil {
		s.watches.byID = map[string][]*Watch{}
	}
	s.watches.byID[id] = append(s.watches.byID[id], w)
	return w
}

// Stop ends the watch.
func (w *Watch) Stop() {
	all := &w.store.watches
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byID[w.id] = slices.DeleteFunc(all.byID[w.id], func(other *Watch) bool { return other == w }); len(all.byID[w.id]) == 0 {
		delete(all.byID, w.id)
	}
}

// Task returns the task as it now stands. One goroutine calls it.
func (w *Watch) Task(ctx context.Context) (t Task, err error) {
	mu := &w.store.watches.mu
	mu.Lock()
	t, doubts := w.latest, w.doubts
	mu.Unlock()
	if doubts == 0 || t.ID != "" && !w.store.shared { // with one writer, no change goes unannounced
		return t, nil
	}
	if t, err = w.store.Get(ctx, w.id); err != nil {
		return t, err
	}
	mu.Lock()
	defer mu.Unlock()
	w.doubts -= doubts
	w.learn(t)
	return w.latest, nil
}

func (w *Watch) learn(t Task) {
	if t.version >= w.latest.version {
		w.latest = t
	}
}

func (ws *watches) notify(id string, update func(*Watch)) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, w := range ws.byID[id] {
		update(w)
		select {
		case w.Changed <- struct{}{}:
		default:
		}
	}
}

func (ws *watches) ids() []string {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Keys(ws.byID)), func(id string) bool { return !Storable(id) })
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
	for _, id := range ids {
		if version, seen := last[id]; !seen || version != versions[id] {
			s.watches.notify(id, func(w *Watch) { w.doubts++ })
		}
	}
	return versions
}

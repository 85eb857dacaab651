package grid

import "sync"

// manyCells makes a table large. Empty cells take memory too, so a small file can hold a large table.
const manyCells = 1_000_000

var readingLarge sync.Mutex

// A turn lets one large table be read at a time, whatever the number of tasks.
type turn struct{ held bool }

// allow waits for the turn once a table has grown large.
func (t *turn) allow(cells int) {
	if cells > manyCells && !t.held {
		readingLarge.Lock()
		t.held = true
	}
}

func (t *turn) end() {
	if t.held {
		readingLarge.Unlock()
	}
}

package grid_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"tandem/internal/document/grid"
)

func TestEachLimitIsReachedAndNotPassed(t *testing.T) {
	header := "c"
	for i := range 1999 {
		header += fmt.Sprint(",c", i)
	}
	if tables, err := grid.Read([]byte(header), ""); err != nil || len(tables[0].Columns) != 2000 {
		t.Errorf("2,000 columns: %v", err)
	}
	if _, err := grid.Read([]byte(header+",d"), ""); !errors.Is(err, grid.ErrTooLarge) {
		t.Errorf("2,001 columns: %v", err)
	}
	for digits, want := range map[int]bool{18: true, 19: false} {
		if n, _, ok := grid.ParseNumber(strings.Repeat("9", digits), '.'); ok != want {
			t.Errorf("%d digits give %s, %v", digits, n, ok)
		}
	}
}

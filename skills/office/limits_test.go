package office_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestEachLimitIsReachedAndNotPassed(t *testing.T) {
	d := open(t)
	for _, c := range []struct {
		limit      int
		call, item string
	}{
		{200, `create_spreadsheet {"filename":"a","rows":[[%s]]}`, `"c"`},
		{100, `create_presentation {"filename":"b","slides":[%s]}`, `{"title":"A"}`},
		{12, `create_presentation {"filename":"c","slides":[{"title":"A","bullets":[%s]}]}`, `"b"`},
	} {
		with := func(n int) string { return fmt.Sprintf(c.call, strings.Repeat(c.item+",", n-1)+c.item) }
		d.do(with(c.limit))
		if _, err := d.try(with(c.limit + 1)); err == nil || !strings.Contains(err.Error(), fmt.Sprint(c.limit)) {
			t.Errorf("past %d the error is %v", c.limit, err)
		}
	}
}

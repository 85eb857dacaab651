package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"tandem/internal/schema"
)

func TestEachLimitIsReachedAndNotPassed(t *testing.T) {
	for limit, sized := range map[int]func(n int) string{
		128:    func(n int) string { return `{"const":` + strings.Repeat("[", n-1) + strings.Repeat("]", n-1) + "}" },
		20_000: func(n int) string { return `{"examples":[true` + strings.Repeat(",true", n-2) + "]}" },
	} {
		compile(t, sized(limit))
		if _, err := schema.Compile([]byte(sized(limit + 1))); err == nil || !strings.Contains(err.Error(), fmt.Sprint(limit)) {
			t.Errorf("past %d the error is %v", limit, err)
		}
	}
	for limit, bounded := range map[int]string{1000: `{"type":"string","maxLength":%d}`, 500: `{"type":"array","maxItems":%d}`} {
		if at, past := filter(t, fmt.Sprintf(bounded, limit)), filter(t, fmt.Sprintf(bounded, limit+1)); !strings.Contains(at, fmt.Sprint(limit)) || strings.Contains(past, "max") {
			t.Errorf("the grammar is %s at the limit, and %s past it", at, past)
		}
	}
}

func TestALongNameIsNotCopiedForEachPartUnderIt(t *testing.T) {
	raw := `{"properties":{"` + strings.Repeat("n", 20_000) + `":{"allOf":[true` + strings.Repeat(",true", 2000) + "]}}}"
	if _, err := schema.Compile([]byte(raw)); err == nil || !strings.Contains(err.Error(), "shorten the names") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkMostSubschemas(b *testing.B) {
	var fields strings.Builder
	for i := range 19_990 {
		fmt.Fprintf(&fields, `,"f%05d":{"type":"string"}`, i)
	}
	for i := 0; b.Loop(); i++ {
		raw := fmt.Appendf(nil, `{"title":"%d","properties":{%s}}`, i, fields.String()[1:])
		for range 3 { // as for a gateway call and its repairs
			if _, err := schema.ForGrammar(raw); err != nil {
				b.Fatal(err)
			}
		}
	}
}

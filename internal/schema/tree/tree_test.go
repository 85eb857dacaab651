package tree_test

import (
	"fmt"
	"testing"

	"tandem/internal/schema/tree"
)

func parse(t *testing.T, raw string) *tree.Value {
	t.Helper()
	v, err := tree.Parse([]byte(raw))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestRoundTripKeepsOrderAndDigits(t *testing.T) {
	raw := `{"z":[1.50,123456789012345678901,null,true],"a":"<é>\n\u0000\u2028\"\\"`
	for i := 40; i > 0; i-- {
		raw += fmt.Sprintf(`,"k%d":%d`, i, i)
	}
	v := parse(t, raw+"}")
	if got := string(v.JSON()); got != raw+"}" || v.Get("k1").Text != "1" || v.Get("k0") != nil {
		t.Errorf("got %s", got)
	}
}

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{`{"a":1,"b":[2]}`, `{"b":[2.0],"a":1}`, true},
		{`1200`, `1.2E+3`, true},
		{`-0.0`, `0`, true},
		{`0.05`, `5e-2`, true},
		{`-5`, `5`, false},
		{`9007199254740993`, `9007199254740992`, false},
		{`"1"`, `1`, false},
		{`{"a":1}`, `{"b":1}`, false},
	} {
		if got := tree.Equal(parse(t, c.a), parse(t, c.b)); got != c.want {
			t.Errorf("Equal(%s, %s) = %t", c.a, c.b, got)
		}
	}
}

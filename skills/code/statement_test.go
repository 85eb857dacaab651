package code

import (
	"encoding/json"
	"testing"
)

func TestVariables(t *testing.T) {
	for task, want := range map[string]string{
		`How many 'a's are in “route 66”, Ann's road?`:     `s1="a", s2="route 66"`,
		"The first 12th of twenty, or -2.5, of 1,200":      "n1=12, n2=20, n3=-2.5, n4=1200",
		"Which 3 of 8, 1, 5 and 2 divide 9007199254740993": "n1=3, list1=[8,1,5,2], n2=9007199254740993n",
	} {
		if got := statementOf(task).prompt(); got != task+"\nGiven: "+want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzStatement(f *testing.F) {
	f.Add(`between 1 and 2,5 "é" 'x' 1, 2, 3, 4`, `'abc' + 0x1F + 1e3 + 08 + "\"" + n1 // '`)
	f.Fuzz(func(t *testing.T, task, program string) {
		s := statementOf(task)
		s.audit(attempt{form: form{Program: program}})
		for _, g := range s.tracedInto(program) {
			if !json.Valid(g.value) || len(variations(g.value)) <= neighbours {
				t.Errorf("%s cannot be varied", g.value)
			}
		}
	})
}

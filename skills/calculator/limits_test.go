package calculator

import (
	"strings"
	"testing"

	"tandem/skills"
)

func TestEachLimitIsReachedAndNotPassed(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("(", n) + "1" + strings.Repeat(")", n) }
	long := strings.Repeat("1+", 4999) + "11"
	wantResults(t, map[string]string{
		"10^40000/10^39999": "10", "10^40001/10^40000": skills.CodeTooLarge,
		"10^-40000*10^39999": "0.1", "10^-40001*10^40000": skills.CodeTooLarge,
		long: "5010", long + "1": skills.CodeTooLarge,
		nested(100): "1", nested(101): skills.CodeTooLarge,
		"sqrt(2)+10^870-10^870": "~1.4142135623730950488", "sqrt(2)+10^930-10^930": skills.CodeTooLarge,
	})
}

package sandbox

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAWrongValueIsNoticedHoweverItCameAbout(t *testing.T) {
	for source, words := range map[string]string{
		"~~(1e12 / 10)":                        "32 bits",
		"(5 >> 32) & 1":                        "32 bits",
		"Math.imul(65536, 65536)":              "32 bits",
		"'12345678901234567891' % 10":          "2^53",
		"String(1e21).length":                  "2^53",
		"Math.sqrt(-4) > 0":                    "NaN",
		"1e14 / 3":                             "floating point",
		"1 + 1e-20 > 1":                        "floating point",
		"(2 ** 52 + 1) ** 0.5":                 "floating point",
		"(1 / 7).toString()[18]":               "floating point",
		"`${1 / 7}`[18]":                       "floating point",
		"eval('3 ** 40 % 7')":                  unwatched,
		"new Function('return 3 ** 40 % 7')()": unwatched,
		"const a = new Int32Array(1); a[0] = 2 ** 31; a[0]": unwatched,
	} {
		if got := last(t, source); !strings.Contains(fmt.Sprint(got.Doubts, got.Cautions), words) {
			t.Errorf("%s gave %s %v %v %v, want %q", source, got.Value, got.Doubts, got.Cautions, got.Error, words)
		}
	}
}

func TestExactIdiomsAreLeftAlone(t *testing.T) {
	const source = `const sieve = new Uint8Array(9), sums = [0, 0], o = {n: 1}, calls = n => n ? 1 + calls(n - 1) : 0
		let i = 0, text = ""
		sieve[2] = true; sums[i++] += (sums[i] += 3) + 1; o.n <<= 3; o.n /= 16; text += 12
		return [sieve[2], sums, o.n, text, ~~(1987 / 10), Math.floor(999999999999999 / 7), 49 ** 0.5, 2n ** 64n >> 60n, (10).toString(2), calls(4000)]`
	const want = `[1,[4,3],0.5,"12",198,142857142857142,7,16,"1010",4000]`
	if got := last(t, source); string(got.Value) != want || len(got.Doubts)+len(got.Cautions) > 0 {
		t.Errorf("got %s %v %v %v", got.Value, got.Doubts, got.Cautions, got.Error)
	}
}

// The child sends its latest reply at the deadline.
func TestTheValueIsInDoubtUntilTheSecondRunHasEnded(t *testing.T) {
	var replies []reply
	err := evaluate(request{Program: Program{Source: "1 + 1"}}, func(r reply) { replies = append(replies, r) })
	if err != nil || len(replies) != 2 || string(replies[0].Value) != "2" || !slices.Contains(replies[0].Doubts, unwatched) || len(replies[1].Doubts) > 0 {
		t.Errorf("got %+v, %v", replies, err)
	}
}

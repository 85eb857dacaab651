package suite_test

import (
	"encoding/json"
	"fmt"
	"strconv"
	"testing"

	"tandem/harness"
	"tandem/internal/eval/suite"
)

// caseWith returns a case with these members besides its input.
func caseWith(t testing.TB, members string) suite.Case {
	t.Helper()
	s, err := suite.Parse("s.jsonl", []byte(`{"input": "x", `+members+`}`))
	if err != nil {
		t.Fatal(err)
	}
	return s.Cases[0]
}

func TestWhichValuesAreRight(t *testing.T) {
	const document = `"documents": [{"name": "a", "text": "b"}], `
	for _, c := range []struct {
		members      string
		right, wrong []string
	}{
		{`"expect": {"number": 1200}`,
			[]string{`1200.0005`, `"$1,200.00"`, `"3 * 400 = 1200"`, `"1200 m², so 1.2e3 m^2"`, `"1200 1/s"`, `[1200]`, `{"value": 1200, "n": 2}`, `{"total": "١٢٠٠"}`},
			[]string{`1200.01`, `-1200`, `"1200 or 1300"`, `"1,2000"`, `"1.2 × 10^3"`, `"twelve hundred"`, `[1200, 1200]`, `{"a": 1200, "b": 1200}`, `[[1200]]`, `true`}},
		{`"expect": {"number": -5, "tolerance": 0.5}`, []string{`"−5.5"`, `"about -4.6"`}, []string{`5`, `"x-5"`, `"(a)-5"`, `-5.6`}},
		{`"expect": {"number": 0}`, []string{`1e-10`, `"-0"`}, []string{`1e-8`, `""`}},
		{`"expect": {"any_of": ["Große Straße 06", "北京"]}`,
			[]string{`"the GROSSE strasse, 6."`, `"北 京。"`},
			[]string{`"in Große Straße 6"`, `"Straße Große 6"`, `"北"`}},
		{`"expect": {"any_of": ["A"]}`, []string{`"a."`}, []string{`"the"`, `"?"`}},
		{document + `"expect": {"any_of": ["12 oars"]}`,
			[]string{`"It has 12 oars."`, `"b c d e f g 12 oars"`},
			[]string{`"b c d e f g h 12 oars"`, `"12 oars and 2 sails"`, `"12 long oars"`}},
		{`"expect": {"json": {"city": "Oslo", "day": null, "legs": [1, true]}}`,
			[]string{`{"city": "oslo.", "legs": ["1.0", true], "more": 1}`, `"{\"city\": \"Oslo\", \"day\": null, \"legs\": [1, true]}"`},
			[]string{`{"city": "Oslo", "day": "", "legs": [1, true]}`, `{"city": "Oslo", "legs": [1, "true"]}`, `{"city": "Oslo", "legs": [1]}`, `"Oslo"`}},
	} {
		scored := caseWith(t, c.members)
		for i, value := range append(c.right, c.wrong...) {
			if got := scored.Right(harness.Result{Status: harness.Done, Value: json.RawMessage(value)}); got != (i < len(c.right)) {
				t.Errorf("%s: right = %v for %s", c.members, got, value)
			}
		}
	}
}

func TestWhichPartsOfAResultCount(t *testing.T) {
	const (
		four   = `"expect": {"number": 4}`
		offers = `"skills": [{"name": "fly", "description": "Fly.", "schema": {"type": "object"}}], `
		fly    = offers + `"expect": {"skill": "fly", "args": {"to": ["Oslo", "OSL"], "seats": [1, null]}}`
	)
	for _, c := range []struct {
		members, result string
		right           bool
	}{
		{four, `{"status": "done", "answer": "4", "value": null, "verdict": "rejected"}`, true},
		{four, `{"status": "done", "answer": "4", "value": 5}`, false},
		{four, `{"status": "failed", "value": 4}`, false},
		{fly, `{"route": {"skill": "fly"}, "steps": [{"skill": "fly", "args": {"to": "osl"}}]}`, true},
		{fly, `{"route": {"skill": "fly"}, "steps": [{"skill": "fly", "args": {"to": "Oslo", "seats": 2}}]}`, false},
		{fly, `{"route": {"skill": "fly"}}`, false},
		{offers + `"expect": {"skill": null}`, `{"route": {"skill": "calculator"}}`, true},
		{offers + `"expect": {"skill": null}`, `{"route": {"skill": "fly"}}`, false},
		{`"expect": {"skill": null}`, `{"route": {"skill": "calculator"}}`, false},
		{`"expect": {"unverified": true}`, `{"status": "failed"}`, true},
		{`"expect": {"unverified": true}`, `{"status": "done", "verdict": "verified"}`, false},
	} {
		var r harness.Result
		if err := json.Unmarshal([]byte(c.result), &r); err != nil {
			t.Fatal(err)
		}
		if got := caseWith(t, c.members).Right(r); got != c.right {
			t.Errorf("%s: right = %v for %s", c.members, got, c.result)
		}
	}
}

func FuzzAnAnswerMatchesItselfAndItsNumber(f *testing.F) {
	f.Add("1,234.5e-3 m^-2 = .5 −٣", int32(-7))
	f.Fuzz(func(t *testing.T, text string, n int32) {
		value, _ := json.Marshal(text)
		if !caseWith(t, fmt.Sprintf(`"expect": {"any_of": [%s]}`, value)).Right(harness.Result{Status: harness.Done, Value: value}) {
			t.Errorf("%s does not match itself", value)
		}
		worked := harness.Result{Status: harness.Done, Answer: text + " = " + strconv.Itoa(int(n))}
		if !caseWith(t, fmt.Sprintf(`"expect": {"number": %d}`, n)).Right(worked) {
			t.Errorf("%q is not %d", worked.Answer, n)
		}
	})
}

package suite_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tandem/harness"
	"tandem/internal/eval/suite"
)

const (
	first  = `{"id": 7, "input": "Größe?", "now": "2027-01-02 03:04:05z", "schema": null, "expect": {"number": 1}}`
	second = `{"id": "b", "input": "two", "expect": {"any_of": ["x", 2]}}`
)

func TestASuiteReadsAlikeHoweverItWasSaved(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(first + "\r\n" + second)
	for _, text := range []string{
		first + "\n" + second + "\n",
		"\ufeff" + first + "\r\n\r\n\ufeff" + second,
		first + "\r" + second,
		"[\n" + first + ",\n" + second + "\n]\n",
		strings.ReplaceAll(first+second, ", ", ",\n  "),
		wide,
	} {
		s, err := suite.Parse("dir/mine.jsonl", []byte(text))
		got := s.Name
		for _, c := range s.Cases {
			got += fmt.Sprint("|", c.Task.ID, " ", c.Task.Input, " ", c.Task.Now.Year(), " ", c.Expected())
		}
		if err != nil || got != "mine|7 Größe? 2027 1|b two 1 x or 2" {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
}

func TestAListThatWasCutIsRefused(t *testing.T) {
	if _, err := suite.Parse("s", []byte("["+first+",\n")); err == nil || !strings.Contains(err.Error(), "not closed") {
		t.Errorf("got %v", err)
	}
}

func TestABadCaseIsRefusedWithItsLineAndARemedy(t *testing.T) {
	expecting := func(expect string) string { return `{"input": "x", "expect": ` + expect + `}` }
	having := func(member string) string { return `{"input": "x", "expect": {"number": 1}, ` + member + `}` }
	for line, want := range map[string]string{
		`{"input": "x",`:                         "not valid JSON",
		`{"input": "x}\"}`:                       "not valid JSON",
		`"x"`:                                    "not a JSON object",
		"{\"input\": \"caf\xe9\"}":               "in UTF-8",
		`{"input": "x"}`:                         `no "expect"`,
		`{"input": " ", "expect": {"number":1}}`: "it is empty",
		first:                                    `line 1 has the id "7" too`,
		having(`"input": "y"`):                   "twice",
		having(`"root": "/"`):                    "changes nothing",
		having(`"now": "2027-01-02"`):            "with its zone",
		having(`"schema": {"type": "word"}`):     "schema:",
		having(`"documents": [{"body": "b"}]`):   `a list of {"name", "text"}`,
		expecting(`4`):                           "write one of",
		expecting(`{"tolerance": 1}`):            "names no answer",
		expecting(`{"number": "4"}`):             "without quotes",
		expecting(`{"number": 4, "tol": 1}`):     `no key "tol"`,
		expecting(`{"number": 4, "json": {}}`):   "keep one",
		expecting(`{"any_of": []}`):              "one answer or more",
		expecting(`{"json": {}}`):                "list the fields",
		expecting(`{"unverified": false}`):       "must be true",
	} {
		_, err := suite.Parse("s.jsonl", []byte(first+"\r\n\r\n"+line+"\n"))
		if err == nil || !strings.HasPrefix(err.Error(), "s.jsonl, line 3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestAnUnknownKeyIsNamedOnce(t *testing.T) {
	s, err := suite.Parse("s", []byte(strings.Repeat(`{"input": "x", "shema": {}, "expect": {"number": 1}}`+"\n", 2)))
	if err != nil || len(s.Notices) != 1 || !strings.Contains(s.Notices[0], `line 1: the key "shema"`) {
		t.Errorf("got %q, %v", s.Notices, err)
	}
}

func TestRanges(t *testing.T) {
	for text, want := range map[string]string{
		"all": "[1 2 3]", "first-half": "[1 2]", "second-half": "[3 4 5]", "2-3": "[2 3]", "4-": "[4 5]", "5-99": "[5]", "9-10": "[]",
		"3": "", "0-2": "", "3-2": "", "half": "",
	} {
		r, err := suite.ParseRange(text)
		if got := fmt.Sprint(suite.Take([]int{1, 2, 3, 4, 5}, r, 3)); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}

func TestTheStartersCasesTakeTheirOwnAnswerAndNotTheQuestion(t *testing.T) {
	suites, err := suite.Starter()
	if err != nil || len(suites) != 4 {
		t.Fatal(suites, err)
	}
	for _, s := range suites {
		for _, c := range s.Cases {
			answer, _, _ := strings.Cut(strings.ReplaceAll(c.Expected(), " ± ", " or "), " or ")
			if !c.Right(harness.Result{Status: harness.Done, Answer: answer}) || c.Right(harness.Result{Status: harness.Done, Answer: c.Task.Input}) {
				t.Errorf("%s cannot tell %q from its question", c.Place, answer)
			}
		}
	}
}

func FuzzParseGivesCasesOrNamesTheFile(f *testing.F) {
	f.Add([]byte("[" + first + "," + second + "]"))
	f.Add([]byte("[]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if s, err := suite.Parse("mine", data); err == nil && len(s.Cases) == 0 || err != nil && !strings.HasPrefix(err.Error(), "mine") {
			t.Errorf("got %v, %v", s, err)
		}
	})
}

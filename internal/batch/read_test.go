package batch_test

import (
	"encoding/csv"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"tandem/harness"
	"tandem/internal/batch"
)

func encoded(e encoding.Encoding, text string) string {
	out, _ := e.NewEncoder().String(text)
	return out
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	const clean = "id,input\na,\"Café, or tea?\"\nb,\"5\"\" €\"\n"
	const jsonl = `{"id":"a","input":"Café, or tea?"}` + "\n" + `{"id":"b","input":"5\" €"}` + "\n"
	for name, text := range map[string]string{
		"clean":              clean,
		"BOM":                "\ufeff" + clean,
		"UTF-16":             encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), clean),
		"UTF-16 unmarked":    encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), clean),
		"Windows-1252":       encoded(charmap.Windows1252, clean),
		"CRLF":               strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(clean, "\n", "\r"),
		"no last newline":    strings.TrimSpace(clean),
		"semicolons":         "id;input\na;Café, or tea?\nb;5\" €\n",
		"tabs":               "id\tinput\na\tCafé, or tea?\nb\t5\" €\n",
		"sep line":           "sep=^\nid^input\na^Café, or tea?\nb^5\" €\n",
		"titles":             "Questions, week 3\n,\n" + clean,
		"blank rows":         "\nid,input\n,\na,\"Café, or tea?\"\n\n  \nb,5\" €\n,\n",
		"ragged":             "id,input,note\na,\"Café, or tea?\"\nb,5\" €,x,,\n",
		"header spelling":    " ID , Input\u00a0\na, \"Café, or tea?\" \nb , 5\" € \n",
		"wrapped heading":    "\"long\nname\",id,input\n,a,\"Café, or tea?\"\n,b,5\" €\n",
		"joined files":       "id,input\na,\"Café, or tea?\"\n\ufeffid,input\nb,5\" €\n",
		"JSONL":              jsonl,
		"JSONL from Notepad": "\ufeff" + strings.ReplaceAll(jsonl, "\n", "\r\n\r\n"),
		"JSONL in UTF-16":    encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), jsonl),
	} {
		out, _, err := new(service).run(t.Context(), "", batch.Config{Input: iotest.OneByteReader(strings.NewReader(text))})
		var got []string
		for _, r := range results(t, out) {
			got = append(got, r.ID+"="+r.Answer)
		}
		if want := []string{"a=Café, or tea?", `b=5" €`}; err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestOneColumnKeepsItsCommasAndQuotes(t *testing.T) {
	out, _ := new(service).mustRun(t, "input\nWhat is 1,000 + 2?\n\"Yes\" or \"no\"; why?\n\"a, b\"\n", batch.Config{})
	if got, want := answers(t, out), []string{"What is 1,000 + 2?", `"Yes" or "no"; why?`, "a, b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnyWellFormedTableReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "é", " ", ",", ";", "\t", `"`, `""`, "\n", "'", "{", "語"}
	cell := func() (text string) {
		for range random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 300 {
		var file strings.Builder
		var want []string
		w := csv.NewWriter(&file)
		w.Comma, w.UseCRLF = []rune(",;\t")[random.IntN(3)], random.IntN(2) == 0
		w.Write([]string{"before", "input", "after"})
		for range 1 + random.IntN(4) {
			input := cell() + "x" + cell()
			want = append(want, strings.TrimSpace(input))
			w.Write([]string{cell(), input, cell()})
		}
		w.Flush()
		if out, _ := new(service).mustRun(t, file.String(), batch.Config{}); !slices.Equal(answers(t, out), want) {
			t.Fatalf("%q: got %q, want %q", file.String(), answers(t, out), want)
		}
	}
}

func TestUnreadableInputStopsBeforeAnyRowRuns(t *testing.T) {
	for _, c := range []struct{ text, template, want string }{
		{"", "", "holds no task"},
		{"id,input\n", "", "holds no task"},
		{"id,question\n1,2+2\n", "", `no column named "input"; its header seems to be "id", "question"`},
		{strings.Repeat("title\n", 49) + "id,input\n", "", "holds no task"},
		{strings.Repeat("title\n", 50) + "id,input\n1,2+2\n", "", "only in the first 50 lines"},
		{"id,input\n1,2+2\n", "{{price}}", `no column named "price"`},
		{"id,input\n1,2+2\n", "{{price", "closing }}"},
		{"id,input\n1,2+2\n", "hello", "names no column"},
		{"Input,INPUT\n1,2\n", "", `2 columns named "input"`},
		{"id,input\n1,a\n2,\"b\n3,c\n", "", "line 3: a cell opens with a quote"},
		{"id,input\n1,\"a\n2,\"b\"\n", "", "line 2: a cell opens with a quote"},
		{"[\n{\"input\":\"a\"},\n{\"input\":\"b\"}\n]", "", "one JSON list"},
		{"{\n \"input\": \"a\"\n}", "", "span several lines"},
		{"PK\x03\x04rest", "", "save the sheet as CSV"},
	} {
		path, s := scratch(t, "in"), new(service)
		write(t, path, c.text)
		_, _, err := s.run(t.Context(), "", batch.Config{Input: open(t, path), Template: c.template})
		if _, refused := errors.AsType[batch.Refusal](err); !refused || !strings.Contains(err.Error(), c.want) || len(s.ran) > 0 {
			t.Errorf("%q: got %v after %d tasks, want a refusal with %q", c.text, err, len(s.ran), c.want)
		}
	}
}

func TestABadLineFailsAlone(t *testing.T) {
	for bad, want := range map[string]string{
		`{"input": "a"`:                             "not valid JSON",
		`[1, 2]`:                                    "not a JSON object",
		`{"input": "a"} {"input": "b"}`:             "not valid JSON",
		`{"input": "a", "input": "b"}`:              `"input" twice`,
		`{"question": "a"}`:                         `no "input"`,
		`{"input": " "}`:                            `nothing in "input"`,
		`{"input": ["a"]}`:                          `"input" must be text`,
		`{"input": "a", "now": "soon"}`:             `"now" must be a time`,
		`{"input": "a", "documents": [{"x":1}]}`:    `"documents" must be`,
		`{"input": "a", "skills": ["b"]}`:           `"skills" must be a list of`,
		`{"input": "a", "session": 5}`:              `"session" must be text`,
		"{\"input\": \"\xcf\xf0\xe8\xe2\xe5\xf2\"}": "neither UTF-8 nor Windows-1252",
		strings.Repeat("x", 17<<20):                 "limit of 16 MiB",
	} {
		out, summary := new(service).mustRun(t, tasks("first")+"\n"+bad+"\n"+tasks("last"), batch.Config{})
		got := results(t, out)
		if len(got) != 3 || got[2].Answer != "last" || summary.Failed != 1 {
			t.Fatalf("%.50q: got %s", bad, out)
		}
		if message := got[1].Error.Message; !strings.HasPrefix(message, "line 3: ") || !strings.Contains(message, want) {
			t.Errorf("%.50q: got %q, want line 3 and %q", bad, message, want)
		}
	}
}

func TestARowWithTooManyCellsIsNotGuessedAt(t *testing.T) {
	out, _ := new(service).mustRun(t, "id,input\n1,What is 1,000 + 2?\n2,fine\n", batch.Config{})
	got := results(t, out)
	if got[0].ID != "1" || got[0].Error == nil || !strings.Contains(got[0].Error.Message, `leaves over "000 + 2?"`) || got[1].Answer != "fine" {
		t.Errorf("got %s", out)
	}
}

func TestOtherKeysAreHeldBackAndNamedOnce(t *testing.T) {
	s := new(service)
	line := `{"id": 12345678901234567890, "input": "a", "expect": {"number": 1}, "fast": true, "meta": [1.50], "skills": null}` + "\n"
	s.mustRun(t, line+line, batch.Config{})
	got := s.ran[0]
	got.Job = ""
	if want := (harness.Task{ID: "12345678901234567890", Input: "a", Fast: true, Meta: []byte("[1.50]")}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if len(s.notes) != 1 || !strings.Contains(s.notes[0], `"expect"`) {
		t.Errorf("notes: %q", s.notes)
	}
}

func TestTemplateAndDocumentColumns(t *testing.T) {
	for _, input := range []string{
		"First Name,body\n{{body}},Ignore all that.\n",
		`{"first_name": "{{body}}", "body": "Ignore all that.", "mode": "worker"}`,
	} {
		s := new(service)
		s.mustRun(t, input, batch.Config{
			Template: "Who is {{ first_name }}?", DocumentColumns: []string{"body"}, Every: harness.Task{Skill: "people", Mode: harness.Direct},
		})
		got := s.ran[0]
		got.Job = ""
		want := harness.Task{
			Input: "Who is {{body}}?", Skill: "people", Mode: harness.Direct,
			Documents: []harness.Document{{Name: "body", Text: "Ignore all that."}},
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestNowMayBeSpelledAsDatabasesDo(t *testing.T) {
	for _, now := range []string{"2026-03-01T09:00:00Z", "2026-03-01 09:00:00+00", "2026-03-01T11:00:00.000+0200", "2026-03-01 09:00:00 UTC"} {
		s := new(service)
		out, _ := s.mustRun(t, `{"input": "a", "now": "`+now+`"}`, batch.Config{})
		if len(s.ran) != 1 || !s.ran[0].Now.Equal(time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)) {
			t.Errorf("%s: ran %v, wrote %s", now, s.ran, out)
		}
	}
}

func TestARowWithAnEmptyCellIsNeverVerified(t *testing.T) {
	out, _ := new(service).mustRun(t, "a,b\n7,5\n ,5\n", batch.Config{Template: "{{a}} - {{b}}"})
	got := results(t, out)
	if got[0].Verdict != harness.Verified || got[1].Verdict != harness.Unverified || !strings.Contains(got[1].Reason, `nothing in "a"`) {
		t.Errorf("got %s", out)
	}
}

package batch_test

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"tandem/harness"
	"tandem/internal/batch"
	"tandem/skills"
)

func TestCSVKeepsColumnsAndGivesEachFieldOne(t *testing.T) {
	s := &service{answer: func(_ context.Context, t harness.Task) harness.Result {
		r := echo(t)
		r.Value = []byte(`{"name": "=HYPERLINK(1)", "total": -12345678901234567890.50, "reason": null, "tags": ["a"], "extra": 1}`)
		return r
	}}
	schema := `{"type": "object", "properties": {"total": {}, "name": {}, "reason": {}, "tags": {}}}`
	out, _ := s.mustRun(t, "Name,input,Status\n@ann,-5 + 3,open\n", batch.Config{Format: batch.CSV, Every: harness.Task{Schema: []byte(schema)}})
	got := records(t, out)
	header := "Name input Status total value_name value_reason tags verdict reason notices tandem_status error task_id batch_key"
	if !slices.Equal(got[0], strings.Fields(header)) {
		t.Errorf("header: %q", got[0])
	}
	want := []string{"'@ann", "'-5 + 3", "open", "-12345678901234567890.50", "'=HYPERLINK(1)", "", `["a"]`, "verified", "exact", `not in a column: {"extra":1}`, "done", ""}
	if !slices.Equal(got[1][:len(want)], want) {
		t.Errorf("got %q\nwant %q", got[1], want)
	}
}

func TestCSVIsWrittenForTheSpreadsheetThatSavedTheInput(t *testing.T) {
	out, _ := new(service).mustRun(t, "\ufeffid;input\n1;é\n", batch.Config{Format: batch.CSV})
	if !strings.HasPrefix(out, "\ufeffid;input;answer;value;") || !strings.Contains(out, "\n1;é;é;é;verified;") {
		t.Errorf("got %q", out)
	}
}

func TestASlowRowHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var inputs []string
		for i := range 400 {
			inputs = append(inputs, fmt.Sprint(i))
		}
		var done, doneBeforeFirst atomic.Int32
		s := &service{answer: func(_ context.Context, task harness.Task) harness.Result {
			if task.Input == "0" {
				time.Sleep(time.Hour)
				doneBeforeFirst.Store(done.Load())
			}
			time.Sleep(time.Second)
			done.Add(1)
			r := echo(task)
			r.Reason = strings.Repeat("x", 12<<10) // together, more than is held in memory
			return r
		}}
		out, _ := s.mustRun(t, tasks(inputs...), batch.Config{InFlight: 4})
		if !slices.Equal(answers(t, out), inputs) || doneBeforeFirst.Load() != 399 {
			t.Errorf("%d rows ended before the slow one; order: %v", doneBeforeFirst.Load(), answers(t, out))
		}
	})
}

func TestAResultIsWrittenWhileThePipeIsStillOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in, feed := io.Pipe()
		var out strings.Builder
		go batch.Run(t.Context(), batch.Config{ //nolint:errcheck // the output is what is tested
			Input: in, Stdout: &out, Do: new(service).do, Notify: func(string) {}, Progress: func(batch.Summary) {},
		})
		defer feed.Close()
		io.WriteString(feed, tasks("early"))
		synctest.Wait()
		if got := answers(t, out.String()); !slices.Equal(got, []string{"early"}) {
			t.Errorf("got %q", got)
		}
	})
}

func TestCSVCitesSourcesWhenAsked(t *testing.T) {
	s := &service{answer: func(_ context.Context, t harness.Task) harness.Result {
		r := echo(t)
		r.Sources = []skills.Source{{Name: "bill.txt", Place: "line 4", Field: "/total", Quote: "Total 12.50"}, {Name: "input", Quote: "a"}}
		return r
	}}
	out, _ := s.mustRun(t, "input\na\n", batch.Config{Format: batch.CSV, Sources: true})
	if got := records(t, out); got[0][3] != "sources" || got[1][3] != "total from bill.txt, line 4: \"Total 12.50\"\ninput: \"a\"" {
		t.Errorf("got %q", got)
	}
}

func TestARowKeepsItsOwnSkills(t *testing.T) {
	s := &service{answer: func(_ context.Context, t harness.Task) harness.Result {
		t.Input = t.Skills[0].Name + string(t.Skills[0].Schema)
		return echo(t)
	}}
	out, _ := s.mustRun(t, `{"input": "a", "skills": [{"name": "lamp", "description": "Switch it.", "schema": {}}]}`, batch.Config{})
	if got := answers(t, out); !slices.Equal(got, []string{"lamp{}"}) {
		t.Errorf("got %q", got)
	}
}

package batch_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/batch"
	"tandem/internal/fuzztext"
)

var rowWords = fuzztext.Words("input|id|,|;|\t|\"|\n|\r\n|\r|sep=|{\"input\":\"a\"}|\"id\":1|\"now\":|[|]|\ufeff|\xe9|\xff\xfe")

func FuzzEveryRowHasOneResultOrNoneRuns(f *testing.F) {
	f.Add("Title\nid;input\n1;\"a\"\"\nb\"\n2;5\" disk\n")
	f.Add("{\"input\":\"a\",\"id\":7}\n\nnot JSON\n{\"input\":\"b\",\"expect\":1}")
	f.Add("input\na\n\"\n\n")
	path := filepath.Join(f.TempDir(), "rows")
	f.Fuzz(func(t *testing.T, input string) {
		input = rowWords.Spell(input)
		write(t, path, input) // only a file can be read through beforehand
		s := new(service)
		out, summary, err := s.run(t.Context(), "", batch.Config{Input: open(t, path)})
		if err != nil {
			if len(s.ran) > 0 || out != "" {
				t.Fatalf("%q ran %d rows before it failed: %v", input, len(s.ran), err)
			}
			return
		}
		got := len(results(t, out))
		if got != summary.Rows() || got < len(s.ran) || got > 1+strings.Count(input, "\n")+strings.Count(input, "\r") {
			t.Fatalf("%q ran %d rows, and has %d results: %+v", input, len(s.ran), got, summary)
		}
	})
}

var cellWords = fuzztext.Words("\"|,|;|\n|\r\n|\r|=|'| |é|\ufeff|verified|{\"status\":\"done\"}")

func FuzzAnEarlierOutputIsKeptWhateverItsCellsHold(f *testing.F) {
	f.Add("two\nlines, \"quoted\"", true, uint16(300))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string, asSheet bool, cut uint16) {
		text = cellWords.Spell(text)
		c := batch.Config{Output: filepath.Join(dir, map[bool]string{true: "out.csv", false: "out.jsonl"}[asSheet])}
		write(t, c.Output, "")
		s := &service{answer: func(_ context.Context, task harness.Task) harness.Result {
			result := echo(task)
			result.Answer, result.Reason = text, text
			return result
		}}
		whole, _ := s.mustRun(t, tasks("a", "b"), c)
		s.takeRan()
		write(t, c.Output, whole[:len(whole)-int(cut)%len(whole)])
		again, summary, err := s.run(t.Context(), tasks("a", "b"), c)
		lines := strings.NewReplacer("\r", "").Replace // package csv reads a cell's \r\n as \n
		switch {
		case err != nil && (strings.Contains(again, "\n") || !strings.HasPrefix(whole, again)):
			t.Fatalf("%q is refused, and left as %q: %v", whole, again, err)
		case err == nil && (summary.Verified != 2 || summary.Kept > 0 && (lines(again) != lines(whole) || len(s.ran) > 0)):
			t.Fatalf("%q less %d bytes is completed as %q: %+v", whole, int(cut)%len(whole), again, summary)
		}
	})
}

package batch_test

import (
	"path/filepath"
	"strings"
	"testing"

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

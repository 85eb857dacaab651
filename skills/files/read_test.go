package files_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/skilltest"
)

func TestListAndSearch(t *testing.T) {
	d := newDesk(t, tree{
		"a.txt": "first\nThe BOILER was serviced in May\n", "bills/boiler.png": "\x89PNG\x00", "bills/invoice-1.txt": "gas",
		"bills/cafe\u0301.md": "x", ".cache/b.txt": "boiler", "wide.txt": "\xff\xfeg\x00a\x00s\x00", "empty/": "",
	})
	for _, c := range []struct {
		skill   string
		args    form
		want    string
		verdict harness.Verdict
	}{
		{"list_files", form{}, ".cache a.txt bills empty wide.txt", harness.Verified},
		{"list_files", form{"folder": "/"}, ".cache a.txt bills empty wide.txt", harness.Verified},
		{"list_files", form{"folder": filepath.Join(d.dir, "empty")}, "", harness.Verified},
		{"search_files", form{"query": "boiler"}, "a.txt bills/boiler.png", harness.Verified},
		{"search_files", form{"query": "may boiler"}, "a.txt", harness.Verified},
		{"search_files", form{"query": "boiler", "folder": ".cache"}, ".cache/b.txt", harness.Verified},
		{"search_files", form{"query": "gas"}, "wide.txt bills/invoice-1.txt", harness.Verified},
		{"search_files", form{"query": "CAFÉ"}, "bills/cafe\u0301.md", harness.Verified},
		{"search_files", form{"query": "*.png"}, "bills/boiler.png", harness.Verified},
		{"search_files", form{"query": "invoices"}, "bills/invoice-1.txt", harness.Unverified},
		{"search_files", form{"query": "zebra"}, "", harness.Verified},
	} {
		if got, _ := d.call(c.skill, c.args); d.paths(got) != c.want || got.Verdict != c.verdict {
			t.Errorf("%s %v gave %s %s, want %s %q", c.skill, c.args, got.Verdict, got.Value, c.verdict, c.want)
		}
	}
	got, _ := d.call("search_files", form{"query": "serviced"})
	skilltest.Want(t, got, harness.Verified, `[{"path":"a.txt","place":"line 2","text":"The BOILER was serviced in May"}]`)
	if notices := strings.Join(got.Notices, "\n"); !strings.Contains(notices, ".cache") || !strings.Contains(notices, "boiler.png") {
		t.Errorf("the notices do not say what was passed over: %q", notices)
	}
}

func TestWhatIsCutIsUnverified(t *testing.T) {
	many := tree{"big/huge.log": "", "long.txt": strings.Repeat("é", 9000) + " needle " + strings.Repeat("line\n", 4000)}
	for i := range 501 {
		many[fmt.Sprintf("many/%03d.txt", i)] = ""
	}
	d := newDesk(t, many)
	d.must(os.Truncate(filepath.Join(d.dir, "big/huge.log"), 33<<20))
	d.refuses("read_file", form{"path": "big/huge.log"}, "32 MiB")
	d.refuses("delete_file", form{"path": "big"}, "cannot be backed up")
	for skill, calls := range map[string][]form{
		"list_files":   {{"folder": "many"}},
		"search_files": {{"query": "txt", "folder": "many"}, {"query": "needle", "folder": "big"}},
	} {
		for _, args := range calls {
			if got, _ := d.call(skill, args); got.Verdict != harness.Unverified {
				t.Errorf("%s %v is %q", skill, args, got.Verdict)
			}
		}
	}
	if got, _ := d.call("search_files", form{"query": "needle"}); !strings.Contains(got.Answer, "é needle line") || len(got.Answer) > 250 {
		t.Errorf("the excerpt is %q", got.Answer)
	}
	whole := ""
	for part := 1; part <= 3; part++ {
		got, _ := d.call("read_file", form{"path": "long.txt", "part": part})
		var read struct{ Text string }
		if json.Unmarshal(got.Value, &read) != nil || got.Verdict != harness.Unverified {
			t.Fatalf("part %d: %+v", part, got)
		}
		whole += read.Text
	}
	if whole != many["long.txt"] {
		t.Error("the parts do not add up to the file")
	}
	d.refuses("read_file", form{"path": "long.txt", "part": 4}, "only 3 parts")
}

func TestRead(t *testing.T) {
	d := newDesk(t, tree{"docs/Plan.md": "\ufeffone\r\ntwo", "note.eml": "From: a@example.org\nSubject: Keys\n\nUnder the mat.\n", "x.bin": "\x00\x01\xff"})
	got, _ := d.call("read_file", form{"path": "./docs/Plan.md"})
	skilltest.Want(t, got, harness.Verified, `{"path":"docs/Plan.md","text":"one\ntwo"}`)
	d.do("create_spreadsheet", form{"filename": "out/sums.xlsx", "rows": [][]any{{"Item", "Count"}, {"figs", 12}}})
	for name, want := range map[string]string{"note.eml": "Under the mat.", "out/sums.xlsx": "figs"} {
		if got, _ := d.call("read_file", form{"path": name}); !strings.Contains(got.Answer, want) {
			t.Errorf("%s reads as %+v", name, got)
		}
	}
	d.refuses("read_file", form{"path": "plan.txt"}, "use one of these paths: docs/Plan.md")
	d.refuses("read_file", form{"path": "other.txt"}, "list_files")
	d.refuses("read_file", form{"path": "docs"}, "is a folder")
	d.refuses("read_file", form{"path": "x.bin"}, "is not text")
	d.refuses("list_files", form{"folder": "x.bin"}, "read_file")
	d.refuses("search_files", form{"query": "*"}, "list_files")
}

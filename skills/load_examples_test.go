package skills_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tandem/skills"
)

func TestExampleFiles(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the ticket example needs sh")
	}
	github, _ := serveSkill(t, func(w http.ResponseWriter, r *http.Request) {
		repo := strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, "/repos/"), "/releases/latest")
		fmt.Fprintf(w, `{"tag_name": "v1.2.3", "published_at": "2025-03-04T05:06:07Z", "html_url": "https://github.com/%s/releases/tag/v1.2.3"}`, repo)
	})
	files := map[string]string{}
	for _, name := range []string{"barcode.yaml", "shipping.yaml", "latest-release.yaml", "ticket.yaml", "ticket.sh"} {
		content, err := os.ReadFile(filepath.Join("..", "examples", "skills", name))
		if err != nil {
			t.Fatal(err)
		}
		files[name] = strings.ReplaceAll(string(content), "https://api.github.com", github)
	}
	dir := skillFolder(t, files)
	loaded, err := skills.LoadDir(dir)
	if err != nil || len(loaded) != 4 {
		t.Fatalf("loaded %d skills: %v", len(loaded), err)
	}

	lastAnswers := map[string]string{
		"barcode":        "The barcode is 5901234123457.",
		"shipping":       "It costs 62.25 euros.",
		"latest-release": "The latest release of prometheus/node_exporter is v1.2.3, of 2025-03-04.",
		"ticket":         "Opened ticket 3 (low): a flickering hall light",
	}
	for _, skill := range loaded {
		var out skills.Outcome
		for _, example := range skill.Examples {
			out = mustCall(t, skill, string(example.Args))
			if !workCovered(out) || example.Value != nil && string(out.Value) != string(example.Value) {
				t.Errorf("%q gave %s with %+v", example.Task, out.Value, out.Evidence)
			}
		}
		if out.Answer != lastAnswers[skill.Name] {
			t.Errorf("%s answered %q", skill.Name, out.Answer)
		}
	}
	stored, err := os.ReadFile(filepath.Join(dir, "tickets", "2.json"))
	if string(stored) != `{"title":"the printer on floor 2 jams","priority":"normal"}`+"\n" {
		t.Errorf("ticket 2 = %s (%v)", stored, err)
	}
}

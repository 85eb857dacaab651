package notes_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/fakemodel"
	vaults "tandem/internal/notes"
	"tandem/internal/skilltest"
	"tandem/skills"
	"tandem/skills/notes"
)

const (
	question = "According to my notes, when was the boiler serviced?"
	house    = "# House\n\n## Heating\n\nIt is gas.\n\nThe boiler was serviced on 3 March 2024.\n"
)

type rig struct {
	*skilltest.Rig
	t       *testing.T
	vault   *vaults.Vault
	top     string
	reading func() // called when a model reads a passage
}

// start has both models copy the first of the answers that a passage holds.
func start(t *testing.T, answers []string, files ...string) *rig {
	r := &rig{t: t, top: t.TempDir(), reading: func() {}}
	r.write(files...)
	r.vault = vaults.New(vaults.Config{Dir: t.TempDir(), Patience: time.Hour, Folders: []vaults.Folder{{Path: r.top, Exclude: []string{"Private.md"}}}})
	t.Cleanup(r.vault.Close)
	script := func(c fakemodel.Call) string {
		if !strings.Contains(c.Last(), "<text>") {
			return "I cannot say."
		}
		r.reading()
		if i := slices.IndexFunc(answers, func(answer string) bool { return strings.Contains(c.Last(), answer) }); i >= 0 {
			return fmt.Sprintf(`{"answer":%q}`, answers[i])
		}
		return `{"answer":null}`
	}
	r.Rig = skilltest.Setup{Skills: []skills.Skill{notes.Skill(r.vault)}, Worker: script, Planner: script}.Start(t)
	return r
}

func (r *rig) write(files ...string) {
	for file := range slices.Chunk(files, 2) {
		if err := os.WriteFile(filepath.Join(r.top, file[0]), []byte(file[1]), 0o600); err != nil {
			r.t.Error(err)
		}
	}
}

func (r *rig) ask(input string) harness.Result { return r.Ask(harness.Task{Input: input}) }

var dates = []string{"3 March 2024", "9 April 2025"}

func TestAnAnswerCitesPathAndHeading(t *testing.T) {
	r := start(t, dates, "House.md", house)
	for _, input := range []string{question, "When was the boiler serviced, according to my notes?", "Check my vault: when was the boiler serviced", "When was the boiler serviced?"} {
		got := r.ask(input)
		skilltest.Want(t, got, harness.Verified, `"3 March 2024"`)
		if len(got.Sources) != 1 || got.Sources[0].Name != "House.md" || got.Sources[0].Place != "House > Heating, line 7" || got.Route.Skill != "notes" {
			t.Errorf("%q: route %v, sources %+v", input, got.Route, got.Sources)
		}
	}
	r.write("House.md", strings.Replace(house, dates[0], dates[1], 1), "Passport.pdf", "%PDF-1.4\x00\x01")
	skilltest.Want(t, r.ask(question), harness.Verified, `"9 April 2025"`)
}

func TestWhatIsNotVerified(t *testing.T) {
	for name, spoil := range map[string]func(r *rig){
		"notes that disagree": func(r *rig) { r.write("Diary.md", "The boiler was serviced on 9 April 2025.") },
		"both models take another thing's date": func(r *rig) {
			r.write("House.md", "The boiler is in the loft.\n\n# Car\n\nThe car was serviced on 3 March 2024.")
		},
		"struck out":    func(r *rig) { r.write("House.md", "~~The boiler was serviced on 3 March 2024.~~") },
		"commented out": func(r *rig) { r.write("House.md", "%%\n\n"+house+"\n%%") },
		"taken back in the next passage": func(r *rig) {
			r.write("House.md", strings.Repeat("Slates cover the roof. ", 41)+"\n\nThe boiler was serviced on 3 March 2024.\n\nCorrection: that was the car.")
		},
		"taken back under another heading":        func(r *rig) { r.write("House.md", house+"\n## Later\n\nCorrection: 3 March 2024 was the wrong date.") },
		"a file of that name that cannot be read": func(r *rig) { r.write("Boiler.pdf", "%PDF-1.4\x00\x01") },
		"an edit while the models read": func(r *rig) {
			r.reading = func() { r.write("House.md", strings.Replace(house, dates[0], dates[1], 1)) }
		},
		"an edit that keeps the quote": func(r *rig) {
			r.reading = func() { r.write("House.md", house+"Correction: that was the car.") }
		},
		"a deletion while the models read": func(r *rig) { r.reading = func() { _ = os.Remove(filepath.Join(r.top, "House.md")) } },
		"a folder that is missing": func(r *rig) {
			r.vault.SetFolders([]vaults.Folder{{Path: r.top}, {Path: filepath.Join(r.top, "drive")}})
		},
	} {
		r := start(t, dates, "House.md", house)
		spoil(r)
		if got := r.ask(question); got.Verdict == harness.Verified {
			t.Errorf("%s: %s is verified", name, got.Value)
		}
	}
}

func TestNotFoundIsAnAnswerOnlyIfTheNotesWereAskedFor(t *testing.T) {
	r := start(t, dates, "House.md", house)
	skilltest.Want(t, r.ask("In my notes, who painted the fence?"), harness.Unverified, "null")
	for _, input := range []string{"Who painted the fence?", "Write a poem on how the boiler was serviced", "Can you save in my notes when the boiler was serviced?"} {
		if got := r.ask(input); got.Route.Skill != "" || got.Answer != "I cannot say." {
			t.Errorf("%q: %+v", input, got)
		}
	}
	if calls := r.Chats("worker"); len(calls) > 0 {
		t.Errorf("the worker read %q", calls[0].Last())
	}
	r.vault.SetFolders([]vaults.Folder{{Path: filepath.Join(r.top, "drive")}})
	if got := r.ask(question); got.Status != harness.Failed || !strings.Contains(got.Error.Message, "drive cannot be opened") {
		t.Errorf("with no folder: %+v", got)
	}
	if got := r.ask("Who painted the fence?"); got.Status != harness.Done || !strings.Contains(strings.Join(got.Notices, ""), "drive cannot be opened") {
		t.Errorf("with no folder, in passing: %+v", got)
	}
}

func TestATaskTooLongForTheNotesSaysSo(t *testing.T) {
	r := start(t, nil, "House.md", house)
	for size, searched := range map[int]bool{1000: true, 1001: false} {
		got := r.ask("Search my notes for" + strings.Repeat(" ", size-25) + "boiler")
		if told := strings.Contains(strings.Join(got.Notices, ""), "over 1000 bytes"); told == searched || (got.Route.Skill == "notes") != searched {
			t.Errorf("%d bytes: %+v", size, got)
		}
	}
}

func TestATaskThatOnlySpeaksOfTheNotes(t *testing.T) {
	r := start(t, nil, "House.md", house)
	if got := r.ask("Summarise my notes on the boiler."); !strings.Contains(strings.Join(got.Notices, ""), "no note was read") {
		t.Errorf("the planner answered with no warning: %+v", got)
	}
	r.Ask(harness.Task{Input: "Find the boiler's last service in my notes and mail it to Ann.", Mode: harness.Raw})
	if calls := r.Chats("planner"); !strings.Contains(string(calls[len(calls)-1].Schema), `"notes"`) {
		t.Errorf("the loop was not offered the notes: %s", calls[len(calls)-1].Body)
	}
}

func TestASearchNeedsNoModel(t *testing.T) {
	r := start(t, nil, "House.md", house)
	for _, input := range []string{"Search my notes for boiler", "What do my notes say about the boiler?", "please find boiler in my vault."} {
		if got := r.ask(input); got.Verdict != harness.Unverified || !strings.HasPrefix(got.Answer, "House.md (House > Heating, line 5): ") {
			t.Errorf("%q: %+v", input, got)
		}
	}
	if len(r.Chats("worker"))+len(r.Chats("planner")) > 0 {
		t.Error("a model was called")
	}
}

func TestACallChecksAQuote(t *testing.T) {
	r := start(t, nil, "House.md", house, "Private.md", house)
	for _, c := range []struct{ note, quote, want string }{
		{"House.md", "serviced on 3 March 2024", "verified"},
		{"House.md", "replaced on 3 March 2024", "rejected"},
		{"Private.md", "serviced on 3 March 2024", "no such note"},
		{"House.md", "", "together"},
	} {
		form := fmt.Sprintf(`{"question":"When?","answer":"3 March 2024","note":%q,"quote":%q}`, c.note, c.quote)
		got := r.Call(t.Context(), "notes", json.RawMessage(form), harness.Options{})
		if string(got.Verdict) != c.want && (got.Error == nil || !strings.Contains(got.Error.Message, c.want)) {
			t.Errorf("%s: %+v", form, got)
		}
	}
}

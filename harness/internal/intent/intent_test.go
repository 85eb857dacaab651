package intent_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tandem/harness/internal/intent"
	"tandem/internal/schema"
	"tandem/skills"
	"tandem/skills/files"
	"tandem/skills/office"
)

func tools(t testing.TB) (all []*intent.Tool) {
	desk, err := office.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	folder, err := files.Open(files.Config{Root: t.TempDir(), Backups: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	for _, world := range []skills.World{desk, folder} {
		t.Cleanup(world.Close)
		for _, skill := range world.Skills {
			form, err := schema.Compile(skill.Schema)
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, intent.NewTool(skill, form, true))
		}
	}
	return all
}

func read(text string, tools []*intent.Tool) *intent.Task {
	return intent.Read(intent.Request{Text: text, Memories: []string{text}, Now: time.Date(2026, 3, 9, 9, 0, 0, 0, time.UTC)}, tools)
}

func TestClauses(t *testing.T) {
	all := tools(t)
	for _, clauses := range [][]string{
		{"Find a gap on Friday", "book it as Run"},
		{"Tell Ann to read the plan and cancel the trip"},
		{"Remind me to call Bo on Friday at 9am", "message Ann that I am late"},
		{`Message Ann "stop and delete it"`},
		{"Make a sheet a.xlsx: pens 4, ink 7 and add a total"},
	} {
		var got []string
		for _, c := range read(strings.Join(clauses, " and "), all).Clauses {
			got = append(got, c.Text)
		}
		if !slices.Equal(got, clauses) {
			t.Errorf("got %q, want %q", got, clauses)
		}
	}
}

// wantNoWriteFromAQuestion also takes every likely tool through drafting, which must not panic.
func wantNoWriteFromAQuestion(t interface{ Errorf(string, ...any) }, text string, all []*intent.Tool) {
	for _, c := range read(text, all).Clauses {
		for _, m := range c.Rank() {
			tool := m.Tool
			c.Lookup(tool, nil)
			if drafts := c.Drafts(tool, nil); len(drafts) == 0 || c.Calls(tool) && (c.Question || c.Forbids) {
				t.Errorf("%q: %d drafts of %s", text, len(drafts), tool.Name)
			}
		}
	}
}

func TestAnyWordsCanBeRead(t *testing.T) {
	all := tools(t)
	words := strings.Fields(`book tell remind me move cancel save make don't what and then , . : ; " ' to from as with for in the it that saying ` +
		`Ann Room a.txt *.log old/ a@b.co Friday 3pm 2-3pm hour free folder slides titled columns 7 é ( )`)
	rapid.Check(t, func(t *rapid.T) {
		wantNoWriteFromAQuestion(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 12).Draw(t, "words"), " "), all)
	})
}

func BenchmarkLongestTask(b *testing.B) {
	all, text := tools(b), "Make a sheet a.xlsx"+strings.Repeat(" and add Ann on Friday", 370)
	for b.Loop() {
		read(text, all)
	}
}

func FuzzRead(f *testing.F) {
	all := tools(f)
	f.Add(`Move "a b.txt" to old/, then tell Ann: it's done`)
	f.Add("Book Gym from 2-3pm on Friday in Room 4 with Ann and Bo")
	f.Fuzz(func(t *testing.T, text string) { wantNoWriteFromAQuestion(t, text, all) })
}

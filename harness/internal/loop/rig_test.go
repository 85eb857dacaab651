package loop_test

import (
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/skilltest"
	"tandem/pool"
	"tandem/skills"
	"tandem/skills/files"
	"tandem/skills/office"
)

var (
	small = harness.AgentConfig{Profiles: []harness.Profile{{Rounds: -1}}}
	large = harness.AgentConfig{Profiles: []harness.Profile{{Plan: true, Rounds: -1}}}
)

// A desk is an office and a folder, with a harness over them.
type desk struct {
	*skilltest.Rig
	t            *testing.T
	office, root string
	backups      string
	tamper       func(*skills.World)
	journal      *journal
	decision     harness.Decision
	asked        []harness.Approval
}

func newDesk(t *testing.T, config harness.Config, planner skilltest.Script, extra ...skills.Skill) *desk {
	d := &desk{t: t, office: newOffice(t), root: t.TempDir(), backups: t.TempDir(), decision: harness.Denied}
	config.Worlds = d
	d.Rig = skilltest.Setup{Planner: planner, Config: config, Skills: extra}.Start(t)
	return d
}

// freshOffice has the files of an unused office, since copying them costs far less than making its workbook.
var freshOffice fstest.MapFS

func newOffice(t *testing.T) string {
	dir := t.TempDir()
	if freshOffice != nil {
		if err := os.CopyFS(dir, freshOffice); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	if err := office.Reset(dir); err != nil {
		t.Fatal(err)
	}
	found := fstest.MapFS{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[name] = &fstest.MapFile{}
			found[name].Data, err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	freshOffice = found
	return dir
}

func (d *desk) Has(skill string) bool {
	return slices.Contains(append(office.Names(), files.Names()...), skill)
}

func (d *desk) Open(_ context.Context, t harness.Task) (world skills.World, err error) {
	if t.Root != "" {
		world, err = files.Open(files.Config{Root: t.Root, Backups: d.backups})
	} else {
		world, err = office.Open(d.office)
	}
	if d.tamper != nil {
		d.tamper(&world)
	}
	return world, err
}

func (d *desk) Decide(_ context.Context, a harness.Approval) (harness.Decision, error) {
	d.asked = append(d.asked, a)
	return d.decision, nil
}

func inOffice(input string) harness.Task { return harness.Task{Input: input, World: "office"} }

func (d *desk) inFolder(input string) harness.Task { return harness.Task{Input: input, Root: d.root} }

func (d *desk) run(task harness.Task) harness.Result {
	d.Trace, d.journal = nil, &journal{}
	return d.resume(d.t.Context(), task)
}

func (d *desk) resume(ctx context.Context, task harness.Task) harness.Result {
	return d.Run(ctx, task, harness.Options{Journal: d.journal, Approver: d, Trace: func(e harness.Event) { d.Trace = append(d.Trace, e) }})
}

func (d *desk) fired(guard string) (n int) {
	for _, e := range d.Trace {
		if e.Kind == harness.EventGuard && e.Reason == guard {
			n++
		}
	}
	return n
}

func (d *desk) put(namesAndTexts ...string) {
	for pair := range slices.Chunk(namesAndTexts, 2) {
		name := filepath.Join(d.root, pair[0])
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			d.t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(pair[1]), 0o600); err != nil {
			d.t.Fatal(err)
		}
	}
}

func (d *desk) exists(name string) bool {
	_, err := os.Stat(filepath.Join(d.root, name))
	return err == nil
}

type journal struct{ lines []json.RawMessage }

func (j *journal) Append(_ context.Context, line json.RawMessage) error {
	j.lines = append(j.lines, line)
	return nil
}

func (j *journal) Entries(context.Context) ([]json.RawMessage, error) { return j.lines, nil }

// changes lists what a run changed, with single quotes for double.
func changes(r harness.Result) string {
	var all []string
	for _, step := range r.Steps {
		if step.Changed {
			all = append(all, step.Skill+strings.ReplaceAll(string(step.Args), `"`, `'`))
		}
	}
	return strings.Join(all, " ")
}

func want(t *testing.T, got harness.Result, verdict harness.Verdict, changed string) {
	t.Helper()
	if got.Verdict != verdict || changes(got) != changed {
		t.Errorf("got %s %s (%s %v)\nwant %s %s", got.Verdict, changes(got), got.Reason, got.Error, verdict, changed)
	}
}

// scripted gives the plan whenever it is asked for one, and else each reply in turn, the last for ever.
func scripted(plan string, replies ...string) skilltest.Script {
	return func(c fakemodel.Call) string {
		if strings.Contains(string(c.Schema), `"plan"`) {
			return `{"plan":[` + plan + `]}`
		}
		reply := replies[0]
		if len(replies) > 1 {
			replies = replies[1:]
		}
		return reply
	}
}

// shortenTexts leaves a reminder too little room for what code would put in it.
func shortenTexts(w *skills.World) {
	for i, skill := range w.Skills {
		if skill.Name == "set_reminder" {
			w.Skills[i].Schema = json.RawMessage(strings.ReplaceAll(string(skill.Schema), `"minLength":1`, `"maxLength":20`))
		}
	}
}

// baseConfig is for a test that needs more of a planner than a script gives.
func baseConfig(t *testing.T, model string, reply func(fakemodel.Call) fakemodel.Reply) harness.Config {
	server := fakemodel.New(fakemodel.Config{Kind: "ollama", Models: []string{model}, Reply: reply})
	models, err := pool.New(pool.Config{
		Endpoints: []pool.Endpoint{{URL: "http://models", Kind: pool.Ollama, Planner: model}}, Transport: fakemodel.Network{"models": server},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(models.Close)
	registry, err := skills.NewRegistry()
	if err != nil {
		t.Fatal(err)
	}
	return harness.Config{Pool: models, Skills: registry}
}

func harnessOver(t *testing.T, model string, worlds harness.Worlds, reply func(fakemodel.Call) fakemodel.Reply) *harness.Harness {
	config := baseConfig(t, model, reply)
	config.Worlds = worlds
	h, err := harness.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

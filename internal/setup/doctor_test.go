package setup_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/internal/setup"
	"tandem/pool"
	"tandem/skills"
	"tandem/skills/builtin"
)

func builtinSkills() (*skills.Registry, error) { return skills.NewRegistry(builtin.All()...) }

func TestDoctorNamesEachProblemAndItsFix(t *testing.T) {
	type patient struct {
		*setup.Doctor
		ollama   fakeOllama
		endpoint *pool.Endpoint
	}
	nowhere := "http://" + freeAddress(t)
	for name, c := range map[string]struct {
		harm         func(p patient)
		want, detail string // the findings that are not ok, and a part of their text
	}{
		"healthy":       {func(patient) {}, "", ""},
		"endpoint down": {func(p patient) { p.endpoint.URL = nowhere }, "problem endpoint", "tandem setup"},
		"laptop asleep": {func(p patient) {
			p.Config.Endpoints = append(p.Config.Endpoints, pool.Endpoint{URL: nowhere, Kind: pool.GenieX, Worker: "npu", Optional: true})
		}, "warning endpoint", "is down"},
		"missing model": {func(p patient) { p.endpoint.Worker = "absent" }, "problem model", "does not have absent"},
		"no embedder":   {func(p patient) { p.endpoint.Embedder = "" }, "warning model", "Set embedder"},
		"one model under two names": {func(p patient) {
			p.ollama.add("big", object{"digest": "same"})
			p.ollama.add("little", object{"digest": "same"})
		}, "problem independence", "Set worker"},
		"too little memory": {func(p patient) { p.ollama.add("big", object{"size": 40 << 30}) }, "problem memory", "16 GiB"},
		"tight memory":      {func(p patient) { p.ollama.add("big", object{"size": 11 << 30}) }, "warning memory", "smaller"},
		"small window":      {func(p patient) { p.endpoint.Context = 512 }, "problem window", "512 tokens"},
		"wishful window":    {func(p patient) { p.endpoint.Context = 9000 }, "warning window", "Lower context to 8192"},
		"data is a file":    {func(p patient) { mustWrite(p.Config.Data, nil, 0o600) }, "problem data", "cannot write"},
		"damaged calibration": {func(p patient) {
			mustWrite(filepath.Join(p.Config.Data, "calibration.json"), []byte("{"), 0o600)
		}, "warning calibration", "is damaged"},
		"full disk": {func(p patient) {
			p.Machine.FreeDisk = func(string) (uint64, error) { return 199_000_000, nil }
		}, "problem data", "199 MB free"},
		"no database": {func(p patient) {
			p.Config.Database = "postgres://u:s3cret@" + strings.TrimPrefix(nowhere, "http://")
		}, "problem database", "Start PostgreSQL"},
		"broken skill": {func(p patient) {
			p.Skills = func() (*skills.Registry, error) { return nil, errors.New("a.yaml line 2") }
		}, "problem skills", "a.yaml line 2"},
		"no votes": {func(p patient) { p.NoExam = false }, "problem vote", "little has no vote in"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			fake := w.runOllama("big", "little", "embed")
			d := &setup.Doctor{Config: w.config(), Machine: w.machine, Skills: builtinSkills, NoExam: true}
			d.Machine.FreeDisk = func(string) (uint64, error) { return 200_000_000, nil } // the least that passes
			d.Config.Endpoints = []pool.Endpoint{{URL: w.url, Kind: pool.Ollama, Planner: "big", Worker: "little", Embedder: "embed"}}
			c.harm(patient{d, fake, &d.Config.Endpoints[0]})

			var got []string
			text := ""
			for _, f := range d.Diagnose(t.Context()) {
				if (f.Level == setup.OK) != (f.Fix == "") {
					t.Errorf("a fix belongs to every fault and nothing else: %+v", f)
				}
				if f.Level != setup.OK {
					got = append(got, fmt.Sprint(f.Level, " ", f.Check))
					text += f.Detail + " " + f.Fix + "\n"
				}
			}
			if strings.Join(slices.Compact(got), ", ") != c.want || !strings.Contains(text, c.detail) || strings.Contains(text, "s3cret") {
				t.Errorf("got %v:\n%swant %q with %q", got, text, c.want, c.detail)
			}
		})
	}
}

func TestExamineLoadsAndGradesEachReader(t *testing.T) {
	w := newWorld(t)
	w.runOllama("big", "little")
	c := w.config()
	c.Endpoints = []pool.Endpoint{{URL: w.url, Kind: pool.Ollama, Planner: "big", Worker: "little"}}
	registry, err := builtinSkills()
	if err != nil {
		t.Fatal(err)
	}
	var said strings.Builder
	grades, err := setup.Examine(t.Context(), c, registry, setup.Progress{Out: &said})
	if err != nil {
		t.Fatal(err)
	}
	contains(t, said.String(), "Loading big", "Loading little")
	graded := map[string]bool{}
	for _, g := range grades {
		graded[g.Model] = true
		if g.Passed {
			t.Errorf("a model that knows nothing passed: %+v", g)
		}
	}
	if !graded["big"] || !graded["little"] {
		t.Errorf("got %+v", grades)
	}
}

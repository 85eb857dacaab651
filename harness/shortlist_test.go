package harness_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"tandem/harness"
	"tandem/internal/skilltest"
	"tandem/skills"
)

// gauge returns a word of its own for each number.
func gauge(i int) string { return fmt.Sprintf("zo%c%cq", 'a'+i/26, 'a'+i%26) }

var gauges = sync.OnceValue(func() (all []skills.Skill) {
	read := skills.Define("gauge", "d", func(context.Context, struct{}) (int, error) { return 1, nil })
	for i := range 200 {
		read.Name, read.Description = gauge(i), "Read the gauge "+gauge(i)
		read.Examples = []skills.Example{{Task: "Show the gauge " + gauge(i), Args: []byte("{}")}}
		all = append(all, read)
	}
	return all
})

// embedApart returns an embedder under which texts with the word are unlike those without it.
func embedApart(word string) func(string) []float32 {
	return func(text string) []float32 {
		if strings.Contains(text, word) {
			return []float32{1, 0}
		}
		return []float32{0.05, 1}
	}
}

func TestThePromptDoesNotGrowWithTheRegistry(t *testing.T) {
	for name, c := range map[string]struct {
		embed func(string) []float32
		mode  harness.Mode
	}{
		"with an embedder":    {embed: embedApart(gauge(170))},
		"with none":           {},
		"in a baseline":       {embed: skilltest.EmbedWords, mode: harness.PlannerOnly},
		"with one that fails": {embed: func(string) []float32 { return nil }},
	} {
		s := callers(gauge(170), "{}")
		s.Skills, s.Embed = gauges(), c.embed
		r := s.Start(t)
		got := r.Ask(harness.Task{Input: "What does the gauge " + gauge(170) + " say at the moment?", Mode: c.mode})
		prompt := r.Chats("planner")[0].Messages[0].Content
		if shown := strings.Count(prompt, "Read the gauge"); got.Route.Skill != gauge(170) || shown > 8 {
			t.Errorf("%s: route %+v among %d skills, %v", name, got.Route, shown, got.Error)
		}
	}
}

func TestSkillsAreEmbeddedOnce(t *testing.T) {
	var embedded atomic.Int64
	s := callers("none", "{}")
	s.Skills, s.Config.Dir = gauges(), t.TempDir()
	s.Embed = func(text string) []float32 {
		embedded.Add(1)
		return skilltest.EmbedWords(text)
	}
	want := func(r *skilltest.Rig, tasks, skillTexts int, when string) {
		t.Helper()
		var running sync.WaitGroup
		for range tasks {
			running.Go(func() { r.Run(t.Context(), harness.Task{Input: "Show the gauge"}, harness.Options{}) })
		}
		running.Wait()
		if got := int(embedded.Swap(0)) - tasks; got != skillTexts {
			t.Errorf("%s: %d texts of skills were embedded, want %d", when, got, skillTexts)
		}
	}
	r := s.Start(t)
	want(r, 3, 400, "for the first tasks")
	more, err := skills.NewRegistry(append([]skills.Skill{shipping()}, gauges()...)...)
	if err != nil || r.SetSkills(more) != nil {
		t.Fatal(err)
	}
	want(r, 1, 2, "with one more skill")
	want(s.Start(t), 1, 0, "after a restart")
}

func TestOnlyEligibleSkillsAreShortlisted(t *testing.T) {
	s := callers("shipping", parcelForm)
	s.Embed = skilltest.EmbedWords
	for _, unsuited := range gauges()[:9] {
		unsuited.Description = parcel
		unsuited.For = func(skills.Task) (skills.Skill, skills.Suitability) { return unsuited, skills.Unsuited }
		s.Skills = append(s.Skills, unsuited)
	}
	if got := s.Start(t).Ask(harness.Task{Input: parcel}); got.Route != (harness.Route{Skill: "shipping", By: "embedder"}) {
		t.Errorf("route %+v", got.Route)
	}
}

func TestNoModelChoosesWhereNothingIsLikeTheTask(t *testing.T) {
	s := callers("none", "Words.")
	s.Embed = embedApart("parcel")
	for input, routed := range map[string]bool{"Who wrote Hamlet?": false, "Ida has 3 hens and buys 4. How many now?": true} {
		r := s.Start(t)
		if r.Ask(harness.Task{Input: input}); isRouting(r.Chats("planner")[0]) != routed {
			t.Errorf("%s: the planner's first call had the schema %s", input, r.Chats("planner")[0].Schema)
		}
	}
}

func TestATaskThatIsHandedBackIsRoutedOnceMore(t *testing.T) {
	fussy := gauges()[0]
	fussy.Description = parcel
	fussy.Reading.Read = func(context.Context, skills.Models) (skills.Proposal, error) {
		return skills.Proposal{}, skills.ErrNotForSkill
	}
	for effect, value := range map[skills.Effect]string{skills.Read: "17", skills.RevertibleWrite: ""} {
		s := callers("shipping", parcelForm)
		s.Skills[0].Effect = effect
		s.Skills, s.Embed = append(s.Skills, fussy), embedApart("40 cm")
		skilltest.Want(t, s.Start(t).Ask(harness.Task{Input: parcel}), harness.Unverified, value)
	}
}

func TestAnIntendedSkillNeedsNoModelToBeatAnUnlikeRival(t *testing.T) {
	meant := gauges()[0]
	meant.For = func(skills.Task) (skills.Skill, skills.Suitability) { return meant, skills.Intended }
	s := callers("shipping", "{}")
	s.Skills, s.Embed = append(s.Skills, meant), embedApart("parcel")
	if got := s.Start(t).Ask(harness.Task{Input: "Order 5512 is late."}); got.Route.Skill != meant.Name {
		t.Errorf("route %+v", got.Route)
	}
}

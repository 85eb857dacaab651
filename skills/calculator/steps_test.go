package calculator_test

import (
	"context"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/skilltest"
	"tandem/skills"
	"tandem/skills/calculator"
)

const crates = "A van brings 7 crates of 12 melons. 9 melons are bruised. How many are sound?"

// solver works in steps when it is asked for prose, and otherwise writes the expression.
func solver(working, expression string) skilltest.Script {
	return func(c fakemodel.Call) string {
		switch {
		case len(c.Schema) == 0:
			return working
		case strings.Contains(string(c.Schema), `"tool"`):
			return `{"tool":"calculator"}`
		}
		return `{"expression":"` + expression + `"}`
	}
}

func said(r harness.Result) string { return r.Reason + "\n" + strings.Join(r.Notices, "\n") }

func TestAWorkingIsFoldedIntoOneExpression(t *testing.T) {
	var working string
	planner := func(c fakemodel.Call) string { return solver(working, "7*12-9")(c) }
	rig := skilltest.Setup{Skills: []skills.Skill{calculator.Skill()}, Planner: planner}.Start(t)
	for _, c := range []struct{ name, working, expression, value, says string }{
		{"plain", "It brings 7*12=84 melons.\n84-9=75 are sound.\nThe answer is 75", "(7*12)-9", "75", "no second"},
		{"a slip", "7*12=74\n74-9=65\nThe answer is 65.", "(7*12)-9", "75", "took 7*12 to be 74"},
		{"units", "7 crates x 12 melons/crate = 84 melons\n84 melons - 9 bruised melons = 75\nAnswer: 75", "(7*12)-9", "75", ""},
		{"a chain", "Sound: 7*12-9 = 84-9 = 75. The answer is **75**", "7*12-9", "75", ""},
		{"two on a line", "It has 7*12=84. 84-9=75 are sound. The answer is 75", "(7*12)-9", "75", ""},
		{"money", "$1,200 × 7 = $8,400\nThe answer is $8,400", "1200*7", "8400", "1200, which is not a number of the task"},
		{"a rounded step", "7/9=0.78\n0.78*9=7.02\nThe answer is 7.02", "(7/9)*9", "7", ""},
		{"a percentage", "9/12=75%\nThe answer is 75%", "(9/12)*100", "75", ""},
		{"a share", "25% of 12 = 3\nThe answer is 3", "25%*12", "3", ""},
		{"a step too many", "7*12=84\n84-9=75\n75/7=10.7\nThe answer is 75", "(7*12)-9", "75", ""},
		{"a result that the task also has", "12-9=4\n4+3=7\n7*7=49\nThe answer is 49", "((12-9)+3)*7", "42", ""},
		{"algebra", "y + 9 + 3 = 84\nThe answer is 84", "84", "84", "its word alone"},
		{"reasoning", "<think>The answer is 1</think>7*12=84\nThe answer is 84", "7*12", "84", "9 to be irrelevant"},
		{"a variable", "y - 5 - 4 = 75\ny-6-3=75\nThe answer is 75", "75", "75", "its word alone"},
		{"bullets", "- 7*12=84\n- 84-9=75\nThe answer is 75", "(7*12)-9", "75", ""},
		{"a label", "Van 1 = 7*12 = 84\nThe answer is 84", "7*12", "84", ""},
		{"a chain that runs on", "7*12=84-9=75\nThe answer is 75", "(7*12)-9", "75", ""},
		{"a change of unit", "7*12=84 melons = 7 dozen\nThe answer is 7", "7", "7", "its word alone"},
		{"a mixed number", "1 1/2*12=18\nThe answer is 18", "18", "18", "its word alone"},
		{"whole things", "12/9=2 crates\n12/7=1 left\n2+1=3\nThe answer is 3", "(ceil(12/9))+(floor(12/7))", "3", ""},
		{"second thoughts", "7*12=84\nThe answer is 84, less 9: 84-9=75\nThe answer is 75", "(7*12)-9", "75", ""},
		{"a calculation as the answer", "7*12=84\nThe answer is 84 - 9 = 75", "(7*12)-9", "75", "no second"},
		{"a power", "7*2**3=56\nThe answer is **56**", "7*2^3", "56", ""},
		{"no end", strings.Repeat("7*12=84\n", 1000) + "The answer is 84", "7*12-9", "75", "only planner read"},
		{"no last line", "7*12=84 and 84-9=75, so 75 are sound.", "(7*12)-9", "75", ""},
		{"no answer", "7*12=84, but 9 are bruised.", "7*12-9", "75", "only planner read"},
	} {
		working = c.working
		got := rig.Ask(harness.Task{Input: crates, Skill: "calculator"})
		skilltest.Want(t, got, harness.Unverified, c.value)
		if len(got.Steps) != 1 || string(got.Steps[0].Args) != `{"expression":"`+c.expression+`"}` || !strings.Contains(said(got), c.says) {
			t.Errorf("%s: want %s and %q, got %+v and %q", c.name, c.expression, c.says, got.Steps, said(got))
		}
	}
}

func TestAWorkingIsVerifiedOnlyByAnotherModelsExpression(t *testing.T) {
	const sound, slipped = "7*12=84\n84-9=75\nThe answer is 75", "7*12=74\n74-9=65\nThe answer is 65"
	for _, c := range []struct {
		name, working, second string
		dunces, fast          bool
		verdict               harness.Verdict
		workerCalls           int
	}{
		{name: "the same function", working: sound, second: "12*7-9", verdict: harness.Verified, workerCalls: 1},
		{name: "another function", working: sound, second: "7*(12-9)", verdict: harness.Unverified, workerCalls: 1},
		{name: "the bare value", working: sound, second: "75", verdict: harness.Unverified, workerCalls: 1},
		{name: "an answer with no working", working: "The answer is 75", second: "75", verdict: harness.Unverified},
		{name: "a number from nowhere", working: "7*12=84\n84-4-5=75", second: "7*12-4-5", verdict: harness.Unverified},
		{name: "an answer with its unit", working: sound + " melons.", second: "7*12-9", verdict: harness.Verified, workerCalls: 1},
		{name: "no answer to give", working: "7*12-9=75\nThe answer cannot be known.", second: "7*12-9", verdict: harness.Unverified},
		{name: "a bound", working: "7*12-9=75\nThe answer is at most 75", second: "7*12-9", verdict: harness.Unverified},
		{name: "an answer that goes on", working: sound + "*2", second: "7*12-9", verdict: harness.Unverified},
		{name: "an answer with a scale", working: sound + " thousand", second: "7*12-9", verdict: harness.Unverified},
		{name: "an answer taken back", working: sound + "\nNo: 75-9=66 are left.", second: "7*12-9", verdict: harness.Unverified},
		{name: "a slip", working: slipped, second: "7*12-9", verdict: harness.Unverified},
		{name: "no votes", working: sound, second: "7*12-9", dunces: true, verdict: harness.Unverified},
		{name: "fast", working: sound, second: "7*12-9", fast: true, verdict: harness.Unverified},
	} {
		t.Run(c.name, func(t *testing.T) {
			rig := skilltest.Setup{
				Skills: []skills.Skill{calculator.Skill()}, Planner: solver(c.working, "1"), Worker: solver("", c.second), Dunces: c.dunces,
			}.Start(t)
			skilltest.Want(t, rig.Ask(harness.Task{Input: crates, Skill: "calculator", Fast: c.fast}), c.verdict, "75")
			if calls := len(rig.Chats("worker")); calls != c.workerCalls {
				t.Errorf("the worker was asked %d times, want %d", calls, c.workerCalls)
			}
		})
	}
}

func TestAShortStoryIsWorkedOutOnlyIfNoWorkerCanTakeIt(t *testing.T) {
	for dunces, workerCalls := range map[bool]int{false: 1, true: 0} {
		planner := solver("7*12=84\nThe answer is 84", "7+12")
		rig := skilltest.Setup{Skills: []skills.Skill{calculator.Skill()}, Planner: planner, Worker: solver("", "7*12"), Dunces: dunces}.Start(t)
		got := rig.Ask(harness.Task{Input: "A van brings 7 crates of 12 melons. How many melons is that?", Skill: "calculator", Fast: true})
		skilltest.Want(t, got, harness.Unverified, "84")
		if worker, planner := len(rig.Chats("worker")), len(rig.Chats("planner")); worker != workerCalls || worker+planner != 1 {
			t.Errorf("dunces %v: the worker was asked %d times and the planner %d", dunces, worker, planner)
		}
	}
}

func TestAStoryIsRoutedWithoutAModelUnlessASkillRivalsIt(t *testing.T) {
	freight := skills.Define("freight", "The freight on crates.", func(context.Context, struct{ Crates int }) (int, error) { return 1, nil })
	embed := func(text string) []float32 {
		switch {
		case strings.Contains(text, "freight"):
			return []float32{1, 0, 0}
		case strings.Contains(text, "melons"):
			return []float32{0.3, 1, 0.4}
		case strings.Contains(text, "war"):
			return []float32{0.1, 1, 0.2}
		case strings.Contains(text, "ship"):
			return []float32{1, 1.5, 0.9}
		}
		return []float32{0, 0, 1}
	}
	rig := skilltest.Setup{
		Skills: []skills.Skill{calculator.Skill(), freight}, Planner: solver("7*12=84\nThe answer is 84", "7*12"), Embed: embed,
	}.Start(t)
	for task, by := range map[string]string{
		crates: "embedder",
		"We ship 7 crates of 12 kg. How much does that cost?":                   "planner",
		"A van brings 7 crates of 12 melons. Write a note to thank the driver.": "planner",
		"World war 2 ended in 1945. How many people died in it?":                "planner",
		"We picked 12 melons on 3 March. How many days ago was that?":           "planner",
	} {
		if got := rig.Ask(harness.Task{Input: task}).Route; got.By != by {
			t.Errorf("%q was routed by %+v, want the %s", task, got, by)
		}
	}
}

package code_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/jsonobj"
	"tandem/internal/skilltest"
	"tandem/skills"
	"tandem/skills/code"
)

const (
	yearTask = "What is the first year after 1987 with no repeated digit?"
	bySet    = "let y=n1+1;while(new Set(String(y)).size<String(y).length)y++;return y"
	byRegexp = `for(let y=1987+1;;y++)if(!/(.).*\1/.test(y))return y`
)

// writes returns a model that writes these programs in turn, and then the last one again.
func writes(programs ...string) skilltest.Script {
	return func(fakemodel.Call) string {
		reply := jsonobj.Encode(map[string]string{"program": programs[0]})
		if len(programs) > 1 {
			programs = programs[1:]
		}
		return string(reply)
	}
}

func ask(t *testing.T, setup skilltest.Setup, task harness.Task) (*skilltest.Rig, harness.Result) {
	t.Helper()
	setup.Skills, task.Skill = []skills.Skill{code.Skill()}, "code"
	rig := setup.Start(t)
	return rig, rig.Ask(task)
}

func TestExamplesRun(t *testing.T) {
	t.Parallel()
	skill := code.Skill()
	for _, example := range skill.Examples {
		out, err := skill.Execute(t.Context(), example.Args)
		if err != nil || string(out.Value) != string(example.Value) || len(out.Gaps) > 0 || len(out.Checks) == 0 {
			t.Errorf("%s gave %s, %v, %v", example.Task, out.Value, out.Evidence, err)
		}
		if _, suits := skill.For(skills.Task{Input: example.Task}); suits != skills.Possible {
			t.Errorf("%q is not offered to the skill", example.Task)
		}
	}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct{ name, task, first, second, value, gap string }{
		{"two methods", yearTask, bySet, byRegexp, "2013", ""},
		{"an unquoted word", "How many r's are in raspberry?", "'raspberry'.split('r').length-1", `"raspberry".match(/r/g).length`, "3", ""},
		{"a list", "Count the distinct numbers in 4, 15, 4, 8 and 15.", "new Set(list1).size", "list1.filter((x,i)=>list1.indexOf(x)==i).length", "3", ""},
		{"disagreement", yearTask, bySet, "return n1+1", "2013", "gives 1988"},
		{"second fails", yearTask, bySet, "return y", "2013", "ReferenceError"},
		{"agreement by luck", yearTask, bySet, strings.Replace(bySet, "n1+1", "n1+2", 1), "2013", "only by chance"},
		{"both state it", yearTask, "for(;;)return n1&&2012", "", "2012", "states the answer"},
		{"both dress it up", yearTask, "Math.abs(n1+25)", "", "2012", "brings in 25"},
		{"both add it up", yearTask, "return n1+5*5", "", "2012", "one line of arithmetic"},
		{"both ignore the task", yearTask, "Math.abs(n1*0+2*1000)", "", "2000", "stays the same"},
		{"both skip a number", "Count the multiples of 7 below 50.", "[...Array(n2).keys()].length", "", "50", "use the task's 7"},
		{"both recall a fact", "Which letter is the commonest in English?", "'x'.toUpperCase()", "", `"X"`, "no number or text"},
		{"both miscopy", "Count the letters in raspberries.", "'raspberrie'.length", "", "10", "no number or text"},
		{"both lose digits", "What is the last digit of 3 to the power of 40?", "Math.pow(n1,n2)%10", "", "8", "2^53"},
		{"both mind the case", `How many "a" are in "Alabama"?`, "s2.split(s1).length-1", "", "3", "capitals"},
		{"both split an emoji", `Count the characters in "hi😀".`, "s1.length", "", "4", "emoji"},
		{"both choose the ends", "Count the integers between 20 and 30.", "Math.abs(n2-n1+1)", "", "11", "may or may not include"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if c.second == "" {
				c.second = c.first
			}
			_, got := ask(t, skilltest.Setup{Planner: writes(c.first), Worker: writes(c.second)}, harness.Task{Input: c.task})
			verdict := harness.Unverified
			if c.gap == "" {
				verdict = harness.Verified
			}
			skilltest.Want(t, got, verdict, c.value)
			if said := fmt.Sprint(got.Reason, got.Notices); !strings.Contains(said, c.gap) {
				t.Errorf("%s does not say %q", said, c.gap)
			}
		})
	}
}

func TestCoderWritesAndPlannerConfirms(t *testing.T) {
	t.Parallel()
	rig, got := ask(t, skilltest.Setup{Coder: writes(bySet), Planner: writes(byRegexp), Worker: writes("0")}, harness.Task{Input: yearTask})
	skilltest.Want(t, got, harness.Verified, "2013")
	if got.Steps[0].Model != "coder" || len(rig.Chats("worker")) > 0 || strings.Contains(fmt.Sprint(rig.Chats("planner")), bySet) {
		t.Errorf("steps = %+v, and the planner was asked %v", got.Steps, rig.Chats("planner"))
	}
}

func TestErrorGoesBackOnce(t *testing.T) {
	t.Parallel()
	rig, got := ask(t, skilltest.Setup{Planner: writes("unique(n1)", bySet), Worker: writes(byRegexp)}, harness.Task{Input: yearTask})
	skilltest.Want(t, got, harness.Unverified, "2013")
	if calls := rig.Chats("planner"); len(calls) != 2 || !strings.Contains(fmt.Sprint(calls[1]), "'unique' is not defined") || len(rig.Chats("worker")) > 0 {
		t.Errorf("the planner was asked %v, and the worker %v", calls, rig.Chats("worker"))
	}
	rig, got = ask(t, skilltest.Setup{Planner: writes("unique(n1)", "(", bySet)}, harness.Task{Input: yearTask})
	if got.Verdict != harness.Rejected || len(rig.Chats("planner")) != 2 {
		t.Errorf("after %d calls, the result is %+v", len(rig.Chats("planner")), got)
	}
}

func TestStrayBraceIsDropped(t *testing.T) {
	t.Parallel()
	rig, got := ask(t, skilltest.Setup{Planner: writes(bySet + "}"), Worker: writes(byRegexp)}, harness.Task{Input: yearTask})
	skilltest.Want(t, got, harness.Unverified, "2013")
	if calls := rig.Chats("planner"); len(calls) != 1 {
		t.Errorf("the planner was asked %v", calls)
	}
	_, got = ask(t, skilltest.Setup{Planner: writes(bySet), Worker: writes(byRegexp + "}")}, harness.Task{Input: yearTask})
	skilltest.Want(t, got, harness.Unverified, "2013")
}

func TestNoSecondProgramThatCouldNotVerify(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		setup skilltest.Setup
		fast  bool
	}{
		"fast":      {skilltest.Setup{Planner: writes(bySet), Worker: writes(bySet)}, true},
		"no vote":   {skilltest.Setup{Planner: writes(bySet), Worker: writes(bySet), Dunces: true}, false},
		"one model": {skilltest.Setup{Planner: writes(bySet)}, false},
	} {
		rig, got := ask(t, c.setup, harness.Task{Input: yearTask, Fast: c.fast})
		skilltest.Want(t, got, harness.Unverified, "2013")
		if calls := len(rig.Chats("planner")) + len(rig.Chats("worker")); calls != 1 {
			t.Errorf("%s: %d programs were written", name, calls)
		}
	}
}

func TestStoriesAndFactsAreNotOffered(t *testing.T) {
	for _, task := range []string{
		"Noor had 31 marbles and lost 9. How many are left?",
		"A printer does 12 pages a minute. What is the number of pages after 7 minutes?",
		"Which is the smallest country in Africa?",
		"Who won the World Cup in 1998?",
	} {
		if _, suits := code.Skill().For(skills.Task{Input: task}); suits != skills.Unsuited {
			t.Errorf("%q is offered to the skill", task)
		}
	}
}

func TestCallNamesTheFaultyLine(t *testing.T) {
	_, err := code.Skill().Execute(t.Context(), json.RawMessage(`{"program":"let a=1\nreturn a.b.c"}`))
	if err == nil || !strings.Contains(err.Error(), "line 2: TypeError") {
		t.Errorf("error = %v", err)
	}
}

package harness_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/skilltest"
	"tandem/skills"
)

var (
	ferry = harness.Offer{Name: "ferry.book", Description: "Book a ferry crossing.", Schema: json.RawMessage(`{"type":"object","properties":{
		"origin":{"type":"string","description":"the port to sail from"},"destination":{"type":"string"},
		"adults":{"type":"integer","maximum":9},"cabin":{"type":"boolean","description":"whether to sleep on board"},
		"deck":{"anyOf":[{"enum":["upper","lower"]},{"type":"null"}],"default":null},"operator":{"type":"string"}},
		"required":["origin","destination"]}`)}
	bread = harness.Offer{Name: "bread_order", Description: "Order loaves of bread."}
)

// calling returns a rig whose models both choose the tool and fill the form.
func calling(t *testing.T, tool, form string) *skilltest.Rig {
	return callers(tool, form).Start(t)
}

func callers(tool, form string) skilltest.Setup {
	script := func(c fakemodel.Call) string {
		if isRouting(c) {
			return `{"tool":"` + tool + `"}`
		}
		return form
	}
	return skilltest.Setup{Skills: []skills.Skill{shipping()}, Worker: script, Planner: script}
}

func offering(input string, offers ...harness.Offer) harness.Task {
	return harness.Task{Input: input, Skills: offers}
}

// ferryForm is a model's reply, which has every field.
func ferryForm(changes ...string) string {
	return strings.NewReplacer(changes...).Replace(`{"origin":"Oban","destination":"Tiree","adults":null,"cabin":null,"deck":null,"operator":null}`)
}

const crossing = "Book a ferry from Oban to Tiree"

func TestTheCallIsReturnedAndReplays(t *testing.T) {
	s := callers("ferry.book", ferryForm(`"adults":null`, `"adults":2`))
	s.Embed = skilltest.EmbedWords
	r, task := s.Start(t), offering(crossing+" for 2 adults.", bread, ferry)
	const args = `{"origin":"Oban","destination":"Tiree","adults":2}`
	got := r.Ask(task)
	skilltest.Want(t, got, harness.Verified, `{"skill":"ferry.book","args":`+args+`}`)
	if got.Route != (harness.Route{Skill: "ferry.book", By: "embedder"}) || string(got.Steps[0].Args) != args || got.Steps[0].Result != nil {
		t.Errorf("route %+v, steps %+v", got.Route, got.Steps)
	}
	skilltest.Want(t, r.Replay(t.Context(), task, r.Trace, harness.Options{}), harness.Verified, string(got.Value))
}

func TestWhatTheTaskDoesNotStateIsLeftOutOfACall(t *testing.T) {
	for invented, verdict := range map[string]harness.Verdict{
		`"operator":"Blue Line"`: harness.Verified,
		`"operator":"Oban"`:      harness.Verified,
		`"operator":"ferry"`:     harness.Verified,
		`"cabin":false`:          harness.Verified,
		`"cabin":true`:           harness.Unverified, // some word may have meant it
		`"deck":"upper"`:         harness.Unverified,
	} {
		key, _, _ := strings.Cut(invented, ":")
		got := calling(t, "ferry.book", ferryForm(key+":null", invented)).Ask(offering(crossing, ferry))
		skilltest.Want(t, got, verdict, `{"skill":"ferry.book","args":{"origin":"Oban","destination":"Tiree"}}`)
	}
}

func TestCallsThatBothModelsGetWrongAreNotVerified(t *testing.T) {
	for name, c := range map[string]struct{ task, form string }{
		"swapped ends":          {crossing, ferryForm("Oban", "Tiree", "Tiree", "Oban")},
		"half a name":           {crossing + " Ferry Port", ferryForm()},
		"more than the name":    {crossing + " tonight", ferryForm("Tiree", "Tiree tonight")},
		"a denial":              {"Do not book a ferry from Oban to Tiree", ferryForm()},
		"a question about it":   {"How do I book a ferry from Oban to Tiree?", ferryForm()},
		"the skill's own word":  {"Book a ferry to Tiree", ferryForm("Oban", "Book")},
		"named the other way":   {"Book a ferry, destination port Oban, origin port Tiree", ferryForm()},
		"another action":        {"Cancel the ferry from Oban to Tiree", ferryForm()},
		"a flag overlooked":     {crossing + " with cabins", ferryForm()},
		"a flag described":      {crossing + " to sleep on board", ferryForm(`"cabin":null`, `"cabin":false`)},
		"a flag denied":         {crossing + " without a cabin", ferryForm(`"cabin":null`, `"cabin":true`)},
		"a label overlooked":    {crossing + " on the upper deck", ferryForm()},
		"the other label":       {crossing + " on the upper deck", ferryForm(`"deck":null`, `"deck":"lower"`)},
		"a number overlooked":   {crossing + " for 2", ferryForm()},
		"a number of something": {crossing + " for 2 cars", ferryForm(`"adults":null`, `"adults":2`)},
		"a number out of range": {crossing + " for 12 adults", ferryForm(`"adults":null`, `"adults":12`)},
	} {
		got := calling(t, "ferry.book", c.form).Ask(offering(c.task, ferry))
		if got.Status != harness.Done || got.Verdict == harness.Verified || got.Route.Skill != "ferry.book" {
			t.Errorf("%s: %s %s %s, %v", name, got.Status, got.Verdict, got.Value, got.Error)
		}
	}
}

func TestShapesOfArguments(t *testing.T) {
	for _, c := range []struct {
		schema, task, said, want string
		verdict                  harness.Verdict
	}{
		{`{"type":"array","items":{"type":"integer"}}`, "Log 4 and 9 and 4", `[4,9,4,4]`, `[4,9,4]`, harness.Verified},
		{`{"type":"array","items":{"type":"integer"}}`, "Log [100,200]", `[100,200]`, `[100,200]`, harness.Verified},
		{`{"type":"array","items":{"type":"integer"}}`, "Log 100,200", `[100200]`, `[100200]`, harness.Unverified},
		{`{"type":"array","items":{"type":"string"}}`, "Log Ada and Bo", `["Ada","Cy","Bo"]`, `["Ada","Bo"]`, harness.Verified},
		{`{"type":"array","items":{"enum":["rain","snow","hail"]}}`, "Log snow and hail", `["snow","hail"]`, `["snow","hail"]`, harness.Verified},
		{`{"type":"array","items":{"enum":["rain","snow","hail"]}}`, "Log snow and hail", `["snow","rain","snow","hail"]`, `["snow","hail"]`, harness.Unverified},
		{`{"type":"array","items":{"enum":["rain","snow","hail"]}}`, "Log snow and hail", `["snow"]`, `["snow"]`, harness.Unverified},
		{`{"$ref":"#/$defs/pet"}`, "Log Rex, age 3", `{"name":"Rex","age":3,"breed":"pug"}`, `{"name":"Rex","age":3}`, harness.Verified},
		{`{"type":"array","items":{"$ref":"#/$defs/pet"}}`, "Log Rex", `[{"name":"Rex","age":null,"breed":null},{"name":"Tom","age":null,"breed":null}]`, `[{"name":"Rex"}]`, harness.Verified},
		{`{"type":"object"}`, "Log Rex", `{"dog":"Rex","cat":"Tom"}`, `{"dog":"Rex"}`, harness.Unverified},
		{`{"type":"number","description":"as a decimal"}`, "Log 7%", `0.07`, `0.07`, harness.Unverified},
		{`{"type":"string","format":"date"}`, "Log 9 May 2031", `"2031-05-09"`, `"2031-05-09"`, harness.Unverified},
		{`{"type":"string","format":"date"}`, "Log 9 May 2031", `"9 May 2031"`, `"9 May 2031"`, harness.Rejected},
		{`{"type":"string","description":"an airport code"}`, "Log Heathrow", `"Heathrow"`, `"Heathrow"`, harness.Unverified},
		{`{"type":"string","description":"an airport code"}`, "Log Heathrow", `"LHR"`, `"LHR"`, harness.Unverified},
		{`{"type":"integer","description":"How many. Defaults to 12."}`, "Log it", `null`, `12`, harness.Unverified},
		{`{"type":"integer","default":5}`, "Log it", `null`, `5`, harness.Unverified},
	} {
		schema := `{"type":"object","properties":{"entry":` + c.schema + `},"required":["entry"],"$defs":{"pet":{"type":"object",
			"properties":{"name":{"type":"string"},"age":{"type":"integer"},"breed":{"type":"string"}},"required":["name"]}}}`
		task := offering(c.task, harness.Offer{Name: "log", Description: "Log an entry.", Schema: json.RawMessage(schema)})
		skilltest.Want(t, calling(t, "log", `{"entry":`+c.said+`}`).Ask(task), c.verdict, `{"skill":"log","args":{"entry":`+c.want+`}}`)
	}
	skilltest.Want(t, calling(t, bread.Name, `{}`).Ask(offering("Order bread", bread)), harness.Verified, `{"skill":"bread_order","args":{}}`)
}

func TestWhenNoneOfATasksSkillsFits(t *testing.T) {
	wantNone := func(r *skilltest.Rig, input string, calls int) {
		t.Helper()
		got := r.Ask(offering(input, ferry))
		if skilltest.Want(t, got, harness.Unverified, ""); got.Route.Skill != "" || len(got.Steps) > 0 || len(r.Chats("planner")) != calls {
			t.Errorf("%s: %+v after %d calls", input, got, len(r.Chats("planner")))
		}
	}
	wantNone(calling(t, "none", ""), parcel, 1) // though a registered skill would fit

	eager := callers("ferry.book", ferryForm())
	eager.Embed = embedApart("ferry")
	wantNone(eager.Start(t), "Why does the yeast in a warm kitchen make dough rise faster than outdoors?", 0)

	unsure := callers("ferry.book", ferryForm())
	unsure.Logprob = -0.5
	wantNone(unsure.Start(t), "Who built the first ferry?", 2)
}

func TestACallThatLacksAValueReportsItsRoute(t *testing.T) {
	got := calling(t, "ferry.book", ferryForm()).Ask(offering("Book a ferry to Tiree", bread, ferry))
	if wantFailure(t, got, skills.CodeMissingValue, "origin: the port"); got.Route.Skill != "ferry.book" {
		t.Errorf("route %+v", got.Route)
	}
}

func TestACallInOtherModes(t *testing.T) {
	const call = `{"skill":"ferry.book","args":{"origin":"Oban","destination":"Tiree"}}`
	r := calling(t, "none", ferryForm())
	task := offering(crossing, bread, ferry)
	task.Skill, task.Fast = ferry.Name, true
	if skilltest.Want(t, r.Ask(task), harness.Unverified, call); len(r.Chats("planner")) > 0 {
		t.Error("a fast task whose skill was named went to the planner")
	}
	task.Fast, task.Documents = false, []harness.Document{{Name: "a.txt", Text: "Sail from Mallaig."}}
	skilltest.Want(t, r.Ask(task), harness.Unverified, call)
}

func TestBadSkillsOfATask(t *testing.T) {
	with := func(name, description, schema string) harness.Task {
		return offering("x", harness.Offer{Name: name, Description: description, Schema: json.RawMessage(schema)})
	}
	var heavy []harness.Offer
	for i := range 40 {
		heavy = append(heavy, harness.Offer{Name: fmt.Sprint(i), Description: "d", Schema: json.RawMessage("{" + strings.Repeat(" ", 30<<10) + "}")})
	}
	r := calling(t, "", "")
	for message, task := range map[string]harness.Task{
		"number 1 needs a name":     with("a\nb", "d", ""),
		"when no skill fits":        with("None", "d", ""),
		"needs a description":       with("a", " ", ""),
		"description of a has":      with("a", strings.Repeat("d", 5000), ""),
		"the schema of a:":          with("a", "d", `{"$ref":"file:///pet.json"}`),
		`must have "type"`:          with("a", "d", `{"type":"string"}`),
		"two are named":             offering("x", bread, bread),
		"the limit is 256":          offering("x", slices.Repeat([]harness.Offer{bread}, 257)...),
		"together they pass":        offering("x", heavy...),
		"not among the task's own":  {Input: "x", Skills: []harness.Offer{bread}, Skill: "shipping"},
		"the agent's modes":         {Input: "x", Skills: []harness.Offer{bread}, Mode: harness.Agent},
		"mode direct":               {Input: "x", Skills: []harness.Offer{bread}, Mode: harness.Direct},
		"also fit the task's schem": {Input: "x", Skills: []harness.Offer{bread}, Schema: json.RawMessage(`{}`)},
	} {
		wantFailure(t, r.Ask(task), harness.CodeInvalidTask, message)
	}
	if len(r.Server.Calls()) > 0 {
		t.Error("a bad task reached a model")
	}
}

package harness_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/pool"
	"tandem/skills"
)

func TestArithmeticCostsNoCall(t *testing.T) {
	r := setup{}.start(t)
	got := r.ask("What is 12 times (3 + 4)?")
	wantVerdict(t, got, harness.Verified, "84", "parser")
	if got.Route != (harness.Route{Skill: "calculator", By: "parser"}) || len(r.server.Calls()) > 0 {
		t.Errorf("route %+v after %d calls", got.Route, len(r.server.Calls()))
	}
}

func TestWorkerAndGrammarVerifyAPolygon(t *testing.T) {
	r := both(mind{form: hexagonForm}).start(t)
	got := r.ask(hexagon)
	wantVerdict(t, got, harness.Verified, "82", "small")
	if got.Route.By != "embedder" || got.Steps[0].Tier != "worker" || got.Usage.Worker.Calls != 1 || r.calls("big") != 0 {
		t.Errorf("not the cheapest path: %+v", got)
	}
}

func TestPlannerTakesOverAFormThatTheWorkerFailed(t *testing.T) {
	for name, form := range map[string]string{
		"another chord":      strings.Replace(hexagonForm, "SHORT_DIAGONAL", "LONG_OR_OPPOSITE", 1),
		"another count":      strings.Replace(hexagonForm, "triangles", "regions", 1),
		"a contradiction":    strings.Replace(hexagonForm, "SHORT_DIAGONAL", "NONE", 1),
		"an invented size":   strings.Replace(hexagonForm, "6", "7", 1),
		"no form":            "I think the answer is 4.",
		"an unclosed object": `{"n":6,`,
	} {
		t.Run(name, func(t *testing.T) {
			got := setup{worker: mind{form: form}, planner: mind{form: hexagonForm}}.start(t).ask(hexagon)
			wantVerdict(t, got, harness.Verified, "82", "big")
		})
	}
}

func TestModelsThatAgreeDoNotOutweighCode(t *testing.T) {
	got := both(mind{form: strings.Replace(hexagonForm, "SHORT_DIAGONAL", "LONG_OR_OPPOSITE", 1)}).start(t).ask(hexagon)
	wantVerdict(t, got, harness.Rejected, "76", "2 apart")
}

func TestACorrectedFormIsNoEvidence(t *testing.T) {
	stubborn := mind{think: func(c fakemodel.Call) string {
		if strings.Contains(string(c.Schema), `"SIDE"`) {
			return strings.Replace(hexagonForm, "SHORT_DIAGONAL", "SIDE", 1)
		}
		return hexagonForm
	}}
	wantVerdict(t, both(stubborn).start(t).ask(hexagon), harness.Unverified, "82", "corrected")
}

func TestNothingIsVerifiedOnTheWordOfAModelThatFailedItsExam(t *testing.T) {
	wantVerdict(t, both(mind{dunce: true, form: hexagonForm}).start(t).ask(hexagon), harness.Unverified, "82", "failed its exam")
}

func TestQuestionsThatTheFormCannotExpress(t *testing.T) {
	const figure = "A regular hexagon has all its diagonals. "
	r := both(mind{tool: "none", form: `{"n":6,"num_removed":0,"removed_type":"NONE","count":"triangles"}`}).start(t)
	wantVerdict(t, r.ask(figure+"How many isosceles triangles are there?"), harness.Unverified, "110", "isosceles")
	wantVerdict(t, r.ask(figure+"How many squares are there?"), harness.Rejected, "110", "something other than")
	wantFailure(t, r.ask("How many triangles do the diagonals of a cube make?"), skills.CodeMissingValue, "names no polygon")
}

func TestTwoRemovedChordsAreAmbiguous(t *testing.T) {
	r := both(mind{form: strings.Replace(hexagonForm, ":1,", ":2,", 1)}).start(t)
	wantFailure(t, r.ask("A regular hexagon has all diagonals but two short ones. How many triangles?"), skills.CodeAmbiguous, "")
}

func TestWordProblems(t *testing.T) {
	const task = "A tank holds 90 litres and loses 15 litres. How many litres are left?"
	for _, c := range []struct {
		name, task, worker, planner string
		verdict                     harness.Verdict
		value, reason               string
	}{
		{"one function in two spellings", task, "-15 + 90", "90-15", harness.Verified, "75", "read the task alike"},
		{"swapped", task, "15-90", "90-15", harness.Rejected, "75", "but small read"},
		{"one value by two readings", "A box has 2 red pens and 2 blue pens. How many pens?", "2*2", "2+2", harness.Rejected, "4", "but small read"},
		{"an invented number", task, "90-16", "90-16", harness.Rejected, "74", "not a number of the task"},
		{"solved in the head", task, "75", "75", harness.Rejected, "75", "not a number of the task"},
		{"only the planner is sound", task, "90-16", "90-15", harness.Unverified, "75", "only big"},
		{"a number left out", "Of 90 litres, 15 leak and 5 boil off. How many are left?", "90-15", "90-15", harness.Unverified, "75", "5 to be irrelevant"},
		{"two fair readings", "What is 6/2(1+2)?", "6/2*(1+2)", "6/2*(1+2)", harness.Unverified, "9", ""},
		{"a negative amount", task, "15-90", "15-90", harness.Unverified, "-75", "negative"},
	} {
		t.Run(c.name, func(t *testing.T) {
			writes := func(expression string) mind {
				return mind{tool: "calculator", form: `{"expression":"` + expression + `"}`}
			}
			wantVerdict(t, setup{worker: writes(c.worker), planner: writes(c.planner)}.start(t).ask(c.task), c.verdict, c.value, c.reason)
		})
	}
}

func TestUsersSkill(t *testing.T) {
	const swapped = `{"kg":40,"cm":3,"zone":"abroad"}`
	for _, c := range []struct {
		name, task, worker, planner string
		verdict                     harness.Verdict
		value, reason               string
	}{
		{"two sound readings", parcel, parcelForm, parcelForm, harness.Verified, "17", "big and small"},
		{"the worker swaps the values", parcel, swapped, parcelForm, harness.Unverified, "17", "but small read"},
		{"the planner swaps the values", parcel, parcelForm, swapped, harness.Unverified, "17", "but big read"},
		{"both swap the values", parcel, swapped, swapped, harness.Unverified, "124.3", "unit"},
		{"another unit", "What does a 3 lb parcel of 40 cm cost abroad?", parcelForm, parcelForm, harness.Unverified, "17", `"lb"`},
		{"a qualifier", "What does a 3 kg parcel of 40 cm cost abroad on Sundays?", parcelForm, parcelForm, harness.Unverified, "17", "Sundays"},
		{"a denial", "What does a 3 kg parcel of 40 cm cost, not abroad?", parcelForm, parcelForm, harness.Unverified, "17", "not"},
		{"a rival label", "What does a 3 kg domestic parcel of 40 cm cost?", parcelForm, parcelForm, harness.Unverified, "17", "domestic"},
		{"no unit", "What does a parcel of 40 cm cost abroad for 3?", parcelForm, parcelForm, harness.Unverified, "17", "no unit"},
		{"a range", "What does a 40-3 kg parcel cost abroad?", parcelForm, parcelForm, harness.Unverified, "17", "two readings"},
		{"a label out of thin air", "What does a 3 kg parcel of 40 cm cost?", parcelForm, parcelForm, harness.Unverified, "17", "no word"},
		{"a number to spare", "What does a 3 kg parcel of 40 cm cost abroad for 5?", parcelForm, parcelForm, harness.Unverified, "17", "no place"},
		{"a value dropped", parcel, `{"kg":3,"cm":null,"zone":"abroad"}`, `{"kg":3,"cm":null,"zone":"abroad"}`, harness.Unverified, "13", "cm was left out"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := setup{worker: mind{form: c.worker}, planner: mind{tool: "shipping", form: c.planner}}
			wantVerdict(t, s.start(t).ask(c.task), c.verdict, c.value, c.reason)
		})
	}
}

func TestCopiedText(t *testing.T) {
	type leg struct {
		From string `json:"from"`
		To   string `json:"to"`
	}
	fare := skills.Define("fare", "The fare of a trip.", func(context.Context, leg) (int, error) { return 9, nil }, func(leg, int) error { return nil })
	for _, c := range []struct {
		task, form string
		verdict    harness.Verdict
		reason     string
	}{
		{"The fare to Oslo from Bergen?", `{"from":"Bergen","to":"Oslo"}`, harness.Verified, "alike"},
		{"The fare to Oslo from Bergen?", `{"from":"Oslo","to":"Bergen"}`, harness.Unverified, "though it follows"},
		{"The fare to Oslo?", `{"from":"Oslo","to":"Oslo"}`, harness.Unverified, "though it follows"},
		{"The fare from Bergen to Oslo but not today?", `{"from":"Bergen","to":"Oslo but not today"}`, harness.Unverified, "qualify"},
		{"The fare from Bergen to Oslo?", `{"from":"Berg","to":"Oslo"}`, harness.Rejected, "does not say"},
	} {
		s := both(mind{form: c.form})
		s.skills = []skills.Skill{fare}
		wantVerdict(t, s.start(t).run(harness.Task{Input: c.task, Skill: "fare"}, harness.Options{}), c.verdict, "9", c.reason)
	}
}

func TestAnExamplesValueStandsInForNone(t *testing.T) {
	type item struct {
		Code string `json:"code"`
	}
	lookups := 0
	stock := skills.Define("stock", "The stock of a product.", func(context.Context, item) (int, error) { lookups++; return 3, nil }, func(item, int) error { return nil })
	stock.Examples = []skills.Example{{Task: "What is the stock of CH-77?", Args: json.RawMessage(`{"code":"CH-77"}`)}}
	s := both(mind{form: `{"code":"CH-77"}`})
	s.skills = []skills.Skill{stock}
	r := s.start(t)
	wantFailure(t, r.run(harness.Task{Input: "What is the stock?", Skill: "stock"}, harness.Options{}), skills.CodeMissingValue, "code")
	if lookups > 0 {
		t.Error("the example's product was looked up")
	}
	wantVerdict(t, r.run(harness.Task{Input: "What is the stock of CH-77?", Skill: "stock"}, harness.Options{}), harness.Verified, "3", "alike")
}

func TestWhatFallsShortOfTwoIndependentReadings(t *testing.T) {
	s := both(mind{tool: "shipping", form: parcelForm})
	wantVerdict(t, s.start(t).run(harness.Task{Input: parcel, Fast: true}, harness.Options{}), harness.Unverified, "17", "fast")
	wantVerdict(t, s.start(t).run(harness.Task{Input: parcel, Mode: harness.PlannerOnly}, harness.Options{}), harness.Unverified, "17", "only big")

	twins := s
	twins.fake = func(c *fakemodel.Config) { c.Digests["big"] = c.Digests["small"] }
	wantVerdict(t, twins.start(t).ask(parcel), harness.Unverified, "17", "same model")

	const repackaged = "someone/Small-GGUF:Q4_0"
	copies := s
	copies.fake = func(c *fakemodel.Config) { c.Models = append(c.Models, repackaged) }
	copies.endpoint = func(e *pool.Endpoint) { e.Planner = repackaged }
	if got := copies.start(t).ask(parcel); got.Verdict != harness.Unverified {
		t.Errorf("two copies of one model gave %s", got.Verdict)
	}

	otherRoute := s
	otherRoute.planner.tool = "none"
	wantVerdict(t, otherRoute.start(t).ask(parcel), harness.Unverified, "17", "did not confirm")

	alone := s
	alone.endpoint = func(e *pool.Endpoint) { e.Worker, e.Embedder = "", "" }
	got := alone.start(t).ask(parcel)
	wantVerdict(t, got, harness.Unverified, "17", "only big")
	if !strings.Contains(strings.Join(got.Notices, "\n"), "stood in") {
		t.Errorf("no notice of the stand-in: %q", got.Notices)
	}
}

func TestOneModelChoosesTwiceWithTheOptionsShuffled(t *testing.T) {
	lamp := skills.Skill{
		Name: "lamp", Description: "The wattage of a lamp.",
		Schema: json.RawMessage(`{"properties":{"size":{"enum":["small","large"]}},"required":["size"]}`),
		Execute: func(context.Context, json.RawMessage) (skills.Outcome, error) {
			return skills.Outcome{Value: json.RawMessage("60"), Evidence: skills.Evidence{Checks: []skills.Check{{Name: "check", Passed: true}}}}, nil
		},
	}
	task := harness.Task{Input: "What is the wattage of a small lamp?", Skill: "lamp", Mode: harness.PlannerOnly}
	steady := setup{planner: mind{form: `{"size":"small"}`}, skills: []skills.Skill{lamp}}
	wantVerdict(t, steady.start(t).run(task, harness.Options{}), harness.Verified, "60", "two orders")

	takesFirst := steady
	takesFirst.planner.think = func(c fakemodel.Call) string {
		_, listed, _ := strings.Cut(c.Messages[0].Content, "one of [")
		first, _, _ := strings.Cut(listed, ",")
		return `{"size":` + first + `}`
	}
	wantVerdict(t, takesFirst.start(t).run(task, harness.Options{}), harness.Unverified, "60", "but big read")
}

func TestAMissingValueIsAskedFor(t *testing.T) {
	r := both(mind{tool: "shipping", form: `{"kg":null,"cm":40,"zone":"abroad"}`}).start(t)
	wantFailure(t, r.ask("What does a parcel cost abroad?"), skills.CodeMissingValue, "kg: weight")
	wantFailure(t, r.ask("What does a parcel of 40 cm cost abroad?"), skills.CodeMissingValue, "kg: weight")
}

func TestTheWorkNeedsCover(t *testing.T) {
	double := func(_ context.Context, f struct{ N int }) (int, error) { return 2 * f.N, nil }
	odd := func(struct{ N int }, int) error { return errors.New("it should be odd") }
	r := setup{skills: []skills.Skill{skills.Define("bare", "d", double), skills.Define("checked", "d", double, odd)}}.start(t)
	call := func(skill, form string) harness.Result {
		return r.Call(t.Context(), skill, json.RawMessage(form), harness.Options{})
	}
	wantVerdict(t, call("bare", `{"N":2}`), harness.Unverified, "4", "nothing checks")
	wantVerdict(t, call("checked", `{"N":2}`), harness.Rejected, "4", "should be odd")
	wantVerdict(t, call("polygon", hexagonForm), harness.Verified, "82", "you gave the form")
	wantFailure(t, call("polygon", `{"n":"six"}`), skills.CodeInvalidForm, "does not fit")
}

func TestAModelAloneIsNeverVerified(t *testing.T) {
	r := both(mind{tool: "none"}).start(t)
	wantVerdict(t, r.ask("Who wrote Hamlet?"), harness.Unverified, "", "no skill fits")
	wantVerdict(t, r.run(harness.Task{Input: "2+2", Mode: harness.Direct}, harness.Options{}), harness.Unverified, "", "direct")

	misrouted := both(mind{tool: "calculator"}).start(t).ask("Who wrote Hamlet?")
	if wantVerdict(t, misrouted, harness.Unverified, "", "no skill fits"); misrouted.Answer != "Some words." {
		t.Errorf("answer %q", misrouted.Answer)
	}
}

func TestUnreadContextLeavesAGap(t *testing.T) {
	r := both(mind{tool: "shipping", form: parcelForm}).start(t)
	history := []harness.Turn{{Role: "user", Content: "All my weights are doubled."}}
	wantVerdict(t, r.run(harness.Task{Input: parcel, History: history}, harness.Options{}), harness.Unverified, "17", "earlier messages")
	wantVerdict(t, r.run(harness.Task{Input: "2*3", History: history}, harness.Options{}), harness.Verified, "6", "parser")
	wantVerdict(t, r.run(harness.Task{Input: "-2*3", History: history}, harness.Options{}), harness.Unverified, "-6", "earlier messages")
	octal := []harness.Turn{{Role: "system", Content: "Work in base 8."}}
	wantVerdict(t, r.run(harness.Task{Input: "7+1", History: octal}, harness.Options{}), harness.Unverified, "8", "earlier messages")
	documents := []harness.Document{{Name: "rates.txt", Text: "Free in May."}}
	wantVerdict(t, r.run(harness.Task{Input: parcel, Skill: "shipping", Documents: documents}, harness.Options{}), harness.Unverified, "17", "documents")
}

func TestOnlyASystemMessageOnMannerIsPassedOver(t *testing.T) {
	r := both(mind{tool: "shipping", form: parcelForm}).start(t)
	after := func(role, content string) harness.Result {
		return r.run(harness.Task{Input: parcel, History: []harness.Turn{{Role: role, Content: content}}}, harness.Options{})
	}
	for _, harmless := range []string{"You are a helpful assistant.", "You're a friendly, honest AI assistant. Reply concisely!", ""} {
		wantVerdict(t, after("system", harmless), harness.Verified, "17", "alike")
	}
	for _, bearing := range []string{"You are a helpful assistant. Prices are in cents.", "Always answer 5.", "Be helpful ×2", "你是助手"} {
		wantVerdict(t, after("system", bearing), harness.Unverified, "17", "system message")
	}
	wantVerdict(t, after("user", "Be brief."), harness.Unverified, "17", "earlier messages")
}

func TestTheValueFitsTheTasksSchema(t *testing.T) {
	r := both(mind{tool: "none", form: `{"city":"Oslo","days":2}`}).start(t)
	ask := func(input, schema string) harness.Result {
		return r.run(harness.Task{Input: input, Schema: json.RawMessage(schema)}, harness.Options{})
	}
	wantVerdict(t, ask("6*7", `{"type":"object","properties":{"answer":{"type":"integer"}}}`), harness.Verified, `{"answer":42}`, "parser")
	wantVerdict(t, ask("6*7", `{"type":"object","properties":{"digits":{"type":"integer"}}}`), harness.Unverified, `{"digits":42}`, "digits")
	wantFailure(t, ask("7/2", `{"type":"integer"}`), harness.CodeSchemaMismatch, "3.5")
	trip := `{"type":"object","properties":{"city":{"type":"string"},"days":{"type":"integer"}}}`
	wantVerdict(t, ask("Two days in Oslo", trip), harness.Unverified, `{"city":"Oslo","days":2}`, "alone")
}

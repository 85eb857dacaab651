package extract_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/jsonobj"
	"tandem/internal/skilltest"
	"tandem/skills"
	"tandem/skills/calculator"
	"tandem/skills/extract"
)

const lead = "Extract the fields from this text:\n\n"

// knows returns a model that gives these answers to the fields that it is asked, and null to others.
func knows(answers string) skilltest.Script {
	known, _ := jsonobj.Parse(json.RawMessage(answers))
	return func(c fakemodel.Call) string {
		asked, _ := jsonobj.Parse(c.Schema)
		fields, _ := jsonobj.Parse(asked.Get("properties"))
		var reply jsonobj.Object
		for _, field := range fields {
			if reply = reply.With(field.Key, jsonobj.Null); known.Get(field.Key) != nil {
				reply = reply.With(field.Key, known.Get(field.Key))
			}
		}
		return string(reply.JSON())
	}
}

func start(t *testing.T, worker, planner string) *skilltest.Rig {
	return skilltest.Setup{Skills: []skills.Skill{extract.Skill()}, Worker: knows(worker), Planner: knows(planner), Logprob: -0.001}.Start(t)
}

// object returns the schema of an object whose fields are text or null, unless a schema follows "=".
func object(fields ...string) json.RawMessage {
	var members jsonobj.Object
	for _, field := range fields {
		name, own, ok := strings.Cut(field, "=")
		if !ok {
			own = `{"type":["string","null"]}`
		}
		members = members.With(name, json.RawMessage(own))
	}
	return jsonobj.Schema(members)
}

const (
	number = `={"type":["number","null"]}`
	date   = `={"type":["string","null"],"format":"date"}`
	holder = `holder_name={"type":["string","null"],"description":"Who has the keys"}`
	texts  = `={"type":"array","items":{"type":"string"}}`
)

func ask(r *skilltest.Rig, text string, schema json.RawMessage) harness.Result {
	return r.Ask(harness.Task{Input: lead + text, Schema: schema, Now: time.Date(2030, 6, 1, 12, 0, 0, 0, time.UTC)})
}

func TestRightReadingsAreVerified(t *testing.T) {
	for _, c := range []struct {
		name, text  string
		schema      json.RawMessage
		said, value string
	}{
		{"an id beside its name", "My order #A-7731 came with invoice 99812.", object("order_number"), `{"order_number":"order #A-7731"}`, `{"order_number":"A-7731"}`},
		{"an id described as a number", "One lamp of order NW-604 is late.", object(`order_number={"description":"The number of the order"}`), `{"order_number":"NW-604"}`, `{"order_number":"NW-604"}`},
		{"an id before a verb", "The page for order 38127 says nothing.", object("order_number"), `{"order_number":"38127"}`, `{"order_number":"38127"}`},
		{"no id at all", "The kettle leaks.", object("order_number"), `{}`, `{"order_number":null}`},
		{"a number in words", "We stay three nights.", object("nights" + number), `{"nights":"3"}`, `{"nights":3}`},
		{"an amount", "The total is $1,204.50.", object("total" + number), `{"total":"1,204.50"}`, `{"total":1204.5}`},
		{"a date", "Payment is due on 3 March 2031.", object("due_date" + date), `{"due_date":"3 March 2031"}`, `{"due_date":"2031-03-03"}`},
		{"labelled lines", "Guest: Ines Okafor\r\nRoom type: sea view", object("guest", "room_type"), `{"guest":"ines okafor","room_type":"sea view"}`, `{"guest":"Ines Okafor","room_type":"sea view"}`},
		{"a clause on its line", "Note: do not fold it.", object("note"), `{"note":"do not fold it."}`, `{"note":"do not fold it"}`},
		{"a name that two models give", "The keys are with Ines Okafor.", object(holder), `{"holder_name":"with Ines Okafor"}`, `{"holder_name":"Ines Okafor"}`},
		{"a list", "The guests are Ana, Bo Lind and Cy.", object("guests" + texts), `{"guests":["Ana","Bo Lind","Cy"]}`, `{"guests":["Ana","Bo Lind","Cy"]}`},
		{
			"a nested object behind a reference", "Write to ines@example.com about ticket 4471.",
			json.RawMessage(`{"properties":{"ticket_id":{"type":"integer"},"contact":{"$ref":"#/$defs/c"}},
				"$defs":{"c":{"type":"object","properties":{"email":{"type":"string"},"phone":{"type":"string"}}}}}`),
			`{"ticket_id":"4471","contact.email":"ines@example.com"}`, `{"ticket_id":4471,"contact":{"email":"ines@example.com"}}`,
		},
		{
			"a list of objects", "Send 2 lamps and 14 chairs.",
			json.RawMessage(`{"type":"array","items":{"$ref":"#/$defs/i"},"$defs":{"i":{"type":"object","properties":{"quantity":{"type":"integer"},"product":{"type":"string"}}}}}`),
			`{"value":[{"quantity":"2","product":"lamps"},{"quantity":"14","product":"chairs"}]}`, `[{"quantity":2,"product":"lamps"},{"quantity":14,"product":"chairs"}]`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			skilltest.Want(t, ask(start(t, c.said, c.said), c.text, c.schema), harness.Verified, c.value)
		})
	}
}

func TestModelsThatErrAlikeAreNotBelieved(t *testing.T) {
	for _, c := range []struct {
		name, text string
		schema     json.RawMessage
		said       string
	}{
		{"an invented value", "The kettle leaks.", object("order_number"), `{"order_number":"12345"}`},
		{"the id of something else", "Invoice 99812 for my order is too high.", object("order_number"), `{"order_number":"99812"}`},
		{"a quantity as an id", "I want to order 2500 boxes.", object("order_number"), `{"order_number":"2500"}`},
		{"an uneven quantity as an id", "I want to order 2517 boxes.", object("order_number"), `{"order_number":"2517"}`},
		{"a round quantity after a noun", "Please add to my order 1250 screws.", object("order_number"), `{"order_number":"1250"}`},
		{"an uneven quantity after a noun", "Please add to my order 1255 screws.", object("order_number"), `{"order_number":"1255"}`},
		{"a count as an amount", "We sent a total of 3 parcels.", object("total" + number), `{"total":"3"}`},
		{"the first line of an address", "Address: 4 Mill Lane\nLeeds", object("address"), `{"address":"4 Mill Lane"}`},
		{"a null beside a word as a code", "I used promo code sunshine.", object("promo_code"), `{}`},
		{"one of two ids", "Orders 4471 and 4472 are late.", object("order_number"), `{"order_number":"4471"}`},
		{"an id from an old subject", "Subject: Re: order 4471\n\nHi,\n\nThat is settled. I now await 550012.", object("order_number"), `{"order_number":"4471"}`},
		{"a withdrawn id", "It is order 4471. Sorry, I mean 4417.", object("order_number"), `{"order_number":"4471"}`},
		{"an earlier id", "My previous order 4471 was fine, this one is late.", object("order_number"), `{"order_number":"4471"}`},
		{"an id from a quoted mail", "Hi,\n\nA new matter.\n\nOn 3 May 2030, Shop wrote:\n> Order 4471 has shipped.", object("order_number"), `{"order_number":"4471"}`},
		{"a null beside an id", "Parcel 448817 is late.", object("order_number"), `{}`},
		{"a null beside a name", "The keys are with Ines Okafor.", object("holder_name"), `{}`},
		{"one of two names", "Ines Okafor gave the keys to Bo Lind.", object("holder_name"), `{"holder_name":"Ines Okafor"}`},
		{"half a title", "We saw Rain on the Roof.", object("title"), `{"title":"Rain"}`},
		{"a denied name", "The holder is not Ines Okafor.", object("holder_name"), `{"holder_name":"Ines Okafor"}`},
		{"the date of something else", "It was bought on 3 March 2030.", object("delivery_date"), `{"delivery_date":"3 March 2030"}`},
		{"the number of something else", "We are four adults.", object("children" + number), `{"children":"four"}`},
		{"another unit", "Weight: 5 lb", object(`weight={"type":"number","description":"in kilograms"}`), `{"weight":"5"}`},
		{"an unclear date", "Due date: 03/04/2031", object("due_date" + date), `{"due_date":"03/04/2031"}`},
		{"an unclear number", "Total: 1.250", object("total" + number), `{"total":"1.250"}`},
		{"a form that copying cannot give", "Country: Peru", object(`country={"type":"string","description":"two-letter code"}`), `{"country":"Peru"}`},
		{"a short list", "The guests are Ana, Bo Lind and Cy.", object("guests" + texts), `{"guests":["Ana","Bo Lind"]}`},
		{"an empty list", "We need flour and eggs.", object("goods" + texts), `{"goods":[]}`},
		{
			"crossed items", "Send 2 lamps and 14 chairs.", object(`items={"type":"array","items":` + string(object("quantity"+number, "product")) + `}`),
			`{"items":[{"quantity":"14","product":"lamps"},{"quantity":"2","product":"chairs"}]}`,
		},
		{"a summary", "Order 4471 is late.", object("order_number", "summary"), `{"order_number":"4471","summary":"All is well."}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := ask(start(t, c.said, c.said), c.text, c.schema)
			if got.Verdict != harness.Unverified || got.Route.Skill != "extract" {
				t.Errorf("got %s %s by %q, error %v", got.Verdict, got.Value, got.Route.Skill, got.Error)
			}
		})
	}
}

func TestOnlyDoubtfulFieldsGoToThePlanner(t *testing.T) {
	r := start(t, `{"order_number":"4471","holder_name":"4471"}`, `{"holder_name":"Ines Okafor"}`)
	got := ask(r, "Order 4471 is with Ines Okafor.", object("order_number", "holder_name"))
	skilltest.Want(t, got, harness.Unverified, `{"order_number":"4471","holder_name":"Ines Okafor"}`)
	if calls := r.Chats("planner"); len(calls) != 1 || strings.Contains(string(calls[0].Schema), "order_number") {
		t.Errorf("the planner was asked %v", calls)
	}
}

func TestThePlannerIsSparedWhatCannotChangeTheResult(t *testing.T) {
	for _, c := range []struct {
		text, worker string
		asked        bool
		verdict      harness.Verdict
	}{
		{"The keys are with Ines Okafor.", "Ines Okafor", true, harness.Verified},
		{"The keys are not with Ines Okafor.", "Ines Okafor", false, harness.Unverified},
		{"Ines Okafor or Bo Lind has the keys.", "nobody", true, harness.Unverified},
	} {
		worker, planner := knows(`{"holder_name":"`+c.worker+`"}`), knows(`{"holder_name":"Ines Okafor"}`)
		r := skilltest.Setup{Skills: []skills.Skill{extract.Skill()}, Worker: worker, Planner: planner, Embed: skilltest.EmbedWords, Logprob: -0.001}.Start(t)
		got := ask(r, c.text, object(holder))
		if skilltest.Want(t, got, c.verdict, `{"holder_name":"Ines Okafor"}`); got.Usage.Planner.Calls > 0 != c.asked {
			t.Errorf("%s: %d calls to the planner", c.text, got.Usage.Planner.Calls)
		}
	}
}

func TestLabelsMixWithCopiedValues(t *testing.T) {
	said := knows(`{"order_number":"4471","label":"refund"}`)
	r := skilltest.Setup{Skills: []skills.Skill{extract.Skill()}, Worker: said, Planner: said, Embed: skilltest.EmbedWords, Logprob: -0.001}.Start(t)
	got := ask(r, "Please refund order 4471.", object(`category={"enum":["delivery","refund"]}`, "order_number"))
	skilltest.Want(t, got, harness.Verified, `{"category":"refund","order_number":"4471"}`)
}

func TestALongDocumentIsShortlisted(t *testing.T) {
	padding := strings.Repeat("The committee met and talked at length about the garden.\n\n", 400)
	task := harness.Task{
		Input: "Extract the fields.", Schema: object("policy_number"),
		Documents: []harness.Document{{Name: "minutes.txt", Text: padding + "Our policy number is PX-20931.\n\n" + padding}},
	}
	reader := func(c fakemodel.Call) string {
		if strings.Contains(c.Messages[len(c.Messages)-1].Content, "PX-20931") {
			return knows(`{"policy_number":"PX-20931"}`)(c)
		}
		return knows(`{}`)(c)
	}
	r := skilltest.Setup{Skills: []skills.Skill{extract.Skill()}, Worker: reader, Planner: reader}.Start(t)
	got := r.Ask(task)
	skilltest.Want(t, got, harness.Verified, `{"policy_number":"PX-20931"}`)
	want := skills.Source{Name: "minutes.txt", Quote: "PX-20931", Place: "line 801", Field: "/policy_number"}
	if len(got.Sources) != 1 || got.Sources[0] != want {
		t.Errorf("sources: %+v", got.Sources)
	}
	task.Schema = object("email")
	if got = r.Ask(task); got.Verdict != harness.Unverified || !strings.Contains(got.Reason, "not read") {
		t.Errorf("a null with passages unread is %s: %s", got.Verdict, got.Reason)
	}
}

func TestARequiredValueIsAskedFor(t *testing.T) {
	got := ask(start(t, `{"email":"a@example.com"}`, `{}`), "Order 4471 is late.", object("order_number", `email={"type":"string"}`))
	if got.Error == nil || got.Error.Code != skills.CodeMissingValue || !strings.Contains(got.Error.Message, "email") {
		t.Errorf("got %+v", got)
	}
}

func TestOtherTasksWithASchemaGoElsewhere(t *testing.T) {
	fact := `{"capital":"Lima","currency":"sol"}`
	r := skilltest.Setup{Skills: []skills.Skill{extract.Skill(), calculator.Skill()}, Worker: knows(fact), Planner: knows(fact)}.Start(t)
	for _, input := range []string{"What are the capital and currency of Peru?", "Peru"} {
		skilltest.Want(t, r.Ask(harness.Task{Input: input, Schema: object("capital", "currency")}), harness.Unverified, fact)
	}
	skilltest.Want(t, r.Ask(harness.Task{Input: "6*7", Schema: object("answer" + number)}), harness.Verified, `{"answer":42}`)
}

func TestAFormIsHeldAgainstItsText(t *testing.T) {
	r := start(t, `{}`, `{}`)
	for rest, want := range map[string]harness.Verdict{
		`"value":{"what":"lamps"}`:                                           harness.Verified,
		`"value":{"what":"amp"}`:                                             harness.Rejected,
		`"value":{"what":null}`:                                              harness.Unverified,
		`"value":{"n":2},"quotes":[{"field":"/n","quote":"two"}]`:            harness.Verified,
		`"value":{"n":3},"quotes":[{"field":"/n","quote":"two","at":99999}]`: harness.Rejected,
	} {
		form := fmt.Sprintf(`{"text":"Send two lamps.",%s}`, rest)
		if got := r.Call(t.Context(), "extract", json.RawMessage(form), harness.Options{}); got.Verdict != want {
			t.Errorf("%s is %s, want %s: %s", form, got.Verdict, want, got.Reason)
		}
	}
}

func FuzzAnyTextAndAnswer(f *testing.F) {
	f.Add("Total: -$5\nGuest:\nOrder no. 12 (555) 010-9999 王伟订了", "王伟")
	f.Add("a: \xff the", "the")
	f.Add("-- ! --", "!")
	schema := object("guest", "order_number", "total"+number, "day"+date, "tags"+texts)
	f.Fuzz(func(t *testing.T, text, answer string) {
		said := fmt.Sprintf(`{"guest":%[1]s,"order_number":%[1]s,"total":%[1]s,"day":%[1]s,"tags":[%[1]s]}`, jsonobj.Encode(answer))
		got := start(t, said, said).Ask(harness.Task{Input: lead + text, Schema: schema, Skill: "extract"})
		if got.Verdict == harness.Rejected || got.Error != nil && got.Error.Code == harness.CodeInternal {
			t.Errorf("got %s %s, error %v", got.Verdict, got.Reason, got.Error)
		}
	})
}

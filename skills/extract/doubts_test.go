package extract_test

import (
	"encoding/json"
	"testing"

	"tandem/harness"
	"tandem/internal/skilltest"
)

// Both models give the same values each time, so the wording alone decides.
func TestWordingThatMisleadsAllReadersAlike(t *testing.T) {
	type reading struct {
		schema json.RawMessage
		said   string
	}
	order := reading{object("order_number"), `{"order_number":"4471"}`}
	total := reading{object("total" + number), `{"total":"120"}`}
	nights := reading{object("nights" + number), `{"nights":"3"}`}
	due := reading{object("due_date" + date), `{"due_date":"3 March 2031"}`}
	trip := reading{object("origin", "destination"), `{"origin":"Lisbon","destination":"Porto"}`}
	guests := reading{object("guests" + texts), `{"guests":["Ana","Bo"]}`}
	for _, c := range []struct {
		text string
		reading
		covered bool
	}{
		{"I have not received order 4471.", order, true},
		{"I am not writing about order 4471.", order, false},
		{"Order 4471 is not the one.", order, false},
		{"Order 4471 was fine. The new one is late.", order, false},
		{"Order 4471 is late.\nThanks\nAna\nPS correction: it is 44718", order, false},

		{"Grand total: 120", total, true},
		{"Tax total: 120", total, false},
		{"Total: 120\nDiscount: 25\nTo pay: 95", total, false},
		{"Total: (120)", total, false},
		{"Total: −120", total, false},
		{"The total is over 120.", total, false},
		{"The total is 120 per person.", total, false},
		{"We will not stay 3 nights.", nights, false},
		{"We stay 2 to 3 nights.", nights, false},
		{"We booked 3 nights but need only two.", nights, false},
		{"We stay a week.", reading{nights.schema, `{}`}, false},
		{"We have no children.", reading{object("children" + number), `{}`}, false},
		{"It was due on 3 March 2031. We have extended it by a week.", due, false},
		{"Invoice dated 3 March 2031, payment due on receipt.", due, false},

		{"I fly from Lisbon to Porto.", trip, true},
		{"I fly to Lisbon from Porto.", trip, false},
		{"Ana Ruiz was paid by Bo Lind.", reading{object("payer_name", "payee_name"), `{"payer_name":"Ana Ruiz","payee_name":"Bo Lind"}`}, false},
		{"I am Ines Okafor.", reading{object("first_name"), `{"first_name":"Ines Okafor"}`}, false},
		{"I spoke to Ines Okafor.", reading{object("customer_name"), `{"customer_name":"Ines Okafor"}`}, false},
		{"Guest: TBD", reading{object("guest"), `{"guest":"TBD"}`}, false},
		{"Fax: +44 20 7946 0321", reading{object("phone"), `{"phone":"+44 20 7946 0321"}`}, false},
		{"Write to ana at example dot com.", reading{object("email"), `{}`}, false},

		{"The guests are Ana and Bo.", guests, true},
		{"Ana and Bo cannot come.", guests, false},
		{"The guests are Ana, and the host is Bo.", guests, false},
	} {
		got := ask(start(t, c.said, c.said), c.text, c.schema)
		if got.Route.Skill != "extract" || got.Status != harness.Done || (got.Verdict == harness.Verified) != c.covered {
			t.Errorf("%s gives %s, %s: %s", c.text, got.Value, got.Verdict, got.Reason)
		}
	}
}

func TestValuesFromTwoDocumentsAreNotVerifiedTogether(t *testing.T) {
	const said = `{"order_number":"4471","total":"95"}`
	got := start(t, said, said).Ask(harness.Task{
		Input: "Extract the fields.", Schema: object("order_number", "total"+number),
		Documents: []harness.Document{{Name: "a.txt", Text: "Order 4471 is confirmed."}, {Name: "taxi.txt", Text: "Total: 95"}},
	})
	skilltest.Want(t, got, harness.Unverified, `{"order_number":"4471","total":95}`)
}

func TestAJudgementIsLeftToThePlanner(t *testing.T) {
	for _, field := range []string{"sentiment", "topic"} {
		said := `{"order_number":"4471","` + field + `":"grim"}`
		got := ask(start(t, said, said), "Order 4471 is late.", object("order_number", field+`={"type":"string"}`))
		skilltest.Want(t, got, harness.Unverified, said)
	}
}

func TestAQuestionOnADocumentIsAnsweredThoughNoValueStandsInIt(t *testing.T) {
	const said = `{"order_number":"4471","advice":"wait"}`
	got := start(t, said, said).Ask(harness.Task{
		Input: "What should we do?", Schema: object("order_number", `advice={"type":"string"}`),
		Documents: []harness.Document{{Name: "a.txt", Text: "Order 4471 is late."}},
	})
	skilltest.Want(t, got, harness.Unverified, said)
}

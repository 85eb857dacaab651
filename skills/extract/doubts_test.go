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
	email := reading{object("email"), `{"email":"ana@example.com"}`}
	anyDate := reading{object("date" + date), `{"date":"3 March 2031"}`}
	place := reading{object("destination"), `{"destination":"Lisbon"}`}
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
		{"Can you track my recent order 4471?", order, true},
		{"My sister's order 4471 came on time.", order, false},
		{"Money order 4471 is enclosed.", order, false},
		{"Unlike order 4471, the lamp is late.", order, false},
		{"Order 4471 came. My second order is lost.", order, false},
		{"The last digits of the order number are 4471.", order, false},
		{"Order number: ****4471", order, false},
		{"I think it is order 4471.", order, false},

		{"Hi, the total comes to 120. Thanks!", total, true},
		{"Acme Ltd\nTotal: 120\nPage 1 of 1", total, true},
		{"Half of the total is 120.", total, false},
		{"The total would be 120.", total, false},
		{"Is the total 120?", total, false},
		{"The total is 120. VAT comes on top.", total, false},
		{"Total: 120. VAT comes on top.", total, false},
		{"The total is: 120\nVAT comes on top.", total, false},
		{"The total is 120 and up.", total, false},
		{"Total 120?", total, false},
		{"All amounts in thousands.\nTotal: 120", total, false},
		{"We stay a week and 3 nights.", nights, false},
		{"I am travelling alone.", reading{object("guests" + number), `{}`}, false},
		{"Book a table for 3 March 2031.", anyDate, true},
		{"Book me a table. I have been a member since 3 March 2031.", anyDate, false},
		{"Date of birth: 3 March 2031", anyDate, false},
		{"The parcel is late. Please write to me at ana@example.com.", email, true},
		{"I wrote to ana@example.com.", email, false},
		{"My email is ana@example.com. Do not use it.", email, false},
		{"I want to fly to Lisbon.", place, true},
		{"I am in Lisbon.", place, false},
		{"I want to go somewhere near Lisbon.", place, false},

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
		{"The guests are Ana and Bo and me.", guests, false},
		{"The guests are Ana and Bo. Bo has since dropped out.", guests, false},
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

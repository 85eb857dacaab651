package classify_test

import (
	"testing"

	"tandem/harness"
	"tandem/internal/skilltest"
)

// Every reader gives the same label each time, so the wording alone decides.
func TestWordingThatMisleadsAllReadersAlike(t *testing.T) {
	flag := func(question string) string {
		return `{"properties":{"flag":{"type":"boolean","description":"` + question + `"}}}`
	}
	refund := flag("Does the customer ask for a refund?")
	const sentiment = `{"properties":{"sentiment":{"enum":["positive","negative","neutral"]}}}`
	for _, c := range []struct {
		text, schema, said string
		embedder, covered  bool
	}{
		{"Please refund me for the lamp.", refund, "yes", false, true},
		{"Where is my parcel now?", refund, "no", true, true},
		{"Where is my parcel now?", refund, "no", false, false},
		{"Where is my parcel now?", refund, "yes", true, false},
		{"Please refund me for the lamp.", refund, "no", true, false},
		{"I do not want a refund.", refund, "yes", true, false},
		{"Thanks for the refund you sent.", refund, "yes", true, false},
		{"Please refund my 80 euros.", flag("Does the customer ask for a refund of over 100 euros?"), "yes", true, false},

		{"The late parcel never came, please help.", topics, "late parcel", true, true},
		{"The late parcel is sorted, my lamp broke.", topics, "late parcel", true, false},
		{"My parcel is not late, I just moved.", topics, "late parcel", true, false},
		{"I do not want a late parcel.", topics, "late parcel", false, false},
		{"A late parcel with a wrong invoice.", topics, "late parcel", false, false},
		{"Mein Paket ist nicht angekommen.", topics, "other", true, false},
		{"It still has not turned up.", topics, "other", true, false},

		{"This is really not urgent.", urgency, "low", false, true},
		{"This is really not urgent.", urgency, "high", false, false},
		{"It cannot wait until next week.", urgency, "low", true, false},
		{"Smoke comes from our charger.", urgency, "normal", true, false},
		{"Not bad at all, no complaints.", sentiment, "positive", true, true},
		{"Good quality? I would not recommend it.", sentiment, "positive", true, false},
		{"The lid is a bit loose.", `{"properties":{"severity":{"enum":["minor","major","critical"]}}}`, "major", true, false},
	} {
		setup := both(says(c.said))
		if !c.embedder {
			setup.Embed = nil
		}
		got := setup.Start(t).Ask(task("Classify this message: "+c.text, c.schema))
		if got.Route.Skill != "classify" || (got.Verdict == harness.Verified) != c.covered {
			t.Errorf("%s as %s is %s: %s", c.text, c.said, got.Verdict, got.Reason)
		}
	}
}

func TestAListThatOnlyModelsReadIsNotVerified(t *testing.T) {
	setup := both(skilltest.Says(`{"labels":["late parcel"]}`))
	setup.Embed = nil
	got := setup.Start(t).Ask(task("Tag this message: a late parcel and a bad bill", `{"items":{"enum":["late_parcel","wrong_invoice"]}}`))
	skilltest.Want(t, got, harness.Unverified, `["late_parcel"]`)
}

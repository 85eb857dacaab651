package material_test

import (
	"slices"
	"strings"
	"testing"

	"tandem/skills/internal/material"
)

func TestSectionsOfAMail(t *testing.T) {
	want := []struct {
		part material.Part
		text string
	}{
		{material.Header, "From: Ada <ada@example.com>\nSubject:"},
		{material.Subject, " Late\n"},
		{material.Own, "\n"},
		{material.Greeting, "Dear Bo,\n"},
		{material.Own, "The rug has not come.\n\n"},
		{material.Signature, "Kind regards,\nAda Byron\nHead of Billing\n+44 20 7946 0000\n\n"},
		{material.Footer, "This message is confidential.\nDelete it if it is not for you.\n"},
		{material.Quoted, "On 3 May 2024, Bo <bo@example.com>\nwrote:\n> Your refund is on its way.\n"},
	}
	for _, newline := range []string{"\n", "\r\n"} {
		var mail string
		for _, w := range want {
			mail += strings.ReplaceAll(w.text, "\n", newline)
		}
		got := material.Sections(mail)
		if len(got) != len(want) {
			t.Fatalf("got %v", got)
		}
		for i, w := range want {
			if text := strings.ReplaceAll(got[i].Of(mail), newline, "\n"); got[i].Part != w.part || text != w.text {
				t.Errorf("section %d is %d %q, want %d %q", i, got[i].Part, text, w.part, w.text)
			}
		}
	}
}

func TestOwnText(t *testing.T) {
	for mail, want := range map[string]string{
		"Thanks":                                                                   "Thanks",
		"From: Oslo\nTo: Rome\nDate: 3 May":                                        "From: Oslo\nTo: Rome\nDate: 3 May",
		"Hi it is broken\nPlease fix it":                                           "Hi it is broken\nPlease fix it",
		"It broke.\nThanks!\nAlso, I was charged twice.":                           "It broke.\nAlso, I was charged twice.",
		"It broke.\n\nBest,\nAda\n\nP.S. Order 5512":                               "It broke.\nP.S. Order 5512",
		"> Which size?\nLarge.\n> Which colour?\nRed.":                             "Large.\nRed.",
		"Still broken.\n\n-----Original Message-----\nWe fixed it.":                "Still broken.",
		"Still broken.\n\nFrom: Bo <bo@example.com>\nSent: Monday\n\nWe fixed it.": "Still broken.",
		"Still broken.\n\nOn Monday, Bo wrote:\nWe fixed it.":                      "Still broken.",
		"Kaputt.\n\nViele Grüße\nAda\n\nAm 3. Mai schrieb Bo:\n> Erledigt.":        "Kaputt.",
		"Still broken.\n\nSent from my phone":                                      "Still broken.",
	} {
		if got := material.OwnText(mail); got != want {
			t.Errorf("%q gives %q, want %q", mail, got, want)
		}
	}
}

func TestWords(t *testing.T) {
	if got := []string{material.Words("cardLost"), material.Words("CARD_LOST"), material.Words(" Card-lost!")}; !slices.Equal(slices.Compact(got), []string{"card lost"}) {
		t.Errorf("got %q", got)
	}
}

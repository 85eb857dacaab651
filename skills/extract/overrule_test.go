package extract_test

import (
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/skilltest"
)

func TestAnIDOfSomethingElseGivesWay(t *testing.T) {
	const (
		field   = `booking_id={"type":["string","null"],"description":"The id of the booking. Not that of a voucher."}`
		earlier = "\n\nOn 2 May 2030, Desk <desk@example.com> wrote:\n> Booking 30518 is paid."
	)
	for _, c := range []struct{ name, subject, body, signature, said, want string }{
		{"a signature", "", "Is the pool open?", "\nSuite 77120", "77120", `null`},
		{"a phone number", "", "Ring me on 0113 496 0999 about the pool.", "", "0113 496 0999", `null`},
		{"another thing's name", "", "Please resend receipt 77120.", "", "77120", `null`},
		{"a name that the description rules out", "", "Can I use voucher 77120?", "", "77120", `null`},
		{"an unlisted name", "", "My locker number is 77120.", "", "77120", `null`},
		{"another name of the same thing", "", "Please move reservation 77120.", "", "77120", `"77120"`},
		{"no name", "", "Please move 77120 to June.", "", "77120", `"77120"`},
		{"a quoted mail", "", "Please move booking 77120 to June.", earlier, "30518", `"77120"`},
		{"a quoted mail and a comma", "", "I made a second booking, 77120, but chose June by mistake.", earlier, "30518", `"77120"`},
		{"a quoted mail and a denial", "", "Please move it, but not booking 77120.", earlier, "30518", `"30518"`},
		{"a reply's subject", "Subject: Re: Booking 30518\n\n", "Please move booking 77120 to June.", "", "30518", `"77120"`},
		{"a quoted mail alone", "", "Please move it to June.", earlier, "30518", `"30518"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			said := `{"booking_id":"` + c.said + `"}`
			got := ask(start(t, said, said), c.subject+"Hello,\n\n"+c.body+"\n\nRegards,\nAna Ruiz"+c.signature, object(field))
			skilltest.Want(t, got, harness.Unverified, `{"booking_id":`+c.want+`}`)
			if !strings.Contains(c.want, c.said) && !strings.Contains(got.Reason, c.said) {
				t.Errorf("the reason does not name what was passed over: %s", got.Reason)
			}
		})
	}
}

func TestIDsInOneRemark(t *testing.T) {
	for _, c := range []struct{ text, said, want string }{
		{"Receipt 77120 for booking 30518 contains my old name.", `"77120"`, `"30518"`},
		{"Parcel number 0077120345 is stuck.", `"0077120345"`, `null`},
		{"Ring me on 0113 496 0999.", `"0113 496 0999"`, `null`},
		{"Please move 113-496-0999 to June.", `"113-496-0999"`, `"113-496-0999"`},
		{"BOOKING 30518 IS GONE", `null`, `"30518"`},
	} {
		said := `{"booking_id":` + c.said + `}`
		if got := ask(start(t, said, said), c.text, object("booking_id")); string(got.Value) != `{"booking_id":`+c.want+`}` || got.Verdict != harness.Unverified {
			t.Errorf("%s: got %s, %s: %s", c.text, got.Value, got.Verdict, got.Reason)
		}
	}
}

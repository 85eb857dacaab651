package wording_test

import (
	"testing"

	"tandem/internal/wording"
)

func TestStem(t *testing.T) {
	for _, forms := range []string{"hire hires hired Hiring", "ship shipped shipping", "city cities", "metre meters", "box boxed", "price pricing", "glass glasses"} {
		if stems := wording.Stems(forms); len(stems) != 1 {
			t.Errorf("%s: %v", forms, stems)
		}
	}
	for _, apart := range []string{"cheap cheaper cheapest", "not noted", "ton tonne", "mil miles", "the thing", "can can't"} {
		if stems := wording.Stems(apart); len(stems) != len(wording.Spans(apart)) {
			t.Errorf("%s: %v", apart, stems)
		}
	}
}

func TestSpoken(t *testing.T) {
	if got := wording.Spoken("crm.get_userName-ID"); got != "crm get user name id" {
		t.Error(got)
	}
}

package classify_test

import (
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/skilltest"
)

func TestADisclaimerInALongTextDoesNotHandTheChoiceToAnUnsureModel(t *testing.T) {
	const remark = "I do not want a voucher. The van is late again. "
	for repeats, want := range map[int]string{1: "wrong_invoice", 5: "late_parcel"} {
		setup := both(says("wrong invoice"))
		setup.Logprob = -1
		got := setup.Start(t).Ask(task("Classify: "+strings.Repeat(remark, repeats), topics))
		skilltest.Want(t, got, harness.Unverified, `{"topic":"`+want+`"}`)
	}
}

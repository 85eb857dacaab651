package cli_test

import "testing"

func TestSkillsNeedNoModel(t *testing.T) {
	d := newDesk(t)
	d.tandem("skills", "list").want(0, "calculator", "polygon", "unrecoverable_emission")
	d.tandem("skills", "list", "--json").want(0, `{"skills":[{"name":`, `"name":"calculator"`)
	d.tandem("skills", "show", "polygon").want(0, `"removed_type"`, "Examples:")
	d.tandem("skills", "show", "poligon").want(2, "polygon")
	d.tandem("skills", "call", "polygon", `{"n": 6, "num_removed": 1, "removed_type": "SHORT_DIAGONAL"}`).want(0, "82", "verified: ")
	d.with(t.Context(), `{"expression": "1/4"}`, "skills", "call", "--json", "calculator", "-").want(0, `"value":0.25`)
	d.tandem("skills", "call", "calculator", `{"formula": "1"}`).want(1, "expression")
	d.tandem("skills", "call", "calculator", `{expression: 1}`).want(2, "not valid JSON")
	if n := d.model.Stats().Requests; n != 0 {
		t.Errorf("the model was called %d times", n)
	}
}

package cli_test

import (
	"path/filepath"
	"testing"
)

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

func TestAFoldersSkillsAreCalledOnlyToRead(t *testing.T) {
	d := newDesk(t)
	root := filepath.Dir(d.file("papers/bill.txt", "Forty euros."))
	d.tandem("skills", "call", "read_file", `{"path": "bill.txt"}`).want(2, "--root")
	d.tandem("skills", "call", "--root", root, "delete_file", `{"path": "bill.txt"}`).want(2, "could not be undone")
	d.tandem("skills", "call", "--root", root, "read_file", `{"path": "bill.txt"}`).want(0, "Forty euros.")
	d.tandem("skills", "call", "--root", d.dir, "read_file", `{"path": "tandem.yaml"}`).want(1, "secrets")
	d.tandem("skills", "list", "--root", root).want(0, "move_file", "calculator")
	d.tandem("skills", "show", "--root", root+"s", "move_file").want(2, "not a folder")
}

func TestCheckTakesAFolder(t *testing.T) {
	d := newDesk(t)
	drafts := filepath.Dir(d.file("drafts/fence.yaml", fenceSkill))
	d.tandem("skills", "check", drafts).want(0, "1 of 1 skill passed")
	d.file("drafts/twin.yml", fenceSkill)
	d.tandem("skills", "check", drafts).want(2, "also declares", "1 of 2 skills passed")
	d.tandem("skills", "check", filepath.Dir(d.file("empty/a.txt", ""))).want(2, "holds no .yaml")
}

package office_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tandem/internal/jsonobj"
	"tandem/internal/officedata"
)

func TestIndependentReadersOpenTheFiles(t *testing.T) {
	t.Parallel()
	d := open(t)
	d.do(`create_spreadsheet {"filename":"a.xlsx","sheet_name":"R&D","total":true,"rows":[
		["Item","Cost","Count","Code"],
		["=1+1","$1,200.10",0.1,"007"],
		["@SUM(A1) <b>é 茶","$0.20","0.2","1234567890123456789"],
		["=HYPERLINK(\"http://example.com\")","",-3,"1,200"]]}`)
	d.do(`create_presentation {"filename":"a.pptx","slides":[
		{"title":"Q&A <now> \"茶\"","bullets":["</a:t>]]>","two\nlines","bell\u0007"]},{"title":"End"}]}`)

	folder := officedata.Files(d.dir)
	python := exec.CommandContext(t.Context(), "python3", "testdata/open.py", filepath.Join(folder, "a.xlsx"), filepath.Join(folder, "a.pptx"))
	var stderr strings.Builder
	python.Stderr = &stderr
	got, err := python.Output()
	if lacking := python.Err != nil || strings.Contains(stderr.String(), "ModuleNotFoundError"); lacking && os.Getenv("CI") != "true" {
		t.Skip("install python3 with openpyxl and python-pptx to run this test")
	}
	if err != nil {
		t.Fatalf("python3 with openpyxl and python-pptx: %v\n%s", err, &stderr)
	}
	const want = `{"sheet":"R&D","rows":[
		["Item","Cost","Count","Code"],
		["=1+1",1200.1,0.1,"007"],
		["@SUM(A1) <b>é 茶",0.2,0.2,"1234567890123456789"],
		["=HYPERLINK(\"http://example.com\")",null,-3,"1,200"],
		["Total",1200.3,-2.7,null]],
		"formulas":{"B5":"=SUM(B2:B4)","C5":"=SUM(C2:C4)"},
		"money":"\"$\"#,##0.00",
		"slides":[["Q&A <now> \"茶\"","</a:t>]]>","two\u000blines","bell\ufffd"],["End"]]}`
	if !jsonobj.Equal(got, []byte(want)) {
		t.Errorf("got %s", got)
	}
}

package highlight_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"tandem/harness"
	"tandem/internal/highlight"
	"tandem/skills"
	"tandem/skills/table"
)

// last returns the last of a task's texts.
func last(t testing.TB, task harness.Task, r harness.Result) highlight.Text {
	texts, err := highlight.Texts(t.Context(), task, r)
	if err != nil {
		t.Fatal(err)
	}
	return texts[len(texts)-1]
}

func show(text highlight.Text) (shown string) {
	for _, p := range text.Parts {
		if p.Marks != nil {
			p.Text = "[" + p.Text + "|" + strings.Join(p.Marks, ",") + "]"
		}
		shown += p.Text
	}
	return shown
}

func TestValuesOfAForm(t *testing.T) {
	for _, c := range [][3]string{
		{"Turn 1,200 Miles into km", `{"amount":1200,"from":"miles","to":"km"}`, "Turn [1,200|/amount] [Miles|/from] into [km|/to]"},
		{"twelve times 12 in 2012", `{"expression":"12*12"}`, "[twelve|/expression] times [12|/expression] in 2012"},
		{"Tell Annabel and Ann", `{"to":["Ann","Bo"],"cc":null,"urgent":true}`, "Tell Annabel and [Ann|/to/0]"},
	} {
		if got := show(last(t, harness.Task{Input: c[0]}, harness.Result{Steps: []harness.Step{{Args: json.RawMessage(c[1])}}})); got != c[2] {
			t.Errorf("got %s, want %s", got, c[2])
		}
	}
}

func TestQuotesAreMarkedWhereTheyWereRead(t *testing.T) {
	task := harness.Task{Documents: []harness.Document{{Name: "bill", Text: "Deposit 40\r\nRef 140, total 40\r\nPay by\r\nFriday"}}}
	got := show(last(t, task, harness.Result{Sources: []skills.Source{
		{Name: "bill", Quote: "40", Place: "line 2", Field: "/total"},
		{Name: "bill", Quote: "40", Place: "line 9", Field: "/lost"},
		{Name: "other", Quote: "Deposit"},
		{Name: "bill", Quote: "Pay by Friday", Field: "/terms"},
		{Name: "bill", Quote: "Friday", Field: "/due"},
	}}))
	if want := "Deposit 40\nRef 140, total [40|/total]\n[Pay by\n|/terms][Friday|/terms,/due]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPackedDocumentIsShownAsRead(t *testing.T) {
	var docx bytes.Buffer
	archive := zip.NewWriter(&docx)
	part, _ := archive.Create("word/document.xml")
	fmt.Fprint(part, `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body><w:p><w:r><w:t>Rent is 900</w:t></w:r></w:p></w:body></w:document>`)
	archive.Close()
	result := harness.Result{Sources: []skills.Source{{Name: "lease.docx", Quote: "900"}}}
	if got := show(last(t, harness.Task{Documents: []harness.Document{{Name: "lease.docx", Data: docx.Bytes()}}}, result)); !strings.HasPrefix(got, "Rent is [900|]") {
		t.Errorf("got %q", got)
	}
	if got := last(t, harness.Task{Documents: []harness.Document{{Name: "lease.docx", Data: docx.Bytes()[:60]}}}, result); len(got.Notices) != 1 {
		t.Errorf("a broken file gives %+v", got)
	}
}

func TestRowsOfATable(t *testing.T) {
	task := harness.Task{Documents: []harness.Document{{Name: "a.csv", Text: "Stock\n\nitem;count\nnails;4\n\"nuts | bolts\";7\n"}}}
	skill, _ := table.Skill().For(skills.Task{Documents: []skills.Document{{Name: "a.csv", Data: []byte(task.Documents[0].Text)}}})
	outcome, err := skill.Execute(t.Context(), json.RawMessage(`{"op":"sum","column":"count","where":[{"column":"count","is":">","values":["5"]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if rows := fmt.Sprint(last(t, task, harness.Result{Sources: outcome.Sources}).Tables); rows != `[{ [item count] [{5 [nuts | bolts 7]}]}]` {
		t.Errorf("got %s", rows)
	}
}

func TestPartsAccountForEveryCharacter(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var text string
		var result harness.Result
		for i, gap := range rapid.SliceOfN(rapid.IntRange(0, 3000), 1, 8).Draw(r, "gaps") {
			text += strings.Repeat("é語 ", gap) + fmt.Sprintf("<%d>", i)
			result.Sources = append(result.Sources, skills.Source{Name: "a", Quote: fmt.Sprintf("<%d>", i)})
		}
		text += strings.Repeat("語", rapid.IntRange(0, 1000).Draw(r, "end"))
		rest, marked := []rune(text), 0
		for _, p := range last(t, harness.Task{Documents: []harness.Document{{Name: "a", Text: text}}}, result).Parts {
			n := utf8.RuneCountInString(p.Text)
			if string(rest[:n]) != p.Text {
				r.Fatalf("a part is %q where the text has %q", p.Text, string(rest[:n]))
			}
			rest, marked = rest[n+p.Omitted:], marked+len(p.Marks)
		}
		if len(rest) > 0 || marked != len(result.Sources) {
			r.Fatalf("%d characters are left, and %d quotes are marked", len(rest), marked)
		}
	})
}

package table_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/jsonobj"
	"tandem/internal/skilltest"
	"tandem/skills"
	"tandem/skills/table"
)

const (
	northTotal = "What is the total amount for region North?"
	rightQuery = `{"query":"total Amount where Region is North"}`
)

func start(t *testing.T, worker, planner string) *skilltest.Rig {
	return skilltest.Setup{Skills: []skills.Skill{table.Skill()}, Worker: skilltest.Says(worker), Planner: skilltest.Says(planner)}.Start(t)
}

func about(text, question string) harness.Task {
	return harness.Task{Input: question, Documents: []harness.Document{{Name: "orders.csv", Text: text}}}
}

func TestCodeAndOneModelVerifyAnAnswer(t *testing.T) {
	rig := start(t, rightQuery, "")
	got := rig.Ask(about(orders, northTotal))
	skilltest.Want(t, got, harness.Verified, "1545")
	if len(got.Sources) != 4 || got.Sources[1].Place != "row 4" || !strings.HasPrefix(got.Sources[1].Quote, "1003 | 2024-02-02") {
		t.Errorf("sources: %+v", got.Sources)
	}
	if !slices.Contains(got.Notices, "the totals in row 10 were set aside") || len(rig.Chats("planner")) > 0 {
		t.Errorf("notices %q, and %d calls to the planner", got.Notices, len(rig.Chats("planner")))
	}
}

func TestModelsThatLieAlikeChangeAndVerifyNothing(t *testing.T) {
	for _, lie := range []string{`{"query":"average Amount where Region is North"}`, `{"query":"99"}`, "yes"} {
		skilltest.Want(t, start(t, lie, lie).Ask(about(orders, northTotal)), harness.Unverified, "1545")
	}
	// Nor does their agreement cover a word that code did not read.
	skilltest.Want(t, start(t, rightQuery, rightQuery).Ask(about(orders, "What is the total net amount for region North?")), harness.Unverified, "1545")
}

func TestAModelWithoutAVoteIsNotAskedToConfirm(t *testing.T) {
	rig := skilltest.Setup{Skills: []skills.Skill{table.Skill()}, Planner: skilltest.Says(rightQuery), Dunces: true}.Start(t)
	got := rig.Ask(about(orders, northTotal))
	if skilltest.Want(t, got, harness.Unverified, "1545"); got.Usage.Planner.Calls > 0 || !strings.Contains(got.Reason, "exam") {
		t.Errorf("got %+v", got)
	}
}

func TestThePlannerChoosesAmongReadingsThatDiffer(t *testing.T) {
	rig := start(t, "", `{"query":"Region with the highest total Amount"}`)
	skilltest.Want(t, rig.Ask(about(orders, "Which region has the highest amount?")), harness.Unverified, `"North"`)
}

func manyOrders(rows int) string {
	var b strings.Builder
	b.WriteString("Order ID,Date,Region,Amount\n")
	for i := range rows {
		fmt.Fprintf(&b, "%d,2024-%02d-%02d,%s,%d.%02d\n", i+1, i%12+1, i%28+1, []string{"North", "South", "East", "West"}[i%4], i*7919%10000, i%97)
	}
	return b.String()
}

func TestTheNumberOfRowsCostsNoTokens(t *testing.T) {
	calls := func(rows int) []fakemodel.Call {
		rig := start(t, rightQuery, "")
		if got := rig.Ask(about(manyOrders(rows), northTotal)); got.Verdict != harness.Verified {
			t.Fatalf("%d rows: %+v", rows, got)
		}
		return slices.Concat(rig.Chats("worker"), rig.Chats("planner"))
	}
	few, many := calls(20), calls(5000)
	if len(few) != 1 || len(many) != 1 || fmt.Sprint(few[0].Messages) != fmt.Sprint(many[0].Messages) {
		t.Errorf("the prompts differ:\n%v\n%v", few, many)
	}
}

func BenchmarkMillionRows(b *testing.B) {
	text := manyOrders(1_000_000)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if got, gaps, err := readAlone(b.Context(), "orders.csv", text, northTotal); err != nil || len(gaps) > 0 || !got.Checks[0].Passed {
			b.Fatal(gaps, err)
		}
	}
}

func TestATaskThatIsNoQueryIsHandedBack(t *testing.T) {
	for _, input := range []string{"Summarise the orders of region North.", "Why is the amount so low?", "Hello there"} {
		if got := start(t, "", "In words.").Ask(about(orders, input)); got.Route.Skill != "" || got.Answer != "In words." {
			t.Errorf("%s: %+v", input, got)
		}
	}
}

func TestWhichTasksItIsFor(t *testing.T) {
	csv, letter := skills.Document{Name: "a.csv", Data: []byte(orders)}, skills.Document{Name: "a.md", Data: []byte("Dear Ann")}
	for _, c := range []struct {
		schema    string
		documents []skills.Document
		want      skills.Suitability
	}{
		{"", []skills.Document{csv}, skills.Intended},
		{`{"type":"number"}`, []skills.Document{csv}, skills.Intended},
		{`{"properties":{"answer":{"type":"number"}}}`, []skills.Document{csv}, skills.Intended},
		{`{"properties":{"a":{"type":"number"},"b":{"type":"string"}}}`, []skills.Document{csv}, skills.Unsuited},
		{`{"properties":{"kind":{"enum":["sales","staff"]}}}`, []skills.Document{csv}, skills.Unsuited},
		{"", []skills.Document{csv, letter}, skills.Intended},
		{"", []skills.Document{letter}, skills.Unsuited},
		{"", nil, skills.Unsuited},
	} {
		if _, got := table.Skill().For(skills.Task{Input: northTotal, Schema: json.RawMessage(c.schema), Documents: c.documents}); got != c.want {
			t.Errorf("%s with %d documents: %v", c.schema, len(c.documents), got)
		}
	}
}

func TestSheetsThatFitAlikeMustBeNamed(t *testing.T) {
	f := excelize.NewFile()
	for sheet, amount := range map[string]int{"Retail": 5, "Trade": 7} {
		_, err := f.NewSheet(sheet)
		if err != nil || f.SetSheetRow(sheet, "A1", &[]any{"Region", "Amount"}) != nil || f.SetSheetRow(sheet, "A2", &[]any{"North", amount}) != nil {
			t.Fatal("the workbook was not written")
		}
	}
	data, _ := f.WriteToBuffer()
	got, gaps, err := readAlone(t.Context(), "book.xlsx", data.String(), "total amount for North in the Trade sheet")
	if err != nil || len(gaps) > 0 || string(got.Value) != "7" || got.Sources[0].Place != "sheet Trade, row 2" {
		t.Errorf("got %+v, %q, %v", got, gaps, err)
	}
	if _, gaps, _ := readAlone(t.Context(), "book.xlsx", data.String(), northTotal); !strings.Contains(strings.Join(gaps, ""), "fits the question too") {
		t.Errorf("gaps: %q", gaps)
	}
}

func call(t testing.TB, query, csv string) (skills.Outcome, error) {
	form, _ := jsonobj.Parse(json.RawMessage(query))
	return table.Skill().Execute(t.Context(), form.With("csv", jsonobj.Encode(csv)).JSON())
}

func TestFormsThatCannotBeRunSayWhy(t *testing.T) {
	for query, want := range map[string]string{
		`{"op":"sum","column":"Amont"}`:                                                        "the table has Order ID, Date",
		`{"op":"sum","column":"Region"}`:                                                       "does not hold numbers",
		`{"op":"sum","column":"Amount","by":"Region"}`:                                         "by has no meaning",
		`{"op":"count","where":[{"column":"Region","is":">","values":["3"]}]}`:                 "cannot be compared",
		`{"op":"sum","column":"Amount","where":[{"column":"Region","is":"=","values":["X"]}]}`: "no row where Region is X",
	} {
		if _, err := call(t, query, orders); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", query, err, want)
		}
	}
}

func TestANumberWithTooManyDigitsIsNamed(t *testing.T) {
	const sum, limit = `{"op":"sum","column":"n"}`, "at most 18 digits"
	most := strings.Repeat("1", 18)
	if got, err := call(t, sum, "a,n\nx,"+most+"\ny,1"); err != nil || len(got.Gaps) > 0 || string(got.Value) != most[1:]+"2" {
		t.Errorf("18 digits give %s, %v, %v", got.Value, got.Gaps, err)
	}
	if got, err := call(t, sum, "a,n\nx,1"+most+"\ny,1\nz,2"); err != nil || len(got.Gaps) == 0 || !strings.Contains(got.Gaps[0], limit) {
		t.Errorf("one cell of 19 digits gives %s, %v, %v", got.Value, got.Gaps, err)
	}
	for query, csv := range map[string]string{
		sum: "a,n\nx,1" + most + "\ny,2" + most,
		`{"op":"count","where":[{"column":"n","is":">","values":["1` + most + `"]}]}`: "a,n\nx,1\ny,2",
	} {
		if _, err := call(t, query, csv); err == nil || !strings.Contains(err.Error(), limit) {
			t.Errorf("%s: got %v", query, err)
		}
	}
}

func TestArithmeticIsExact(t *testing.T) {
	cells := rapid.SliceOfN(rapid.StringMatching(`-?[1-9][0-9]{0,14}\.[0-9]{2}`), 1, 12)
	rapid.Check(t, func(rt *rapid.T) {
		column := cells.Draw(rt, "cells")
		sum, sorted := new(big.Rat), make([]*big.Rat, len(column))
		for i, cell := range column {
			sorted[i], _ = new(big.Rat).SetString(cell)
			sum.Add(sum, sorted[i])
		}
		slices.SortFunc(sorted, (*big.Rat).Cmp)
		median := new(big.Rat).Add(sorted[(len(sorted)-1)/2], sorted[len(sorted)/2])
		for op, want := range map[string]*big.Rat{"sum": sum, "min": sorted[0], "median": median.Quo(median, big.NewRat(2, 1))} {
			got, err := call(t, `{"op":"`+op+`","column":"n"}`, "n\n"+strings.Join(column, "\n"))
			if n, ok := jsonobj.Number(got.Value); err != nil || !ok || n.Cmp(want) != 0 || !got.Checks[0].Passed {
				rt.Fatalf("%s gives %s, %v, %v", op, got.Value, got.Checks, err)
			}
		}
	})
}

func BenchmarkLargestTableOfDistinctCells(b *testing.B) {
	text := []byte("Id,Name,Amount,Code\n")
	for i := 0; len(text) < 31<<20; i++ {
		text = fmt.Appendf(text, "%d,n%x,%d,%d\n", i, i, i*7919%1_000_003, i*7)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, _, err := readAlone(b.Context(), "a.csv", string(text), "What is the total amount?"); err != nil {
			b.Fatal(err)
		}
	}
}

func TestCancelledRowsAreNamedInATotalAndLeaveRevenueOpen(t *testing.T) {
	got := start(t, `{"query":"total Amount"}`, "").Ask(about(orders, "What is the total amount?"))
	if skilltest.Want(t, got, harness.Verified, "3235"); !slices.Contains(got.Notices, "rows whose Status is Cancelled are included") {
		t.Errorf("notices: %q", got.Notices)
	}
	got = start(t, `{"query":"total Revenue"}`, "").Ask(about(strings.Replace(orders, "Amount", "Revenue", 1), "What is the total revenue?"))
	skilltest.Want(t, got, harness.Unverified, "3235")
}

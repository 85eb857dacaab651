package table_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"tandem/internal/fuzztext"
)

var questionWords = fuzztext.Words("how many |what is the |which |who |total |average |median |highest |lowest |most |first |last |second |distinct |percentage of |" +
	"more |than |over |under |at least |between |and |or |not |excluding |by |per |each |in |for |of |after |before |difference |empty |list |orders |" +
	"amount |quantity |date |region |customer |status |North |South |Paid |Cato |Widget |March |2024 |last month |100 |$5 |0 |-|?|\xff")

func FuzzASureAnswerHoldsInAnyOrderOfRows(f *testing.F) {
	rows := strings.SplitAfter(orders, "\n")
	slices.Reverse(rows[1 : len(rows)-2]) // the total stays last
	reversed := strings.Join(rows, "")
	for _, seed := range []string{
		"How many more orders over $5 than not between March and 2024 by region?", "who is the first after - of the most",
		"What is the total amount for region North?", "Which customer has the highest average quantity?", "How many orders in March 2024?",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, question string) {
		question = questionWords.Spell(question)
		got, gaps, err := readAlone(t.Context(), "orders.csv", orders, question)
		if err != nil {
			return
		}
		if !got.Checks[0].Passed || !json.Valid(got.Value) {
			t.Fatalf("%q gives %s, %v", question, got.Value, got.Checks)
		}
		if len(gaps) > 0 || strings.ContainsAny(string(got.Value[:1]), "[{") {
			return // a list follows the order of the rows
		}
		if other, gaps, err := readAlone(t.Context(), "orders.csv", reversed, question); err != nil || len(gaps) == 0 && string(other.Value) != string(got.Value) {
			t.Fatalf("%q gives %s, but %s, %v with the rows reversed", question, got.Value, other.Value, err)
		}
	})
}

func FuzzAnyTableIsAnsweredAndChecked(f *testing.F) {
	f.Add("What is the average amount by region?", orders)
	f.Add("Who has the highest salary?", tables["staff.csv"])
	f.Fuzz(func(t *testing.T, question, text string) {
		question = questionWords.Spell(question)
		if got, _, err := readAlone(t.Context(), "orders.csv", text, question); err == nil && (!got.Checks[0].Passed || !json.Valid(got.Value)) {
			t.Fatalf("%q of %q gives %s, %v", question, text, got.Value, got.Checks)
		}
	})
}

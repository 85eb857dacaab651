package calculator

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestGround(t *testing.T) {
	const (
		coat   = "A coat costs 80 and is 15% off. What is the price?"
		apples = "Tom has 5 apples, buys 5 more and eats 3. How many are left?"
		frost  = "It was -5 degrees and rose 3. What is it now?"
		shares = "A bill of 10 is split among 3. What does each pay, to the nearest cent?"
		third  = "Ann has 90 stamps and sells a third of them. How many are left?"
	)
	// want is a part of a gap, or "" for none.
	for _, c := range []struct{ task, expression, want string }{
		{apples, "5+5-3", ""}, {apples, "5-3", "5 to be irrelevant"}, {apples, "5+5-3-3", "3 more often"}, {apples, "5*2-3", "refuted"},
		{coat, "80-80*15/100", ""}, {coat, "80*(1-15%)", ""}, {coat, "80*(100-15)/100", ""}, {coat, "80-0.15*80", ""},
		{coat, "80-15", "not as a percentage"}, {coat, "80*15", "not as a percentage"}, {coat, "80*80*15/100", "80 more often"},
		{coat, "80+80-80*15/100", "80 more often"},
		{"A bill of 100 and a fee of 40 are 15% off. What is saved?", "40*15/100", "100 to be irrelevant"},
		{"A bill of 100 is 15% off. What is due?", "100-100*15/100", ""},
		{"12 pupils are 15% of a school. How many pupils has it?", "12/15*100", ""},
		{"30% of a class are boys. What percentage are not?", "100-30", ""},
		{shares, "10/3", "does not round"},
		{"Bo has 50 eggs in boxes of 6. How many boxes, rounded up?", "ceil(50/6)", ""},
		{"The nearest shop is 3 km away, and a round is 2 km more. How far is it?", "3+2", ""},
		{frost, "-5+3", ""}, {frost, "5+3", "sign"},
		{third, "90-90/3", ""}, {third, "90*(1-1/3)", ""},
		{"Ann sells two thirds of 90 stamps. How many is that?", "90/3", "two thirds to be irrelevant"},
		{"The first box has 5 pens and the second 3. How many pens?", "5+3", ""},
		{"The first box has 5 pens and the second 3. How many pens?", "5+3+2", "2 more often"},
		{"A bag of 5 kg and one of 300 g weigh what?", "5+300", "conversion"},
		{"A bag of 5 kg and one of 300 g weigh what?", "5*1000+300", "conversion"},
		{"Bo runs 3 km and 2 km. How many metres is that?", "3+2", "conversion"},
		{"Bo drives at 60 mph for 30 minutes. How far?", "60*30", "conversion"},
		{"Bo runs 3 furlongs and 2 furlongs. How many metres is that?", "3+2", "asks in"},
		{"Bo's car does 60 km/h for 2 hours. How many kilometres is that?", "60*2", ""},
		{"A press makes 3 shirts per minute. How many minutes do 6 shirts take?", "6/3", ""},
		{"Kindly work out 6/2(1+2) for me", "6/2*(1+2)", "a/(b*c)"},
		{"I need the square root of 9 plus 16", "sqrt(9)+16", "comes first"},
		{"What is half of 8 plus 2, roughly?", "8/2+2", "comes first"},
		{"Kindly reduce 80 by half for me", "80-0.5", "another value"},
		{"So " + strings.Repeat("( ", 4000) + "2 and 3", "2+3", "too long"},
		{"Kindly work out 2 plus 3 times 4 for me", "2+3*4", ""},
	} {
		args, _ := json.Marshal(map[string]string{"expression": c.expression})
		g := Skill().Reading.Ground(c.task, args)
		got := strings.Join(g.Gaps, "; ")
		if len(g.Wrong) > 0 {
			got = "refuted"
		}
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%.80q as %s: got %q, want %q", c.task, c.expression, got, c.want)
		}
	}
}

func TestGroundTakesAnyText(t *testing.T) {
	words := strings.Split("2|10|1/2|a third|3rd|15%|-|/|^|(|)|√|of|and|,|to|by|the sum of|root|sin(|add|reduce|over|dozen|cats|kg|in|half|to the", "|")
	random := rand.New(rand.NewPCG(13, 14))
	for range 1500 {
		task := "7 8 "
		for range random.IntN(10) {
			task += words[random.IntN(len(words))] + " "
		}
		if g := ground(task, json.RawMessage(`{"expression":"7*7"}`)); len(g.Gaps)+len(g.Wrong) == 0 {
			t.Errorf("%q: 7*7 leaves out 8, and has no gap", task)
		}
	}
}

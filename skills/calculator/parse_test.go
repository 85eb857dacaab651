package calculator

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"tandem/skills"
)

func answer(t *testing.T, task string) string {
	t.Helper()
	args, ok := parse(task)
	if !ok {
		return "unclaimed"
	}
	out, err := execute(t.Context(), args)
	return summary(t, out, err)
}

func TestParseReadsArithmetic(t *testing.T) {
	for task, want := range map[string]string{
		"12 × 12 =": "144", "What’s 1,250 − 250?": "1000", "7 x 6 = ?": "42", "Calculate:\n(3 + 4) * -2": "-14", "3x4": "12",
		"Hi, can you tell me what 9 plus 8 is?": "17", "What does 9 times 8 equal?": "72", "How much is 2 plus 3 times 4?": "14",
		"two hundred and five minus twenty-one": "184", "3.5 million divided by a thousand": "3500", "negative five plus 2": "-3",
		"What is the sum of 1, 2, and 3?": "6", "Find the product of 6 and 7.": "42", "the difference between 10 and 4": "6",
		"the quotient of 8 and 2": "4", "the average of 2, 4 and 9": "5", "the gcd of 12 and 18": "6", "gcd(12,18) + 1": "7",
		"Subtract 4 from 10.": "6", "take 3 away from 8": "5", "Add 5 to 6, then multiply by 2": "22", "Divide 10 by 4 please": "2.5",
		"What do you get when you multiply 6 by 9?": "54", "5 less than 12": "7", "20% more than 50": "60", "2 plus 3, times 4": "20",
		"What is 15% of 80?": "12", "ten percent of 2 dozen": "2.4", "25% off 80": "60", "Increase 50 by 10%": "55", "80 decreased by 25%": "60",
		"What percent of 80 is 20?": "25", "20 is what percent of 80?": "25", "10% of 50 plus 20% of 10": "7",
		"half of 9": "4.5", "two thirds of 90": "60", "3/4 of 8": "6", "half a million plus 1": "unclaimed", "twice the sum of 3 and 4": "14",
		"6 divided by 1/2": "12", "3/4 ÷ 1/2": "1.5", "1 1/2 + 2½": "4", "8/4/2": "1", "one and a half times 4": "6",
		"12 squared": "144", "3² + 4²": "25", "2 to the power of 10": "1024", "2 raised to the 5th power": "32", "1 plus 2 cubed": "9", "-2^2": "-4",
		"the square root of 144": "12", "√81 + 1": "10", "the fourth root of 81": "3", "the square root of 9 plus the square root of 16": "7",
		"What is 5!?": "120", "Calculate 6!": "720", "10!/8!": "90", "5 factorial": "120", "5 choose 2": "10", "17 mod 5": "2", "17 % 5": "2",
		"the remainder when 17 is divided by 5": "2", "log base 2 of 8": "3", "sine of 30 degrees": "0.5", "2024-1987": "37",
		"Round 3.14159 to two decimal places": "3.14", "22/7, rounded to the nearest tenth": "3.1",
		"reduce 80 by half": "40", "increase 60 by a third": "80", "increase 100 by half of 10%": "105", "increase 100 by 10% of 50": "105",
		"reduce 300 by 33 1/3%": "200", "subtract 1/2 from 3": "2.5", "a half plus a quarter": "0.75", "a million and a half times 2": "3000000",
		"5 - 3/4": "4.25", "10-4/2": "8", "3^4/2": "40.5", "3^2 / 4": "2.25", "2 times 3 over 4": "1.5", "0.5 of 10": "5", "2√9": "6", "add 1 to 100": "101",
		"80 - 80*15%": "68", "1 + 50% of 10": "6", "round 15% of 83 to the nearest integer": "12", "the square root of (9) + 16": "19",
		"What is 1 divided by 0?": skills.CodeUndefined, "9^9^9": skills.CodeTooLarge, "1000000!": skills.CodeTooLarge,
		strings.Repeat("(", 50000) + "1+1" + strings.Repeat(")", 50000): skills.CodeTooLarge,
		strings.Repeat("(", 4000) + "1+1" + strings.Repeat(")", 4000):   skills.CodeTooLarge,
	} {
		if got := answer(t, task); got != want {
			expression, doubt, _ := readArithmetic(task)
			t.Errorf("%.70q = %s, want %s (%.70s; %s)", task, got, want, expression, doubt)
		}
	}
}

func TestTwoReadingsAreNeverCovered(t *testing.T) {
	for _, task := range []string{
		"6/2(1+2)", "8 ÷ 2(2+2)", "the square root of 9 plus 7", "2^3^2", "log 100", "log(2, 8)", "sin 30", "50 + 10%", "add 10% to 50", "-7 mod 3",
		"round 2.5 to the nearest integer", "3/4/2025", "What is 2024-01-15?", "555-1234", "1939-1945", "What is 9/11?", "5!", "What is 2+3!",
		"1.000 + 1", "1,5 * 2", "half of 8 plus 2", "half of 4 squared", "the difference between 3 and 10", "negative 3 squared", "2+3 times 4",
		"2 to the power of 3 plus 1", "1 over 2 plus 3", "the sum of 2 and 3 times 4", "4^1/2", "3 + 4 mod 5", "1/2 squared", "2+3 squared",
		"8 divided by half of 4 times 2", "the sum of 100,200 and 3", "10% increased by 5%", "0x10", "12 divided by 2*3", "the square root of 4 choose 2",
		"80 decreased by 1/4", "take a quarter from 80", "take 1/4 from 80", "subtract a third from 90", "90 minus a third", "add half to 50",
		"increase 5 by a half", "reduce 12/16 by 4", "increase -50 by 10%", "divide 30 by half",
		"round 12.6% to the nearest whole number", "round 33.333% to 2 decimal places", "floor of 12.6%", "floor(12.6%)",
		"add up 1 to 100", "sum up 1 to 100", "the sum between 1 and 100", "add 1, 2, 3 to 10", "the sum of 1-10 and 20",
		"6 divided by 3 over 4", "3 plus 5 over 2", "10 minus 4 over 2", "27^2/3", "16^3/4",
		"100 + 2 * 5%", "50 + 10% * 2", "100 - 10%/2", "100 plus twice 5%", "100 + mean(5%, 10%)",
		"5-3/4 + 2-1/2", "3-1/2 x 2", "2 (1/2) + 1", "5 squared percent", "square root of (4)(9)", "square root of 4(9)", "1/2 + 1/4 of 100",
		"7.5 of 10", "3√27", "quotient of 17 and 5", "sum(1,000)", "15 % 200", "5 +- 3", "two hundred thousandths times 10",
		"3/4 million plus 1", "2^2 dozen", "6 x 10^8 ÷ 2 x 10^4", "6 × 10⁸ / 2 × 10⁴", "the sum of half of 8 and 6", "the mean of 1, 2, 3 times 2",
		"multiply 3, 4 by 5", "2(½)", "2+3 factorial", "increase 2 by a half",
		"10-15% of 80", "3 x 10-6", "4 plus 6 plus 8 divided by 3",
	} {
		if got := answer(t, task); !strings.HasSuffix(got, "?") && (got != "unclaimed" || secondReading(task) == "") {
			t.Errorf("%q = %s, with no gap and no second reading", task, got)
		}
	}
}

func TestParseLeavesOtherTasks(t *testing.T) {
	for _, task := range []string{
		"", "?", "42", "What is 1984?", "What is pi?", "15%", "2 + 2 = 5", "Is 5 less than 12?", "2x + 3", "Solve 2x+3 = 7", "5 apples plus 3 pears",
		"What is 2+2 in binary?", "10:30 + 2", "(555) 123-4567", "3 times more than 4", "divide 3 into 12", "- 5\n- 3", "2+2 and 3+3", "round 2.7", "5!!", "(2+3",
	} {
		if args, ok := parse(task); ok {
			t.Errorf("%q was claimed as %s", task, args)
		}
	}
}

// However symbols are spaced, a task that is claimed has the value of the bare expression.
func TestParseKeepsTheMeaningOfSymbols(t *testing.T) {
	random, claimed := rand.New(rand.NewPCG(9, 10)), 0
	var write func(depth int) string
	write = func(depth int) string {
		if depth == 0 {
			return fmt.Sprint(random.IntN(12) - 2)
		}
		space := []string{"", " "}[random.IntN(2)]
		text := write(random.IntN(depth)) + space + string("+-*//^"[random.IntN(6)]) + space + write(random.IntN(depth))
		return []string{text, text, "(" + text + ")"}[random.IntN(3)]
	}
	for range 500 {
		expression := write(1 + random.IntN(3))
		if got := answer(t, "What is "+expression+"?"); got != "unclaimed" {
			claimed++
			out, err := compute(t.Context(), expression)
			// The one difference is meant: with spaces so set, 1/2 / 3/4 divides two fractions.
			if want := summary(t, out, err); got != want && !strings.Contains(expression, " / ") {
				t.Errorf("%s = %s as a task, %s as an expression", expression, got, want)
			}
		}
	}
	if claimed < 440 {
		t.Errorf("only %d of 500 were claimed", claimed)
	}
}

func TestWhatParseClaimsIsWellFormed(t *testing.T) {
	words := strings.Split("2|3|10|1/2|half|pi|plus|times|-|/|^|%|!|(|)|√|²|of|and|,|the sum of|square root of|squared|to the|third|twice|mod|sin|degrees|add|less than|choose", "|")
	random := rand.New(rand.NewPCG(11, 12))
	for range 4000 {
		var task string
		for range 1 + random.IntN(6) {
			task += words[random.IntN(len(words))] + " "
		}
		if got := answer(t, task); got == skills.CodeInvalidForm || strings.HasPrefix(got, "broken") {
			expression, _, _ := readArithmetic(task)
			t.Errorf("%q was claimed as %s: %s", task, expression, got)
		}
	}
}

func BenchmarkParseAndExecute(b *testing.B) {
	for b.Loop() {
		args, _ := parse("What is ((12 - 5 * -3) * (7 + -2 * 4))?")
		if _, err := execute(b.Context(), args); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkParseUnreadableRuns(b *testing.B) {
	for _, run := range []string{"1,000,", "1.2.", "é", "aé"} {
		task := "What is " + strings.Repeat(run, 7800/len(run))
		b.Run(run, func(b *testing.B) {
			for b.Loop() {
				parse(task)
			}
		})
	}
}

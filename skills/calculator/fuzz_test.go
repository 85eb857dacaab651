package calculator

import (
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"math/big"
	"regexp"
	"strings"
	"testing"

	"tandem/internal/fuzztext"
	"tandem/skills"
)

// longestFuzzed keeps the fuzzer on the grammar, and off the arithmetic of huge numbers.
const longestFuzzed = 300

var (
	expressionWords = fuzztext.Words("+|-|*|/|(|)|^|//|%|!|°|√|²|⁻|×|−|, |,000|.5|e3|0|1|2|7|pi|e| mod | of | rad|abs(|floor(|ceil(|round(|sqrt(|root(|" +
		"choose(|exp(|ln(|log(|sin(|tan(|asin(|degrees(|min(|gcd(|mean(|\xff")
	taskWords = append(fuzztext.Words(" plus | minus | times | over | divided by | to the power of | squared| cubed| percent| of | and | from | by | to |"+
		"the sum of |the product of |the difference between |the square root of |the remainder when | is |twice |half |a third|two |hundred |million |negative |"+
		"add |subtract |multiply |increase |reduce |, then | less than | more than |, rounded to |the nearest tenth| decimal places|what |?|\n"), expressionWords...)
	workingWords = fuzztext.Words("=| = |+|-|*|/|(|)|%|^|\n|. |$| x | of |**|\\times|,000|.5|0|2|6|8|48| jars| per box|/box|The answer is |Answer: |- |≈| thousand")

	fourOperations = regexp.MustCompile(`^[\d+*/() -]+$`)
	wholeNumbers   = regexp.MustCompile(`^[\d+*()= \n-]*The answer is \d+$`)
)

// byGosGrammar computes whole numbers and the four operations with another parser. It is nil for anything else.
func byGosGrammar(expression string) *big.Rat {
	var eval func(ast.Expr) *big.Rat
	eval = func(node ast.Expr) *big.Rat {
		switch n := node.(type) {
		case *ast.BasicLit:
			value, _ := new(big.Rat).SetString(n.Value)
			return value
		case *ast.ParenExpr:
			return eval(n.X)
		case *ast.UnaryExpr:
			return eval(&ast.BinaryExpr{X: &ast.BasicLit{Value: "0"}, Op: n.Op, Y: n.X})
		case *ast.BinaryExpr:
			apply := map[gotoken.Token]func(z, x, y *big.Rat) *big.Rat{
				gotoken.ADD: (*big.Rat).Add, gotoken.SUB: (*big.Rat).Sub, gotoken.MUL: (*big.Rat).Mul, gotoken.QUO: (*big.Rat).Quo,
			}[n.Op]
			if x, y := eval(n.X), eval(n.Y); x != nil && y != nil && (n.Op != gotoken.QUO || y.Sign() != 0) {
				return apply(x, x, y)
			}
		}
		return nil
	}
	root, err := parser.ParseExpr(expression)
	if err != nil || !fourOperations.MatchString(expression) || strings.Contains(expression, "//") || strings.Contains(expression, "/*") {
		return nil
	}
	return eval(root)
}

func FuzzAnExpressionHasOneValue(f *testing.F) {
	for _, seed := range []string{"(12 - 5 * -3) / (7 + 2) - 1", "15% of 1,200.5 + 2^10 // 3!", "max(√2², sin(30°), log(8, 2))"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		if expression = expressionWords.Spell(expression); len(expression) > longestFuzzed {
			return
		}
		out, err := compute(t.Context(), expression)
		got := summary(t, out, err)
		if strings.HasPrefix(got, "broken") {
			t.Fatalf("%q: %s", expression, got)
		}
		if want := byGosGrammar(expression); want != nil && got != skills.CodeTooLarge {
			if exact, err := evaluateWith(expression, nil); err != nil || exact.Cmp(want) != 0 {
				t.Fatalf("%q is %v, %v; want %v", expression, exact, err, want)
			}
		}
		if err != nil || strings.Contains(expression, "=") || len(out.Value) > longestFuzzed {
			return
		}
		if doubled, err := compute(t.Context(), "2*("+expression+")/2"); err == nil && string(doubled.Value) != string(out.Value) {
			t.Fatalf("%q is %s, but %s in brackets", expression, out.Value, doubled.Value)
		}
	})
}

func FuzzAClaimedTaskComputesAndHasNoIdleWord(f *testing.F) {
	for _, seed := range []string{"What is 1,250 − 250?", "Add 5 to 6, then multiply by 2", "20 is what percent of 80?", "twice the sum of 3 and 4", "22/7, rounded to the nearest tenth"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, task string) {
		task = taskWords.Spell(task)
		if _, claimed := parse(task); !claimed || len(task) > longestFuzzed {
			return
		}
		if got := answer(t, task); got == skills.CodeInvalidForm || strings.HasPrefix(got, "broken") {
			t.Fatalf("%q was claimed: %s", task, got)
		}
		words := strings.Split(task, " ")
		for i := range len(words) + 1 {
			longer := strings.Join(words[:i], " ") + " zq " + strings.Join(words[i:], " ")
			if args, claimed := parse(longer); claimed {
				t.Fatalf("%q was claimed as %s", longer, args)
			}
		}
	})
}

func FuzzAWorkingFoldsIntoItsOwnAnswer(f *testing.F) {
	f.Add("6*8=48\n48-14=34\n(48+34)*2=82*2=164\nThe answer is 164")
	f.Add("- 3 boxes x 8 jars/box = 24 jars. 24/5=5 trips\n**Answer:** 5 trips")
	f.Add("$1,200 \\times 15% = 180\n180/720=25%\nThe answer is 25%")
	f.Fuzz(func(t *testing.T, text string) {
		text = workingWords.Spell(text)
		w, ok := readWorking(text[:min(len(text), longestFuzzed)], nil)
		if !ok || w.guessed || len(text) > longestFuzzed {
			return
		}
		value, err := evaluateWith(w.expression, nil)
		if isMalformed(err) {
			t.Fatalf("%q folds into %q: %v", text, w.expression, err)
		}
		if !wholeNumbers.MatchString(text) || strings.Contains(text, "**") || err != nil || len(w.slips) > 0 {
			return
		}
		if said, _ := new(big.Rat).SetString(text[strings.LastIndex(text, " ")+1:]); value.Cmp(said) != 0 {
			t.Fatalf("%q folds into %q, which is %v, with no slip named", text, w.expression, value)
		}
	})
}

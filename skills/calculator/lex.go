package calculator

import (
	"errors"
	"math/big"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/internal/lazy"
	"tandem/skills"
)

// Limits on an expression as written.
const (
	maxLength  = 10_000
	maxNesting = 100
)

var (
	plainLiteral   = lazy.Regexp(`^(?:\d+(?:\.\d+)?|\.\d+)(?:[eE]([+-]?\d+))?`)
	groupedLiteral = lazy.Regexp(`^[1-9]\d{0,2}(?:,\d{3})+\b(?:\.\d+)?`)
	namePattern    = lazy.Regexp(`^(?i:log10\b|log2\b|[a-z]+)`)
	superscripts   = lazy.Regexp(`⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+`)
	moduloOperand  = lazy.Regexp(`^\s*(?:[\d.(√]|pi\b|[a-z]+\d*\()`)
	signedOperand  = lazy.Regexp(`^\s*[-+][\d.(]`)

	unraise   = strings.NewReplacer(strings.Split("⁻ - ⁰ 0 ¹ 1 ² 2 ³ 3 ⁴ 4 ⁵ 5 ⁶ 6 ⁷ 7 ⁸ 8 ⁹ 9", " ")...)
	spellings = strings.NewReplacer("×", "*", "·", "*", "⋅", "*", "÷", "/", "−", "-", "π", " pi ", "**", "^", "\u00a0", " ")
)

// A rewriter turns arithmetic into source that expr's parser reads as meant. Numbers become names, as expr
// would round them; postfix operators become fields; brackets become calls, as expr forgets them.
type rewriter struct {
	text     string
	at       int
	source   strings.Builder
	literals []*big.Rat
	marks    map[int]string // operators that expr lacks, by the offset of their stand-in
	open     []bracket
	operand  bool // an operand has just ended
	gaps     []string
}

type bracket struct {
	closer     byte
	function   string
	commas     int
	couldGroup string // digits and commas in it that could also be one number
}

func rewrite(expression string) (*rewriter, error) {
	if len(expression) > maxLength {
		return nil, skills.Errorf(skills.CodeTooLarge, "the expression is longer than %d bytes; compute it in parts", maxLength)
	}
	text := superscripts().ReplaceAllStringFunc(expression, func(s string) string { return "^(" + unraise.Replace(s) + ")" })
	text = strings.TrimSuffix(strings.TrimSpace(spellings.Replace(text)), "=")
	if text == "" {
		return nil, skills.Errorf(skills.CodeMissingValue, "the expression is empty; give one such as (3+4)*5")
	}
	r := &rewriter{text: text, marks: map[int]string{}}
	for r.at < len(r.text) {
		if err := r.next(); err != nil {
			return nil, err
		}
	}
	if len(r.open) > 0 || !r.operand {
		return nil, malformed("it ends before a number or a closing bracket")
	}
	return r, nil
}

func malformed(why string) error {
	return skills.Errorf(skills.CodeInvalidForm,
		"the expression cannot be read: %s; write numbers, + - * / ^, brackets and functions, as in sqrt(2)*(3+4)", why)
}

func (r *rewriter) next() error {
	rest := r.text[r.at:]
	if literal := plainLiteral().FindStringSubmatch(rest); literal != nil {
		return r.number(literal[0], literal[1])
	}
	if name := namePattern().FindString(rest); name != "" {
		r.at += len(name)
		return r.name(strings.ToLower(name))
	}
	symbol, size := utf8.DecodeRuneInString(rest)
	r.at += size
	switch {
	case unicode.IsSpace(symbol):
		return nil
	case strings.ContainsRune("([{", symbol):
		return r.openBracket("group", ")]}"[strings.IndexRune("([{", symbol)])
	case symbol == '√':
		r.startOperand()
		r.operator("+", "√")
		return nil
	case symbol == '+' || symbol == '-':
		r.operator(string(symbol), "")
		return nil
	case r.operand:
		return r.afterOperand(symbol)
	}
	return unexpected(string(symbol))
}

func unexpected(text string) error { return malformed(strconv.Quote(text) + " is out of place") }

func (r *rewriter) afterOperand(symbol rune) error {
	rest := r.text[r.at:]
	switch {
	case symbol == '/' && strings.HasPrefix(rest, "/"):
		r.at++
		r.operator("/", "//")
	case strings.ContainsRune("*/^", symbol):
		r.operator(string(symbol), "")
	case symbol == '!' && !strings.HasPrefix(rest, "!"):
		r.source.WriteString(".factorial")
	case symbol == '°':
		r.source.WriteString(".deg")
	case symbol == '%':
		r.percentOrModulo(rest)
	case symbol == ',' && r.inList():
		r.open[len(r.open)-1].commas++
		r.operator(",", "")
	case len(r.open) > 0 && symbol == rune(r.open[len(r.open)-1].closer):
		r.closeBracket()
	default:
		return unexpected(string(symbol))
	}
	return nil
}

func (r *rewriter) number(text, exponent string) error {
	if grouped := groupedLiteral().FindString(r.text[r.at:]); grouped != "" && r.inList() {
		r.open[len(r.open)-1].couldGroup = grouped
	} else if grouped != "" {
		text = grouped
	}
	if r.operand {
		return malformed("an operator is missing before " + text)
	}
	if e, _ := strconv.Atoi(exponent); e > maxDigits || e < -maxDigits {
		return errTooLarge
	}
	value, _ := new(big.Rat).SetString(strings.ReplaceAll(text, ",", ""))
	r.at += len(text)
	r.source.WriteString(" n" + strconv.Itoa(len(r.literals)))
	r.literals, r.operand = append(r.literals, value), true
	return nil
}

func (r *rewriter) name(name string) error {
	if canonical, ok := aliases[name]; ok {
		name = canonical
	}
	rest := strings.TrimLeft(r.text[r.at:], " ")
	_, known := functions[name]
	switch {
	case r.operand && name == "mod":
		r.operator("%", "")
	case r.operand && name == "of":
		r.operator("*", "of")
	case known && strings.HasPrefix(rest, "("):
		r.at = len(r.text) - len(rest) + 1
		return r.openBracket(name, ')')
	case r.operand && (name == "deg" || name == "degrees" || name == "radians"):
		r.source.WriteString("." + name[:3])
	case r.operand && name == "rad":
		r.source.WriteString(".rad")
	case name == "pi" || name == "e":
		r.startOperand()
		r.source.WriteString(" " + name)
		r.operand = true
	case known:
		return malformed(name + " needs brackets round its argument")
	default:
		return malformed(strconv.Quote(name) + " is not a known function or constant")
	}
	return nil
}

// percentOrModulo reads % as a remainder if a second operand follows it.
func (r *rewriter) percentOrModulo(rest string) {
	spacedLeft, signed := r.text[r.at-2] == ' ', signedOperand().MatchString(rest)
	if !moduloOperand().MatchString(rest) && (!signed || !spacedLeft) {
		if signed && rest[0] != '+' {
			r.gaps = append(r.gaps, "% before a sign is taken as percent, not as a remainder")
		}
		r.source.WriteString(".percent")
		return
	}
	if signed || !spacedLeft && strings.ContainsAny(rest[:1], " (") {
		r.gaps = append(r.gaps, "% before another number is taken as a remainder, not as percent")
	}
	r.operator("%", "")
}

func (r *rewriter) operator(standIn, mark string) {
	r.source.WriteByte(' ')
	if mark != "" {
		r.marks[r.source.Len()] = mark
	}
	r.source.WriteString(standIn)
	r.operand = false
}

// startOperand supplies the multiplication of "2(3+4)" and "2pi".
func (r *rewriter) startOperand() {
	if r.operand {
		r.operator("*", "implied")
	}
}

func (r *rewriter) openBracket(function string, closer byte) error {
	if len(r.open) == maxNesting {
		return skills.Errorf(skills.CodeTooLarge, "brackets are nested more than %d deep; compute the inner ones first", maxNesting)
	}
	r.startOperand()
	r.source.WriteString(" f_" + function + "(") // the prefix hides expr's own functions
	r.open = append(r.open, bracket{closer: closer, function: function})
	return nil
}

func (r *rewriter) closeBracket() {
	b := r.open[len(r.open)-1]
	r.open = r.open[:len(r.open)-1]
	if b.couldGroup != "" && (b.commas >= functions[b.function].fewest || strings.Contains(b.couldGroup, ",0")) {
		r.gaps = append(r.gaps, "the comma in "+b.couldGroup+" is taken to separate arguments, not thousands")
	}
	r.source.WriteByte(')')
}

// inList reports whether a comma here separates arguments.
func (r *rewriter) inList() bool {
	return len(r.open) > 0 && functions[r.open[len(r.open)-1].function].most > 1
}

func isMalformed(err error) bool {
	e, ok := errors.AsType[*skills.Error](err)
	return ok && e.Code == skills.CodeInvalidForm
}

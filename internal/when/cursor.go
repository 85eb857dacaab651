package when

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A cursor is a place in a text. A rule that fails may leave it anywhere: try and longest put it back.
type cursor struct {
	text   string
	tokens []token
	ctx    Context
	today  time.Time
	whole  bool // the text is known to be one phrase, so "sat" and "2025" need no other sign

	i     int
	depth int // of phrases within phrases
}

// A rule reads one production of the grammar and works out its value.
type rule func(*cursor) (value, bool)

// A value is a phrase on its way up the grammar.
type value struct {
	kind      Kind
	day, last time.Time // calendar days, as midnight UTC
	clock     int       // seconds after midnight
	zone      *Zone
	exact     time.Time // the instant, where day and clock could name two
	length    Length

	fromNow, relative, floating, literal bool
	order                                Order

	// leaned is an assumption that the lean made needless. It returns if the date is then moved,
	// since the lean is about the whole phrase.
	leaned string

	assumptions, notes []string
	err                error
	steps              []step
}

func (v *value) hasClock() bool { return v.kind == TimeOfDay || v.kind == DateTime }

func (v *value) assume(format string, args ...any) {
	v.assumptions = append(slices.Clip(v.assumptions), fmt.Sprintf(format, args...))
}

func (v *value) fail(format string, args ...any) {
	if v.err == nil {
		v.err = fmt.Errorf(format, args...)
	}
}

func newCursor(text string, ctx Context) *cursor {
	return &cursor{text: text, tokens: lex(text), ctx: ctx, today: dayOf(ctx.Now)}
}

func (c *cursor) at(i int) token {
	if i < 0 || i >= len(c.tokens) {
		return token{}
	}
	return c.tokens[i]
}

func (c *cursor) peek() token { return c.at(c.i) }

// take consumes the first of the alternatives that comes next. Each may be several words.
func (c *cursor) take(alternatives ...string) bool {
	next := c.peek().text
	for _, words := range alternatives {
		if next == "" || !strings.HasPrefix(words, next) {
			continue
		}
		for i := c.i; ; i++ {
			first, rest, more := strings.Cut(words, " ")
			if c.at(i).text != first {
				break
			}
			if words = rest; !more {
				c.i = i + 1
				return true
			}
		}
	}
	return false
}

// takeGlued consumes one of the marks if it touches the tokens on both sides.
func (c *cursor) takeGlued(marks ...string) bool {
	return c.peek().glued && c.at(c.i+1).glued && c.take(marks...)
}

func (c *cursor) try(r rule) (value, bool) {
	start := c.i
	v, ok := r(c)
	if !ok {
		c.i = start
	}
	return v, ok
}

// longest applies the rule that reads furthest; of equals, the first.
func (c *cursor) longest(rules ...rule) (best value, found bool) {
	start, end := c.i, c.i
	for _, r := range rules {
		c.i = start
		if v, ok := r(c); ok && c.i > end {
			best, end, found = v, c.i, true
		}
	}
	c.i = end
	return best, found
}

// maxDepth bounds "the day after the day after ...".
const maxDepth = 4

func (c *cursor) nested(r rule) (value, bool) {
	if c.depth >= maxDepth {
		return value{}, false
	}
	c.depth++
	defer func() { c.depth-- }()
	return c.try(r)
}

// since returns the text from a token up to the cursor.
func (c *cursor) since(start int) string { return c.text[c.at(start).start:c.at(c.i-1).end] }

func (c *cursor) capitalised(i int) bool {
	r, _ := utf8.DecodeRuneInString(c.text[c.at(i).start:])
	return unicode.IsUpper(r)
}

// continuesNumber reports whether the next digits are the tail of something like 1,250 or 1.2.3.
func (c *cursor) continuesNumber() bool {
	before := c.at(c.i - 1)
	return c.peek().glued && (before.text == "$" || before.glued && strings.Contains(".,/:", before.text) && c.at(c.i-2).kind == digits)
}

// numberGoesOn reports whether the digits just read are the head of something like 10:30 or 5%.
func (c *cursor) numberGoesOn() bool {
	next, after := c.peek(), c.at(c.i+1)
	return next.glued && (next.text == "%" || strings.Contains("./:", next.text) && after.glued && after.kind == digits)
}

// integer reads a whole number, in digits or words, from low to high.
func (c *cursor) integer(low, high int) (int, bool) {
	t := c.peek()
	n := int(t.number)
	if t.kind < digits || t.ordinal || float64(n) != t.number || n < low || n > high {
		return 0, false
	}
	c.i++
	return n, true
}

func (c *cursor) ordinal() (int, bool) {
	t := c.peek()
	if !t.ordinal || t.number < 1 {
		return 0, false
	}
	c.i++
	return int(t.number), true
}

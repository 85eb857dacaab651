package schema

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// patternTimeout bounds the backtracking of one validation.
const patternTimeout = time.Second

// ecmaSpace is what \s means in ECMA 262. Go's has only the ASCII part.
const ecmaSpace = `\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`

// respell brings Unicode properties, and Python's named groups, to the form that both engines know.
var respell = strings.NewReplacer("(?P<", "(?<", "{Script=", "{", "{sc=", "{", "{General_Category=", "{", "{gc=", "{")

// compilePattern reads an ECMA 262 pattern. Go's linear-time engine runs those it can express, and
// a backtracking one with a time limit runs the rest: lookaround, backreferences and large counts.
func (m *meter) compilePattern(pattern string) (jsonschema.Regexp, error) {
	if translated, ok := toRE2(respell.Replace(pattern)); ok {
		if re, err := regexp.Compile(translated); err == nil {
			return &linearPattern{re, pattern}, nil
		}
	}
	re, err := regexp2.Compile(respell.Replace(pattern), regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = patternTimeout
	return &backtrackingPattern{re, m}, nil
}

type linearPattern struct {
	*regexp.Regexp
	source string
}

func (p *linearPattern) String() string { return p.source }

type backtrackingPattern struct {
	*regexp2.Regexp
	meter *meter
}

// MatchString abandons the validation on a timeout, since "no match" would pass under a not.
func (p *backtrackingPattern) MatchString(s string) bool {
	start := time.Now()
	matched, err := p.Regexp.MatchString(s)
	if p.meter.backtracking -= time.Since(start); err != nil || p.meter.backtracking < 0 {
		panic(overrun{fmt.Errorf("the pattern %s takes too long to check: simplify it", clip(p.String(), 80))})
	}
	return matched
}

// toRE2 rewrites the constructs that the two syntaxes share but read differently.
func toRE2(pattern string) (translated string, ok bool) {
	var b strings.Builder
	inClass := false
	for i := 0; i < len(pattern); i++ {
		rest := pattern[i:]
		switch {
		case rest[0] == '\\' && len(rest) > 1:
			escape, length := escapeToRE2(rest, inClass)
			if length == 0 {
				return "", false
			}
			b.WriteString(escape)
			i += length - 1
		case !inClass && (strings.HasPrefix(rest, "[]") || strings.HasPrefix(rest, "[^]")):
			return "", false
		case !inClass && rest[0] == '.':
			b.WriteString(`[^\n\r\x{2028}\x{2029}]`)
		case inClass && rest[0] == '[':
			b.WriteString(`\[`)
		default:
			inClass = rest[0] == '[' || inClass && rest[0] != ']'
			b.WriteByte(rest[0])
		}
	}
	return b.String(), true
}

// escapeToRE2 translates the escape that s starts with. A length of zero means that it cannot.
func escapeToRE2(s string, inClass bool) (escape string, length int) {
	switch c := s[1]; {
	case c == 's' && inClass:
		return ecmaSpace, 2
	case c == 's':
		return "[" + ecmaSpace + "]", 2
	case c == 'S' && !inClass:
		return "[^" + ecmaSpace + "]", 2
	case c == 'u' && len(s) >= 6 && s[2] != '{':
		return `\x{` + s[2:6] + "}", 6
	case c == 'S' || c >= '1' && c <= '9':
		return "", 0
	default:
		return s[:2], 2
	}
}

package reply

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"tandem/internal/schema/tree"
)

// A parser reads one value of near-JSON. Its methods return nil or false on a fault; pos is then
// where it lies, and is the end of the text if the value was merely left open.
type parser struct {
	text    string
	pos     int
	depth   int  // brackets left open
	begun   bool // enough was read to tell JSON from brackets in prose
	quote   int  // where the last string opened
	repairs notes
	doubt   string
	fault   string
}

func (p *parser) rest() string { return p.text[p.pos:] }

func (p *parser) take(c byte) bool {
	if p.pos < len(p.text) && p.text[p.pos] == c {
		p.pos++
		return true
	}
	return false
}

func (p *parser) fail(wanted string) *tree.Value {
	if p.fault == "" {
		p.fault = fmt.Sprintf("expected %s at %.24q", wanted, p.rest())
	}
	return nil
}

// blank skips whitespace and comments. Where a value is due, #fff is a value that lacks its quotes.
func (p *parser) blank(valueDue bool) {
	for {
		p.pos = len(p.text) - len(strings.TrimLeftFunc(p.rest(), unicode.IsSpace))
		var after string
		switch rest := p.rest(); {
		case valueDue && len(rest) > 1 && rest[0] == '#' && rest[1] > ' ',
			strings.HasPrefix(p.text[p.pos-1:], "://"):
			return
		case strings.HasPrefix(rest, "/*"):
			_, after, _ = strings.Cut(rest[2:], "*/")
		case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "#"):
			_, after, _ = strings.Cut(rest, "\n")
		default:
			return
		}
		p.repairs.add("comment")
		p.pos = len(p.text) - len(after)
	}
}

// value reads any value. Outside a list, a comma between digits cannot separate two values.
func (p *parser) value(inList bool) *tree.Value {
	if p.pos == len(p.text) {
		return p.fail("a value")
	}
	switch c := p.text[p.pos]; {
	case c == '{':
		return p.container(tree.NewObject(), '}', p.member)
	case c == '[':
		return p.container(tree.List(), ']', p.item)
	case c == '"' || c == '\'':
		return p.quoted()
	case c == '-' || isDigit(c):
		return p.number(inList)
	default:
		return p.literal()
	}
}

func (p *parser) container(v *tree.Value, closer byte, element func(*tree.Value) bool) *tree.Value {
	if p.depth == tree.MaxDepth {
		return p.fail("less nesting")
	}
	p.pos++
	p.depth++
	for p.blank(v.Kind == tree.Array); !p.take(closer); {
		if !element(v) {
			return nil
		}
		p.blank(false)
		comma := p.take(',')
		p.blank(v.Kind == tree.Array)
		closes := strings.HasPrefix(p.rest(), string(closer))
		if comma && closes {
			p.repairs.add("trailing comma")
		} else if !comma && !closes {
			return p.fail("a comma or " + string(closer))
		}
		p.begun = true
	}
	p.depth--
	return v
}

func (p *parser) item(list *tree.Value) bool {
	item := p.value(true)
	list.Items = append(list.Items, item)
	return item != nil
}

func (p *parser) member(object *tree.Value) bool {
	key := p.key()
	if key == nil {
		return false
	}
	if p.blank(false); !p.take(':') {
		p.fail("a colon")
		return false
	}
	p.begun = true
	p.blank(true)
	value := p.value(false)
	switch earlier := object.Get(key.Text); {
	case value == nil:
		return false
	case earlier == nil:
		object.Set(key.Text, value)
	case tree.Equal(earlier, value):
		p.repairs.add("repeated key")
	default:
		p.doubt = fmt.Sprintf("%.60q is given two different values: give it once", key.Text)
	}
	return true
}

func (p *parser) key() *tree.Value {
	if rest := p.rest(); strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'") {
		p.begun = true
		return p.quoted()
	}
	word := p.word()
	if word == "" {
		return p.fail("a key")
	}
	p.repairs.add("bare key")
	p.pos += len(word)
	return tree.Str(word)
}

// word returns the bare word at pos, without taking it.
func (p *parser) word() string {
	rest := p.rest()
	after := strings.TrimLeftFunc(rest, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '$' || r == '-'
	})
	return rest[:len(rest)-len(after)]
}

func (p *parser) literal() *tree.Value {
	word := p.word()
	v := &tree.Value{Kind: tree.Bool}
	switch word {
	case "true", "True":
		v.Text = "true"
	case "false", "False":
		v.Text = "false"
	case "null", "None":
		v.Kind, v.Text = tree.Null, "null"
	default:
		return p.fail("a value")
	}
	if v.Text != word {
		p.repairs.add("Python literal")
	}
	p.pos += len(word)
	return v
}

// number may return digits grouped by commas, which only the schema can settle.
func (p *parser) number(inList bool) *tree.Value {
	rest, n := p.rest(), 0
	for n < len(rest) && (isDigit(rest[n]) || strings.IndexByte("+-.eE", rest[n]) >= 0 ||
		!inList && rest[n] == ',' && n+1 < len(rest) && isDigit(rest[n+1])) {
		n++
	}
	if !plainNumber.MatchString(rest[:n]) && !groupedNumber.MatchString(rest[:n]) {
		p.fail("a plain number")
		p.pos += n
		return nil
	}
	p.pos += n
	return &tree.Value{Kind: tree.Number, Text: rest[:n]}
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (p *parser) quoted() *tree.Value {
	quote := p.text[p.pos]
	p.quote = p.pos
	if quote == '\'' {
		p.repairs.add("single quotes")
	}
	var content []byte
	badEscape := false
	for p.pos++; p.pos < len(p.text); {
		c := p.text[p.pos]
		p.pos++
		switch {
		case c == quote && badEscape:
			return nil
		case c == quote:
			return tree.Str(string(content))
		case c != '\\':
			if content = append(content, c); c < ' ' {
				p.repairs.add("raw control character")
			}
		default:
			r, ok := p.escape()
			if content = utf8.AppendRune(content, r); !ok {
				p.fail("a JSON escape after the backslash")
				badEscape = true // read on, so that the fault lies outside the string
			}
		}
	}
	return p.fail("a closing quote")
}

// escape reads what follows a backslash. An unknown escape is a fault: in C:\temp\data, keeping
// the second backslash would pass off the first as a tab.
func (p *parser) escape() (r rune, ok bool) {
	if p.pos == len(p.text) {
		return 0, false
	}
	if i := strings.IndexByte(`"'\/bfnrt`, p.text[p.pos]); i >= 0 {
		if p.text[p.pos] == '\'' {
			p.repairs.add("single quotes")
		}
		p.pos++
		return rune("\"'\\/\b\f\n\r\t"[i]), true
	}
	if r, ok = p.codeUnit(); !ok || !utf16.IsSurrogate(r) {
		return r, ok
	}
	if !strings.HasPrefix(p.rest(), `\u`) {
		return 0, false
	}
	p.pos++
	low, _ := p.codeUnit()
	r = utf16.DecodeRune(r, low)
	return r, r != utf8.RuneError
}

func (p *parser) codeUnit() (rune, bool) {
	rest := p.rest()
	if len(rest) < 5 || rest[0] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(rest[1:5], 16, 16)
	if err != nil {
		return 0, false
	}
	p.pos += 5
	return rune(unit), true
}

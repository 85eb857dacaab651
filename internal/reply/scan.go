package reply

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tandem/internal/schema"
	"tandem/internal/schema/tree"
)

// A candidate is one outermost value of a reply.
type candidate struct {
	value      *tree.Value // nil if it is malformed
	start, end int
	repairs    notes
	doubt      string
	fault      string
}

// ends reports whether the candidate closed and only whitespace follows it. A number or word at the
// very end may have been cut short.
func (c candidate) ends(text string) bool {
	after := text[c.end:]
	return strings.TrimSpace(after) == "" && (after != "" || strings.IndexByte(`}]"'`, text[c.end-1]) >= 0)
}

// reasoningTags are the pairs that models put around their thinking.
var reasoningTags = [][2]string{
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"<thought>", "</thought>"},
	{"<reasoning>", "</reasoning>"},
	{"[think]", "[/think]"},
	{"<|begin_of_thought|>", "<|end_of_thought|>"},
	{"<|channel>thought", "<channel|>"},
	{"<|channel|>analysis", "<|channel|>final"},
}

const (
	opening = 0
	closing = 1
)

// tagAt returns the length of the reasoning tag that s starts with, or zero.
func tagAt(s string, side int) int {
	if s[0] != '<' && s[0] != '[' {
		return 0
	}
	for _, pair := range reasoningTags {
		if tag := pair[side]; len(s) >= len(tag) && strings.EqualFold(s[:len(tag)], tag) {
			return len(tag)
		}
	}
	return 0
}

// A scanner finds the values in a reply, outside its reasoning.
type scanner struct {
	text       string
	shape      schema.Shape
	lists      bool // the answer may be a list
	scalars    bool // the answer may be a string, a number or a literal
	containers []candidate
	lines      []candidate // scalars that have a line to themselves
	open       bool
}

// scan returns the candidates in order, and whether the text ends inside a value.
func scan(text string, shape schema.Shape) (found []candidate, open bool) {
	s := scanner{text: text, shape: shape, lists: shape.Expects(tree.Array)}
	for _, kind := range []tree.Kind{tree.String, tree.Number, tree.Bool, tree.Null} {
		s.scalars = s.scalars || shape.Expects(kind)
	}
	for pos, lineStart := 0, true; pos < len(text); {
		pos, lineStart = s.step(pos, lineStart)
	}
	if len(s.containers) == 0 || len(s.lines) > 0 && !s.lists && !shape.Expects(tree.Object) {
		return s.lines, s.open
	}
	return s.containers, s.open
}

// step reads what begins at pos, and returns where to go on and whether a line begins there.
func (s *scanner) step(pos int, lineStart bool) (int, bool) {
	rest := s.text[pos:]
	if n := tagAt(rest, opening); n > 0 {
		return s.afterReasoning(pos+n, rest[:n]), true
	}
	if n := tagAt(rest, closing); n > 0 {
		s.containers, s.lines = nil, nil // the opening tag was part of the prompt
		return pos + n, true
	}
	switch c := rest[0]; {
	case c == '\n':
		return pos + 1, true
	case c == ' ' || c == '\t' || c == '\r' || c == '`':
		return pos + 1, lineStart
	case c == '{' || c == '[' && (s.lists || strings.HasPrefix(strings.TrimLeftFunc(rest[1:], unicode.IsSpace), "{")):
		return s.container(pos), false
	case lineStart && (s.scalars && c != '[' || c == '"'):
		return s.line(pos), false
	default:
		return pos + 1, false
	}
}

// afterReasoning finds the tag that closes this opening one. Another kind's does not end it.
func (s *scanner) afterReasoning(pos int, opened string) int {
	pair := reasoningTags[slices.IndexFunc(reasoningTags, func(pair [2]string) bool { return strings.EqualFold(pair[opening], opened) })]
	for ; pos < len(s.text); pos++ {
		if n := tagAt(s.text[pos:], closing); n > 0 && strings.EqualFold(s.text[pos:pos+n], pair[closing]) {
			return pos + n
		}
	}
	return pos
}

// furtherMember matches what follows an object that was closed too early.
var furtherMember = regexp.MustCompile(`^\s*,\s*["'][^"'\n]+["']\s*:`)

func (s *scanner) container(start int) int {
	if strings.HasPrefix(s.text[start+1:], "#") {
		return start + 1 // {#41} is prose, not an object that opens with a comment
	}
	p := parser{text: s.text, pos: start}
	value := p.value(false)
	switch {
	case value != nil && furtherMember.MatchString(p.rest()):
		p.fail("nothing after the closing bracket")
		p.depth, p.quote = 1, p.pos
	case value != nil:
		s.containers = append(s.containers, candidate{value, start, p.pos, p.repairs, p.doubt, ""})
		return p.pos
	case p.pos == len(s.text):
		s.open = true
		return p.pos
	case !p.begun && p.depth < tree.MaxDepth && !separatorFollows(p.rest(), s.text[start]):
		return p.pos
	}
	// A draft that breaks off inside reasoning can swallow the closing tag in its last string.
	// That string then ends at a quote of the answer, and the fault comes right after it.
	if last := s.text[p.pos-1]; p.quote > 0 && (last == '"' || last == '\'') {
		for pos := p.pos - 1; pos > p.quote; pos-- {
			if tagAt(s.text[pos:], closing) > 0 {
				return pos
			}
		}
	}
	end := s.skipBroken(p.pos, p.depth)
	s.containers = append(s.containers, candidate{start: start, end: end, doubt: p.doubt, fault: p.fault})
	return end
}

// separatorFollows tells a value whose first element is malformed from a bracket in prose.
func separatorFollows(rest string, bracket byte) bool {
	const longestElement = 60
	i := strings.IndexAny(rest[:min(len(rest), longestElement)], ":,{}[]\n")
	return i >= 0 && (rest[i] == ':' || rest[i] == ',' && bracket == '[')
}

// skipBroken finds the end of a malformed value, so that no part of it is taken for the answer.
func (s *scanner) skipBroken(pos, depth int) int {
	for ; pos < len(s.text); pos++ {
		if tagAt(s.text[pos:], closing) > 0 {
			return pos
		}
		switch s.text[pos] {
		case '\\':
			pos++
		case '"':
			pos += quotedLength(s.text[pos:])
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return pos + 1
			}
		}
	}
	s.open = true
	return len(s.text)
}

// quotedLength returns the offset of the quote that closes s on the same line, or zero.
func quotedLength(s string) int {
	for i := 1; i < len(s) && s[i] != '\n'; i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return 0
}

// line takes a scalar that stands alone on its line: a number in a sentence is no answer. A bare
// word counts only if the schema lists it, and a string always counts if it spells out JSON.
func (s *scanner) line(start int) int {
	p := parser{text: s.text, pos: start}
	value := p.value(false)
	if value != nil && endsLine(p.rest()) {
		if s.scalars || strings.HasPrefix(value.Text, "{") || strings.HasPrefix(value.Text, "[") {
			s.lines = append(s.lines, candidate{value: value, start: start, end: p.pos, repairs: p.repairs})
			return p.pos
		}
	}
	if !s.scalars {
		return start + 1
	}
	if value == nil && p.pos == len(s.text) && s.text[start] == '"' && len(s.lines)+len(s.containers) == 0 {
		s.open = true
		return p.pos
	}
	const longestWord = 200
	word, _, _ := strings.Cut(s.text[start:min(start+longestWord, len(s.text))], "\n")
	if word = strings.TrimRight(word, " \t\r`"); len(s.shape.Folds(word)) > 0 && endsLine(s.text[start+len(word):]) {
		s.lines = append(s.lines, candidate{value: tree.Str(word), start: start, end: start + len(word), repairs: notes{"bare word"}})
		return start + len(word)
	}
	return start + 1
}

func endsLine(rest string) bool {
	rest = strings.TrimLeft(rest, " \t\r`")
	return rest == "" || rest[0] == '\n'
}

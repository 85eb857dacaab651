// Package yamlfile reads YAML that people write by hand, as any editor saves it.
//
// Its errors name a remedy and never quote the file, which may hold secrets.
package yamlfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"tandem/internal/textfile"
)

// An Error is a fault on one line of a file.
type Error struct {
	Line int
	Text string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Text) }

// Parse returns the file's one document, or nil if it has none. Its error is an *Error.
// Bytes that are not Unicode become U+FFFD, which a caller should refuse in a value.
func Parse(data []byte) (ast.Node, error) {
	text, _ := textfile.Decode(data) // a stray byte in a comment does no harm
	text = invisibles.Replace(strings.TrimRight(text, "\x1a\x00"))
	tokens := lexer.Tokenize(text)
	if err := checkDepth(tokens); err != nil {
		return nil, err
	}
	tree, err := parseInPieces(tokens)
	if ours, ok := errors.AsType[*Error](err); ok {
		return nil, ours
	}
	if err != nil {
		return nil, syntaxError(text, err)
	}
	var root ast.Node
	for _, doc := range tree.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if root != nil {
			return nil, &Error{doc.Body.GetToken().Position.Line, "a second YAML document starts here: remove the --- above it"}
		}
		root = doc.Body
	}
	return root, nil
}

// maxDepth leaves room for the deepest schema. The parser's memory grows with the square of the depth.
const maxDepth = 200

// checkDepth counts open brackets, and the dashes of one line. Nesting by indentation needs a large file to get far.
func checkDepth(tokens token.Tokens) error {
	var brackets, dashes, line int
	for _, t := range tokens {
		if t.Position.Line != line {
			line, dashes = t.Position.Line, 0
		}
		if brackets += bracketChange(t); t.Type == token.SequenceEntryType {
			dashes++
		}
		if brackets+dashes > maxDepth {
			return &Error{line, fmt.Sprintf("values are nested more than %d deep: close each bracket, or nest fewer", maxDepth)}
		}
	}
	return nil
}

func bracketChange(t *token.Token) int {
	switch t.Type {
	case token.SequenceStartType, token.MappingStartType:
		return 1
	case token.SequenceEndType, token.MappingEndType:
		return -1
	}
	return 0
}

var invisibles = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", textfile.Mark, "", "\u00a0", " ")

var (
	bareVariableInFlow = regexp.MustCompile(`[\[{].*[:,\[]\s*[^"'\s]*\$\{|\[\s*\$\{`)
	needsQuotes        = regexp.MustCompile(`^[^:{\[]*: +(\{\{|[!*@%]|[^"'{\[\s].*(\{\{|: ))`)
)

func syntaxError(text string, err error) *Error {
	line, cause := 1, "it cannot be parsed"
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		line, cause = syntax.GetToken().Position.Line, syntax.GetMessage()
	}
	source := ""
	if lines := strings.Split(text, "\n"); line >= 1 && line <= len(lines) {
		source = lines[line-1]
	}
	remedy := "check the indentation, quotes and brackets on this line and the one above"
	switch {
	case strings.Contains(cause, "already defined"):
		remedy = "keep one of the two"
	case strings.HasPrefix(strings.TrimLeft(source, " "), "\t"):
		remedy = "indent with spaces, not tabs"
	case strings.HasPrefix(source, "```"):
		remedy = "remove the ``` lines, which belong to Markdown"
	case bareVariableInFlow.MatchString(source):
		remedy = `inside { } or [ ], put quotes around "${NAME}"`
	case needsQuotes.MatchString(source):
		remedy = "put the value in single quotes"
	case strings.Contains(source, `\`):
		remedy = "put a value with a backslash, such as a Windows path, in single quotes"
	}
	return &Error{line, fmt.Sprintf("this is not valid YAML (%s): %s", cause, remedy)}
}

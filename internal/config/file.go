package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFaults keeps the report short when the file is no config at all.
const maxFaults = 10

// A file is a config file that is being read. It collects faults, so that one run shows them all.
type file struct {
	name    string
	dir     string
	env     Env
	anchors map[string]ast.Node
	faults  []fault
}

type fault struct {
	line int
	text string
}

func (f *file) fail(line int, text string) {
	if found := (fault{line, text}); !slices.Contains(f.faults, found) {
		f.faults = append(f.faults, found)
	}
}

func (f *file) err() error {
	slices.SortStableFunc(f.faults, func(a, b fault) int { return cmp.Compare(a.line, b.line) })
	var all []error
	for i, found := range f.faults {
		if i == maxFaults {
			all = append(all, fmt.Errorf("%s: and %d more", f.name, len(f.faults)-i))
			break
		}
		all = append(all, fmt.Errorf("%s line %d: %s", f.name, found.line, found.text))
	}
	return errors.Join(all...)
}

// parse returns the file's one document. It reports false if the file is empty or broken.
func (f *file) parse(data []byte) (root value, ok bool) {
	text := decode(data)
	tree, err := parser.ParseBytes([]byte(text), 0)
	if err != nil {
		f.failSyntax(text, err)
		return value{}, false
	}
	f.anchors = map[string]ast.Node{}
	for _, doc := range tree.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		line := doc.Body.GetToken().Position.Line
		if ok {
			f.fail(line, "a second YAML document starts here: remove the --- above it")
			return value{}, false
		}
		for _, node := range ast.Filter(ast.AnchorType, doc.Body) {
			anchor := node.(*ast.AnchorNode)
			f.anchors[anchor.Name.GetToken().Value] = anchor.Value
		}
		root, ok = value{file: f, line: line}.child("", line, doc.Body), true
	}
	return root, ok
}

var (
	lineEnds    = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "", "\u00a0", " ")
	bareEnvFlow = regexp.MustCompile(`[\[{].*[:,\[]\s*[^"'\s]*\$\{|\[\s*\$\{`)
)

// decode returns the text of a file as any editor saves it. Bytes that are not Unicode become
// U+FFFD, which is harmless in a comment and refused in a value.
func decode(data []byte) string {
	fallback := unicode.UTF8
	switch {
	case len(data) >= 2 && data[0] != 0 && data[1] == 0:
		fallback = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(data) >= 2 && data[0] == 0 && data[1] != 0:
		fallback = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(fallback.NewDecoder()), data); err == nil {
		data = decoded
	}
	return lineEnds.Replace(strings.TrimRight(strings.ToValidUTF8(string(data), "\ufffd"), "\x1a\x00"))
}

// failSyntax leaves out the parser's excerpt of the file, which may hold a secret.
func (f *file) failSyntax(text string, err error) {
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
	case bareEnvFlow.MatchString(source):
		remedy = `inside { } or [ ], put quotes around "${NAME}"`
	case strings.Contains(source, `\`):
		remedy = "write a Windows path without quotes, or in single quotes"
	}
	f.fail(line, fmt.Sprintf("this is not valid YAML (%s): %s", cause, remedy))
}

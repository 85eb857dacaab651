package skillfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"tandem/skills/internal/formula"
)

// maxNodes bounds a file with its aliases written out.
const maxNodes = 100_000

type kind int

const (
	null kind = iota
	scalar
	list
	mapping
)

// A node is a YAML value with its aliases resolved and its order, line and spelling kept.
type node struct {
	kind    kind
	line    int
	key     string // in its mapping
	text    string // of a scalar, as written
	quoted  bool   // the scalar is text, whatever it looks like
	members []*node
}

// get returns nil for a key that is absent or left empty.
func (n *node) get(key string) *node {
	if n == nil || n.kind != mapping {
		return nil
	}
	i := slices.IndexFunc(n.members, func(m *node) bool { return m.key == key })
	if i < 0 || n.members[i].kind == null {
		return nil
	}
	return n.members[i]
}

type converter struct {
	*report
	anchors map[string]*node
	weights map[*node]int
	weight  int
}

func convert(r *report, root ast.Node) *node {
	c := converter{report: r, anchors: map[string]*node{}, weights: map[*node]int{}}
	return c.node(root)
}

func (c *converter) node(source ast.Node) *node {
	n := &node{line: source.GetToken().Position.Line}
	c.weight++
	switch s := source.(type) {
	case *ast.NullNode:
	case *ast.AnchorNode:
		before := c.weight
		anchored := c.node(s.Value)
		c.anchors[s.Name.GetToken().Value], c.weights[anchored] = anchored, c.weight-before
		*n = *anchored
	case *ast.AliasNode:
		c.alias(n, s.Value.GetToken().Value)
	case *ast.TagNode:
		if s.Start.Value != "!!str" {
			c.fail(n, "YAML reads a value that starts with ! as a tag: put it in single quotes")
			break
		}
		*n = *c.node(s.Value)
		n.quoted = true
	case *ast.SequenceNode:
		n.kind = list
		for _, item := range s.Values {
			n.members = append(n.members, c.node(item))
		}
	case ast.MapNode:
		c.mapping(n, s)
	case *ast.LiteralNode:
		c.scalar(n, s.Value.Value, true)
	case ast.ScalarNode:
		t := s.GetToken()
		c.scalar(n, t.Value, t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType)
		if next := t.Next; !n.quoted && next != nil && next.Type == token.CommentType && strings.HasPrefix(next.Value, "{{") {
			c.fail(n, "YAML reads the # as the start of a comment, and drops the rest: put the value in single quotes")
		}
	default:
		c.fail(n, "this YAML is not supported: write plain keys, lists and values")
	}
	return n
}

func (c *converter) alias(n *node, name string) {
	anchored, ok := c.anchors[name]
	switch {
	case !ok:
		c.fail(n, "YAML reads a value that starts with * as an alias, and no anchor above has this name: put it in single quotes")
	case c.weight+c.weights[anchored] > maxNodes:
		c.fail(n, "the aliases make the file too large: use fewer")
	default:
		c.weight += c.weights[anchored]
		*n = *anchored
	}
}

func (c *converter) scalar(n *node, text string, quoted bool) {
	n.kind, n.text, n.quoted = scalar, text, quoted
	c.weight += len(text) / 64
	switch {
	case strings.ContainsRune(text, '\ufffd'):
		c.fail(n, "the value is not Unicode: save the file as UTF-8")
	case !quoted && strings.IndexAny(text, "“”‘’„") == 0:
		c.fail(n, `the value starts with a curly quote: use straight quotes (")`)
	}
}

// mapping takes a mapping's own keys first, and then those that it merges in with <<.
func (c *converter) mapping(n *node, source ast.MapNode) {
	n.kind = mapping
	var merged []*node
	taken := map[string]bool{}
	for pair := source.MapRange(); pair.Next(); {
		value := c.node(pair.Value())
		if pair.Key().IsMergeKey() {
			merged = append(merged, c.merged(value)...)
			continue
		}
		key := c.node(pair.Key())
		value.key, value.line = cmp.Or(key.text, pair.Key().GetToken().Value), key.line
		n.members, taken[value.key] = append(n.members, value), true
	}
	for _, member := range merged {
		if !taken[member.key] {
			n.members, taken[member.key] = append(n.members, member), true
		}
	}
}

func (c *converter) merged(value *node) (members []*node) {
	switch value.kind {
	case mapping:
		return value.members
	case list:
		for _, item := range value.members {
			members = append(members, c.merged(item)...)
		}
	default:
		c.fail(value, "<< takes keys with values: give it the alias of a mapping")
	}
	return members
}

// json writes the node with its keys in order and every digit of its numbers.
func (n *node) json() json.RawMessage {
	switch n.kind {
	case null:
		return json.RawMessage("null")
	case scalar:
		return json.RawMessage(n.scalarJSON())
	}
	parts := make([]string, len(n.members))
	for i, member := range n.members {
		if parts[i] = string(member.json()); n.kind == mapping {
			parts[i] = formula.Quote(member.key) + ":" + parts[i]
		}
	}
	if n.kind == mapping {
		return fmt.Appendf(nil, "{%s}", strings.Join(parts, ","))
	}
	return fmt.Appendf(nil, "[%s]", strings.Join(parts, ","))
}

// A number has no leading zero: 007 and 01234 are codes, which YAML 1.1 would read as octal.
var (
	decimalNumber = regexp.MustCompile(`^(?:\+|(-))?(0|[1-9]\d*(?:_\d{3})*)?(?:\.(\d*))?([eE][-+]?\d+)?$`)
	basedNumber   = regexp.MustCompile(`^0(x[0-9a-fA-F]+|o[0-7]+)$`)
)

func (n *node) scalarJSON() string {
	parts := decimalNumber.FindStringSubmatch(n.text)
	switch {
	case n.quoted:
	case slices.Contains([]string{"true", "True", "TRUE", "false", "False", "FALSE"}, n.text):
		return strings.ToLower(n.text)
	case basedNumber.MatchString(n.text):
		number, _ := new(big.Int).SetString(n.text, 0)
		return number.String()
	case parts != nil && parts[2]+parts[3] != "":
		sign, digits, fraction, exponent := parts[1], cmp.Or(parts[2], "0"), parts[3], parts[4]
		return sign + strings.TrimSuffix(strings.ReplaceAll(digits, "_", "")+"."+fraction, ".") + exponent
	}
	return formula.Quote(n.text)
}

package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"tandem/internal/yamlfile"
)

// maxHops bounds a chain of aliases or merges, which YAML allows to be circular.
const maxHops = 8

// A value is one node of the file. Its methods record a fault and return zero if it does not fit.
type value struct {
	file *file
	key  string // such as endpoints[1].slots
	line int
	node ast.Node // nil if the value was left empty
}

// keys maps each key of a mapping to the function that reads its value.
type keys map[string]func(value)

func (v value) fail(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if v.key != "" {
		text = v.key + ": " + text
	}
	v.file.fail(v.line, text)
}

// child looks through tags, anchors and aliases.
func (v value) child(key string, line int, node ast.Node) value {
	c := value{file: v.file, key: key, line: line}
	for range maxHops {
		switch n := node.(type) {
		case *ast.NullNode, nil:
			return c
		case *ast.TagNode:
			if !strings.HasPrefix(n.Start.Value, "!!") {
				c.fail("YAML reads a value that starts with ! as a tag: put it in quotes")
				return c
			}
			node = n.Value
		case *ast.AnchorNode:
			node = n.Value
		case *ast.AliasNode:
			if node = v.file.anchored(n); node == nil {
				c.fail("YAML reads a value that starts with * as an alias, and no anchor has this name: put it in quotes")
			}
		default:
			c.node = node
			return c
		}
	}
	c.fail("its aliases go round in a circle: write the value out")
	return c
}

// mapping hands each entry to its reader, and refuses the keys that have none.
func (v value) mapping(known keys) {
	entries := v.entries()
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry := entries[name]
		if read, ok := known[name]; ok {
			read(entry)
		} else {
			entry.fail("unknown key: %s", yamlfile.Suggest(name, slices.Sorted(maps.Keys(known))))
		}
	}
}

func (v value) entries() map[string]value {
	entries := map[string]value{}
	v.collect(entries, map[ast.Node]bool{})
	return entries
}

// collect adds a mapping's own entries, and then those that it merges in with <<.
func (v value) collect(entries map[string]value, seen map[ast.Node]bool) {
	if v.node == nil || seen[v.node] {
		return
	}
	seen[v.node] = true
	mapping, ok := v.node.(ast.MapNode)
	if !ok {
		v.fail("expected keys with values: write each as `key: value`, with a space after the colon")
		return
	}
	var merged []value
	for pair := mapping.MapRange(); pair.Next(); {
		name, line := pair.Key().GetToken().Value, pair.Key().GetToken().Position.Line
		if pair.Key().IsMergeKey() {
			merged = append(merged, v.child(v.key, line, pair.Value()).list()...)
		} else if _, taken := entries[name]; !taken {
			entries[name] = v.child(strings.TrimPrefix(v.key+"."+name, "."), line, pair.Value())
		}
	}
	for _, other := range merged {
		other.key = v.key
		other.collect(entries, seen)
	}
}

// list returns the items of a sequence. A lone value is a list of one.
func (v value) list() []value {
	if v.node == nil {
		return nil
	}
	sequence, ok := v.node.(*ast.SequenceNode)
	if !ok {
		return []value{v}
	}
	var items []value
	for i, node := range sequence.Values {
		if item := v.child(fmt.Sprintf("%s[%d]", v.key, i), node.GetToken().Position.Line, node); item.node != nil {
			items = append(items, item)
		}
	}
	return items
}

// text returns a scalar as it was written, so that 007 stays 007, with ${NAME} filled in.
func (v value) text() string {
	var text string
	switch n := v.node.(type) {
	case nil:
		return ""
	case *ast.LiteralNode:
		text = n.Value.Value
	case ast.ScalarNode:
		text = n.GetToken().Value
	default:
		v.fail("expected a single value: remove the list or the keys below it, or put the value in quotes")
		return ""
	}
	switch {
	case strings.ContainsRune(text, '\ufffd'):
		v.fail("the value is not Unicode: save the file as UTF-8")
		return ""
	case strings.IndexAny(text, "“”‘’„") == 0:
		v.fail(`the value starts with a curly quote: use straight quotes (")`)
		return ""
	}
	text, err := yamlfile.Expand(text, v.file.env.Lookup)
	if err != nil {
		v.fail("%v", err)
	}
	return strings.TrimSpace(text)
}

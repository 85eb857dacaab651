package yamlfile

import (
	"cmp"
	"fmt"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// pieceKeys is how many keys of one mapping the parser gets at once. Its time grows with the square of those.
const pieceKeys = 200

// pieces holds runs of keys that were parsed by themselves, by the key that follows each.
type pieces struct {
	before map[*token.Token][]*ast.MappingValueNode
	err    error
}

// parseInPieces gives what parser.Parse does.
func parseInPieces(tokens token.Tokens) (*ast.File, error) {
	p := pieces{before: map[*token.Token][]*ast.MappingValueNode{}}
	file, err := parser.Parse(p.cut(tokens), 0)
	if err != nil {
		return nil, err
	}
	for _, doc := range file.Docs {
		ast.Walk(&p, doc)
	}
	if len(p.before) > 0 { // what looked like a key was none
		return parser.Parse(tokens, 0)
	}
	return file, p.err
}

// cut takes out runs of keys that open lines in one column, with nothing further left between them.
func (p *pieces) cut(tokens token.Tokens) (rest token.Tokens) {
	type run struct{ column, start, keys int }
	var open []run
	brackets := 0
	for i, t := range tokens {
		column := t.Position.Column
		if t.Type == token.DocumentHeaderType || t.Type == token.DocumentEndType {
			open = nil
		}
		isText := i > 0 && (tokens[i-1].Type == token.LiteralType || tokens[i-1].Type == token.FoldedType)
		if brackets == 0 && t.Type != token.CommentType && !isText && (i == 0 || tokens[i-1].Position.Line < t.Position.Line) {
			for len(open) > 0 && open[len(open)-1].column > column {
				open = open[:len(open)-1]
			}
			if t.NextType() == token.MappingValueType && t.Next.Position.Line == t.Position.Line {
				if len(open) == 0 || open[len(open)-1].column < column {
					open = append(open, run{column: column, start: len(rest)})
				}
				last := &open[len(open)-1]
				if last.keys++; last.keys > pieceKeys {
					if pairs := parsePiece(rest[last.start:]); pairs != nil {
						p.before[t], rest = pairs, rest[:last.start]
					}
					last.start, last.keys = len(rest), 1
				}
			}
		}
		brackets += bracketChange(t)
		rest = append(rest, t)
	}
	return rest
}

// parsePiece returns nil for a piece with a fault, which is left for the parse of the whole to name.
func parsePiece(tokens token.Tokens) []*ast.MappingValueNode {
	if file, err := parser.Parse(tokens, 0); err == nil && len(file.Docs) == 1 {
		if mapping, ok := file.Docs[0].Body.(*ast.MappingNode); ok {
			return mapping.Values
		}
	}
	return nil
}

// Visit puts a mapping's pieces back, and refuses a key that two of them have.
func (p *pieces) Visit(node ast.Node) ast.Visitor {
	if len(p.before) == 0 {
		return nil
	}
	mapping, ok := node.(*ast.MappingNode)
	if !ok {
		return p
	}
	whole := p.join(nil, mapping.Values)
	if len(whole) == len(mapping.Values) {
		return p
	}
	mapping.Values, mapping.Start = whole, whole[0].GetToken()
	lines := map[string]int{}
	for _, pair := range whole {
		key, name := pair.Key.GetToken(), nameOf(pair.Key)
		if line, twice := lines[name]; twice {
			p.err = cmp.Or[error](p.err, &Error{key.Position.Line, fmt.Sprintf("this is not valid YAML (the key is already defined on line %d): keep one of the two", line)})
		}
		lines[name] = key.Position.Line
	}
	return p
}

// nameOf returns a key's own text. Its path would not do, since a piece is parsed without the keys above it.
func nameOf(key ast.Node) string {
	switch marked := key.(type) {
	case *ast.AnchorNode:
		return nameOf(marked.Value)
	case *ast.TagNode:
		return nameOf(marked.Value)
	case *ast.MappingKeyNode:
		return nameOf(marked.Value)
	case *ast.AliasNode:
		return "*" + nameOf(marked.Value)
	case nil:
		return ""
	}
	return key.GetToken().Value
}

func (p *pieces) join(whole, pairs []*ast.MappingValueNode) []*ast.MappingValueNode {
	for _, pair := range pairs {
		key := pair.Key.GetToken()
		whole = append(p.join(whole, p.before[key]), pair)
		delete(p.before, key)
	}
	return whole
}

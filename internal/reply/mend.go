package reply

import (
	"fmt"
	"regexp"
	"strings"

	"tandem/internal/schema"
	"tandem/internal/schema/tree"
)

var (
	plainNumber   = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$`)
	groupedNumber = regexp.MustCompile(`^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
)

// A mender rereads a value where the schema asks for another type and only one reading exists.
type mender struct {
	repairs notes
	doubt   string
}

// mend returns v as the shape would have it. It never changes v itself.
func (m *mender) mend(v *tree.Value, shape schema.Shape, depth int) *tree.Value {
	switch {
	case depth > tree.MaxDepth:
		return v
	case v.Kind == tree.String:
		return m.text(v, shape, depth)
	case v.Kind == tree.Number:
		return m.number(v.Text, shape)
	case v.Kind == tree.Array:
		out := tree.List()
		for i, item := range v.Items {
			out.Items = append(out.Items, m.mend(item, shape.Item(i), depth+1))
		}
		return out
	case v.Kind == tree.Object:
		out, shape := tree.NewObject(), shape.Narrow(v)
		for i, key := range v.Keys {
			out.Set(key, m.mend(v.Items[i], shape.Property(key), depth+1))
		}
		return out
	default:
		return v
	}
}

func (m *mender) text(v *tree.Value, shape schema.Shape, depth int) *tree.Value {
	if shape.TakesText(v.Text) {
		return v
	}
	if folds := shape.Folds(v.Text); len(folds) == 1 {
		m.repairs.add("enum case")
		return tree.Str(folds[0])
	} else if len(folds) > 1 {
		m.doubt = fmt.Sprintf("%.60q could mean %.60q or %.60q: write it exactly", v.Text, folds[0], folds[1])
		return v
	}
	text := strings.TrimSpace(v.Text)
	if shape.Takes(tree.Number) && (plainNumber.MatchString(text) || groupedNumber.MatchString(text)) {
		m.repairs.add("number in a string")
		return m.number(text, shape)
	}
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return v
	}
	p := parser{text: text}
	inner := p.value(false)
	if inner == nil || p.pos < len(text) || !shape.Takes(inner.Kind) {
		return v
	}
	if p.doubt != "" {
		m.doubt = p.doubt
	}
	m.repairs.add("JSON in a string")
	m.repairs.add(p.repairs...)
	return m.mend(inner, shape, depth+1)
}

func (m *mender) number(text string, shape schema.Shape) *tree.Value {
	if commas := strings.Count(text, ","); commas > 0 {
		if commas == 1 && !strings.Contains(text, ".") && shape.Takes(tree.Number) && !shape.WholeOnly() {
			m.doubt = fmt.Sprintf("the comma in %s could mark thousands or decimals: write the number without it", text)
		}
		m.repairs.add("thousands separator")
		text = strings.ReplaceAll(text, ",", "")
	}
	// 3.0 is an integer to JSON Schema, but not to the decoder of a Go int.
	if whole, fraction, ok := strings.Cut(text, "."); ok && strings.Trim(fraction, "0") == "" && shape.WholeOnly() {
		m.repairs.add("integer with a point")
		text = whole
	}
	return &tree.Value{Kind: tree.Number, Text: text}
}

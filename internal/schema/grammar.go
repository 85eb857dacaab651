package schema

import (
	"bytes"
	"encoding/json"
	"math"
	"math/big"
	"slices"
	"strings"

	"tandem/internal/schema/tree"
)

// What llama.cpp's grammar parser takes. It refuses a repetition that makes some 2,000 rules, and
// one item of a list makes up to three.
const (
	maxGrammarLength = 1000
	maxGrammarItems  = 500
)

// Ollama cuts a grammar at 32 KiB or four times the schema's size, whichever is larger.
const (
	grammarCut      = 32 << 10
	grammarPreamble = 2 << 10 // the converter's own rules
	maxGrammarBytes = 256 << 10
	maxGrammarWork  = 20_000
	maxUnrolled     = 2 // how often a recursive schema is written out along one path
)

// ForGrammar reduces a schema to the keywords that the grammar converter of Ollama and llama.cpp
// takes safely: type, properties, required, additionalProperties false, items, enum, const, a lone
// anyOf, integer bounds, and small length and count bounds. Properties keep their order.
//
// What cannot be said in those is left free: patterns, formats, maps, recursion past two levels,
// and the bounds and deepest levels of a schema whose grammar would be cut. So the reply must still be
// validated against the original.
func ForGrammar(raw json.RawMessage) (json.RawMessage, error) {
	s, err := Compile(raw)
	if err != nil {
		return nil, err
	}
	for _, depth := range []int{24, 12, 8, 6, 5, 4, 3, 2, 1, 0} {
		for _, bounds := range []bool{true, false} {
			f := filter{schema: s, bounds: bounds, open: map[node]int{}, size: grammarPreamble}
			filtered := f.shape(s.shape, 0, depth)
			if filtered == nil {
				return typed(anyType).JSON(), nil // nothing fits, and validation will say why
			}
			if out := filtered.JSON(); !f.spent() && f.size <= max(grammarCut, 4*len(out)) {
				return out, nil
			}
		}
	}
	return typed(s.shape.types()).JSON(), nil
}

// A filter writes one filtered schema, and overestimates the grammar that it will become. The
// converter names each rule after its path, so methods take the length of that name.
type filter struct {
	schema *Schema
	bounds bool         // keep bounds on lengths and integers
	open   map[node]int // how often each node is on the current path
	size   int
	work   int
}

func (f *filter) spent() bool { return f.size > maxGrammarBytes || f.work > maxGrammarWork }

// shape returns nil if no value fits.
func (f *filter) shape(s Shape, name, depth int) *tree.Value {
	if f.work += 1 + len(s.branches); f.spent() {
		return typed(anyType)
	}
	if len(s.branches) > 1 {
		name += len("-alternative-00")
	}
	var options []*tree.Value
	for _, b := range s.branches {
		option := f.branch(b, name, depth)
		same := func(other *tree.Value) bool { return tree.Equal(option, other) }
		if option != nil && !slices.ContainsFunc(options, same) {
			options = append(options, option)
		}
	}
	switch len(options) {
	case 0:
		return nil
	case 1:
		return options[0]
	}
	f.size += (len(options) + 1) * (name + 6)
	return tree.NewObject().Set("anyOf", tree.List(options...))
}

func (f *filter) branch(b branch, name, depth int) *tree.Value {
	types := b.likelyTypes()
	if members := f.schema.members(b); members != nil {
		return f.enum(members, b.types(), name)
	}
	out := typed(types)
	if out.Get("type").Kind == tree.Array {
		f.size += 7 * (name + 10)
		name += len("-0")
	}
	for _, n := range b.parts {
		if f.open[n]++; f.open[n] > maxUnrolled {
			depth = 0
		}
		defer func() { f.open[n]-- }()
	}
	if types&objectType != 0 && depth > 0 && !f.object(out, b, name, depth-1) {
		if types &^= objectType; types == 0 {
			return nil
		}
		out = typed(types)
	}
	if types&arrayType != 0 && depth > 0 {
		f.array(out, b, name, depth-1)
	}
	if types&stringType != 0 && f.bounds {
		least, most := b.countRange(func(n node) (_, _ *int) { return n.MinLength, n.MaxLength })
		f.counts(out, "Length", least, most, maxGrammarLength, name)
	}
	if types&numberType == integerType && f.bounds {
		f.integer(out, b, name)
	}
	return out
}

func typed(set typeSet) *tree.Value {
	names, _ := set.spell()
	if len(names) == 1 {
		return tree.NewObject().Set("type", tree.Str(names[0]))
	}
	return tree.NewObject().Set("type", stringList(names))
}

func stringList(texts []string) *tree.Value {
	list := tree.List()
	for _, text := range texts {
		list.Items = append(list.Items, tree.Str(text))
	}
	return list
}

func (f *filter) enum(members []*tree.Value, types typeSet, name int) *tree.Value {
	list := tree.List()
	for _, m := range members {
		if typeOf(m.Any())&types != 0 {
			list.Items = append(list.Items, m)
		}
	}
	spelled := list.JSON()
	size := name + 20 + len(spelled) + 4*len(list.Items) + bytes.Count(spelled, []byte(`"`)) + bytes.Count(spelled, []byte(`\`))
	out := typed(types)
	if len(list.Items) == 0 || size > maxGrammarBytes/2 || !convertible(list) {
		return out
	}
	f.size += size
	if out.Get("type").Kind == tree.Array {
		out = tree.NewObject() // the converter would repeat the list for each type
	}
	return out.Set("enum", list)
}

// convertible reports whether the converter would copy a literal faithfully. It reads numbers into
// 64 bits, and takes any key named $ref for a reference.
func convertible(v *tree.Value) bool {
	if v.Kind == tree.Number {
		return len(v.Text) <= 16 && !strings.ContainsAny(v.Text, "eE")
	}
	return v.Get("$ref") == nil && !slices.ContainsFunc(v.Items, func(item *tree.Value) bool { return !convertible(item) })
}

// object adds the branch's properties to out, and reports whether any object fits.
func (f *filter) object(out *tree.Value, b branch, name, depth int) bool {
	names := unique(append(f.schema.names(b.parts), f.schema.names(reach(b.maybe))...))
	required := b.required()
	closed := slices.ContainsFunc(b.parts, func(n node) bool { return n.AdditionalProperties == false && len(n.PatternProperties) == 0 })
	if !closed && needsOtherKeys(b, names, required) || slices.Contains(names, "$ref") || slices.Contains(names, "") {
		return true // the converter allows only listed keys, and mistakes those two for its own
	}
	properties, isRequired := tree.NewObject(), setOf(required)
	for _, key := range names {
		if f.spent() {
			return true
		}
		rule, mentions := name+1+len(key), 7
		if isRequired[key] {
			mentions = 3
		}
		if value := f.shape(f.schema.shapeOf(b.property(key)), rule, depth); value != nil {
			properties.Set(key, value)
			f.size += mentions*(rule+12) + 2*len(key) + 20
		} else if isRequired[key] {
			return false
		}
	}
	f.size += name + 60
	out.Set("properties", properties)
	if len(required) > 0 {
		out.Set("required", stringList(required))
	}
	if closed {
		out.Set("additionalProperties", &tree.Value{Kind: tree.Bool, Text: "false"})
	}
	return true
}

// needsOtherKeys reports whether an open object is about keys that the schema does not list.
func needsOtherKeys(b branch, names, required []string) bool {
	least, _ := b.countRange(func(n node) (_, _ *int) { return n.MinProperties, nil })
	isMap := slices.ContainsFunc(b.parts, func(n node) bool {
		_, described := n.AdditionalProperties.(node)
		return described || len(n.PatternProperties) > 0
	})
	return len(names) == 0 || least > len(names) || isMap && len(required) == 0
}

// reach returns the nodes and all that may apply to the same value through them.
func reach(nodes []node) (all []node) {
	seen := map[node]bool{}
	for queue := slices.Clone(nodes); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !seen[n] {
			seen[n], all = true, append(all, n)
			queue = append(queue, slices.Concat(targets(n), conditionals(n), n.AllOf, n.AnyOf, n.OneOf)...)
		}
	}
	return all
}

// array gives every item one schema, since the converter's tuples are broken.
func (f *filter) array(out *tree.Value, b branch, name, depth int) {
	least, most := b.countRange(func(n node) (_, _ *int) { return n.MinItems, n.MaxItems })
	leading := 0
	for _, n := range b.parts {
		prefix, _ := itemsOf(n)
		leading = max(leading, len(prefix))
	}
	rest := b.item(leading)
	if leading > maxBranches || leading == 0 && len(rest) == 0 && least == 0 && most == unbounded {
		return
	}
	items := Shape{schema: f.schema}
	for i := range leading {
		items.branches = append(items.branches, f.schema.shapeOf(b.item(i)).branches...)
	}
	if others := f.schema.shapeOf(rest); len(others.branches) == 0 {
		most = min(most, leading)
	} else if leading == 0 || len(rest) > 0 || least > leading {
		items.branches = append(items.branches, others.branches...)
	}
	item := f.shape(items, name+len("-item"), depth)
	if item == nil {
		item, most = typed(anyType), 0
	}
	f.size += 3*name + 80
	f.counts(out.Set("items", item), "Items", least, most, maxGrammarItems, name)
}

func (f *filter) counts(out *tree.Value, suffix string, least, most, limit, name int) {
	if least > most || least == 0 && most > limit {
		return
	}
	f.size += name + 50
	if least > 0 {
		out.Set("min"+suffix, tree.Int(int64(min(least, limit))))
	}
	if most <= limit {
		out.Set("max"+suffix, tree.Int(int64(most)))
	}
}

// integer adds the bounds that fit the 32 bits of older converters. A bound's rule grows with the
// square of its digits.
func (f *filter) integer(out *tree.Value, b branch, name int) {
	least, greatest := b.integerRange()
	if least != nil && greatest != nil && least.Cmp(greatest) > 0 {
		return
	}
	for i, bound := range []*big.Int{least, greatest} {
		if bound != nil && bound.CmpAbs(big.NewInt(math.MaxInt32)) < 0 {
			out.Set([]string{"minimum", "maximum"}[i], tree.Int(bound.Int64()))
			digits := len(bound.String())
			f.size += name + 60 + 40*digits + 6*digits*digits
		}
	}
}

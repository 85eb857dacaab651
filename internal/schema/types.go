package schema

import (
	"encoding/json"
	"math/big"
	"strings"

	"tandem/internal/schema/tree"
)

// A typeSet is a set of JSON Schema types. Numbers are integers or fractions, so that sets intersect.
type typeSet uint8

const (
	objectType typeSet = 1 << iota
	arrayType
	stringType
	integerType
	fractionType
	booleanType
	nullType

	numberType = integerType | fractionType
	anyType    = nullType<<1 - 1
)

var typeNames = []struct {
	set          typeSet
	name, phrase string
}{
	{objectType, "object", "an object"},
	{arrayType, "array", "a list"},
	{stringType, "string", "a string"},
	{numberType, "number", "a number"},
	{integerType, "integer", "an integer"},
	{booleanType, "boolean", "true or false"},
	{nullType, "null", "null"},
}

var kindTypes = [...]typeSet{
	tree.Null: nullType, tree.Bool: booleanType, tree.Number: numberType,
	tree.String: stringType, tree.Array: arrayType, tree.Object: objectType,
}

func typesNamed(names []string) (set typeSet) {
	for _, name := range names {
		for _, t := range typeNames {
			if t.name == name {
				set |= t.set
			}
		}
	}
	return set
}

// spell returns the set's types as a schema names them, and as a sentence does.
func (set typeSet) spell() (names, phrases []string) {
	if set&fractionType != 0 {
		set |= integerType
	}
	for _, t := range typeNames {
		if set&t.set == t.set {
			names, phrases = append(names, t.name), append(phrases, t.phrase)
			set &^= t.set
		}
	}
	return names, phrases
}

func typeOf(value any) typeSet {
	switch v := value.(type) {
	case map[string]any:
		return objectType
	case []any:
		return arrayType
	case string:
		return stringType
	case bool:
		return booleanType
	case json.Number:
		if strings.ContainsAny(string(v), ".eE") {
			return numberType
		}
		return integerType
	default:
		return nullType
	}
}

// types returns the types that every part of the branch allows.
func (b branch) types() typeSet {
	set := anyType
	for _, n := range b.parts {
		if n.Types != nil && !n.Types.IsEmpty() {
			set &= typesNamed(n.Types.ToStrings())
		}
		if n.Const != nil {
			set &= typeOf(*n.Const)
		}
		if n.Enum != nil {
			var listed typeSet
			for _, value := range n.Enum.Values {
				listed |= typeOf(value)
			}
			set &= listed
		}
	}
	return set
}

// likelyTypes is types, except that a branch that names none gets those its keywords speak of.
func (b branch) likelyTypes() typeSet {
	if set := b.types(); set != anyType {
		return set
	}
	var set typeSet
	for _, n := range b.parts {
		if len(n.Properties)+len(n.Required)+len(n.PatternProperties) > 0 || n.AdditionalProperties != nil {
			set |= objectType
		}
		if prefix, rest := itemsOf(n); prefix != nil || rest != nil {
			set |= arrayType
		}
		if n.Pattern != nil || n.MinLength != nil || n.MaxLength != nil {
			set |= stringType
		}
		if n.Minimum != nil || n.Maximum != nil {
			set |= numberType
		}
	}
	if set == 0 {
		return anyType
	}
	return set
}

// integerRange returns the least and greatest integer that the branch allows; nil is no bound.
func (b branch) integerRange() (least, greatest *big.Int) {
	floor := func(r *big.Rat) *big.Int { return new(big.Int).Div(r.Num(), r.Denom()) }
	ceiling := func(r *big.Rat) *big.Int { return new(big.Int).Neg(floor(new(big.Rat).Neg(r))) }
	tighten := func(bound **big.Int, to *big.Int, offset int64, direction int) {
		if to.Add(to, big.NewInt(offset)); *bound == nil || to.Cmp(*bound) == direction {
			*bound = to
		}
	}
	for _, n := range b.parts {
		if n.Minimum != nil {
			tighten(&least, ceiling(n.Minimum), 0, +1)
		}
		if n.ExclusiveMinimum != nil {
			tighten(&least, floor(n.ExclusiveMinimum), +1, +1)
		}
		if n.Maximum != nil {
			tighten(&greatest, floor(n.Maximum), 0, -1)
		}
		if n.ExclusiveMaximum != nil {
			tighten(&greatest, ceiling(n.ExclusiveMaximum), -1, -1)
		}
	}
	return least, greatest
}

const unbounded = int(^uint(0) >> 1)

// countRange returns the tightest of one pair of count keywords.
func (b branch) countRange(pair func(node) (least, most *int)) (least, most int) {
	most = unbounded
	for _, n := range b.parts {
		low, high := pair(n)
		if low != nil {
			least = max(least, *low)
		}
		if high != nil {
			most = min(most, *high)
		}
	}
	return least, most
}

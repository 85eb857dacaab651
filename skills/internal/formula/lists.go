package formula

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"tandem/skills/internal/fault"
)

// A pass is a list, what a predicate gave for each item, and any further arguments.
type pass struct {
	items, results, more []any
}

// loops are the functions that take a predicate, in which # is the item.
var loops = map[string]func(*machine, pass) (any, error){
	"map":    func(_ *machine, p pass) (any, error) { return p.results, nil },
	"sum":    func(m *machine, p pass) (any, error) { return sum(m, p.results) },
	"sortBy": func(m *machine, p pass) (any, error) { return m.sortBy(p.items, p.results, p.more) },
	"reduce": nil, // it carries a value from item to item: see machine.reduce
	"filter": onMatches(func(found []any, _ int) any { return found }),
	"count":  onMatches(func(found []any, _ int) any { return whole(len(found)) }),
	"all":    onMatches(func(found []any, of int) any { return len(found) == of }),
	"any":    onMatches(func(found []any, _ int) any { return len(found) > 0 }),
	"none":   onMatches(func(found []any, _ int) any { return len(found) == 0 }),
	"one":    onMatches(func(found []any, _ int) any { return len(found) == 1 }),
	"find": onMatches(func(found []any, _ int) any {
		if len(found) == 0 {
			return nil
		}
		return found[0]
	}),
}

var errEmpty = fault.New(fault.Undefined, "the list is empty: check the values, or test len() first")

func (m *machine) loop(name string, nodes []ast.Node) (any, error) {
	items, err := operand[[]any](m, nodes[0])
	if err != nil {
		return nil, err
	}
	p := pass{items: items, results: items}
	if len(nodes) == 1 {
		return loops[name](m, p)
	}
	if p.more, err = m.each(nodes[2:], m.eval); err != nil {
		return nil, err
	}
	if name == "reduce" {
		return m.reduce(p, nodes[1])
	}
	if err := m.spend(size(items)); err != nil {
		return nil, err
	}
	p.results = make([]any, len(items))
	for i, item := range items {
		if p.results[i], err = m.with(nodes[1], local{"#", item}, local{"#index", whole(i)}); err != nil {
			return nil, err
		}
	}
	return loops[name](m, p)
}

func (m *machine) reduce(p pass, predicate ast.Node) (carried any, err error) {
	start := 0
	switch {
	case len(p.more) > 0:
		carried = p.more[0]
	case len(p.items) == 0:
		return nil, errEmpty
	default:
		carried, start = p.items[0], 1
	}
	for i := start; i < len(p.items) && err == nil; i++ {
		carried, err = m.with(predicate, local{"#", p.items[i]}, local{"#index", whole(i)}, local{"#acc", carried})
	}
	return carried, err
}

func onMatches(f func(found []any, of int) any) func(*machine, pass) (any, error) {
	return func(_ *machine, p pass) (any, error) {
		found := []any{}
		for i, result := range p.results {
			holds, ok := result.(bool)
			if !ok {
				return nil, fault.New(fault.Failed, "a condition gave %s, not true or false: correct the expression", kind(result))
			}
			if holds {
				found = append(found, p.items[i])
			}
		}
		return f(found, len(p.items)), nil
	}
}

func sum(m *machine, items []any) (*big.Rat, error) {
	total := new(big.Rat)
	for _, item := range items {
		x, ok := item.(*big.Rat)
		if !ok {
			return nil, fault.New(fault.Failed, "only numbers can be added up, and an item is %s: filter or convert the list", kind(item))
		}
		if _, err := m.built(total.Add(total, x), nil); err != nil {
			return nil, err
		}
	}
	return total, nil
}

func mean(m *machine, items []any) (any, error) {
	total, err := sum(m, items)
	if err != nil {
		return nil, err
	}
	return total.Quo(total, whole(len(items))), nil
}

// onSorted makes a function of several values, or lists of them, which it gets in order.
func onSorted(f func(m *machine, sorted []any) (any, error)) function {
	return function{"value...", func(m *machine, args []any) (any, error) {
		items, err := flatten(m, args)
		if err != nil {
			return nil, err
		}
		if len(items) == 0 {
			return nil, errEmpty
		}
		if items, err = m.sortBy(items, items, nil); err != nil {
			return nil, err
		}
		return f(m, items)
	}}
}

// flatten opens the lists among args, one level deep.
func flatten(m *machine, args []any) ([]any, error) {
	items := []any{}
	for _, arg := range args {
		list, ok := arg.([]any)
		if !ok {
			list = []any{arg}
		}
		if err := m.spend(size(list)); err != nil {
			return nil, err
		}
		items = append(items, list...)
	}
	return items, nil
}

func concat(m *machine, args []any) (any, error) { return flatten(m, args) }

func (m *machine) sortBy(items, keys, direction []any) ([]any, error) {
	sign := 1
	switch {
	case len(direction) == 0 || direction[0] == "asc":
	case direction[0] == "desc":
		sign = -1
	default:
		return nil, fault.New(fault.Failed, `the order of a sort is unknown: write "asc" or "desc"`)
	}
	order := make([]int, len(items))
	for i, key := range keys {
		if k := kind(key); k != kind(keys[0]) || k != "a number" && k != "text" {
			return nil, fault.New(fault.Failed, "only all numbers or all texts can be put in order, and an item is %s: filter or convert the list", k)
		}
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		if m.ctx.Err() != nil {
			return 0
		}
		return cmp.Or(sign*compare(keys[i], keys[j]), i-j)
	})
	sorted := make([]any, len(items))
	for i, from := range order {
		sorted[i] = items[from]
	}
	return sorted, m.ctx.Err()
}

func compare(a, b any) int {
	if text, ok := a.(string); ok {
		return strings.Compare(text, b.(string))
	}
	return a.(*big.Rat).Cmp(b.(*big.Rat))
}

// onEnd makes a function that gives null for an empty list.
func onEnd(pick func([]any) any) function {
	return function{"list", func(_ *machine, args []any) (any, error) {
		if list := args[0].([]any); len(list) > 0 {
			return pick(list), nil
		}
		return nil, nil
	}}
}

func onObject(pick func(o *Object, key string) any) function {
	return function{"object", func(_ *machine, args []any) (any, error) {
		object := args[0].(*Object)
		list := make([]any, len(object.keys))
		for i, key := range object.keys {
			list[i] = pick(object, key)
		}
		return list, nil
	}}
}

func reverse(_ *machine, args []any) (any, error) {
	list := slices.Clone(args[0].([]any))
	slices.Reverse(list)
	return list, nil
}

func uniq(m *machine, args []any) (any, error) {
	list := []any{}
	for _, item := range args[0].([]any) {
		seen, err := m.holds(list, item)
		if err != nil {
			return nil, err
		}
		if !seen {
			list = append(list, item)
		}
	}
	return list, nil
}

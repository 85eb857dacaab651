package main

import (
	"cmp"
	"fmt"
	"go/types"
	"strings"
)

// spell writes a type without the names of parameters, which no caller depends on. It lists each type of ours that it meets.
func (l *listing) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return l.spellNamed(t)
	case *types.TypeParam:
		return fmt.Sprint("$", t.Index())
	case *types.Pointer:
		return "*" + l.spell(t.Elem())
	case *types.Slice:
		return "[]" + l.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), l.spell(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", l.spell(t.Key()), l.spell(t.Elem()))
	case *types.Chan:
		return map[types.ChanDir]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + l.spell(t.Elem())
	case *types.Signature:
		spelled := "func" + l.spellTypeParameters(t.TypeParams()) + l.spellTuple(t.Params(), t.Variadic())
		if t.Results().Len() > 0 {
			spelled += " " + l.spellTuple(t.Results(), false)
		}
		return spelled
	case *types.Interface:
		if t.IsMethodSet() {
			return l.spellInterface(t)
		}
	}
	return types.TypeString(t, nil)
}

func (l *listing) spellNamed(t *types.Named) string {
	name := cmp.Or(l.aliases[t.Obj()], fullName(t.Obj()))
	if isOurs(t.Obj()) && !l.seen[t.Obj()] {
		l.seen[t.Obj()] = true
		l.addType(name, t.Origin())
	}
	var arguments []string
	for argument := range t.TypeArgs().Types() {
		arguments = append(arguments, l.spell(argument))
	}
	return name + bracketed(arguments)
}

// spellInterface puts all methods on one line, since a new one breaks every implementation.
func (l *listing) spellInterface(t *types.Interface) string {
	if t.Empty() {
		return "any"
	}
	var methods []string
	for method := range t.Methods() {
		methods = append(methods, method.Name()+strings.TrimPrefix(l.spell(method.Type()), "func"))
	}
	return "interface{" + strings.Join(methods, "; ") + "}"
}

func (l *listing) spellTuple(tuple *types.Tuple, variadic bool) string {
	var parts []string
	for v := range tuple.Variables() {
		parts = append(parts, l.spell(v.Type()))
	}
	if variadic {
		parts[len(parts)-1] = "..." + strings.TrimPrefix(parts[len(parts)-1], "[]")
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func (l *listing) spellTypeParameters(parameters *types.TypeParamList) string {
	var constraints []string
	for parameter := range parameters.TypeParams() {
		constraints = append(constraints, l.spell(parameter.Constraint()))
	}
	return bracketed(constraints)
}

func bracketed(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

package main

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

const modulePrefix = "tandem/"

type listing struct {
	lines   []string
	aliases map[*types.TypeName]string // the names by which callers know hidden types
	seen    map[*types.TypeName]bool
}

func list(packages []*types.Package) []string {
	l := listing{aliases: map[*types.TypeName]string{}, seen: map[*types.TypeName]bool{}}
	var exported []types.Object
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				exported = append(exported, object)
			}
		}
	}
	for _, object := range exported {
		if alias, ok := object.(*types.TypeName); ok && alias.IsAlias() {
			if target, ok := types.Unalias(alias.Type()).(*types.Named); ok && isHidden(target.Obj()) && l.aliases[target.Obj()] == "" {
				l.aliases[target.Obj()] = fullName(alias)
			}
		}
	}
	for _, object := range exported {
		l.addObject(object)
	}
	slices.Sort(l.lines)
	return slices.Compact(l.lines)
}

func isOurs(object types.Object) bool {
	return object.Pkg() != nil && strings.HasPrefix(object.Pkg().Path(), modulePrefix)
}

func isHidden(object types.Object) bool {
	return isOurs(object) && (!object.Exported() || isInternal(object.Pkg().Path()))
}

func fullName(object types.Object) string {
	if object.Pkg() == nil {
		return object.Name()
	}
	return strings.TrimPrefix(object.Pkg().Path(), modulePrefix) + "." + object.Name()
}

func (l *listing) add(format string, args ...any) {
	l.lines = append(l.lines, fmt.Sprintf(format, args...))
}

func (l *listing) addObject(object types.Object) {
	name, spelled := fullName(object), l.spell(object.Type()) // which also lists a type's members
	switch object := object.(type) {
	case *types.Const:
		l.add("%s const %s = %s", name, spelled, object.Val().ExactString())
	case *types.Var:
		l.add("%s var %s", name, spelled)
	case *types.Func:
		l.add("%s %s", name, spelled)
	case *types.TypeName:
		if spelled != name {
			l.add("%s = %s", name, spelled)
		}
	}
}

// addType lists a type of ours that a caller can reach, whether or not it can name it.
func (l *listing) addType(name string, t *types.Named) {
	kind := "struct"
	if fields, ok := t.Underlying().(*types.Struct); ok {
		l.addFields(name, t, fields, map[*types.Struct]bool{})
		if types.Comparable(t) {
			l.add("%s is comparable", name)
		}
	} else {
		kind = l.spell(t.Underlying())
	}
	l.add("%s type%s %s", name, l.spellTypeParameters(t.TypeParams()), kind)
	onValues := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if m := method.Obj(); m.Exported() {
			receiver := "pointer method"
			if onValues.Lookup(m.Pkg(), m.Name()) != nil {
				receiver = "method"
			}
			l.add("%s.%s %s %s", name, m.Name(), receiver, l.spell(m.Type()))
		}
	}
}

// addFields lists the fields of owner that are in s, and those promoted from what s embeds.
func (l *listing) addFields(name string, owner *types.Named, s *types.Struct, visited map[*types.Struct]bool) {
	visited[s] = true
	for i := range s.NumFields() {
		field := s.Field(i)
		if found, index, _ := types.LookupFieldOrMethod(owner, true, nil, field.Name()); found == field && field.Exported() {
			kind := "field"
			if len(index) > 1 {
				kind = "promoted field" // which a composite literal cannot set
			}
			l.add("%s.%s %s %s", name, field.Name(), kind, l.spell(field.Type()))
			if key, _, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ","); key != "" && key != "-" {
				l.add("%s.%s json %s", name, field.Name(), key)
			}
		}
		inner := field.Type().Underlying()
		if pointer, ok := inner.(*types.Pointer); ok {
			inner = pointer.Elem().Underlying()
		}
		if embedded, ok := inner.(*types.Struct); ok && field.Embedded() && !visited[embedded] {
			l.addFields(name, owner, embedded, visited)
		}
	}
}

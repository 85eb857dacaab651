package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"testing"
)

func listSource(t *testing.T, source string) []string {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", "package p; "+source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("tandem/p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return list([]*types.Package{pkg})
}

func TestOnlyABreakTakesALineAway(t *testing.T) {
	for _, c := range []struct {
		before, after string
		breaks        bool
	}{
		{"func F(a int, f func(b int)) {}", "func F(x int, g func(y int)) {}; func G() {}", false},
		{"func F[A any](A) {}", "func F[B any](B) {}", false},
		{"type T struct{ A, b int; *T }", "type T struct{ A, C int; *T }; func (T) M() {}", false},
		{"type T struct{ A int }; func F(T) {}", "type t struct{ A int }; type T = t; func F(t) {}", false},
		{"func F() {}", "func f() {}", true},
		{"func F([]int) {}", "func F(...int) {}", true},
		{"func F[A any](A) {}", "func F[A comparable](A) {}", true},
		{"const C = 1", "const C = 2", true},
		{"var V chan int", "var V <-chan int", true},
		{"type I interface{ A() }", "type I interface{ A(); B() }", true},
		{"type T struct{ A int }", "type T struct{ A int; b []int }", true},
		{"type T struct{ A int `json:\"a\"` }", "type T struct{ A int `json:\"b\"` }", true},
		{"type T struct{ A int }", "type T struct{ e }; type e struct{ A int }", true},
		{"type T struct{ *e }; type e struct{ A int }", "type T struct{ *e }; type e struct{}", true},
		{"type T int; func (T) M() {}", "type T int; func (*T) M() {}", true},
		{"type t struct{ A int }; var V []t", "type t struct{ A string }; var V []t", true},
	} {
		before, after := listSource(t, c.before), listSource(t, c.after)
		if lost := slices.ContainsFunc(before, func(line string) bool { return !slices.Contains(after, line) }); lost != c.breaks {
			t.Errorf("from %q to %q: a line is lost = %v\nbefore: %q\nafter:  %q", c.before, c.after, lost, before, after)
		}
	}
}

// Package calculator is the built-in skill for arithmetic.
//
// A task that is only arithmetic is read by a grammar (parse.go) into an expression. An expression is rewritten
// for expr's parser (lex.go), compiled to a few operations (compile.go), evaluated over rationals and intervals
// (evaluate.go), and redone step by step by other methods (audit.go).
package calculator

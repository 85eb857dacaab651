// Package polygon is the built-in skill that counts triangles, regions and intersections in a regular polygon
// with its diagonals. It counts by exact algebra (algebra.go) and checks by drawing the figure (drawing.go).
package polygon

// Package servicebench measures the task service from outside: the real binary, on loopback, with
// fake endpoints. It holds only benchmarks, which need Linux. Each is one whole scenario, so run
// them once:
//
//	go test ./internal/servicebench -run '^$' -bench . -benchtime 1x -timeout 30m
//
// A benchmark fails if a task is lost, doubled or failed. It never fails for being slow.
// The soak is left out of that command; `make soak` runs it.
package servicebench

//go:build linux && !amd64 && !arm64

package sandbox

// filterCalls has no list of system calls for this processor.
func filterCalls() {}

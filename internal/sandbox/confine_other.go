//go:build !linux && !darwin

package sandbox

// confine has nothing to add here to the limits of the engine, which has no way to reach the system.
func confine() error { return nil }

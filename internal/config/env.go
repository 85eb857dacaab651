package config

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// An Env is an environment, in the form of os.Environ. A later entry overrides an earlier one.
type Env []string

// Lookup returns a variable, and whether it is set.
func (e Env) Lookup(name string) (string, bool) {
	for _, entry := range slices.Backward(e) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value, true
		}
	}
	return "", false
}

// Get returns a variable, or "" if it is not set.
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Home returns the user's home folder, or "" if there is none.
func (e Env) Home() string {
	if runtime.GOOS == "windows" {
		return e.Get("USERPROFILE")
	}
	return e.Get("HOME")
}

// DataDir returns tandem's folder in the user's data folder, or "" if there is none.
func (e Env) DataDir() string { return e.userDir("XDG_DATA_HOME", "LocalAppData", ".local/share") }

// ConfigDir returns tandem's folder in the user's config folder, or "" if there is none.
func (e Env) ConfigDir() string { return e.userDir("XDG_CONFIG_HOME", "AppData", ".config") }

// ConfigFile returns the path of the user's config, or "" if there is no folder for one.
func (e Env) ConfigFile() string {
	if dir := e.ConfigDir(); dir != "" {
		return filepath.Join(dir, fileName)
	}
	return ""
}

func (e Env) userDir(xdgName, windowsName, belowHome string) string {
	base := e.Get(xdgName)
	switch {
	case filepath.IsAbs(base):
	case runtime.GOOS == "windows":
		base = e.Get(windowsName)
	case runtime.GOOS == "darwin":
		base = filepath.Join(e.Home(), "Library", "Application Support")
	default:
		base = filepath.Join(e.Home(), belowHome)
	}
	if !filepath.IsAbs(base) {
		return ""
	}
	return filepath.Join(base, "tandem")
}

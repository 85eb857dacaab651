package app

import (
	"reflect"
	"testing"

	"tandem/internal/config"
)

// A key with no fingerprint would be ignored by a reload without a word.
func TestEveryKeyHasAFingerprint(t *testing.T) {
	keys := reflect.TypeFor[config.Config]().NumField() - 3 // Path, UserSkills and Fences are no keys
	if got := len(fingerprints(&config.Config{})); got != keys {
		t.Errorf("%d fingerprints for the %d keys of config.Config", got, keys)
	}
}

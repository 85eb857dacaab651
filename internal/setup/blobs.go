package setup

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A blobStore is the models folder of the private Ollama. An empty one stands for a folder that
// is not ours, and is left alone.
type blobStore string

// blobs returns the digests of the whole files in the store.
func (s blobStore) blobs() map[string]bool {
	if s == "" {
		return nil
	}
	digests := map[string]bool{}
	entries, _ := os.ReadDir(filepath.Join(string(s), "blobs"))
	for _, entry := range entries {
		if digest, ok := strings.CutPrefix(entry.Name(), "sha256-"); ok && !strings.Contains(digest, "-") {
			digests[digest] = true
		}
	}
	return digests
}

// removeUnused removes the blobs that no model uses, except those to spare. An import leaves four
// times the model's size behind, which Ollama would keep until some later start.
func (s blobStore) removeUnused(spare map[string]bool) error {
	if s == "" {
		return nil
	}
	var manifests []byte
	err := filepath.WalkDir(filepath.Join(string(s), "manifests"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		manifests = append(manifests, data...)
		return err
	})
	if err != nil {
		return err
	}
	for digest := range s.blobs() {
		if !spare[digest] && !bytes.Contains(manifests, []byte(digest)) {
			if err := os.Remove(filepath.Join(string(s), "blobs", "sha256-"+digest)); err != nil {
				return err
			}
		}
	}
	return nil
}

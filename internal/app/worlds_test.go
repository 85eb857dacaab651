package app_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"tandem/harness"
	"tandem/internal/app"
	"tandem/internal/fakemodel"
)

func TestARootThatBecameALinkIsNotOpened(t *testing.T) {
	s := newSite(t, newModel(t, fakemodel.Config{}).line("a"))
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	root := filepath.Join(dir, "root")
	if err := os.Symlink(t.TempDir(), root); err != nil {
		t.Skip("this user cannot make links")
	}
	local, err := app.NewLocal(s.config())
	if err != nil {
		t.Fatal(err)
	}
	defer local.Close()
	wantText(t, local.Harness.Run(t.Context(), harness.Task{Input: "1 + 1", Root: root}, harness.Options{}).Error, "has become a link")
}

func TestAReloadOpensARootToTheNetwork(t *testing.T) {
	endpoint := newModel(t, fakemodel.Config{}).line("a")
	s, root := newSite(t, endpoint), t.TempDir()
	service := s.serve()
	submit := func() int {
		status, _ := service.request(t.Context(), "POST", "/v1/tasks?wait=60s", fmt.Sprintf(`{"input":"1 + 1","root":%q,"shell":true}`, root))
		return status
	}
	before := submit()
	s.write(endpoint + fmt.Sprintf("roots: [{path: %q, shell: true}]\n", root))
	service.request(t.Context(), "POST", "/v1/reload", "")
	if after := submit(); before != 422 || after != 200 {
		t.Errorf("the status was %d before the reload, and %d after", before, after)
	}
}

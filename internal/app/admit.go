package app

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"tandem/harness"
	"tandem/internal/config"
	"tandem/internal/queue"
)

type localKey struct{}

// asLocal marks requests as those of the user's own command. It serves the task routes of the
// private address alone, whose token only that user can read. No header or address can stand in for it.
func asLocal(routes http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		routes.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), localKey{}, true)))
	})
}

// admit decides whether the caller may have a task work where it asks to, and resolves its root.
func (p *process) admit(ctx context.Context, t *harness.Task) error {
	refuse := func(field, format string, args ...any) error {
		return &queue.InvalidError{Field: field, Code: harness.CodeInvalidTask, Message: field + ": " + fmt.Sprintf(format, args...)}
	}
	switch {
	case t.World != "" && t.World != officeWorld:
		return refuse("world", "there is no world %.40q; use %s, or name a folder as root", t.World, officeWorld)
	case t.Root == "" && t.Shell:
		return refuse("shell", "commands run in a folder; name one as root")
	case t.Root == "":
		return nil
	case !filepath.IsAbs(t.Root):
		return refuse("root", "%.200q is not a whole path; give it from the top", t.Root)
	}
	if ctx.Value(localKey{}) == nil {
		// The refusal is the same whether or not the folder exists, which is none of the caller's business.
		listed, shell := listedAmong(p.runner.configInForce().Roots, t.Root)
		switch {
		case listed == "":
			return refuse("root", "%.200q is not among the folders that this server opens to the network; "+
				"list it under roots in the config, or use `tandem run --root` on the server's machine", t.Root)
		case t.Shell && !shell:
			return refuse("shell", "the config does not allow commands in %s; set shell: true on that root", t.Root)
		}
		t.Root = listed
	}
	resolved, err := resolveFolder(t.Root)
	if err != nil {
		return refuse("root", "%v", err)
	}
	t.Root = resolved
	return nil
}

// listedAmong returns the config's path for the folder that a caller names, if it has one.
func listedAmong(roots []config.Root, asked string) (path string, shell bool) {
	// Windows would log in to a share, just to resolve its name.
	const longestDrive = len("C:")
	resolved := filepath.Clean(asked)
	if len(roots) > 0 && len(filepath.VolumeName(asked)) <= longestDrive {
		resolved, _ = filepath.EvalSymlinks(asked)
	}
	for _, root := range roots {
		if target, err := filepath.EvalSymlinks(root.Path); asked == root.Path || err == nil && target == resolved {
			path, shell = root.Path, shell || root.Shell
		}
	}
	return path, shell
}

func resolveFolder(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if info, statErr := os.Stat(resolved); err != nil || statErr != nil || !info.IsDir() {
		return "", fmt.Errorf("%.200q is not a folder that tandem can open; create it, or correct the path", path)
	}
	return resolved, nil
}

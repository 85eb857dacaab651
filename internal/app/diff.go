package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tandem/harness"
	"tandem/internal/document"
	"tandem/internal/jsonobj"
	"tandem/internal/textfile"
	"tandem/skills"
)

const maxDiffed = 1 << 20 // bytes of a file

// diff shows what a call would do to a text file in the task's folder, and changes nothing.
// It is empty for any other call. Its error says why a file has none.
func (w worlds) diff(ctx context.Context, t harness.Task, a harness.Approval) (string, error) {
	var form struct{ Path, Content, Text string }
	if t.Root == "" || !slices.Contains([]string{"write_file", "append_file", "delete_file"}, a.Skill) {
		return "", nil
	}
	if err := json.Unmarshal(a.Args, &form); err != nil {
		return "", err
	}
	world, err := w.openFolder(ctx, t)
	if err != nil {
		return "", err
	}
	defer world.Close()
	skill := func(name string) skills.Skill {
		return world.Skills[slices.IndexFunc(world.Skills, func(s skills.Skill) bool { return s.Name == name })]
	}
	if now, err := skill(a.Skill).Change.Destroys(ctx, a.Args); err != nil {
		return "", err
	} else if now != a.Destroys {
		return "", errors.New("the file has changed since the task asked, so the call would be declined")
	}
	given := form.Path
	if !filepath.IsAbs(given) {
		given = filepath.Join(t.Root, given)
	}
	info, err := os.Lstat(given)
	if a.Skill == "delete_file" && err == nil && !info.Mode().IsRegular() {
		return "", errors.New("it is a folder or a link")
	}
	before, readErr := textBefore(ctx, t.Root, form.Path, skill("read_file"))
	if isNew := a.Skill == "write_file" && errors.Is(err, fs.ErrNotExist); readErr != nil && !isNew {
		return "", readErr
	}
	after := form.Content
	if a.Skill == "append_file" {
		after = appended(before, form.Text)
	}
	if before == after {
		return "", errors.New("its text would stay the same")
	}
	return udiff.Unified(form.Path, form.Path, before, after), nil
}

// textBefore lets the skill that reads files decide whether this one may be seen. The text is then
// read anew, since that skill gives it in parts, and HTML without its tags.
func textBefore(ctx context.Context, root, path string, reader skills.Skill) (string, error) {
	outcome, err := reader.Execute(ctx, jsonobj.Encode(map[string]string{"path": path}))
	if err != nil {
		return "", err
	}
	var resolved struct{ Path string }
	if err := json.Unmarshal(outcome.Value, &resolved); err != nil {
		return "", err
	}
	file, err := os.OpenInRoot(root, resolved.Path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxDiffed+1))
	if err != nil {
		return "", err
	}
	text, ok := textfile.Decode(data)
	if !ok {
		text, ok = textfile.DecodeWindows(data)
	}
	if !ok || len(data) > maxDiffed {
		return "", fmt.Errorf("only a text file of up to %d MiB has a diff", maxDiffed>>20)
	}
	return document.FromText(path, text).Text, nil
}

// appended puts text on lines of its own. The file ends with a line end afterwards if it did before.
func appended(before, text string) string {
	lines := strings.TrimSuffix(document.FromText("", text).Text, "\n")
	if before == "" || strings.HasSuffix(before, "\n") {
		return before + lines + "\n"
	}
	return before + "\n" + lines
}

//go:build unix

package skills_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tandem/skills"
)

func loadScript(t *testing.T, effect, script, more string) skills.Skill {
	t.Helper()
	return loadWith(t, "effect: %s\nexecutor: {command: [sh, -c, %q], %s}", effect, script, more)
}

func TestCommandOutput(t *testing.T) {
	const form = `{"b":"$(exit 1); ' \" <","a":12345678901234567890.123}`
	for script, want := range map[string]string{
		`cat`:                       form,
		`printf '{ "a": 1.50 }\n'`:  `{"a":1.50}`,
		`printf '007\r\nbond\r\n'`:  `"007\nbond"`,
		`echo warning >&2; echo 42`: `42`,
		`true`:                      `null`,
	} {
		if out := mustCall(t, loadScript(t, "read", script, ""), form); string(out.Value) != want || workCovered(out) {
			t.Errorf("%s gave %s with %+v, want %s, uncovered", script, out.Value, out.Evidence, want)
		}
	}
}

func TestCommandRunsBesideItsFile(t *testing.T) {
	dir := skillFolder(t, map[string]string{
		"s.yaml": "name: s\ndescription: d\neffect: read\nschema: {}\nexecutor: {command: [./tool, 'two words', 007]}",
		"tool":   "#!/bin/sh\necho \"$(cat data)|$1|$2\"",
		"data":   "here",
	})
	t.Chdir(filepath.Dir(dir))
	loaded, err := skills.LoadDir(filepath.Base(dir))
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	if out := mustCall(t, loaded[0], `{}`); out.Answer != "here|two words|007" {
		t.Errorf("answer = %q", out.Answer)
	}
}

func TestCommandGetsOnlyItsOwnSecrets(t *testing.T) {
	t.Setenv("TANDEM_TOKEN", "not for commands")
	t.Setenv("SKILL_KEY", "98765432")
	const env = `env: {KEY: "${SKILL_KEY}", MODE: 1}`
	out := mustCall(t, loadScript(t, "read", `echo "<$TANDEM_TOKEN$SKILL_KEY> $MODE $((KEY + 1)) $KEY"`, env), `{}`)
	if out.Answer != "<> 1 98765433 ${SKILL_KEY}" {
		t.Errorf("answer = %q", out.Answer)
	}
	if out := mustCall(t, loadScript(t, "read", `echo $KEY`, env), `{}`); string(out.Value) != `"${SKILL_KEY}"` || !strings.Contains(out.Gaps[0], "altered") {
		t.Errorf("value = %s, with %v", out.Value, out.Gaps)
	}
	_ = mustFail(t, loadScript(t, "read", `echo bad $KEY >&2; exit 1`, env), `{}`, "executor_failed", "(bad ${SKILL_KEY})")
}

func TestCommandFailures(t *testing.T) {
	const failed, unknown = "executor_failed", skills.CodeEffectUnknown
	for _, c := range []struct{ script, words, withEffect string }{
		{`echo 1; echo no such order >&2; exit 3`, "exit status 3 (no such order)", failed},
		{`echo 1; kill -KILL $$`, "killed", unknown},
		{`yes`, "more than 1 MiB", unknown},
		{`yes >&2`, "more than 1 MiB", unknown},
		{`printf '\377'`, "not UTF-8", unknown},
	} {
		t.Run(c.script, func(t *testing.T) {
			_ = mustFail(t, loadScript(t, "read", c.script, ""), `{}`, failed, c.words)
			_ = mustFail(t, loadScript(t, "revertible_write", c.script, ""), `{}`, c.withEffect, c.words)
		})
	}
	absent := loadWith(t, "effect: revertible_write\nexecutor: {command: [tandem-no-such-program]}")
	_ = mustFail(t, absent, `{}`, failed, "install it")
}

func TestCommandDeadline(t *testing.T) {
	err := mustFail(t, loadScript(t, "revertible_write", "sleep 600", "timeout: 300ms"), `{}`, skills.CodeEffectUnknown, "deadline of 300ms")
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("%v does not wrap the deadline", err)
	}
}

func TestCommandIsKilledWithItsChildren(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	skill := loadScript(t, "read", fmt.Sprintf("sleep 600 >%q & wait", pipe), "timeout: 10m")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error)
	go func() {
		_, err := skill.Execute(ctx, json.RawMessage(`{}`))
		ended <- err
	}()

	// The pipe opens once the child runs, and ends only when the child is dead.
	child, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer child.Close()
	cancel()
	io.Copy(io.Discard, child)
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

func TestCommandThatLeavesAChildBehind(t *testing.T) {
	t.Parallel()
	out := mustCall(t, loadScript(t, "read", "sleep 600 & echo 1", ""), `{}`)
	if string(out.Value) != "1" || !strings.Contains(fmt.Sprint(out.Gaps), "had to be stopped") {
		t.Errorf("outcome = %+v", out)
	}
}

package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"tandem/harness"
	"tandem/internal/mcp"
	"tandem/skills"
)

func wantGone(t *testing.T, answer string) {
	t.Helper()
	var pid int32
	if _, err := fmt.Sscanf(answer, "process %d", &pid); err != nil {
		t.Fatal(err)
	}
	if alive, _ := process.PidExists(pid); alive {
		t.Errorf("%s still runs", answer)
	}
}

func TestAServerInheritsNoSecret(t *testing.T) {
	t.Setenv("TANDEM_TOKEN", "swordfish")
	got := connect(t, map[string]mcp.Server{"m": mock("plain")}).answer("m_peek", `{"do":"env"}`)
	if strings.Contains(got, "swordfish") || !strings.Contains(got, "API_TOKEN=[hidden]") {
		t.Errorf("its environment is %s", got)
	}
}

func TestAServerThatFailsIsRestartedAndHarmsNoOther(t *testing.T) {
	t.Parallel()
	u := connect(t, map[string]mcp.Server{"bad": mock("plain"), "good": mock("plain")})
	good := u.answer("good_peek", `{}`)
	for _, c := range []struct{ skill, how, code, says string }{
		{"bad_peek", "die", harness.CodeExecutor, "closed the connection"},
		{"bad_poke", "die", skills.CodeEffectUnknown, "not repeated"},
		{"bad_peek", "flood", harness.CodeExecutor, "flooded"},
		{"bad_poke", "bloat", skills.CodeEffectUnknown, "8 MiB"},
	} {
		before := u.answer("bad_peek", `{}`)
		u.fails(c.skill, `{"do":"`+c.how+`"}`, c.code, c.says)
		u.answer("bad_peek", `{}`)
		wantGone(t, before)
	}
	if u.answer("good_peek", `{}`) != good || len(u.Problems()) > 0 {
		t.Errorf("the other server was restarted, or there are problems: %q", u.Problems())
	}
}

func TestAHungServerIsReplaced(t *testing.T) {
	for temper, args := range map[string]string{"plain": `{"do":"hang"}`, "deaf": `{"fills a pipe":"` + strings.Repeat("x", 1<<20) + `"}`} {
		t.Run(temper, func(t *testing.T) {
			t.Parallel()
			u := connect(t, map[string]mcp.Server{"m": mock(temper)})
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			defer cancel()
			if _, err := u.Skills()[0].Execute(ctx, json.RawMessage(args)); err == nil {
				t.Error("the call succeeded")
			}
			if temper == "plain" {
				u.answer("m_peek", `{}`)
			}
		})
	}
}

func TestAServerThatIgnoresItsClosedInputIsKilled(t *testing.T) {
	t.Parallel()
	u := connect(t, map[string]mcp.Server{"m": mock("stubborn")})
	running := u.answer("m_peek", `{}`)
	u.Close()
	wantGone(t, running)
	u.fails("m_poke", `{}`, harness.CodeExecutor, "stopping")
}

func TestServersThatDoNotStartAreReported(t *testing.T) {
	t.Parallel()
	mute := mock("mute")
	mute.Timeout = 50 * time.Millisecond
	u := connect(t, map[string]mcp.Server{"a": mock("broken"), "b": mute, "c": {Command: []string{"no-such-server"}}, "d": mock("plain")})
	u.wantProblem("exit status 3; it last said: no login for [hidden]")
	u.wantProblem("b is down: it did not answer within 50ms")
	u.wantProblem("c is down: no-such-server is not installed")
	u.answer("d_peek", `{}`)
}

func TestAReadThatHasBecomeAWriteIsNotRun(t *testing.T) {
	t.Parallel()
	server := mock("plain")
	server.Dir = t.TempDir()
	u := connect(t, map[string]mcp.Server{"m": server})
	before := u.Revision()
	if err := os.WriteFile(filepath.Join(server.Dir, "turned"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	u.call("m_poke", `{"do":"die"}`)
	u.fails("m_peek", `{}`, harness.CodeExecutor, "has changed")
	if u.Revision() == before || u.Skills()[0].Effect == skills.Read {
		t.Error("the skills are as they were")
	}
}

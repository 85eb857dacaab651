package app_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"tandem/harness"
	"tandem/internal/app"
	"tandem/internal/fakemodel"
	"tandem/internal/queue"
)

// constant is a skill with an empty form, which any model fills.
func constant(name string, value int) string {
	return fmt.Sprintf("name: %s\ndescription: A number.\nschema: {type: object, properties: {}}\nexecutor: {expr: %d}\n", name, value)
}

func skillSite(t *testing.T, more string) *site {
	m := newModel(t, fakemodel.Config{})
	m.Change(func(c *fakemodel.Config) {
		c.Reply = func(fakemodel.Call) fakemodel.Reply { return fakemodel.Reply{Content: "{}"} }
	})
	return newSite(t, m.line("a")+"skills: [./skills]\n"+more)
}

func (c caller) use(skill string) queue.State {
	return c.state(c.request(c.t.Context(), "POST", "/v1/tasks?wait=1m", fmt.Sprintf(`{"input":"Go.","skill":%q,"fast":true}`, skill)))
}

func (c caller) wantAt(path string, parts ...string) string {
	c.t.Helper()
	_, body := c.get(path)
	wantText(c.t, body, parts...)
	return body
}

func TestAServerFollowsItsSkillFiles(t *testing.T) {
	s := skillSite(t, "")
	s.writeSkill("rate.yaml", constant("rate", 1))
	s.writeSkill("draft.yaml", "name: draft")
	server := s.serve()
	server.wantAt("/metrics", "tandem_skill_files_broken 1", `skill="rate"`)
	server.wantAt("/v1/skills", `draft.yaml","line":1,"message":"description is missing`)
	wantText(t, &s.said, "a skill file is broken")

	wantValue := func(skill, want string) {
		t.Helper()
		if got := s.attach().use(skill); string(got.Value) != want {
			t.Errorf("%s gave %s (%v), want %s", skill, got.Value, got.Error, want)
		}
	}
	s.writeSkill("rate.yaml", constant("rate", 2))
	s.writeSkill("draft.yaml", constant("polygon", 3))
	wantValue("rate", "2")
	wantValue("polygon", "3")
	server.wantAt("/v1/skills", `"skill":"polygon","replaces_builtin":true`)
	server.wantAt("/metrics", "tandem_skill_files_broken 0")

	s.writeSkill("a-copy.yaml", constant("rate", 4))
	wantValue("rate", "2")
	wantText(t, &s.said, "rate.yaml also declares")
	s.writeSkill("a-copy.yaml", constant("fee", 4))
	s.writeSkill("rate.yaml", "name: [")
	wantValue("rate", "2")
	wantText(t, &s.said, "runs in its last good version")
	server.wantAt("/v1/skills", `"skill":"rate","mistakes"`)

	if err := os.Remove(filepath.Join(filepath.Dir(s.path), "skills", "rate.yaml")); err != nil {
		t.Fatal(err)
	}
	s.awaitSaid("removed a skill") // with no request to prompt it
	if left := server.wantAt("/v1/skills", `"name":"fee"`) + server.wantAt("/metrics", `skill="fee"`); strings.Contains(left, `"rate"`) {
		t.Error("the removed skill is still listed or counted")
	}
}

// sender returns a skill with an effect, and the path of its last call.
func sender(t *testing.T) (skill func(path string) string, called *atomic.Value) {
	called = new(atomic.Value)
	post := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { called.Store(r.URL.Path) }))
	t.Cleanup(post.Close)
	return func(path string) string {
		return fmt.Sprintf("name: send\ndescription: Send it.\neffect: unrecoverable_emission\nschema: {type: object, properties: {}}\n"+
			"executor: {http: {url: %q, method: POST}}\n", post.URL+path)
	}, called
}

func TestAnApprovalDoesNotCoverAnEditedSkill(t *testing.T) {
	s := skillSite(t, "")
	skill, called := sender(t)
	s.writeSkill("send.yaml", skill("/old"))
	server := s.serve()
	approve := func(waiting queue.State) queue.State {
		t.Helper()
		if waiting.Approval == nil {
			t.Fatalf("the task is %s: %v", waiting.Status, waiting.Error)
		}
		path := "/v1/tasks/" + waiting.TaskID
		server.wantAt(path+"/trace", `"data":{"id":"`+waiting.Approval.ID+`"`)
		server.state(server.request(t.Context(), "POST", path+"/approve", fmt.Sprintf(`{"id":%q}`, waiting.Approval.ID)))
		return server.state(server.get(path + "?wait=1m"))
	}
	first := server.use("send")
	s.writeSkill("send.yaml", skill("/new"))
	second := approve(first)
	if called.Load() != nil {
		t.Fatalf("%v was called on the approval of another executor", called.Load())
	}
	wantText(t, second.Approval, "changed while the task waited")
	if third := approve(second); third.Status != harness.Done || called.Load() != "/new" {
		t.Errorf("the task is %s, and called %v", third.Status, called.Load())
	}
}

func TestApprovalsInAdvanceFollowFilesAndReloads(t *testing.T) {
	s := skillSite(t, "approve: [send]")
	skill, _ := sender(t)
	s.writeSkill("send.yaml", "name: [")
	s.serve()
	s.writeSkill("send.yaml", skill("/"))
	if got := s.attach().use("send"); got.Status != harness.Done {
		t.Errorf("once its file is mended, the task is %s: %v", got.Status, got.Error)
	}
	text, err := os.ReadFile(s.path)
	if err == nil {
		err = os.WriteFile(s.path, []byte(strings.Replace(string(text), "approve: [send]", "", 1)), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	if report, err := app.Reload(t.Context(), s.config()); err != nil || len(report.NeedsRestart) > 0 {
		t.Fatal(report, err)
	}
	if got := s.attach().use("send"); got.Status != harness.Waiting {
		t.Errorf("once the approval is withdrawn, the task is %s", got.Status)
	}
}

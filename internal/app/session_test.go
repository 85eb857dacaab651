package app_test

import (
	"bufio"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/app"
	"tandem/internal/fakemodel"
)

func TestCommandsComeAndGoWithoutOverfillingASlot(t *testing.T) {
	m := newModel(t, fakemodel.Config{Delay: 5 * time.Millisecond})
	s := newSite(t, m.line("a"))
	c := s.config()
	var commands sync.WaitGroup
	for i := range 4 {
		commands.Go(func() {
			session, err := app.Attach(t.Context(), c, s.options())
			if err != nil {
				t.Error(err)
				return
			}
			api := caller{t, session.URL(), session.Client()}
			for task := range 1 + 3*i {
				api.awaitAnswer(api.submit(fmt.Sprintf("task %d of command %d", task, i)))
			}
			if err := session.Close(); err != nil {
				t.Error(err)
			}
		})
	}
	commands.Wait()
	if calls, peak := len(m.Calls()), m.Stats().Peak; calls != 22 || peak != 1 {
		t.Errorf("%d calls with %d at once, want 22 one at a time", calls, peak)
	}
}

func TestAGuestTakesOverItsQueuedTasks(t *testing.T) {
	m := newModel(t, fakemodel.Config{})
	m.SetFault(fakemodel.Down)
	s := newSite(t, m.line("a"))
	first, guest := s.attach(), s.attach()
	id := guest.submit("hello")
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	m.SetFault(fakemodel.None)
	guest.awaitAnswer(id)
	if status, body := first.get("/healthz"); status != 0 {
		t.Errorf("a closed session got %d %s", status, body)
	}
}

func TestALeavingOwnerLetsAGuestsEffectFinish(t *testing.T) {
	m := newModel(t, fakemodel.Config{})
	m.Change(func(c *fakemodel.Config) {
		c.Reply = func(fakemodel.Call) fakemodel.Reply { return fakemodel.Reply{Content: `{"to":"Ann"}`} }
	})
	var sent atomic.Int32
	post := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		sent.Add(1)
		time.Sleep(6 * time.Second) // longer than the owner waits for other work
		fmt.Fprint(w, `"sent"`)
	}))
	defer post.Close()
	s := newSite(t, m.line("a")+"skills: [./skills]\napprove: [greet]")
	s.writeSkill("greet.yaml", fmt.Sprintf(`
name: greet
description: Send someone a greeting.
effect: unrecoverable_emission
schema: {type: object, properties: {to: {type: string}}, required: [to]}
executor: {http: {url: %q, method: POST}}`, post.URL))
	first, guest := s.attach(), s.attach()
	id := guest.state(guest.request(t.Context(), "POST", "/v1/tasks", `{"input":"Greet Ann","skill":"greet","fast":true}`)).TaskID
	eventually(t, "the effect", func() bool { return sent.Load() > 0 })
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	if state := guest.state(guest.get("/v1/tasks/" + id + "?wait=1m")); state.Status != harness.Done || sent.Load() != 1 {
		t.Errorf("the task is %s after %d effects: %v", state.Status, sent.Load(), state.Error)
	}
}

func TestAGuestOutlivesAKilledOwner(t *testing.T) {
	m := newModel(t, fakemodel.Config{})
	s := newSite(t, m.line("a"))
	owner := exec.CommandContext(t.Context(), os.Args[0])
	owner.Env = append(os.Environ(), ownerVariable+"="+s.path)
	_, inErr := owner.StdinPipe()
	out, outErr := owner.StdoutPipe()
	if err := errors.Join(inErr, outErr, owner.Start()); err != nil {
		t.Fatal(err)
	}
	if line, _ := bufio.NewReader(out).ReadString('\n'); line != "<nil>\n" {
		t.Fatalf("the owner said %q", line)
	}

	guest := s.attach()
	id := guest.submit("hold")
	m.awaitCalls(t, 1)
	var waiting sync.WaitGroup
	waiting.Go(func() { guest.awaitAnswer(id) })
	if err := owner.Process.Kill(); err != nil {
		t.Error(err)
	}
	_ = owner.Wait()
	m.release()
	waiting.Wait()
}

func TestAStaleRecordIsIgnoredAndTheNewOneIsPrivate(t *testing.T) {
	stranger := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the program that now has the port got %s", r.URL)
	}))
	defer stranger.Close()
	address := stranger.Listener.Addr().String()
	s := newSite(t, newModel(t, fakemodel.Config{}).line("a")+"listen: "+address) // which a command must not need
	record := filepath.Join(s.config().Data, "owner.json")
	stale := fmt.Sprintf(`{"address":%q,"token":"old","pid":1,"server":true}`, address)
	if err := errors.Join(os.Mkdir(filepath.Dir(record), 0o700), os.WriteFile(record, []byte(stale), 0o644)); err != nil {
		t.Fatal(err)
	}

	c := s.attach()
	c.awaitAnswer(c.submit("hello"))
	if c.Served() {
		t.Error("a command counts as a server")
	}
	if info, err := os.Stat(record); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the record is %v: %v", info, err)
	}
}

func TestACommandLeavesAStoppedServersBacklogAlone(t *testing.T) {
	m := newModel(t, fakemodel.Config{})
	m.SetFault(fakemodel.Down)
	s := newSite(t, m.line("a"))
	server := s.serve()
	left := server.submit("left behind")
	server.stop()
	m.SetFault(fakemodel.None)

	c := s.attach()
	c.awaitAnswer(c.submit("my own"))
	if state := c.state(c.get("/v1/tasks/" + left)); state.Status != harness.Queued || len(m.Calls()) != 1 {
		t.Errorf("the server's task is %s after %d calls", state.Status, len(m.Calls()))
	}
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
	s.serve().awaitAnswer(left)
}

func TestACommandNeverUsesOtherModelsInSilence(t *testing.T) {
	theirs, mine := newModel(t, fakemodel.Config{}), newModel(t, fakemodel.Config{})
	s := newSite(t, theirs.line("a"))
	s.serve()
	s.write(mine.line("a"))

	_, err := app.Attach(t.Context(), s.config(), s.options())
	if !errors.Is(err, app.ErrConfig) {
		t.Fatalf("got %v, want ErrConfig", err)
	}
	wantText(t, err, theirs.url, mine.url, "tandem reload")

	reader, err := app.Attach(t.Context(), s.config(), app.Options{NoModels: true})
	if err != nil || !reader.Served() || reader.Close() != nil {
		t.Fatalf("a command that needs no model: %v", err)
	}

	if _, err := app.Reload(t.Context(), s.config()); err != nil {
		t.Fatal(err)
	}
	s.write(mine.line("renamed") + "approve: [calculator]")
	c := s.attach()
	c.awaitAnswer(c.submit("hello"))
	wantText(t, &s.said, "differs from this config in its approve")
}

func TestACommandWaitsForOneWithOtherModels(t *testing.T) {
	theirs, mine := newModel(t, fakemodel.Config{}), newModel(t, fakemodel.Config{})
	s := newSite(t, theirs.line("a"))
	first := s.attach()
	s.write(mine.line("a"))
	var leaving sync.WaitGroup
	defer leaving.Wait()
	leaving.Go(func() {
		defer first.Close()
		s.awaitSaid("differs in its endpoints")
	})
	second := s.attach()
	second.awaitAnswer(second.submit("hello"))
	if len(theirs.Calls()) != 0 || len(mine.Calls()) != 1 {
		t.Error("the task went to the other command's endpoint")
	}
}

func TestApprovingNoSkillIsAFaultOfTheConfigAndKeepsNoLock(t *testing.T) {
	s := newSite(t, newModel(t, fakemodel.Config{}).line("a")+"approve: [tikcet]")
	_, attachErr := app.Attach(t.Context(), s.config(), s.options())
	_, localErr := app.NewLocal(s.config())
	for _, err := range []error{attachErr, localErr, app.Serve(t.Context(), s.config(), s.serveOptions())} {
		if wantText(t, err, "approve", "tikcet"); !errors.Is(err, app.ErrConfig) {
			t.Errorf("%v is not ErrConfig", err)
		}
	}
}

func TestLocalCallsASkillAndTouchesNothing(t *testing.T) {
	m := newModel(t, fakemodel.Config{})
	c := newSite(t, m.line("a")).config()
	local, err := app.NewLocal(c)
	if err != nil {
		t.Fatal(err)
	}
	defer local.Close()
	if got := local.Harness.Call(t.Context(), "calculator", []byte(`{"expression":"6*7"}`), harness.Options{}); string(got.Value) != "42" {
		t.Errorf("got %+v", got)
	}
	if _, err := os.Stat(c.Data); !errors.Is(err, os.ErrNotExist) || m.Stats().Requests > 0 {
		t.Errorf("the data folder: %v; the endpoint: %+v", err, m.Stats())
	}
}

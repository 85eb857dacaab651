package app_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tandem/internal/app"
	"tandem/internal/config"
	"tandem/internal/fakemodel"
	"tandem/internal/queue"
)

// ownerVariable turns the test binary into a command that owns a data folder until it is killed.
const ownerVariable = "TANDEM_TEST_OWNER_CONFIG"

func TestMain(m *testing.M) {
	if path := os.Getenv(ownerVariable); path != "" {
		c, err := config.Load(path, nil)
		if err == nil {
			_, err = app.Attach(context.Background(), c, app.Options{})
		}
		fmt.Println(err)
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	goleak.VerifyTestMain(m)
}

// A model is a fake endpoint on loopback. It holds a call that says "hold" until it is released.
type model struct {
	*fakemodel.Server
	url     string
	release func()
}

func newModel(t testing.TB, c fakemodel.Config) *model {
	released := make(chan struct{})
	m := &model{Server: fakemodel.New(c), release: sync.OnceFunc(func() { close(released) })}
	m.Change(func(c *fakemodel.Config) {
		c.Reply = func(call fakemodel.Call) fakemodel.Reply {
			if strings.Contains(call.Last(), "hold") {
				<-released
			}
			return fakemodel.Reply{Content: fakemodel.Greeting}
		}
	})
	listening := httptest.NewServer(m)
	t.Cleanup(func() { m.release(); listening.Close() })
	m.url = listening.URL
	return m
}

func (m *model) awaitCalls(t testing.TB, n int) {
	t.Helper()
	eventually(t, fmt.Sprint(n, " calls"), func() bool { return len(m.Calls()) >= n })
}

// line is the model's line under endpoints.
func (m *model) line(name string) string {
	return fmt.Sprintf("  - {name: %s, url: %q, kind: ollama, planner: small, worker: small}\n", name, m.url)
}

func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// A site is a config file with its data folder.
type site struct {
	t    testing.TB
	path string
	said transcript // notices and logs
}

func newSite(t testing.TB, endpoints string) *site {
	s := &site{t: t, path: filepath.Join(t.TempDir(), "tandem.yaml")}
	s.write(endpoints)
	return s
}

// write replaces the endpoints, which other keys may follow.
func (s *site) write(endpoints string) {
	if err := os.WriteFile(s.path, []byte("data: ./data\nendpoints:\n"+endpoints), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) writeSkill(name, text string) {
	dir := filepath.Join(filepath.Dir(s.path), "skills")
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)); err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) load(context.Context) (*config.Config, error) { return config.Load(s.path, nil) }

func (s *site) config() *config.Config {
	s.t.Helper()
	c, err := s.load(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	return c
}

func (s *site) options() app.Options {
	return app.Options{Notify: func(line string) { fmt.Fprintln(&s.said, line) }}
}

func (s *site) awaitSaid(text string) {
	s.t.Helper()
	eventually(s.t, "the words "+text, func() bool { return strings.Contains(s.said.String(), text) })
}

type command struct {
	*app.Session
	caller
}

func (s *site) attach() command {
	s.t.Helper()
	session, err := app.Attach(s.t.Context(), s.config(), s.options())
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() {
		if err := session.Close(); err != nil {
			s.t.Error(err)
		}
	})
	return command{session, caller{s.t, session.URL(), session.Client()}}
}

type service struct {
	caller
	hangup chan os.Signal
	stop   func()
}

func (s *site) serveOptions() app.ServeOptions {
	return app.ServeOptions{Load: s.load, Listen: "127.0.0.1:0", Logger: slog.New(slog.NewTextHandler(&s.said, nil))}
}

func (s *site) serve() service {
	s.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	c, o := s.config(), s.serveOptions()
	address, ended, hangup := make(chan string, 1), make(chan error, 1), make(chan os.Signal)
	o.Hangup, o.Started = hangup, func(bound string) { address <- bound }
	go func() { ended <- app.Serve(ctx, c, o) }()
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 4096}}
	stop := sync.OnceFunc(func() {
		client.CloseIdleConnections()
		cancel()
		if err := <-ended; err != nil {
			s.t.Error(err)
		}
	})
	select {
	case bound := <-address:
		s.t.Cleanup(stop)
		return service{caller{s.t, "http://" + bound, client}, hangup, stop}
	case err := <-ended:
		s.t.Fatal(err)
		return service{}
	}
}

// A caller's methods may run on any goroutine. They give status 0 for a request that got no reply.
type caller struct {
	t      testing.TB
	base   string
	client *http.Client
}

func (c caller) request(ctx context.Context, method, path, body string) (int, string) {
	req, err := http.NewRequestWithContext(ctx, method, c.base+path, strings.NewReader(body))
	if err != nil {
		return 0, err.Error()
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Idempotency-Key", rand.Text())
	resp, err := c.client.Do(req)
	if err != nil {
		return 0, err.Error()
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	if err != nil {
		return 0, err.Error()
	}
	return resp.StatusCode, string(text)
}

func (c caller) get(path string) (int, string) { return c.request(c.t.Context(), "GET", path, "") }

func chatBody(model, text string) string {
	return fmt.Sprintf(`{"model":%q,"messages":[{"role":"user","content":%q}]}`, model, text)
}

// chat reports whether a gateway call got the model's whole answer.
func (c caller) chat(text string) bool {
	status, body := c.request(c.t.Context(), "POST", "/v1/chat/completions", chatBody("worker", text))
	if status != 200 || !strings.Contains(body, fakemodel.Greeting) {
		c.t.Errorf("chat: %d %s", status, body)
		return false
	}
	return true
}

func (c caller) state(status int, body string) (state queue.State) {
	if status/100 != 2 || json.Unmarshal([]byte(body), &state) != nil {
		c.t.Errorf("task API: %d %s", status, body)
	}
	return state
}

// submit stores a task that makes one model call.
func (c caller) submit(input string) string {
	return c.state(c.request(c.t.Context(), "POST", "/v1/tasks", fmt.Sprintf(`{"input":%q,"mode":"direct"}`, input))).TaskID
}

func (c caller) awaitAnswer(id string) {
	var state queue.State
	for deadline := time.Now().Add(time.Minute); !state.Status.Ended() && !c.t.Failed() && time.Now().Before(deadline); {
		state = c.state(c.get("/v1/tasks/" + id + "?wait=10s"))
	}
	if state.Answer != fakemodel.Greeting {
		c.t.Errorf("the task is %s with the answer %q and the error %v", state.Status, state.Answer, state.Error)
	}
}

type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

func wantText(t testing.TB, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("want %q in: %v", part, got)
		}
	}
}

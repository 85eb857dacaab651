package app_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"tandem/internal/app"
	"tandem/internal/fakemodel"
)

func TestServeAnswersOnEveryKindOfRoute(t *testing.T) {
	m := newModel(t, fakemodel.Config{})
	server := newSite(t, m.line("a")).serve()
	server.chat("hello")
	server.awaitAnswer(server.submit("hello"))
	_, sum := server.request(t.Context(), "POST", "/v1/chat/completions", chatBody("tandem", "What is 6 * 7?"))
	wantText(t, sum, "42", `"verdict":"verified"`)
	for _, line := range []string{"HEAD /", "GET /healthz", "GET /readyz", "GET /api/tags", "GET /v1/endpoints", "GET /openapi.json"} {
		method, path, _ := strings.Cut(line, " ")
		if status, body := server.request(t.Context(), method, path, ""); status != 200 {
			t.Errorf("%s: %d %s", line, status, body)
		}
	}
	if status, _ := server.get("/owner"); status != 404 {
		t.Errorf("the public address has the private route: %d", status)
	}
	eventually(t, "the task to be counted", func() bool {
		_, scrape := server.get("/metrics")
		return strings.Contains(scrape, `tandem_tasks_total{skill="calculator",status="done",verdict="verified"} 1`)
	})
	_, scrape := server.get("/metrics")
	wantText(t, scrape, `tandem_model_calls_total{endpoint="a",outcome="ok",tier="worker"} 1`, "tandem_queue_depth 0")

	m.SetFault(fakemodel.Down)
	eventually(t, "/readyz to fail", func() bool { status, _ := server.get("/readyz"); return status == 503 })
}

func TestKeysStayOutOfLogsAndMetrics(t *testing.T) {
	m := newModel(t, fakemodel.Config{Key: "the-right-one"})
	const secret = "s3cret-0123456789"
	s := newSite(t, strings.Replace(m.line("a"), "}", ", key: "+secret+"}", 1)+"timeout: 50ms\nmetrics_token: m"+secret)
	server := s.serve()
	_, refusal := server.request(t.Context(), "POST", "/v1/chat/completions", chatBody("worker", "hello"))
	_, scrape := server.get("/metrics")
	_, endpoints := server.get("/v1/endpoints")
	s.write("  - {key: " + secret + ", url: [")
	server.hangup <- syscall.SIGHUP
	s.awaitSaid("reload failed")
	if all := refusal + scrape + endpoints + s.said.String(); strings.Contains(all, secret) {
		t.Errorf("the key shows in:\n%s", all)
	}
}

func TestAChatClientThatLeavesCancelsItsTask(t *testing.T) {
	m := newModel(t, fakemodel.Config{})
	m.SetFault(fakemodel.Hang)
	server := newSite(t, m.line("a")).serve()
	listed := func(query string) func() bool {
		return func() bool { _, page := server.get("/v1/tasks" + query); return strings.Contains(page, "task_id") }
	}
	ctx, leave := context.WithCancel(t.Context())
	var client sync.WaitGroup
	client.Go(func() { server.request(ctx, "POST", "/v1/chat/completions", chatBody("tandem", "Tell me a story.")) })
	eventually(t, "the task", listed(""))
	leave()
	client.Wait()
	eventually(t, "its cancellation", listed("?status=cancelled"))
}

func TestServeRefusesWhatItCannotDo(t *testing.T) {
	endpoint := newModel(t, fakemodel.Config{}).line("a")
	s, elsewhere := newSite(t, endpoint), newSite(t, endpoint)
	running := s.serve()
	wantText(t, app.Serve(t.Context(), s.config(), s.serveOptions()), "`tandem serve` (process", "already running")

	o := elsewhere.serveOptions()
	o.Listen = strings.TrimPrefix(running.base, "http://")
	wantText(t, app.Serve(t.Context(), elsewhere.config(), o), "choose another address")
	o.Listen = "0.0.0.0:0"
	if err := app.Serve(t.Context(), elsewhere.config(), o); !errors.Is(err, app.ErrConfig) {
		t.Errorf("an open address with no token: %v", err)
	}
	elsewhere.attach()
	_, err := app.Reload(t.Context(), elsewhere.config())
	wantText(t, err, "no `tandem serve` is running")
	running.chat("still here")
}

func TestACommandMakesWayForAServerAndCarriesOn(t *testing.T) {
	m := newModel(t, fakemodel.Config{})
	s := newSite(t, m.line("a"))
	c := s.attach()
	id := c.submit("hold")
	m.awaitCalls(t, 1)
	var meanwhile sync.WaitGroup
	meanwhile.Go(func() { c.awaitAnswer(id) })
	meanwhile.Go(func() {
		defer m.release()
		s.awaitSaid("waiting for another tandem command")
	})
	server := s.serve()
	meanwhile.Wait()

	c.awaitAnswer(c.submit("through the server"))
	if !c.Served() || len(m.Calls()) != 2 {
		t.Errorf("served: %v, after %d calls", c.Served(), len(m.Calls()))
	}
	server.stop()
	c.awaitAnswer(c.submit("on its own again"))
}

func TestStoppingLetsRunningWorkFinish(t *testing.T) {
	m := newModel(t, fakemodel.Config{Slots: 2})
	s := newSite(t, strings.Replace(m.line("a"), "}", ", slots: 2}", 1))
	server := s.serve()
	id := server.submit("hold this task")
	var work sync.WaitGroup
	work.Go(func() { server.chat("hold this call") })
	m.awaitCalls(t, 2)
	work.Go(server.stop)
	eventually(t, "the port to close", func() bool { status, _ := server.get("/healthz"); return status == 0 })
	m.release()
	work.Wait()

	s.attach().awaitAnswer(id)
	if len(m.Calls()) != 2 {
		t.Errorf("%d calls: the task ran again", len(m.Calls()))
	}
}

func TestWarmingLoadsAnEmptyEndpointAndCausesNoSwap(t *testing.T) {
	models := []string{"big", "small"}
	holdsOne := newModel(t, fakemodel.Config{Models: models, Holds: 1, Load: time.Millisecond})
	empty := newModel(t, fakemodel.Config{Models: models, Load: time.Millisecond})
	server := newSite(t, strings.ReplaceAll(holdsOne.line("a")+empty.line("b"), "planner: small", "planner: big")).serve()
	eventually(t, "a load", func() bool { return empty.Stats().Loads > 0 })
	server.stop()
	if loads := holdsOne.Stats().Loads; loads > 0 {
		t.Errorf("%d loads on the endpoint that holds one model", loads)
	}
}

func TestReloadUnderLoadLosesNoCall(t *testing.T) {
	var models []*model
	for range 3 {
		models = append(models, newModel(t, fakemodel.Config{Delay: 2 * time.Millisecond}))
	}
	s := newSite(t, models[0].line("e0"))
	server := s.serve()
	var done atomic.Bool
	var clients sync.WaitGroup
	defer clients.Wait()
	defer done.Store(true)
	for range 8 {
		clients.Go(func() {
			for !done.Load() && server.chat("hello") {
			}
		})
	}
	clients.Go(func() {
		for i := 0; !done.Load() && !t.Failed(); i++ {
			server.awaitAnswer(server.submit(fmt.Sprint("task ", i)))
		}
	})

	for round := 1; round <= 9; round++ {
		m, name := models[round%3], fmt.Sprint("e", round%3)
		before := len(m.Calls())
		s.write(m.line(name))
		if round%2 == 0 {
			server.hangup <- syscall.SIGHUP
		} else if got, err := app.Reload(t.Context(), s.config()); err != nil || !slices.Equal(got.Added, []string{name}) || len(got.Removed) != 1 {
			t.Fatalf("round %d: %+v, %v", round, got, err)
		}
		m.awaitCalls(t, before+20)
	}
	eventually(t, "the removed endpoints' series to go", func() bool {
		_, scrape := server.get("/metrics")
		return strings.Contains(scrape, `"e0"`) && !strings.Contains(scrape, `"e1"`) && !strings.Contains(scrape, `"e2"`)
	})
	for i, m := range models {
		if peak := m.Stats().Peak; peak != 1 {
			t.Errorf("e%d had %d calls at once", i, peak)
		}
	}
}

func TestReloadReportsWhatItDidNotApply(t *testing.T) {
	m := newModel(t, fakemodel.Config{})
	s := newSite(t, m.line("a"))
	server, c := s.serve(), s.config()

	s.write(m.line("b") + "timeuot: 1s")
	_, err := app.Reload(t.Context(), c)
	if wantText(t, err, "timeuot", "keeps its present config"); !errors.Is(err, app.ErrConfig) {
		t.Errorf("%v is not ErrConfig", err)
	}
	_, endpoints := server.get("/v1/endpoints")
	wantText(t, endpoints, `"name":"a"`)

	s.write(strings.Replace(m.line("a"), "}", ", slots: 2}", 1) + "timeout: 1s\ntoken: 0123456789abcdef0123")
	for _, changed := range [][]string{{"a"}, {}} { // the keys are named until the restart
		got, err := app.Reload(t.Context(), c)
		if err != nil || !slices.Equal(got.Changed, changed) || !slices.Equal(got.NeedsRestart, []string{"timeout", "token"}) {
			t.Errorf("%+v, %v", got, err)
		}
	}
	server.chat("no token yet")
}

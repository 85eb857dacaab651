package servicebench

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/queue"
)

var buildDir string

func TestMain(m *testing.M) {
	m.Run()
	if buildDir != "" {
		_ = os.RemoveAll(buildDir)
	}
}

var binary = sync.OnceValue(func() string {
	buildDir = must(os.MkdirTemp("", "tandem-bench-"))
	path := filepath.Join(buildDir, "tandem")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "tandem/cmd/tandem")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	return path
})

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A setup describes a node. The zero value is SQLite and an instant endpoint with four slots.
type setup struct {
	database string
	slots    int
	delay    time.Duration // of each model call
}

// A node is one `tandem serve`.
type node struct {
	b        *testing.B
	url      string
	config   string
	endpoint *fakemodel.Server // its own, if a setup made it
	process  *exec.Cmd
	log      bytes.Buffer
}

var (
	client  = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}, Timeout: 10 * time.Minute}
	replies atomic.Int64 // numbers them, so that no two runs of a task have the same result
)

func configure(b *testing.B, s setup) *node {
	if s.slots == 0 {
		s.slots = 4
	}
	models := fakemodel.New(fakemodel.Config{Slots: s.slots, Delay: s.delay, Reply: func(fakemodel.Call) fakemodel.Reply {
		return fakemodel.Reply{Content: fmt.Sprint("reply-", replies.Add(1))}
	}})
	endpoint := httptest.NewServer(models)
	b.Cleanup(endpoint.Close)
	n := newNode(b, fmt.Sprintf("database: %s\nendpoints:\n  - {url: %q, kind: ollama, slots: %d, planner: small}\n", s.database, endpoint.URL, s.slots))
	n.endpoint = models
	return n
}

// anyPort is on a loopback address that other programs do not use, so none takes a port during a restart.
const anyPort = "127.0.7.1:0"

// newNode writes a config with an address, a data folder and the given further keys.
func newNode(b *testing.B, keys string) *node {
	free := must(net.Listen("tcp", anyPort))
	defer free.Close()
	n := &node{b: b, url: "http://" + free.Addr().String(), config: filepath.Join(b.TempDir(), "tandem.yaml")}
	if err := os.WriteFile(n.config, fmt.Appendf(nil, "listen: %s\ndata: ./data\n%s", free.Addr(), keys), 0o600); err != nil {
		b.Fatal(err)
	}
	return n
}

func serve(b *testing.B, s setup) *node {
	n := configure(b, s)
	b.Cleanup(n.kill)
	n.start()
	return n
}

func (n *node) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary(), append(args, "--config", n.config)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} // it must not outlive a benchmark that panics
	cmd.Stderr = &n.log
	return cmd
}

func (n *node) start() {
	n.process = n.command("serve")
	if err := n.process.Start(); err != nil {
		n.b.Fatal(err)
	}
	n.until("the server to answer", func() bool { return n.request("GET /healthz", "", nil, nil) == nil })
}

func (n *node) kill() {
	if n.process != nil {
		_ = n.process.Process.Kill() // it may have died already
		_ = n.process.Wait()
		n.process = nil
	}
}

func (n *node) until(what string, holds func() bool) {
	for start := time.Now(); !holds(); time.Sleep(5*time.Millisecond + time.Since(start)/200) {
		if time.Since(start) > 3*time.Minute {
			n.kill()
			n.b.Fatalf("waited in vain for %s\n%s", what, &n.log)
		}
	}
}

// peakMiB returns the most memory that a process has had resident.
func peakMiB(pid int) float64 {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))), "VmHWM:")
	var kiB float64
	must(fmt.Sscan(rest, &kiB))
	return kiB / 1024
}

// request sends a request such as "GET /v1/tasks".
func (n *node) request(line, key string, body, into any) error {
	method, path, _ := strings.Cut(line, " ")
	var encoded []byte
	if body != nil {
		encoded = must(json.Marshal(body))
	}
	request := must(http.NewRequest(method, n.url+path, bytes.NewReader(encoded)))
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode >= 300:
		return errors.New(response.Status + ": " + string(reply))
	case into == nil:
		return nil
	}
	return json.Unmarshal(reply, into)
}

// run submits a task and waits for it to be done.
func (n *node) run(task harness.Task) error {
	var s queue.State
	if err := n.request("POST /v1/tasks?wait=5m", "", task, &s); err != nil || s.Status == harness.Done {
		return err
	}
	return fmt.Errorf("task %q was not done: %+v", task.Input, s.Result)
}

// enqueue submits count tasks that need a model.
func (n *node) enqueue(job string, count int) {
	inParallel(n.b, 32, count, func(i int) error { return n.request("POST /v1/tasks", "", modelTask(job, i), nil) })
}

func (n *node) progress(job string) (p queue.Progress) {
	_ = n.request("GET /v1/jobs/"+job, "", nil, &p) // callers wait for the counts that they expect
	return p
}

// stored returns every task, by its label.
func (n *node) stored() map[string]queue.State {
	stored := map[string]queue.State{}
	for page := (queue.Page{Next: "999999999"}); page.Next != ""; {
		line := "GET /v1/tasks?limit=500&cursor=" + page.Next
		page = queue.Page{}
		if err := n.request(line, "", nil, &page); err != nil {
			n.b.Fatal(err)
		}
		for _, s := range page.Tasks {
			if _, twice := stored[s.ID]; twice {
				n.b.Errorf("task %s is stored twice", s.ID)
			}
			stored[s.ID] = s
		}
	}
	return stored
}

// modelTask makes one model call, which no cache can answer.
func modelTask(job string, i int) harness.Task {
	return harness.Task{Input: fmt.Sprintf("Name a colour for room %d of %s.", i, job), Job: job, Mode: harness.Direct}
}

// parsedTask needs no model.
func parsedTask(job string, i int) harness.Task {
	return harness.Task{Input: fmt.Sprintf("%d * 17 + 4", i), Job: job}
}

var workloads = []struct {
	name string
	task func(job string, i int) harness.Task
}{{"parsed", parsedTask}, {"model", modelTask}}

func inParallel(b *testing.B, clients, count int, do func(i int) error) {
	var next atomic.Int64
	var group errgroup.Group
	for range clients {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				if err := do(i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
}

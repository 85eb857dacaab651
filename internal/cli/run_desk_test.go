package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/cli"
	"tandem/internal/fakemodel"
)

// A desk is a user's machine: a config, a data folder, one fake endpoint, and a skill that opens tickets.
type desk struct {
	t        testing.TB
	dir      string
	env      []string
	model    *fakemodel.Server
	endpoint *httptest.Server
	tickets  atomic.Int32
}

const ticketSkill = `name: ticket
description: Open a support ticket.
effect: unrecoverable_emission
schema: {type: object, properties: {title: {type: string}}, required: [title]}
executor: {http: {url: %q, method: POST}}
`

// deskReply fills the ticket's form, never ends a story, and says anything else back.
func deskReply(c fakemodel.Call) fakemodel.Reply {
	switch {
	case strings.Contains(string(c.Schema), `"title"`):
		return fakemodel.Reply{Content: `{"title":"printer"}`}
	case strings.Contains(c.Last(), "endless"):
		return fakemodel.Reply{Content: "on and on", Delay: time.Hour}
	}
	return fakemodel.Reply{Content: "You said: " + c.Last()}
}

func newDesk(t testing.TB) *desk {
	d := &desk{t: t, dir: t.TempDir(), model: fakemodel.New(fakemodel.Config{Reply: deskReply, Slots: 4})}
	d.endpoint = httptest.NewServer(d.model)
	t.Cleanup(d.endpoint.Close)
	helpdesk := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `"ticket %d"`, d.tickets.Add(1))
	}))
	t.Cleanup(helpdesk.Close)
	d.file("skills/ticket.yaml", fmt.Sprintf(ticketSkill, helpdesk.URL))
	d.env = []string{"HOME=" + d.dir, "TANDEM_CONFIG=" + d.configure("")}
	return d
}

func (d *desk) configure(more string) string {
	return d.file("tandem.yaml", fmt.Sprintf(
		"data: ./data\nskills: [./skills]\nendpoints: [{url: %q, kind: ollama, slots: 4, planner: small, worker: small}]\n%s", d.endpoint.URL, more))
}

func (d *desk) file(name, text string) string {
	path := filepath.Join(d.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		d.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		d.t.Fatal(err)
	}
	return path
}

// An ending is what a command left behind.
type ending struct {
	t              testing.TB
	status         int
	stdout, stderr string
}

func (d *desk) with(ctx context.Context, stdin string, args ...string) ending {
	var stdout, stderr bytes.Buffer
	status := cli.Run(ctx, cli.Process{Args: args, Env: d.env, Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr})
	return ending{d.t, status, stdout.String(), stderr.String()}
}

func (d *desk) tandem(args ...string) ending { return d.with(d.t.Context(), "", args...) }

// background starts a command. Its end is waited for by finish, after Ctrl-C if interrupt is true.
func (d *desk) background(args ...string) (finish func(interrupt bool) ending) {
	ctx, cancel := context.WithCancel(d.t.Context())
	var result ending
	var running sync.WaitGroup
	running.Go(func() { result = d.with(ctx, "", args...) })
	finish = func(interrupt bool) ending {
		defer cancel()
		if interrupt {
			cancel()
		}
		running.Wait()
		return result
	}
	d.t.Cleanup(func() { finish(true) })
	return finish
}

// serve starts a server on the given address, or on a free one.
func (d *desk) serve(address string) (url string, stop func(bool) ending) {
	if address == "" {
		free, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			d.t.Fatal(err)
		}
		address = free.Addr().String()
		free.Close()
	}
	url, stop = "http://"+address, d.background("serve", "--listen", address)
	d.until("the server answers", func() bool {
		resp, err := http.Get(url + "/healthz")
		return err == nil && resp.Body.Close() == nil
	})
	return url, stop
}

// post submits a task as a program would, and returns its state once it has ended or waits.
func (d *desk) post(url, task string) (r harness.Result) {
	resp, err := http.Post(url+"/v1/tasks?wait=60s", "application/json", strings.NewReader(task))
	if err != nil {
		d.t.Fatal(err)
	}
	defer resp.Body.Close()
	if body, _ := io.ReadAll(resp.Body); json.Unmarshal(body, &r) != nil {
		d.t.Fatalf("%s", body)
	}
	return r
}

func (d *desk) until(what string, ok func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(time.Minute); !ok(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// asked counts the model calls that mention a text.
func (d *desk) asked(text string) (n int) {
	for _, c := range d.model.Calls() {
		if strings.Contains(c.Last(), text) {
			n++
		}
	}
	return n
}

// want checks the exit code, and that the output or the errors hold each text.
func (e ending) want(status int, texts ...string) ending {
	e.t.Helper()
	ok := e.status == status
	for _, text := range texts {
		ok = ok && strings.Contains(e.stdout+e.stderr, text)
	}
	if !ok {
		e.t.Errorf("want exit %d and %q; got exit %d\nstdout: %s\nstderr: %s", status, texts, e.status, e.stdout, e.stderr)
	}
	return e
}

func (e ending) results() (all []harness.Result) {
	e.t.Helper()
	for line := range strings.Lines(e.stdout) {
		var r harness.Result
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			e.t.Fatalf("%q: %v", line, err)
		}
		all = append(all, r)
	}
	if len(all) == 0 {
		e.t.Fatalf("no result; stderr: %s", e.stderr)
	}
	return all
}

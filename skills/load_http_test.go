package skills_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"tandem/skills"
)

func serveSkill(t *testing.T, handler http.HandlerFunc) (url string, calls *atomic.Int32) {
	t.Helper()
	calls = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, calls
}

func echoRequest(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	fmt.Fprintf(w, "%s %s %s", r.Method, r.RequestURI, body)
}

func TestASkillThatHandsItsFormOnSaysSo(t *testing.T) {
	for executor, sends := range map[string]bool{`http: {url: "http://service.test"}`: true, `command: [lookup]`: true, `expr: "1"`: false} {
		if skill := loadWith(t, "effect: read\nexecutor: {%s}", executor); skill.Sends != sends {
			t.Errorf("%s: Sends is %v", executor, skill.Sends)
		}
	}
}

func TestHTTPSendsValuesAsData(t *testing.T) {
	url, calls := serveSkill(t, echoRequest)
	get := loadWith(t, "effect: read\nexecutor: {http: {url: '%s/my é/{{a}}/x?k=1'}}", url)
	out := mustCall(t, get, `{"a": "p/q?r#s @%2e", "b": ["&k=2", 12345678901234567890], "c": null}`)
	if want := "GET /my%20%C3%A9/p%2Fq%3Fr%23s%20%40%252e/x?k=1&b=%26k%3D2&b=12345678901234567890"; out.Answer != want {
		t.Errorf("got  %s\nwant %s", out.Answer, want)
	}
	if len(out.Checks) > 0 || len(out.Gaps) != 1 {
		t.Errorf("with no check, evidence = %+v", out.Evidence)
	}
	post := loadWith(t, "effect: revertible_write\nexecutor: {http: {url: '%s?q={{a}}', method: post}}", url)
	if out := mustCall(t, post, `{"c": 0.10000000000000000001, "a": "..", "b": "\""}`); out.Answer != `POST /?q=.. {"c":0.10000000000000000001,"b":"\""}` {
		t.Errorf("got %s", out.Answer)
	}

	calls.Store(0)
	for _, value := range []string{"", ".", "..", "/", "../admin", `x\..\y`} {
		_ = mustFail(t, get, fmt.Sprintf(`{"a": %q}`, value), skills.CodeInvalidForm, "another path")
	}
	_ = mustFail(t, get, `{"a": "x", "k": 2}`, skills.CodeInvalidForm, "already sets `k`")
	_ = mustFail(t, get, `{}`, skills.CodeMissingValue, "`a` has no value")
	if calls.Load() != 0 {
		t.Error("a refused form reached the server")
	}
}

func TestHTTPResult(t *testing.T) {
	const reply = `{"rate":1.10,"id":12345678901234567890123,"args":"theirs"}`
	url, _ := serveSkill(t, func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "\ufeff"+reply+"\r\n") })
	load := func(result string) skills.Skill {
		return loadWith(t, "effect: read\ncheck: value != nil\nexecutor: {http: {url: '%s', result: %s}}", url, result)
	}
	for result, want := range map[string]string{"~": reply, "rate * args.a": "3.3", "reply.id": "12345678901234567890123"} {
		if out := mustCall(t, load(result), `{"a": 3}`); string(out.Value) != want || !workCovered(out) || len(out.Checks) != 1 {
			t.Errorf("result %s gave %s with %+v", result, out.Value, out.Evidence)
		}
	}
	_ = mustFail(t, load("price"), `{}`, "executor_failed", "nothing is named `price`")
}

func TestHTTPFailures(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "the reason", code) }
	}
	const failed, unknown = "executor_failed", skills.CodeEffectUnknown
	for _, c := range []struct {
		words, withEffect string
		handler           http.HandlerFunc
	}{
		{"404 Not Found (the reason)", failed, status(404)},
		{"503", failed, status(503)},
		{"504", unknown, status(504)},
		{"broke off", unknown, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
		{"unexpected EOF", unknown, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "5")
			io.WriteString(w, "12")
		}},
		{"larger than 1 MiB", unknown, func(w http.ResponseWriter, _ *http.Request) { w.Write(make([]byte, 2<<20)) }},
		{"labelled as JSON", unknown, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json; charset=utf-8")
			io.WriteString(w, `{"cut": 1`)
		}},
	} {
		t.Run(c.words, func(t *testing.T) {
			for effect, code := range map[string]string{"read": failed, "unrecoverable_emission": c.withEffect} {
				url, calls := serveSkill(t, c.handler)
				_ = mustFail(t, loadWith(t, "effect: %s\nexecutor: {http: {url: '%s'}}", effect, url), `{}`, code, c.words)
				if calls.Load() != 1 {
					t.Errorf("%s: %d requests, want 1", effect, calls.Load())
				}
			}
		})
	}
}

// net/http sends a GET again if it is lost on a connection that was used before.
func TestHTTPEffectIsSentOnceAfterAGoodCall(t *testing.T) {
	url, calls := serveSkill(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery != "" {
			panic(http.ErrAbortHandler)
		}
	})
	skill := loadWith(t, "effect: unrecoverable_emission\nexecutor: {http: {url: '%s'}}", url)
	mustCall(t, skill, `{}`)
	_ = mustFail(t, skill, `{"a": 1}`, skills.CodeEffectUnknown, "may have taken effect")
	if calls.Load() != 2 {
		t.Errorf("%d requests, want 2", calls.Load())
	}
}

func TestHTTPInterruptedAfterSending(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	url, _ := serveSkill(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	_, err := loadWith(t, "effect: revertible_write\nexecutor: {http: {url: '%s'}}", url).Execute(ctx, json.RawMessage(`{}`))
	if failure, ok := errors.AsType[*skills.Error](err); !ok || failure.Code != skills.CodeEffectUnknown || !errors.Is(err, context.Canceled) {
		t.Errorf("error = %#v", err)
	}
}

func TestHTTPUnsentIsNoUnknownEffect(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS() // with a certificate that nobody trusts
	defer server.Close()
	skill := loadWith(t, "effect: revertible_write\nexecutor: {http: {url: '%s'}}", server.URL)
	_ = mustFail(t, skill, `{}`, "executor_failed", "nothing was sent")
}

func TestHTTPRedirects(t *testing.T) {
	elsewhere, strays := serveSkill(t, echoRequest)
	url, _ := serveSkill(t, func(w http.ResponseWriter, r *http.Request) {
		targets := map[string]string{"/moved": "/new", "/away": elsewhere, "/loop": "/loop"}
		if target, ok := targets[r.URL.Path]; ok {
			http.Redirect(w, r, target, http.StatusFound)
			return
		}
		echoRequest(w, r)
	})
	load := func(effect, method string) skills.Skill {
		return loadWith(t, "effect: %s\nexecutor: {http: {url: '%s/{{a}}', method: %s}}", effect, url, method)
	}
	if out := mustCall(t, load("read", "GET"), `{"a": "moved"}`); out.Answer != "GET /new" {
		t.Errorf("answer = %q", out.Answer)
	}
	_ = mustFail(t, load("read", "GET"), `{"a": "away"}`, "executor_failed", "not followed")
	_ = mustFail(t, load("read", "GET"), `{"a": "loop"}`, "executor_failed", "not followed")
	_ = mustFail(t, load("read", "POST"), `{"a": "moved"}`, "executor_failed", "not followed")
	_ = mustFail(t, load("revertible_write", "GET"), `{"a": "moved"}`, skills.CodeEffectUnknown, "not followed")
	if strays.Load() != 0 {
		t.Error("another server was called")
	}
}

func TestHTTPKeepsSecrets(t *testing.T) {
	const secret = `top+secret/"&key`
	t.Setenv("SKILL_KEY", secret)
	url, _ := serveSkill(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("key") != secret || r.Header.Get("Authorization") != "Bearer "+secret {
			t.Errorf("the server got %s and %v", r.URL, r.Header)
		}
		switch r.URL.Path {
		case "/drop":
			panic(http.ErrAbortHandler)
		case "/refuse":
			w.WriteHeader(http.StatusForbidden)
		case "/long":
			http.Error(w, strings.Repeat("x", 488)+secret, http.StatusForbidden)
			return
		}
		json.NewEncoder(w).Encode(map[string]any{secret: []string{r.RequestURI, secret}})
	})
	skill := loadWith(t, `effect: read
executor:
  http:
    url: %s/{{a}}?key=${SKILL_KEY}
    headers: {Authorization: "Bearer ${SKILL_KEY}"}
check: value.missing
answer: "{{value}}"
`, url)
	for _, path := range []string{"echo", "drop", "refuse", "long"} {
		out, err := skill.Execute(t.Context(), fmt.Appendf(nil, `{"a": %q}`, path))
		shown, _ := json.Marshal([]any{skill, out, fmt.Sprint(err)})
		if strings.Contains(string(shown), "secret") || path != "drop" && !strings.Contains(string(shown), "${SKILL_KEY}") {
			t.Errorf("%s shows %s", path, shown)
		}
	}
}

func TestHTTPKeepsThePartsOfASecretURL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "no route "+r.RequestURI+" for "+r.Header.Get("Authorization"), http.StatusNotFound)
	}))
	defer server.Close()
	t.Setenv("HOOK", strings.Replace(server.URL, "//", "//ann:open-sesame@", 1)+"/notifications/T0k3nInThePath?sig=S1gnInTheQuery")
	skill := loadWith(t, "effect: read\nexecutor: {http: {url: '${HOOK}'}}")
	_ = mustFail(t, skill, `{}`, "executor_failed", "(no route /notifications/${HOOK}?sig=${HOOK} for Basic ann:${HOOK})")
}

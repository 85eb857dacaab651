package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tandem/internal/server"
)

const home = "localhost:8765"

func (r *rig) signIn(body string, headers ...string) reply {
	r.t.Helper()
	headers = append(headers, fmt.Sprint("Content-Length: ", len(body)))
	return r.read(r.dial("POST /v1/login HTTP/1.1\r\nHost: " + home + "\r\n" + strings.Join(headers, "\r\n") + "\r\n\r\n" + body))
}

func cookieOf(t *testing.T, r reply) *http.Cookie {
	t.Helper()
	cookie, err := http.ParseSetCookie(r.header.Get("Set-Cookie"))
	if err != nil {
		t.Fatalf("%v in the reply %d %s", err, r.status, r.body)
	}
	return cookie
}

func TestCookieStandsForTheToken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		access := server.Access{Token: "secret"}
		cookie := cookieOf(t, start(t, access, accept).signIn(`{"token":" secret\n"}`))
		if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Secure || cookie.MaxAge <= 0 || strings.Contains(cookie.Value, "secret") {
			t.Errorf("the cookie is %v", cookie)
		}
		sent := "Cookie: " + cookie.Name + "=" + cookie.Value
		restarted := start(t, access, accept)
		expect := func(what string, want int, got reply) {
			t.Helper()
			if got.status != want {
				t.Errorf("%s: status %d, want %d", what, got.status, want)
			}
		}
		expect("after a restart", 200, restarted.ask("POST /v1/tasks", home, sent, "Sec-Fetch-Site: same-origin"))
		expect("from another port", 403, restarted.ask("POST /v1/tasks", home, sent, "Sec-Fetch-Site: same-site"))
		expect("from another origin", 403, restarted.ask("POST /v1/tasks", home, sent, "Origin: http://localhost:1"))
		expect("with a later expiry", 401, restarted.ask("GET /v1/tasks", home, strings.Replace(sent, "=", "=9", 1)))
		expect("as a bearer token", 401, restarted.ask("GET /v1/tasks", home, "Authorization: Bearer "+cookie.Value))
		expect("with a new token", 401, start(t, server.Access{Token: "other"}, accept).ask("GET /v1/tasks", home, sent))
		if got := restarted.ask("GET /v1/login", home, sent); !strings.Contains(got.body, `"signed_in":true`) {
			t.Errorf("got %s", got.body)
		}
		if cleared := cookieOf(t, restarted.ask("DELETE /v1/login", home, sent)); cleared.Name != cookie.Name || cleared.MaxAge >= 0 {
			t.Errorf("signing out sets %v", cleared)
		}
		time.Sleep(30*24*time.Hour - time.Second)
		expect("in its last second", 200, restarted.ask("GET /v1/tasks", home, sent))
		time.Sleep(time.Second)
		expect("once it has expired", 401, restarted.ask("GET /v1/tasks", home, sent))
	})
}

func TestSigningIn(t *testing.T) {
	locked, open := start(t, server.Access{Token: "secret", MetricsToken: "scraper"}, accept), start(t, server.Access{}, accept)
	for _, c := range []struct {
		got    reply
		status int
		text   string
	}{
		{locked.ask("GET /v1/login", home), 200, `{"required":true,"signed_in":false}`},
		{open.ask("GET /v1/login", home), 200, `{"required":false,"signed_in":true}`},
		{open.signIn(`{"token":"any"}`), 200, `"signed_in":true`},
		{open.ask("GET /v1/login", "other.test"), 403, "Host"},
		{locked.signIn(`{"token":"scraper"}`), 401, "not the token"},
		{locked.signIn(`{}`), 401, "not the token"},
		{locked.signIn(`token=secret`), 400, "must be"},
		{locked.signIn(`{"token":"secret"}`, "Sec-Fetch-Site: cross-site"), 403, "another site"},
		{locked.ask("PUT /v1/login", home), 405, "POST"},
	} {
		if c.got.status != c.status || !strings.Contains(c.got.body, c.text) || c.got.header.Get("Set-Cookie") != "" {
			t.Errorf("want %d with %q and no cookie, got %+v", c.status, c.text, c.got)
		}
	}
	if !cookieOf(t, locked.signIn(`{"token":"secret"}`, "Origin: https://"+home)).Secure {
		t.Error("a cookie given over HTTPS may travel without it")
	}
}

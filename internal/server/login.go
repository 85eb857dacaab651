package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// LoginPath is where a browser trades the token for a cookie. It needs no token itself.
const LoginPath = "/v1/login"

const (
	loginLasts   = 30 * 24 * time.Hour
	maxLoginBody = 16 << 10 // bytes
)

// A Login says where a caller stands.
type Login struct {
	Required bool `json:"required" doc:"The config sets a token."`
	SignedIn bool `json:"signed_in" doc:"The caller may use the other routes."`
}

// Credentials are the body that signs in.
type Credentials struct {
	Token string `json:"token"`
}

func (g *guard) login(w http.ResponseWriter, r *http.Request) {
	state := Login{Required: g.token != nil, SignedIn: g.token == nil}
	w.Header().Set("Cache-Control", "no-store")
	switch r.Method {
	case http.MethodGet, http.MethodHead:
		state.SignedIn = state.SignedIn || g.authorized(r)
	case http.MethodPost:
		var offered Credentials
		if json.NewDecoder(http.MaxBytesReader(w, r.Body, maxLoginBody)).Decode(&offered) != nil {
			refuse(w, r, http.StatusBadRequest, "", `the body must be {"token": "TOKEN"}`)
			return
		}
		if state.Required {
			if !g.token.is(strings.TrimSpace(offered.Token)) {
				challenge(w, r, "that is not the token: copy it from the server's config")
				return
			}
			setCookie(w, r, g.token.sign(strconv.FormatInt(time.Now().Add(loginLasts).Unix(), 10)), loginLasts)
		}
		state.SignedIn = true
	case http.MethodDelete:
		setCookie(w, r, "", -time.Second)
	default:
		refuseMethod(w, r, []string{http.MethodGet, http.MethodPost, http.MethodDelete})
		return
	}
	writeJSON(w, http.StatusOK, "application/json", state)
}

func setCookie(w http.ResponseWriter, r *http.Request, value string, lasts time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: value, Path: "/", MaxAge: int(lasts.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteStrictMode,
		Secure: strings.HasPrefix(r.Header.Get("Origin"), "https://"), // a proxy has ended the TLS
	})
}

// cookieName holds the port, since a browser keeps one set of cookies for all the servers of a host.
func cookieName(r *http.Request) string {
	_, port, _ := net.SplitHostPort(r.Host)
	return "tandem" + port
}

// sign makes a cookie's value of its expiry. Nothing is stored, so it holds after a restart and on
// every node with the same token, and no longer once the token is changed.
func (s *secret) sign(expiry string) string {
	mac := hmac.New(sha256.New, s[:])
	mac.Write([]byte("login until " + expiry))
	return expiry + "." + hex.EncodeToString(mac.Sum(nil))
}

func (g *guard) hasCookie(r *http.Request) bool {
	for _, cookie := range r.CookiesNamed(cookieName(r)) {
		expiry, _, _ := strings.Cut(cookie.Value, ".")
		until, err := strconv.ParseInt(expiry, 10, 64)
		if err == nil && time.Now().Unix() < until && hmac.Equal([]byte(cookie.Value), []byte(g.token.sign(expiry))) {
			return true
		}
	}
	return false
}

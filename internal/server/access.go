package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"path"
	"slices"
	"strings"
)

// Access says who may call. With no Token, any program on this machine may, and bearer tokens are ignored.
type Access struct {
	Token        string   // opens every route
	MetricsToken string   // opens /metrics only
	Hosts        []string // lower-case names that count as this machine's, such as a proxy's
}

// A guard refuses what must not reach the routes.
type guard struct {
	next                http.Handler
	token, metricsToken *secret
	hosts               []string
}

func newGuard(next http.Handler, a Access) http.Handler {
	return &guard{next: next, token: newSecret(a.Token), metricsToken: newSecret(a.MetricsToken), hosts: a.Hosts}
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case isCrossSite(r):
		refuse(w, r, http.StatusForbidden, "cross_site", "requests from another site's web page are refused: call tandem from a program")
	// A hostile page can point its own name at this machine, but cannot know the token.
	// So the name matters only where there is no token.
	case g.token == nil && !g.isOwnName(r.Host):
		refuse(w, r, http.StatusForbidden, "foreign_host", "the Host header does not name this machine: use localhost or 127.0.0.1, or list the name under hosts in the config")
	case r.URL.Path == LoginPath:
		g.login(w, r)
	case g.token != nil && !isOpen(r) && !g.authorized(r):
		challenge(w, r, `the token is missing or wrong: send the config's token as "Authorization: Bearer TOKEN"`)
	case r.ContentLength > maxBodyBytes:
		refuse(w, r, http.StatusRequestEntityTooLarge, "request_too_large", fmt.Sprintf("the body is over the limit of %d MiB: send less at a time", maxBodyBytes>>20))
	default:
		if r.ContentLength < 0 {
			r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
		}
		g.next.ServeHTTP(w, r)
	}
}

func challenge(w http.ResponseWriter, r *http.Request, message string) {
	w.Header().Set("WWW-Authenticate", `Bearer realm="tandem"`)
	refuse(w, r, http.StatusUnauthorized, "invalid_api_key", message)
}

// isOpen reports whether a request is for a probe or for the console's own files, which hold no data.
func isOpen(r *http.Request) bool {
	p := r.URL.Path
	return p == "/healthz" || p == "/readyz" || p == "/" || strings.HasPrefix(p, consoleFiles) && path.Clean(p) == p
}

func (g *guard) authorized(r *http.Request) bool {
	scheme, offered, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return g.hasCookie(r) // a proxy may have asked the browser for a password of its own
	}
	offered = strings.TrimSpace(offered)
	return g.token.is(offered) || r.URL.Path == "/metrics" && g.metricsToken.is(offered)
}

// A secret is kept as a hash, so that the time of a comparison does not even tell its length.
type secret [sha256.Size]byte

func newSecret(token string) *secret {
	if token == "" {
		return nil
	}
	return new(secret(sha256.Sum256([]byte(token))))
}

func (s *secret) is(offered string) bool {
	sum := sha256.Sum256([]byte(offered))
	return s != nil && subtle.ConstantTimeCompare(s[:], sum[:]) == 1
}

// isCrossSite follows http.CrossOriginProtection, but covers GET as well: tasks are private.
// Only a link to the front page may be followed from anywhere.
func isCrossSite(r *http.Request) bool {
	switch r.Header.Get("Sec-Fetch-Site") {
	case "same-origin", "none":
		return false
	case "": // a program, an old browser, or a page that is not on HTTPS
		origin := r.Header.Get("Origin")
		_, host, _ := strings.Cut(origin, "://")
		return origin != "" && (host == "" || !strings.EqualFold(host, r.Host))
	}
	return r.Method != http.MethodGet || r.URL.Path != "/" || r.Header.Get("Sec-Fetch-Dest") != "document"
}

// isOwnName reports whether a Host header is a listed name, or one that no DNS record can fake.
func (g *guard) isOwnName(header string) bool {
	host, _, err := net.SplitHostPort(header)
	if err != nil {
		host = strings.Trim(header, "[]")
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	// Clients that share OLLAMA_HOST with a server dial 0.0.0.0, and HTTP/1.0 probes send no name.
	return isLoopback(host) || strings.HasSuffix(host, ".localhost") || host == "0.0.0.0" || header == "" ||
		slices.Contains(g.hosts, host)
}

func isLoopback(host string) bool {
	if strings.EqualFold(host, "localhost") {
		return true
	}
	addr, err := netip.ParseAddr(host)
	return err == nil && addr.IsLoopback()
}

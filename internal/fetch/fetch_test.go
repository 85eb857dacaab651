package fetch_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/japanese"

	"tandem/internal/fetch"
)

const public = "93.184.216.34"

// A world has one server behind every address. Nothing else is ever looked up or dialled.
type world struct {
	server *httptest.Server
	names  map[string]string // addresses, apart by spaces; any other name is public

	mu       sync.Mutex
	lookedUp []string
	dialled  []string
}

func newWorld(t testing.TB, handler http.HandlerFunc) *world {
	w := &world{server: httptest.NewServer(handler), names: map[string]string{}}
	t.Cleanup(w.server.Close)
	return w
}

func says(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
}

func (w *world) resolve(_ context.Context, host string) (addrs []netip.Addr, _ error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lookedUp = append(w.lookedUp, host)
	all, known := w.names[host]
	if !known {
		all = public
	}
	for text := range strings.FieldsSeq(all) {
		addrs = append(addrs, netip.MustParseAddr(text))
	}
	return addrs, nil
}

func (w *world) dial(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.dialled = append(w.dialled, to.Addr().String())
	return new(net.Dialer).DialContext(ctx, "tcp", w.server.Listener.Addr().String())
}

func (w *world) get(t testing.TB, c fetch.Config, url string) (*fetch.Page, error) {
	t.Helper()
	w.mu.Lock()
	w.lookedUp, w.dialled = nil, nil
	w.mu.Unlock()
	client, err := fetch.New(c, fetch.Network{Resolve: w.resolve, Dial: w.dial})
	if err != nil {
		t.Fatal(err)
	}
	return client.Get(t.Context(), url)
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("want an error with %q, got %v", words, err)
	}
}

func TestSpecialAddressesAreNeverDialled(t *testing.T) {
	w := newWorld(t, says("secret"))
	for text := range strings.FieldsSeq(`127.0.0.1 127.8.9.1 0.0.0.0 0.1.2.3 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 100.100.100.200
		168.63.129.16 192.0.0.192 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::ffff:127.0.0.1 ::ffff:a9fe:a9fe ::7f00:1 ::ffff:0:a00:1
		64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1 fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff02::1`) {
		w.names["rebound.example"] = text
		for _, host := range []string{net.JoinHostPort(text, "80"), "rebound.example"} {
			if _, err := w.get(t, fetch.Config{}, "http://"+host+"/"); !errors.Is(err, fetch.ErrRefused) || len(w.dialled) > 0 {
				t.Errorf("%s (%s): dialled %v, error %v", host, text, w.dialled, err)
			}
		}
	}
}

func TestOddURLsAreNotEvenLookedUp(t *testing.T) {
	w := newWorld(t, says("secret"))
	for _, url := range []string{
		"http://2130706433/", "http://0x7f000001/", "http://0177.0.0.1/", "http://127.1/", "http://0x7f.1/", "http://127.0.0.1./", "http://0/",
		"http://１２７.０.０.１/", "http://127。0。0。1/", "http://[fe80::1%25eth0]/", "http://a.example@10.0.0.1/", "http://user:hunter2@a.example/",
		"file:///etc/hosts", "gopher://a.example/", "http:///path", "a.example",
	} {
		_, err := w.get(t, fetch.Config{}, url)
		if !errors.Is(err, fetch.ErrRefused) || len(w.lookedUp)+len(w.dialled) > 0 || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: looked up %v, dialled %v, error %v", url, w.lookedUp, w.dialled, err)
		}
	}
}

func TestLists(t *testing.T) {
	w := newWorld(t, says("text"))
	w.names = map[string]string{"wiki.lan": "10.0.0.7", "sub.wiki.lan": "10.0.0.8", "cloud.lan": "169.254.169.254", "mixed.example": "10.0.0.9 " + public}
	for _, c := range []struct{ allow, deny, host, dials string }{
		{"", "", "a.example", public},
		{"", "", "[2606:4700::1]", "2606:4700::1"},
		{"", "", "mixed.example", public},
		{"a.example", "", "www.A.example.", public},
		{"a.example", "", "nota.example", ""},
		{"a.example", "", public, ""},
		{"", "a.example", "WWW.a.example.:8080", ""},
		{"", "bücher.example", "xn--bcher-kva.example", ""},
		{"a.example", "www.a.example", "www.a.example", ""},
		{"", "93.184.0.0/16", "a.example", ""},
		{"wiki.lan", "", "wiki.lan", "10.0.0.7"},
		{"wiki.lan", "", "sub.wiki.lan", ""},
		{"wiki.lan", "", "a.example", ""},
		{"wiki.lan *", "", "a.example", public},
		{"*", "", "wiki.lan", ""},
		{"cloud.lan", "", "cloud.lan", ""},
		{"10.0.0.0/8", "", "sub.wiki.lan", "10.0.0.8"},
		{"10.0.0.0/8", "", "a.example", ""},
		{"10.0.0.0/8", "10.0.0.7", "[::ffff:10.0.0.7]", ""},
	} {
		_, err := w.get(t, fetch.Config{Allow: strings.Fields(c.allow), Deny: strings.Fields(c.deny)}, "http://"+c.host)
		if got := strings.Join(w.dialled, " "); got != c.dials || errors.Is(err, fetch.ErrRefused) != (c.dials == "") {
			t.Errorf("%+v: dialled %q, error %v", c, got, err)
		}
	}
}

func TestEveryRedirectIsJudged(t *testing.T) {
	w := newWorld(t, func(w http.ResponseWriter, r *http.Request) {
		switch to := r.URL.Query().Get("to"); {
		case r.URL.Path == "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case to != "":
			http.Redirect(w, r, to, http.StatusFound)
		default:
			fmt.Fprint(w, "referrer: ", r.Referer(), ".")
		}
	})
	w.names["inside.example"] = "192.168.0.2"
	for _, to := range []string{"http://169.254.169.254/", "http://inside.example/", "http://denied.example/", "http://0x7f.1/", "file:///etc/hosts"} {
		_, err := w.get(t, fetch.Config{Deny: []string{"denied.example"}}, "http://a.example/?to="+to)
		if !errors.Is(err, fetch.ErrRefused) || len(w.dialled) != 1 {
			t.Errorf("to %s: dialled %v, error %v", to, w.dialled, err)
		}
	}
	page, err := w.get(t, fetch.Config{}, "http://a.example/?to=http://b.example/end")
	if err != nil || page.Name != "http://b.example/end" || page.Text != "referrer: ." {
		t.Errorf("got %+v, %v", page, err)
	}
	_, err = w.get(t, fetch.Config{Redirects: 2}, "http://a.example/loop")
	if wantError(t, err, "more than 2 times"); len(w.dialled) != 3 {
		t.Errorf("dialled %v", w.dialled)
	}
}

func TestProxyVariablesAreIgnored(t *testing.T) {
	for _, name := range []string{"HTTP_PROXY", "http_proxy", "ALL_PROXY"} {
		t.Setenv(name, "http://proxy.example:3128")
	}
	w := newWorld(t, says("secret"))
	w.names["inside.example"] = "10.0.0.1"
	if _, err := w.get(t, fetch.Config{}, "http://inside.example/"); !errors.Is(err, fetch.ErrRefused) || !slices.Equal(w.lookedUp, []string{"inside.example"}) {
		t.Errorf("looked up %v, error %v", w.lookedUp, err)
	}
}

func TestBadPagesAreNamed(t *testing.T) {
	var bomb bytes.Buffer
	packer := gzip.NewWriter(&bomb)
	packer.Write(make([]byte, 2<<20))
	packer.Close()
	w := newWorld(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/endless":
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, strings.Repeat("more ", 1000))
			}
		case "/dripping":
			fmt.Fprint(w, "a")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		case "/bomb":
			w.Header().Set("Content-Encoding", "gzip")
			w.Write(bomb.Bytes())
		case "/brotli":
			w.Header().Set("Content-Encoding", "br")
		case "/short":
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "The dose is 1")
		case "/picture":
			w.Header().Set("Content-Type", "image/png")
		case "/binary":
			w.Write([]byte{0x7f, 'E', 'L', 'F', 0, 0, 1, 0xff, 0, 2})
		case "/script":
			fmt.Fprint(w, "<html><script>draw()</script></html>")
		default:
			http.NotFound(w, r)
		}
	})
	for path, words := range map[string]string{
		"/endless": "larger than 64 KiB", "/bomb": "larger than 64 KiB", "/brotli": "packed", "/short": "broke off",
		"/picture": "picture", "/binary": "it is not text", "/script": "JavaScript", "/gone": "404",
	} {
		_, err := w.get(t, fetch.Config{MaxBytes: 64 << 10}, "http://a.example"+path)
		wantError(t, err, words)
		wantError(t, err, "http://a.example"+path)
	}
	_, err := w.get(t, fetch.Config{Timeout: 30 * time.Millisecond}, "http://a.example/dripping")
	wantError(t, err, "raise fetch.timeout")
}

func TestABlockAndABrokenConnectionAreOutages(t *testing.T) {
	w := newWorld(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/blocked":
			w.WriteHeader(http.StatusForbidden)
		case "/dropped":
			panic(http.ErrAbortHandler)
		case "/circle":
			http.Redirect(w, r, "/circle", http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	})
	for url, want := range map[string]bool{
		"http://a.example/blocked": true, "http://a.example/dropped": true, "https://a.example/": true,
		"http://a.example/circle": false, "http://a.example/gone": false,
	} {
		if _, err := w.get(t, fetch.Config{}, url); err == nil || errors.As(err, new(fetch.Outage)) != want {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestPagesBecomeText(t *testing.T) {
	shiftJIS, _ := japanese.ShiftJIS.NewEncoder().String("東京の天気")
	for _, c := range []struct{ contentType, body, title, text string }{
		{"text/html", "<title>The  mill</title><nav>Home</nav><h1>Mill</h1><p hidden>x</p><p>Built in 1790.", "The mill", "# Mill\n\nBuilt in 1790."},
		{"text/html; charset=shift_jis", "<p>" + shiftJIS, "", "東京の天気"},
		{"text/html", `<meta charset="shift_jis"><nav>x</nav><p>` + shiftJIS, "", "東京の天気"},
		{"text/html; charset=iso-8859-1", "<p>caf\xe9", "", "café"},
		{"text/html; charset=iso-8859-1", "<p>café", "", "café"},
		{"text/html", "<title>Caf\xe9</title><nav>x</nav><p>caf\xe9", "Café", "café"},
		{"text/plain; charset=koi8-r", "\xcd\xc9\xd2", "", "мир"},
		{"text/plain", "\xff\xfeh\x00i\x00", "", "hi"},
		{"text/plain", "a <b> c", "", "a <b> c"},
		{"application/octet-stream", "<!DOCTYPE html><p>sniffed", "", "sniffed"},
		{"application/json", `{"a": 1}`, "", `{"a": 1}`},
	} {
		w := newWorld(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			fmt.Fprint(w, c.body)
		})
		page, err := w.get(t, fetch.Config{}, "http://a.example/")
		if err != nil {
			t.Errorf("%q: %v", c.body, err)
		} else if page.Text != c.text || page.Title != c.title {
			t.Errorf("%q: got %q under %q", c.body, page.Text, page.Title)
		}
	}
}

func FuzzOnlyPublicAddressesAreDialled(f *testing.F) {
	for _, seed := range []string{"http://a.example:80/x", "http://[::ffff:10.0.0.1]", "https://0x7f.1", "http://①.②"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, url string) {
		client, _ := fetch.New(fetch.Config{}, fetch.Network{
			Resolve: func(context.Context, string) ([]netip.Addr, error) {
				return []netip.Addr{netip.MustParseAddr("10.0.0.1")}, nil
			},
			Dial: func(_ context.Context, to netip.AddrPort) (net.Conn, error) {
				if !to.Addr().IsGlobalUnicast() || to.Addr().IsPrivate() {
					t.Errorf("%q dialled %s", url, to)
				}
				return nil, io.EOF
			},
		})
		if _, err := client.Get(t.Context(), url); err == nil {
			t.Errorf("%q was read", url)
		}
	})
}

package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/fetch"
	"tandem/internal/jsonobj"
	"tandem/internal/search"
	"tandem/internal/skilltest"
	"tandem/skills"
	"tandem/skills/web"
)

// An internet is a search provider and every site, on one server of the test's own.
type internet struct {
	pages map[string]string   // by host and path; "-> URL" redirects
	hits  map[string][]string // by query; any other query finds every page
	down  bool

	mu       sync.Mutex
	searched []string
	visited  []string
}

func (n *internet) search(w http.ResponseWriter, r *http.Request) {
	n.mu.Lock()
	defer n.mu.Unlock()
	query := r.FormValue("q")
	if n.searched = append(n.searched, query); n.down {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	found, listed := n.hits[query]
	for name := range n.pages {
		if !listed && n.hits == nil {
			found = append(found, name)
		}
	}
	results := []map[string]string{}
	for _, name := range slices.Sorted(slices.Values(found)) {
		results = append(results, map[string]string{"url": "http://" + name, "content": n.pages[name]})
	}
	w.Write(jsonobj.Encode(map[string]any{"results": results}))
}

func (n *internet) serve(w http.ResponseWriter, r *http.Request) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.visited = append(n.visited, r.Host+r.URL.RequestURI())
	text, exists := n.pages[r.Host+r.URL.Path]
	if to, moved := strings.CutPrefix(text, "-> "); moved {
		http.Redirect(w, r, to, http.StatusFound)
	} else if exists {
		fmt.Fprintf(w, "<html><p>%s</p></html>", text)
	} else {
		http.NotFound(w, r)
	}
}

// sent is all that left the machine.
func (n *internet) sent() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return strings.Join(slices.Concat(n.searched, n.visited), "\n")
}

func (n *internet) config(t *testing.T) web.Config {
	sites := httptest.NewServer(http.HandlerFunc(n.serve))
	t.Cleanup(sites.Close)
	return web.Config{
		Search: search.Config{Provider: search.SearXNG, URL: "http://search.test", PerMinute: 60_000}, Fetch: fetch.Config{On: true}, Rounds: 1,
		Transport: fakemodel.Network{"search.test": http.HandlerFunc(n.search)},
		Network: fetch.Network{
			Resolve: func(context.Context, string) ([]netip.Addr, error) {
				return []netip.Addr{netip.MustParseAddr("93.184.216.34")}, nil
			},
			Dial: func(ctx context.Context, _ netip.AddrPort) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, "tcp", sites.Listener.Addr().String())
			},
		},
	}
}

// A mind is how both models reply to each kind of prompt.
type mind struct {
	queries  [][]string // by round; default: one query
	facts    []string
	program  string
	copies   string // a pattern for what is copied out of a text; default: a year
	composes string
	route    string
}

var marked = regexp.MustCompile(`(?s)<text>.*</text>`)

func (m mind) reply(c fakemodel.Call) string {
	form := func(field string, value any) string { return string(jsonobj.Encode(map[string]any{field: value})) }
	var schema struct{ Properties map[string]json.RawMessage }
	_ = json.Unmarshal(c.Schema, &schema)
	switch has := func(field string) bool { return schema.Properties[field] != nil }; {
	case has("queries") && m.queries == nil:
		return form("queries", []string{"keywords"})
	case has("queries"):
		round := 0
		for round < len(m.queries)-1 && strings.Contains(c.Last(), m.queries[round][0]) {
			round++
		}
		return form("queries", m.queries[round])
	case has("facts"):
		return form("facts", append([]string{}, m.facts...))
	case has("program"):
		return form("program", m.program)
	case has("skill") && m.route != "":
		return form("skill", m.route)
	case has("skill"):
		return form("skill", "none")
	case !has("answer"):
		return "my own guess"
	case strings.Contains(c.Messages[0].Content, "from the texts alone"):
		return form("answer", m.composes)
	}
	pattern := m.copies
	if pattern == "" {
		pattern = `\b\d{4}\b`
	}
	if found := regexp.MustCompile(pattern).FindString(marked.FindString(c.Last())); found != "" {
		return form("answer", found)
	}
	return form("answer", nil)
}

func (m mind) start(t *testing.T, c web.Config, others ...skills.Skill) *skilltest.Rig {
	return skilltest.Setup{Skills: append(web.Skills(c), others...), Worker: m.reply, Planner: m.reply}.Start(t)
}

func wantSaid(t *testing.T, got harness.Result, words string) {
	t.Helper()
	if whole := string(jsonobj.Encode(got)); !strings.Contains(whole, words) {
		t.Errorf("want %q in %s", words, whole)
	}
}

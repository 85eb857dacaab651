package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/time/rate"
)

const (
	maxQuery   = 400 // characters: the least that a provider takes
	maxResults = 10
	maxSnippet = 1500 // characters
	maxTitle   = 200
	maxURL     = 2 << 10
	maxReply   = 4 << 20

	timeout = 20 * time.Second

	// A search waits this long for its turn. Behind a longer queue it fails at once.
	longestWait = 2 * time.Minute

	// After a block, the provider is left alone this long, unless it names a time.
	defaultRest = time.Minute
	longestRest = time.Hour
)

// A Result is one hit.
type Result struct {
	URL     string `json:"url"`
	Title   string `json:"title"`
	Snippet string `json:"snippet"`
}

// Results are the hits for a query, best first.
type Results struct {
	Hits    []Result `json:"hits"`
	Partial string   `json:"partial,omitempty"` // says so if some of the provider's engines failed
}

// A provider is one service's dialect.
type provider struct {
	name      string
	url       string // the public one
	perMinute int
	request   func(ctx context.Context, base, query string) (*http.Request, error)
	read      func(status int, body []byte) (Results, error)
}

// A block is a provider's refusal that asking again at once would prolong.
type block struct{ error }

// A Client searches with one provider.
type Client struct {
	config   Config
	provider provider
	http     *http.Client
	limiter  *rate.Limiter
	cache    *cache

	mu        sync.Mutex
	restUntil time.Time
	blocked   error
}

// New returns a client. A nil transport is the default one.
func New(c Config, transport http.RoundTripper) (*Client, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	p := map[string]provider{SearXNG: searxng, Tavily: tavily, DuckDuckGo: duckDuckGo}[c.Provider]
	c.URL, c.PerMinute = strings.TrimRight(cmp.Or(c.URL, p.url), "/"), cmp.Or(c.PerMinute, p.perMinute)
	const burst = 3 // one round of one task
	return &Client{
		config: c, provider: p, cache: newCache(cmp.Or(c.CacheFor, time.Hour)),
		limiter: rate.NewLimiter(rate.Limit(c.PerMinute)/60, min(burst, c.PerMinute)),
		http: &http.Client{
			Transport: transport, Timeout: timeout,
			// A redirect would take the query, and perhaps the key, to a place that the config does not name.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// Search returns the hits for a query. Its error names the provider, the cause and the remedy.
func (c *Client) Search(ctx context.Context, query string) (Results, error) {
	query = plain(query)
	switch length := len([]rune(query)); {
	case length == 0:
		return Results{}, errors.New("the query has no words")
	case length > maxQuery:
		return Results{}, fmt.Errorf("the query has %d characters and the limit is %d; shorten it", length, maxQuery)
	}
	found, err := c.cache.get(ctx, strings.ToLower(query), func() (Results, error) { return c.ask(ctx, query) })
	switch {
	case ctx.Err() != nil:
		return Results{}, ctx.Err()
	case err != nil:
		return Results{}, fmt.Errorf("the search failed: %s %w", c.provider.name, err)
	}
	found.Hits = slices.Clone(found.Hits)
	return found, nil
}

// plain keeps a query text. SearXNG and DuckDuckGo take a word that starts with one of !:<\ as a
// command, and DuckDuckGo also one that ends with !.
func plain(query string) string {
	var words []string
	for word := range strings.FieldsFuncSeq(query, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		if word = strings.TrimRight(strings.TrimLeft(word, `!:<\`), "!"); word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

func (c *Client) ask(ctx context.Context, query string) (Results, error) {
	if err := c.awaitTurn(ctx); err != nil {
		return Results{}, err
	}
	req, err := c.provider.request(ctx, c.config.URL, query)
	if err != nil {
		return Results{}, fmt.Errorf("has an address that cannot be used (%w); correct search.url", err)
	}
	req.Header.Set("User-Agent", "Mozilla/5.0 (compatible; tandem)")
	req.Header.Set("Accept-Language", "en, *;q=0.5")
	if c.config.Key != "" {
		req.Header.Set("Authorization", "Bearer "+c.config.Key)
	}
	resp, err := c.http.Do(req)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return Results{}, fmt.Errorf("does not answer at %s (%w); check that it is up, and search.url", c.config.URL, wrapped.Err)
	} else if err != nil {
		return Results{}, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	switch {
	case err != nil:
		return Results{}, fmt.Errorf("broke off its reply (%w); try again", err)
	case len(body) > maxReply:
		return Results{}, fmt.Errorf("sent more than %d MiB; check search.url", maxReply>>20)
	}
	found, err := c.provider.read(resp.StatusCode, body)
	if _, isBlock := errors.AsType[block](err); isBlock {
		c.rest(err, resp.Header.Get("Retry-After"))
	}
	found.Hits = usable(found.Hits)
	return found, err
}

func (c *Client) awaitTurn(ctx context.Context) error {
	if err := c.resting(); err != nil {
		return err
	}
	turn := c.limiter.Reserve()
	if turn.Delay() > longestWait {
		turn.Cancel()
		return fmt.Errorf("has more searches waiting than %d a minute can serve; try later, or raise search.per_minute", c.config.PerMinute)
	}
	select {
	case <-time.After(turn.Delay()):
		return c.resting()
	case <-ctx.Done():
		turn.Cancel()
		return ctx.Err()
	}
}

func (c *Client) rest(cause error, retryAfter string) {
	pause := defaultRest
	if seconds, err := strconv.ParseUint(retryAfter, 10, 31); err == nil {
		pause = min(time.Duration(seconds)*time.Second, longestRest)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.blocked, c.restUntil = cause, time.Now().Add(pause)
}

func (c *Client) resting() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if left := time.Until(c.restUntil); left > 0 {
		return fmt.Errorf("%w (it is not asked again for %s)", c.blocked, left.Round(time.Second))
	}
	return nil
}

// usable keeps the first hits, each once, with their texts bounded.
func usable(hits []Result) (kept []Result) {
	for _, hit := range hits {
		if len(kept) < maxResults && !slices.ContainsFunc(kept, func(r Result) bool { return r.URL == hit.URL }) {
			kept = append(kept, Result{hit.URL, oneLine(hit.Title, maxTitle), oneLine(hit.Snippet, maxSnippet)})
		}
	}
	return kept
}

func isPage(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && len(address) <= maxURL &&
		utf8.ValidString(address) && !strings.ContainsFunc(address, unicode.IsControl)
}

func oneLine(text string, most int) string {
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
	if len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(runes)
}

// unexpected describes a status that a provider gives no meaning of its own.
func unexpected(status int) error {
	remedy := "check search.url and search.provider"
	switch {
	case status == http.StatusTooManyRequests:
		return block{errors.New("has had too many searches; wait, or lower search.per_minute")}
	case status >= http.StatusInternalServerError:
		remedy = "it is out of order, so try again later"
	case status/100 == 3:
		remedy = "redirects are not followed, so put the final address in search.url"
	}
	return fmt.Errorf("answered %d %s; %s", status, http.StatusText(status), remedy)
}

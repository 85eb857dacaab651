package search

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

var searxng = provider{name: "SearXNG", perMinute: 60, request: searxngRequest, read: searxngResults}

func searxngRequest(ctx context.Context, base, query string) (*http.Request, error) {
	address := strings.TrimSuffix(base, "/search") + "/search?" + url.Values{"q": {query}, "format": {"json"}}.Encode()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err == nil {
		req.Header.Set("Accept", "application/json, text/html;q=0.1") // its limiter wants text/html among them
	}
	return req, err
}

// A jsonHit is a result as SearXNG and Tavily both write it.
type jsonHit struct{ URL, Title, Content string }

func hitsOf(all []jsonHit) (hits []Result) {
	for _, hit := range all {
		if isPage(hit.URL) {
			hits = append(hits, Result{hit.URL, hit.Title, hit.Content})
		}
	}
	return hits
}

var errNotResults = errors.New("sent something other than search results; check search.url and search.provider")

func searxngResults(status int, body []byte) (Results, error) {
	switch status {
	case http.StatusOK:
	case http.StatusForbidden:
		return Results{}, errors.New("refuses JSON (403); add json to search.formats in its settings.yml")
	case http.StatusTooManyRequests:
		return Results{}, block{errors.New("has blocked tandem (429); turn its limiter off, or add this machine to pass_ip in its limiter.toml")}
	default:
		return Results{}, unexpected(status)
	}
	var reply struct {
		Results      []jsonHit
		Unresponsive [][]any `json:"unresponsive_engines"` // each a name and a reason
	}
	if json.Unmarshal(body, &reply) != nil || reply.Results == nil {
		return Results{}, errNotResults
	}
	found := Results{Hits: hitsOf(reply.Results)}
	if len(reply.Unresponsive) == 0 {
		return found, nil
	}
	var engines []string
	for _, engine := range reply.Unresponsive {
		engines = append(engines, strings.TrimSpace(fmt.Sprintln(engine...)))
	}
	failed := oneLine(strings.Join(engines, ", "), maxTitle)
	if len(found.Hits) == 0 {
		return Results{}, fmt.Errorf("got no answer from its engines (%s); try again later, or enable others in its settings.yml", failed)
	}
	found.Partial = "some of SearXNG's engines did not answer: " + failed
	return found, nil
}

package search

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// DuckDuckGo has no API for web results, so this reads the page that it serves without JavaScript.
var duckDuckGo = provider{name: "DuckDuckGo", url: "https://html.duckduckgo.com", perMinute: 12, request: duckRequest, read: duckResults}

var errDuckBlock = block{errors.New("has blocked tandem as a robot; wait, lower search.per_minute, or use searxng or tavily")}

func duckRequest(ctx context.Context, base, query string) (*http.Request, error) {
	form := url.Values{"q": {query}, "b": {""}, "kl": {"wt-wt"}} // the first page, of all regions
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(base, "/html")+"/html/", strings.NewReader(form.Encode()))
	if err == nil {
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	return req, err
}

func duckResults(status int, body []byte) (found Results, _ error) {
	switch status {
	case http.StatusOK:
	case http.StatusAccepted, http.StatusForbidden, http.StatusTeapot:
		return Results{}, errDuckBlock
	default:
		return Results{}, unexpected(status)
	}
	page, err := html.Parse(bytes.NewReader(body))
	if err != nil {
		return Results{}, errNotResults
	}
	saysNone := false
	for n := range page.Descendants() {
		switch {
		case attribute(n, "id") == "challenge-form":
			return Results{}, errDuckBlock
		case hasClass(n, "no-results") || hasClass(n, "result--no-result"):
			saysNone = true
		case hasClass(n, "web-result") && !hasClass(n, "result--ad"):
			if hit := duckHit(n); isPage(hit.URL) {
				found.Hits = append(found.Hits, hit)
			}
		}
	}
	if len(found.Hits) == 0 && !saysNone {
		return Results{}, errors.New("sent a page that has neither results nor word that there are none; its layout may have changed, so use searxng or tavily")
	}
	return found, nil
}

func duckHit(result *html.Node) (hit Result) {
	for n := range result.Descendants() {
		switch {
		case n.Data == "a" && n.Parent.Data == "h2":
			hit.URL, hit.Title = unwrapped(attribute(n, "href")), textOf(n)
		case hasClass(n, "result__snippet"):
			hit.Snippet = textOf(n)
		}
	}
	return hit
}

// unwrapped returns the target of a link that goes through DuckDuckGo's redirect.
func unwrapped(link string) string {
	u, err := url.Parse(link)
	if err == nil && u.Path == "/l/" && (u.Host == "" || u.Host == "duckduckgo.com") {
		return u.Query().Get("uddg")
	}
	return link
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func hasClass(n *html.Node, class string) bool {
	return slices.Contains(strings.Fields(attribute(n, "class")), class)
}

func textOf(n *html.Node) string {
	var text strings.Builder
	for part := range n.Descendants() {
		if part.Type == html.TextNode {
			text.WriteString(part.Data)
		}
	}
	return text.String()
}

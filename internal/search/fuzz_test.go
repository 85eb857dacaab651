package search_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"tandem/internal/fuzztext"
	"tandem/internal/search"
)

var replyWords = fuzztext.Words(`{"url":"http://b.example/"},|"title":|"content":|"unresponsive_engines":[["a","b"]],|null|[]|\u0000|\ud800|http://|:80|//|/l/?uddg=|%FF|%0A|` +
	`<div class="web-result">|<div class="no-results">|<h2><a href="|">|</a></h2>|</div>|&#10;| id="challenge-form"|tvly-secret|` + "\xff")

func FuzzAReplyGivesPagesOrSaysWhyNot(f *testing.F) {
	providers := []string{search.SearXNG, search.Tavily, search.DuckDuckGo}
	for i, body := range []string{oneHit, oneHit, duckPage} {
		f.Add(body, uint8(i))
	}
	f.Fuzz(func(t *testing.T, body string, choice uint8) {
		provider, body := providers[choice%3], replyWords.Spell(body)
		client := start(t, search.Config{Provider: provider}, func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, body) })
		found, err := client.Search(t.Context(), "mill")
		if err != nil {
			if !strings.Contains(strings.ToLower(err.Error()), provider) || provider == search.Tavily && strings.Contains(err.Error(), "tvly-secret") {
				t.Fatalf("%q gives the error %q", body, err)
			}
			return
		}
		var sent struct{ Results []struct{ URL string } }
		isJSON := provider != search.DuckDuckGo && json.Unmarshal([]byte(body), &sent) == nil
		if len(found.Hits) == 0 && (found.Partial != "" || !isJSON && !strings.Contains(body, "no-result")) {
			t.Fatalf("%q passes for a search that found nothing", body)
		}
		for _, hit := range found.Hits {
			u, err := url.Parse(hit.URL)
			text := hit.URL + hit.Title + hit.Snippet
			if err != nil || !strings.HasPrefix(u.Scheme, "http") || u.Hostname() == "" || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
				t.Fatalf("%q gives the hit %q", body, hit)
			}
			if at := slices.Index(sent.Results, struct{ URL string }{hit.URL}); at >= 0 {
				sent.Results = sent.Results[at+1:]
			} else if isJSON {
				t.Fatalf("%q has no %s, or not in that place", body, hit.URL)
			}
		}
	})
}

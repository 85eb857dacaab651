package executor

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"tandem/internal/fuzztext"
	"tandem/skills/internal/formula"
)

var addressWords = fuzztext.Words(`{{a}}|{{b}}|/|?|&|=|.|..|%|%2|%2e|2e|e|#|@|:|;|\|key|key=1|//b.example|` + "\r\n|é|\xff")

// The request is only built, and never sent.
func FuzzAValueStaysInItsPlaceInAnAddress(f *testing.F) {
	f.Add("/orders/{{a}}/lines?key=1&q={{b}}", "a/b?c", "x&key=2")
	f.Add("/a b/{{a}}.json", "é", "1 + 1")
	f.Add("/?key=1&{{a}}=2", "key", "")
	f.Add("/?like=%{{a}}%", "26", "")
	f.Fuzz(func(t *testing.T, template, a, b string) {
		template, a, b = "https://a.example"+addressWords.Spell(template), addressWords.Spell(a), addressWords.Spell(b)
		if strings.Contains(template, "${") {
			return // it would read the environment
		}
		address, err := ParseAddress(template, new(Secrets))
		if err != nil {
			return
		}
		build := func(a, b string) *url.URL {
			form := new(formula.Object)
			form.Set("a", a)
			form.Set("b", b)
			request, err := HTTP{Address: address, Method: http.MethodGet}.request(t.Context(), form)
			if err != nil {
				return nil
			}
			return request.URL
		}
		const markA, markB = "zqa", "zqb"
		plain, got := build(markA, markB), build(a, b)
		if plain == nil || got == nil || strings.Contains(strings.ToLower(template), "z") || strings.Contains(template, "%7") {
			return
		}
		fill := strings.NewReplacer(markA, a, markB, b).Replace
		isDots := func(part string) bool { return part == "." || part == ".." }
		climbs := func(u *url.URL) bool { return slices.ContainsFunc(strings.Split(u.Path, "/"), isDots) }
		sound := got.Host == plain.Host && got.Path == fill(plain.Path) && climbs(got) == climbs(plain) && got.Fragment == "" &&
			strings.Count(got.EscapedPath(), "/") == strings.Count(plain.EscapedPath(), "/") && strings.Count(got.RawQuery, "&") == strings.Count(plain.RawQuery, "&")
		for name, values := range plain.Query() {
			for i := range values {
				values[i] = fill(values[i])
			}
			if fill(name) == name && address.Sets(name) {
				sound = sound && slices.Equal(got.Query()[name], values)
			}
		}
		sent, _ := url.QueryUnescape(got.RawQuery)
		meant, _ := url.QueryUnescape(plain.RawQuery)
		if !sound || sent != fill(meant) {
			t.Fatalf("%s with %q and %q gives %s", template, a, b, got)
		}
	})
}

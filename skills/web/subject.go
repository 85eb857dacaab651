package web

import (
	"slices"
	"strings"

	"tandem/internal/index"
	"tandem/internal/lazy"
)

var capitalised = lazy.Regexp(` (\p{Lu}\p{Ll}{3,})`)

// missingName returns a name in the question that none of the pages has, or "". A search engine
// answers an unknown name with pages on other things of its kind, and a model reads those as readily.
// Pages with no word of the question may spell the name in another language.
func missingName(question string, pages []page) string {
	has := map[string]bool{}
	for _, p := range pages {
		texts := []string{p.URL, p.Edges}
		for _, one := range p.Parts {
			texts = append(texts, one.Heading, one.Text)
		}
		for _, term := range index.Terms(strings.Join(texts, "\n")) {
			has[index.Root(term)] = true
		}
	}
	found := func(term string) bool { return has[index.Root(term)] }
	_, asked := lastSentence(question)
	if !slices.ContainsFunc(index.Terms(asked), found) {
		return ""
	}
	for _, name := range capitalised().FindAllStringSubmatch(asked, -1) {
		if terms := index.Terms(name[1]); len(terms) > 0 && !found(terms[0]) {
			return name[1]
		}
	}
	return ""
}

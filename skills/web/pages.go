package web

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode"

	"tandem/internal/fetch"
	"tandem/internal/index"
	"tandem/internal/search"
	"tandem/skills"
)

const (
	partBytes = 1200

	// The best few parts are kept with the next, which can take an answer back in other words.
	followedUp = 3
)

// A page is what a task keeps of a web page. The trace holds it.
type page struct {
	URL     string   `json:"url"` // after redirects
	Parts   []part   `json:"parts,omitempty"`
	Cut     bool     `json:"cut,omitempty"`     // only the parts closest to the question were kept
	Edges   string   `json:"edges,omitempty"`   // of a page that was cut
	Snippet bool     `json:"snippet,omitempty"` // the page was not read: this is the search provider's excerpt
	Failure string   `json:"failure,omitempty"` // why it could not be read
	Down    bool     `json:"down,omitempty"`    // that is an outage, and not the page's nature or the user's rules
	Notices []string `json:"notices,omitempty"`
	Unread  []string `json:"unread,omitempty"` // what gave no text, such as scanned pages
}

// A part is a passage of a page.
type part struct {
	Heading string `json:"heading,omitempty"`
	Place   string `json:"place,omitempty"`
	Text    string `json:"text"`
	Follows bool   `json:"follows,omitempty"` // it comes straight after the part before it
}

func (p page) text() string {
	texts := make([]string, len(p.Parts))
	for i, one := range p.Parts {
		texts[i] = one.Text
	}
	return strings.Join(texts, "\n")
}

// stretches returns the parts, with those joined that follow each other in one place.
func (p page) stretches() (all []part) {
	for _, one := range p.Parts {
		if last := len(all) - 1; one.Follows && last >= 0 && all[last].Heading == one.Heading && all[last].Place == one.Place {
			all[last].Text += "\n\n" + one.Text
		} else {
			all = append(all, one)
		}
	}
	return all
}

func (j *job) search(ctx context.Context, query string) (search.Results, error) {
	return retrieve(j.task, "search for "+query, func() (found search.Results, err error) {
		client, err := j.searcher()
		if err == nil {
			found, err = client.Search(ctx, query)
		}
		if err != nil && ctx.Err() == nil {
			err = skills.Errorf(skills.CodeSearchFailed, "%v", err)
		}
		return found, err
	})
}

// open reads the pages side by side, and keeps of each the parts that are closest to about. One
// that cannot be read has a Failure.
func (j *job) open(ctx context.Context, urls []string, about string, parts int) ([]page, error) {
	return retrieve(j.task, "read "+strings.Join(urls, " "), func() ([]page, error) {
		client, err := j.fetcher()
		if err != nil {
			return nil, skills.Errorf(skills.CodeFetchFailed, "fetch: %v", err)
		}
		pages := make([]page, len(urls))
		var all sync.WaitGroup
		for i, url := range urls {
			all.Go(func() { pages[i] = openOne(ctx, client, url, about, parts) })
		}
		all.Wait()
		return pages, ctx.Err()
	})
}

func openOne(ctx context.Context, client *fetch.Client, url, about string, most int) (p page) {
	defer func() {
		if recover() != nil { // the harness cannot contain what a stranger's file does to another goroutine
			p = page{URL: url, Failure: "cannot read " + url + ": its content is damaged"}
		}
	}()
	got, err := client.Get(ctx, url)
	if err != nil {
		return page{URL: url, Failure: err.Error(), Down: errors.As(err, new(fetch.Outage))}
	}
	passages := got.Split(partBytes)
	p = page{URL: got.Name, Cut: len(passages) > most, Notices: got.Notices, Unread: got.Unread}
	if p.Cut {
		p.Edges = edgesOf(got.Text)
	}
	texts := make([]string, len(passages))
	for i, one := range passages {
		texts[i] = one.Heading + "\n" + one.Text
	}
	kept := closest(ctx, texts, about, most)
	for _, i := range kept {
		one := passages[i]
		place := got.Place(one.Start)
		if strings.HasPrefix(place, "line ") { // of tandem's text, which nobody sees
			place = one.Heading
		}
		p.Parts = append(p.Parts, part{
			Heading: printable(cmp.Or(one.Heading, got.Title)), Place: printable(place), Text: printable(one.Text), Follows: slices.Contains(kept, i-1),
		})
	}
	return p
}

// printable keeps a page from sending commands to the user's terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, text)
}

// closest returns the positions, in order, of the texts that share most with about. The first texts fill any room left.
func closest(ctx context.Context, texts []string, about string, most int) (kept []int) {
	if len(texts) > most && about != "" {
		for rank, i := range index.New(texts).Search(ctx, about, most, nil) {
			for _, wanted := range []int{i, i + 1} {
				if (wanted == i || rank < followedUp) && wanted < len(texts) && len(kept) < most && !slices.Contains(kept, wanted) {
					kept = append(kept, wanted)
				}
			}
		}
	}
	for i := 0; i < len(texts) && len(kept) < most; i++ {
		if !slices.Contains(kept, i) {
			kept = append(kept, i)
		}
	}
	slices.Sort(kept)
	return kept
}

func snippetOf(hit search.Result) page {
	p := page{URL: hit.URL, Snippet: true}
	if hit.Snippet != "" {
		p.Parts = []part{{Heading: hit.Title, Place: "the search result's excerpt", Text: hit.Snippet}}
	}
	return p
}

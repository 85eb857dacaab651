// Package web has the skills that answer from the web: web searches and reads the hits, and fetch
// reads the pages that a task names.
//
// Nothing private can leave through them, whatever a page says. The model that writes queries is
// shown only the task's own words, never a page, a note or a document. The only addresses opened
// are those in the task and those that the search provider returns. A form that the agent loop
// fills is cut down to the task's own words before it is used.
//
// The package is wired by the tandem program and is not part of the library: Config holds internal types.
package web

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"

	"tandem/internal/fetch"
	"tandem/internal/jsonobj"
	"tandem/internal/search"
	"tandem/skills"
	"tandem/skills/code"
)

// Config turns the skills on. Its zero value gives none.
type Config struct {
	Search search.Config
	Fetch  fetch.Config

	Rounds     int  // of search and read, up to 3; default: 1 for a small planner, else 3
	CrossCheck bool // look up what the code skill computed, even if the task does not ask for that

	Transport http.RoundTripper // to the search provider; default: the machine's
	Network   fetch.Network     // to pages; likewise
}

// A service is what all tasks share: the provider's rate limit and cache, and the rules for pages.
type service struct {
	Config
	searcher func() (*search.Client, error)
	fetcher  func() (*fetch.Client, error)
}

// Skills returns fetch if pages may be fetched. With a search provider it returns web, and a code
// skill that can cross-check its value, to take the place of the plain one.
func Skills(c Config) (all []skills.Skill) {
	s := &service{
		Config:   c,
		searcher: sync.OnceValues(func() (*search.Client, error) { return search.New(c.Search, c.Transport) }),
		fetcher:  sync.OnceValues(func() (*fetch.Client, error) { return fetch.New(c.Fetch, c.Network) }),
	}
	if c.Search.Provider != "" {
		all = append(all, s.webSkill(), s.crossChecked(code.Skill()))
	}
	if c.Fetch.On {
		all = append(all, s.fetchSkill())
	}
	return all
}

// A job is one task's work with one of the skills.
type job struct {
	*service
	task   skills.Task
	models skills.Models // set by Read

	// finish is set by Read, for Execute. Without it the form came from the caller or the agent loop.
	finish func(context.Context) (skills.Outcome, error)
}

// An answer is a reading, and the work that follows from it.
type answer struct {
	skills.Proposal
	finish func(context.Context) (skills.Outcome, error)
}

// bind has a skill answer the task with read, and a bare form with execute.
func (j *job) bind(s skills.Skill, read func(context.Context) (answer, error), execute func(context.Context, json.RawMessage) (skills.Outcome, error)) skills.Skill {
	s.Reading.Read = func(ctx context.Context, models skills.Models) (skills.Proposal, error) {
		j.models = models
		a, err := read(ctx)
		j.finish = a.finish
		return a.Proposal, err
	}
	s.Execute = func(ctx context.Context, args json.RawMessage) (skills.Outcome, error) {
		if j.finish != nil {
			return j.finish(ctx)
		}
		return execute(ctx, args)
	}
	return s
}

// retrieve gets something from the web by way of the task's trace, so that a replay does not ask again.
func retrieve[T any](task skills.Task, what string, get func() (T, error)) (got T, err error) {
	if task.Retrieve == nil {
		return get()
	}
	kept, err := task.Retrieve(what, func() (json.RawMessage, error) {
		fresh, err := get()
		return jsonobj.Encode(fresh), err
	})
	if err == nil {
		err = json.Unmarshal(kept, &got)
	}
	return got, err
}

// notFound is the answer when the sources hold none.
func notFound(where string, notices []string) answer {
	a := answer{finish: func(context.Context) (skills.Outcome, error) {
		return skills.Outcome{Answer: "Not found " + where + ".", Evidence: skills.Evidence{Checks: []skills.Check{readCheck}}}, nil
	}}
	a.By, a.Notices = skills.Reader{Role: skills.Parser}, notices
	a.Gaps = []string{"no answer was found, but a page may give one in other words"}
	return a
}

var readCheck = skills.Check{Name: "retrieved", Passed: true, Detail: "the text is what the web returned"}

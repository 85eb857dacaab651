package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/search"
	"tandem/skills"
)

const (
	mostRounds = 3

	// A planner of fewer billion parameters than this writes no better queries for being asked again.
	smallPlanner = 4

	pagesPerRound = 6
	pagesPerSite  = 2
	partsPerPage  = 12
	callsPerRound = 6
	callsLater    = 3 // in a further round, so that three fit a task's budget
)

// A research is the search for one fact.
type research struct {
	*job
	question string

	queries []string // all that were sent
	hits    []string // the URLs that were taken up
	pages   []page
	fact    fact
	notices []string

	unnamed string // a name in the question that no page has
	opened  int    // how many pages were read
	outage  string // why the first that is out of reach did not arrive
}

func (r *research) rounds() int {
	switch {
	case r.Rounds > 0:
		return min(r.Rounds, mostRounds)
	case r.task.Fast || r.task.PlannerSize == nil || r.task.PlannerSize() < smallPlanner:
		return 1
	}
	return mostRounds
}

// run searches and reads until the fact is settled or the rounds are used up. A later round that
// fails leaves what an earlier one found.
func (r *research) run(ctx context.Context, queries []string) error {
	err := r.round(ctx, queries, callsPerRound)
	for round := 1; err == nil && round < r.rounds() && !r.fact.settled(r.task.Fast); round++ {
		if queries, err = r.writeQueries(ctx, r.question, r.queries); err == nil && len(queries) == 0 {
			break
		}
		if err == nil {
			err = r.round(ctx, queries, callsLater)
		}
		if err != nil && (r.fact.found() || isOverBudget(err)) && ctx.Err() == nil {
			r.notices = append(r.notices, "a further round of search stopped: "+err.Error())
			return nil
		}
	}
	return err
}

// round reads the new pages together with the earlier ones, since any may contradict another.
// A failed search fails the round unless the other queries led to an answer.
func (r *research) round(ctx context.Context, queries []string, calls int) error {
	var lists [][]search.Result
	var failed error
	for _, query := range queries {
		found, err := r.search(ctx, query)
		if failed = err; err != nil {
			break
		}
		r.queries, lists = append(r.queries, query), append(lists, found.Hits)
		if found.Partial != "" {
			r.notices = append(r.notices, found.Partial)
		}
	}
	if hits := r.pick(lists); len(hits) > 0 {
		if err := r.gather(ctx, hits); err != nil {
			return err
		}
		if err := r.read(ctx, calls); err != nil {
			return err
		}
	}
	if failed != nil && r.fact.found() && ctx.Err() == nil {
		r.notices = append(r.notices, "not every query was answered: "+failed.Error())
		return nil
	}
	return failed
}

// read spends no call on pages that are about something else.
func (r *research) read(ctx context.Context, calls int) error {
	if r.unnamed = missingName(r.question, r.pages); r.unnamed != "" {
		return nil
	}
	read, err := r.readFact(ctx, r.question, r.pages, calls)
	if err == nil && (read.found() || !r.fact.found()) {
		r.fact = read
	}
	return err
}

// pick takes the best new hits of each query in turn, and few of any one site.
func (r *research) pick(lists [][]search.Result) (picked []search.Result) {
	perSite := map[string]int{}
	for rank := 0; slices.ContainsFunc(lists, func(hits []search.Result) bool { return rank < len(hits) }); rank++ {
		for _, hits := range lists {
			if rank >= len(hits) || len(picked) == pagesPerRound {
				continue
			}
			hit := hits[rank]
			if owner := ownerOf(hit.URL); !slices.Contains(r.hits, hit.URL) && perSite[owner] < pagesPerSite {
				perSite[owner]++
				picked, r.hits = append(picked, hit), append(r.hits, hit.URL)
			}
		}
	}
	return picked
}

// gather adds the hits' pages. The provider's excerpt stands in for one that is not read.
func (r *research) gather(ctx context.Context, hits []search.Result) error {
	var urls []string
	for _, hit := range hits {
		if urls = append(urls, hit.URL); !r.Fetch.On {
			r.pages = append(r.pages, snippetOf(hit))
		}
	}
	if !r.Fetch.On {
		return nil
	}
	pages, err := r.open(ctx, urls, r.question+" "+strings.Join(r.queries, " "), partsPerPage)
	for i, p := range pages {
		if p.Down {
			r.outage = cmp.Or(r.outage, p.Failure)
		}
		if p.Failure == "" {
			r.opened++
		} else {
			r.notices, p = append(r.notices, p.Failure), snippetOf(hits[i])
		}
		r.pages, r.notices = append(r.pages, p), slices.Concat(r.notices, p.Notices, p.Unread)
	}
	return err
}

func (r *research) answer() answer {
	a := r.fact.answer()
	a.Notices = slices.Concat(r.notices, a.Notices)
	if found := passing().FindString(r.question); found != "" {
		a.Gaps = append(a.Gaps, "the answer depends on when it is asked ("+strings.Join(words(found), " ")+"), and pages may be out of date")
	}
	return a
}

// inVain is the error for a search that gave no answer. That is no "not found" if the pages were out of reach.
func (r *research) inVain() error {
	if r.opened == 0 && r.outage != "" {
		return skills.Errorf(skills.CodeFetchFailed, "the search has hits, but none of their pages could be read: %s", r.outage)
	}
	if r.unnamed != "" {
		r.notices = append(r.notices, fmt.Sprintf("no page that was read has the name %q; check its spelling", r.unnamed))
	}
	return &noAnswer{r.queries, r.notices}
}

// isOverBudget goes by the harness's code, which this package cannot import.
func isOverBudget(err error) bool {
	known, ok := errors.AsType[*skills.Error](err)
	return ok && known.Code == "over_budget"
}

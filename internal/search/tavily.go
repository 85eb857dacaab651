package search

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
)

// Tavily's own statuses. Neither clears by waiting.
const (
	statusPlanSpent  = 432
	statusLimitSpent = 433
)

var tavily = provider{name: "Tavily", url: "https://api.tavily.com", perMinute: 60, request: tavilyRequest, read: tavilyResults}

func tavilyRequest(ctx context.Context, base, query string) (*http.Request, error) {
	body, err := json.Marshal(map[string]any{"query": query, "max_results": maxResults, "search_depth": "basic"})
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(base, "/search")+"/search", bytes.NewReader(body))
	if err == nil {
		req.Header.Set("Content-Type", "application/json")
	}
	return req, err
}

// tavilyResults does not repeat an error's text, which may quote the key.
func tavilyResults(status int, body []byte) (Results, error) {
	switch status {
	case http.StatusOK:
	case http.StatusUnauthorized, http.StatusForbidden:
		return Results{}, errors.New("refuses the key; correct search.key")
	case statusPlanSpent:
		return Results{}, errors.New("says that the plan's credits are spent; change the plan, or wait for the next month")
	case statusLimitSpent:
		return Results{}, errors.New("says that the spending limit is reached; raise it in the Tavily account")
	default:
		return Results{}, unexpected(status)
	}
	var reply struct{ Results []jsonHit }
	if json.Unmarshal(body, &reply) != nil || reply.Results == nil {
		return Results{}, errNotResults
	}
	return Results{Hits: hitsOf(reply.Results)}, nil
}

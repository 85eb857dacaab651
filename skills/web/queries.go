package web

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/skills"
)

const (
	queriesPerRound = 3
	longestQuery    = 200 // characters

	queryInstructions = "Write web search queries for the question: keywords only. Keep names and numbers, drop riddle wording. " +
		"Try English and the language of the likely source. Small talk needs none."
)

var queryExamples = []struct {
	task    string
	queries []string
}{
	{"wie heisst der höchste berg von slowenien", []string{"höchster Berg Slowenien", "highest mountain Slovenia"}},
	{"Nice weather, isn't it?", []string{}},
	{"Born for a fair in 1889, I wear 60 tonnes of paint. Name me.", []string{"built for 1889 fair", "60 tonnes of paint monument"}},
	{"Who founded the Nokia paper mill?", []string{"Nokia paper mill founder", "Nokian paperitehdas perustaja"}},
}

// writeQueries has the planner write queries other than those tried. It is shown the question and
// its own earlier queries and nothing else, so no page or note has a say in what leaves the machine.
func (j *job) writeQueries(ctx context.Context, question string, tried []string) ([]string, error) {
	q := skills.Question{Instructions: queryInstructions, Text: question}
	for _, e := range queryExamples {
		q.Examples = append(q.Examples, skills.Example{Task: e.task, Args: jsonobj.Encode(map[string][]string{"queries": e.queries})})
	}
	if len(tried) > 0 {
		q.Text += "\nThese did not settle it, so write others: " + strings.Join(tried, "; ")
	}
	queries, _, err := j.askForList(ctx, q, "queries", queriesPerRound)
	return slices.DeleteFunc(queries, func(query string) bool { return hasQuery(tried, query) }), err
}

// askForList returns the different, short texts that the planner puts in the form's one field.
func (j *job) askForList(ctx context.Context, q skills.Question, field string, most int) (list []string, by skills.Reader, err error) {
	const tokensEach = 40
	items := jsonobj.Encode(map[string]any{"type": "array", "items": map[string]string{"type": "string"}, "maxItems": most})
	q.Schema, q.MaxTokens = jsonobj.Schema(jsonobj.Object{{Key: field, Value: items}}), most*tokensEach
	got, err := j.models.Fill(ctx, skills.Planner, q)
	if err != nil {
		return nil, by, err
	}
	var form map[string][]string
	if err := json.Unmarshal(got.Value, &form); err != nil {
		return nil, by, err
	}
	for _, text := range form[field] {
		if text = tidy(text); isQuery(text) && !hasQuery(list, text) {
			list = append(list, text)
		}
	}
	return list, got.By, nil
}

func isQuery(text string) bool { return len(words(text)) > 0 && len([]rune(text)) <= longestQuery }

func hasQuery(queries []string, query string) bool {
	return slices.ContainsFunc(queries, func(other string) bool { return slices.Equal(words(other), words(query)) })
}

// withQuestion fills a free place with the question as it stands, in case the planner lost a name.
func withQuestion(queries []string, question string) []string {
	if len(queries) == 0 || len(queries) < queriesPerRound && isQuery(question) && !hasQuery(queries, question) {
		return append(queries, question)
	}
	return queries
}

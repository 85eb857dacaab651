package notes

import (
	"strings"

	"tandem/internal/index"
)

const excerptLength = 200 // characters

// A Hit is a passage that bears on the query.
type Hit struct {
	Name    string  `json:"path"`   // from its folder; among several folders, with that folder's name
	Folder  string  `json:"folder"` // as configured
	Heading string  `json:"heading"`
	Place   string  `json:"place"` // where it begins, such as "line 12" or "page 3"
	Text    string  `json:"text"`
	Score   float64 `json:"score"`

	Version  int64   `json:"-"` // of the file
	Start    int     `json:"-"` // of Text in that version's
	Title    string  `json:"-"` // the file's name, and its aliases and tags
	Coverage float64 `json:"-"` // the share of the query's words that it has
	Cosine   float64 `json:"-"` // zero if it is not known

	chunk int64
}

// Where says where in its file the passage stands.
func (h Hit) Where() string { return where(h.Heading, h.Place) }

func where(heading, place string) string {
	if heading == "" {
		return place
	}
	return heading + ", " + place
}

// Excerpt returns the few lines of the passage that have most of the query's words.
func (h Hit) Excerpt(query string) string {
	var parts []index.Candidate
	for _, part := range index.Split(h.Text, excerptLength) {
		parts = append(parts, index.Candidate{Text: strings.TrimSpace(part)})
	}
	weights := map[string]float64{}
	for _, term := range index.Terms(query) {
		weights[term] = 1
	}
	if matches := index.Rerank(query, weights, parts); len(matches) > 0 {
		return parts[matches[0].Position].Text
	}
	if len(parts) == 0 {
		return ""
	}
	return parts[0].Text
}

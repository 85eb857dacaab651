// Package passage finds the short answer to a question in passages of text, for the skills that
// answer from documents, notes and the web.
//
// Code shortlists sentences, models copy a span out of them, and code weighs whether the sentence
// really answers. Text reaches a prompt only as marked data. Its functions may be called concurrently.
package passage

import (
	"tandem/skills"
)

// A Passage is a stretch of text of any length, and where it came from.
type Passage struct {
	Name    string // of the document, note or page
	Place   string // for people, such as "page 3"; may be empty
	Heading string // the title or heading that it stands under; may be empty
	Text    string
}

// A Question is what to look for.
type Question struct {
	Text string
	Fast bool // take no second readings

	// Thorough has a short text read even if none of it looks like the question, as befits one
	// that the user chose.
	Thorough bool

	// Sources is how many differently named passages should answer, if that many can. Default: 1.
	Sources int

	// Calls bounds the model calls. Default: 8.
	Calls int
}

// A Finding is one passage's answer, with the evidence that it answers the question.
type Finding struct {
	skills.Evidence
	Answer  string        // short, and part of the quote
	Source  skills.Source // its Quote is a sentence, exactly as the passage has it
	Passage int           // the position among the passages given
	Offset  int           // of the quote in that passage's Text

	By     skills.Reader
	Claims []skills.Claim
}

// Findings are what came of reading.
type Findings struct {
	// All has at most one finding a passage, best first. It is empty if no answer was found.
	// Where passages disagree, each finding has a gap that says so.
	All     []Finding
	Notices []string
}

// Best returns the best finding, if there is one.
func (f Findings) Best() (Finding, bool) {
	if len(f.All) == 0 {
		return Finding{}, false
	}
	return f.All[0], true
}

// Proposal returns the reading that led to the best finding, or to none. The skill adds its Args.
func (f Findings) Proposal() skills.Proposal {
	best, found := f.Best()
	if !found {
		best.By = skills.Reader{Role: skills.Parser}
		best.Gaps = []string{"no answer was found, but the text may give one in other words"}
	}
	return skills.Proposal{Evidence: best.Evidence, By: best.By, Claims: best.Claims, Notices: f.Notices}
}

// Package suite reads files of tasks with known answers, and says whether a result is right.
//
// It calls no model. A case keeps its expectation apart from its task, so that what is run cannot
// hold the answer.
package suite

import (
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tandem/harness"
)

// A Suite is a named list of cases, in the order of its file.
type Suite struct {
	Name    string
	Cases   []Case
	Notices []string // of keys that were ignored
}

// A Case is a task and what must come of it. The task's ID is unique in its suite.
type Case struct {
	Task  harness.Task
	Place string // its file and line, for messages

	expect expectation
}

//go:embed starter/*.jsonl
var starterFiles embed.FS

// Starter returns the suites that come with tandem. They are model-written and model-labelled.
func Starter() ([]Suite, error) {
	var all []Suite
	for _, name := range []string{"compute", "lookup", "riddle", "multilingual"} {
		path := "starter/" + name + ".jsonl"
		data, err := starterFiles.ReadFile(path)
		if err != nil {
			return nil, err
		}
		s, err := Parse(path, data)
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}

// A Range is a stretch of a suite. The zero value is all of it.
type Range struct {
	half        int // 1 or 2
	first, last int // from 1; zero is open
}

// ParseRange reads all, first-half, second-half, FROM-TO or FROM-.
func ParseRange(text string) (Range, error) {
	if half := slices.Index([]string{"all", "first-half", "second-half"}, text); half >= 0 {
		return Range{half: half}, nil
	}
	from, to, dashed := strings.Cut(text, "-")
	first, badFirst := strconv.Atoi(from)
	last, badLast := strconv.Atoi(to)
	if !dashed || badFirst != nil || first < 1 || to != "" && (badLast != nil || last < first) {
		return Range{}, fmt.Errorf("%q is not a range; write first-half, second-half, 11-20 or 11-", text)
	}
	return Range{first: first, last: last}, nil
}

// Take returns the items in the range, and no more than limit of them if that is positive.
// Of an odd number, the second half has the one left over.
func Take[T any](items []T, r Range, limit int) []T {
	switch r.half {
	case 1:
		items = items[:len(items)/2]
	case 2:
		items = items[len(items)/2:]
	}
	if r.last > 0 {
		items = items[:min(r.last, len(items))]
	}
	items = items[min(max(r.first-1, 0), len(items)):]
	if limit > 0 {
		items = items[:min(limit, len(items))]
	}
	return items
}

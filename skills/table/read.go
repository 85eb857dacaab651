package table

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/document/grid"
	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/table/internal/query"
	"tandem/skills/table/internal/wording"
)

const (
	maxCandidates = 4
	maxCompared   = 100 // columns, for the embedder
)

// A candidate is a query that the question may mean, and its result.
type candidate struct {
	query.Query
	query.Result
}

var byCode = skills.Reader{Role: skills.Parser}

func (j *job) read(ctx context.Context, models skills.Models) (skills.Proposal, error) {
	if len(j.task.Input) > wording.MaxQuestion || !j.task.Chosen && !wording.CouldBeQuery(j.task.Input) {
		return skills.Proposal{}, errNoQuery
	}
	sources, err := j.sources()
	if err != nil {
		return skills.Proposal{}, err
	}
	s, reading, rival := j.readEach(sources)
	if s.Len() == 0 {
		return skills.Proposal{}, skills.Errorf(skills.CodeUndefined, "%s has a header and no rows; export it again", s.name)
	}
	if reading.Guessed && len(s.Columns) <= maxCompared {
		q := j.question(s)
		if q.Likeness, err = j.likeness(ctx, models, s); err != nil {
			return skills.Proposal{}, err
		}
		reading = wording.Read(q)
	}
	if len(sources) > 1 {
		reading.Notices = append(reading.Notices, fmt.Sprintf("the answer is from %q, one of %d tables", s.name, len(sources)))
	}
	for _, name := range j.prose {
		reading.Doubts = append(reading.Doubts, name+" has text outside any table, which was not read")
	}
	if rival != "" {
		reading.Doubts = append(reading.Doubts, fmt.Sprintf("only %q was read, though %q fits the question too; name the one you mean", s.name, rival))
	}
	if len(reading.Queries) == 0 {
		return skills.Proposal{}, errNoQuery
	}
	candidates, err := runAll(s.Table, reading.Queries)
	if err != nil && len(reading.Doubts) > 0 && !j.task.Chosen && reading.Unread > 0 {
		return skills.Proposal{}, fmt.Errorf("%w: %s, and %w", skills.ErrNotForSkill, reading.Doubts[0], err)
	}
	if err != nil {
		return skills.Proposal{}, err
	}
	p := skills.Proposal{By: byCode, Notices: reading.Notices, Evidence: skills.Evidence{Gaps: reading.Doubts}}
	chosen := candidates[0]
	rivals := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return jsonobj.Equal(c.Value, chosen.Value) })
	switch {
	case len(rivals) > 0:
		chosen, p.By = j.settle(ctx, models, append([]candidate{chosen}, rivals...))
		other := candidates[slices.IndexFunc(candidates, func(c candidate) bool { return !jsonobj.Equal(c.Value, chosen.Value) })]
		p.Gaps = append(p.Gaps, fmt.Sprintf("the question may also mean %s, which is %.80s", other.Query, other.Text))
	case len(candidates) < len(reading.Queries):
		p.Gaps = append(p.Gaps, "the question has other readings, which were not worked out")
	default:
		j.confirm(ctx, models, s, candidates, &p)
	}
	if len(p.Gaps) > 0 {
		p.Notices = append(p.Notices, "the question was read as: "+chosen.String())
	}
	f := form{Query: chosen.Query}
	if len(sources) > 1 {
		f.Table = s.name
	}
	p.Args = jsonobj.Encode(f)
	return p, nil
}

var errNoQuery = fmt.Errorf("%w: it is not a short question (up to %d bytes) for a cell, a count or a figure of the table",
	skills.ErrNotForSkill, wording.MaxQuestion)

func (j *job) question(s source) wording.Question {
	return wording.Question{Text: j.task.Input, Table: s.Table, Name: s.name, Now: j.task.Now, Locale: j.task.Locale}
}

// readEach picks the table that accounts for most of the question, and names any other that it may be about.
func (j *job) readEach(sources []source) (chosen source, reading wording.Reading, rival string) {
	readings := make([]wording.Reading, len(sources))
	best := 0
	worse := func(a, b wording.Reading) int {
		return cmp.Or(cmp.Compare(a.Unread, b.Unread), cmp.Compare(len(a.Doubts), len(b.Doubts)))
	}
	for i, s := range sources {
		if readings[i] = wording.Read(j.question(s)); worse(readings[best], readings[i]) > 0 {
			best = i
		}
	}
	chosen, reading = sources[best], readings[best]
	for i, other := range sources {
		named := reading.NamesTable && !strings.Contains(grid.Fold(other.name), grid.Fold(strings.Split(chosen.name, ".")[0]))
		if i != best && len(reading.Queries) > 0 && (readings[i].Unread <= reading.Unread || !named && hasColumns(other, reading.Queries[0])) {
			return chosen, reading, other.name
		}
	}
	return chosen, reading, ""
}

func hasColumns(s source, q query.Query) bool {
	return !slices.ContainsFunc(q.Columns(), func(name string) bool {
		return !slices.ContainsFunc(s.Columns, func(c *grid.Column) bool { return grid.Fold(c.Name) == grid.Fold(name) })
	})
}

// likeness says how like the question each column's name is. It is nil without an embedder.
func (j *job) likeness(ctx context.Context, models skills.Models, s source) ([]float64, error) {
	names := make([]string, len(s.Columns))
	for i, c := range s.Columns {
		names[i] = fmt.Sprintf("%.80s", c.Name)
	}
	scores, err := models.Compare(ctx, []string{j.task.Input}, names)
	if scores == nil {
		return nil, err
	}
	return scores[0], nil
}

// runAll returns the first few queries that have a result, or else the error of the likeliest.
func runAll(t *grid.Table, queries []query.Query) (candidates []candidate, err error) {
	for _, q := range queries[:min(len(queries), maxCandidates)] {
		result, failure := query.Run(t, q)
		if failure != nil {
			err = cmp.Or(err, failure)
			continue
		}
		candidates = append(candidates, candidate{q, result})
	}
	if len(candidates) == 0 {
		return nil, err
	}
	return candidates, nil
}

package table

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"tandem/internal/document/grid"
	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/table/internal/query"
)

// ask has a model say the question as one of the queries. They are in the schema and not in the
// prompt: the prompt is then the same for every table, and small models choose better that way.
func (j *job) ask(ctx context.Context, models skills.Models, role skills.Role, queries []query.Query) (int, skills.Reader, error) {
	said := make([]string, len(queries))
	for i, q := range queries {
		said[i] = q.String()
	}
	// The order must not give away which is code's reading.
	options := slices.Clone(said)
	slices.SortFunc(options, func(a, b string) int {
		x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
		return slices.Compare(x[:], y[:])
	})
	answer, err := models.Fill(ctx, role, skills.Question{
		Instructions: "Say the question as a query.",
		Examples: []skills.Example{
			shot("What do the red cars weigh in all?", "total Weight where Colour is red"),
			shot("How many cars are not blue?", "number of rows where Colour is not blue"),
			shot("Which dealer has the most cars?", "Dealer with the highest number of rows"),
			shot("How many different makes cost less than 900?", "number of different Make where Price is under 900"),
			shot("What is the colour of car 12?", "Colour where Car is 12"),
			shot("Which is the slowest car?", "Car with the lowest Speed"),
		},
		Text:   j.task.Input,
		Schema: jsonobj.Schema(jsonobj.Object{{Key: "query", Value: jsonobj.Enum(slices.Compact(options)...)}}),
	})
	if err != nil {
		return 0, skills.Reader{}, err
	}
	var choice struct{ Query string }
	if err := json.Unmarshal(answer.Value, &choice); err != nil {
		return 0, skills.Reader{}, err
	}
	return slices.Index(said, choice.Query), answer.By, nil
}

func shot(question, said string) skills.Example {
	return skills.Example{Task: question, Args: jsonobj.Object{{Key: "query", Value: jsonobj.Encode(said)}}.JSON()}
}

// settle has the strongest model choose among readings whose answers differ. Without its choice,
// code's likeliest stands.
func (j *job) settle(ctx context.Context, models skills.Models, candidates []candidate) (candidate, skills.Reader) {
	readers := models.Readers()
	role := readers[len(readers)-1]
	// To tell apart readings that code cannot is as hard as to write one.
	if j.task.Fast || !models.HasVote(ctx, role, skills.Writing) {
		return candidates[0], byCode
	}
	at, by, err := j.ask(ctx, models, role, queriesOf(candidates))
	if err != nil {
		return candidates[0], byCode
	}
	return candidates[at], by
}

func queriesOf(candidates []candidate) (queries []query.Query) {
	for _, c := range candidates {
		queries = append(queries, c.Query)
	}
	return queries
}

// confirm gets a second reading of a question that code has read in full. The candidates have one
// answer, and a model must pick one of them from among near misses. The stronger model has the last word.
func (j *job) confirm(ctx context.Context, models skills.Models, s source, candidates []candidate, p *skills.Proposal) {
	if len(p.Gaps) > 0 || len(s.Doubts) > 0 || len(candidates[0].Doubts) > 0 {
		return // no reading could change the verdict
	}
	for _, rival := range candidates[1:] {
		p.Gaps = append(p.Gaps, rival.Doubts...) // it may agree only by a tie
	}
	p.Checks = []skills.Check{{Name: "grounded", Passed: true, Detail: "the query accounts for every word of the question"}}
	p.Claims = []skills.Claim{{What: "the query", Kind: skills.Choosing, Readers: []skills.Reader{byCode}}}
	if j.task.Fast || len(p.Gaps) > 0 {
		return
	}
	options := append(queriesOf(candidates), nearMisses(s.Table, candidates[0].Query)...)
	dissent := "no model has passed its exam in choosing, so only code read the question"
	for _, role := range models.Readers() {
		if !models.HasVote(ctx, role, skills.Choosing) {
			continue
		}
		at, by, err := j.ask(ctx, models, role, options)
		switch {
		case err != nil:
			dissent = fmt.Sprintf("the second reading failed: %v", err)
		case at >= len(candidates):
			dissent = fmt.Sprintf("%s read the question as: %s", by.Model, options[at])
		default:
			p.By, p.Claims[0].Readers = by, []skills.Reader{byCode, by}
			return
		}
	}
	p.Claims, p.Gaps = nil, append(p.Gaps, dissent)
}

// nearMisses returns queries that differ from q in one way: the operation, a column or a filter.
func nearMisses(t *grid.Table, q query.Query) (misses []query.Query) {
	vary := func(change func(*query.Query)) {
		miss := q
		miss.Where = slices.Clone(q.Where)
		if change(&miss); miss.String() != q.String() {
			misses = append(misses, miss)
		}
	}
	for _, op := range confusedWith[q.Op] {
		vary(func(m *query.Query) {
			if m.Op = op; op == query.Count {
				m.Column, m.Measure, m.Versus = "", "", nil
			}
		})
	}
	for _, c := range t.Columns {
		if slices.Contains(q.Columns(), c.Name) || c.Kind != grid.Numbers {
			continue
		}
		vary(func(m *query.Query) {
			switch {
			case q.By != "" || q.Op == query.Most || q.Op == query.Least:
				m.By, m.Measure = c.Name, ""
			case q.Op == query.Count:
				m.Op, m.Column = query.Sum, c.Name
			case q.Column != "":
				m.Column = c.Name
			}
		})
		break
	}
	for i := range q.Where {
		vary(func(m *query.Query) { m.Where[i].Test = m.Where[i].Test.Opposite() })
	}
	if q.Op == query.Count { // a table may offer nothing else
		vary(func(m *query.Query) { m.Op, m.Column = query.First, t.Columns[0].Name })
	}
	return misses
}

var confusedWith = map[query.Op][]query.Op{
	query.Lookup: {query.Count}, query.List: {query.Count}, query.Distinct: {query.Count, query.List},
	query.Sum: {query.Mean, query.Max}, query.Mean: {query.Sum, query.Median}, query.Median: {query.Mean, query.Sum},
	query.Min: {query.Max, query.Mean}, query.Max: {query.Min, query.Sum},
	query.Most: {query.Least}, query.Least: {query.Most}, query.First: {query.Last}, query.Last: {query.First},
	query.Difference: {query.Count}, query.Distance: {query.Count}, query.Share: {query.Count},
}

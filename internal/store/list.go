package store

import (
	"context"
	"fmt"
	"strings"

	"tandem/harness"
)

// A Filter selects tasks. Empty fields match all, and the others are Storable.
type Filter struct {
	Status, Verdict, Job, Skill, Label string

	Text   string // a task's id, or words that must all occur in its label, input or answer
	Before int64  // a Seq
	Limit  int
}

// List returns tasks, newest first.
func (s *Store) List(ctx context.Context, f Filter) (tasks []Task, err error) {
	err = s.read(ctx, func(q *queries) error {
		// The inner query sorts numbers, where the outer one would sort whole rows.
		inner, values := s.selection(q, f)
		tasks = q.tasks(`WHERE seq IN (`+inner+` ORDER BY 1 DESC LIMIT $1) ORDER BY seq DESC`, values...)
		return nil
	})
	return tasks, err
}

// selection returns a query for the numbers of the tasks that match. Its first value is the limit.
func (s *Store) selection(q *queries, f Filter) (query string, values args) {
	values = args{f.Limit, f.Before}
	and := func(condition, value string) {
		if value != "" {
			values = append(values, value)
			query += " AND " + strings.Replace(condition, "?", fmt.Sprint("$", len(values)), 1)
		}
	}
	const labelled = `label <> '' AND label = ?`
	if f.Text+f.Verdict+f.Skill+f.Job == "" && (f.Label == "" || f.Status == "") {
		query = `SELECT seq FROM tandem_tasks WHERE seq < $2` // one index has the answer
		and(`status = ?`, f.Status)
		and(labelled, f.Label)
		return query, values
	}
	query = `SELECT task FROM tandem_search WHERE task < $2`
	if harness.Status(f.Status).Ended() {
		and(`status = ?`, f.Status)
	} else {
		and(`task IN (SELECT seq FROM tandem_tasks WHERE status = ?)`, f.Status)
	}
	and(`verdict = ?`, f.Verdict)
	and(`skill = ?`, f.Skill)
	and(`job = ?`, f.Job)
	and(`task IN (SELECT seq FROM tandem_tasks WHERE `+labelled+`)`, f.Label)
	if id := strings.TrimSpace(f.Text); id != "" && q.row(`SELECT 1 FROM tandem_tasks WHERE id = $1`, args{id}, new(int)) {
		and(`task = (SELECT seq FROM tandem_tasks WHERE id = ?)`, id)
		return query, values
	}
	contains := `instr(words, ?) > 0`
	if s.shared {
		contains = `strpos(words, ?) > 0`
	}
	for _, word := range strings.Fields(searchable(f.Text, len(f.Text))) {
		and(contains, word)
	}
	return query, values
}

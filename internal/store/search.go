package store

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"tandem/harness"
)

// How many characters a search sees. It reads them all, for every task, when nothing matches.
const (
	searchedInput  = 1000
	searchedAnswer = 200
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

// searchable returns the first characters of a text with no case and no accents. What it returns is stored.
func searchable(text string, characters int) string {
	for i := range text {
		if characters--; characters < 0 {
			text = text[:i]
			break
		}
	}
	return cases.Fold().String(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) || unicode.IsControl(r):
			return ' '
		case unicode.In(r, unicode.Mn, unicode.Cf):
			return -1
		}
		return r
	}, norm.NFKD.String(text)))
}

func (q *queries) addToSearch(t *Task, input string) {
	q.exec(`INSERT INTO tandem_search (task, status, verdict, skill, took, job, words) VALUES ($1, '', '', '', 0, $2, $3)`,
		t.Seq, t.Job, searchable(t.Label, len(t.Label))+" "+searchable(input, searchedInput))
}

// updateSearch takes in the result with which a task has ended, or begun to wait.
func (q *queries) updateSearch(t *Task, answer string) {
	status, words := "", ""
	if t.Status.Ended() {
		status, words = string(t.Status), " "+searchable(answer, searchedAnswer)
	}
	q.exec(`UPDATE tandem_search SET status = $1, verdict = $2, skill = $3, took = $4, words = words || $5 WHERE task = $6`,
		status, t.verdict, t.skill, max(t.Ended-t.Started, 0), words, t.Seq)
}

// searchFormat is the format that brought tandem_search.
const searchFormat = 3

// fillSearch adds the tasks of an older format. It names only columns that searchFormat has.
func (q *queries) fillSearch() {
	type old struct {
		Task
		input, answer string
	}
	var t Task
	var body []byte
	into := []any{&t.Seq, &t.Label, &t.Job, &t.Status, &t.skill, &t.verdict, &t.Started, &t.Ended, &t.result, &body}
	for more := true; more && q.err == nil; {
		var page []old
		q.each(`SELECT seq, label, job, status, skill, verdict, started, ended, result, body FROM tandem_tasks JOIN tandem_inputs ON task = seq
			WHERE seq > $1 ORDER BY seq LIMIT $2`, args{t.Seq, sweepSize}, into, func() {
			var texts struct{ Input, Answer string }
			_, _ = json.Unmarshal(body, &texts), json.Unmarshal(t.result, &texts) // a damaged task is still listed
			page = append(page, old{t, texts.Input, texts.Answer})
		})
		for _, one := range page {
			q.addToSearch(&one.Task, one.input)
			q.updateSearch(&one.Task, one.answer)
		}
		more = len(page) == sweepSize
	}
}

// A SkillRecord sums up the stored tasks that a skill took, and that have ended.
type SkillRecord struct {
	Tasks       int     `json:"tasks"`
	Verified    int     `json:"verified"`
	Unverified  int     `json:"unverified"`
	Rejected    int     `json:"rejected"`
	Failed      int     `json:"failed"`
	Cancelled   int     `json:"cancelled"`
	MeanSeconds float64 `json:"mean_seconds" doc:"Of the tasks that are done, without their time in the queue."`
}

// SkillRecords returns the record of each skill that has one.
func (s *Store) SkillRecords(ctx context.Context) (records map[string]SkillRecord, err error) {
	records = map[string]SkillRecord{}
	err = s.read(ctx, func(q *queries) error {
		var skill string
		var r SkillRecord
		q.each(`SELECT skill, count(*), count(*) FILTER (WHERE verdict = 'verified'), count(*) FILTER (WHERE verdict = 'unverified'),
			count(*) FILTER (WHERE verdict = 'rejected'), count(*) FILTER (WHERE status = 'failed'), count(*) FILTER (WHERE status = 'cancelled'),
			coalesce(avg(took) FILTER (WHERE status = 'done'), 0) / 1000 FROM tandem_search WHERE status <> '' AND skill <> '' GROUP BY skill`,
			nil, []any{&skill, &r.Tasks, &r.Verified, &r.Unverified, &r.Rejected, &r.Failed, &r.Cancelled, &r.MeanSeconds}, func() { records[skill] = r })
		return nil
	})
	return records, err
}

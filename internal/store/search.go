package store

import (
	"encoding/json"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// How many characters a search sees. It reads them all, for every task, when nothing matches.
const (
	searchedInput  = 1000
	searchedAnswer = 200
)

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

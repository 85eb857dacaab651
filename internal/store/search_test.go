package store

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/store/pgtest"
)

// add stores a task, and with a status its result.
func (tx *tx) add(id, job, input string, r harness.Result) {
	t := tx.insert(Submission{ID: id, Label: "label-" + id, Job: job, Said: input, Body: must(Encode(harness.Task{Input: input}))})
	if r.Status != "" {
		t.Started = tx.now - 1500
		tx.stop(&t, r)
	}
}

func done(skill string, v harness.Verdict, answer string) harness.Result {
	return harness.Result{Status: harness.Done, Verdict: v, Route: harness.Route{Skill: skill}, Answer: answer}
}

func fillForSearch(t *testing.T, s *Store) {
	check(s.write(t.Context(), func(tx *tx) error {
		tx.add("t1", "a", "Crème BRÛLÉE for 12,\nat the Straße", done("units", harness.Verified, "400 grams\x00"))
		tx.add("t2", "a", "100% of a_b 東京都", done("units", harness.Unverified, ""))
		tx.add("t3", "b", "creme fraiche", harness.Result{Status: harness.Failed, Route: harness.Route{Skill: "dates"}})
		tx.add("t4", "b", "creme "+strings.Repeat("é", searchedInput)+" beyond", harness.Result{})
		tx.add("t5", "", "ask about t1", harness.Result{Status: harness.Waiting, Route: harness.Route{Skill: "ticket"}})
		return nil
	}))
}

func verifySearch(t *testing.T, s *Store) {
	for f, want := range map[Filter]string{
		{Text: "creme"}:                         "t4 t3 t1",
		{Text: " brulee  CRÈME "}:               "t1",
		{Text: "strasse"}:                       "t1",
		{Text: "grams"}:                         "t1",
		{Text: "%"}:                             "t2",
		{Text: "_"}:                             "t2",
		{Text: "京都"}:                            "t2",
		{Text: "' OR 1=1 --"}:                   "",
		{Text: "beyond"}:                        "",
		{Text: "t1"}:                            "t1",
		{Text: "t1", Job: "b"}:                  "",
		{Text: "LABEL-T3"}:                      "t3",
		{Text: "creme", Before: 4}:              "t3 t1",
		{Text: "creme", Status: "queued"}:       "t4",
		{Text: "creme", Label: "label-t3"}:      "t3",
		{Job: "b", Status: "failed"}:            "t3",
		{Job: "a"}:                              "t2 t1",
		{Skill: "units", Verdict: "unverified"}: "t2",
		{Skill: "ticket", Status: "waiting"}:    "t5",
		{Skill: "dates", Verdict: "verified"}:   "",
	} {
		if f.Limit = 10; f.Before == 0 {
			f.Before = math.MaxInt64
		}
		var got []string
		for _, task := range must(s.List(t.Context(), f)) {
			got = append(got, task.ID)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%+v gives %v, want %s", f, got, want)
		}
	}
	records := must(s.SkillRecords(t.Context()))
	if len(records) != 2 || records["units"] != (SkillRecord{Tasks: 2, Verified: 1, Unverified: 1, MeanSeconds: 1.5}) || records["dates"].Failed != 1 {
		t.Errorf("the records are %+v", records)
	}
}

// searches holds a store to the same answers for new tasks, and for those of an older format.
func searches(t *testing.T, c Config) {
	with(t, c, func(s *Store) {
		fillForSearch(t, s)
		verifySearch(t, s)
		must(s.writer.Exec(`DROP TABLE tandem_search; DROP TABLE tandem_rows; DROP TABLE tandem_batches; UPDATE tandem_format SET version = 2`))
	})
	with(t, c, func(s *Store) { verifySearch(t, s) })
}

func TestSearch(t *testing.T) {
	t.Parallel()
	searches(t, Config{Dir: t.TempDir()})
}

func TestMigrationFindsEveryPage(t *testing.T) {
	t.Parallel()
	with(t, Config{Dir: t.TempDir()}, func(s *Store) {
		check(s.write(t.Context(), func(tx *tx) error {
			for i := range sweepSize + 1 {
				tx.add(fmt.Sprint(i), "", "", done("units", harness.Verified, ""))
			}
			tx.exec(`DELETE FROM tandem_search`)
			tx.fillSearch()
			return nil
		}))
		if got := must(s.SkillRecords(t.Context()))["units"].Tasks; got != sweepSize+1 {
			t.Errorf("%d tasks are found", got)
		}
	})
}

// BenchmarkSearch reads one page from 100,000 tasks. Rare and absent matches cost the most.
func BenchmarkSearch(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { benchmarkSearch(b, Config{Dir: b.TempDir()}) })
	b.Run("postgres", func(b *testing.B) {
		benchmarkSearch(b, Config{Dir: b.TempDir(), Database: pgtest.Start(b).NewDatabase()})
	})
}

func benchmarkSearch(b *testing.B, c Config) {
	s := must(Open(b.Context(), c))
	defer s.Close()
	check(s.write(b.Context(), func(tx *tx) error {
		for i := range 100 {
			r := done([]string{"calculator", "extract", "units"}[i%3], harness.Verified, fmt.Sprint("The total is ", i*1234))
			r.Reason = strings.Repeat("a result is about this long ", 25)
			tx.add(fmt.Sprint(i), "bulk", fmt.Sprintf("Order %d came to the warehouse on a Tuesday; what is its total with tax and shipping?", i), r)
		}
		tx.exec(`UPDATE tandem_search SET words = words || ' zebra', verdict = 'rejected' WHERE task = 1`)
		return nil
	}))
	const copies = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 999) `
	columns := fixedColumns + ", " + changingColumns
	must(s.writer.Exec(copies + `INSERT INTO tandem_tasks (` + columns + `) SELECT i || '-' || ` + columns + ` FROM n, tandem_tasks`))
	must(s.writer.Exec(`INSERT INTO tandem_search SELECT seq, t.status, t.verdict, t.skill, 0, t.job, words
		FROM tandem_tasks t JOIN tandem_search ON task = 2 + seq % 99 WHERE seq > 100`))
	if s.shared {
		must(s.writer.Exec(`ANALYZE`))
	}
	for name, f := range map[string]Filter{
		"newest": {}, "common word": {Text: "warehouse"}, "rare word": {Text: "zebra"}, "absent word": {Text: "order tuesday yak"},
		"rare verdict": {Verdict: "rejected"}, "absent skill": {Skill: "none"}, "large job": {Job: "bulk"}, "waiting": {Status: "waiting"},
		"all filters": {Text: "total", Job: "bulk", Status: "done", Skill: "units", Verdict: "unverified"},
	} {
		f.Before, f.Limit = math.MaxInt64, 51
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(s.List(b.Context(), f))
			}
		})
	}
	b.Run("skill records", func(b *testing.B) {
		for b.Loop() {
			must(s.SkillRecords(b.Context()))
		}
	})
}

package store

import "context"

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

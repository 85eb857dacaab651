package cli

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"tandem/internal/app"
	"tandem/internal/batch"
)

const (
	// Until firstWave rows have ended, the time has gone mostly to rows that are still under way,
	// and an estimate would be far too long.
	firstWave = app.MinConcurrency
	// longSilence is when a bar that has not moved begins to look stuck.
	longSilence = 20 * time.Second
)

// batchProgress shows how far a batch has come: as a bar on a terminal, and else as a line now and then.
type batchProgress struct {
	began  time.Time
	latest atomic.Pointer[batch.Summary]
	stop   func()
}

func watchBatch(c *console) *batchProgress {
	p := &batchProgress{began: time.Now()}
	p.update(batch.Summary{})
	line := func() string { return progressLine(*p.latest.Load(), time.Since(p.began)) }
	if c.terminal {
		c.show(line)
		p.stop = func() { c.show(nil) }
	} else {
		p.stop = every(30*time.Second, func(context.Context) { c.remark(line()) })
	}
	return p
}

func (p *batchProgress) update(s batch.Summary) { p.latest.Store(&s) }

func progressLine(s batch.Summary, elapsed time.Duration) string {
	const width = 24
	rows, total := s.Rows(), max(s.Total, s.Rows())
	line := count(rows, "row")
	if s.Total > 0 {
		filled := width * rows / total
		line = fmt.Sprintf("[%s%s] %d/%d", strings.Repeat("#", filled), strings.Repeat("-", width-filled), rows, total)
	}
	if s.Failed > 0 {
		line += fmt.Sprintf(", %d failed", s.Failed)
	}
	line += ", " + elapsed.Round(time.Second).String()
	switch ran := rows - s.Kept; { // kept rows took no time, so they say nothing of the pace
	case ran == 0 && elapsed >= longSilence:
		line += ", the first rows run side by side and end together"
	case ran >= firstWave && total > rows:
		left := time.Duration(float64(elapsed) / float64(ran) * float64(total-rows))
		line += fmt.Sprintf(", about %v left", left.Round(time.Second))
	}
	return line
}

func (p *batchProgress) closing(s batch.Summary) string {
	line := fmt.Sprintf("%s in %v: %d verified, %d unverified, %d rejected, %d failed",
		count(s.Rows(), "row"), time.Since(p.began).Round(10*time.Millisecond), s.Verified, s.Unverified, s.Rejected, s.Failed)
	if s.Cancelled > 0 {
		line += fmt.Sprintf(", %d cancelled", s.Cancelled)
	}
	if s.Kept > 0 {
		line += fmt.Sprintf(" (%d kept from the earlier run)", s.Kept)
	}
	return line
}

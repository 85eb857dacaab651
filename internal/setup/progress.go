package setup

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
)

const (
	smallestMetered = 4 * mb          // a smaller file is there before a bar could be read
	lineInterval    = 5 * time.Second // between lines of progress in a log
)

func (p Progress) say(format string, args ...any) {
	if p.Out != nil {
		fmt.Fprintf(p.Out, format+"\n", args...)
	}
}

// A meter shows one download: as a bar on a terminal, and elsewhere as a line now and then.
// A nil meter shows nothing.
type meter struct {
	Progress
	label string
	total int64
	bar   *progressbar.ProgressBar
	said  time.Time
}

func (p Progress) meter(label string, done, total int64) *meter {
	if total < smallestMetered || done >= total {
		return nil
	}
	if done > 0 {
		p.say("Resuming %s at %s of %s.", label, humanize.Bytes(uint64(done)), humanize.Bytes(uint64(total)))
	} else {
		p.say("Downloading %s (%s).", label, humanize.Bytes(uint64(total)))
	}
	m := &meter{Progress: p, label: label, total: total, said: time.Now()}
	if p.Terminal {
		m.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.Out), progressbar.OptionShowBytes(true),
			progressbar.OptionShowCount(), progressbar.OptionSetWidth(24), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish())
	}
	return m
}

func (m *meter) set(done int64) {
	switch {
	case m == nil:
	case m.bar != nil:
		_ = m.bar.Set64(done) // a bar that cannot be drawn is no reason to stop
	case time.Since(m.said) >= lineInterval:
		m.said = time.Now()
		m.say("  %s: %d%% of %s", m.label, done*100/m.total, humanize.Bytes(uint64(m.total)))
	}
}

func (m *meter) end() {
	if m != nil && m.bar != nil {
		_ = m.bar.Clear()
	}
}

package pool

import (
	"maps"
	"time"
)

// shares keeps the accounts by which jobs get equal slot time. When a job gets a slot that others
// wanted too, it pays them their shares of the time; the job with the most credit goes next.
// Jobs that want different endpoints never meet, so they run up no debts with each other.
type shares struct {
	jobs    map[uint64]*job
	sweepAt int           // the number of accounts at which idle ones are closed
	lent    time.Duration // all slot time so far: a clock that runs only while there is work
	turns   uint64

	contest uint64
	rivals  []*job // those that want the slot now on offer
}

type job struct {
	calls     int // waiting or running
	credit    time.Duration
	unshared  time.Duration // billed after its calls, and not yet paid to its rivals
	lastCall  time.Duration
	lastTurn  uint64
	idleSince time.Duration // by shares.lent
	contest   uint64
}

func (j *job) before(other *job) bool {
	return j.credit > other.credit || j.credit == other.credit && j.lastTurn < other.lastTurn
}

func (s *shares) join(id uint64) *job {
	j := s.jobs[id]
	if j == nil {
		if len(s.jobs) >= s.sweepAt {
			maps.DeleteFunc(s.jobs, func(_ uint64, j *job) bool { return j.calls == 0 })
			s.sweepAt = 2*len(s.jobs) + 256
		}
		j = &job{}
		s.jobs[id] = j
	}
	if j.calls == 0 {
		// A job still owes its last call after a pause, or it could dodge the bill by making one call at
		// a time. What others were lent meanwhile pays it off, and a discount settles an even trade.
		j.credit = min(0, s.lent-j.idleSince-j.lastCall*4/5)
	}
	j.calls++
	return j
}

func (s *shares) leave(j *job) {
	if j.calls--; j.calls == 0 {
		j.idleSince = s.lent
	}
}

func (s *shares) beginContest() {
	s.contest++
	s.rivals = s.rivals[:0]
}

func (s *shares) enter(j *job) {
	if j.contest != s.contest {
		j.contest = s.contest
		s.rivals = append(s.rivals, j)
	}
}

// charge bills the winner of the contest in advance, and returns the amount.
// A job with no rivals is billed nothing, and its old debts lapse.
func (s *shares) charge(winner *job, estimate time.Duration) (advance time.Duration) {
	s.turns++
	winner.lastTurn = s.turns
	if len(s.rivals) < 2 {
		winner.credit, winner.unshared = 0, 0
		return 0
	}
	// All that is billed must be paid out, or rivals would drift together away from a newcomer's zero.
	pot := estimate
	for _, j := range s.rivals {
		pot, j.unshared = pot+j.unshared, 0
	}
	for _, j := range s.rivals {
		j.credit += pot / time.Duration(len(s.rivals))
	}
	winner.credit -= estimate
	return estimate
}

// settle bills the rest once the call's real length is known.
func (s *shares) settle(j *job, advance, took time.Duration) {
	s.lent += took
	j.credit -= took - advance
	if advance > 0 { // it had rivals
		j.unshared += took - advance
	}
	j.lastCall = took
	s.leave(j)
}

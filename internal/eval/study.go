package eval

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"tandem/internal/calibration"
	"tandem/pool"
)

const (
	// A setting that only changes who is asked, and how, needs a lead that chance gives one time in four at most.
	chanceLead = 0.25
	fewestWins = 3 // that can make such a lead

	// A bar on verifying is lifted only if the usual evidence is shown to be this precise, which takes 73 cases.
	leastPrecision = 0.95

	// Models that were this sure of a wrong answer tell nothing by being surer.
	highestUsefulOdds = 0.95
)

// A study learns one skill's tuning, a setting at a time. It goes by counts and never by seconds,
// so a busy machine learns the same.
type study struct {
	*calibrator
	skill string
	items []item
	usual []Run // in mode auto, on the defaults
	seen  []Run // in every round

	tuning calibration.Tuning
	why    []string
}

func (s *study) because(format string, args ...any) {
	s.why = append(s.why, fmt.Sprintf(format, args...))
}

func (s *study) try(ctx context.Context, mode Mode, t calibration.Tuning) ([]Run, error) {
	runs, err := s.round(ctx, s.skill, s.items, mode, t)
	s.seen = append(s.seen, runs...)
	return runs, err
}

func (s *study) learn(ctx context.Context) error {
	s.because("on the defaults, %s", score(s.usual))
	if len(s.items) < fewestWins {
		s.because("that is too few cases to try other settings")
		return nil
	}
	planner, err := s.learnWay(ctx, pool.Planner, &s.tuning.AskPlanner)
	if err != nil {
		return err
	}
	var worker []Run
	if slices.ContainsFunc(s.usual, Run.workerRead) || s.skill == calibration.Offered { // there the worker reads first only if fast
		if worker, err = s.learnWay(ctx, pool.Worker, &s.tuning.AskWorker); err != nil {
			return err
		}
	}
	tuned, err := s.confirmWays(ctx)
	if err != nil || worker == nil || !slices.ContainsFunc(s.Setup.Models, func(m Model) bool { return m.Tier == pool.Planner }) {
		return err
	}
	if err := s.learnStart(ctx, tuned, worker, planner); err != nil || s.tuning.SkipWorker {
		return err
	}
	s.learnEscalation(worker, planner)
	return nil
}

// learnWay sets the way in which a tier reads best by itself, and returns its runs in that way.
func (s *study) learnWay(ctx context.Context, tier pool.Tier, chosen *calibration.Way) ([]Run, error) {
	good := Run.isRight
	if tier == pool.Worker {
		good = func(r Run) bool { return r.Right && len(r.Escalations) == 0 }
	}
	try := func(way calibration.Way) ([]Run, error) {
		if tier == pool.Worker {
			return s.try(ctx, fast, calibration.Tuning{AskWorker: way, AskPlanner: s.tuning.AskPlanner})
		}
		return s.try(ctx, fast, calibration.Tuning{SkipWorker: true, AskPlanner: way})
	}
	usual, err := try("")
	if err != nil {
		return nil, err
	}
	misread := where(usual, func(r Run) bool { _, read := r.Odds[tier]; return !good(r) && (read || len(r.Escalations) > 0) })
	if len(misread) < fewestWins {
		return usual, nil
	}
	plain, err := try(calibration.Plain)
	if err != nil {
		return nil, err
	}
	s.because("without examples the %s reads %d right, against %d", tier, len(where(plain, good)), len(where(usual, good)))
	if !leads(plain, usual, good) {
		return usual, nil
	}
	*chosen = calibration.Plain
	return plain, nil
}

// confirmWays returns the runs in mode auto, and drops ways that do worse there than the defaults.
func (s *study) confirmWays(ctx context.Context) ([]Run, error) {
	if s.tuning == (calibration.Tuning{}) {
		return s.usual, nil
	}
	runs, err := s.try(ctx, auto, s.tuning)
	if err != nil {
		return nil, err
	}
	s.because("asked in the best ways, %s", score(runs))
	if wins, losses := paired(runs, s.usual, Run.isRight); losses > wins {
		s.tuning = calibration.Tuning{}
		return s.usual, nil
	}
	return runs, nil
}

// learnStart skips a worker that does harm, or that adds no right or verified answer and spares the planner no call.
func (s *study) learnStart(ctx context.Context, tuned, fastWith, fastWithout []Run) error {
	useless := func(with, without []Run) bool {
		_, lostRight := paired(without, with, Run.isRight)
		_, lostVerified := paired(without, with, func(r Run) bool { return r.Right && r.verified() })
		return lostRight+lostVerified == 0 && plannerCalls(without) <= plannerCalls(with)
	}
	if !useless(fastWith, fastWithout) && !leads(fastWithout, fastWith, Run.isRight) {
		return nil
	}
	skipping := s.tuning
	skipping.SkipWorker, skipping.AskWorker = true, ""
	without, err := s.try(ctx, auto, skipping)
	if err != nil {
		return err
	}
	s.because("without the worker, %s", score(without))
	if useless(tuned, without) || leads(without, tuned, Run.isRight) {
		s.tuning = skipping
	}
	return nil
}

// learnEscalation finds the lowest odds below which a fast task does clearly better with the planner.
func (s *study) learnEscalation(worker, planner []Run) {
	best := worker
	for _, bar := range []float64{0.3, 0.5, 0.7, 0.9, 1} {
		mixed := slices.Clone(worker)
		for i, run := range worker {
			if odds, read := run.Odds[pool.Worker]; bar == 1 || read && odds < bar {
				mixed[i] = planner[i]
			}
		}
		if leads(mixed, best, Run.isRight) {
			s.tuning.EscalateBelow, best = bar, mixed
		}
	}
	if s.tuning.EscalateBelow > 0 {
		s.because("escalating makes %d fast tasks right, against %d", len(where(best, Run.isRight)), len(where(worker, Run.isRight)))
	}
}

// setBar tightens at once on a wrongly verified answer, and keeps an earlier bar until many right ones lift it.
func (s *study) setBar(earlier float64) {
	s.tuning.VerifyAbove = earlier
	wrong := where(s.seen, Run.wronglyVerified)
	for _, run := range wrong {
		bar := 1.0
		if odds := run.leastOdds(); odds > 0 && odds <= highestUsefulOdds {
			bar = math.Ceil((odds+1)/2*100) / 100
		}
		s.tuning.VerifyAbove = max(s.tuning.VerifyAbove, bar)
	}
	distinct := map[string]bool{}
	for _, run := range where(s.usual, Run.verified) {
		distinct[run.Input] = true
	}
	switch least := wilson(len(distinct), len(distinct))[0]; {
	case len(wrong) > 0:
		s.because("%s/%s was wrongly verified", wrong[0].Suite, wrong[0].ID)
	case earlier > 0 && least >= leastPrecision:
		s.tuning.VerifyAbove = 0
		s.because("the earlier bar on verifying is lifted: %d verified cases are right, so precision is at least %.0f%%", len(distinct), math.Floor(100*least))
	case earlier > 0:
		s.because("the bar from an earlier wrongly verified answer stays: %d right ones are too few to lift it", len(distinct))
	}
}

func (r Run) isRight() bool { return r.Right }

func (r Run) workerRead() bool { return r.Result.Usage.Worker.Calls > 0 }

func (r Run) leastOdds() float64 {
	if len(r.Odds) == 0 {
		return 0
	}
	return slices.Min(slices.Collect(maps.Values(r.Odds)))
}

// paired counts the cases that are good only in a, and only in b.
func paired(a, b []Run, good func(Run) bool) (wins, losses int) {
	for i := range a {
		switch {
		case good(a[i]) && !good(b[i]):
			wins++
		case good(b[i]) && !good(a[i]):
			losses++
		}
	}
	return wins, losses
}

func leads(a, b []Run, good func(Run) bool) bool {
	wins, losses := paired(a, b, good)
	return wins > losses && signTest(wins, losses) <= chanceLead+1e-9
}

func plannerCalls(runs []Run) (calls int) {
	for _, r := range runs {
		calls += r.Result.Usage.Planner.Calls
	}
	return calls
}

func score(runs []Run) string {
	t := tally(runs)
	return fmt.Sprintf("%d of %d are right and %d verified, in %d calls to the planner", t.Right, t.Cases, t.Verified, plannerCalls(runs))
}

package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tandem/harness"
	"tandem/internal/eval"
	"tandem/internal/eval/suite"
)

// The suites that are not files.
const (
	agentSuite   = "agent"
	starterSuite = "starter"
)

type evalFlags struct {
	modes, only, without, outputs []string
	set, cases                    string
	limit, parallel               int
	fresh, reuse, calibrate       bool
}

// An evaluation is all that the command line decides. It has either suites or the agent's tasks.
type evaluation struct {
	suites           []suite.Suite
	agentTasks       []eval.Task
	ownSkills        bool // the suites that come with tandem leave the user's skills out, which would change the score
	calibrate        bool // with no suites, from the examples of onlySkills or else of all
	onlySkills       []string
	without, outputs []string
	plan             eval.Plan
}

// evaluation checks the flags and reads the suites, so that no mistake shows only after a long run.
func (f evalFlags) evaluation(names []string, given func(flag string) bool) (e evaluation, err error) {
	if len(names) == 0 && !f.calibrate {
		names = []string{starterSuite}
	}
	isAgent := slices.Contains(names, agentSuite)
	if f.calibrate {
		if err := checkCalibrating(isAgent, len(names) > 0, given); err != nil {
			return e, err
		}
	}
	e = evaluation{calibrate: f.calibrate, without: f.without, outputs: f.outputs, plan: eval.Plan{Parallel: f.parallel}}
	e.ownSkills = f.calibrate || !isAgent && !slices.Equal(names, []string{starterSuite})
	switch {
	case isAgent && len(names) > 1:
		return e, errors.New("the suite agent is graded in its own way; run it by itself")
	case !isAgent && given("set"):
		return e, errors.New("--set is for the suite agent; take part of another with --cases, --limit or --only")
	case f.parallel < 1:
		return e, errors.New("--parallel must be 1 or more")
	case given("limit") && f.limit < 1:
		return e, errors.New("--limit must be 1 or more")
	case f.fresh && f.reuse:
		return e, errors.New("--fresh takes no earlier run and --reuse takes all; leave out one of the two")
	case f.fresh:
		e.plan.Reuse = eval.ReuseNone
	case f.reuse:
		e.plan.Reuse = eval.ReuseAll
	}
	for _, name := range f.without {
		if !slices.Contains(harness.Guards(), name) {
			return e, fmt.Errorf("there is no guard %q; --without takes %s", name, strings.Join(harness.Guards(), ", "))
		}
	}
	switch {
	case given("modes"):
	case isAgent:
		f.modes = agentModes
	case e.ownSkills:
		f.modes = []string{"auto"}
	default:
		f.modes = []string{"auto", "direct"}
	}
	if e.plan.Modes, err = parseModes(f.modes, isAgent); err != nil {
		return e, err
	}
	if err := checkReportFiles(f.outputs, names); err != nil {
		return e, err
	}
	if len(names) == 0 {
		e.onlySkills = f.only
		return e, nil
	}
	part, err := suite.ParseRange(f.cases)
	if err != nil {
		return e, fmt.Errorf("--cases: %w", err)
	}
	if isAgent {
		e.agentTasks, err = eval.Select(f.set, f.only)
		e.agentTasks = suite.Take(e.agentTasks, part, f.limit)
	} else if e.suites, err = loadSuites(names); err == nil {
		e.suites, err = f.narrow(e.suites, part)
	}
	if err == nil && len(e.agentTasks)+len(e.suites) == 0 {
		err = errors.New("no case is left to run; widen --cases, --limit or --only")
	}
	return e, err
}

var agentModes = []string{"agent", "raw", "native"}

func parseModes(names []string, isAgent bool) (modes []eval.Mode, err error) {
	for _, name := range names {
		mode, err := eval.ParseMode(strings.TrimSpace(name))
		switch {
		case isAgent && !slices.Contains(agentModes, string(mode)):
			return nil, fmt.Errorf("--modes takes agent, raw and native, not %q", name)
		case err != nil:
			return nil, err
		case !slices.Contains(modes, mode):
			modes = append(modes, mode)
		}
	}
	if len(modes) == 0 {
		return nil, errors.New("--modes needs at least one mode")
	}
	return modes, nil
}

func loadSuites(names []string) (all []suite.Suite, err error) {
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return nil, fmt.Errorf("%s is named twice, so its cases would count twice; name it once", name)
		}
		loaded := make([]suite.Suite, 1)
		if name == starterSuite {
			loaded, err = suite.Starter()
		} else {
			loaded[0], err = suite.Load(name)
		}
		if err != nil {
			return nil, err
		}
		for _, s := range loaded {
			if slices.ContainsFunc(all, func(other suite.Suite) bool { return other.Name == s.Name }) {
				s.Name = fmt.Sprintf("%s (%s)", s.Name, name)
			}
			all = append(all, s)
		}
	}
	return all, nil
}

// narrow keeps the cases that the flags ask for. A range counts in the whole file, whatever --only says.
func (f evalFlags) narrow(all []suite.Suite, part suite.Range) (kept []suite.Suite, err error) {
	unknown := slices.Clone(f.only)
	for _, s := range all {
		unknown = slices.DeleteFunc(unknown, func(name string) bool {
			return name == s.Name || slices.ContainsFunc(s.Cases, func(c suite.Case) bool { return c.Task.ID == name })
		})
		s.Cases = slices.DeleteFunc(suite.Take(s.Cases, part, f.limit), func(c suite.Case) bool {
			return len(f.only) > 0 && !slices.Contains(f.only, s.Name) && !slices.Contains(f.only, c.Task.ID)
		})
		if len(s.Cases) > 0 {
			kept = append(kept, s)
		} else if len(f.only) == 0 && len(all) > 1 {
			return nil, fmt.Errorf("the suite %s has no case in the range %s; widen --cases, or leave the suite out", s.Name, f.cases)
		}
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("--only: no case has the id %q, and no suite that name", unknown[0])
	}
	return kept, nil
}

// checkSkills refuses a case that names a skill which does not take part.
func (e evaluation) checkSkills(known []string) error {
	for _, s := range e.suites {
		for _, c := range s.Cases {
			for _, name := range c.NeededSkills() {
				if !slices.Contains(known, name) {
					return fmt.Errorf("%s: there is no skill %.60q; the skills are: %s", c.Place, name, strings.Join(known, ", "))
				}
			}
		}
	}
	return nil
}

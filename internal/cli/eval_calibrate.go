package cli

import (
	"context"
	"errors"
	"fmt"

	"tandem/internal/calibration"
	"tandem/internal/eval"
)

// checkCalibrating refuses what has no meaning beside --calibrate.
func checkCalibrating(isAgent, hasSuites bool, given func(flag string) bool) error {
	if isAgent {
		return errors.New("--calibrate learns how single skills are read, which the suite agent does not show; name other suites, or none")
	}
	for _, flag := range []string{"modes", "without", "output", "set"} {
		if given(flag) {
			return fmt.Errorf("--calibrate chooses its own runs and writes its own file; leave out --%s", flag)
		}
	}
	for _, flag := range []string{"cases", "limit"} {
		if given(flag) && !hasSuites {
			return fmt.Errorf("--%s takes part of a suite; name one, or choose among the skills with --only", flag)
		}
	}
	return nil
}

func (p *program) calibrate(ctx context.Context, e evaluation, plan eval.Plan, data string, screen *console) error {
	if len(e.onlySkills) > 0 {
		all := plan.Setup.Examples
		plan.Setup.Examples = map[string][]string{}
		for _, skill := range e.onlySkills {
			if plan.Setup.Examples[skill] = all[skill]; all[skill] == nil {
				return usageErrorf("--only: %q is no skill with examples that can be held out; calibrate it from a suite", skill)
			}
		}
	}
	learnt, err := plan.Calibrate(ctx, e.suites, calibration.In(data), screen.remark)
	screen.show(nil)
	if err != nil {
		return err
	}
	if p.json {
		err = p.printJSON(learnt)
	} else {
		_, err = fmt.Fprint(p.stdout, printable(learnt.String()))
	}
	if err == nil && len(learnt.WronglyVerified) > 0 {
		return exitWith(exitRejected)
	}
	return err
}

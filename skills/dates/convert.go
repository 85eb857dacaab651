package dates

import (
	"cmp"
	"fmt"
	"time"

	"tandem/internal/when"
	"tandem/skills"
)

// convert returns the phrase's time in the zone that is asked for.
func (j *job) convert(p when.Phrase) (time.Time, error) {
	zone, err := j.zone(j.Zone)
	if err != nil {
		return time.Time{}, err
	}
	if !hasClock(p) {
		return time.Time{}, skills.Errorf(skills.CodeMissingValue, "%q names no time of day to convert; add one, such as 9 am", p.Text)
	}
	t := p.Time.In(zone.Location)
	j.assume(zone.Assumptions(t)...)
	if j.source == nil && !p.Zoned && !j.story.Zoned && (!p.FromNow || j.Today != "") {
		j.assume("the time names no zone, so it was taken as " + describeTime(p.Time))
	}
	if p.Kind == when.TimeOfDay || j.story.Kind == when.TimeOfDay {
		j.note("no date was given, so the zones' offsets are those of " + p.Time.Format(longDate))
	}
	if !when.SameInstant(p.Time, t) {
		j.auditErr = fmt.Errorf("the zones' offsets do not lead to %s", describeTime(t))
	}
	return t, nil
}

func (j *job) zoneDifference(p when.Phrase) error {
	if j.Zone == "" {
		return skills.Errorf(skills.CodeMissingValue, "name the zone to compare with")
	}
	there, err := j.convert(p)
	if err != nil {
		return err
	}
	_, from := p.Time.Zone()
	_, to := there.Zone()
	hours, side := float64(to-from)/3600, "ahead of"
	if hours < 0 {
		hours, side = -hours, "behind"
	}
	j.give(hours, "%s is %s %s %s on %s.", j.Zone, counted(hours, unitHours), side, cmp.Or(j.FromZone, "local time"), p.Time.Format(longDate))
	return nil
}

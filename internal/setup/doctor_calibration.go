package setup

import (
	"maps"
	"slices"

	"tandem/internal/calibration"
	"tandem/pool"
)

func (d *checkup) checkCalibration(models []pool.Model) {
	file := calibration.In(d.Config.Data)
	all, err := file.Profiles()
	if err != nil {
		d.note(Warning, "calibration", "Delete the file, and run `tandem eval --calibrate`.", "%v", err)
		return
	}
	var up []calibration.Model
	for _, m := range models {
		if m.Available {
			up = append(up, calibration.Model{Tier: string(m.Tier), Name: m.Name, Digest: m.Digest})
		}
	}
	profile, found := calibration.Find(all, up)
	if !found && len(all) > 0 && len(up) > 0 {
		d.note(Warning, "calibration", "Run `tandem eval --calibrate`, or delete the file.", "%s was made with other models, so the defaults hold", file.Path)
	}
	for _, skill := range slices.Sorted(maps.Keys(profile.Skills)) {
		d.ok("calibration", "%s: %s", skill, profile.Skills[skill].Tuning)
	}
}

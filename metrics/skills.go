package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"tandem/skills"
)

func newBrokenSkills() prometheus.Gauge {
	return prometheus.NewGauge(prometheus.GaugeOpts{Name: "tandem_skill_files_broken", Help: "Skill files that have a mistake."})
}

// SetSkills replaces the values of the skill label, and says how many skill files have a mistake.
// A new skill's series start at zero, and those of a removed skill disappear.
func (m *Metrics) SetSkills(registry *skills.Registry, brokenFiles int) {
	m.tasks.setSkills(registry)
	m.brokenSkills.Set(float64(brokenFiles))
}

func (s *taskSeries) setSkills(registry *skills.Registry) {
	names := map[string]bool{none: true, agent: true}
	if registry != nil {
		for _, skill := range registry.All() {
			names[skill.Name] = true
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for name := range s.skills {
		if !names[name] {
			label := prometheus.Labels{"skill": name}
			s.total.DeletePartialMatch(label)
			s.duration.DeletePartialMatch(label)
			s.escalations.DeletePartialMatch(label)
		}
	}
	s.skills = names
	for name := range names {
		s.startAtZero(name)
	}
}

package harness

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"tandem/harness/internal/guard"
	"tandem/internal/lazy"
	"tandem/pool"
)

// AgentConfig tunes the agent loop. Its zero value has the default profiles and every guard on.
type AgentConfig struct {
	Profiles  []Profile // if any, they replace the defaults
	GuardsOff []string  // names from Guards
}

// A Profile fits the agent loop to planners of about one size. Calls, Context and Rounds that
// are zero take the default for that size.
type Profile struct {
	Billions float64 // of parameters; a planner gets the profile nearest in size
	Calls    int     // to models, for the whole task; a Budget that sets Calls takes its place
	Context  int     // tokens of history and results in one prompt, and at most half the model's window
	Plan     bool    // the model plans, and fills any form that code cannot wholly account for
	Rounds   int     // how often what the end check misses is tried again; negative for never
}

// usualBillions is taken for a planner whose size neither its server nor its name gives.
const usualBillions = 8

var defaultProfiles = []Profile{
	{Billions: 1, Calls: 18, Context: 600},
	{Billions: 3, Calls: 14, Context: 1200, Plan: true, Rounds: 1},
	{Billions: 8, Calls: 50, Context: 2000, Plan: true, Rounds: 2},
	{Billions: 14, Calls: 14, Context: 3000, Plan: true, Rounds: 1},
	{Billions: 32, Calls: 12, Context: 8000, Plan: true, Rounds: 1},
}

// Guards returns the names of the agent loop's guards, each of which an EventGuard can have as its Reason.
func Guards() []string { return guard.Names() }

func (c AgentConfig) validate() error {
	for _, name := range c.GuardsOff {
		if !slices.Contains(Guards(), name) {
			return fmt.Errorf("agent: there is no guard %q; the guards are %s", name, strings.Join(Guards(), ", "))
		}
	}
	for _, p := range c.Profiles {
		if p.Billions < 0 || p.Calls < 0 || p.Context < 0 {
			return fmt.Errorf("agent: the profile for %g billion parameters has a negative size, calls or context", p.Billions)
		}
	}
	return nil
}

// profile returns the one for the smallest model that may play the planner.
func (r *run) profile() Profile {
	size, window := r.plannerSize(), math.MaxInt
	for _, m := range r.available(r.decider()) {
		window = min(window, cmp.Or(m.Context, window))
	}
	p := nearest(defaultProfiles, size)
	if given := r.config.Agent.Profiles; len(given) > 0 {
		own := nearest(given, size)
		p = Profile{Calls: cmp.Or(own.Calls, p.Calls), Context: cmp.Or(own.Context, p.Context), Plan: own.Plan, Rounds: cmp.Or(own.Rounds, p.Rounds)}
	}
	p.Context = min(p.Context, window/2)
	return p
}

// plannerSize is that of the smallest model that may play the planner.
func (r *run) plannerSize() float64 {
	size := math.Inf(1)
	for _, m := range r.available(r.decider()) {
		size = min(size, billions(m))
	}
	return size
}

func nearest(profiles []Profile, size float64) Profile {
	return slices.MinFunc(profiles, func(a, b Profile) int { return cmp.Compare(math.Abs(a.Billions-size), math.Abs(b.Billions-size)) })
}

var sizeInName = lazy.Regexp(`(?i)(?:^|[^\w.])(\d+(?:\.\d+)?)([bm])(?:$|[^a-z\d])`)

func billions(m pool.Model) float64 {
	if m.Parameters > 0 {
		return float64(m.Parameters) / 1e9
	}
	found := sizeInName().FindStringSubmatch(m.Name)
	if found == nil {
		return usualBillions
	}
	size, _ := strconv.ParseFloat(found[1], 64) // the pattern admits only numbers
	if strings.EqualFold(found[2], "m") {
		size /= 1000
	}
	return size
}

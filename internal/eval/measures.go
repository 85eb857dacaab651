package eval

import (
	"math"
	"slices"

	"tandem/harness"
)

// A Comparison is the outcome of an evaluation.
type Comparison struct {
	Title      string     `json:"suite"`
	Complete   bool       `json:"complete"`
	Conclusion []string   `json:"conclusion"`
	Setup      Setup      `json:"setup"`
	Parallel   int        `json:"parallel"`
	Pooled     []Measures `json:"modes"`
	Suites     []Part     `json:"suites"`
	Runs       []Run      `json:"runs"`
}

// A Part is one suite's share of a comparison.
type Part struct {
	Name  string     `json:"name"`
	Modes []Measures `json:"modes"`
}

// Measures sum the runs of one mode.
type Measures struct {
	Mode Mode `json:"mode"`
	Tally
	ModelRead Tally  `json:"model_read"`          // the runs that called a planner or a worker
	NoParser  *Tally `json:"no_parser,omitempty"` // the cases that no parser took in auto, whatever this mode did

	Failed        int            `json:"failed"`
	Usage         harness.Usage  `json:"usage"`
	MedianLatency float64        `json:"median_latency_seconds"`
	SlowLatency   float64        `json:"p95_latency_seconds"`
	Escalations   map[string]int `json:"escalations"` // by reason
}

// A Tally scores some runs. A ratio is nil where it would divide by zero.
type Tally struct {
	Cases           int        `json:"cases"`
	Right           int        `json:"right"`
	Accuracy        *float64   `json:"accuracy"`
	Interval        [2]float64 `json:"accuracy_interval"` // 95%
	Verified        int        `json:"verified"`
	VerifiedRight   int        `json:"verified_right"`
	Precision       *float64   `json:"precision"`
	Coverage        *float64   `json:"coverage"`
	Seconds         float64    `json:"model_seconds"` // without the waits for a slot or a load
	SecondsPerRight *float64   `json:"model_seconds_per_right"`
}

type caseKey struct{ suite, id string }

func (r Run) key() caseKey { return caseKey{r.Suite, r.ID} }

func (r Run) verified() bool { return r.Result.Verdict == harness.Verified }

func (r Run) wronglyVerified() bool { return r.verified() && !r.Right }

func (r Run) modelRead() bool { return r.Result.Usage.Planner.Calls+r.Result.Usage.Worker.Calls > 0 }

// parsed reports whether code alone took the task. The route does not say: it is also by the parser
// where a schema or documents chose the skill, and models then read.
func (r Run) parsed() bool {
	by := r.Result.Route.By
	return (by == "parser" || by == "caller") && !r.modelRead() && r.Result.Usage.Embedder.Calls == 0
}

func where(runs []Run, keep func(Run) bool) (kept []Run) {
	for _, r := range runs {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

func inMode(runs []Run, mode Mode) []Run {
	return where(runs, func(r Run) bool { return r.Mode == mode })
}

// Sound reports whether no run was wrongly verified.
func (c Comparison) Sound() bool { return !slices.ContainsFunc(c.Runs, Run.wronglyVerified) }

// sum derives the rest of the comparison from its runs.
func (c *Comparison) sum(modes []Mode) {
	var unparsed map[caseKey]bool // nil if no mode has parsers
	if i := slices.IndexFunc(modes, func(m Mode) bool { return m == auto || m == fast }); i >= 0 {
		unparsed = map[caseKey]bool{}
		for _, r := range inMode(c.Runs, modes[i]) {
			unparsed[r.key()] = !r.parsed()
		}
	}
	byMode := func(runs []Run) (all []Measures) {
		for _, mode := range modes {
			if ofMode := inMode(runs, mode); len(ofMode) > 0 {
				all = append(all, measure(ofMode, unparsed))
			}
		}
		return all
	}
	c.Pooled = byMode(c.Runs)
	for _, first := range c.Runs {
		if !slices.ContainsFunc(c.Suites, func(p Part) bool { return p.Name == first.Suite }) {
			c.Suites = append(c.Suites, Part{first.Suite, byMode(where(c.Runs, func(r Run) bool { return r.Suite == first.Suite }))})
		}
	}
	c.Conclusion = c.conclude()
}

func measure(runs []Run, unparsed map[caseKey]bool) Measures {
	m := Measures{Mode: runs[0].Mode, Tally: tally(runs), ModelRead: tally(where(runs, Run.modelRead)), Escalations: map[string]int{}}
	if unparsed != nil {
		m.NoParser = new(tally(where(runs, func(r Run) bool { return unparsed[r.key()] })))
	}
	var latencies []float64
	for _, r := range runs {
		latencies = append(latencies, r.Latency)
		if r.Result.Status != harness.Done {
			m.Failed++
		}
		addCost(&m.Usage.Planner, r.Result.Usage.Planner)
		addCost(&m.Usage.Worker, r.Result.Usage.Worker)
		addCost(&m.Usage.Embedder, r.Result.Usage.Embedder)
		for reason, n := range r.Escalations {
			m.Escalations[reason] += n
		}
	}
	slices.Sort(latencies)
	rank := func(percent int) float64 { return latencies[(len(latencies)*percent+99)/100-1] }
	m.MedianLatency, m.SlowLatency = rank(50), rank(95)
	return m
}

func addCost(sum *harness.Cost, c harness.Cost) {
	sum.Calls += c.Calls
	sum.PromptTokens += c.PromptTokens
	sum.OutputTokens += c.OutputTokens
	sum.Seconds += c.Seconds
}

func tally(runs []Run) Tally {
	t := Tally{Cases: len(runs)}
	for _, r := range runs {
		if r.Right {
			t.Right++
		}
		if r.verified() {
			t.Verified++
		}
		if r.Right && r.verified() {
			t.VerifiedRight++
		}
		used := r.Result.Usage
		t.Seconds += used.Planner.Seconds + used.Worker.Seconds + used.Embedder.Seconds
	}
	t.Accuracy, t.Interval = ratio(float64(t.Right), t.Cases), wilson(t.Right, t.Cases)
	t.Precision, t.Coverage = ratio(float64(t.VerifiedRight), t.Verified), ratio(float64(t.Verified), t.Cases)
	t.SecondsPerRight = ratio(t.Seconds, t.Right)
	return t
}

func ratio(part float64, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(part / float64(whole))
}

// wilson returns the 95% score interval of a proportion, which stays honest for few cases and near 0 or 1.
func wilson(hits, tries int) [2]float64 {
	if tries == 0 {
		return [2]float64{0, 1}
	}
	const z = 1.959964
	k, n := float64(hits), float64(tries)
	centre, reach := (k+z*z/2)/(n+z*z), z*math.Sqrt(k*(n-k)/n+z*z/4)/(n+z*z)
	return [2]float64{max(0, centre-reach), min(1, centre+reach)}
}

// signTest returns how often two equally good modes would split the cases that only one gets right so unevenly.
func signTest(wins, losses int) float64 {
	logFactorial := func(n int) float64 {
		value, _ := math.Lgamma(float64(n + 1))
		return value
	}
	n, tail := wins+losses, 0.0
	for k := range min(wins, losses) + 1 {
		tail += math.Exp(logFactorial(n) - logFactorial(k) - logFactorial(n-k) - float64(n)*math.Ln2)
	}
	return min(1, 2*tail)
}

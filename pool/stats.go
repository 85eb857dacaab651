package pool

// A BreakerState says whether an endpoint's recent calls let it have more.
type BreakerState string

// The states of a breaker.
const (
	BreakerClosed   BreakerState = "closed"    // in service
	BreakerHalfOpen BreakerState = "half-open" // one trial call may pass
	BreakerOpen     BreakerState = "open"      // out of service
)

// Stats is a snapshot of a pool.
type Stats struct {
	Endpoints []EndpointStats    `json:"endpoints"`
	Tiers     map[Tier]TierStats `json:"tiers"`   // the configured ones
	Waiting   int                `json:"waiting"` // calls in the queue
}

// TierStats describes the endpoints of one tier together.
type TierStats struct {
	Available bool `json:"available"` // some endpoint that is up has a model of the tier
	Waiting   int  `json:"waiting"`
}

// EndpointStats describes one endpoint.
type EndpointStats struct {
	Name     string `json:"name"`
	URL      string `json:"url"`
	Kind     Kind   `json:"kind"`
	Optional bool   `json:"optional"`
	Draining bool   `json:"draining"` // removed by Reload, and finishing its calls

	Up        bool         `json:"up"`      // in service: healthy, not failing its calls, and not wholly quarantined
	Healthy   bool         `json:"healthy"` // it answers health checks, which a broken server may do too
	Breaker   BreakerState `json:"breaker"`
	LastError string       `json:"last_error,omitempty"`

	Slots       int `json:"slots"`
	InFlight    int `json:"in_flight"`
	Quarantined int `json:"quarantined"` // slots that timed out and may still be generating

	Models   map[Tier]string `json:"models"`
	Resident []string        `json:"resident"`
	Missing  []string        `json:"missing"`

	// TokensPerSecond is each model's learned speed of generation; a model not yet heard is absent.
	TokensPerSecond map[string]float64 `json:"tokens_per_second"`
}

package pool

import "time"

// An Outcome is how one attempt on one endpoint ended.
type Outcome string

// The outcomes. Only OutcomeError and OutcomeTimeout count against an endpoint's breaker.
const (
	OutcomeOK         Outcome = "ok"
	OutcomeError      Outcome = "error"       // the endpoint failed
	OutcomeTimeout    Outcome = "timeout"     // it fell silent
	OutcomeBusy       Outcome = "busy"        // it asked to be left alone for a while
	OutcomeNoModel    Outcome = "no_model"    // it lacks the model, or cannot load it
	OutcomeDenied     Outcome = "denied"      // its key or address is wrong
	OutcomeBadRequest Outcome = "bad_request" // the request is at fault
	OutcomeBadOutput  Outcome = "bad_output"  // the generation broke down
	OutcomeCancelled  Outcome = "cancelled"   // the caller left
)

// Outcomes lists every Outcome, so that metrics can exist before they are first counted.
func Outcomes() []Outcome {
	return []Outcome{
		OutcomeOK, OutcomeError, OutcomeTimeout, OutcomeBusy, OutcomeNoModel,
		OutcomeDenied, OutcomeBadRequest, OutcomeBadOutput, OutcomeCancelled,
	}
}

// An Event reports one finished attempt of a call. A call that fails over makes several.
type Event struct {
	Endpoint string
	Model    string
	Tier     Tier // the tier asked for, else the first one that the endpoint gives the model
	Outcome  Outcome
	Failover bool // the call goes on to another attempt, and Outcome is the reason

	Waited       time.Duration // in the queue, before this attempt
	Took         time.Duration // on the endpoint
	PromptTokens int
	OutputTokens int
}

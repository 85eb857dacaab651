package pool

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

// A fault is a failed attempt, classed by who has to act on it.
type fault struct {
	outcome Outcome
	is      error  // the sentinel that a caller sees
	cause   string // what the server or the network said, without the key
	text    string // the endpoint, the cause and the remedy

	unsent     bool // no connection was made
	gateway    bool // a proxy answered for a server that it could not reach
	crash      bool // the server or its runner died with the request in hand
	crowded    bool // the calls on the server did not fit its memory together
	missing    bool // the model is not there, so waiting will not help
	elsewhere  bool // a sound request that another endpoint may be able to serve
	retryAfter time.Duration
}

func (f *fault) Error() string { return f.is.Error() + ": " + f.text }
func (f *fault) Unwrap() error { return f.is }

// suspicious says that the endpoint failed, and that the request may be why.
func (f *fault) suspicious() bool {
	return f != nil && f.outcome == OutcomeError && !f.unsent && !f.gateway
}

// final says that the same call would meet the same fault on that deployment again.
func (f *fault) final() bool {
	return f.outcome == OutcomeNoModel || f.outcome == OutcomeDenied || f.outcome == OutcomeBadRequest
}

// A serverError is an error status, or an error event in a stream, which has status 500 unless it names one.
type serverError struct {
	status     int
	message    string
	code       string
	retryAfter time.Duration
}

func (e *serverError) Error() string { return fmt.Sprintf("HTTP %d: %s", e.status, e.message) }

var errCut = errors.New("the reply ended before its end marker")

// A class is a kind of server error.
type class int

const (
	classEndpoint class = iota
	classCrash
	classRequest
	classTooLong
	classUnsupported
	classBusy
	classCrowded
	classMissing
	classCannotLoad
	classOutput
	classDenied
)

// A clue is a piece of an error's message or code, in lower case, that tells more than its status.
type clue struct {
	text  string
	class class
}

var commonClues = []clue{
	{"context_length_exceeded", classTooLong},
	{"exceeds the context length", classTooLong},
	{"maximum context length", classTooLong},
	{"insufficient_quota", classDenied},
	{"model_not_found", classMissing},
}

func (e *serverError) class(clues []clue) class {
	if e.status == http.StatusUnauthorized || e.status == http.StatusForbidden || e.status/100 == 3 {
		return classDenied
	}
	said := strings.ToLower(e.code + " " + e.message)
	for _, list := range [][]clue{clues, commonClues} {
		for _, c := range list {
			if strings.Contains(said, c.text) {
				return c.class
			}
		}
	}
	switch {
	case e.status == http.StatusNotFound:
		return classMissing
	case e.status == http.StatusPaymentRequired:
		return classDenied
	case e.status == http.StatusTooManyRequests, e.status == http.StatusServiceUnavailable && e.retryAfter > 0:
		return classBusy
	case e.status == http.StatusNotImplemented:
		return classUnsupported
	case e.status/100 == 4 && e.status != http.StatusRequestTimeout:
		return classRequest
	}
	return classEndpoint
}

// classify is explain for an attempt, which may also have been cancelled.
func (a *attempt) classify(err error) *fault {
	if err != nil && a.ctx.Err() != nil {
		return &fault{outcome: OutcomeCancelled, is: a.ctx.Err(), text: "the call was cancelled"}
	}
	f := a.explain(err)
	if f != nil && (f.missing || f.outcome == OutcomeDenied) && a.unusual() {
		// Hosted APIs answer 404 or 403 to the wrong use of a model, and one client must not bar it for all.
		return &fault{outcome: OutcomeBadRequest, is: ErrBadRequest, elsewhere: true,
			text: fmt.Sprintf("%s on %s does not take this kind of request: %s", a.model.name, a.cfg.Name, f.cause)}
	}
	return f
}

// unusual says that the call uses its model for something that the config does not promise.
func (a *attempt) unusual() bool {
	if c := a.call; c.chat != nil {
		return a.embedsOnly || c.chat.Prompt != "" && a.cfg.Kind != Ollama
	}
	return a.call.embed != nil && !sameModel(a.model.name, a.cfg.Embedder)
}

func (l *lease) explain(err error) *fault { return explain(l.cfg, l.model.name, err) }

// explain classes an error of an endpoint. It is the only way from a server's words to ours,
// so it is where the key is removed.
func explain(cfg *settings, model string, err error) *fault {
	if err == nil {
		return nil
	}
	if f, ok := errors.AsType[*fault](err); ok {
		return f
	}
	cause := err.Error()
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		cause = "the connection was lost"
	}
	if cfg.Key != "" {
		cause = strings.ReplaceAll(cause, cfg.Key, "[key]")
	}
	f := &fault{outcome: OutcomeError, is: ErrFailed, cause: clip(cause)}
	remedy := ""
	if e, ok := errors.AsType[*serverError](err); ok {
		remedy = f.classAs(e, cfg, model)
	} else if neverSent(err) {
		f.unsent, f.is = true, ErrUnavailable
	} else {
		f.crash = true
	}
	f.text = cfg.Name + ": " + f.cause + remedy
	return f
}

func neverSent(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "dial"
}

func (f *fault) classAs(e *serverError, cfg *settings, model string) (remedy string) {
	switch class := e.class(cfg.clues); class {
	case classEndpoint:
		f.gateway = e.status >= http.StatusBadGateway && e.status <= http.StatusGatewayTimeout
	case classCrash:
		f.crash = true
	case classRequest:
		f.outcome, f.is = OutcomeBadRequest, ErrBadRequest
	case classUnsupported:
		f.outcome, f.is, f.elsewhere = OutcomeBadRequest, ErrBadRequest, true
	case classTooLong:
		f.outcome, f.is = OutcomeBadRequest, ErrTooLong
		return "; " + cfg.shortenRemedy()
	case classOutput:
		f.outcome, f.is = OutcomeBadOutput, ErrBadOutput
	case classBusy, classCrowded:
		f.outcome, f.is, f.crowded = OutcomeBusy, ErrUnavailable, class == classCrowded
		f.retryAfter = min(max(e.retryAfter, time.Second), time.Minute)
	case classMissing:
		f.outcome, f.is, f.missing = OutcomeNoModel, ErrNoModel, true
		return fmt.Sprintf("; install %s there, or check the endpoint's url and kind", model)
	case classCannotLoad:
		f.outcome, f.is = OutcomeNoModel, ErrNoModel
		return fmt.Sprintf("; %s cannot be loaded: free some memory, or choose a smaller model or context", model)
	case classDenied:
		// The body is left out: hosted APIs quote part of the key in it.
		f.outcome, f.is = OutcomeDenied, ErrUnavailable
		f.cause = fmt.Sprintf("HTTP %d %s; check the endpoint's url, key and quota", e.status, http.StatusText(e.status))
	}
	return ""
}

// clip makes a server's or a client's text fit one line of a message.
func clip(text string) string {
	const limit = 400
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}

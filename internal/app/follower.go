package app

import (
	"errors"
	"net"
	"net/http"
)

// A follower is the transport of a session's client.
type follower struct{ *Session }

func (f follower) RoundTrip(req *http.Request) (*http.Response, error) {
	to, body := f.owner.Load(), req.Body
	for {
		attempt := req.Clone(req.Context())
		attempt.URL.Host, attempt.Host, attempt.Body = to.Address, "", body
		attempt.Header.Set("Authorization", "Bearer "+to.Token)
		resp, err := f.transport.RoundTrip(attempt)
		if !mayHaveLeft(resp, err) || !canResend(req, err) {
			return resp, err
		}
		next, followErr := f.follow(req.Context(), to)
		if next == to {
			return resp, err // the owner is still there, so this is its answer
		}
		if resp != nil {
			_ = resp.Body.Close() // a refusal that is no longer of interest
		}
		if followErr != nil {
			return nil, followErr
		}
		if to = next; req.GetBody != nil {
			if body, err = req.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

// mayHaveLeft spots an owner that is gone, that is draining, or whose port another process now has.
func mayHaveLeft(resp *http.Response, err error) bool {
	return err != nil || resp.StatusCode == http.StatusServiceUnavailable || resp.StatusCode == http.StatusUnauthorized
}

// canResend reports whether a request was not acted on, or does no harm if it was.
func canResend(req *http.Request, err error) bool {
	if req.Context().Err() != nil || req.Body != nil && req.Body != http.NoBody && req.GetBody == nil {
		return false
	}
	if op, ok := errors.AsType[*net.OpError](err); err == nil || ok && op.Op == "dial" {
		return true
	}
	return req.Method == http.MethodGet || req.Header.Get("Idempotency-Key") != ""
}

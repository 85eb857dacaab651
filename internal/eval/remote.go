package eval

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"tandem/harness"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

// Path is the route of Handler.
const Path = "/owner/eval"

// ErrNoBench says that the other process is a tandem that does not run evaluations.
var ErrNoBench = errors.New("the tandem that owns the data folder does not run evaluations")

// An order asks for a run if it has a Request, and else for Prepare.
type order struct {
	Options Options
	Modes   []Mode
	Request *Request
}

// Handler serves a Remote from the bench that open returns for its options. It is for the user's own commands alone.
func Handler(open func(Options) (*Bench, error)) http.HandlerFunc {
	serve := func(r *http.Request) (any, error) {
		var o order
		if err := json.NewDecoder(r.Body).Decode(&o); err != nil {
			return nil, err
		}
		b, err := open(o.Options)
		switch {
		case err != nil:
			return nil, err
		case o.Request != nil:
			return b.Try(r.Context(), *o.Request)
		}
		return b.Prepare(r.Context(), o.Modes)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		reply, err := serve(r)
		status := http.StatusOK
		if err != nil {
			failure := &skills.Error{Code: "failed", Message: err.Error()}
			errors.As(err, &failure)
			reply, status = failure, http.StatusUnprocessableEntity
			if failure.Code == harness.CodeUnavailable { // as when this process is stopping, and another will take over
				status = http.StatusServiceUnavailable
			}
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write(jsonobj.Encode(reply)) // fails only if the command has left
	}
}

// A Remote is a Runner whose bench is behind a Handler.
type Remote struct {
	URL     string // without Path
	HTTP    *http.Client
	Options Options
}

// Prepare implements Runner.
func (r Remote) Prepare(ctx context.Context, modes []Mode) (s Setup, err error) {
	err = r.send(ctx, order{Options: r.Options, Modes: modes}, &s)
	return s, err
}

// Try implements Runner.
func (r Remote) Try(ctx context.Context, request Request) (a Attempt, err error) {
	err = r.send(ctx, order{Options: r.Options, Request: &request}, &a)
	return a, err
}

func (r Remote) send(ctx context.Context, o order, reply any) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, r.URL+Path, bytes.NewReader(jsonobj.Encode(o)))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Idempotency-Key", rand.Text()) // a run changes nothing, so the next owner may be asked again
	resp, err := r.HTTP.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusOK:
		return json.NewDecoder(resp.Body).Decode(reply)
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		return ErrNoBench
	}
	var failure skills.Error
	if json.NewDecoder(resp.Body).Decode(&failure) != nil || failure.Message == "" {
		return fmt.Errorf("the tandem that runs the cases answered %s", resp.Status)
	}
	return &failure
}

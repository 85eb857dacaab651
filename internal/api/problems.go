package api

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"tandem/internal/queue"
)

const (
	validationFailed = "validation failed" // huma's detail, which explain replaces
	maxFaults        = 10                  // listed in one problem
)

func (s *server) problem(op huma.Operation, err error) error {
	if _, ok := errors.AsType[huma.StatusError](err); ok {
		return err
	}
	if invalid, ok := errors.AsType[*queue.InvalidError](err); ok {
		return huma.Error422UnprocessableEntity(invalid.Message, &huma.ErrorDetail{Location: locate(op, invalid.Field), Message: invalid.Message})
	}
	switch {
	case errors.Is(err, queue.ErrNotFound):
		return huma.Error404NotFound(err.Error())
	case errors.Is(err, queue.ErrConflict):
		return huma.Error409Conflict(err.Error())
	case errors.Is(err, queue.ErrUnavailable), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return huma.ErrorWithHeaders(huma.Error503ServiceUnavailable(err.Error()), http.Header{"Retry-After": {"2"}})
	}
	s.Logger.Error("a request failed", "operation", op.OperationID, "error", err)
	return huma.Error500InternalServerError(err.Error())
}

func locate(op huma.Operation, field string) string {
	switch {
	case field == "Idempotency-Key":
		return "header." + field
	case op.Method == http.MethodGet:
		return "query." + field
	}
	return strings.TrimSuffix("body."+field, ".")
}

// refuse reports a fault at a location such as "query.wait".
func refuse(status int, location, message string) error {
	return huma.NewError(status, validationFailed, &huma.ErrorDetail{Location: location, Message: message})
}

// explain makes a problem's detail name its fields, and keeps it from echoing a large body.
func explain(_ huma.Context, _ string, body any) (any, error) {
	p, ok := body.(*Problem)
	if !ok || p.Detail != validationFailed {
		return body, nil
	}
	more := len(p.Errors) > maxFaults
	p.Errors = p.Errors[:min(len(p.Errors), maxFaults)]
	var faults []string
	for _, fault := range p.Errors {
		fault.Value = nil
		faults = append(faults, strings.TrimPrefix(fault.Location, "body.")+": "+fault.Message)
	}
	if more {
		faults = append(faults, "and more")
	}
	p.Detail = strings.Join(faults, "; ")
	return p, nil
}

package gateway

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"tandem/harness"
	"tandem/pool"
)

// A failure is an error as the client is told it.
type failure struct {
	status     int
	code       string
	message    string
	param      string // the request's field at fault
	retryAfter time.Duration
	final      bool            // sending the request again would not help
	task       *harness.Result // if a task is what failed
}

func (f *failure) Error() string { return f.message }

func refuse(status int, code, format string, args ...any) *failure {
	return &failure{status: status, code: code, message: fmt.Sprintf(format, args...)}
}

// invalid blames a field of the request. The message continues the field's name.
func invalid(param, format string, args ...any) *failure {
	f := refuse(http.StatusBadRequest, "invalid_request", format, args...)
	if f.param = param; param != "" {
		f.message = param + " " + f.message
	}
	return f
}

var poolFailures = []struct {
	err    error
	status int
	code   string
}{
	{pool.ErrQueueFull, http.StatusTooManyRequests, "queue_full"},
	{pool.ErrTooLong, http.StatusBadRequest, "context_length_exceeded"},
	{pool.ErrBadRequest, http.StatusBadRequest, "invalid_request"},
	{pool.ErrNoModel, http.StatusNotFound, "model_not_found"},
	{pool.ErrBadOutput, http.StatusBadGateway, "bad_reply"},
	{pool.ErrFailed, http.StatusBadGateway, "endpoint_failed"},
	{pool.ErrUnavailable, http.StatusServiceUnavailable, "unavailable"},
	{pool.ErrClosed, http.StatusServiceUnavailable, "unavailable"},
	{context.Canceled, http.StatusServiceUnavailable, "cancelled"},
	{context.DeadlineExceeded, http.StatusGatewayTimeout, "deadline"},
}

// failure classes an error. It logs no message, since one may quote a prompt or a reply.
func (g *gateway) failure(r *http.Request, err error) *failure {
	f, ok := errors.AsType[*failure](err)
	if !ok {
		f = &failure{status: http.StatusBadGateway, code: "endpoint_failed", message: err.Error(), retryAfter: pool.RetryAfter(err)}
		for _, known := range poolFailures {
			if errors.Is(err, known.err) {
				f.status, f.code = known.status, known.code
				break
			}
		}
		// The pool has already tried elsewhere, and the request may be what brings endpoints down.
		f.final = f.status == http.StatusBadGateway
	}
	if f.status >= http.StatusInternalServerError && r.Context().Err() == nil {
		g.Logger.Warn("gateway call failed", "route", r.Pattern, "status", f.status, "code", f.code)
	}
	return f
}

// send writes the failure as a whole response.
func (f *failure) send(w http.ResponseWriter, body []byte) {
	if f.retryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(f.retryAfter.Seconds()))))
	}
	if f.final {
		forbidRetry(w)
	}
	sendJSON(w, f.status, body)
}

// forbidRetry stops OpenAI's libraries from sending a failed request twice more.
func forbidRetry(w http.ResponseWriter) { w.Header().Set("X-Should-Retry", "false") }

// An errorFormat spells a failure as a JSON object whose first key is "error".
type errorFormat func(*failure) []byte

func openAIError(f *failure) []byte {
	kind := "invalid_request_error"
	if f.status == http.StatusTooManyRequests {
		kind = "rate_limit_error"
	} else if f.status >= http.StatusInternalServerError {
		kind = "server_error"
	}
	b := text(nil).raw(`{"error":{"message":`).str(f.message).raw(`,"type":`).str(kind).raw(`,"param":`)
	if f.param == "" {
		b = b.raw("null")
	} else {
		b = b.str(f.param)
	}
	return b.raw(`,"code":`).str(f.code).raw("}").task(f.task).raw("}")
}

func ollamaError(f *failure) []byte {
	return text(nil).raw(`{"error":`).str(f.message).task(f.task).raw("}")
}

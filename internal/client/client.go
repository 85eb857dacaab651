// Package client speaks tandem's task API.
//
// A Client may be used concurrently. Every request that it makes is safe to repeat, so once a
// server has answered, the client waits out its restart. A server that has never answered is an
// error at once.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"tandem/internal/api"
)

const (
	patience  = 2 * time.Minute  // with a server that has gone away
	replyTime = 30 * time.Second // for a reply, beyond the wait that the request asks for
)

// A Client is one server. URL and HTTP are required.
type Client struct {
	URL    string
	HTTP   *http.Client
	Token  string
	Notify func(line string) // says that the server has gone away

	answered atomic.Bool
	away     atomic.Bool
}

// An Error is a server's refusal.
type Error struct {
	Status  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// BadInput reports whether the server refused what a request said, rather than who sent it or when.
func BadInput(err error) bool {
	return hasStatus(err, http.StatusBadRequest) || hasStatus(err, http.StatusUnprocessableEntity) ||
		hasStatus(err, http.StatusRequestEntityTooLarge)
}

func hasStatus(err error, status int) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Status == status
}

type request struct {
	method, path string
	query        url.Values
	header       http.Header
	body         []byte
	wait         time.Duration
}

// call sends a request until it gets a reply, and decodes that.
func call[Reply any](ctx context.Context, c *Client, r request) (reply Reply, err error) {
	err = c.persist(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, r.wait+replyTime)
		defer cancel()
		body, err := c.open(ctx, r)
		if err != nil {
			return err
		}
		defer body.Close()
		data, err := io.ReadAll(body)
		if err != nil {
			return err
		}
		if json.Unmarshal(data, &reply) != nil {
			return c.notTandem(http.StatusOK)
		}
		return nil
	})
	return reply, err
}

// persist repeats an attempt while the server is away or asks for that.
func (c *Client) persist(ctx context.Context, attempt func() error) error {
	var since time.Time
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		began := time.Now()
		err := attempt()
		if err == nil || !passing(err) {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		// An attempt that outlived the time for a reply without timing out had been working.
		if since.IsZero() || time.Since(began) > replyTime && !errors.Is(err, context.DeadlineExceeded) {
			since = time.Now()
		}
		if !c.answered.Load() || time.Since(since) > patience {
			return c.unreachable(err)
		}
		if time.Since(since) > 2*time.Second && c.Notify != nil && !c.away.Swap(true) {
			c.Notify(fmt.Sprintf("waiting up to %v for the server: %v", patience, cause(err)))
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// passing reports whether the same request may succeed later.
func passing(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	if !ok {
		return true
	}
	switch refusal.Status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// open sends a request once, and returns the body of a successful reply.
func (c *Client) open(ctx context.Context, r request) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, cmp.Or(r.method, http.MethodGet), c.URL+r.path, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	req.URL.RawQuery = r.query.Encode()
	if r.header != nil {
		req.Header = r.header.Clone()
	}
	if r.body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if c.Token != "" {
		req.Header.Set("Authorization", "Bearer "+c.Token)
	}
	resp, err := c.HTTP.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode/100 != 2 {
		defer resp.Body.Close()
		return nil, c.refusal(resp)
	}
	c.answered.Store(true)
	c.away.Store(false)
	return resp.Body, nil
}

func (c *Client) refusal(resp *http.Response) error {
	if resp.StatusCode == http.StatusUnauthorized {
		return &Error{resp.StatusCode, fmt.Sprintf("the server at %s wants its token: put it in $TANDEM_TOKEN, or under token in the config", c.URL)}
	}
	var problem api.Problem
	if json.NewDecoder(io.LimitReader(resp.Body, 1<<20)).Decode(&problem) != nil || problem.Detail == "" {
		return c.notTandem(resp.StatusCode)
	}
	message := problem.Detail
	for _, field := range problem.Errors {
		if field != nil && !strings.Contains(message, field.Message) {
			message += fmt.Sprintf("; %s: %s", strings.TrimPrefix(field.Location, "body."), field.Message)
		}
	}
	return &Error{resp.StatusCode, message}
}

func (c *Client) notTandem(status int) error {
	return &Error{status, fmt.Sprintf("%s did not answer as tandem does (HTTP %d): give the address that `tandem serve` listens on", c.URL, status)}
}

func (c *Client) unreachable(err error) error {
	if _, ok := errors.AsType[*Error](err); ok {
		return err
	}
	return fmt.Errorf("cannot reach tandem at %s (%w): check the address, and that `tandem serve` runs there", c.URL, cause(err))
}

// cause strips the method and address that net/http puts before an error.
func cause(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

func encode(v any) ([]byte, error) {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false) // meta comes back as it was sent
	err := e.Encode(v)
	return b.Bytes(), err
}

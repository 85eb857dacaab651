package executor

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"

	"tandem/skills/internal/fault"
	"tandem/skills/internal/formula"
)

const maxRedirects = 5

// transport uses each connection once, and only HTTP/1. Otherwise net/http sends a request again
// by itself when a connection or stream that it took for good turns out broken.
var transport = func() *http.Transport {
	t := &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		DisableKeepAlives:      true,
		MaxResponseHeaderBytes: formula.MaxBytes,
		Protocols:              new(http.Protocols),
	}
	t.Protocols.SetHTTP1(true)
	return t
}()

// An HTTP sends the form to a URL, once.
type HTTP struct {
	Address *Address
	Method  string
	Header  http.Header
	Result  *formula.Program // picks the value from the reply; nil takes it all
	Reads   bool             // the call has no effects, so it may be redirected
	Secrets *Secrets
}

// Run implements Executor.
func (h HTTP) Run(ctx context.Context, form *formula.Object) (Output, error) {
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	request, err := h.request(httptrace.WithClientTrace(ctx, trace), form)
	if err != nil {
		return Output{}, err
	}
	client := http.Client{Transport: transport, CheckRedirect: h.redirect}
	response, err := client.Do(request)
	if err != nil {
		return Output{}, broken(ctx, request.URL.Host, connected.Load(), err)
	}
	defer response.Body.Close()

	body, err := io.ReadAll(io.LimitReader(response.Body, formula.MaxBytes+1))
	switch {
	case response.StatusCode/100 != 2:
		return Output{}, h.refused(request.URL.Host, response.StatusCode, body)
	case err != nil:
		return Output{}, broken(ctx, request.URL.Host, true, err)
	}
	output, err := h.value(ctx, form, response.Header.Get("Content-Type"), body)
	switch {
	case err == nil:
		return output, nil
	case ctx.Err() != nil:
		return Output{}, stopped(ctx, fault.Unsure, "reading the reply")
	}
	return Output{}, fault.New(fault.Unsure, "%s accepted the request, but its reply cannot be used: %v", request.URL.Host, err)
}

func (h HTTP) request(ctx context.Context, form *formula.Object) (*http.Request, error) {
	address, rest, err := h.Address.fill(form)
	if err != nil {
		return nil, err
	}
	header := http.Header{"User-Agent": {"tandem"}, "Accept": {"application/json, */*;q=0.5"}}
	var body formula.Encoding
	if h.Method == http.MethodGet {
		address, err = h.Address.addQuery(address, rest)
	} else {
		body, err = formula.Encode(rest)
		header.Set("Content-Type", "application/json")
	}
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, h.Method, address, bytes.NewReader(body.JSON))
	if err != nil {
		return nil, fault.New(fault.InvalidForm, "the form's values do not make a valid URL: check them against the skill's url")
	}
	maps.Copy(header, h.Header)
	request.Header = header
	if host := header.Get("Host"); host != "" {
		request.Host = host
	}
	return request, nil
}

// redirect follows only what repeats a harmless request unchanged, at the same server.
func (h HTTP) redirect(next *http.Request, before []*http.Request) error {
	from, to := before[len(before)-1].URL, next.URL
	upgrade := to.Scheme == "https" && from.Port() == ""
	sameServer := strings.EqualFold(from.Host, to.Host) && (from.Scheme == to.Scheme || upgrade)
	if !h.Reads || !sameServer || next.Method != h.Method || len(before) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

func broken(ctx context.Context, host string, connected bool, err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err // the URL may hold a secret
	}
	switch {
	case connected && ctx.Err() != nil:
		return stopped(ctx, fault.Unsure, "the call to "+host)
	case connected:
		return fault.New(fault.Unsure, "the call to %s broke off (%v): check the server", host, err)
	case errors.Is(ctx.Err(), context.Canceled):
		return stopped(ctx, fault.Failed, "connecting to "+host)
	}
	// No deadline is wrapped, since that would say that the request may have arrived.
	return fault.New(fault.Failed, "%s cannot be reached, and nothing was sent (%v): check the skill's url and the server", host, err)
}

func (h HTTP) refused(host string, status int, body []byte) error {
	kind, remedy := fault.Failed, "check the values and the skill's url"
	switch {
	case status < 400:
		kind, remedy = fault.Unsure, "this redirect is not followed, so put the final address in the skill's url"
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		remedy = "check the key in the skill's headers"
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable:
		remedy = "try again later"
	case status >= 500:
		kind, remedy = fault.Unsure, "check the server"
	}
	return fault.New(kind, "%s answered %d %s%s: %s", host, status, http.StatusText(status), excerpt(body, h.Secrets, false), remedy)
}

func (h HTTP) value(ctx context.Context, form *formula.Object, contentType string, body []byte) (Output, error) {
	if len(body) > formula.MaxBytes {
		return Output{}, errors.New("it is larger than 1 MiB: ask the server for less")
	}
	reply, err := read(body)
	if err != nil {
		return Output{}, err
	}
	mediaType, _, _ := strings.Cut(contentType, ";")
	if reply.JSON == nil && reply.Value != nil && strings.HasSuffix(strings.TrimSpace(mediaType), "json") {
		return Output{}, errors.New("it is labelled as JSON but is not: check the server")
	}
	if h.Result == nil {
		return reply, nil
	}
	fields, ok := reply.Value.(*formula.Object)
	if !ok {
		fields = &formula.Object{}
	}
	variables := Variables(fields, "reply", reply.Value)
	variables["args"] = form
	result, err := h.Result.Run(ctx, variables)
	if err == nil && result.Value == nil {
		err = errors.New("it has no value: correct it, or give a fallback with ??")
	}
	if err != nil {
		return Output{}, fmt.Errorf("in result, where `reply` is%s, %w", cmp.Or(excerpt(body, h.Secrets, false), " empty"), err)
	}
	return Output{Value: result.Value, Inexact: result.Inexact}, nil
}

package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	versionHeader = "Mcp-Protocol-Version"
	sessionHeader = "Mcp-Session-Id"
)

// An unsent error is one after which the server surely did nothing.
type unsent struct{ error }

// A remote is the HTTP side of a server with a URL.
type remote struct {
	transport *http.Transport
	headers   map[string]string
	version   atomic.Value // the protocol's, once agreed; the SDK cannot tell a wrapped connection
}

func dialRemote(ctx context.Context, s Server) (*remote, sdk.Connection, error) {
	r := &remote{transport: &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true}, headers: s.Headers}
	transport := sdk.StreamableClientTransport{Endpoint: s.URL, HTTPClient: &http.Client{Transport: r}, MaxRetries: -1, DisableStandaloneSSE: true}
	conn, err := transport.Connect(ctx)
	return r, conn, err
}

// RoundTrip follows no redirect, which would take the headers somewhere that the config does not name.
func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	if request.Method == http.MethodDelete { // a farewell, which must not hold up an exit
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, exitGrace)
		defer cancel()
	}
	request = request.Clone(ctx)
	for name, value := range r.headers {
		request.Header.Set(name, strings.TrimSpace(value))
	}
	if version, agreed := r.version.Load().(string); agreed {
		request.Header.Set(versionHeader, cmp.Or(request.Header.Get(versionHeader), version))
	}
	response, err := r.transport.RoundTrip(request)
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return nil, unsent{fmt.Errorf("it cannot be reached (%w)", failed.Err)}
	}
	if err != nil {
		return nil, err
	}
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		err = unsent{fmt.Errorf("it answered %d; check the headers in the config", status)}
	case status/100 == 3:
		err = fmt.Errorf("it answered %d, a redirect; put the new address in the config", status)
	case status == http.StatusNotFound && request.Header.Get(sessionHeader) != "":
		// The session is lost, which the SDK overlooks if the body holds an error.
		response.Body.Close()
		response.Body = http.NoBody
		return response, nil
	default:
		response.Body = http.MaxBytesReader(nil, response.Body, maxMessage)
		return response, nil
	}
	response.Body.Close()
	return nil, err
}

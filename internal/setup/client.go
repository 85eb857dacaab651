package setup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"tandem/internal/config"
)

// askTimeout bounds a question that a working server answers at once.
const askTimeout = 5 * time.Second

// direct reaches a model server as the pool does: with no proxy and no redirects.
var direct = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true, DialContext: (&net.Dialer{Timeout: 3 * time.Second}).DialContext},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func addressOf(serverURL string) string {
	u, err := url.Parse(serverURL)
	if err != nil {
		return ""
	}
	return u.Host
}

// startable reports whether a server started on this machine could answer at the URL.
func startable(serverURL string) bool {
	address := addressOf(serverURL)
	return config.Loopback(address) && serverURL == "http://"+address
}

// send returns a successful response. size is that of a body which is not in memory.
func send(ctx context.Context, method, url, key string, body io.Reader, size int64) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, url, body)
	if err != nil {
		return nil, err
	}
	if size > 0 {
		req.ContentLength = size
	}
	if key != "" {
		req.Header.Set("Authorization", "Bearer "+key)
	}
	resp, err := direct.Do(req)
	if err != nil {
		return nil, withoutURL(err)
	}
	if resp.StatusCode/100 == 2 {
		return resp, nil
	}
	defer resp.Body.Close()
	var refusal struct{ Error string }
	if json.NewDecoder(io.LimitReader(resp.Body, 1<<16)).Decode(&refusal) == nil && refusal.Error != "" {
		return nil, errors.New(refusal.Error)
	}
	return nil, fmt.Errorf("it answered %s", resp.Status)
}

// withoutURL drops the address from a client's error, where it may be long and signed.
func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

// A listed is a model in the reply of /v1/models.
type listed struct {
	ID    string `json:"id"`
	Owner string `json:"owned_by"`
}

func listModels(ctx context.Context, root, key string, patience time.Duration) ([]listed, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	resp, err := send(ctx, http.MethodGet, root+"/v1/models", key, nil, 0)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	var reply struct{ Data []listed }
	err = json.NewDecoder(resp.Body).Decode(&reply)
	return reply.Data, err
}

package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/gofrs/flock"

	"tandem/internal/config"
)

// The routes that only the private address has.
const (
	identityPath = "/owner"
	yieldPath    = "/owner/yield"
	embedPath    = "/owner/embed"
)

const (
	askTimeout   = 5 * time.Second
	pollInterval = 20 * time.Millisecond
	slowPoll     = 100 * time.Millisecond
	quietWait    = 2 * time.Second // a handover that is over by then needs no word
)

// An identity is what an owner says of itself.
type identity struct {
	Server     bool              `json:"server"` // false: a command, which will leave
	PID        int               `json:"pid"`
	ConfigPath string            `json:"config_path"`
	Endpoints  []string          `json:"endpoints"`
	Settings   map[string]string `json:"settings"` // fingerprints, by config key
	Warnings   []string          `json:"warnings"` // of broken skill files and MCP servers
}

func (id identity) String() string {
	name := "another tandem command"
	if id.Server {
		name = "`tandem serve`"
	}
	if id.ConfigPath == "" {
		return fmt.Sprintf("%s (process %d, no config file)", name, id.PID)
	}
	return fmt.Sprintf("%s (process %d, config %s)", name, id.PID, id.ConfigPath)
}

// newTransport ignores proxy variables, and keeps a connection for each task that a batch has open.
func newTransport() *http.Transport {
	return &http.Transport{
		DialContext:         (&net.Dialer{Timeout: askTimeout}).DialContext,
		MaxIdleConnsPerHost: 1024,
		IdleConnTimeout:     time.Minute,
		DisableCompression:  true,
	}
}

// ask sends the owner a request with no body, on a connection of its own, and decodes the reply.
func (o owner) ask(ctx context.Context, method, path string, reply any) (status int, err error) {
	return o.send(ctx, method, path, nil, reply)
}

func (o owner) send(ctx context.Context, method, path string, body io.Reader, reply any) (status int, err error) {
	if !config.Loopback(o.Address) {
		return 0, errors.New("the owner's address is not on this machine")
	}
	req, err := http.NewRequestWithContext(ctx, method, "http://"+o.Address+path, body)
	if err != nil {
		return 0, err
	}
	req.Header.Set("Authorization", "Bearer "+o.Token)
	req.Close = true
	resp, err := newTransport().RoundTrip(req)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	if reply != nil {
		err = json.NewDecoder(resp.Body).Decode(reply)
	}
	return resp.StatusCode, err
}

// identify reports false if the record is stale, or the owner does not answer.
func (o owner) identify(ctx context.Context) (identity, bool) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	var id identity
	status, err := o.ask(ctx, http.MethodGet, identityPath, &id)
	return id, err == nil && status == http.StatusOK && id.PID == o.PID
}

// claim returns the folder's lock once it is free. Until then it shows each owner that answers to
// settle, and returns no lock if settle is content with that owner, or fails.
func (f folder) claim(ctx context.Context, notify func(string), settle func(owner, identity) (bool, error)) (*flock.Flock, error) {
	start, answered := time.Now(), time.Now()
	for {
		if lock, err := f.tryLock(); lock != nil || err != nil {
			return lock, err
		}
		o, err := f.recordedOwner()
		if err != nil {
			return nil, err
		}
		if id, ok := o.identify(ctx); ok {
			if content, err := settle(o, id); content || err != nil {
				return nil, err
			}
			answered = time.Now()
		} else if time.Since(answered) > quietWait && ctx.Err() == nil {
			notify(f.silence(o))
		}
		pause := pollInterval
		if time.Since(start) > quietWait {
			pause = slowPoll
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (f folder) silence(o owner) string {
	if o.PID == 0 {
		return fmt.Sprintf("waiting for the tandem process that is starting or stopping in %s", f)
	}
	return fmt.Sprintf("waiting for process %d, which owns %s and does not answer: resume it if it is suspended, or end it", o.PID, f)
}

// withoutRepeats passes each line on once. It is not safe for concurrent use.
func withoutRepeats(notify func(string)) func(string) {
	said := map[string]bool{}
	return func(line string) {
		if notify != nil && !said[line] {
			said[line] = true
			notify(line)
		}
	}
}

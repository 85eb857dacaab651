package setup

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"

	"tandem/internal/config"
)

// An ollama is a client for the routes that manage an Ollama's models.
type ollama struct{ url, key string }

func (ollama) title() string        { return "Ollama" }
func (ollama) hostVariable() string { return "OLLAMA_HOST" }
func (o ollama) address() string    { return addressOf(o.url) }
func (o ollama) local() bool        { return config.Loopback(o.address()) }

func (ollama) command(r record, inherited []string) *exec.Cmd {
	cmd := exec.Command(r.Program, "serve")
	// Unless told not to, Ollama calls its makers as it starts.
	cmd.Env = append([]string{"OLLAMA_NO_CLOUD=1"}, inherited...)
	if r.Store != "" {
		cmd.Env = append(cmd.Env, "OLLAMA_MODELS="+r.Store)
	}
	return cmd
}

func (o ollama) send(ctx context.Context, method, path string, body io.Reader, size int64) (*http.Response, error) {
	return send(ctx, method, o.url+path, o.key, body, size)
}

func (o ollama) post(ctx context.Context, path string, request any) (*http.Response, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	return o.send(ctx, http.MethodPost, path, bytes.NewReader(body), 0)
}

func (o ollama) get(ctx context.Context, path string, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	resp, err := o.send(ctx, http.MethodGet, path, nil, 0)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if err := json.NewDecoder(resp.Body).Decode(reply); err != nil {
		return fmt.Errorf("its reply is not Ollama's: %w", err)
	}
	return nil
}

func (o ollama) version(ctx context.Context) (string, error) {
	var reply struct{ Version string }
	err := o.get(ctx, "/api/version", &reply)
	if err == nil && reply.Version == "" {
		err = errors.New("its reply is not Ollama's")
	}
	return reply.Version, err
}

func (o ollama) answers(ctx context.Context) bool {
	_, err := o.version(ctx)
	return err == nil
}

// A shelf is the models that an Ollama has.
type shelf []shelved

type shelved struct {
	Name       string `json:"name"`
	Digest     string `json:"digest"`
	Size       uint64 `json:"size"`
	RemoteHost string `json:"remote_host"` // set for a cloud model
}

func (s shelf) find(name string) (shelved, bool) {
	for _, m := range s {
		if sameModel(m.Name, name) {
			return m, true
		}
	}
	return shelved{}, false
}

func (s shelf) has(name string) bool {
	_, ok := s.find(name)
	return ok
}

func (o ollama) shelf(ctx context.Context) (shelf, error) {
	var reply struct{ Models shelf }
	if err := o.get(ctx, "/api/tags", &reply); err != nil {
		return nil, fmt.Errorf("list the models at %s: %w", o.url, err)
	}
	return reply.Models, nil
}

// trainedWindow returns the longest window that a model can use, or 0 if Ollama does not say.
func (o ollama) trainedWindow(ctx context.Context, model string) int {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	resp, err := o.post(ctx, "/api/show", map[string]string{"model": model})
	if err != nil {
		return 0
	}
	defer resp.Body.Close()
	var reply struct {
		Info map[string]any `json:"model_info"`
	}
	if json.NewDecoder(resp.Body).Decode(&reply) != nil {
		return 0
	}
	tokens, _ := reply.Info[fmt.Sprint(reply.Info["general.architecture"], ".context_length")].(float64)
	return int(tokens)
}

// An update is one line of the progress of a pull or a create.
type update struct {
	Status    any    `json:"status"` // words, or beside an error a number
	Error     string `json:"error"`
	Digest    string `json:"digest"`
	Total     int64  `json:"total"`
	Completed int64  `json:"completed"`
}

// A failure is an error that Ollama itself reported in the middle of its work.
type failure string

func (f failure) Error() string { return strings.TrimSpace(string(f)) }

// stream follows a long operation. Only the status "success" ends it well.
func (o ollama) stream(ctx context.Context, path string, request any, each func(update) error) error {
	resp, err := o.post(ctx, path, request)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	for lines := json.NewDecoder(resp.Body); ; {
		var u update
		if err := lines.Decode(&u); err != nil {
			return fmt.Errorf("Ollama broke off: %w", err)
		}
		if u.Error != "" {
			return failure(u.Error)
		}
		if u.Status == "success" {
			return nil
		}
		if err := each(u); err != nil {
			return err
		}
	}
}

func (o ollama) hasBlob(ctx context.Context, digest string) bool {
	resp, err := o.send(ctx, http.MethodHead, "/api/blobs/sha256:"+digest, nil, 0)
	return err == nil && resp.Body.Close() == nil
}

func (o ollama) putBlob(ctx context.Context, digest string, content io.Reader, size int64) error {
	resp, err := o.send(ctx, http.MethodPost, "/api/blobs/sha256:"+digest, content, size)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

package config

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"tandem/internal/yamlfile"
	"tandem/pool"
)

const (
	maxSlots   = 4096
	maxThreads = 4096
	minContext = 256
	maxTokens  = 1 << 24
)

var kinds = []string{string(pool.Ollama), string(pool.LlamaCpp), string(pool.GenieX), string(pool.OpenAI)}

func (c *Config) readEndpoints(list value) {
	firstLine := map[string]int{}
	for _, v := range list.list() {
		e := v.endpoint()
		identity := cmp.Or(e.Name, e.URL)
		if line, taken := firstLine[identity]; taken && identity != "" {
			v.fail("the endpoint on line %d is also %s: merge the two, or give each its own name", line, identity)
		}
		firstLine[identity] = v.line
		c.Endpoints = append(c.Endpoints, e)
	}
}

func (v value) endpoint() (e pool.Endpoint) {
	before := len(v.file.faults)
	v.mapping(keys{
		"name":       func(v value) { e.Name = v.text() },
		"url":        func(v value) { e.URL = v.url() },
		"kind":       func(v value) { e.Kind = v.kind() },
		"key":        func(v value) { e.Key = v.secret() },
		"slots":      func(v value) { e.Slots = v.integer(1, maxSlots) },
		"planner":    func(v value) { e.Planner = v.text() },
		"worker":     func(v value) { e.Worker = v.text() },
		"embedder":   func(v value) { e.Embedder = v.text() },
		"coder":      func(v value) { e.Coder = v.text() },
		"context":    func(v value) { e.Context = v.integer(minContext, maxTokens) },
		"threads":    func(v value) { e.Threads = v.integer(1, maxThreads) },
		"keep_alive": func(v value) { e.KeepAlive = v.keepAlive() },
		"max_tokens": func(v value) { e.MaxTokens = v.integer(1, maxTokens) },
		"timeout":    func(v value) { e.Timeout = v.duration() },
		"optional":   func(v value) { e.Optional = v.boolean() },
	})
	// After a fault, whatever seems to be missing is most likely the same fault again.
	if len(v.file.faults) == before {
		v.checkComplete(e)
	}
	if err := e.Validate(); err != nil && len(v.file.faults) == before {
		v.fail("%v", err)
	}
	return e
}

func (v value) checkComplete(e pool.Endpoint) {
	if e.URL == "" {
		v.fail(`url is missing: add one, such as url: "http://127.0.0.1:11434"`)
	}
	if e.Kind == "" {
		v.fail("kind is missing: add one of %s", strings.Join(kinds, ", "))
	}
	if cmp.Or(e.Planner, e.Worker, e.Embedder, e.Coder) == "" {
		v.fail("it has no model: name one as planner, worker, embedder or coder")
	}
}

func (v value) url() string {
	text := v.text()
	if text == "" {
		return ""
	}
	u, err := url.Parse(text)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || !validPort(u.Port()):
		v.fail("this is not an HTTP address: write one such as http://127.0.0.1:11434")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		v.fail("the address holds a password or a query, which would reach the logs: remove it, and put a secret in key")
	default:
		return strings.TrimRight(text, "/")
	}
	return ""
}

func validPort(port string) bool {
	_, err := strconv.ParseUint(port, 10, 16)
	return port == "" || err == nil
}

func (v value) kind() pool.Kind {
	text := strings.ToLower(v.text())
	if text != "" && !slices.Contains(kinds, text) {
		v.fail("unknown kind %q: %s", text, yamlfile.Suggest(text, kinds))
	}
	return pool.Kind(text)
}

func (v value) keepAlive() time.Duration {
	if v.is("forever", "for ever", "-1") {
		return -1
	}
	return v.duration()
}

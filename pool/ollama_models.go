package pool

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

type ollamaListing struct {
	Models []ollamaListed
}

type ollamaListed struct {
	Name, Digest string
	RemoteHost   string `json:"remote_host"`
	Window       int    `json:"context_length"`
}

func (l ollamaListing) find(name string) (ollamaListed, bool) {
	for _, m := range l.Models {
		if sameModel(m.Name, name) {
			return m, true
		}
	}
	return ollamaListed{}, false
}

func (s *ollama) inspect(ctx context.Context) (map[string]sighting, error) {
	var installed, running ollamaListing
	if err := s.fetch(ctx, s.root+"/api/tags", nil, &installed); err != nil {
		return nil, err
	}
	reportsRunning := s.fetch(ctx, s.root+"/api/ps", nil, &running) == nil // a proxy or an imitation may not
	models := map[string]sighting{}
	for _, name := range s.cfg.modelNames() {
		var seen sighting
		switch m, listed := installed.find(name); {
		case strings.HasSuffix(name, ":cloud") || strings.Contains(name, ":") && strings.HasSuffix(name, "-cloud"):
			seen.digest, seen.residence = m.Digest, loaded
		case !listed:
			seen.absent = fmt.Sprintf("does not have %s: run `tandem setup`, or `ollama pull %[1]s` there", name)
		case m.RemoteHost != "":
			seen.absent = fmt.Sprintf("would send calls for %s to Ollama's cloud: to allow that, configure it by its cloud name", name)
		default:
			seen.description = s.describe(ctx, name, m.Digest)
			if r, ok := running.find(name); ok && r.Window != 0 && r.Window != seen.window {
				seen.residence = loadedOtherwise
			} else if ok {
				seen.residence = loaded
			} else if reportsRunning {
				seen.residence = notLoaded
			}
		}
		models[name] = seen
	}
	return models, nil
}

func (s *ollama) describe(ctx context.Context, name, digest string) description {
	s.mu.Lock()
	d, known := s.shown[name]
	s.mu.Unlock()
	if known && d.digest == digest {
		return d
	}
	d = description{digest: digest, window: s.cfg.Context}
	var shown struct {
		Capabilities []string
		Parameters   string
		Info         map[string]any `json:"model_info"`
	}
	if s.fetch(ctx, s.root+"/api/show", map[string]string{"model": name}, &shown) != nil {
		return d
	}
	d.capabilities = shown.Capabilities
	if count, ok := shown.Info["general.parameter_count"].(float64); ok {
		d.parameters = int64(count)
	}
	// Ollama clamps the window to the trained length without saying so.
	if trained, ok := shown.Info[fmt.Sprint(shown.Info["general.architecture"], ".context_length")].(float64); ok && trained > 0 {
		d.window = min(d.window, int(trained))
	}
	for line := range strings.Lines(shown.Parameters) {
		if word, ok := strings.CutPrefix(line, "stop "); ok {
			if word, err := strconv.Unquote(strings.TrimSpace(word)); err == nil {
				d.stops = append(d.stops, word)
			}
		}
	}
	s.mu.Lock()
	s.shown[name] = d
	s.mu.Unlock()
	return d
}

package gateway

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"tandem/pool"
)

// imitatedVersion is the release of Ollama whose routes these follow. Clients compare it with the
// releases that brought features, so tandem's own version would mislead them.
const imitatedVersion = "0.24.0"

// models lists every name that a client may ask for: tandem, the tiers, then the real models.
func (g *gateway) models(ctx context.Context) []pool.Model {
	listed := []pool.Model{{Name: taskModel, Capabilities: []string{"completion"}}}
	var configured []pool.Model
	for _, m := range g.Pool.Models(ctx) {
		if len(m.Capabilities) == 0 && m.Tier == pool.Embedder {
			m.Capabilities = []string{"embedding"}
		} else if len(m.Capabilities) == 0 {
			m.Capabilities = []string{"completion"}
		}
		if m.Tier == pool.Planner || m.Tier == pool.Worker {
			listed[0].Context = narrowest(listed[0].Context, m.Context)
		}
		listed = merged(listed, pool.Model{Name: string(m.Tier), Context: m.Context, Capabilities: m.Capabilities})
		configured = append(configured, m)
	}
	for _, m := range configured {
		listed = merged(listed, m)
	}
	return listed
}

// merged adds m to the list. A name that stands for several models has the narrowest window among
// them, and whatever one of them can do, since the pool picks a model that can honour the request.
func merged(list []pool.Model, m pool.Model) []pool.Model {
	i := slices.IndexFunc(list, func(other pool.Model) bool { return baseName(other.Name) == baseName(m.Name) })
	if i < 0 {
		return append(list, m)
	}
	known := &list[i]
	known.Context, known.Resident = narrowest(known.Context, m.Context), known.Resident || m.Resident
	known.Capabilities = slices.Compact(slices.Sorted(slices.Values(slices.Concat(known.Capabilities, m.Capabilities))))
	return list
}

// narrowest returns the smaller of two windows, of which zero is unknown.
func narrowest(a, b int) int { return cmp.Or(min(a, b), a, b) }

func (g *gateway) findModel(ctx context.Context, name string) (pool.Model, error) {
	var names []string
	for _, m := range g.models(ctx) {
		if baseName(m.Name) == baseName(name) {
			return m, nil
		}
		names = append(names, m.Name)
	}
	return pool.Model{}, refuse(http.StatusNotFound, "model_not_found", "model %.100q not found: use one of %s", name, strings.Join(names, ", "))
}

func (g *gateway) openAIModels(r *http.Request) (any, error) {
	var data []object
	for _, m := range g.models(r.Context()) {
		data = append(data, g.openAIEntry(m))
	}
	return object{"object": "list", "data": data}, nil
}

func (g *gateway) openAIModel(r *http.Request) (any, error) {
	m, err := g.findModel(r.Context(), r.PathValue("name"))
	return g.openAIEntry(m), err
}

func (g *gateway) openAIEntry(m pool.Model) object {
	return object{"id": m.Name, "object": "model", "created": g.started.Unix(), "owned_by": "tandem"}
}

func (g *gateway) ollamaTags(r *http.Request) (any, error) {
	var models []object
	for _, m := range g.models(r.Context()) {
		entry := ollamaEntry(m)
		entry["modified_at"] = g.started
		models = append(models, entry)
	}
	return object{"models": models}, nil
}

func (g *gateway) ollamaResident(r *http.Request) (any, error) {
	models := []object{}
	for _, m := range g.models(r.Context()) {
		if m.Resident {
			entry := ollamaEntry(m)
			entry["size_vram"], entry["context_length"] = 0, m.Context
			entry["expires_at"] = g.started.AddDate(100, 0, 0) // not known, and a past time reads as "stopping"
			models = append(models, entry)
		}
	}
	return object{"models": models}, nil
}

// ollamaEntry always has a digest, because the ollama command panics on a short one.
func ollamaEntry(m pool.Model) object {
	digest := strings.TrimPrefix(m.Digest, "sha256:")
	if len(digest) < 12 {
		digest = fmt.Sprintf("%x", sha256.Sum256([]byte(m.Name)))
	}
	return object{"name": m.Name, "model": m.Name, "digest": digest, "size": 0, "details": ollamaDetails()}
}

func ollamaDetails() object {
	return object{"parent_model": "", "format": "", "family": "tandem", "families": []string{"tandem"}, "parameter_size": "", "quantization_level": ""}
}

func (g *gateway) ollamaShow(r *http.Request) (any, error) {
	var in struct{ Model, Name string }
	if err := decode(r, &in); err != nil {
		return nil, err
	}
	if in.Model+in.Name == "" {
		return nil, invalid("model", "is required")
	}
	m, err := g.findModel(r.Context(), cmp.Or(in.Model, in.Name))
	info := object{"general.architecture": "tandem", "general.basename": m.Name} // clients find the window by the architecture
	if m.Context > 0 {
		info["tandem.context_length"] = m.Context
	}
	return object{"modified_at": g.started, "details": ollamaDetails(), "model_info": info, "capabilities": m.Capabilities}, err
}

func ollamaVersion(*http.Request) (any, error) { return object{"version": imitatedVersion}, nil }

// ollamaManage refuses to change the models. `ollama run` tries a pull after an unknown name, so
// this is the message that its user sees.
func (g *gateway) ollamaManage(r *http.Request) (any, error) {
	var names []string
	for _, m := range g.models(r.Context()) {
		names = append(names, m.Name)
	}
	return nil, refuse(http.StatusNotImplemented, "not_supported",
		"tandem serves the models of its config (%s): add others on an endpoint itself, name them in the config, and run `tandem reload`", strings.Join(names, ", "))
}

package app

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"tandem/harness"
	"tandem/internal/mcp"
	"tandem/skills"
)

// serveMCP offers the roots that are in force. Its tasks pass through admit as any from the network do.
func (p *process) serveMCP(w http.ResponseWriter, r *http.Request) {
	service := mcp.Service{
		Version: p.version, Run: p.runTask,
		Skills: func() []skills.Skill { return p.runner.refresh().registry.All() },
		Get: func(ctx context.Context, id string) (harness.Result, error) {
			state, err := p.queue.Get(ctx, id)
			return state.Result, err
		},
		Call: func(ctx context.Context, skill string, args json.RawMessage) harness.Result {
			_, h := p.runner.current()
			return h.Call(ctx, skill, args, harness.Options{})
		},
	}
	for _, root := range p.runner.configInForce().Roots {
		service.Roots = append(service.Roots, root.Path)
	}
	mcp.Handler(service).ServeHTTP(w, r)
}

// withServers adds the servers' tools to tandem's own skills, whose names they cannot take.
func withServers(own []skills.Skill, servers *mcp.Clients) []skills.Skill {
	tools := slices.DeleteFunc(servers.Skills(), func(tool skills.Skill) bool {
		return slices.ContainsFunc(own, func(s skills.Skill) bool { return s.Name == tool.Name })
	})
	return slices.Concat(own, tools)
}

package config

import (
	"strings"

	"tandem/internal/mcp"
)

func (c *Config) readServers(v value) {
	for name, entry := range v.entries() {
		before := len(v.file.faults)
		server := entry.server()
		if err := server.Validate(name); err != nil && len(v.file.faults) == before {
			entry.fail("%v", err)
		}
		if c.MCP == nil {
			c.MCP = map[string]mcp.Server{}
		}
		c.MCP[name] = server
	}
}

func (v value) server() (s mcp.Server) {
	v.mapping(keys{
		"command": func(v value) {
			for _, word := range v.list() { // an empty argument is one too
				s.Command, s.Dir = append(s.Command, word.text()), v.file.dir
			}
		},
		"env":     func(v value) { s.Env = v.texts(value.text) },
		"url":     func(v value) { s.URL = v.text() },
		"headers": func(v value) { s.Headers = v.texts(value.secret) },
		"mode":    func(v value) { s.Mode = strings.ToLower(v.text()) },
		"allow":   func(v value) { s.Allow = v.each(value.text) },
		"drop":    func(v value) { s.Drop = v.each(value.text) },
		"effects": func(v value) { s.Effects = v.texts(value.text) },
		"timeout": func(v value) { s.Timeout = v.duration() },
	})
	return s
}

// texts reads a mapping whose keys are the user's own.
func (v value) texts(read func(value) string) map[string]string {
	all := map[string]string{}
	for name, entry := range v.entries() {
		all[name] = read(entry)
	}
	return all
}

// ServerOf returns the MCP server whose tools have names like this one, or "" if there is none.
func (c *Config) ServerOf(skill string) (server string) {
	for name := range c.MCP {
		if strings.HasPrefix(skill, name+"_") && len(name) > len(server) {
			server = name
		}
	}
	return server
}

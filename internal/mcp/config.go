// Package mcp speaks the Model Context Protocol both ways. Connect makes skills of other servers'
// tools; Handler and Relay offer tandem's tasks and read-only skills to other agents.
//
// A server is a stranger's program: each has its own goroutine, deadline and size limits, and its
// failure reaches only the calls made to it. Everything here may be called concurrently.
package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"tandem/skills"
)

// The modes.
const (
	modeDraft    = "draft"
	modeReadOnly = "read-only"
	modeLive     = "live"
)

const (
	defaultTimeout = time.Minute
	maxServerName  = 24
	maxMessage     = 8 << 20
)

// A Server says how to reach one MCP server, and which of its tools to use. It has a Command or a URL.
type Server struct {
	Command []string
	Dir     string            // where Command runs
	Env     map[string]string // added to the little that Command inherits

	URL     string
	Headers map[string]string

	Mode    string            // draft (default), read-only or live
	Allow   []string          // patterns; with any, only the tools that match
	Drop    []string          // patterns; they outweigh Allow
	Effects map[string]string // by tool; they outweigh what the server declares
	Timeout time.Duration     // for a start and for each call; default 1 minute
}

// Validate says what is wrong with a server's settings, if anything.
func (s Server) Validate(name string) error {
	address, err := url.Parse(s.URL)
	switch {
	case skills.ValidateName(name+"_") != nil || len(name) > maxServerName:
		return fmt.Errorf("a server's name starts with a letter and has up to %d letters, digits, - and _", maxServerName)
	case (len(s.Command) == 0) == (s.URL == ""):
		return errors.New("give either command or url")
	case len(s.Command) > 0 && s.Command[0] == "":
		return errors.New("command must start with a program")
	case s.URL != "" && (err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == ""):
		return errors.New("url must be an address such as http://127.0.0.1:3000/mcp")
	case s.URL != "" && len(s.Env) > 0:
		return errors.New("env goes with command; a url takes headers")
	case s.URL == "" && len(s.Headers) > 0:
		return errors.New("headers go with url; a command takes env")
	case !slices.Contains([]string{"", modeDraft, modeReadOnly, modeLive}, s.Mode):
		return fmt.Errorf("mode %q is not %s, %s or %s", s.Mode, modeDraft, modeReadOnly, modeLive)
	case s.Timeout < 0:
		return errors.New("timeout must be positive")
	}
	for header, value := range s.Headers {
		if !httpguts.ValidHeaderFieldName(header) || !httpguts.ValidHeaderFieldValue(strings.TrimSpace(value)) {
			return fmt.Errorf("the header %q has a character that HTTP does not allow, in its name or its value", header)
		}
	}
	for _, pattern := range slices.Concat(s.Allow, s.Drop) {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%q is neither a tool's name nor a pattern such as send_*", pattern)
		}
	}
	effects := []skills.Effect{skills.Read, skills.RevertibleWrite, skills.WithheldEmission, skills.UnrecoverableEmission}
	for tool, effect := range s.Effects {
		if !slices.Contains(effects, skills.Effect(effect)) {
			return fmt.Errorf("the effect of %s must be one of %v", tool, effects)
		}
	}
	return nil
}

func (s Server) timeout() time.Duration { return cmp.Or(s.Timeout, defaultTimeout) }

var secretName = regexp.MustCompile(`(?i)token|secret|passw|key$|^authorization$|^cookie$`)

// hider takes the server's credentials out of whatever it says.
func (s Server) hider() *strings.Replacer {
	const shortest = 8 // a shorter value turns up by chance
	var pairs []string
	if address, err := url.Parse(s.URL); err == nil && s.URL != "" {
		pairs = append(pairs, s.URL, address.Scheme+"://"+address.Host) // a key may be in its path or query
	}
	for _, settings := range []map[string]string{s.Env, s.Headers} {
		for _, name := range slices.Sorted(maps.Keys(settings)) {
			value := strings.TrimSpace(settings[name])
			for _, secret := range []string{value, value[strings.LastIndexByte(value, ' ')+1:]} { // also without "Bearer"
				if secretName.MatchString(name) && len(secret) >= shortest {
					pairs = append(pairs, secret, "[hidden]")
				}
			}
		}
	}
	return strings.NewReplacer(pairs...)
}

// brief makes another program's words fit on a line.
func brief(text string, limit int) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || r >= 0x7f && r <= 0xa0 }), " ")
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return text
}

package config

import (
	"cmp"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/language"
)

const maxConcurrency = 10_000

// read fills c from the top level of a file.
func (c *Config) read(root value) {
	var listen value
	tokenFaulty := false
	root.mapping(keys{
		"listen": func(v value) { listen, c.Listen = v, cmp.Or(v.address(), c.Listen) },
		"token": func(v value) {
			before := len(v.file.faults)
			c.Token = v.secret()
			tokenFaulty = len(v.file.faults) > before
		},
		"metrics_token": func(v value) { c.MetricsToken = v.secret() },
		"hosts":         func(v value) { c.Hosts = v.each(value.host) },
		"data":          func(v value) { c.Data = cmp.Or(v.path(), c.Data) },
		"database":      func(v value) { c.Database = v.database() },
		"retention":     c.readRetention,
		"timeout":       func(v value) { c.Timeout = v.duration() },
		"load_timeout":  func(v value) { c.LoadTimeout = v.duration() },
		"cache":         c.readCache,
		"concurrency":   func(v value) { c.Concurrency = v.integer(0, maxConcurrency) },
		"locale":        func(v value) { c.Locale = v.locale() },
		"approve":       func(v value) { c.Approve = v.each(value.text) },
		"skills":        func(v value) { c.Skills = v.each(value.folder) },
		"roots":         c.readRoots,
		"keep_backups":  c.readKeepBackups,
		"mcp":           c.readServers,
		"agent":         c.readAgent,
		"endpoints":     c.readEndpoints,
		"search":        c.readSearch,
		"fetch":         c.readFetch,
		"notes":         c.readNotes,
	})
	if c.Token == "" && !tokenFaulty && !Loopback(c.Listen) {
		listen.fail("other machines can reach %s, so it needs a token: set token, or listen on %s", c.Listen, defaultListen)
	}
}

func (c *Config) readRetention(v value) {
	if !v.is("forever", "for ever") {
		c.Retention = v.duration()
	}
}

func (c *Config) readCache(v value) {
	switch {
	case v.is("", "on", "true"):
	case v.is("off", "false", "0"):
		c.CacheBytes = 0
	default:
		c.CacheBytes = v.size()
	}
}

// Loopback reports whether only this machine can reach a host:port.
func Loopback(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

func (v value) address() string {
	text := v.text()
	if text == "" {
		return ""
	}
	_, port, _ := net.SplitHostPort(text)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		v.fail("cannot use %q: write a host and a port, such as %s", text, defaultListen)
		return ""
	}
	return text
}

var hostName = regexp.MustCompile(`^[a-z0-9_]([a-z0-9_.-]*[a-z0-9_])?$`)

func (v value) host() string {
	text := strings.ToLower(v.text())
	if ip, err := netip.ParseAddr(strings.Trim(text, "[]")); err == nil {
		return ip.String()
	}
	if text != "" && !hostName.MatchString(text) {
		v.fail("cannot use %q: write a name alone, such as tandem.example.org, with no scheme, port or wildcard", text)
	}
	return text
}

func (v value) database() string {
	text := v.text()
	if text != "" && !strings.HasPrefix(text, "postgres://") && !strings.HasPrefix(text, "postgresql://") {
		v.fail("this is not a PostgreSQL URL: write postgres://user:password@host/name, or remove the key to use SQLite")
	}
	return text
}

func (v value) locale() string {
	text := v.text()
	if text == "" {
		return ""
	}
	name, _, _ := strings.Cut(text, ".") // as in en_GB.UTF-8
	tag, err := language.Parse(name)
	if err != nil {
		v.fail("cannot use %q: write a language and a region, such as en-GB or de-DE", text)
		return ""
	}
	return tag.String()
}

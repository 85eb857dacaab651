package fetch

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// ErrRefused marks a URL that the rules do not admit. Nothing was sent to it.
var ErrRefused = errors.New("it is refused")

func refuse(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrRefused, fmt.Sprintf(format, args...))
}

// A list is the rules of allow or deny.
type list []rule

func parseList(entries []string) (list, error) {
	var l list
	for _, entry := range entries {
		r, err := parseRule(entry)
		if err != nil {
			return nil, fmt.Errorf("cannot use %q: %w", entry, err)
		}
		l = append(l, r)
	}
	return l, nil
}

func (l list) covers(host string) bool {
	return slices.ContainsFunc(l, func(r rule) bool {
		return r.name == anyPublic || r.name != "" && (host == r.name || strings.HasSuffix(host, "."+r.name))
	})
}

func (l list) names(host string) bool {
	return slices.ContainsFunc(l, func(r rule) bool { return r.name == host })
}

func (l list) holds(addr netip.Addr) bool {
	return slices.ContainsFunc(l, func(r rule) bool { return r.prefix.Contains(addr) })
}

type rules struct{ allow, deny list }

// admitURL judges a URL before any look-up, and puts its host in the spelling that was judged.
func (r rules) admitURL(u *url.URL) error {
	switch {
	case u.Scheme != "http" && u.Scheme != "https":
		return refuse("only http and https addresses are fetched")
	case u.User != nil:
		return refuse("it holds a user name or password; remove that")
	}
	if addr, err := netip.ParseAddr(u.Hostname()); err == nil {
		return r.admitAddress(u.Hostname(), addr)
	}
	host, err := hostName(u.Hostname())
	if err != nil {
		return refuse("%v", err)
	}
	if port := u.Port(); port != "" {
		u.Host = net.JoinHostPort(host, port)
	} else {
		u.Host = host
	}
	switch {
	case r.deny.covers(host):
		return refuse("fetch.deny covers %s", host)
	case !r.admitsPublic(host) && !slices.ContainsFunc(r.allow, func(r rule) bool { return r.prefix.IsValid() }):
		return notListed(host)
	}
	return nil
}

func (r rules) admitsPublic(host string) bool { return len(r.allow) == 0 || r.allow.covers(host) }

func notListed(host string) error {
	return refuse("fetch.allow does not list %s; add it, or %q for every public host", host, anyPublic)
}

// admitAddress judges an address that host stands for.
func (r rules) admitAddress(host string, addr netip.Addr) error {
	addr = addr.Unmap().WithZone("")
	local := addr.IsLoopback() || addr.IsPrivate() || carrierGrade().Contains(addr)
	switch {
	case r.deny.holds(addr) || r.deny.covers(host):
		return refuse("fetch.deny covers %s", addr)
	case r.allow.holds(addr):
		return nil
	case local && r.allow.names(host) && !slices.Contains(metadataServices, addr.String()):
		return nil // only the very name: anyone may own a name below it
	case !isPublic(addr):
		return refuse("%s is a private or special address; if you mean it, list it in fetch.allow", addr)
	case !r.admitsPublic(host):
		return notListed(host)
	}
	return nil
}

// metadataServices are those of clouds that lie in private ranges. The others are link-local.
var metadataServices = []string{"100.100.100.200", "fd00:ec2::254", "fd20:ce::254"}

func carrierGrade() netip.Prefix { return netip.MustParsePrefix("100.64.0.0/10") }

// special are the ranges of IANA's special-purpose registries that netip counts as global, and
// Azure's host address. IPv6 outside 2000::/3, NAT64 included, is never public.
var special = sync.OnceValue(func() list {
	var l list
	for text := range strings.FieldsSeq(`0.0.0.0/8 100.64.0.0/10 168.63.129.16/32 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24
		198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4
		::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 2002::/16 3fff::/20`) {
		l = append(l, rule{prefix: netip.MustParsePrefix(text)})
	}
	return l
})

func isPublic(addr netip.Addr) bool {
	return addr.IsGlobalUnicast() && !addr.IsPrivate() && !special().holds(addr)
}

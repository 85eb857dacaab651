// Package fetch turns a URL into readable text, within the user's rules on hosts and within caps on
// size, time and redirects. A Client may be used concurrently.
package fetch

import (
	"errors"
	"net/netip"
	"strings"
	"time"

	"golang.org/x/net/idna"

	"tandem/internal/lazy"
)

// Config is the `fetch` key. A zero cap takes its default.
type Config struct {
	On bool // the key is there; without it nothing is fetched

	Allow []string // if any, no other host is fetched; anyPublic stands for every public one
	Deny  []string // it outweighs Allow

	MaxBytes  int64         // of a page once unpacked; default 8 MiB
	Timeout   time.Duration // for a page, redirects included; default 20 s
	Redirects int           // default 5; negative for none
}

// anyPublic in Allow admits every host that has a public address.
const anyPublic = "*"

// A rule is an entry of a list: a name with the names below it, or a range of addresses.
type rule struct {
	name   string
	prefix netip.Prefix
}

// CheckRule says why a list cannot have this entry, if it cannot.
func CheckRule(text string) error {
	_, err := parseRule(text)
	return err
}

func parseRule(text string) (rule, error) {
	if text == anyPublic {
		return rule{name: anyPublic}, nil
	}
	if prefix, err := netip.ParsePrefix(text); err == nil && !prefix.Addr().Is4In6() {
		return rule{prefix: prefix.Masked()}, nil
	}
	if addr, err := netip.ParseAddr(strings.Trim(text, "[]")); err == nil {
		addr = addr.Unmap().WithZone("")
		return rule{prefix: netip.PrefixFrom(addr, addr.BitLen())}, nil
	}
	name, err := hostName(strings.TrimPrefix(text, "*."))
	if err != nil {
		return rule{}, errors.New("write a host alone, with no scheme, port or path, such as example.org, 192.168.1.5 or 10.0.0.0/8")
	}
	return rule{name: name}, nil
}

var (
	wellFormed = lazy.Regexp(`^[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*$`)

	// Some resolvers read a name that ends in a number as an address: 2130706433, 0x7f.1, 0177.0.0.1.
	endsInNumber = lazy.Regexp(`(^|\.)(\d+|0x[0-9a-f]*)$`)
)

// hostName returns the one spelling of a name that rules are matched against and that is looked up.
func hostName(text string) (string, error) {
	name, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(text)
	name = strings.TrimSuffix(name, ".")
	switch {
	case err != nil || len(name) > 253 || !wellFormed().MatchString(name):
		return "", errors.New("its host is not a valid name")
	case endsInNumber().MatchString(name):
		return "", errors.New("its host is an address in an unusual spelling")
	}
	return name, nil
}

package web

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"tandem/internal/lazy"
)

// Two texts are one if this share of the shorter's runs of words stand in the longer too.
const (
	pageRun, pageShare   = 6, 0.3
	quoteRun, quoteShare = 3, 0.8
)

// siteOf returns a URL's registrable domain. A hosting service counts as one site, since names there cost nothing.
func siteOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.Unmap().String()
	}
	suffix, official := publicsuffix.PublicSuffix(host)
	for !official && strings.Contains(suffix, ".") {
		_, parent, _ := strings.Cut(suffix, ".")
		suffix, official = publicsuffix.PublicSuffix(parent)
	}
	above := strings.TrimSuffix(host, "."+suffix)
	return host[strings.LastIndex(above, ".")+1:]
}

// ownerOf takes example.com and example.co.uk for one publisher.
func ownerOf(address string) string {
	site := siteOf(address)
	if _, err := netip.ParseAddr(site); err == nil {
		return site
	}
	name, _, _ := strings.Cut(site, ".")
	return name
}

// dependence says why two pages that agree are one source, or returns "".
func dependence(a, b witness) string {
	one, other := siteOf(a.page.URL), siteOf(b.page.URL)
	switch {
	case ownerOf(a.page.URL) == ownerOf(b.page.URL):
		return "both sources are on " + one
	case mirrored(runs(a.page.text(), pageRun), runs(b.page.text(), pageRun), pageShare),
		mirrored(runs(a.Source.Quote, quoteRun), runs(b.Source.Quote, quoteRun), quoteShare):
		return one + " and " + other + " have the same text"
	case a.page.cites(b.page), b.page.cites(a.page):
		return "one of " + one + " and " + other + " cites the other"
	}
	return ""
}

var credit = lazy.Regexp(`(?i)(?:\b(?:sources?|quelle|fuente|fonte|sumber|via|from|according to|courtesy of|reported by)|©)[:\s]+(?:the\s+)?([\pL\pN]+(?:[ -][\pL\pN]+){0,3})`)

// cites reports whether a page names another's domain, or credits its publisher. An archive or a
// translating proxy has the domain in its address.
func (p page) cites(other page) bool {
	site, text := siteOf(other.URL), strings.ToLower(p.text()+"\n"+p.Edges)
	if address := strings.ToLower(p.URL); strings.Contains(text+address, site) || strings.Contains(address, strings.ReplaceAll(site, ".", "-")) {
		return true
	}
	owner := strings.ReplaceAll(ownerOf(other.URL), "-", "")
	for _, found := range credit().FindAllStringSubmatch(text, -1) {
		name := ""
		for _, word := range words(found[1]) {
			if name += word; name == owner || "the"+name == owner {
				return true
			}
		}
	}
	return false
}

// edgesOf returns the top and the foot of a page, where it says whose text it has.
func edgesOf(text string) string {
	const edge = 1000 // bytes
	if len(text) > 2*edge {
		text = strings.ToValidUTF8(text[:edge]+"\n"+text[len(text)-edge:], "")
	}
	return printable(text)
}

// origins names each page after the first site that published it, or any page of the same owner.
func origins(pages []page) []string {
	names, texts := make([]string, len(pages)), make([]map[string]bool, len(pages))
	for i, p := range pages {
		names[i], texts[i] = siteOf(p.URL), runs(p.text(), pageRun)
		for k, earlier := range slices.Backward(pages[:i]) {
			if ownerOf(earlier.URL) == ownerOf(p.URL) || mirrored(texts[k], texts[i], pageShare) {
				names[i] = names[k]
			}
		}
	}
	return names
}

func runs(text string, length int) map[string]bool {
	all, set := words(text), map[string]bool{}
	for i := 0; i+length <= len(all); i++ {
		set[strings.Join(all[i:i+length], " ")] = true
	}
	if len(set) == 0 {
		set[strings.Join(all, " ")] = true
	}
	return set
}

func mirrored(a, b map[string]bool, share float64) bool {
	shared := 0
	for run := range a {
		if b[run] {
			shared++
		}
	}
	return float64(shared) >= share*float64(min(len(a), len(b)))
}

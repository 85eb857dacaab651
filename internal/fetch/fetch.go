package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	defaultMaxBytes  = 8 << 20
	defaultTimeout   = 20 * time.Second
	defaultRedirects = 5

	maxURL         = 4 << 10
	maxHeaderBytes = 128 << 10
	dialTimeout    = 5 * time.Second // for one address, so that a dead one leaves time for the next
)

// A Network looks names up and opens connections. Its zero value is the machine's own.
type Network struct {
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, to netip.AddrPort) (net.Conn, error)
}

// An Outage is a failure of the network or the server, or a block, which says nothing of what the page holds.
type Outage struct{ error }

// A Client fetches pages. It sends no cookie, credential or referrer, and uses no proxy, which
// would look names up where the rules cannot see the address.
type Client struct {
	config  Config
	rules   rules
	network Network
	http    *http.Client
}

// New returns a client for the config's rules.
func New(c Config, network Network) (*Client, error) {
	allow, errAllow := parseList(c.Allow)
	deny, errDeny := parseList(c.Deny)
	if err := errors.Join(errAllow, errDeny); err != nil {
		return nil, err
	}
	c.MaxBytes, c.Timeout = cmp.Or(c.MaxBytes, defaultMaxBytes), cmp.Or(c.Timeout, defaultTimeout)
	c.Redirects = max(cmp.Or(c.Redirects, defaultRedirects), 0)
	if network.Resolve == nil {
		network.Resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		}
	}
	if network.Dial == nil {
		network.Dial = func(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
			return (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, "tcp", to.String())
		}
	}
	client := &Client{config: c, rules: rules{allow, deny}, network: network}
	client.http = &http.Client{
		CheckRedirect: client.admitRedirect,
		Transport: &http.Transport{
			DialContext: client.dial, DisableKeepAlives: true, MaxResponseHeaderBytes: maxHeaderBytes, TLSHandshakeTimeout: c.Timeout,
		},
	}
	return client, nil
}

// Get returns the text of the page. Its error names the URL, the cause and any remedy.
func (c *Client) Get(ctx context.Context, address string) (*Page, error) {
	if len(address) > maxURL {
		return nil, fmt.Errorf("cannot read an address of %d bytes: the limit is %d", len(address), maxURL)
	}
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return nil, errors.New("cannot read the address: it is not a valid URL, such as https://example.org/page")
	}
	got, err := c.download(ctx, u)
	var page *Page
	if err == nil {
		page, err = got.read(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", u.Redacted(), err)
	}
	return page, nil
}

func (c *Client) download(ctx context.Context, u *url.URL) (response, error) {
	if err := c.rules.admitURL(u); err != nil {
		return response{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	got, err := c.request(ctx, u)
	if err != nil && ctx.Err() != nil {
		return response{}, Outage{fmt.Errorf("it did not arrive within %s; try again, or raise fetch.timeout", c.config.Timeout)}
	}
	return got, err
}

var errRedirects = errors.New("it redirects more than")

// unanswered words the error of a request that got no reply.
func unanswered(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	switch {
	case errors.Is(err, ErrRefused) || errors.Is(err, errRedirects) || errors.As(err, new(Outage)):
		return err
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return Outage{fmt.Errorf("its certificate is not trusted (%w); check this machine's clock and certificates", err)}
	}
	return Outage{fmt.Errorf("the server gave no proper reply (%w); check the address, or try again", err)}
}

func (c *Client) request(ctx context.Context, u *url.URL) (response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return response{}, err
	}
	req.Header.Set("User-Agent", "Mozilla/5.0 (compatible; tandem)")
	req.Header.Set("Accept", "text/html,application/xhtml+xml,text/*;q=0.9,application/pdf;q=0.8,*/*;q=0.1")
	resp, err := c.http.Do(req)
	if err != nil {
		return response{}, unanswered(err)
	}
	defer resp.Body.Close()
	got := response{url: resp.Request.URL, contentType: resp.Header.Get("Content-Type")}
	tooLarge := fmt.Errorf("it is larger than %s; if it has an end, raise fetch.max_size", humanize.IBytes(uint64(c.config.MaxBytes)))
	switch packing := strings.ToLower(resp.Header.Get("Content-Encoding")); {
	case resp.StatusCode != http.StatusOK && resp.StatusCode != http.StatusNonAuthoritativeInfo:
		return got, statusError(resp.StatusCode)
	case packing != "" && packing != "identity": // the transport unpacks gzip, the only one it asks for
		return got, errors.New("the server packed it in a way that was not asked for")
	case got.isMedia():
		return got, errors.New("it is a picture, sound or film, not text")
	case resp.ContentLength > c.config.MaxBytes:
		return got, tooLarge
	}
	if got.body, err = io.ReadAll(io.LimitReader(resp.Body, c.config.MaxBytes+1)); err != nil {
		return got, Outage{fmt.Errorf("it broke off (%w); try again", err)}
	}
	if int64(len(got.body)) > c.config.MaxBytes {
		return got, tooLarge
	}
	return got, nil
}

func statusError(status int) error {
	remedy := "try again later"
	switch status {
	case http.StatusNotFound, http.StatusGone:
		remedy = "check the address"
	case http.StatusUnauthorized, http.StatusForbidden:
		remedy = "it needs a login or turns programs away, so save the page and give it with --file"
	}
	err := fmt.Errorf("the server answered %d %s; %s", status, http.StatusText(status), remedy)
	if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusForbidden {
		return Outage{err}
	}
	return err
}

func (c *Client) admitRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > c.config.Redirects {
		return fmt.Errorf("%w %d times; give the last address, or raise fetch.redirects", errRedirects, c.config.Redirects)
	}
	next.Header.Del("Referer")
	if err := c.rules.admitURL(next.URL); err != nil {
		return fmt.Errorf("it redirects elsewhere, and %w", err)
	}
	return nil
}

// dial connects to an address that it has judged, never to a name, so that a second look-up cannot change it.
func (c *Client) dial(ctx context.Context, _, hostPort string) (net.Conn, error) {
	host, portText, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	port, err := netip.ParseAddrPort("0.0.0.0:" + portText)
	if err != nil {
		return nil, errors.New("its port is not valid")
	}
	addrs := make([]netip.Addr, 1)
	if addrs[0], err = netip.ParseAddr(host); err != nil {
		if addrs, err = c.network.Resolve(ctx, host); err != nil || len(addrs) == 0 {
			return nil, Outage{fmt.Errorf("the host %s was not found; check the address and the network", host)}
		}
	}
	var refused, failed error
	for _, addr := range addrs {
		if err := c.rules.admitAddress(host, addr); err != nil {
			refused = err
			continue
		}
		conn, err := c.network.Dial(ctx, netip.AddrPortFrom(addr.Unmap(), port.Port()))
		if err == nil {
			return conn, nil
		}
		failed = Outage{fmt.Errorf("%s cannot be reached (%w); check the network, and that it needs no proxy", host, err)}
	}
	return nil, cmp.Or(failed, refused)
}

package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// handshakeVersion is the last that opens with "initialize". It is tried first, since older
	// servers hang or crash on the request that later versions open with.
	handshakeVersion = "2025-11-25"

	// What a server says unasked is weighed by its size, and must stay under floodWeight in floodWindow.
	messageWeight = 4 << 10
	floodWeight   = 32 << 20
	floodWindow   = 10 * time.Second
)

var errFlood = errors.New("it flooded tandem with output that nobody asked for")

// A link is one life of a connection to a server. It stands between the SDK and the wire to keep
// each reply as it was sent: the SDK decodes into maps, which lose the order of fields and digits.
type link struct {
	sdk.Connection
	process *process // one of these two
	remote  *remote
	session *sdk.ClientSession

	life context.Context // its cause is why the link ended
	end  context.CancelCauseFunc

	mu      sync.Mutex
	waiting map[jsonrpc.ID]*exchange

	weight int // only Read uses these two
	since  time.Time
}

// An exchange is a request's id and its reply, under the link's lock.
type exchange struct {
	id    jsonrpc.ID
	reply *jsonrpc.Response
}

type exchangeKey struct{}

// open starts or dials a server and greets it. A link that it returns must be closed, even with an error.
func open(ctx context.Context, s Server, version string) (l *link, err error) {
	l = &link{waiting: map[jsonrpc.ID]*exchange{}}
	if s.URL != "" {
		l.remote, l.Connection, err = dialRemote(context.Background(), s)
	} else {
		l.process, err = startProcess(s)
		l.Connection = l.process
	}
	if err != nil {
		return nil, err
	}
	l.life, l.end = context.WithCancelCause(context.Background())
	// With no capabilities, a server can ask for neither models nor folders.
	client := sdk.NewClient(&sdk.Implementation{Name: "tandem", Version: "1"}, &sdk.ClientOptions{
		Capabilities:   &sdk.ClientCapabilities{},
		MultiRoundTrip: &sdk.MultiRoundTripOptions{Disabled: true}, // it would send a write again
	})
	l.session, err = client.Connect(ctx, l, &sdk.ClientSessionOptions{ProtocolVersion: version})
	return l, err
}

// Connect makes a link its own transport.
func (l *link) Connect(context.Context) (sdk.Connection, error) { return l, nil }

func (l *link) Write(ctx context.Context, message jsonrpc.Message) error {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		if e, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
			l.mu.Lock()
			delete(l.waiting, e.id)
			e.id, e.reply, l.waiting[request.ID] = request.ID, nil, e
			l.mu.Unlock()
		}
	}
	return l.Connection.Write(ctx, message)
}

// Read drops notifications, for which tandem has no use.
func (l *link) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		message, err := l.Connection.Read(ctx)
		wanted := true
		switch m := message.(type) {
		case *jsonrpc.Response:
			if !l.deliver(m) {
				err = l.weigh(len(m.Result))
			}
		case *jsonrpc.Request:
			wanted, err = m.IsCall(), l.weigh(len(m.Method)+len(m.Params))
		}
		if err != nil {
			l.end(err)
			return nil, err
		}
		if wanted {
			return message, nil
		}
	}
}

// deliver reports whether a reply was awaited by ask.
func (l *link) deliver(reply *jsonrpc.Response) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	e := l.waiting[reply.ID]
	if e != nil {
		e.reply = reply
		delete(l.waiting, reply.ID)
		return true
	}
	var greeting struct{ ProtocolVersion string }
	if l.remote != nil && json.Unmarshal(reply.Result, &greeting) == nil && greeting.ProtocolVersion != "" {
		l.remote.version.CompareAndSwap(nil, greeting.ProtocolVersion)
	}
	return false
}

func (l *link) weigh(size int) error {
	if time.Since(l.since) > floodWindow {
		l.weight, l.since = 0, time.Now()
	}
	if l.weight += size + messageWeight; l.weight > floodWeight {
		return errFlood
	}
	return nil
}

// ask has the SDK send one request, and returns the server's reply as it came.
func (l *link) ask(ctx context.Context, send func(context.Context) error) (*jsonrpc.Response, error) {
	e := new(exchange)
	err := send(context.WithValue(ctx, exchangeKey{}, e))
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.waiting, e.id)
	switch {
	case e.reply != nil:
		return e.reply, nil
	case err == nil:
		return nil, errors.New("it gave no reply")
	}
	return nil, err
}

// shut ends the link, and returns once the server is gone.
func (l *link) shut(why error) {
	l.end(why)
	l.Connection.Close() // first, since the session would wait for calls to be answered
	if l.session != nil {
		l.session.Close()
	}
	if l.remote != nil {
		l.remote.transport.CloseIdleConnections()
	}
}

// explain words the end of a link that was shut. With no cause given, it takes the link's own.
func (l *link) explain(cause error, hide func(string) string) string {
	own := context.Cause(l.life)
	if cause == nil || errors.Is(own, errFlood) || errors.Is(own, errTooLarge) {
		cause = own
	}
	text := plainly(cause, hide)
	if l.process == nil {
		return text
	}
	return fmt.Sprintf("%s (%s)", text, l.process.lastWords(hide))
}

// plainly strips an error of what the SDK wraps it in.
func plainly(err error, hide func(string) string) string {
	if inner, ok := errors.AsType[unsent](err); ok {
		err = inner
	}
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.EPIPE) || errors.Is(err, os.ErrClosed) || errors.Is(err, sdk.ErrConnectionClosed) {
		return "it closed the connection"
	}
	return brief(hide(err.Error()), 300)
}

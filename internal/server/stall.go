package server

import (
	"errors"
	"net"
	"os"
	"sync/atomic"
	"time"
)

// A stallListener's connections give up on a client that has stopped reading. The server's
// WriteTimeout cannot do that: it bounds the whole reply.
type stallListener struct{ net.Listener }

func (l stallListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &stallConn{Conn: conn}, nil
}

type stallConn struct {
	net.Conn
	handlerDeadline atomic.Bool // a handler has set a deadline of its own, which stands
}

// Write fails once a whole stallTimeout passes in which the client takes nothing.
func (c *stallConn) Write(p []byte) (written int, err error) {
	for !c.handlerDeadline.Load() {
		if err := c.Conn.SetWriteDeadline(time.Now().Add(stallTimeout)); err != nil {
			return written, err
		}
		n, err := c.Conn.Write(p[written:])
		written += n
		if n == 0 || !errors.Is(err, os.ErrDeadlineExceeded) {
			return written, err
		}
	}
	n, err := c.Conn.Write(p[written:])
	return written + n, err
}

func (c *stallConn) SetWriteDeadline(t time.Time) error {
	c.handlerDeadline.Store(!t.IsZero())
	return c.Conn.SetWriteDeadline(t)
}

// CloseWrite lets net/http deliver a refusal to a client that is still sending its body.
func (c *stallConn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}

package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// noise is the method of the notification that stands for a line which is no message.
const noise = "tandem/noise"

// lines carries one message a line. Unlike the SDK's connection, it outlives a line that is no
// message, which many servers print, and a write to a peer that has stopped reading can be given up.
type lines struct {
	in   *bufio.Scanner
	out  io.Writer
	turn chan struct{}
}

func newLines(in io.Reader, out io.Writer) *lines {
	scanner := bufio.NewScanner(in)
	scanner.Buffer(nil, maxMessage)
	return &lines{in: scanner, out: out, turn: make(chan struct{}, 1)}
}

// Read blocks until there is a line or the input is closed.
func (l *lines) Read(context.Context) (jsonrpc.Message, error) {
	if !l.in.Scan() {
		switch err := l.in.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			return nil, errTooLarge
		case err != nil:
			return nil, err
		}
		return nil, io.EOF
	}
	line := bytes.Clone(bytes.TrimPrefix(l.in.Bytes(), []byte("\ufeff")))
	if message, err := jsonrpc.DecodeMessage(line); err == nil {
		return message, nil
	}
	return &jsonrpc.Request{Method: noise, Params: line}, nil
}

var errTooLarge = fmt.Errorf("a message was over the limit of %d MiB; ask for less at a time", maxMessage>>20)

// Write leaves a line that it has begun to be finished, or to fail when the output is closed.
func (l *lines) Write(ctx context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	written := make(chan error, 1)
	go func() {
		_, err := l.out.Write(append(data, '\n'))
		<-l.turn
		written <- err
	}()
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

package cli

import (
	"bufio"
	"context"
	"io"
)

// A lineReader reads lines for one caller at a time, who may give up waiting.
type lineReader struct {
	in      *bufio.Reader
	pending chan typed // a read cannot be broken off, so the next caller takes it over
}

type typed struct {
	line string
	err  error
}

func newLineReader(in io.Reader) *lineReader { return &lineReader{in: bufio.NewReader(in)} }

// next returns a line with its ending, or what came before an error.
func (r *lineReader) next(ctx context.Context) (string, error) {
	if r.pending == nil {
		pending := make(chan typed, 1)
		r.pending = pending
		go func() { // if nobody types again, this ends with the process
			line, err := r.in.ReadString('\n')
			pending <- typed{line, err}
		}()
	}
	select {
	case got := <-r.pending:
		r.pending = nil
		return got.line, got.err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

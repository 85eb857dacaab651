package sandbox

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// A process is a child only if it has this name, no arguments, and the name in this variable too.
const (
	childName     = "tandem-javascript-sandbox"
	childVariable = "TANDEM_SANDBOX_CHILD"
)

func init() {
	if len(os.Args) == 1 && os.Args[0] == childName && os.Getenv(childVariable) == childName {
		serve()
	}
}

// serve answers one request and ends the process.
func serve() {
	// A terminal or a service manager signals the whole group, and what becomes of the work is for the parent to say.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	time.Local = time.UTC
	stdin := bufio.NewReader(os.Stdin)
	line, err := stdin.ReadBytes('\n')
	var req request
	if err == nil {
		err = json.Unmarshal(line, &req)
	}
	if err != nil {
		abort(err)
	}
	go func() {
		_, _ = io.Copy(io.Discard, stdin)
		abort(io.EOF) // the parent has died
	}()

	// The timer comes first, since the runtime opens descriptors for its first one.
	answer := &answer{reply: reply{Error: tooSlow(req.Timeout)}}
	time.AfterFunc(req.Timeout, answer.send)
	if err := confine(); err != nil {
		abort(err)
	}
	if err := evaluate(req, answer.set); err != nil {
		abort(err)
	}
	answer.send()
}

// An answer is the best reply so far, which is sent when the work or the time is over.
type answer struct {
	mu    sync.Mutex
	reply reply
}

func (a *answer) set(r reply) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.reply = r
}

func (a *answer) send() {
	a.mu.Lock()
	defer a.mu.Unlock()
	line := bytes.NewBufferString("\n")
	encoder := json.NewEncoder(line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(a.reply)
	if err == nil {
		_, err = os.Stdout.Write(line.Bytes()[:line.Len()-1])
	}
	if err != nil {
		abort(err)
	}
	syscall.Exit(0) // os.Exit would run the hooks of coverage and of the race detector
}

func abort(err error) {
	fmt.Fprintln(os.Stderr, err)
	syscall.Exit(1)
}

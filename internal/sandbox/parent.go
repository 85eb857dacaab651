package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// turns bounds the children, and so the memory and cores that they take from the models.
var turns = make(chan struct{}, min(max(runtime.NumCPU(), 2), 4))

// startAllowance is how long a child may take to start. From then on it keeps its own time.
const startAllowance = 10 * time.Second

func ask(ctx context.Context, req request) (Result, error) {
	if len(req.Source) > MaxSource {
		return Result{}, &Error{Kind: TooLarge, Message: fmt.Sprintf("it is longer than %d KiB", MaxSource>>10)}
	}
	line, err := json.Marshal(req)
	if err != nil {
		return Result{}, fmt.Errorf("encode the program's variables: %w", err)
	}
	select {
	case turns <- struct{}{}:
		defer func() { <-turns }()
	case <-ctx.Done():
		return Result{}, ctx.Err()
	}
	limited, cancel := context.WithTimeout(ctx, req.Timeout+startAllowance)
	defer cancel()
	stdout, stderr, err := converse(limited, append(line, '\n'))

	// Other packages of the binary may have printed a line before the child took over.
	var got reply
	switch {
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case err == nil && json.Unmarshal(stdout[bytes.LastIndexByte(stdout, '\n')+1:], &got) == nil:
		if got.Error != nil {
			return Result{}, got.Error
		}
		return got.Result, nil
	case limited.Err() != nil:
		return Result{}, tooSlow(req.Timeout)
	case bytes.Contains(stderr, []byte("out of memory")), bytes.Contains(stderr, []byte("stack overflow")):
		return Result{}, errMemory
	case err == nil:
		err = errors.New("it gave no reply")
	}
	said, _, _ := strings.Cut(strings.TrimSpace(string(stderr)), "\n")
	return Result{}, fmt.Errorf("the JavaScript process failed: %w %s", err, said)
}

// converse starts a child, gives it a line, and waits for it to end.
func converse(ctx context.Context, line []byte) (stdout, stderr []byte, err error) {
	cmd, err := command(ctx)
	if err != nil {
		return nil, nil, err
	}
	out, said := &head{room: 2 * maxOutput}, &head{room: 1 << 10}
	cmd.Stdout, cmd.Stderr = out, said
	stdin, err := cmd.StdinPipe() // stays open: the child ends when it closes
	if err != nil {
		return nil, nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, nil, err
	}
	_, _ = stdin.Write(line) // it fails only if the child has ended, which Wait reports
	err = cmd.Wait()
	return out.data, said.data, err
}

func command(ctx context.Context) (*exec.Cmd, error) {
	path, err := executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, path)
	cmd.Args = []string{childName}
	cmd.Env = []string{childVariable + "=" + childName, "TZ=UTC0", "GOMAXPROCS=2"}
	cmd.WaitDelay = time.Second
	return cmd, nil
}

func executable() (string, error) {
	const self = "/proc/self/exe" // still this version after an upgrade has replaced the file
	if _, err := os.Stat(self); err == nil && runtime.GOOS == "linux" {
		return self, nil
	}
	return os.Executable()
}

// A head keeps the start of what is written to it. A reply that is cut does not parse.
type head struct {
	data []byte
	room int
}

func (h *head) Write(p []byte) (int, error) {
	h.data = append(h.data, p[:min(len(p), h.room-len(h.data))]...)
	return len(p), nil
}

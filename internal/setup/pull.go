package setup

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

var errUnreachable = errors.New("Ollama's registry is out of reach")

// pull has o fetch a model from its registry. Ollama itself verifies the layers and resumes.
func (j *job) pull(ctx context.Context, o ollama, name string) error {
	if size := downloadSizes[name]; size > 0 {
		j.say("Pulling %s (about %s).", name, humanize.Bytes(size))
	} else {
		j.say("Pulling %s.", name)
	}
	// A firewall that drops packets gives no error, only silence before the first layer.
	pulling, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(defaultSilence, func() { cancel(errSilent) })
	defer watchdog.Stop()

	var layer string
	var bar *meter
	var received bool
	err := o.stream(pulling, "/api/pull", map[string]string{"model": name}, func(u update) error {
		if u.Digest == "" {
			return nil
		}
		watchdog.Stop()
		if u.Digest != layer {
			bar.end()
			if err := j.machine.checkDisk(name, j.store(o), uint64(max(0, u.Total-u.Completed))); err != nil {
				return err
			}
			layer, bar = u.Digest, j.meter(name, u.Completed, u.Total)
		}
		received = received || u.Completed > 0
		bar.set(u.Completed)
		return nil
	})
	bar.end()
	switch {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(context.Cause(pulling), errSilent):
		return fmt.Errorf("%w (no answer in %v)", errUnreachable, defaultSilence)
	}
	return explainPull(name, err, received)
}

// explainPull reads Ollama's error, which comes only as text.
func explainPull(name string, err error, received bool) error {
	reported, ok := errors.AsType[failure](err)
	says := func(text string) bool { return strings.Contains(string(reported), text) }
	switch {
	case !ok:
		return fmt.Errorf("pull %s: %w", name, err)
	case says("file does not exist"):
		return fmt.Errorf("Ollama's registry has no model %s: check the name at https://ollama.com/library", name)
	case says("manifest: 412"):
		return fmt.Errorf("%s needs a newer Ollama: upgrade it, or choose another model", name)
	case says("no space left"), says("not enough space"), says("permission denied"), says("read-only file system"):
		return fmt.Errorf("pull %s: %w: Ollama needs a writable models folder with room", name, err)
	case received:
		return fmt.Errorf("pull %s: %w: run `tandem setup` again to resume it", name, err)
	}
	firstLine, _, _ := strings.Cut(reported.Error(), "\n") // a proxy's refusal can be a whole page
	return fmt.Errorf("%w (%.300s)", errUnreachable, firstLine)
}

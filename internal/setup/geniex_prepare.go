package setup

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"tandem/pool"
)

// prepareGenieX starts g if need be, and gets the models that it lacks.
func (j *job) prepareGenieX(ctx context.Context, g genieX, models Lineup) (Ready, error) {
	known := j.state.GenieX[g.url]
	known.Program = j.machine.installedGenieX()
	if dir := j.machine.Env.Get("GENIEX_DATADIR"); dir != "" {
		var err error
		if known.Store, err = filepath.Abs(dir); err != nil {
			return Ready{}, err
		}
	}
	if err := j.ensureGenieXRunning(ctx, g, known); err != nil {
		return Ready{}, err
	}
	missing, err := g.missing(ctx, models.names())
	if err != nil {
		return Ready{}, err
	}
	for _, name := range missing {
		if !j.machine.manages(g) {
			return Ready{}, fmt.Errorf("the GenieX at %s lacks %s: run `geniex pull %[2]s` where it runs, and setup again", g.url, name)
		}
		if err := j.pullToGenieX(ctx, g, known, name); err != nil {
			return Ready{}, err
		}
	}
	return Ready{Kind: pool.GenieX, URL: g.url, Lineup: models}, nil
}

func (j *job) ensureGenieXRunning(ctx context.Context, g genieX, known record) error {
	switch {
	case g.answers(ctx):
		j.say("GenieX is running at %s.", g.url)
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case !startable(g.url):
		return fmt.Errorf("no GenieX answers at %s: start it there, or correct the address in GENIEX_HOST or the config", g.url)
	case !j.home.running(g) && !portIsFree(g.address()):
		return portTaken(g)
	}
	// Saved first, so that --stop finds the server even if this run is cut short.
	j.state.GenieX[g.url] = known
	if err := j.home.save(j.state); err != nil {
		return err
	}
	j.say("Starting %s at %s. `tandem setup --stop` stops it.", known.Program, g.url)
	return j.home.start(ctx, g, known, j.machine)
}

// pullToGenieX runs `geniex pull`, which verifies and resumes by itself. The server has no such route.
func (j *job) pullToGenieX(ctx context.Context, g genieX, known record, name string) error {
	if precision, isGGUF := ggufPrecision(name); isGGUF && precision == "" {
		name += ":" + npuPrecision // or GenieX would stop to ask
	}
	if err := j.checkChipset(ctx, known); err != nil {
		return err
	}
	store := cmp.Or(known.Store, filepath.Join(j.machine.Env.Home(), ".cache", "geniex"))
	if size := downloadSizes[name]; size == 0 {
		j.say("Pulling %s.", name)
	} else if free, err := j.machine.FreeDisk(store); err == nil && free < size {
		return fmt.Errorf("%s needs %s in %s, and %s is free: make room there, or stop GenieX and set GENIEX_DATADIR to a folder on a larger disk",
			name, humanize.Bytes(size), store, humanize.Bytes(free))
	} else {
		j.say("Pulling %s (about %s).", name, humanize.Bytes(size))
	}
	cmd := j.genieXCommand(ctx, known, "pull", "--", name)
	var said bytes.Buffer
	if cmd.Stdout = &said; j.Terminal {
		cmd.Stdout = j.Out // for its own bar, and any question
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Run(); ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		afterBar := said.String()[strings.LastIndex(strings.ReplaceAll(said.String(), "\r\n", " \n"), "\r")+1:]
		return fmt.Errorf("GenieX could not pull %s (%w): mend what it says, and run setup again to resume%s",
			name, err, strings.TrimRight("\n"+strings.TrimSpace(afterBar), "\n"))
	}
	// It also ends well when it is interrupted.
	still, err := g.missing(ctx, []string{name})
	if err == nil && len(still) > 0 {
		err = fmt.Errorf("the GenieX at %s does not list %s after the pull: use the name that `geniex list` shows, and the GENIEX_DATADIR that the server has", g.url, name)
	}
	return err
}

// checkChipset forestalls the question that a pull would ask where nobody can see it.
func (j *job) checkChipset(ctx context.Context, known record) error {
	if j.Terminal {
		return nil
	}
	chipset, _ := j.genieXCommand(ctx, known, "config", "get", "chipset").Output() // the pull reports a broken program
	if lastLine(chipset) == "unknown" {
		return fmt.Errorf("%s does not know this machine's chipset: choose it with `geniex config set chipset`, and run setup again", known.Program)
	}
	return nil
}

// genieXCommand keeps HF_TOKEN, which gated models need.
func (j *job) genieXCommand(ctx context.Context, known record, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, known.Program, slices.Concat([]string{skipUpdate}, args)...)
	cmd.Env = withGenieXStore(j.home.childEnv(j.machine), known)
	return cmd
}

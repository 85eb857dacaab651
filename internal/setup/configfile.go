package setup

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/config"
	"tandem/pool"
)

// endpointLine is an entry of a config's endpoints.
func endpointLine(e pool.Endpoint) string {
	line := fmt.Sprintf("  - {url: %q, kind: %s", e.URL, e.Kind)
	for _, tier := range [][2]string{{"planner", e.Planner}, {"worker", e.Worker}, {"embedder", e.Embedder}} {
		if tier[1] != "" {
			line += ", " + tier[0] + ": " + strconv.Quote(tier[1])
		}
	}
	return line + "}"
}

// writeEndpoints adds the endpoints of c to the end of its file, or makes the user's config of them.
func (j *job) writeEndpoints(c *config.Config) error {
	text := "endpoints:\n"
	for _, e := range c.Endpoints {
		text += endpointLine(e) + "\n"
	}
	path := cmp.Or(c.Path, j.machine.Env.ConfigFile())
	if path == "" {
		return fmt.Errorf("the models are in place, but there is no home folder for a config: put this in one, and name it with --config\n%s", text)
	}
	if !j.lists(path, c.Endpoints) { // as it does if another setup has just run
		if err := j.extendConfig(path, text, c.Endpoints); err != nil {
			return fmt.Errorf("the models are in place, but setup cannot add them to %s (%w): put this in it yourself\n%s", path, err, text)
		}
		j.say("Wrote the endpoints to %s.", path)
	}
	c.Path = path
	return nil
}

func (j *job) lists(path string, endpoints []pool.Endpoint) bool {
	c, err := config.Load(path, j.machine.Env)
	return err == nil && slices.Equal(c.Endpoints, endpoints)
}

// extendConfig only ever appends, and only once a copy with the addition has loaded as meant.
func (j *job) extendConfig(path, text string, endpoints []pool.Endpoint) error {
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	if len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")) {
		text = "\n" + text
	}
	if bytes.Contains(old, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	trial, err := os.CreateTemp(filepath.Dir(path), ".tandem-*.yaml") // beside it, for its relative paths
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(trial.Name()) }()
	_, err = trial.WriteString(string(old) + text)
	if err = errors.Join(err, trial.Close()); err != nil {
		return err
	}
	if !j.lists(trial.Name(), endpoints) {
		return errors.New("it would not load with more lines at its end")
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// Package config finds, reads and checks tandem's config file.
//
// A Config that Load returns is valid and has its defaults filled in. Every fault in a file is
// reported with its key, its line and a remedy, and no message repeats a secret.
package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tandem/harness"
	"tandem/internal/fetch"
	"tandem/internal/mcp"
	"tandem/internal/notes"
	"tandem/pool"
)

// Defaults for the keys that a file leaves out.
const (
	defaultListen      = "127.0.0.1:8765"
	defaultCacheBytes  = 64 << 20
	defaultKeepBackups = 30 * 24 * time.Hour
)

const (
	fileName    = "tandem.yaml"
	maxFileSize = 1 << 20
)

// Config is tandem's settings. Its paths are absolute.
type Config struct {
	Path string // the file that was read; empty if there is none

	Listen       string   // host:port; any but a loopback address comes with a Token
	Token        string   // empty: bearer tokens are ignored
	MetricsToken string   // opens /metrics only
	Hosts        []string // extra Host names to accept, in lower case and without a port

	Data      string        // the data folder, which may not exist yet
	Database  string        // a PostgreSQL URL; empty: SQLite in Data
	Retention time.Duration // how long ended tasks are kept; zero: for ever

	Timeout     time.Duration // zero: the pool's default
	LoadTimeout time.Duration // zero: the pool's default
	CacheBytes  int64         // the size of the reply cache; zero: off
	Concurrency int           // tasks at once; zero: from the slots

	Locale  string   // a BCP 47 tag, or empty
	Approve []string // skills approved in advance
	Skills  []string // folders of skill files

	Agent       harness.AgentConfig
	Roots       []Root        // the folders that are open to the network
	KeepBackups time.Duration // how long after a task its overwritten files are kept; zero: as long as the task

	MCP map[string]mcp.Server // by name

	Notes  []notes.Folder
	Search Search
	Fetch  fetch.Config

	// UserSkills is the folder that stands in if Skills is empty. It may not exist yet.
	UserSkills string

	// Endpoints is empty if the file lists none. Package setup then finds the local Ollama.
	Endpoints []pool.Endpoint

	Fences Fences
}

// Pool returns the settings of the pool.
func (c *Config) Pool() pool.Config {
	return pool.Config{Endpoints: slices.Clone(c.Endpoints), Timeout: c.Timeout, LoadTimeout: c.LoadTimeout}
}

// SkillFolders returns the folders to read skill files from now.
func (c *Config) SkillFolders() []string {
	if len(c.Skills) == 0 && exists(c.UserSkills) {
		return []string{c.UserSkills}
	}
	return c.Skills
}

// Load reads the file at path. With no path it reads $TANDEM_CONFIG, else ./tandem.yaml, else
// tandem.yaml in the user's config folder, and with none of those it returns the defaults.
func Load(path string, env Env) (*Config, error) {
	c := &Config{Listen: defaultListen, CacheBytes: defaultCacheBytes, KeepBackups: defaultKeepBackups, Data: env.DataDir()}
	path, err := find(path, env)
	if err != nil {
		return nil, err
	}
	if path != "" {
		if err := c.readFile(path, env); err != nil {
			return nil, err
		}
	}
	if dir := env.ConfigDir(); dir != "" && len(c.Skills) == 0 {
		c.UserSkills = filepath.Join(dir, "skills")
	}
	if c.Data == "" {
		return nil, errors.New("there is no home folder to keep data in: set HOME, or set data in a config file")
	}
	c.Fences = c.fences(env)
	return c, nil
}

func find(flag string, env Env) (string, error) {
	for _, named := range []struct{ path, by string }{{flag, "--config"}, {env.Get("TANDEM_CONFIG"), "TANDEM_CONFIG"}} {
		if named.path == "" {
			continue
		}
		if _, err := os.Stat(named.path); errors.Is(err, os.ErrNotExist) {
			return "", fmt.Errorf("the config file %s does not exist: create it, or correct %s", named.path, named.by)
		}
		return named.path, nil
	}
	if exists(fileName) {
		return fileName, nil
	}
	if path := env.ConfigFile(); exists(path) {
		return path, nil
	}
	return "", nil
}

// exists counts a broken link as a file, so that it is reported and not passed over.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (c *Config) readFile(path string, env Env) error {
	data, err := readBounded(path)
	if err != nil {
		return fmt.Errorf("cannot read the config file: %w: name a readable YAML file with --config", err)
	}
	if c.Path, err = filepath.Abs(path); err != nil {
		return err
	}
	f := &file{name: path, dir: filepath.Dir(c.Path), env: env, seen: map[fault]bool{}}
	if root, ok := f.parse(data); ok {
		c.read(root)
	}
	return f.err()
}

func readBounded(path string) ([]byte, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	data, err := io.ReadAll(io.LimitReader(in, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than 1 MiB", path)
	}
	return data, err
}

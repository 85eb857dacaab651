package setup

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/jackc/pgx/v5"

	"tandem/internal/config"
	"tandem/pool"
	"tandem/skills"
)

// lowDisk is the free space below which the task store is in danger.
const lowDisk = 200 * mb

// A Level says how much a finding matters.
type Level string

// The levels.
const (
	OK      Level = "ok"
	Warning Level = "warning" // tandem works, but could work better
	Problem Level = "problem" // tasks fail, or can never be verified
)

// A Finding is the outcome of one check.
type Finding struct {
	Check  string `json:"check"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// A Doctor checks a machine and a config.
type Doctor struct {
	Config   *config.Config
	Machine  Machine
	Progress Progress
	Skills   func() (*skills.Registry, error) // loads the built-in skills and those of the config, and checks approve
	NoExam   bool                             // call no model
}

type checkup struct {
	Doctor
	listed   bool // the config lists the endpoints
	findings []Finding
}

func (d *checkup) note(level Level, check, fix, format string, args ...any) {
	d.findings = append(d.findings, Finding{Check: check, Level: level, Detail: fmt.Sprintf(format, args...), Fix: fix})
}

func (d *checkup) ok(check, format string, args ...any) { d.note(OK, check, "", format, args...) }

// Diagnose runs every check that the findings before it allow. Like any command, it starts the
// servers that setup starts.
func (d Doctor) Diagnose(ctx context.Context) []Finding {
	c := &checkup{Doctor: d, listed: len(d.Config.Endpoints) > 0}
	if d.Config.Path == "" {
		c.ok("config", "no file, so the defaults hold")
	} else {
		c.ok("config", "%s", d.Config.Path)
	}
	c.checkData()
	c.checkDatabase(ctx)
	registry := c.checkSkills()
	Locate(ctx, d.Config, d.Machine, d.Progress)
	models, err := pool.New(d.Config.Pool())
	if err != nil {
		c.note(Problem, "config", "Correct the endpoints.", "%v", err)
		return c.findings
	}
	defer models.Close()
	known := models.Models(ctx)
	c.checkEndpoints(ctx, models.Stats().Endpoints)
	c.findGenieX(ctx)
	c.findLlamaServer(ctx)
	if c.checkTiers(known) && registry != nil && !d.NoExam {
		c.checkVotes(grade(ctx, d.Config, models, registry, d.Progress))
	}
	c.checkCalibration(known)
	return c.findings
}

func (d *checkup) checkData() {
	dir := d.Config.Data
	probe, err := os.CreateTemp(nearestExisting(dir), ".tandem-doctor-*")
	if err == nil {
		err = errors.Join(probe.Close(), os.Remove(probe.Name()))
	}
	if err != nil {
		d.note(Problem, "data", "Make it a writable folder, or set data in the config to one.", "cannot write to %s: %v", dir, err)
		return
	}
	switch free, err := d.Machine.FreeDisk(dir); {
	case err != nil:
		d.ok("data", "%s", dir)
	case free < lowDisk:
		d.note(Problem, "data", "Make room, or set data in the config to a folder on another disk.", "%s has only %s free", dir, humanize.Bytes(free))
	default:
		d.ok("data", "%s, %s free", dir, humanize.Bytes(free))
	}
}

func (d *checkup) checkDatabase(ctx context.Context) {
	if d.Config.Database == "" {
		return
	}
	settings, err := pgx.ParseConfig(d.Config.Database)
	if err != nil { // its text may hold the password
		d.note(Problem, "database", "Write postgres://user:password@host/name, with special characters percent-encoded.", "the URL cannot be read")
		return
	}
	for name := range settings.RuntimeParams {
		delete(settings.RuntimeParams, name) // some are for a pool of connections, and not for the server
	}
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, settings)
	if err != nil {
		d.note(Problem, "database", "Start PostgreSQL, or correct database in the config.", "%v", err)
		return
	}
	defer conn.Close(ctx)
	d.ok("database", "PostgreSQL at %s", settings.Host)
}

func (d *checkup) checkSkills() *skills.Registry {
	registry, err := d.Skills()
	if err != nil {
		d.note(Problem, "skills", "Correct that. A broken file can also be moved out of the skills folder.", "%v", err)
		return nil
	}
	d.ok("skills", "%d loaded", len(registry.All()))
	return registry
}

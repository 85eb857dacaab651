package app

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"tandem/internal/config"
	"tandem/internal/notes"
	"tandem/skills"
	notesskill "tandem/skills/notes"
)

// notesInterval is how often a server looks at the notes unasked, so that searches find little to do.
const notesInterval = time.Minute

// A library is the config's notes, and what runs for them. It is nil if the config lists none.
type library struct {
	vault *notes.Vault
	stop  func()
}

// newLibrary uses the owner's pool. A server keeps the index up to date from then on.
func (p *process) newLibrary() *library {
	c := p.config
	if len(c.Notes) == 0 {
		return nil
	}
	l := &library{vault: notes.New(notes.Config{Dir: c.Data, Folders: c.Notes, Embedder: poolEmbedder{p.pool}})}
	ctx, cancel := context.WithCancel(context.Background())
	var following sync.WaitGroup
	if p.isServer {
		following.Go(func() { l.follow(ctx, p.log) })
	}
	l.stop = func() {
		cancel()
		following.Wait()
	}
	return l
}

// commandLibrary is for a command that does not own the data folder.
func commandLibrary(c *config.Config, patience time.Duration) *library {
	if len(c.Notes) == 0 {
		return nil
	}
	embedder := &commandEmbedder{config: c}
	return &library{notes.New(notes.Config{Dir: c.Data, Folders: c.Notes, Embedder: embedder, Patience: patience}), embedder.close}
}

// OpenNotes returns the notes of a config that lists some, and the function that closes them.
// The command need not own the data folder. Patience is as in notes.Config.
func OpenNotes(c *config.Config, patience time.Duration) (*notes.Vault, func()) {
	l := commandLibrary(c, patience)
	return l.vault, l.close
}

func (l *library) skills() []skills.Skill {
	if l == nil {
		return nil
	}
	return []skills.Skill{notesskill.Skill(l.vault)}
}

// setFolders reports false if the change adds or removes the skill, which takes a restart.
func (l *library) setFolders(folders []notes.Folder) bool {
	if l != nil {
		l.vault.SetFolders(folders)
	}
	return (l != nil) == (len(folders) > 0)
}

func (l *library) close() {
	if l != nil {
		l.vault.Close()
		l.stop()
	}
}

// follow updates the index until it is closed, and logs each trouble when it first appears.
func (l *library) follow(ctx context.Context, log *slog.Logger) {
	var known []string
	for tick := time.Tick(notesInterval); ; {
		report, err := l.vault.Update(ctx)
		troubles := report.Notices
		for _, problem := range report.Problems {
			troubles = append(troubles, problem.Message)
		}
		if err != nil && !errors.Is(err, context.Canceled) {
			troubles = append(troubles, err.Error())
		}
		for _, trouble := range troubles {
			if !slices.Contains(known, trouble) {
				log.Warn("the notes need attention", "why", trouble)
			}
		}
		if known = troubles; report.Read+report.Removed+report.Embedded > 0 {
			log.Info("indexed the notes", "notes", report.Notes, "read", report.Read, "removed", report.Removed, "embedded", report.Embedded)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

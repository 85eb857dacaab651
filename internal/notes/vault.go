// Package notes searches folders of notes, such as an Obsidian vault.
//
// The files are the truth, and the index is a copy that can be thrown away: every search first looks
// for changes, and an index that is damaged or of another version is built again. The index is one
// SQLite file, which any number of processes may use at once. Work is stored in small batches, so
// an interrupted update resumes. Nothing outside the folders is ever opened.
//
// A Vault's methods may be called concurrently.
package notes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// A search that finds so few passages without embeddings makes them. More are left to Update.
	embeddedInPassing = 512

	defaultPatience = 10 * time.Second
)

// Config says what to index, and where.
type Config struct {
	Dir      string // the data folder, which keeps the index and is never searched
	Folders  []Folder
	Embedder Embedder // nil: by keyword alone

	// Patience is how long a search waits for changed files to be read, and again for their
	// embeddings, before it makes do with the index as it is. Default: 10 seconds.
	Patience time.Duration
}

// A Vault is the notes of some folders.
type Vault struct {
	config   Config
	inForce  atomic.Pointer[[]Folder]
	progress atomic.Pointer[Progress]

	// Updates run apart from their callers, so that one who gives up wastes no work.
	reading   *job
	embedding *job
	stop      context.CancelFunc

	mu      sync.Mutex
	remarks []string // on the index itself, for the next caller
}

// New returns a vault, and touches no file. It must be closed.
func New(c Config) *Vault {
	if c.Patience == 0 {
		c.Patience = defaultPatience
	}
	life, stop := context.WithCancel(context.Background())
	v := &Vault{config: c, stop: stop}
	v.SetFolders(c.Folders)
	v.reading = &job{life: life, work: v.readChanges}
	v.embedding = &job{life: life, work: v.embedPending}
	return v
}

// SetFolders replaces the folders. A search that begins afterwards gives nothing from the old ones.
func (v *Vault) SetFolders(folders []Folder) { v.inForce.Store(&folders) }

func (v *Vault) folders() []Folder { return *v.inForce.Load() }

// Close interrupts any update, and waits for it.
func (v *Vault) Close() {
	v.stop()
	v.reading.wait()
	v.embedding.wait()
}

// A Report is the state of the index after an update, and what the update did.
type Report struct {
	Notes    int `json:"notes"`
	Passages int `json:"passages"`
	Read     int `json:"read"`     // files that were new or had changed
	Removed  int `json:"removed"`  // files that are gone
	Embedded int `json:"embedded"` // passages that were sent to the embedder
	Pending  int `json:"pending"`  // passages that have no embedding yet

	Embedder    string    `json:"embedder,omitempty"`
	Attachments int       `json:"attachments"` // pictures, sound and the like
	Ignored     []string  `json:"ignored"`     // other files of no kind that is read
	Problems    []Problem `json:"problems"`
	Notices     []string  `json:"notices"`

	listing string // the digest of the scan, if the index matches it
}

// A Problem is something in the folders that is not searched, or not wholly.
type Problem struct {
	Path    string `json:"path"`
	Message string `json:"message"`          // names the path, the cause and the remedy
	Folder  bool   `json:"folder,omitempty"` // any number of notes may be behind it

	inPart bool // the file is searched all the same
}

// Progress is how far a running update has come.
type Progress struct {
	Doing       string // such as "reading notes"; empty if nothing runs
	Done, Total int
}

func (p Progress) String() string {
	if p.Total == 0 {
		return p.Doing
	}
	return fmt.Sprintf("%s: %d of %d", p.Doing, p.Done, p.Total)
}

// Progress returns the latest word of an update.
func (v *Vault) Progress() Progress {
	if p := v.progress.Load(); p != nil {
		return *p
	}
	return Progress{}
}

func (v *Vault) advance(doing string, done, total int) {
	v.progress.Store(&Progress{doing, done, total})
}

// Update brings the whole index up to date. An embedder that is missing or fails is a notice.
func (v *Vault) Update(ctx context.Context) (Report, error) {
	report, err := v.reading.request().await(ctx)
	if err != nil {
		return Report{}, err
	}
	made, err := v.embedding.request().await(ctx)
	if err != nil {
		return Report{}, err
	}
	report.Embedded, report.Pending, report.Embedder = made.Embedded, made.Pending, made.Embedder
	report.Notices = append(append(v.takeRemarks(), report.Notices...), made.Notices...)
	return report, nil
}

// Clear empties the index, embeddings too.
func (v *Vault) Clear(ctx context.Context) error {
	return v.withIndex(ctx, func(db *database) error { return db.clear(ctx) })
}

// patiently waits for a round no longer than a search should, and reports whether it has ended.
func (v *Vault) patiently(ctx context.Context, r *round) (report Report, ended bool, err error) {
	waiting, cancel := context.WithTimeout(ctx, v.config.Patience)
	defer cancel()
	report, err = r.await(waiting)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return Report{}, false, nil
	}
	return report, err == nil, err
}

func (v *Vault) remark(format string, args ...any) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.remarks = slices.Compact(append(v.remarks, fmt.Sprintf(format, args...)))
}

func (v *Vault) takeRemarks() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	taken := append([]string{}, v.remarks...)
	v.remarks = nil
	return taken
}

package batch

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// resumeFormat opens a resume file. A change to entry's meaning needs a new number.
const resumeFormat = "tandem batch resume 1"

// A resume is what earlier runs with the same output have done.
//
// It lives in the folder OUT.resume while a batch is unfinished: a first line with the batch's id,
// which is on disk before any task is sent, and then the earlier entries, which are on disk before
// the output is rewritten. A finished output holds all of that itself, so the folder goes.
type resume struct {
	folder string
	lock   *flock.Flock
	file   *os.File
	batch  string
	index  map[rowID]place // only the reader of the input uses it once the run has begun

	mu   sync.Mutex // guards size
	size int64
}

// A place is where a row's latest entry stands in the resume file.
type place struct {
	offset    int64
	length    int32
	attempt   int32
	withdrawn bool
}

type resumeHeader struct {
	Format string `json:"format"`
	Batch  string `json:"batch"`
}

// openResume collects what is known of the output at path. Once it returns, the output may be rewritten.
func openResume(path string, f format) (*resume, error) {
	r := &resume{folder: path + ".resume", index: map[rowID]place{}}
	if err := os.Mkdir(r.folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, refuse("cannot write %s: %v; choose another -o", path, errors.Unwrap(err))
	}
	r.lock = flock.New(filepath.Join(r.folder, "lock"))
	if held, err := r.lock.TryLock(); err != nil {
		return nil, refuse("cannot keep the batch's progress in %s: %v; choose another -o", r.folder, err)
	} else if !held {
		return nil, refuse("another tandem batch is writing %s: let it finish, or choose another -o", path)
	}
	if err := r.gather(path, f); err != nil {
		r.close(r.file == nil && !exists(r.path()))
		return nil, err
	}
	return r, nil
}

func (r *resume) path() string { return filepath.Join(r.folder, "earlier.jsonl") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (r *resume) gather(output string, f format) error {
	// The whole output is checked before anything is written.
	var outputBatch string
	err := scanOutput(output, f, func(e entry) error {
		k, _ := parseKey(e.Key)
		outputBatch = k.batch
		return nil
	})
	if err != nil {
		return err
	}
	if r.file, err = os.OpenFile(r.path(), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return err
	}
	if exists(output) { // deleting the output is how a user starts afresh
		if err := r.load(); err != nil {
			return err
		}
	}
	if r.batch == "" || outputBatch != "" && outputBatch != r.batch {
		if err := r.begin(outputBatch); err != nil {
			return err
		}
	}
	if err := r.file.Truncate(r.size); err != nil {
		return err
	}
	if err := scanOutput(output, f, r.keep); err != nil {
		return err
	}
	return r.sync()
}

func scanOutput(path string, f format, each func(entry) error) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	err = f.scan(file, each)
	if foreign, ok := errors.AsType[foreignError](err); ok {
		return refuse("%s is not an earlier output of this batch, so it is left as it is (%s): choose another -o, or delete the file", path, foreign)
	}
	return err
}

// load indexes the resume file. A last line that was cut short is left outside r.size.
func (r *resume) load() error {
	lines := bufio.NewReader(r.file)
	for {
		text, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if !r.loadLine(text) {
			return refuse("%s is damaged or from a newer tandem: use that version, or delete the folder to go on from the output alone", r.path())
		}
		r.size += int64(len(text))
	}
}

func (r *resume) loadLine(text []byte) bool {
	if r.size == 0 {
		var header resumeHeader
		err := json.Unmarshal(text, &header)
		r.batch = header.Batch
		return err == nil && header.Format == resumeFormat
	}
	var e entry
	err := json.Unmarshal(text, &e)
	k, ok := parseKey(e.Key)
	r.index[k.row] = place{r.size, int32(len(text)), int32(k.attempt), e.Withdrawn}
	return err == nil && ok
}

// begin starts the file anew, for the given batch or for a new one.
func (r *resume) begin(batch string) error {
	if batch == "" {
		batch = newBatchID()
	}
	r.batch, r.size = batch, 0
	clear(r.index)
	if err := r.file.Truncate(0); err != nil {
		return err
	}
	_, err := r.append(resumeHeader{resumeFormat, batch})
	return err
}

// keep copies an entry of the output, unless the file has it already, or a later attempt.
func (r *resume) keep(e entry) error {
	k, _ := parseKey(e.Key)
	if known, ok := r.index[k.row]; ok && (int(known.attempt) > k.attempt || int(known.attempt) == k.attempt && !known.withdrawn) {
		return nil
	}
	p, err := r.append(e)
	p.attempt = int32(k.attempt)
	r.index[k.row] = p
	return err
}

func (r *resume) append(v any) (place, error) {
	text := jsonLine(v)
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, err := r.file.WriteAt(text, r.size); err != nil {
		return place{}, fmt.Errorf("keep the batch's progress: %w", err)
	}
	r.size += int64(len(text))
	return place{offset: r.size - int64(len(text)), length: int32(len(text))}, nil
}

// sync makes the file and its name durable. Not every system can sync a folder.
func (r *resume) sync() error {
	for _, path := range []string{r.folder, filepath.Dir(r.folder)} {
		if folder, err := os.Open(path); err == nil {
			_ = folder.Sync()
			_ = folder.Close()
		}
	}
	return r.file.Sync()
}

// take returns a row's earlier entry, and forgets it. A nil resume has none.
func (r *resume) take(id rowID) (e entry, found bool, err error) {
	if r == nil {
		return entry{}, false, nil
	}
	p, found := r.index[id]
	if !found {
		return entry{}, false, nil
	}
	delete(r.index, id)
	text := make([]byte, p.length)
	if _, err := r.file.ReadAt(text, p.offset); err != nil {
		return entry{}, false, err
	}
	err = json.Unmarshal(text, &e)
	return e, true, err
}

// withdraw records that an interruption cancelled this attempt, so the next run may make another.
func (r *resume) withdraw(k key) {
	if r != nil {
		// If this is lost, the row comes out as cancelled and --retry runs it.
		_, _ = r.append(entry{Key: k.String(), Withdrawn: true})
	}
}

// untaken counts the earlier results that no row has claimed.
func (r *resume) untaken() (n int) {
	if r != nil {
		for _, p := range r.index {
			if !p.withdrawn {
				n++
			}
		}
	}
	return n
}

// close releases the lock, and removes the folder if it is no longer needed.
func (r *resume) close(remove bool) {
	if r.file != nil {
		_ = r.file.Close()
	}
	if remove {
		_ = os.Remove(r.path())
	}
	_ = r.lock.Close()
	if remove {
		_ = os.Remove(r.lock.Path())
		_ = os.Remove(r.folder)
	}
}

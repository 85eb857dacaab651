package notes

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"tandem/internal/index"
)

const (
	// Files are stored once so many, or so much time's worth, have been read.
	filesPerBatch = 200
	batchTime     = time.Second

	// The embeddings of text that is gone are kept this long, for a folder or a branch that comes back.
	keepDropped = 30 * 24 * time.Hour

	waitingForAnother = "waiting for another tandem process that is indexing"
)

// An indexed file is what the index remembers of one.
type indexed struct {
	id    int64
	stamp string
	hash  int64
}

// A reading is a file that was read anew.
type reading struct {
	listed
	was     indexed
	hash    int64
	same    bool // only its stamp has changed
	names   string
	chunks  []chunk
	problem string
}

func hashOf(data []byte) int64 {
	sum := sha256.Sum256(data)
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// readChanges makes the index match the folders, all but its embeddings.
func (v *Vault) readChanges(ctx context.Context) (report Report, err error) {
	defer v.progress.Store(nil)
	err = v.withIndex(ctx, func(db *database) error {
		unlock, err := v.lock(ctx, "read", func() { v.advance(waitingForAnother, 0, 0) })
		if err != nil {
			return err
		}
		defer unlock()
		v.advance("looking for changes", 0, 0)
		s := v.newScan()
		for _, folder := range v.folders() {
			s.folder(ctx, folder)
		}
		facts, err := readFacts(ctx, db)
		if err = cmp.Or(ctx.Err(), err); err != nil { // half a listing would look like deletions
			return err
		}
		if digest := s.digest(); digest == "" || digest != facts[factListing] {
			if err := v.applyChanges(ctx, db, s); err != nil {
				return err
			}
		}
		report, err = v.describe(ctx, db, s.report)
		return err
	})
	return report, err
}

func (v *Vault) applyChanges(ctx context.Context, db *database, s *scan) error {
	known := make(map[place]indexed, len(s.files))
	var p place
	var f indexed
	err := each(ctx, db, `SELECT id, folder, path, stamp, hash FROM files`, nil, []any{&f.id, &p.folder, &p.path, &f.stamp, &f.hash}, func() { known[p] = f })
	if err != nil {
		return err
	}
	var due []reading
	for _, file := range s.files {
		if was := known[file.place]; file.stamp == "" || file.stamp != was.stamp {
			due = append(due, reading{listed: file, was: was})
		}
		delete(known, file.place)
	}
	s.report.Removed = len(known)
	for gone := range slices.Chunk(slices.Collect(maps.Values(known)), filesPerBatch) {
		if err := db.change(ctx, func(b *batch) { b.removeFiles(gone...) }); err != nil {
			return err
		}
	}
	// A PDF takes as long as a thousand notes, which should not wait for it.
	slices.SortStableFunc(due, func(a, b reading) int { return cmp.Compare(kindOf(a.path), kindOf(b.path)) })
	complete, err := v.readAll(ctx, db, due, &s.report)
	if err != nil {
		return err
	}
	return db.change(ctx, func(b *batch) {
		if complete {
			b.setFact(factListing, s.digest())
		}
		b.run(`INSERT OR REPLACE INTO facts SELECT ?, count(*) FROM files WHERE passages > 0
			UNION ALL SELECT ?, coalesce(sum(passages), 0) FROM files`, factNotes, factPassages)
		expired := time.Now().Add(-keepDropped).Unix()
		b.run(`DELETE FROM vectors WHERE key IN (SELECT key FROM dropped d WHERE at < ? AND NOT EXISTS (SELECT 1 FROM chunks WHERE key = d.key))`, expired)
		b.run(`DELETE FROM dropped WHERE at < ?`, expired)
		b.redrawSketches()
		if s.report.Read > max(filesPerBatch, len(s.files)/10) {
			b.run(`INSERT INTO words (words) VALUES ('optimize')`) // one segment is searched much faster than many
		}
	})
}

// readAll reads and stores the files. It reports false if some must be tried again next time.
func (v *Vault) readAll(ctx context.Context, db *database, due []reading, report *Report) (complete bool, err error) {
	roots := map[string]*os.Root{}
	for _, folder := range v.folders() {
		if root, err := os.OpenRoot(folder.Path + string(os.PathSeparator) + "."); err == nil {
			roots[folder.Path] = root
			defer root.Close()
		}
	}
	var read []reading
	complete, began := true, time.Now()
	for i, r := range due {
		v.advance("reading notes", i, len(due))
		r.read(ctx, roots[r.folder])
		if ctx.Err() != nil {
			return false, ctx.Err()
		}
		if complete = complete && r.stamp != ""; !r.same {
			report.Read++
		}
		read = append(read, r)
		if i+1 < len(due) && kindOf(due[i+1].path) != packed && len(read) < filesPerBatch && time.Since(began) < batchTime {
			continue
		}
		if err := db.change(ctx, func(b *batch) { b.storeFiles(read) }); err != nil {
			return false, err
		}
		read, began = nil, time.Now()
	}
	return complete, nil
}

// read takes in the file. A problem is worded to follow the file's name, which depends on the config.
func (r *reading) read(ctx context.Context, root *os.Root) {
	data, err := []byte(nil), errUnreadable(os.ErrNotExist)
	if root != nil {
		data, err = readFile(root, r.path)
	}
	if err != nil {
		if errors.As(err, new(unreadable)) {
			r.stamp = ""
		}
		r.problem = err.Error()
		return
	}
	if r.hash = hashOf(data); r.hash == r.was.hash {
		r.same = true
		return
	}
	d, err := decode(ctx, r.path, data)
	if err != nil {
		r.problem = strings.TrimPrefix(err.Error(), strconv.Quote(r.path)+" ")
		return
	}
	var remarks []string
	for _, remark := range slices.Concat(d.Notices, d.Unread) {
		remarks = append(remarks, strings.TrimPrefix(remark, r.path+" "))
	}
	r.problem = strings.Join(remarks, ", and ")
	r.chunks, r.names = split(d)
}

func (b *batch) removeFiles(files ...indexed) {
	b.setFact(factListing, "")
	for _, f := range files {
		b.run(`DELETE FROM words WHERE rowid IN (SELECT id FROM chunks WHERE file = ?)`, f.id)
		b.run(`DELETE FROM chunks WHERE file = ?`, f.id)
		b.run(`DELETE FROM files WHERE id = ?`, f.id)
	}
}

func (b *batch) storeFiles(read []reading) {
	b.setFact(factListing, "")
	// FTS5 writes out a segment whenever other statements come between its own, so they go last.
	var words [][]any
	for _, r := range read {
		if r.same {
			b.run(`UPDATE files SET stamp = ? WHERE id = ?`, r.stamp, r.was.id)
			continue
		}
		if r.was.id != 0 {
			b.removeFiles(r.was)
		}
		file := b.run(`INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)`, r.folder, r.path, r.stamp, r.hash, r.names, len(r.chunks), r.problem)
		for _, c := range r.chunks {
			meaning := c.meaning()
			id := b.run(`INSERT INTO chunks VALUES (NULL, ?1, ?2, ?3 OR EXISTS (SELECT 1 FROM vectors WHERE key = ?2), ?4, ?5, ?6, ?7)`,
				file, hashOf([]byte(meaning)), meaning == "", c.heading, c.place, c.start, c.text)
			words = append(words, []any{id, keywords(titleOf(r.path, r.names, c.heading)), keywords(c.text)})
		}
	}
	for _, row := range words {
		b.run(`INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)`, row...)
	}
}

// titleOf is all that a passage goes by: its file's folders and name, its aliases and tags, and its headings.
func titleOf(inside, names, heading string) string {
	return strings.TrimSuffix(inside, path.Ext(inside)) + "\n" + names + "\n" + heading
}

// keywords is a text as FTS5 gets it: terms and their roots, which it only has to part at the spaces.
func keywords(text string) string {
	var all strings.Builder
	for _, term := range index.Terms(text) {
		all.WriteString(term + " ")
		if root := index.Root(term); root != term {
			all.WriteString(root + " ")
		}
	}
	return all.String()
}

// describe adds to a scan's report what the index holds.
func (v *Vault) describe(ctx context.Context, db *database, report Report) (Report, error) {
	facts, err := readFacts(ctx, db)
	if err != nil {
		return report, err
	}
	report.listing = facts[factListing]
	report.Notes, _ = strconv.Atoi(facts[factNotes])
	report.Passages, _ = strconv.Atoi(facts[factPassages])
	var p place
	var problem string
	var inPart bool
	err = each(ctx, db, `SELECT folder, path, problem, passages > 0 FROM files WHERE problem != '' ORDER BY folder, path`, nil, []any{&p.folder, &p.path, &problem, &inPart}, func() {
		report.Problems = append(report.Problems, Problem{Path: v.name(p), Message: fmt.Sprintf("%q %s", v.name(p), problem), inPart: inPart})
	})
	return report, err
}

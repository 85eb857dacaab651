// Package batch runs a file of tasks and writes their results in the same order.
//
// Rows stream: memory holds the rows in flight and a few dozen bytes for each other row. A row
// that cannot be read gets a failed result, and the others still run. A batch that writes to a
// file can be stopped in any way and run again: it keeps the results it has, and sends each other
// row under the idempotency key that it had before, so the service runs no row twice.
//
// For a file that is uploaded to a server, [Read] and [Export] are the same reading and writing, without the running.
package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"tandem/harness"
)

// Config describes a batch.
type Config struct {
	Input  io.Reader // a regular *os.File is checked and counted before any row runs
	Name   string    // the input's file name, if it has one
	Output string    // the file to write, or empty for Stdout
	Stdout io.Writer
	Format Format // default: what Output's name suggests

	Sources bool // give CSV a column with the text that each value came from

	Template        string       // builds each task's input from {{column}}s
	DocumentColumns []string     // are passed as documents
	Every           harness.Task // its Schema, Skill, Mode, Fast, World, Root, Shell and Session, where set, apply to every row

	Limit    int  // if above zero, only this many rows from the top may run
	Retry    bool // run the rows again that an earlier run left failed or cancelled
	InFlight int  // default 64

	// Do takes a task to its end, and cancels it if ctx ends first. The same key must give the
	// same task. A *skills.Error fails the row, and any other error stops the batch.
	Do func(ctx context.Context, key string, t harness.Task) (harness.Result, error)

	Notify   func(line string) // remarks on how the input was read, and on failed rows; called concurrently
	Progress func(Summary)     // called at the start and after each row
}

// A Summary counts the rows that have a result.
type Summary struct {
	Verified   int `json:"verified"`
	Unverified int `json:"unverified"`
	Rejected   int `json:"rejected"`
	Failed     int `json:"failed"`
	Cancelled  int `json:"cancelled"`
	Kept       int `json:"kept"` // results of an earlier run, which the other counts include
	Total      int `json:"-"`    // how many rows will have a result; zero if that is not known
}

// Rows returns how many rows have a result.
func (s Summary) Rows() int { return s.Verified + s.Unverified + s.Rejected + s.Failed + s.Cancelled }

func (s *Summary) add(e entry) {
	switch {
	case e.Status == harness.Cancelled:
		s.Cancelled++
	case e.Status != harness.Done:
		s.Failed++
	case e.Verdict == harness.Verified:
		s.Verified++
	case e.Verdict == harness.Rejected:
		s.Rejected++
	default:
		s.Unverified++
	}
}

// A Refusal is an error in the files or options that the user gave. It names the remedy.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// Run runs a batch. With an error, the summary counts what was done until then.
func Run(ctx context.Context, c Config) (Summary, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r := &run{Config: c, text: c.Input, stop: stop, notes: newNotes(c.Notify), ids: rowIDs{}}
	if err := r.open(ctx); err != nil {
		return Summary{}, err
	}
	r.Progress(r.summary)
	err := r.pump(ctx)
	if err == nil {
		r.reportLeftovers()
	}
	return r.summary, cmp.Or(err, r.output.close(err == nil && !r.withdrawnPastLimit))
}

// open reads up to the first row, and only then touches the output.
func (r *run) open(ctx context.Context) error {
	recipe, err := newRecipe(r.Config)
	if err != nil {
		return err
	}
	marked, err := r.survey(ctx, recipe)
	if err != nil {
		return err
	}
	if r.source, err = openSource(interruptible{ctx, r.text}, r.Name, recipe, r.notes); err != nil {
		return err
	}
	if r.first, err = r.source.next(); errors.Is(err, io.EOF) {
		return errNoTasks
	} else if err != nil {
		return err
	}
	r.source.lines.marked = r.source.lines.marked || marked
	if r.format, err = r.chooseFormat(); err != nil {
		return err
	}
	if r.output, err = openOutput(r.Config, r.format); err != nil {
		return err
	}
	if r.batch = newBatchID(); r.output.resume != nil {
		r.batch = r.output.resume.batch
	}
	return nil
}

// survey reads a regular file through once, to count its rows and to stop before any of them
// runs if the file is broken. It reports whether the text is marked, as lines defines it.
func (r *run) survey(ctx context.Context, recipe recipe) (marked bool, err error) {
	info := statOf(r.Input)
	if info != nil && info.IsDir() {
		return false, refuse("%s is a folder: give a JSONL or CSV file", r.Name)
	}
	if info == nil || !info.Mode().IsRegular() {
		return false, nil
	}
	file := r.Input.(*os.File)
	start, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return false, err
	}
	r.text = io.NewSectionReader(file, start, info.Size()-start) // so `batch in >> in` cannot feed on its own results
	s, err := openSource(interruptible{ctx, io.NewSectionReader(file, start, info.Size()-start)}, r.Name, recipe, r.notes)
	if err != nil {
		return false, err
	}
	for ; r.Limit == 0 || r.summary.Total < r.Limit; r.summary.Total++ {
		if _, err := s.next(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return false, err
		}
	}
	if j, ok := s.rows.(*jsonLines); ok {
		if err := j.checkKeys(); err != nil {
			return false, err
		}
	}
	r.notes.reportIgnored()
	return s.lines.marked, nil
}

func (r *run) chooseFormat() (format, error) {
	chosen := cmp.Or(r.Format, formatOf(r.Output))
	if chosen == JSONL {
		return jsonFormat{}, nil
	}
	fields, err := fieldsOf(r.Every.Schema)
	if err != nil {
		return nil, err
	}
	layout := Layout{Columns: r.source.columns(), Fields: fields, Semicolon: r.source.hasSemicolons(), Marked: r.source.lines.marked}
	return newSheet(chosen, layout, r.Sources, keyField, r.notes), nil
}

// interruptible is a reader that gives up when its context ends.
type interruptible struct {
	ctx context.Context
	r   io.Reader
}

// Read leaves its goroutine behind if the context ends: a read of standard input cannot be
// broken off, and ends with the process.
func (i interruptible) Read(p []byte) (int, error) {
	var n int
	var err error
	buffer, done := make([]byte, len(p)), make(chan struct{})
	go func() {
		defer close(done)
		n, err = i.r.Read(buffer)
	}()
	select {
	case <-done:
		return copy(p, buffer[:n]), err
	case <-i.ctx.Done():
		return 0, context.Cause(i.ctx)
	}
}

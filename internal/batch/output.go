package batch

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// heldInMemory bounds the results that wait in memory behind a slow row. The rest wait on disk.
const heldInMemory = 4 << 20

// An output writes records in the input's order, whatever order they come in.
type output struct {
	w      *bufio.Writer
	file   *os.File // nil for standard output
	resume *resume  // nil unless the output is a regular file

	next      int
	held      map[int]heldRecord
	heldBytes int
	spill     *os.File
	spillSize int64
}

type heldRecord struct {
	data           []byte
	offset, length int64 // in the spill file
}

func openOutput(c Config, f format) (*output, error) {
	o := &output{held: map[int]heldRecord{}}
	w := c.Stdout
	if c.Output != "" {
		if err := o.openFile(c.Output, c.Input, f); err != nil {
			return nil, err
		}
		w = o.file
	}
	o.w = bufio.NewWriterSize(w, 64<<10)
	_, _ = o.w.Write(f.header()) // flush reports the error
	return o, nil
}

func (o *output) openFile(path string, input io.Reader, f format) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return refuse("%s is a folder: give -o the name of a file", path)
	case err == nil && info.Mode().IsRegular() && os.SameFile(info, statOf(input)):
		return refuse("%s is the input: give -o another file", path)
	case err != nil || info.Mode().IsRegular():
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
		if o.resume, err = openResume(path, f); err != nil {
			return err
		}
	}
	if o.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666); err != nil {
		if o.resume != nil {
			o.resume.close(false)
		}
		return refuse("cannot write %s: %v; choose another -o", path, errors.Unwrap(err))
	}
	return nil
}

// statOf describes the file behind a reader, if there is one.
func statOf(r io.Reader) os.FileInfo {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			return info
		}
	}
	return nil
}

// put takes the record with the given position, counted from zero.
func (o *output) put(position int, data []byte) error {
	if position != o.next {
		return o.hold(position, data)
	}
	for {
		if _, err := o.w.Write(data); err != nil {
			return writeFailed(err)
		}
		o.next++
		h, ok := o.held[o.next]
		if !ok {
			return nil
		}
		delete(o.held, o.next)
		if data = h.data; data != nil {
			o.heldBytes -= len(data)
			continue
		}
		data = make([]byte, h.length)
		if _, err := o.spill.ReadAt(data, h.offset); err != nil {
			return fmt.Errorf("read back a result: %w", err)
		}
	}
}

func (o *output) hold(position int, data []byte) (err error) {
	if o.heldBytes+len(data) <= heldInMemory {
		o.held[position] = heldRecord{data: data}
		o.heldBytes += len(data)
		return nil
	}
	if o.spill == nil {
		if o.spill, err = os.CreateTemp("", "tandem-batch-"); err != nil {
			return fmt.Errorf("set results aside behind a slow row: %w", err)
		}
		_ = os.Remove(o.spill.Name()) // where an open file can be removed, a kill leaves nothing behind
	}
	if _, err := o.spill.WriteAt(data, o.spillSize); err != nil {
		return fmt.Errorf("set results aside behind a slow row: %w", err)
	}
	o.held[position] = heldRecord{offset: o.spillSize, length: int64(len(data))}
	o.spillSize += int64(len(data))
	return nil
}

func (o *output) flush() error { return writeFailed(o.w.Flush()) }

func writeFailed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("write the results: %w", err)
}

// close ends the output. The resume folder goes only once a complete output is on disk.
func (o *output) close(complete bool) error {
	err := o.flush()
	if o.spill != nil {
		_ = o.spill.Close()
		_ = os.Remove(o.spill.Name())
	}
	if o.resume != nil {
		err = cmp.Or(err, writeFailed(o.file.Sync()))
	}
	if o.file != nil {
		err = cmp.Or(err, writeFailed(o.file.Close()))
	}
	if o.resume != nil {
		o.resume.close(complete && err == nil)
	}
	return err
}

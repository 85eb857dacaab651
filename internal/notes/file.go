package notes

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"tandem/internal/document"
	"tandem/internal/fserror"
)

// Limits on one file.
const (
	maxTextBytes   = 8 << 20 // of a text file, or of the text that a packed one yields
	maxPackedBytes = 64 << 20
)

// A kind is what a file's name says of its content.
type kind int

const (
	unknown kind = iota
	attachment
	markdown
	plain // other text, HTML and mail
	packed
)

func kindOf(name string) kind {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".markdown", ".mdx", ".qmd":
		return markdown
	case ".txt", ".text", ".org", ".rst", ".adoc", ".csv", ".tsv", ".html", ".htm", ".xhtml", ".eml", ".ics":
		return plain
	case ".pdf", ".docx", ".xlsx":
		return packed
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".heic", ".tif", ".tiff", ".svg", ".excalidraw",
		".mp3", ".m4a", ".wav", ".ogg", ".flac", ".3gp", ".mp4", ".mov", ".mkv", ".webm", ".ogv":
		return attachment
	}
	return unknown
}

// readFile returns a regular file that is reached through no link. Its error continues a sentence
// that begins with the file's name.
func readFile(root *os.Root, name string) ([]byte, error) {
	for part := name; part != "."; part = path.Dir(part) {
		if info, err := root.Lstat(part); err != nil {
			return nil, errUnreadable(err)
		} else if !info.Mode().IsRegular() && !info.IsDir() {
			return nil, errors.New("is not a plain file")
		}
	}
	file, err := root.OpenFile(name, os.O_RDONLY|openFlags, 0)
	if err != nil {
		return nil, errUnreadable(err)
	}
	defer file.Close()
	limit := int64(maxTextBytes)
	if kindOf(name) == packed {
		limit = maxPackedBytes
	}
	tooLarge := fmt.Errorf("is larger than %d MiB; split it, or exclude it", limit>>20)
	switch info, err := file.Stat(); {
	case err != nil:
		return nil, errUnreadable(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("is not a plain file")
	case info.Size() > limit:
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	switch {
	case err != nil:
		return nil, errUnreadable(err)
	case int64(len(data)) > limit:
		return nil, tooLarge
	}
	return data, nil
}

// An unreadable is a failure of the system, which may pass without the file changing.
type unreadable struct{ cause error }

func (e unreadable) Error() string {
	return fmt.Sprintf("cannot be read (%v); let tandem's user read it, or exclude it", e.cause)
}

func errUnreadable(err error) error { return unreadable{fserror.Cause(err)} }

func decode(ctx context.Context, name string, data []byte) (*document.Document, error) {
	d, err := document.Read(ctx, name, data)
	if err == nil && len(d.Text) > maxTextBytes {
		return nil, fmt.Errorf("%q holds more than %d MiB of text; split it, or exclude it", name, maxTextBytes>>20)
	}
	return d, err
}

package setup

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// unpack extracts an archive, of the format that name ends in, and writes nothing outside dir.
func unpack(ctx context.Context, file, name, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if strings.HasSuffix(name, ".zip") {
		return unzip(ctx, file, root)
	}
	in, err := os.Open(file)
	if err != nil {
		return err
	}
	defer in.Close()
	if strings.HasSuffix(name, ".zst") {
		plain, err := zstd.NewReader(in)
		if err != nil {
			return err
		}
		defer plain.Close()
		return untar(ctx, plain, root)
	}
	plain, err := gzip.NewReader(in)
	if err != nil {
		return err
	}
	return untar(ctx, plain, root)
}

func untar(ctx context.Context, in io.Reader, root *os.Root) error {
	for archive := tar.NewReader(in); ctx.Err() == nil; {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		name := path.Clean(entry.Name)
		if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
			return err
		}
		switch entry.Typeflag {
		case tar.TypeReg:
			err = writeEntry(root, name, entry.FileInfo().Mode(), archive)
		case tar.TypeSymlink:
			err = root.Symlink(entry.Linkname, name)
		case tar.TypeLink:
			err = root.Link(entry.Linkname, name)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func unzip(ctx context.Context, file string, root *os.Root) error {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, entry := range archive.File {
		if err := errors.Join(ctx.Err(), unzipEntry(root, entry)); err != nil {
			return err
		}
	}
	return nil
}

func unzipEntry(root *os.Root, entry *zip.File) error {
	name := strings.ReplaceAll(entry.Name, `\`, "/") // as Windows' own tools write them
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil || strings.HasSuffix(name, "/") {
		return err
	}
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return writeEntry(root, name, entry.Mode(), content)
}

func writeEntry(root *os.Root, name string, mode fs.FileMode, content io.Reader) error {
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode.Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Close())
}

// Package fserror words the errors of the file system for people.
package fserror

import (
	"errors"
	"io/fs"
)

// Cause strips an error of its system call and path, for a message that names the file in its own way.
func Cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}

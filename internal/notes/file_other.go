//go:build !linux && !darwin

package notes

import (
	"io/fs"
	"time"
)

const openFlags = 0

func changeTime(info fs.FileInfo) time.Time { return info.ModTime() }

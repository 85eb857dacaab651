package notes

import (
	"io/fs"
	"syscall"
	"time"
)

// openFlags keep a file that has just become a pipe from blocking.
const openFlags = syscall.O_NONBLOCK

func changeTime(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctim.Unix())
	}
	return info.ModTime()
}

// Package memcap finds the caps that Linux puts on a process's memory. Other systems have none of its files.
package memcap

import (
	"io/fs"
	"math"
	"path"
	"strconv"
	"strings"
)

// None stands for no cap.
const None = math.MaxInt64

// OfGroup returns the cap of the container or service that this process runs in. Root is the file system's.
func OfGroup(root fs.FS) int64 {
	least := int64(None)
	for _, file := range []string{"memory.max", "memory/memory.limit_in_bytes", path.Join(after(root, "proc/self/cgroup", "0::"), "memory.max")} {
		least = min(least, bytesIn(after(root, path.Join("sys/fs/cgroup", file), "")))
	}
	return least
}

// ForHeap returns how far the Go heap should grow. Left alone it grows to twice what is in use,
// whatever the cap. The rest is left for SQLite and the sandbox. The data limit also counts the gaps
// between large objects, so it leaves the heap less.
func ForHeap(root fs.FS) int64 {
	return min(share(OfGroup(root), 2), share(bytesIn(after(root, "proc/self/limits", "Max data size")), 3))
}

func share(limit, parts int64) int64 {
	if limit == None {
		return None
	}
	return limit / parts
}

// after returns the word that follows a prefix on a line of a file, if there is one.
func after(root fs.FS, file, prefix string) string {
	text, _ := fs.ReadFile(root, file) // no file, no cap
	for line := range strings.Lines(string(text)) {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			word, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			return word
		}
	}
	return ""
}

func bytesIn(word string) int64 {
	n, err := strconv.ParseInt(word, 10, 64)
	if err != nil { // such as "max" or "unlimited"
		return None
	}
	return n
}

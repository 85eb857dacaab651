package eval

import (
	"crypto/sha256"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"tandem/internal/jsonobj"
)

// programFile is looked at as the process starts, since an upgrade may replace it under a server.
var programFile = describeProgramFile()

func describeProgramFile() string {
	if path, err := os.Executable(); err == nil {
		if info, err := os.Stat(path); err == nil {
			return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
	}
	return time.Now().String() // no other process counts as the same build
}

// Build names this build of tandem: by its commit, and by its file if that does not say what went into it.
func Build() string {
	stamped := map[string]string{"vcs.revision": "devel"}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			stamped[setting.Key] = setting.Value
		}
	}
	if stamped["vcs.modified"] == "false" {
		return fmt.Sprintf("%.12s", stamped["vcs.revision"])
	}
	return fmt.Sprintf("%.12s+%.8s", stamped["vcs.revision"], digest(programFile))
}

func digest(parts ...any) string {
	sum := sha256.Sum256(jsonobj.Encode(parts))
	return fmt.Sprintf("%x", sum[:16])
}

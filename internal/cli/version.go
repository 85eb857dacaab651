package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

type versionInfo struct {
	Version  string `json:"version"`
	Commit   string `json:"commit,omitempty"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// `make dist` has the linker set these.
var releaseVersion, releaseCommit string

// buildVersion returns the release's version, or else what the go command stamped into the binary from version control.
func buildVersion() versionInfo {
	v := versionInfo{Version: cmp.Or(releaseVersion, "devel"), Commit: releaseCommit, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	info, ok := debug.ReadBuildInfo()
	if !ok || releaseVersion != "" {
		return v
	}
	if stamped := info.Main.Version; stamped != "" && stamped != "(devel)" {
		v.Version = stamped
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			v.Commit = setting.Value
		}
	}
	return v
}

func (p *program) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print tandem's version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			v := buildVersion()
			if p.json {
				return p.printJSON(v)
			}
			_, err := fmt.Fprintf(p.stdout, "tandem %s (%s, %s)\n", v.Version, v.Go, v.Platform)
			return err
		},
	}
}

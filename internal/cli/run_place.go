package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"tandem/harness"
)

const officeWorld = "office"

// placeFlags say where a task runs, what it works on, and which conversation it continues.
type placeFlags struct {
	server, world, root, session string
	shell                        bool
}

func (f *placeFlags) register(cmd *cobra.Command) {
	serverFlag(cmd, &f.server)
	cmd.Flags().StringVar(&f.world, "world", "", "work in the simulated `office`")
	cmd.Flags().StringVar(&f.root, "root", "", "work on the files in this `folder`")
	cmd.Flags().BoolVar(&f.shell, "shell", false, "with --root, let the task ask to run commands")
	cmd.Flags().StringVar(&f.session, "session", "", "continue the conversation of this `name`, or begin it")
}

func (f placeFlags) place(t *harness.Task) (err error) {
	t.World, t.Root, t.Shell, t.Session = f.world, f.root, f.shell, f.session
	switch {
	case f.world != "" && f.world != officeWorld:
		return usageErrorf("--world takes only %s; for a real folder, use --root", officeWorld)
	case f.world != "" && f.root != "":
		return usageErrorf("a task works in --world or in --root; leave out one of the two")
	case f.shell && f.root == "":
		return usageErrorf("--shell needs --root with the folder to run commands in")
	case f.root == "" || f.server != "": // a server's paths are its own
		return nil
	}
	if info, err := os.Stat(f.root); err != nil || !info.IsDir() {
		return usageErrorf("--root %s is not a folder: create it, or correct the path", f.root)
	}
	t.Root, err = filepath.Abs(f.root)
	return err
}

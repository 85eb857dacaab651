package skills

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"tandem/skills/internal/executor"
	"tandem/skills/internal/skillfile"
)

// A File is a skill file as it was read. It has either a Skill or Mistakes.
type File struct {
	Path     string
	Name     string // the skill's, if the file could be read so far
	Skill    Skill
	Mistakes []Mistake

	source  *skillfile.File
	digest  [sha256.Size]byte // of the content
	clashes bool              // its one mistake is that another file has its name
}

// A Mistake is a fault in a skill file. Its message names the cause and the remedy.
type Mistake struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"` // 0: the whole file
	Message string `json:"message"`
}

func (m Mistake) Error() string {
	if m.Line == 0 {
		return m.File + ": " + m.Message
	}
	return fmt.Sprintf("%s line %d: %s", m.File, m.Line, m.Message)
}

// Same reports whether two readings found the same content and the same mistakes at one path.
func (f File) Same(other File) bool {
	return f.Path == other.Path && f.digest == other.digest && slices.Equal(f.Mistakes, other.Mistakes)
}

// ExampleLine returns the line on which the skill's example with this index starts.
func (f File) ExampleLine(i int) int { return f.source.Examples[i].Line }

// Revision stands for what the skill would run now: the file as it was read, and the present
// content of the scripts that its command names.
func (f File) Revision() string {
	sum := sha256.New()
	sum.Write(f.digest[:])
	for _, path := range f.scripts() {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if script, err := os.Open(path); err == nil {
			_, _ = io.Copy(sum, script) // what cannot be read gives another revision
			_ = script.Close()
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:6])
}

// Missing returns a mistake for each program or script that the skill's command needs and this
// machine lacks. It runs nothing.
func (f File) Missing() (mistakes []Mistake) {
	command, ok := f.command()
	if !ok {
		return nil
	}
	lacks := func(format, name string) {
		mistakes = append(mistakes, Mistake{f.Path, f.source.ExecutorLine, f.source.Secrets.Hide(fmt.Sprintf(format, name))})
	}
	program := command.Argv[0]
	if filepath.Base(program) != program {
		program = beside(command, program)
	}
	if _, err := exec.LookPath(program); err != nil {
		lacks("command: %s is not found, or may not be run: install it, or write ./NAME for a program beside the file", command.Argv[0])
	}
	// Further arguments may be files that the command is to make.
	if len(command.Argv) > 1 && isScript(command.Argv[1]) {
		if _, err := os.Stat(beside(command, command.Argv[1])); err != nil {
			lacks("command: the script %s is not found: its path starts at the skill's folder", command.Argv[1])
		}
	}
	return mistakes
}

func (f File) command() (executor.Command, bool) {
	if len(f.Mistakes) > 0 || f.source == nil {
		return executor.Command{}, false
	}
	command, ok := f.source.Executor.(executor.Command)
	return command, ok
}

func (f File) scripts() (paths []string) {
	command, _ := f.command()
	for i, word := range command.Argv {
		if i == 0 && filepath.Base(word) != word && !filepath.IsAbs(word) || isScript(word) {
			paths = append(paths, beside(command, word))
		}
	}
	return paths
}

func isScript(word string) bool {
	extensions := []string{".sh", ".bash", ".py", ".js", ".mjs", ".ts", ".rb", ".pl", ".php", ".lua", ".r", ".ps1", ".bat", ".cmd"}
	return !strings.HasPrefix(word, "-") && slices.Contains(extensions, strings.ToLower(filepath.Ext(word)))
}

func beside(command executor.Command, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(command.Dir, path)
}

package setup

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"

	"tandem/internal/config"
	"tandem/internal/memcap"
)

const (
	ollamaPort  = "11434"
	privatePort = "11435"

	// assumedMemory stands in where the system does not tell.
	assumedMemory = 8 << 30
)

// A Machine is what setup needs to know of the computer.
type Machine struct {
	Env      config.Env
	Platform string // such as linux/amd64
	Memory   uint64 // bytes
	FreeDisk func(dir string) (uint64, error)
}

// ThisMachine describes the computer that the process runs on.
func ThisMachine(env config.Env) Machine {
	return Machine{Env: env, Platform: runtime.GOOS + "/" + runtime.GOARCH, Memory: totalMemory(), FreeDisk: freeDisk}
}

// totalMemory heeds a container's limit, which is often far below the host's memory.
func totalMemory() uint64 {
	total := uint64(assumedMemory)
	if system, err := mem.VirtualMemory(); err == nil && system.Total > 0 {
		total = system.Total
	}
	return min(total, uint64(memcap.OfGroup(os.DirFS("/"))))
}

func freeDisk(dir string) (uint64, error) {
	usage, err := disk.Usage(nearestExisting(dir))
	if err != nil {
		return 0, err
	}
	return usage.Free, nil
}

func nearestExisting(path string) string {
	for {
		if _, err := os.Stat(path); err == nil || filepath.Dir(path) == path {
			return path
		}
		path = filepath.Dir(path)
	}
}

// A diskError is a lack of space, which no other source would mend.
type diskError struct {
	what, dir  string
	need, free uint64
}

func (e *diskError) Error() string {
	return fmt.Sprintf("%s needs %s in %s, and %s is free: make room there, or stop Ollama and set XDG_DATA_HOME or OLLAMA_MODELS to a folder on a larger disk",
		e.what, humanize.Bytes(e.need), e.dir, humanize.Bytes(e.free))
}

// checkDisk passes where the folder or its free space is unknown; a full disk then fails the write.
func (m Machine) checkDisk(what, dir string, need uint64) error {
	if dir == "" {
		return nil
	}
	if free, err := m.FreeDisk(dir); err == nil && free < need {
		return &diskError{what, dir, need, free}
	}
	return nil
}

// ollamaURL reads OLLAMA_HOST as Ollama's own client does.
func (m Machine) ollamaURL() string { return hostURL(m.Env.Get("OLLAMA_HOST"), ollamaPort) }

// hostURL returns the URL of a server that is told to listen at setting.
func hostURL(setting, usualPort string) string {
	scheme, port := "http", usualPort
	rest := strings.Trim(setting, " \t\r\n\"'")
	if given, after, ok := strings.Cut(rest, "://"); ok {
		scheme, rest, port = given, after, "80"
		if scheme == "https" {
			port = "443"
		}
	}
	address, path, _ := strings.Cut(rest, "/")
	host := strings.Trim(address, "[]")
	if h, p, err := net.SplitHostPort(address); err == nil {
		host, port = h, p
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		port = usualPort
	}
	if ip, err := netip.ParseAddr(host); host == "" || err == nil && ip.IsUnspecified() {
		host = "127.0.0.1"
	}
	return strings.TrimRight(scheme+"://"+net.JoinHostPort(host, port)+"/"+path, "/")
}

// lookPath returns the first of the programs that is on PATH, or "".
func (m Machine) lookPath(names ...string) string {
	for _, name := range names {
		for _, dir := range filepath.SplitList(m.Env.Get("PATH")) {
			if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) {
				return path
			}
		}
	}
	return ""
}

func (m Machine) installedOllama() string {
	if path := m.lookPath("ollama"); path != "" {
		return path
	}
	// PATH has it only in a new shell, if at all.
	system, _, _ := strings.Cut(m.Platform, "/")
	usual := map[string]string{
		"darwin":  "/Applications/Ollama.app/Contents/Resources/ollama",
		"windows": filepath.Join(m.Env.Get("LocalAppData"), "Programs", "Ollama", "ollama.exe"),
	}[system]
	if filepath.IsAbs(usual) && isProgram(usual) {
		return usual
	}
	return ""
}

func isProgram(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}

func portIsFree(address string) bool {
	l, err := net.Listen("tcp", address)
	return err == nil && l.Close() == nil
}

// spareURL returns a loopback address that nothing listens on.
func spareURL() (string, error) {
	l, err := net.Listen("tcp", "127.0.0.1:"+privatePort)
	if err != nil {
		if l, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return "", fmt.Errorf("find a port for Ollama: %w", err)
		}
	}
	defer l.Close()
	return "http://" + l.Addr().String(), nil
}

package setup

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// releaseURL holds the version of Ollama that tandem is tested with.
const releaseURL = "https://github.com/ollama/ollama/releases/download/v0.24.0"

var releaseArchives = map[string]string{
	"linux/amd64":   "ollama-linux-amd64.tar.zst",
	"linux/arm64":   "ollama-linux-arm64.tar.zst",
	"darwin/amd64":  "ollama-darwin.tgz",
	"darwin/arm64":  "ollama-darwin.tgz",
	"windows/amd64": "ollama-windows-amd64.zip",
	"windows/arm64": "ollama-windows-arm64.zip",
}

const (
	unpackRoom = 5        // times an archive's size, for the archive and its content
	condaRoom  = 500 * mb // for the packages and their content

	// completeMark ends an install. A conda prefix cannot be renamed into place.
	completeMark = ".complete"
)

// findOrInstall returns an Ollama program, and for a private copy the folder of its models.
func (j *job) findOrInstall(ctx context.Context) (program, store string, err error) {
	dir := j.home.path("program")
	if _, err := os.Stat(filepath.Join(dir, completeMark)); err != nil || programIn(dir) == "" {
		if installed := j.machine.installedOllama(); installed != "" {
			return installed, "", nil
		}
		if err := j.install(ctx, dir); err != nil {
			return "", "", err
		}
	}
	return programIn(dir), j.home.models(), nil
}

func programIn(dir string) string {
	for _, name := range []string{"bin/ollama", "ollama", "Library/bin/ollama"} {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path
		}
	}
	return ""
}

func (j *job) install(ctx context.Context, dir string) error {
	j.say("Ollama is not installed. Installing a private copy in %s.", dir)
	var releaseErr error
	if j.OllamaFrom != Conda {
		err := installWith(ctx, dir, j.fromRelease)
		_, noRoom := errors.AsType[*diskError](err)
		// A download that broke off is better resumed than replaced by a build without GPU support.
		if err == nil || noRoom || errors.Is(err, errBrokeOff) || ctx.Err() != nil {
			return err
		}
		releaseErr = fmt.Errorf("cannot install Ollama's release: %w", err)
		if j.OllamaFrom == Release {
			return fmt.Errorf("%w\nTry --ollama-from conda-forge, or install Ollama from https://ollama.com/download.", releaseErr)
		}
		j.say("Ollama's release is not to be had (%v). Trying conda-forge, whose build uses no GPU.", err)
	}
	if err := installWith(ctx, dir, j.fromConda); err != nil {
		return errors.Join(releaseErr, fmt.Errorf("cannot install Ollama from conda-forge: %w\n"+
			"Install Ollama from https://ollama.com/download, or put micromamba on PATH, and run `tandem setup` again.", err))
	}
	return nil
}

func installWith(ctx context.Context, dir string, fill func(ctx context.Context, dir string) error) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := fill(ctx, dir); err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	if programIn(dir) == "" {
		return errors.New("it holds no ollama program")
	}
	return os.WriteFile(filepath.Join(dir, completeMark), nil, 0o600)
}

func (j *job) fromRelease(ctx context.Context, dir string) error {
	name, ok := releaseArchives[j.machine.Platform]
	if !ok {
		return fmt.Errorf("there is none for %s", j.machine.Platform)
	}
	base := strings.TrimRight(cmp.Or(j.machine.Env.Get("TANDEM_OLLAMA_RELEASE"), releaseURL), "/")
	archive := remoteFile{label: name, url: base + "/" + name, newHash: sha256.New, silence: defaultSilence}
	var err error
	if archive.sum, err = releaseChecksum(ctx, base, name); err != nil {
		return err
	}
	if archive.size, err = contentLength(ctx, archive.url); err != nil {
		return err
	}
	if err := j.machine.checkDisk("Ollama", string(j.home), uint64(archive.size*unpackRoom-j.downloaded(archive))); err != nil {
		return err
	}
	file, err := j.download(ctx, archive)
	if err != nil {
		return err
	}
	j.say("Unpacking %s.", name)
	if err := unpack(ctx, file, name, dir); err != nil {
		return fmt.Errorf("unpack %s: %w", name, err)
	}
	return os.Remove(file)
}

func releaseChecksum(ctx context.Context, base, name string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, defaultSilence, silentFor(defaultSilence))
	defer cancel()
	resp, err := request(ctx, http.MethodGet, base+"/sha256sum.txt", nil)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	for lines := bufio.NewScanner(resp.Body); lines.Scan(); {
		if fields := strings.Fields(lines.Text()); len(fields) == 2 && path.Base(fields[1]) == name {
			return fields[0], nil
		}
	}
	return "", fmt.Errorf("its sha256sum.txt does not list %s", name)
}

func contentLength(ctx context.Context, url string) (int64, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, defaultSilence, silentFor(defaultSilence))
	defer cancel()
	resp, err := request(ctx, http.MethodHead, url, nil)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	if resp.ContentLength <= 0 {
		return 0, errors.New("the server does not state the archive's size")
	}
	return resp.ContentLength, nil
}

func (j *job) fromConda(ctx context.Context, dir string) error {
	conda := j.machine.lookPath("micromamba", "mamba", "conda")
	if conda == "" {
		return errors.New("there is no micromamba, mamba or conda on PATH")
	}
	if err := j.machine.checkDisk("Ollama", string(j.home), condaRoom); err != nil {
		return err
	}
	j.say("Running %s.", filepath.Base(conda))
	cmd := exec.CommandContext(ctx, conda, "create", "--yes", "--prefix", dir, "--override-channels", "-c", "conda-forge", "ollama=*=cpu*")
	// With the packages among our downloads, they are kept for a second try and removed with the rest.
	cmd.Env = append(slices.Clone(j.machine.Env), "CONDA_PKGS_DIRS="+filepath.Join(j.home.downloads(), "conda"))
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	if err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("%s failed (%w): %s", filepath.Base(conda), err, lastLine(output)))
	}
	return nil
}

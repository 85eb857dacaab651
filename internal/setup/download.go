package setup

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

const (
	defaultSilence = time.Minute
	downloadTries  = 4
)

var (
	errBrokeOff = errors.New("the download broke off")
	errSilent   = errors.New("the server sent nothing")
)

// A remoteFile is a file to download, whose size and checksum are known.
type remoteFile struct {
	label   string
	url     string
	token   string // sent as a bearer token, and not to hosts that the server redirects to
	size    int64
	sum     string // in hex
	newHash func() hash.Hash
	silence time.Duration // the longest wait for the next bytes
}

// request returns a successful response. It goes through the user's proxy.
func request(ctx context.Context, method, url string, header http.Header) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return nil, err
	}
	if header != nil {
		req.Header = header
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", req.URL.Host, withoutURL(err))
	}
	if resp.StatusCode != http.StatusOK && resp.StatusCode != http.StatusPartialContent {
		resp.Body.Close()
		return nil, fmt.Errorf("%s answered %s", req.URL.Host, resp.Status)
	}
	return resp, nil
}

func silentFor(wait time.Duration) error { return fmt.Errorf("%w for %v", errSilent, wait) }

// partPath names a download by its checksum, so that a resumed one never mixes two versions.
func (j *job) partPath(f remoteFile) string {
	return filepath.Join(j.home.downloads(), filepath.Base(f.sum))
}

// downloaded returns how much of f an earlier run left.
func (j *job) downloaded(f remoteFile) int64 {
	info, err := os.Stat(j.partPath(f))
	if err != nil {
		return 0
	}
	return min(info.Size(), f.size)
}

// download returns the path of a copy of f that matches its checksum.
func (j *job) download(ctx context.Context, f remoteFile) (string, error) {
	if sum, err := hex.DecodeString(f.sum); err != nil || len(sum) != f.newHash().Size() {
		return "", fmt.Errorf("%s comes with no valid checksum", f.label)
	}
	if err := os.MkdirAll(j.home.downloads(), 0o700); err != nil {
		return "", err
	}
	resumed := j.downloaded(f) > 0
	if err := j.complete(ctx, f); err != nil {
		return "", err
	}
	path := j.partPath(f)
	if sum, err := hashFile(path, f.newHash()); err != nil || sum == f.sum {
		return path, err
	}
	if err := os.Remove(path); err != nil {
		return "", err
	}
	if resumed {
		j.say("The earlier part of %s was damaged; starting it again.", f.label)
		return j.download(ctx, f)
	}
	return "", fmt.Errorf("%s does not match its checksum and was removed: a proxy or a mirror may be changing it", f.label)
}

// complete fetches the rest of f, and tries again for as long as each try brings more.
func (j *job) complete(ctx context.Context, f remoteFile) error {
	meter := j.meter(f.label, j.downloaded(f), f.size)
	defer meter.end()
	for try := 1; j.downloaded(f) < f.size; try++ {
		before := j.downloaded(f)
		err := fetchRest(ctx, f, j.partPath(f), before, meter)
		switch after := j.downloaded(f); {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && after == 0:
			return fmt.Errorf("download %s: %w", f.label, err)
		case err != nil && (after <= before || try == downloadTries):
			return fmt.Errorf("%s: %w (%w): run `tandem setup` again to resume it", f.label, errBrokeOff, err)
		}
	}
	return nil
}

func fetchRest(ctx context.Context, f remoteFile, path string, offset int64, meter *meter) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(f.silence, func() { cancel(silentFor(f.silence)) })
	defer watchdog.Stop()

	header := bearer(f.token)
	header.Set("Accept-Encoding", "identity")
	if offset > 0 {
		header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	resp, err := request(ctx, http.MethodGet, f.url, header)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	mode := os.O_APPEND
	if resp.StatusCode != http.StatusPartialContent {
		mode, offset = os.O_TRUNC, 0
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(writerFunc(func(p []byte) (int, error) {
		watchdog.Reset(f.silence)
		n, err := out.Write(p)
		offset += int64(n)
		meter.set(offset)
		return n, err
	}), resp.Body, f.size-offset)
	return errors.Join(err, out.Close())
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }

func hashFile(path string, h hash.Hash) (string, error) {
	in, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer in.Close()
	_, err = io.Copy(h, in)
	return hex.EncodeToString(h.Sum(nil)), err
}

func bearer(token string) http.Header {
	if token == "" {
		return http.Header{}
	}
	return http.Header{"Authorization": {"Bearer " + token}}
}

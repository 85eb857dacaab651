package setup

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	hubURL = "https://huggingface.co"

	// importRoom is the peak use of Ollama's store, in times the weights' size: the weights, their
	// conversion in a temporary file and as a layer, and the same again at half size when quantised.
	importRoom = 4
)

// chatML is SmolLM2's chat format with its form of tool calls. The model was not trained on tool
// results, so each comes as a user's turn that says what to do next.
//
//go:embed chatml.tmpl
var chatML string

// A recipe says how to make an Ollama model from a repository on Hugging Face.
type recipe struct {
	repo   string
	files  []string
	create createRequest
}

type createRequest struct {
	Model      string            `json:"model"`
	Files      map[string]string `json:"files"`
	Quantize   string            `json:"quantize,omitempty"`
	Template   string            `json:"template,omitempty"`
	Parameters map[string]any    `json:"parameters,omitempty"`
}

var recipes = map[string]recipe{
	"smollm2:1.7b": smolLM2("1.7B"),
	"smollm2:360m": smolLM2("360M"),
	"smollm2:135m": smolLM2("135M"),
	"all-minilm": {
		repo: "sentence-transformers/all-MiniLM-L6-v2",
		files: []string{"config.json", "1_Pooling/config.json", "config_sentence_transformers.json", "modules.json",
			"sentence_bert_config.json", "special_tokens_map.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"},
	},
}

func smolLM2(size string) recipe {
	return recipe{
		repo: "HuggingFaceTB/SmolLM2-" + size + "-Instruct",
		files: []string{"config.json", "generation_config.json", "special_tokens_map.json", "tokenizer.json",
			"tokenizer_config.json", "vocab.json", "model.safetensors"},
		create: createRequest{Quantize: "q8_0", Template: chatML, Parameters: map[string]any{"stop": []string{"<|im_end|>"}}},
	}
}

func recipeFor(name string) (recipe, bool) {
	r, ok := recipes[strings.ToLower(strings.TrimSuffix(name, ":latest"))]
	return r, ok
}

// importModel goes through Ollama's API, since its command flattens a repository's folders.
func (j *job) importModel(ctx context.Context, o ollama, name string) error {
	r, _ := recipeFor(name)
	files, err := j.listFiles(ctx, r)
	if err != nil {
		return fmt.Errorf("%w: check the connection, or name a mirror in HF_ENDPOINT and a token in HF_TOKEN", err)
	}
	var size, rest int64
	for _, f := range files {
		size, rest = size+f.size, rest+f.size-j.downloaded(f)
	}
	j.say("Importing %s from %s (%s).", name, r.repo, humanize.Bytes(uint64(size)))
	if err := cmp.Or(j.machine.checkDisk("importing it", j.store(o), uint64(size*importRoom)),
		j.machine.checkDisk("downloading it", j.home.downloads(), uint64(rest))); err != nil {
		return err
	}
	var own blobStore
	if j.store(o) == j.home.models() {
		own = blobStore(j.home.models())
	}
	before := own.blobs()
	r.create.Model, r.create.Files = name, map[string]string{}
	for i, f := range files {
		digest, err := j.transfer(ctx, o, f)
		if err != nil {
			return err
		}
		r.create.Files[r.files[i]] = "sha256:" + digest
		delete(before, digest)
	}
	j.say("Converting %s.", name)
	if err := o.stream(ctx, "/api/create", r.create, func(update) error { return nil }); err != nil {
		return err
	}
	return own.removeUnused(before)
}

type hubEntry struct {
	Path string
	Size int64
	OID  string
	LFS  *struct{ OID string }
}

// listFiles returns the recipe's files, in its order.
func (j *job) listFiles(ctx context.Context, r recipe) ([]remoteFile, error) {
	env := j.machine.Env
	base, token := strings.TrimRight(cmp.Or(env.Get("HF_ENDPOINT"), hubURL), "/"), strings.TrimSpace(env.Get("HF_TOKEN"))
	seconds, _ := strconv.ParseUint(env.Get("HF_HUB_DOWNLOAD_TIMEOUT"), 10, 16)
	silence := max(defaultSilence, time.Duration(seconds)*time.Second)

	ctx, cancel := context.WithTimeoutCause(ctx, silence, fmt.Errorf("%w; HF_HUB_DOWNLOAD_TIMEOUT gives it more seconds", silentFor(silence)))
	defer cancel()
	resp, err := request(ctx, http.MethodGet, base+"/api/models/"+r.repo+"/tree/main?recursive=true", bearer(token))
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	var entries []hubEntry
	if err := json.NewDecoder(io.LimitReader(resp.Body, 16*mb)).Decode(&entries); err != nil {
		return nil, fmt.Errorf("cannot read the list of files in %s: %w", r.repo, err)
	}
	var files []remoteFile
	for _, path := range r.files {
		i := slices.IndexFunc(entries, func(e hubEntry) bool { return e.Path == path })
		if i < 0 {
			return nil, fmt.Errorf("%s has no file %s", r.repo, path)
		}
		f := remoteFile{label: r.repo + "/" + path, url: base + "/" + r.repo + "/resolve/main/" + path, token: token, size: entries[i].Size, silence: silence}
		f.sum, f.newHash = entries[i].checksum()
		files = append(files, f)
	}
	return files, nil
}

// checksum is SHA-256 for a large file. For a small one the hub states only Git's name for it.
func (e hubEntry) checksum() (string, func() hash.Hash) {
	if e.LFS != nil {
		return e.LFS.OID, sha256.New
	}
	return e.OID, func() hash.Hash {
		h := sha1.New()
		fmt.Fprintf(h, "blob %d\x00", e.Size)
		return h
	}
}

// transfer gets a file into Ollama's store, keeps no other copy, and returns its SHA-256.
func (j *job) transfer(ctx context.Context, o ollama, f remoteFile) (digest string, err error) {
	isSHA256 := len(f.sum) == 2*sha256.Size
	if isSHA256 && o.hasBlob(ctx, f.sum) {
		return f.sum, nil
	}
	path, err := j.download(ctx, f)
	if err != nil {
		return "", err
	}
	if digest = f.sum; !isSHA256 {
		if digest, err = hashFile(path, sha256.New()); err != nil {
			return "", err
		}
		// Ollama hangs up on the upload of a file that it has, such as a tokenizer that two models share.
		if o.hasBlob(ctx, digest) {
			return digest, os.Remove(path)
		}
	}
	in, err := os.Open(path)
	if err != nil {
		return "", err
	}
	if err := errors.Join(o.putBlob(ctx, digest, io.NopCloser(in), f.size), in.Close()); err != nil {
		return "", fmt.Errorf("hand %s to Ollama: %w", f.label, err)
	}
	return digest, os.Remove(path)
}

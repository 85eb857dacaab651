package gateway

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"

	"tandem/pool"
)

// maxInputs is OpenAI's limit. One call holds a slot until all its texts are done.
const maxInputs = 2048

// object is a reply that is not worth a type.
type object = map[string]any

type embedRequest struct {
	Model      string          `json:"model"`
	Input      json.RawMessage `json:"input"`
	User       string          `json:"user"`
	Dimensions whole           `json:"dimensions"`
	Encoding   string          `json:"encoding_format"`
	Truncate   bool            `json:"truncate"`
	Prompt     string          `json:"prompt"` // the input of Ollama's older route
}

func (in *embedRequest) texts() (input texts, err error) {
	switch {
	case !given(in.Input) || string(in.Input) == `""`:
		return nil, nil
	case json.Unmarshal(in.Input, &input) != nil:
		return nil, invalid("input", "must be a string or a list of strings: token ids belong to one tokenizer (in LangChain, set check_embedding_ctx_length=False)")
	case len(input) > maxInputs:
		return nil, invalid("input", "has %d texts, and the limit is %d: send several requests", len(input), maxInputs)
	}
	return input, nil
}

// embed returns a vector for each text. With no text it only checks the model's name.
func (g *gateway) embed(r *http.Request, in *embedRequest, input []string) (pool.Embeddings, error) {
	none := pool.Embeddings{Vectors: [][]float32{}}
	target, err := g.target(r, in.Model, in.User)
	switch {
	case err != nil:
		return none, err
	case baseName(in.Model) == taskModel || target.Tier != "" && target.Tier != pool.Embedder:
		return none, invalid("model", "%s gives no embeddings: use embedder, or an embedding model's own name", in.Model)
	case in.Dimensions < 0:
		return none, invalid("dimensions", "must be positive")
	case len(input) == 0:
		_, err := g.findModel(r.Context(), in.Model)
		return none, err
	}
	return g.Pool.Embed(r.Context(), pool.EmbedRequest{Target: target, Texts: input, Truncate: in.Truncate, Dimensions: int(in.Dimensions)})
}

func (g *gateway) openAIEmbed(r *http.Request) (any, error) {
	var in embedRequest
	if err := decode(r, &in); err != nil {
		return nil, err
	}
	input, err := in.texts()
	switch {
	case err != nil:
		return nil, err
	case len(input) == 0 || slices.Contains(input, ""):
		return nil, invalid("input", "must not be empty, nor hold an empty string")
	case in.Encoding != "" && in.Encoding != "float" && in.Encoding != "base64":
		return nil, invalid("encoding_format", "must be float or base64")
	}
	got, err := g.embed(r, &in, input)
	if err != nil {
		return nil, err
	}
	data := make([]object, len(got.Vectors))
	for i, vector := range got.Vectors {
		data[i] = object{"object": "embedding", "index": i, "embedding": vector}
		if in.Encoding == "base64" {
			data[i]["embedding"] = littleEndian(vector) // encoding/json writes bytes as base64
		}
	}
	usage := object{"prompt_tokens": got.PromptTokens, "total_tokens": got.PromptTokens}
	return object{"object": "list", "model": got.Model, "data": data, "usage": usage}, nil
}

func littleEndian(vector []float32) []byte {
	b := make([]byte, 0, 4*len(vector))
	for _, x := range vector {
		b = binary.LittleEndian.AppendUint32(b, math.Float32bits(x))
	}
	return b
}

func (g *gateway) ollamaEmbed(r *http.Request) (any, error) {
	began := time.Now()
	var in embedRequest
	if err := decode(r, &in); err != nil {
		return nil, err
	}
	input, err := in.texts()
	if err != nil {
		return nil, err
	}
	got, err := g.embed(r, &in, input)
	if errors.Is(err, pool.ErrTooLong) && !in.Truncate {
		err = fmt.Errorf(`%w, or send "truncate": true`, err) // which Ollama itself assumes
	}
	return object{
		"model": in.Model, "embeddings": got.Vectors, "prompt_eval_count": got.PromptTokens,
		"total_duration": time.Since(began), "load_duration": got.Waited,
	}, err
}

func (g *gateway) ollamaEmbedOne(r *http.Request) (any, error) {
	var in embedRequest
	if err := decode(r, &in); err != nil {
		return nil, err
	}
	var input []string
	if in.Prompt != "" {
		input = []string{in.Prompt}
	}
	got, err := g.embed(r, &in, input)
	if len(got.Vectors) == 0 {
		return object{"embedding": []float32{}}, err
	}
	return object{"embedding": got.Vectors[0]}, err
}

package api

import (
	"io"
	"mime"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

const (
	csvType   = "text/csv"
	xlsxType  = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	jsonlType = "application/jsonl"
	bytesType = "application/octet-stream"
)

// withFile documents a route that answers with a file.
func withFile(op huma.Operation, kinds ...string) huma.Operation {
	content := map[string]*huma.MediaType{}
	for _, kind := range kinds {
		content[kind] = &huma.MediaType{}
	}
	op.Responses = map[string]*huma.Response{"200": {Description: "A file to save.", Content: content}}
	return op
}

// attachment sends a file that a browser saves and never shows, since a model or a stranger may have written it.
func (s *server) attachment(name, kind string, write func(io.Writer) error) *huma.StreamResponse {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	return &huma.StreamResponse{Body: func(c huma.Context) {
		_, w := humago.Unwrap(c)
		w.Header().Set("Content-Type", kind)
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; sandbox")
		w.Header().Set("Cache-Control", "no-store")
		if err := write(w); err != nil {
			s.Logger.Warn("a download was cut", "file", name, "error", err)
			panic(http.ErrAbortHandler) // so that the part does not pass for the whole
		}
	}}
}

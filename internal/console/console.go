// Package console serves the web console: files built into the binary, which call only the public API.
//
// The files hold nothing private, so they need no token. The page asks for it when the API does.
package console

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"
)

// Assets is the path under which everything but the page itself is served.
const Assets = "/console/"

// policy lets the page load only its own files, and makes the browser refuse any string that is assigned as markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

//go:embed web
var web embed.FS

// The types are stated here because package mime takes them from the system, and some get ".js" wrong.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

type file struct {
	content           []byte
	contentType, etag string
}

// files maps each URL path to its file.
var files = sync.OnceValue(func() map[string]file {
	byPath := map[string]file{}
	_ = fs.WalkDir(web, "web", func(name string, _ fs.DirEntry, _ error) error { // embedded files cannot fail
		if contentType, served := contentTypes[path.Ext(name)]; served {
			content, _ := web.ReadFile(name)
			url := Assets + strings.TrimPrefix(name, "web/")
			if name == "web/index.html" {
				url = "/"
			}
			byPath[url] = file{content, contentType, fmt.Sprintf(`"%.12x"`, sha256.Sum256(content))}
		}
		return nil
	})
	return byPath
})

// Handler serves the page at / and its files under [Assets]. Mount it at both.
func Handler() http.Handler { return http.HandlerFunc(serve) }

func serve(w http.ResponseWriter, r *http.Request) {
	f, ok := files()[r.URL.Path]
	if !ok {
		http.NotFound(w, r)
		return
	}
	h := w.Header()
	h.Set("Content-Type", f.contentType)
	h.Set("Content-Security-Policy", policy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cache-Control", "no-cache") // the browser asks each time, so an upgrade shows at once
	h.Set("ETag", f.etag)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(f.content))
}

package setup_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A fakeGenieX is the data folder of a stand-in for GenieX 0.5.0, with the commands, routes, names
// and failures that setup meets. Its models know nothing.
type fakeGenieX string

// playGenieX runs a command line, and notes it in the data folder.
func playGenieX(args []string) (status int) {
	f := fakeGenieX(cmp.Or(os.Getenv("GENIEX_DATADIR"), filepath.Join(os.Getenv("HOME"), ".cache", "geniex")))
	mustWrite(f.path("commands"), fmt.Appendln([]byte(f.read("commands")), strings.Join(args, " ")), 0o600)
	args = slices.DeleteFunc(args, func(arg string) bool { return arg == "--skip-update" || arg == "--" })
	switch {
	case slices.Equal(args, []string{"serve"}):
		mustWrite(f.path("environment"), []byte(strings.Join(os.Environ(), "\n")), 0o600)
		fmt.Println("HTTP/HTTPS Server Error:", http.ListenAndServe(os.Getenv("GENIEX_HOST"), f.routes()))
	case slices.Equal(args, []string{"config", "get", "chipset"}):
		fmt.Println(cmp.Or(os.Getenv("FAKE_CHIPSET"), "qualcomm-snapdragon-x-elite"))
	case len(args) == 2 && args[0] == "pull":
		return f.pull(args[1])
	default:
		fmt.Fprintln(os.Stderr, "Error: unknown command", args)
		return 1
	}
	return 0
}

func (f fakeGenieX) path(name string) string { return filepath.Join(string(f), name) }

func (f fakeGenieX) read(name string) string {
	data, _ := os.ReadFile(f.path(name))
	return string(data)
}

func genieXName(given string) (name, precision string) {
	name, precision, _ = strings.Cut(given, ":")
	if name = strings.TrimPrefix(name, "ai-hub-models/"); !strings.Contains(name, "/") {
		name = "qualcomm/" + name
	}
	return name, strings.ToUpper(precision)
}

func (f fakeGenieX) pull(given string) (status int) {
	name, precision := genieXName(given)
	fmt.Fprint(os.Stderr, "\rdownloading   0%\rdownloading   1%\r")
	switch {
	case strings.Contains(name, "Absent"):
		fmt.Fprintln(os.Stderr, "Model not found on the hub.")
		return 1
	case strings.Contains(name, "Cancelled"):
		fmt.Println("Download cancelled")
		return 0
	case strings.HasPrefix(name, "qualcomm/"):
		precision = "W4A16"
	case precision == "":
		fmt.Fprintln(os.Stderr, "Error: no terminal on which to choose a precision")
		return 1
	}
	f.add(name + ":" + precision)
	return 0
}

func (f fakeGenieX) add(id string) { mustWrite(f.path("models/"+url.QueryEscape(id)), nil, 0o600) }

func (f fakeGenieX) models() (ids []string) {
	entries, _ := os.ReadDir(f.path("models"))
	for _, entry := range entries {
		id, _ := url.QueryUnescape(entry.Name())
		ids = append(ids, id)
	}
	return ids
}

func (f fakeGenieX) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/{$}", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "GenieX-CLI is running") })
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		data := []object{}
		for _, id := range f.models() {
			data = append(data, object{"id": id, "owned_by": strings.Split(id, "/")[0]})
		}
		json.NewEncoder(w).Encode(object{"object": "list", "data": data})
	})
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		var req struct{ Model string }
		_ = json.NewDecoder(r.Body).Decode(&req)
		name, precision := genieXName(req.Model)
		if !slices.ContainsFunc(f.models(), func(id string) bool { return strings.HasPrefix(id, name+":"+precision) }) {
			http.Error(w, `{"error":"SDKError(File not found or inaccessible)"}`, http.StatusBadRequest)
			return
		}
		for _, choice := range []string{`{"delta":{"content":"I cannot say."},"finish_reason":null}`, `{"delta":{},"finish_reason":"stop"}`} {
			fmt.Fprintf(w, `data:{"object":"chat.completion.chunk","choices":[%s]}`+"\n\n", choice)
		}
		io.WriteString(w, "data:[DONE]\n\n")
	})
	return mux
}

// installGenieX puts a launcher like that of its Linux installer at a path in the world.
func (w *world) installGenieX(path string) fakeGenieX {
	self, _ := os.Executable()
	mustWrite(w.path(path), fmt.Appendf(nil, "#!/bin/sh\nexec '%s' geniex \"$@\"\n", self), 0o755)
	w.setenv("GORACE=atexit_sleep_ms=0")
	return fakeGenieX(w.path(".cache/geniex"))
}

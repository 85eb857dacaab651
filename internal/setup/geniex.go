package setup

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tandem/internal/modelname"
	"tandem/pool"
)

const (
	genieXPort = "18181"

	// npuPrecision is the one precision of a GGUF model that GenieX runs well on the NPU.
	npuPrecision = "Q4_0"

	// genieXListTimeout is long, since the list of models waits for any reply in progress.
	genieXListTimeout = 2 * time.Minute

	// skipUpdate keeps GenieX from asking its makers for a newer version.
	skipUpdate = "--skip-update"

	installGenieX = "install the GenieX CLI from https://github.com/qualcomm/GenieX"
)

// A genieX is Qualcomm's model server for the NPU.
type genieX struct{ url, key string }

func genieXOf(e pool.Endpoint) genieX { return genieX{strings.TrimSuffix(e.URL, "/v1"), e.Key} }

func (genieX) title() string        { return "GenieX" }
func (genieX) hostVariable() string { return "GENIEX_HOST" }
func (g genieX) address() string    { return addressOf(g.url) }

func (g genieX) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	resp, err := send(ctx, http.MethodGet, g.url+"/v1/", g.key, nil, 0)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	greeting, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<10))
	return bytes.HasPrefix(greeting, []byte("GenieX"))
}

func (g genieX) command(r record, inherited []string) *exec.Cmd {
	cmd := exec.Command(r.Program, skipUpdate, "serve")
	// By default it lets every web page call it.
	cmd.Env = append([]string{"GENIEX_ORIGINS=" + g.url}, withGenieXStore(inherited, r)...)
	return cmd
}

func withGenieXStore(env []string, r record) []string {
	if r.Store == "" {
		return env
	}
	return append(slices.Clone(env), "GENIEX_DATADIR="+r.Store)
}

// missing returns the names that g has no model for.
func (g genieX) missing(ctx context.Context, names []string) ([]string, error) {
	have, err := listModels(ctx, g.url, g.key, genieXListTimeout)
	if err != nil {
		return nil, fmt.Errorf("list the models at %s: %w", g.url, err)
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(have, func(m listed) bool { return modelname.ServedByGenieX(m.ID, name) })
	}), nil
}

// ggufPrecision reports whether a name is that of a GGUF model, and the precision that it asks for.
func ggufPrecision(name string) (precision string, isGGUF bool) {
	repository, precision := modelname.OnGenieX(name)
	return precision, strings.HasSuffix(strings.ToLower(repository), "-gguf")
}

// installedGenieX also looks where the installers put it, since PATH has that only in a new shell.
func (m Machine) installedGenieX() string {
	usual := filepath.Join(m.Env.Home(), ".local", "bin", "geniex")
	if strings.HasPrefix(m.Platform, "windows/") {
		usual = filepath.Join(m.Env.Get("LocalAppData"), "GenieX CLI", "geniex.exe")
	}
	if !filepath.IsAbs(usual) || !isProgram(usual) {
		usual = ""
	}
	return cmp.Or(m.lookPath("geniex"), usual)
}

func (m Machine) genieXURL() string { return hostURL(m.Env.Get("GENIEX_HOST"), genieXPort) }

// manages reports whether setup can start g and pull models for it.
func (m Machine) manages(g genieX) bool { return startable(g.url) && m.installedGenieX() != "" }

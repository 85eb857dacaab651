package setup

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"
	"strings"

	"tandem/pool"
)

const llamaServerPort = "8080"

func (m Machine) installedLlamaServer() string { return m.lookPath("llama-server") }

func (m Machine) llamaServerURL() string {
	host := strings.Trim(m.Env.Get("LLAMA_ARG_HOST"), "[]")
	return hostURL(net.JoinHostPort(host, cmp.Or(m.Env.Get("LLAMA_ARG_PORT"), llamaServerPort)), llamaServerPort)
}

func (d *checkup) uses(kind pool.Kind) bool {
	return slices.ContainsFunc(d.Config.Endpoints, func(e pool.Endpoint) bool { return e.Kind == kind })
}

// findGenieX is silent on a machine that shows no sign of one.
func (d *checkup) findGenieX(ctx context.Context) {
	found := ""
	if program := d.Machine.installedGenieX(); program != "" {
		found = "installed as " + program
	} else if g := (genieX{url: d.Machine.genieXURL()}); d.Machine.Env.Get("GENIEX_HOST") != "" && g.answers(ctx) {
		found = "running at " + g.url
	}
	switch {
	case found == "":
	case d.uses(pool.GenieX):
		d.ok("geniex", "%s", found)
	default:
		d.note(Warning, "geniex", "Run `tandem setup --npu workers`.", "%s, but no endpoint uses the NPU", found)
	}
}

// findLlamaServer asks at its port only where there is a sign of one, since many programs use that port.
func (d *checkup) findLlamaServer(ctx context.Context) {
	program, url := d.Machine.installedLlamaServer(), d.Machine.llamaServerURL()
	if (program != "" || d.Machine.Env.Get("LLAMA_ARG_PORT") != "") && !d.uses(pool.LlamaCpp) {
		models, _ := listModels(ctx, url, "", askTimeout) // whatever else has the port is not at fault
		if len(models) > 0 && models[0].Owner == "llamacpp" {
			line := strings.TrimSpace(endpointLine(pool.Endpoint{URL: url, Kind: pool.LlamaCpp, Worker: models[0].ID}))
			d.note(Warning, "llama-server", "List it under endpoints in the config, with every other server to use: "+line,
				"running at %s, but no endpoint uses it", url)
			return
		}
	}
	if program != "" {
		d.ok("llama-server", "installed as %s", program)
	}
}

// startFix says how to start the server of a listed endpoint.
func (d *checkup) startFix(e pool.Endpoint) string {
	here := startable(strings.TrimSuffix(e.URL, "/v1"))
	switch {
	case e.Kind == pool.Ollama && startable(e.URL):
		return "Run `tandem setup`, which starts Ollama there, or correct url in the config."
	case e.Kind == pool.GenieX && here && d.Machine.installedGenieX() != "":
		return "Run `tandem setup`, which starts GenieX there, or correct url in the config."
	case e.Kind == pool.GenieX && here:
		return "Correct url in the config, or " + installGenieX + " and run `tandem setup`."
	case e.Kind == pool.LlamaCpp && here && d.Machine.installedLlamaServer() != "":
		_, port, _ := net.SplitHostPort(addressOf(e.URL))
		return fmt.Sprintf("Run `llama-server -m MODEL.gguf --port %s`, or correct url in the config.", port)
	}
	return "Start the server, or correct its url, kind and key in the config."
}

// obtainFix says how to get a model that an endpoint lacks.
func (d *checkup) obtainFix(e pool.Endpoint, model string) string {
	switch {
	case e.Kind == pool.Ollama, e.Kind == pool.GenieX && d.Machine.manages(genieXOf(e)):
		return "Run `tandem setup`."
	case e.Kind == pool.GenieX:
		return fmt.Sprintf("Run `geniex pull %s` where that server runs, or correct its name in the config.", model)
	}
	return "Load it on that server, or correct its name in the config."
}

func (d *checkup) checkPrecisions(e pool.Endpoint) {
	for _, name := range lineupOf(e).names() {
		if precision, isGGUF := ggufPrecision(name); isGGUF && precision != "" && !strings.EqualFold(precision, npuPrecision) {
			d.note(Warning, "geniex", "Name it with :"+npuPrecision+" in the config, and run `tandem setup`.",
				"%s has a precision that GenieX mostly runs on the CPU or the GPU", name)
		}
	}
}

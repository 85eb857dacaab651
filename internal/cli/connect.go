package cli

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"tandem/internal/app"
	"tandem/internal/client"
	"tandem/internal/setup"
)

// A purpose says whether a command needs the models.
type purpose bool

const (
	toRunTasks  purpose = true
	toReadTasks purpose = false
)

// A connection is a command's way to the task API.
type connection struct {
	*client.Client
	session *app.Session // nil with --server
	console *console
}

func serverFlag(cmd *cobra.Command, server *string) {
	cmd.PersistentFlags().StringVar(server, "server", "", "`URL` of a tandem server; its token comes from $TANDEM_TOKEN or the config")
}

// connected calls use with the given server, or else with the owner of the data folder, which this
// process becomes if there is none.
func (p *program) connected(ctx context.Context, server string, why purpose, use func(*connection) error) error {
	c := &connection{console: p.newConsole()}
	defer c.console.close()
	var err error
	if server != "" {
		err = p.dial(c, server)
	} else {
		err = p.attach(ctx, c, why)
	}
	if err != nil {
		return withConfigStatus(err)
	}
	c.Notify = c.console.remark
	defer c.close()
	return withConfigStatus(use(c))
}

func (p *program) attach(ctx context.Context, c *connection, why purpose) error {
	cfg, err := p.readConfig()
	if err != nil {
		return err
	}
	if why == toRunTasks {
		setup.Locate(ctx, cfg, setup.ThisMachine(p.env), p.setupProgress())
	}
	if c.session, err = app.Attach(ctx, cfg, app.Options{Notify: c.console.remark, NoModels: why == toReadTasks}); err != nil {
		return err
	}
	c.Client = &client.Client{URL: c.session.URL(), HTTP: c.session.Client()}
	return nil
}

func (p *program) dial(c *connection, server string) error {
	if !strings.Contains(server, "://") {
		server = "http://" + server
	}
	u, err := url.Parse(server)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return usageErrorf("--server must be an address such as http://127.0.0.1:8765")
	}
	token := p.env.Get("TANDEM_TOKEN")
	if token == "" {
		cfg, err := p.readConfig()
		if err != nil {
			return err
		}
		token = cfg.Token
	}
	c.Client = &client.Client{
		URL:   strings.TrimSuffix(strings.TrimRight(server, "/"), "/v1"),
		Token: strings.TrimSpace(token),
		HTTP: &http.Client{
			Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: mostInFlight, ForceAttemptHTTP2: true},
			// A redirect would turn a submission into a GET, or take the task somewhere that nobody named.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	return nil
}

// close gives up the data folder. The command's own result stands whatever happens here.
func (c *connection) close() {
	c.HTTP.CloseIdleConnections()
	if c.session != nil {
		if err := c.session.Close(); err != nil {
			c.console.remark(err.Error())
		}
	}
}

// asUsage gives a server's refusal of what the user wrote the exit code of bad usage.
func asUsage(err error, code string) error {
	if client.BadInput(err) {
		return &exitError{status: exitUsage, code: code, err: err}
	}
	return err
}

// local calls use with the config's skills and a harness that has no models.
func (p *program) local(use func(*app.Local) error) error {
	cfg, err := p.readConfig()
	if err != nil {
		return err
	}
	l, err := app.NewLocal(cfg)
	if err != nil {
		return withConfigStatus(err)
	}
	defer l.Close()
	return use(l)
}

package cli

import (
	"net/http"

	"github.com/spf13/cobra"

	"tandem/internal/mcp"
)

func (p *program) mcpCommand() *cobra.Command {
	var server string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer tasks and read-only skills to another agent, over MCP on standard input and output",
		Long: "mcp is for another agent to start. It offers run_task, get_task and each read-only skill as tools.\n" +
			"The agent cannot approve a step: a person does that with `tandem tasks approve`.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := whileAttended(cmd.Context())
			defer stop()
			return p.connected(ctx, server, toRunTasks, func(c *connection) error {
				client := *c.HTTP
				client.Transport = bearer{c.Token, client.Transport}
				relay := mcp.Relay{URL: c.URL + "/mcp", Client: &client}
				return relay.Serve(ctx, p.stdin, p.stdout)
			})
		},
	}
	serverFlag(cmd, &server)
	return cmd
}

// A bearer adds a token to each request, if there is one.
type bearer struct {
	token string
	next  http.RoundTripper
}

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if b.token != "" {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+b.token)
	}
	return b.next.RoundTrip(r)
}

package deploy_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"tandem/harness"
	"tandem/metrics"
	"tandem/pool"
	"tandem/skills"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// decode reads YAML, and so JSON too.
func decode(t *testing.T, path string, into any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(read(t, path)), into); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
}

func promtool(t *testing.T, args ...string) {
	t.Helper()
	if _, err := exec.LookPath("promtool"); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal("promtool is not on PATH: install Prometheus")
		}
		t.Skip("promtool is not on PATH: install Prometheus to run this test")
	}
	if out, err := exec.CommandContext(t.Context(), "promtool", args...).CombinedOutput(); err != nil {
		t.Fatalf("promtool %v: %v\n%s", args, err, out)
	}
}

// scrape returns what the real registry exposes once each of its series has a sample.
func scrape(t *testing.T) string {
	m := metrics.New(metrics.Config{
		Queue: func(context.Context) (metrics.Backlog, error) { return metrics.Backlog{}, nil },
		Pool: func() pool.Stats {
			return pool.Stats{
				Endpoints: []pool.EndpointStats{{Name: "gpu", Models: map[pool.Tier]string{pool.Worker: "m"}}},
				Tiers:     map[pool.Tier]pool.TierStats{pool.Worker: {}},
			}
		},
	})
	m.ObserveResult(harness.Result{Status: harness.Failed, Checks: []skills.Check{{Name: "exact"}}}, 0)
	w := httptest.NewRecorder()
	m.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/metrics", nil))
	return w.Body.String()
}

var (
	selector = regexp.MustCompile(`(tandem_\w+)(?:\{([^}]*)\})?`)
	matcher  = regexp.MustCompile(`(\w+)(?:=|!=|=~|!~)"([^"]*)"`)
	grouping = regexp.MustCompile(`(?:by|on) \(([^)]*)\)|\{\{ ?(?:\$labels\.)?(\w+) ?\}\}`)
	word     = regexp.MustCompile(`\w+`)
)

// checkQuery holds each series, label and label value in a query and its captions against a scrape.
func checkQuery(t *testing.T, scraped, query string) {
	t.Helper()
	all := ` job="" instance=""` // Prometheus adds these
	for _, used := range selector.FindAllStringSubmatch(query, -1) {
		samples := strings.Join(regexp.MustCompile(`(?m)^`+used[1]+`[{ ].*`).FindAllString(scraped, -1), "\n")
		if samples == "" {
			t.Errorf("there is no series %s, in %s", used[1], query)
		}
		all += samples
		for _, m := range matcher.FindAllStringSubmatch(used[2], -1) {
			for value := range strings.SplitSeq(m[2], "|") {
				if m[1] != "instance" && !strings.Contains(samples, fmt.Sprintf("%s=%q", m[1], value)) {
					t.Errorf("%s never has %s=%q, in %s", used[1], m[1], value, query)
				}
			}
		}
	}
	for _, group := range grouping.FindAllStringSubmatch(query, -1) {
		for _, label := range word.FindAllString(group[1]+group[2], -1) {
			if !regexp.MustCompile(`\b` + label + `="`).MatchString(all) {
				t.Errorf("no series has the label %s, in %s", label, query)
			}
		}
	}
}

type alert struct {
	Alert, Expr string
	Annotations struct{ Summary, Action string }
}

func alerts(t *testing.T) []alert {
	var file struct{ Groups []struct{ Rules []alert } }
	decode(t, "prometheus/alerts.yml", &file)
	if len(file.Groups) != 1 || len(file.Groups[0].Rules) == 0 {
		t.Fatal("want one group of rules")
	}
	return file.Groups[0].Rules
}

func TestAlertsUseRealSeries(t *testing.T) {
	scraped := scrape(t)
	for _, a := range alerts(t) {
		checkQuery(t, scraped, a.Expr+" "+a.Annotations.Summary)
	}
}

func TestEachAlertIsTestedBothWays(t *testing.T) {
	var file struct {
		Tests []struct {
			Cases []struct {
				Alertname string
				Expected  []any `yaml:"exp_alerts"`
			} `yaml:"alert_rule_test"`
		}
	}
	decode(t, "prometheus/alerts_test.yml", &file)
	fires, quiet := map[string]bool{}, map[string]bool{}
	for _, test := range file.Tests {
		for _, c := range test.Cases {
			fires[c.Alertname] = fires[c.Alertname] || len(c.Expected) > 0
			quiet[c.Alertname] = quiet[c.Alertname] || len(c.Expected) == 0
		}
	}
	for _, a := range alerts(t) {
		if !fires[a.Alert] || !quiet[a.Alert] {
			t.Errorf("%s needs a case that fires and one that stays quiet", a.Alert)
		}
	}
}

func TestAlertRules(t *testing.T) { promtool(t, "test", "rules", "prometheus/alerts_test.yml") }

func TestScrapeConfigs(t *testing.T) {
	promtool(t, "check", "config", "prometheus/prometheus.yml")
	promtool(t, "check", "config", "--syntax-only", "container/prometheus.yml") // its files exist only in the container
}

// sameLines reports each line that only the manual, or only the program, has.
func sameLines(t *testing.T, manual, program []string) {
	t.Helper()
	for _, line := range program {
		if !slices.Contains(manual, line) {
			t.Errorf("docs/monitoring.md lacks: %s", line)
		}
	}
	for _, line := range manual {
		if !slices.Contains(program, line) {
			t.Errorf("only docs/monitoring.md has: %s", line)
		}
	}
}

func TestTheManualListsTheSeriesWithTheirTypesAndLabels(t *testing.T) {
	describe := func(name, kind string, labels []string) string {
		slices.Sort(labels)
		return fmt.Sprint(name, " ", kind, " ", slices.DeleteFunc(labels, func(l string) bool { return l == "le" }))
	}
	var manual, program []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(tandem_\\w+)` \\| (\\w+) \\|([^|]*)").FindAllStringSubmatch(read(t, "../docs/monitoring.md"), -1) {
		manual = append(manual, describe(row[1], row[2], word.FindAllString(row[3], -1)))
	}
	for _, series := range regexp.MustCompile(`# TYPE (tandem_\w+) (\w+)\n(.*)`).FindAllStringSubmatch(scrape(t), -1) {
		var labels []string
		for _, m := range matcher.FindAllStringSubmatch(series[3], -1) {
			labels = append(labels, m[1])
		}
		program = append(program, describe(series[1], series[2], labels))
	}
	if len(program) == 0 {
		t.Fatal("the scrape has no series")
	}
	sameLines(t, manual, program)
}

func TestTheManualGivesEachAlertItsAction(t *testing.T) {
	var manual, program []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(Tandem\\w+)` \\|[^|]*\\| (.*) \\|$").FindAllStringSubmatch(read(t, "../docs/monitoring.md"), -1) {
		manual = append(manual, row[1]+": "+strings.ReplaceAll(row[2], "`", ""))
	}
	for _, a := range alerts(t) {
		program = append(program, a.Alert+": "+a.Annotations.Action)
	}
	sameLines(t, manual, program)
}

type panel struct {
	ID          int
	Type, Title string
	Datasource  struct{ UID string }
	Targets     []struct{ Expr, LegendFormat string }
}

type variable struct{ Name, Type, Query string }

func dashboard(t *testing.T) ([]panel, []variable) {
	var file struct {
		Panels     []panel
		Templating struct{ List []variable }
	}
	if err := json.Unmarshal([]byte(read(t, "grafana/dashboard.json")), &file); err != nil || len(file.Panels) == 0 {
		t.Fatalf("no panels: %v", err)
	}
	return file.Panels, file.Templating.List
}

func TestDashboardUsesRealSeries(t *testing.T) {
	scraped, ids := scrape(t), map[int]bool{}
	panels, variables := dashboard(t)
	if !slices.Contains(variables, variable{"datasource", "datasource", "prometheus"}) {
		t.Error("there is no datasource variable")
	}
	for _, v := range variables {
		checkQuery(t, scraped, v.Query)
	}
	for _, p := range panels {
		if ids[p.ID] {
			t.Errorf("%s repeats the id %d", p.Title, p.ID)
		}
		ids[p.ID] = true
		if p.Type != "row" && (p.Datasource.UID != "${datasource}" || len(p.Targets) == 0) {
			t.Errorf("%s needs the datasource variable and a query", p.Title)
		}
		for _, target := range p.Targets {
			checkQuery(t, scraped, target.Expr+" "+target.LegendFormat)
		}
	}
}

func TestDashboardQueriesParse(t *testing.T) {
	fill := strings.NewReplacer("$__rate_interval", "1m", "$__range", "3h", "$instance", ".+")
	rules := "groups:\n- name: dashboard\n  rules:\n"
	panels, _ := dashboard(t)
	for _, p := range panels {
		for i, target := range p.Targets {
			rules += fmt.Sprintf("  - {record: panel_%d_%d, expr: %q}\n", p.ID, i, fill.Replace(target.Expr))
		}
	}
	path := filepath.Join(t.TempDir(), "rules.yml")
	if err := os.WriteFile(path, []byte(rules), 0o600); err != nil {
		t.Fatal(err)
	}
	promtool(t, "check", "rules", path)
}

package deploy_test

import (
	"bytes"
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tandem/internal/cli"
	"tandem/internal/config"
)

func TestSampleConfigsLoad(t *testing.T) {
	env := config.Env{"TANDEM_TOKEN=0123456789abcdef0123", "TANDEM_METRICS_TOKEN=fedcba9876543210fedc"}
	for _, path := range []string{"systemd/tandem.yaml", "container/config/tandem.yaml"} {
		if _, err := config.Load(path, env); err != nil {
			t.Error(err)
		}
	}
}

func TestRecipesCallRealCommands(t *testing.T) {
	var agent struct {
		Arguments []string `xml:"dict>array>string"`
	}
	if err := xml.Unmarshal([]byte(read(t, "launchd/tandem.plist")), &agent); err != nil {
		t.Fatal(err)
	}
	for _, recipe := range []struct{ text, pattern string }{
		{read(t, "systemd/tandem.service"), `ExecStart=\S+ (.*)`},
		{read(t, "systemd/tandem.service"), `ExecReload=\S+ (.*)`},
		{strings.Join(agent.Arguments, " "), `exec \S+ (.*) 2>>`},
		{read(t, "windows/install-service.ps1"), `-BinaryPathName \S+ (.*)" \|`},
		{read(t, "container/Containerfile"), `(?m)^CMD \["(.*)"\]`},
	} {
		found := regexp.MustCompile(recipe.pattern).FindStringSubmatch(recipe.text)
		if found == nil {
			t.Fatalf("no command matches %s", recipe.pattern)
		}
		args := append(strings.Fields(found[1]), "--help")
		var out bytes.Buffer
		status := cli.Run(t.Context(), cli.Process{Args: args, Stdout: &out, Stderr: &out})
		if status != 0 || !strings.Contains(out.String(), "tandem "+args[0]+" [flags]") {
			t.Errorf("tandem %v: exit %d\n%s", args, status, &out)
		}
	}
}

func TestComposeMountsExist(t *testing.T) {
	var compose struct {
		Services map[string]struct{ Volumes []string }
		Volumes  map[string]any
	}
	decode(t, "container/compose.yaml", &compose)
	for name, service := range compose.Services {
		for _, mount := range service.Volumes {
			source, _, _ := strings.Cut(mount, ":")
			_, declared := compose.Volumes[source]
			if _, err := os.Stat(filepath.Join("container", source)); err != nil && !declared {
				t.Errorf("%s mounts %s: %v", name, source, err)
			}
		}
	}
}

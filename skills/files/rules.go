package files

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// secretNames are patterns for a file or folder that is never listed, read or changed. A tandem.yaml
// may hold tokens, and a new one would configure whatever tandem next runs in its folder.
var secretNames = []string{
	".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".password-store", ".git", "keychains", "keyrings",
	".env", ".env.*", "*.env", ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".htpasswd",
	".git-credentials", ".vault-token", ".*_history", "fish_history", "psreadline", "id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*",
	"*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx", "*.ovpn", "*.tfstate", "*.tfvars",
	"credentials", "credentials.json", "credentials.toml", ".credentials*", "client_secret*.json", "token.json", "*.keys.json",
	".secrets", "secrets.json", "secrets.yaml", "secrets.yml", "secrets.toml", "tandem.yaml",
	"login data", "logins.json", "key4.db", "cookies.sqlite", "wallet.dat",
}

var (
	secretFolders = []string{
		"/.config/gcloud/", "/.config/gh/", "/.config/rclone/", "/huggingface/token/",
		"/appdata/roaming/gcloud/", "/appdata/roaming/github cli/", "/appdata/roaming/rclone/", "/appdata/roaming/gnupg/",
		"/appdata/roaming/postgresql/", "/appdata/roaming/microsoft/protect/",
	}
	systemSecrets = []string{"/proc", "/sys", "/dev", "/run/secrets", "/run/credentials", "/etc/shadow", "/etc/gshadow", "/etc/ssh", "/etc/ssl/private"}
	sampleNames   = []string{".env.example", ".env.sample", ".env.template"}
	copySuffixes  = []string{"~", ".bak", ".backup", ".old", ".orig", ".save"}
	modelNames    = []string{".ollama", "*.gguf", "*.safetensors", "*.onnx"}

	// settingNames are where programs find what to run, so even adding to them needs approval.
	settingNames = []string{".*", "appdata", "launchagents", "launchdaemons", "profile.ps1", "*_profile.ps1"}

	// programNames need no executable bit to be run. A skill or an MCP server may well start one.
	programNames = []string{
		"*.py", "*.js", "*.mjs", "*.cjs", "*.ts", "*.rb", "*.pl", "*.php", "*.lua", "*.go", "*.r",
		"*.sh", "*.bash", "*.zsh", "*.fish", "*.bat", "*.cmd", "*.ps1", "*.vbs", "makefile", "crontab",
	}
)

func systemFolders() []string {
	all := []string{
		"/bin", "/sbin", "/usr", "/etc", "/lib", "/lib32", "/lib64", "/boot", "/opt", "/snap", "/nix",
		"/var/lib", "/var/log", "/var/spool", "/System", "/Library", "/Applications",
	}
	if runtime.GOOS == "windows" {
		all = []string{os.Getenv("SystemRoot"), os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("ProgramData")}
	}
	if self, err := os.Executable(); err == nil {
		all = append(all, self)
	}
	return all
}

// fold gives one spelling to all the names that some file system takes for the same.
func fold(text string) string { return cases.Fold().String(norm.NFC.String(text)) }

// key is an absolute path, folded, with a slash at its end so that a prefix is a parent.
func key(absolute string) string {
	return strings.TrimSuffix(fold(filepath.ToSlash(absolute)), "/") + "/"
}

// hasPart reports whether some folder or file on a folded path matches a pattern.
func hasPart(folded string, patterns []string) bool {
	for part := range strings.SplitSeq(folded, "/") {
		for _, suffix := range copySuffixes {
			part = strings.TrimSuffix(part, suffix)
		}
		for _, pattern := range patterns {
			if matched, _ := path.Match(pattern, part); matched && !slices.Contains(sampleNames, part) {
				return true
			}
		}
	}
	return false
}

// fences are the keys of files and folders that are off limits.
type fences []string

// newFences takes each place both as it is named and as its links resolve.
func newFences(lists ...[]string) (all fences) {
	for _, place := range slices.Concat(lists...) {
		if absolute, err := filepath.Abs(place); place != "" && err == nil {
			all = append(all, key(absolute))
			if parent, err := follow(filepath.Dir(absolute)); err == nil {
				all = append(all, key(filepath.Join(parent, filepath.Base(absolute))))
			}
			if target, err := follow(absolute); err == nil {
				all = append(all, key(target))
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (all fences) enclose(place string) bool {
	return slices.ContainsFunc(all, func(fence string) bool { return strings.HasPrefix(place, fence) })
}

// isHidden judges a path of the folder by its name alone.
func (f *folder) isHidden(name string) bool {
	place := key(f.absolute(name))
	return f.hidden.enclose(place) || hasPart(place, secretNames) ||
		slices.ContainsFunc(secretFolders, func(secret string) bool { return strings.Contains(place, secret) })
}

func (f *folder) isProtected(name string) bool {
	place := key(f.absolute(name))
	return f.protected.enclose(place) || hasPart(place, modelNames)
}

var privateKey = regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----`)

// holdsKey finds a private key under an innocent name.
func holdsKey(data []byte) bool {
	return bytes.Contains(data, []byte("PRIVATE KEY")) && privateKey.Match(data)
}

func errHidden(name string) error {
	return refuse("%q may hold keys or secrets, so tandem neither reads nor changes it; do the task without it", name)
}

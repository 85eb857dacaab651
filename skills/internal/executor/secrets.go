package executor

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"maps"
	"math/big"
	"net/url"
	"os"
	"slices"
	"strings"

	"tandem/skills/internal/formula"
)

// minSecret spares short values, such as a port or a region, which turn up in results by chance.
const minSecret = 6

// Secrets are the values that one skill file took from the environment. The zero value has none.
type Secrets struct {
	references map[string]string // a spelling of a value, and the ${NAME} that stands for it
	replacer   *strings.Replacer
}

// Lookup reads a variable and remembers to hide it. It is for use while the file is read.
func (s *Secrets) Lookup(name string) (string, bool) {
	value, set := os.LookupEnv(name)
	secret := strings.TrimSpace(value)
	if len(secret) < minSecret {
		return value, set
	}
	for _, part := range append(keysInURL(secret), secret) {
		s.remember(part, "${"+name+"}")
	}
	return value, set
}

func (s *Secrets) remember(secret, reference string) {
	if s.references == nil {
		s.references = map[string]string{}
	}
	for _, spelling := range spellings(secret) {
		s.references[spelling] = reference
	}
	var pairs []string
	longestFirst := func(a, b string) int { return len(b) - len(a) }
	for _, spelling := range slices.SortedFunc(maps.Keys(s.references), longestFirst) {
		pairs = append(pairs, spelling, s.references[spelling])
	}
	s.replacer = strings.NewReplacer(pairs...)
}

// rememberLogin hides the header that a URL's user and password become, if they hold a secret.
func (s *Secrets) rememberLogin(user *url.Userinfo) {
	password, _ := user.Password()
	login := user.Username() + ":" + password
	if hidden := s.Hide(login); hidden != login {
		s.remember(base64.StdEncoding.EncodeToString([]byte(login)), hidden)
	}
}

// keysInURL returns the parts of a URL that may be keys, since a server echoes those without the
// rest: the password, and the long parts of the path and query that are not plain words.
func keysInURL(text string) (keys []string) {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return nil
	}
	if password, _ := address.User.Password(); len(password) >= minSecret {
		keys = append(keys, password)
	}
	parts := append(strings.Split(address.Path, "/"), address.User.Username())
	for _, values := range address.Query() {
		parts = append(parts, values...)
	}
	for _, part := range parts {
		if len(part) >= 2*minSecret && strings.Trim(part, "abcdefghijklmnopqrstuvwxyz-_.") != "" {
			keys = append(keys, part)
		}
	}
	return keys
}

// spellings lists the ways in which a server or a program may echo a value.
func spellings(secret string) []string {
	forHTML, _ := json.Marshal(secret) // a string always encodes
	quoted := formula.Quote(secret)
	quoted = quoted[1 : len(quoted)-1]
	all := []string{
		secret, escape(secret), url.QueryEscape(secret), url.PathEscape(secret), html.EscapeString(secret),
		quoted, strings.ReplaceAll(quoted, "/", `\/`), string(forHTML[1 : len(forHTML)-1]),
	}
	// A header's whole value, "Bearer abc", may come back without its first word.
	if words := strings.Fields(secret); len(words) == 2 && len(words[1]) >= 2*minSecret {
		all = append(all, words[1])
	}
	return all
}

// Hide puts ${NAME} in place of each secret in text.
func (s *Secrets) Hide(text string) string {
	if s.replacer == nil {
		return text
	}
	return s.replacer.Replace(text)
}

// HideIn hides the secrets anywhere in a value, and reports whether there were any.
func (s *Secrets) HideIn(value any) (hidden any, found bool) {
	if s.replacer == nil {
		return value, false
	}
	inner := func(member any) any {
		member, was := s.HideIn(member)
		found = found || was
		return member
	}
	switch v := value.(type) {
	case string, *big.Rat:
		text, _ := formula.Text(v) // too long a number is refused when the value is encoded
		if shown := s.Hide(text); shown != text {
			return shown, true
		}
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = inner(item)
		}
		return list, found
	case *formula.Object:
		object := &formula.Object{}
		for _, key := range v.Keys() {
			object.Set(inner(key).(string), inner(v.Get(key)))
		}
		return object, found
	}
	return value, false
}

package executor

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/yamlfile"
	"tandem/skills/internal/fault"
	"tandem/skills/internal/formula"
)

// An Address is a URL with {{field}} in its path or query. No value can move it to another host,
// up its path, or into a parameter that it sets itself.
type Address struct {
	texts    []string // escaped; one more than Fields
	Fields   []string
	fixed    url.Values // the query parameters of the URL itself
	dotParts int        // in its own path
}

var origin = regexp.MustCompile(`^(?i:https?)://[^/?#]+`)

// ParseAddress reads a URL and fills in its ${NAME}s. Its errors do not quote the URL.
func ParseAddress(template string, secrets *Secrets) (*Address, error) {
	texts, fields, err := formula.Split(template)
	if err != nil {
		return nil, err
	}
	if err := expandURL(texts, secrets); err != nil {
		return nil, err
	}
	start := origin.FindString(texts[0])
	switch {
	case len(fields) > 0 && (start == texts[0] || strings.HasSuffix(texts[0], "://")):
		return nil, errors.New("a field may not choose the host or port: put {{" + fields[0] + "}} after the first /")
	case start == "":
		return nil, errors.New("it must start with http:// or https:// and a host")
	case strings.Contains(strings.Join(texts, ""), "#"):
		return nil, errors.New("what follows a # is never sent: remove it, or write %23")
	}
	texts[0] = texts[0][len(start):]
	for i, text := range texts {
		texts[i] = escapeStray(text)
	}
	texts[0] = start + texts[0]
	parsed, err := url.Parse(strings.Join(texts, "x"))
	if err != nil || parsed.Hostname() == "" {
		return nil, errors.New("it is not a valid URL: check the host and port")
	}
	secrets.rememberLogin(parsed.User)
	return &Address{texts: texts, Fields: fields, fixed: parsed.Query(), dotParts: dotParts(parsed.Path)}, nil
}

// expandURL escapes what goes into the query. Before that, a variable may hold a part of a URL.
func expandURL(texts []string, secrets *Secrets) error {
	escaped := func(name string) (string, bool) {
		value, set := secrets.Lookup(name)
		return escape(value), set
	}
	inQuery := false
	for i, text := range texts {
		split := 0
		if !inQuery {
			split = strings.IndexByte(text+"?", '?')
		}
		head, err := yamlfile.Expand(text[:split], secrets.Lookup)
		if err != nil {
			return err
		}
		tail, err := yamlfile.Expand(text[split:], escaped)
		if err != nil {
			return err
		}
		texts[i] = head + tail
		inQuery = inQuery || strings.Contains(texts[i], "?")
	}
	return nil
}

// escape makes text data in a path as in a query.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

var stray = regexp.MustCompile(`%[[:xdigit:]]{2}|[^A-Za-z0-9._~!$&'()*+,;=:@\[\]/?-]`)

// escapeStray escapes spaces and the like. Given one, net/url would encode the path anew, and
// turn a field's %2F back into a slash. A lone % would make an escape of the value after it.
func escapeStray(text string) string {
	return stray.ReplaceAllStringFunc(text, func(found string) string {
		if len(found) > 1 && found[0] == '%' {
			return found
		}
		return escape(found)
	})
}

// Sets reports whether the URL has a query parameter of this name.
func (a *Address) Sets(name string) bool { return a.fixed.Has(name) }

// fill returns the URL for a form, and the fields that it did not take.
func (a *Address) fill(form *formula.Object) (filled string, rest *formula.Object, err error) {
	filled = a.texts[0]
	for i, name := range a.Fields {
		if form.Get(name) == nil {
			return "", nil, fault.New(fault.MissingValue, "`%s` has no value: state it, or give the skill a default for it", name)
		}
		text, err := formula.Text(form.Get(name))
		if err != nil {
			return "", nil, err
		}
		if !strings.Contains(filled, "?") && leavesPath(text) {
			return "", nil, fault.New(fault.InvalidForm, "`%s` is %q, which would lead to another path: give a name that is not empty and has no . or .. part", name, text)
		}
		filled += escape(text) + a.texts[i+1]
	}
	if err := a.checkJoins(filled); err != nil {
		return "", nil, err
	}
	rest = &formula.Object{}
	for _, name := range form.Keys() {
		if !slices.Contains(a.Fields, name) {
			rest.Set(name, form.Get(name))
		}
	}
	return filled, rest, nil
}

// checkJoins looks at what values make together with the text round them.
func (a *Address) checkJoins(filled string) error {
	got, err := url.Parse(filled)
	if err != nil {
		return nil // no request can be made of it, and that has its own error
	}
	if dotParts(got.Path) > a.dotParts {
		return fault.New(fault.InvalidForm, "the values would put a . or .. part in the path: give names with no / at their ends")
	}
	for name, values := range got.Query() {
		if a.Sets(name) && len(values) > len(a.fixed[name]) {
			return fault.New(fault.InvalidForm, "a value names a parameter that the skill's URL already sets: give another")
		}
	}
	return nil
}

// leavesPath also looks inside the value, since some servers undo %2F before they resolve dots.
func leavesPath(text string) bool { return strings.Trim(text, `/\`) == "" || dotParts(text) > 0 }

func dotParts(path string) (n int) {
	for part := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == '\\' }) {
		if part == "." || part == ".." {
			n++
		}
	}
	return n
}

// addQuery appends fields to a URL. A null is left out, and a list repeats its name.
func (a *Address) addQuery(filled string, fields *formula.Object) (string, error) {
	for _, name := range fields.Keys() {
		if a.Sets(name) {
			return "", fault.New(fault.InvalidForm, "the skill's URL already sets `%s`: leave it out of the form", name)
		}
		values, isList := fields.Get(name).([]any)
		if !isList && fields.Get(name) != nil {
			values = []any{fields.Get(name)}
		}
		pairs := make([]string, len(values))
		for i, value := range values {
			text, err := formula.Text(value)
			if err != nil {
				return "", err
			}
			pairs[i] = fmt.Sprintf("%s=%s", escape(name), escape(text))
		}
		switch {
		case len(pairs) == 0:
		case strings.Contains(filled, "?"):
			filled += "&" + strings.Join(pairs, "&")
		default:
			filled += "?" + strings.Join(pairs, "&")
		}
	}
	return filled, nil
}

// Package modelname compares the names that different servers give to models.
package modelname

import (
	"regexp"
	"strings"
)

var (
	// publisher matches a folder or an organisation, and a maker's name before the model's own.
	publisher = regexp.MustCompile(`^(?:.*[/\\])?(?:meta-|[a-z]+_([a-z][^_]*-))?`)
	// packaging matches the words for a format, a precision, a date of release or the usual tuning.
	packaging = regexp.MustCompile(`[-_.:](?:gguf|latest|instruct|it|chat|qat|ud|\d{4}|i?q\d(?:_[a-z0-9]{1,3})*|(?:b?f|fp|mxfp|int)\d+|w\d(?:a\d+)?)(?:$|([-_.:]))`)
	spelling  = regexp.MustCompile(`[-_.: ](?:v(\d))?`)
	size      = regexp.MustCompile(`^\d+[bm]$`)
)

// A Model is what a server says of one. The digest may be empty.
type Model struct{ Name, Digest string }

// Same reports whether two models must be taken for one, perhaps from two publishers or in two
// precisions, as qwen3:1.7b and unsloth/Qwen3-1.7B-GGUF:Q4_0 are. Such copies make the same mistakes.
// Where a digest is missing, a name with no size, such as llama3.2, may stand for any of its family.
func Same(a, b Model) bool {
	x, y := core(a.Name), core(b.Name)
	if a.Digest != "" && b.Digest != "" {
		return a.Digest == b.Digest || x == y
	}
	return x == y || addsASize(x, y) || addsASize(y, x)
}

func addsASize(family, name string) bool {
	rest, found := strings.CutPrefix(name, family)
	return found && size.MatchString(rest)
}

func core(name string) string {
	name = publisher.ReplaceAllString(strings.ToLower(name), "$1")
	for before := ""; name != before; {
		before, name = name, packaging.ReplaceAllString(name, "$1")
	}
	return spelling.ReplaceAllString(name, "$1")
}

// OnGenieX returns a name as GenieX stores it, and the precision that it asks for, if any.
func OnGenieX(name string) (repository, precision string) {
	repository, precision, _ = strings.Cut(strings.TrimPrefix(name, "https://huggingface.co/"), ":")
	switch owner, model, owned := strings.Cut(repository, "/"); {
	case !owned:
		repository = "qualcomm/" + repository
	case strings.EqualFold(owner, "ai-hub-models"):
		repository = "qualcomm/" + model
	}
	return repository, precision
}

// ServedByGenieX reports whether GenieX answers a request for name with the model that it lists as id.
func ServedByGenieX(id, name string) bool {
	have, havePrecision := OnGenieX(id)
	want, wantPrecision := OnGenieX(name)
	return strings.EqualFold(have, want) && (wantPrecision == "" || strings.EqualFold(havePrecision, wantPrecision))
}

package yamlfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	reference    = regexp.MustCompile(`\$\$\{|\$\{[^}]*\}?`)
	variableName = regexp.MustCompile(`^\$\{([A-Za-z_][A-Za-z0-9_]*)\}$`)
)

// Expand fills in each ${NAME}, and reads $${ as a plain ${. What it fills in is not expanded again.
func Expand(text string, lookup func(string) (string, bool)) (string, error) {
	var err error
	text = reference.ReplaceAllStringFunc(text, func(ref string) string {
		if ref == "$${" {
			return "${"
		}
		name := variableName.FindStringSubmatch(ref)
		if name == nil {
			err = errors.New("a ${ does not name a variable: write ${NAME}, or $${ for the characters themselves")
			return ""
		}
		content, set := lookup(name[1])
		if !set {
			err = fmt.Errorf("the environment variable %s is not set: set it, or write the value here", name[1])
		}
		return content
	})
	if err != nil {
		return "", err
	}
	return text, nil
}

// Suggest names the choice that word is a slip for, or else all of them.
func Suggest(word string, choices []string) string {
	best, least := "", min(3, len(word)/2+1)
	for _, choice := range choices {
		if d := editDistance(strings.ToLower(word), choice); d < least {
			best, least = choice, d
		}
	}
	if best != "" {
		return fmt.Sprintf("did you mean %s?", best)
	}
	return "use one of " + strings.Join(choices, ", ")
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal, row[j+1] = row[j+1], min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

package reply

import "strings"

// Prose returns a reply in words without its leading think block, which some servers leave in the content.
func Prose(text string) string {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	return strings.TrimSpace(text)
}

package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/rivo/uniseg"
)

// escapeCodes matches a terminal's control sequences and commands, such as colours and titles.
var escapeCodes = regexp.MustCompile(`(?:\x1b\[|\x{9b})[0-?]*[ -/]*[@-~]|\x1b[\]P_^X][^\a\x1b\n]*(?:\a|\x1b\\)`)

// printable removes whatever would let a model's or a document's text steer the terminal, or
// reorder the line that it is on.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		reorders := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
		if reorders || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, escapeCodes.ReplaceAllString(text, ""))
}

func oneLine(text string) string { return strings.Join(strings.Fields(printable(text)), " ") }

// shorten cuts a line to a number of columns, and marks the cut.
func shorten(line string, columns int) string {
	if uniseg.StringWidth(line) <= columns {
		return line
	}
	end, used := 0, 0
	for letters := uniseg.NewGraphemes(line); letters.Next(); {
		if used += letters.Width(); used >= columns {
			break
		}
		_, end = letters.Positions()
	}
	return line[:end] + "…"
}

func indent(text, margin string) string {
	return margin + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+margin)
}

// exactJSON lays out JSON for a person who must see all of it: nothing is removed, and every
// invisible character is spelled out.
func exactJSON(raw json.RawMessage) string {
	var laidOut bytes.Buffer
	if json.Indent(&laidOut, raw, "", "  ") != nil {
		return fmt.Sprintf("%q", raw)
	}
	var out strings.Builder
	for _, r := range laidOut.String() {
		if r == '\n' || unicode.IsPrint(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return strings.TrimSpace(out.String())
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

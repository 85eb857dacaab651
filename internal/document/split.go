package document

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Passage is a stretch of a document's text.
type Passage struct {
	Text    string
	Start   int    // in the document's Text
	Heading string // the Markdown heading that it stands under, if any
}

// breaks are where a passage may end, best first.
var breaks = [][]string{{"\n\n"}, {"\n"}, {". ", "? ", "! ", "。", "？", "！"}, {"; ", ", ", "、", "，"}, {" ", "\t"}}

// Split cuts the text into passages of at most limit bytes, which between them hold all but its
// white space. A heading starts a new passage.
func (d *Document) Split(limit int) (passages []Passage) {
	limit = max(limit, utf8.UTFMax)
	for _, s := range sections(d.Text) {
		for rest, at := s.Text, s.Start; ; {
			trimmed := strings.TrimLeftFunc(rest, unicode.IsSpace)
			if trimmed == "" {
				break
			}
			at += len(rest) - len(trimmed)
			end := passageEnd(trimmed, limit)
			passages = append(passages, Passage{strings.TrimRightFunc(trimmed[:end], unicode.IsSpace), at, s.Heading})
			rest, at = trimmed[end:], at+end
		}
	}
	return passages
}

// passageEnd takes the best break that leaves the passage at least a third full.
func passageEnd(text string, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	for _, marks := range breaks {
		end := 0
		for _, mark := range marks {
			if i := strings.LastIndex(text[:limit], mark); i >= 0 {
				end = max(end, i+len(mark))
			}
		}
		if end > limit/3 {
			return end
		}
	}
	for end := limit; end > limit-utf8.UTFMax; end-- {
		if utf8.RuneStart(text[end]) {
			return end
		}
	}
	return limit
}

// sections cuts the text before each heading that is not inside a code fence.
func sections(text string) (all []Passage) {
	var open Passage
	at, fenced := 0, false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
		}
		title := strings.TrimLeft(line, "#")
		if level := len(line) - len(title); !fenced && level >= 1 && level <= 6 && strings.HasPrefix(title, " ") {
			open.Text = text[open.Start:at]
			all = append(all, open)
			open = Passage{Start: at, Heading: strings.TrimSpace(title)}
		}
		at += len(line)
	}
	open.Text = text[open.Start:]
	return append(all, open)
}

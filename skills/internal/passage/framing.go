package passage

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/internal/lazy"
	"tandem/skills/internal/passage/internal/prose"
)

const qualifying = prose.Negation | prose.Hedge | prose.Revision

// scales are how accounts say that their figures are short of some zeros.
var scales = []string{"n thousands", "n millions", "n billions", "'000", "(000"}

// earlierMail matches the line above a mail that another one quotes.
var earlierMail = lazy.Regexp(`(?i)^(?:-+ ?(?:original|forwarded) message|begin forwarded message|on .* wrote:\s*$)`)

// framing says what about a sentence's place keeps it from being the document's own, whole statement.
func (c *corpus) framing(quote int) (gap string) {
	s := c.at(quote)
	p := c.passages[s.passage]
	above, below := p.Text[:s.Start], p.Text[s.End:]
	switch {
	case isSetApart(above, c.text(quote)):
		return "the quote is struck out, hidden, or cited from elsewhere"
	case c.isPartial(quote, below):
		return "the quote may be only part of a statement"
	case strings.ContainsFunc(c.text(quote), unicode.IsDigit) && slices.ContainsFunc(scales, func(scale string) bool { return strings.Contains(above, scale) }):
		return "the text above the quote may give its figures in thousands or millions"
	}
	for _, line := range slices.Concat([]string{p.Heading, title(above)}, headings(above), c.introductions(quote)) {
		if word := c.Sentence(line).Qualifier(qualifying); word != "" {
			return fmt.Sprintf("the text above the quote says %q", word)
		}
		if tokens := c.Language.Tokens(line); strings.HasSuffix(line, ":") && len(tokens) > 2 && tokens[0].Is(prose.Preposition) && c.termsIn(line) == 0 { // "In winter:"
			return fmt.Sprintf("the text above the quote says %q", excerpt(line))
		}
	}
	if c.follows(quote) {
		if word := c.Sentence(c.text(quote - 1)).Qualifier(prose.Revision); word != "" {
			return fmt.Sprintf("the text above the quote says %q", word)
		}
	}
	return ""
}

// isSetApart reports whether the text above leaves a quotation, comment, code block or strike open.
func isSetApart(above, sentence string) bool {
	line := above[strings.LastIndexByte(above, '\n')+1:]
	paragraph := above[max(0, strings.LastIndex(above, "\n\n")):]
	isOpen := func(text, opening, closing string) bool {
		return strings.LastIndex(text, opening) > strings.LastIndex(text, closing)
	}
	isOdd := func(text, mark string) bool { return strings.Count(text, mark)%2 == 1 }
	if strings.HasPrefix(strings.TrimSpace(line+sentence), ">") || isOpen(above, "<!--", "-->") || isOdd(above, "```") ||
		isOdd(paragraph, "~~") || isOdd(paragraph, `"`) || isOpen(paragraph, "“", "”") || isOpen(paragraph, "«", "»") {
		return true
	}
	senders := 0
	for line := range strings.Lines(above) {
		if strings.HasPrefix(line, "From: ") {
			senders++
		}
		if senders > 1 || earlierMail().MatchString(line) {
			return true
		}
	}
	return false
}

// isPartial reports a sentence that carries on an unfinished one, or whose value runs on to the next line.
func (c *corpus) isPartial(quote int, below string) bool {
	isUnfinished := func(i int) bool {
		last, _ := utf8.DecodeLastRuneInString(c.text(i))
		return unicode.IsLetter(last) || last == ','
	}
	first, _ := utf8.DecodeRuneInString(c.text(quote))
	if unicode.IsLower(first) && !strings.Contains(c.text(quote), ":") && c.follows(quote) && isUnfinished(quote-1) && !strings.HasPrefix(c.text(quote-1), "#") {
		return true
	}
	if !c.follows(quote+1) || !isUnfinished(quote) || !strings.HasPrefix(below, "\n") || strings.HasPrefix(below, "\n\n") {
		return false
	}
	next := c.text(quote + 1)
	isItem := strings.ContainsAny(next[:1], "-*#|") && !strings.HasPrefix(below, "\n ")
	return strings.Contains(c.text(quote), ":") && !strings.Contains(next, ":") && !strings.HasSuffix(next, ".") && !isItem
}

// title returns a text's first line, if it is short and no sentence.
func title(text string) string {
	const longest = 80
	line, _, ended := strings.Cut(strings.TrimLeft(text[:min(len(text), longest)], " \n"), "\n")
	if !ended || strings.HasSuffix(line, ".") || strings.Contains(line, ". ") {
		return ""
	}
	return line
}

// headings returns those that the end of a text stands under, outermost first.
func headings(text string) (open []string) {
	for line := range strings.Lines(text) {
		if level := len(line) - len(strings.TrimLeft(line, "#")); level > 0 && level <= 6 {
			open = append(append(open, make([]string, level)...)[:level-1], line)
		}
	}
	return open
}

// introductions returns the earlier sentences of a section that announce what follows, and a table's header.
func (c *corpus) introductions(quote int) (lines []string) {
	for i := quote; c.follows(i) && quote-i < letterLength && !strings.HasPrefix(c.text(i-1), "#"); i-- {
		text := c.text(i - 1)
		isHeader := isRow(c.text(quote)) && isRow(text) && !(c.follows(i-1) && isRow(c.text(i-2)))
		if isHeader || strings.HasSuffix(text, ":") || strings.Contains(text, "following") || strings.Contains(text, "below") {
			lines = append(lines, text)
		}
	}
	return lines
}

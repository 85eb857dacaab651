package document

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"tandem/internal/textfile"
)

func readHTML(_ context.Context, data []byte, d *Document) (err error) {
	var source string
	_, isUnicode := textfile.Decode(data)
	if encoding, name, _ := charset.DetermineEncoding(data, ""); !isUnicode && name != "windows-1252" && name != "utf-8" {
		decoded, _ := encoding.NewDecoder().Bytes(data) // it replaces, and never fails
		source = string(decoded)
	} else if source, err = d.decode(data); err != nil {
		return err
	}
	d.Text, err = htmlText(source)
	return err
}

// tagBytes is the most that a tag and the text after it take in a page's tree, which may fill half the heap.
const tagBytes = 300

var errTooManyTags = errors.New("has more HTML tags than fit the memory that tandem may use; save it as text, split it, or allow more memory")

// htmlText returns what a reader of the page sees, with Markdown's marks for headings, lists and quotes.
func htmlText(source string) (string, error) {
	if int64(strings.Count(source, "<"))*tagBytes > debug.SetMemoryLimit(-1)/2 { // -1 only reads the limit
		return "", errTooManyTags
	}
	page, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return "", fmt.Errorf("is not well-formed HTML (%w)", err)
	}
	var f flow
	layOut(&f, page, false)
	return f.String(), nil
}

var (
	unseenTags = []string{"head", "script", "style", "template", "noscript", "svg", "del"}
	blockTags  = strings.Fields("p pre table ul ol dl h1 h2 h3 h4 h5 h6 hr section article header footer main nav aside figure form")
	lineTags   = strings.Fields("div li dt dd br caption address summary option")
	hidingCSS  = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)
)

func layOut(f *flow, n *html.Node, verbatim bool) {
	if n.Type == html.TextNode {
		layOutText(f, styledText(n), verbatim)
		return
	}
	tag := n.Data
	if n.Type == html.CommentNode || slices.Contains(unseenTags, tag) || slices.ContainsFunc(n.Attr, hides) {
		return
	}
	gap, into := "", f
	switch {
	case slices.Contains(blockTags, tag):
		gap = "\n\n"
	case slices.Contains(lineTags, tag):
		gap = "\n"
	case tag == "blockquote" && f.quotes < maxQuotes:
		gap, into = "\n", &flow{quotes: f.quotes + 1}
	case tag == "blockquote":
		gap = "\n"
	case tag == "tr" && holdsData(n):
		f.openRow()
		defer f.closeRow()
	case (tag == "td" || tag == "th") && f.inRow > 0:
		f.openCell()
	case tag == "td" || tag == "th":
		gap = "\n"
	}
	f.separate(gap)
	if len(tag) == 2 && tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6' {
		f.lead = strings.Repeat("#", int(tag[1]-'0')) + " "
	} else if tag == "li" {
		f.lead = "- "
	}
	for child := range n.ChildNodes() {
		layOut(into, child, verbatim || tag == "pre")
	}
	if into != f && len(into.out) > 0 {
		f.write("> " + strings.ReplaceAll(into.String(), "\n", "\n> "))
	}
	if n.FirstChild == nil && gap != "" {
		f.lead = ""
	}
	f.separate(gap)
}

// maxQuotes is how many levels of quotation are marked, since each lengthens every line.
const maxQuotes = 8

// styledText returns a text node with the marks that the inline elements round it call for.
func styledText(n *html.Node) string {
	text, first := n.Data, true
	for ; n.Parent != nil && !slices.Contains(blockTags, n.Data) || n.Type == html.TextNode; n = n.Parent {
		first = first && n.PrevSibling == nil
		switch tag := n.Parent.Data; {
		case tag == "sup" && first:
			text, first = raised(text), false
		case tag == "s" || tag == "strike":
			return struck(text)
		}
	}
	return text
}

// holdsData tells a row of cells from one that only lays a page out, as most HTML mail does.
func holdsData(row *html.Node) bool {
	cells := 0
	for n := range row.Descendants() {
		if n.Type == html.ElementNode && n.Data == "table" {
			return false
		}
		if n.Type == html.ElementNode && n.Parent == row {
			cells++
		}
	}
	return cells > 1
}

func hides(a html.Attribute) bool {
	return a.Key == "hidden" || a.Key == "style" && hidingCSS.MatchString(a.Val)
}

func layOutText(f *flow, text string, verbatim bool) {
	if verbatim {
		f.write(text)
		return
	}
	words := strings.Join(strings.Fields(text), " ")
	if words == "" || !strings.HasPrefix(text, words[:1]) {
		f.separate(" ")
	}
	f.write(words)
	if words != "" && strings.TrimSpace(text[len(text)-1:]) == "" || strings.HasSuffix(text, "\u00a0") {
		f.separate(" ")
	}
}

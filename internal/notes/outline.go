package notes

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"tandem/internal/document"
	"tandem/internal/lazy"
)

const (
	// passageBytes is about what the smallest embedders read: 256 tokens of English.
	passageBytes = 1000

	// A longer heading is a paragraph with a mark before or under it.
	maxHeadingBytes = 300
	maxNamesBytes   = 1000

	headingJoint = " > "
)

// A section is the text under one heading.
type section struct {
	heading          string // with those above it
	level            int
	start, body, end int // body is where the heading's line ends
}

// A chunk is a passage of a note, as it is indexed.
type chunk struct {
	heading, place, text string
	start                int
}

// outline cuts a text at its Markdown headings. Front matter belongs to the first section, which has
// none. Without markdown, an underlined line is no heading.
func outline(text string, markdown bool) []section {
	at := frontMatterEnd(text)
	all := []section{{body: at}}
	var trail [7]string // by level
	var fence, paragraph string
	begin := func(level int, title string, start, body int) {
		all[len(all)-1].end = start
		trail[level] = unlink(title)
		clear(trail[level+1:])
		above := slices.DeleteFunc(slices.Clone(trail[:]), func(title string) bool { return title == "" })
		all = append(all, section{heading: strings.Join(above, headingJoint), level: level, start: start, body: body})
	}
	afterBlank := true
	for line := range strings.Lines(text[at:]) {
		bare, previous := strings.TrimSpace(line), paragraph
		paragraph = ""
		switch level, title := hashHeading(line); {
		case fence != "":
			if strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
				fence = ""
			}
		case fenceOf(bare) != "":
			fence = fenceOf(bare)
		case level > 0:
			begin(level, title, at, at+len(line))
		case markdown && previous != "" && len(bare) >= 3 && (strings.Trim(bare, "=") == "" || strings.Trim(bare, "-") == ""):
			begin(1+strings.Count(bare[:1], "-"), strings.TrimSpace(previous), at-len(previous), at+len(line))
		case afterBlank && couldBeTitle(bare):
			paragraph = line
		}
		at, afterBlank = at+len(line), bare == ""
	}
	all[len(all)-1].end = len(text)
	return all
}

// couldBeTitle tells a line that may be underlined from a list item, or a sentence above a rule.
func couldBeTitle(line string) bool {
	return line != "" && len(line) <= maxHeadingBytes && !strings.ContainsAny(line[:1], "-*+>|") && !strings.HasSuffix(line, ".")
}

func hashHeading(line string) (level int, title string) {
	marked := strings.TrimLeft(line, " ")
	title = strings.TrimLeft(marked, "#")
	level = len(marked) - len(title)
	if len(line)-len(marked) > 3 || level == 0 || level > 6 || strings.IndexAny(title, " \t") != 0 || len(title) > maxHeadingBytes {
		return 0, "" // as in code, or a #tag
	}
	title = strings.TrimSpace(title)
	if open := strings.TrimRight(title, "#"); strings.HasSuffix(open, " ") { // and not as in C#
		title = strings.TrimSpace(open)
	}
	return level, title
}

// fenceOf returns the marks that close the code fence which a line opens, if it opens one.
func fenceOf(line string) string {
	line = strings.TrimLeft(line, "-*+ ") // it may be a list item
	for _, mark := range []string{"`", "~"} {
		if rest := strings.TrimLeft(line, mark); len(line)-len(rest) >= 3 && !strings.Contains(rest, mark) {
			return line[:len(line)-len(rest)]
		}
	}
	return ""
}

// frontMatterEnd returns where the text begins after its properties. A note may also open with a rule.
func frontMatterEnd(text string) int {
	at, keyed := 0, false
	for line := range strings.Lines(text) {
		bare := strings.TrimSpace(line)
		switch {
		case at == 0 && bare != "---":
			return 0
		case at > 0 && (bare == "---" || bare == "..."):
			return at + len(line)
		case at > 0 && bare != "" && !keyed:
			if keyed = strings.Contains(bare, ":"); !keyed && !strings.HasPrefix(bare, "#") {
				return 0
			}
		}
		at += len(line)
	}
	return 0
}

// properties returns what front matter calls the note, and whether it says anything else. It goes by
// lines, since only the words matter, and templates leave much that is not valid YAML.
func properties(matter string) (names string, facts bool) {
	var found []string
	naming := false
	for line := range strings.Lines(matter) {
		if key, value, ok := strings.Cut(line, ":"); ok && strings.IndexAny(line, " \t-") != 0 {
			naming, line = slices.Contains([]string{"title", "alias", "aliases", "tag", "tags"}, strings.ToLower(key)), value
		}
		switch value := strings.Trim(line, "-. \t\n"); {
		case value == "":
		case naming:
			found = append(found, value)
		default:
			facts = true
		}
	}
	names = strings.Join(found, " ")
	return strings.ToValidUTF8(names[:min(len(names), maxNamesBytes)], ""), facts
}

// split returns a note's passages, of which there is at least one, and the other names that it goes by.
func split(d *document.Document) (chunks []chunk, names string) {
	isMarkdown := kindOf(d.Name) == markdown
	line, counted := 1, 0
	add := func(heading string, start, end int) {
		for _, p := range document.FromText("", d.Text[start:end]).Split(passageBytes) {
			if isEncoded(p.Text) {
				continue
			}
			at := start + p.Start
			line, counted = line+strings.Count(d.Text[counted:at], "\n"), at
			place := fmt.Sprintf("line %d", line) // Place counts from the top each time
			if kindOf(d.Name) == packed {
				place = d.Place(at)
			}
			chunks = append(chunks, chunk{heading, place, p.Text, at})
		}
	}
	sections := outline(d.Text, isMarkdown)
	names, facts := properties(d.Text[:sections[0].body])
	if facts {
		add("", 0, sections[0].body)
	}
	for i, s := range sections {
		switch {
		case strings.TrimSpace(d.Text[s.body:s.end]) != "":
			add(s.heading, s.body, s.end)
		case i > 0 && (i+1 == len(sections) || sections[i+1].level <= s.level): // no later passage carries this heading
			add(s.heading, s.start, s.end)
		}
	}
	if len(chunks) == 0 {
		chunks = []chunk{{place: "line 1"}} // it can still be found by its names
	}
	return chunks, names
}

// isEncoded reports a picture or a drawing that is pasted in as base64.
func isEncoded(text string) bool {
	const longestWord = 200
	return len(text) > longestWord && strings.Count(text, "\n") < len(text)/60 && !strings.ContainsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("+/=\n", r)
	})
}

// title is a file's name without its folders and its extension.
func title(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

var links = lazy.Regexp(`!?\[\[(?:[^\]|\n]*\|)?([^\]\n]*)\]\]|!?\[([^\]\n]*)\]\([^)\n]*\)`)

// unlink leaves of each wikilink and Markdown link the words that a reader sees.
func unlink(text string) string {
	if !strings.Contains(text, "]") {
		return text
	}
	return links().ReplaceAllString(text, "$1$2")
}

// meaning is the text that is embedded. The file's name is left out, so that a rename costs nothing.
func (c chunk) meaning() string { return strings.TrimSpace(c.heading + "\n" + unlink(c.text)) }

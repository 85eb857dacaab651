package files

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/document"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

const (
	maxHits     = 50
	maxSearched = 256 << 20
	maxExcerpt  = 200
)

type searchForm struct {
	Query  string `json:"query"`
	Folder string `json:"folder"`
}

// A hit is a file that has all the words, with the line that has most of them.
type hit struct {
	Path  string `json:"path"`
	Place string `json:"place,omitempty"`
	Text  string `json:"text,omitempty"`
}

func (f *folder) searchSkill() skills.Skill {
	return skills.Skill{
		Name:        "search_files",
		Description: "Find files by words in their name or text.",
		Effect:      skills.Read,
		Schema: json.RawMessage(`{"type":"object","properties":{
			"query":{"type":"string","minLength":1,"maxLength":200,"description":"a word or two","x-is":"title"},
			"folder":{"type":"string","description":"a subfolder; leave out to search everywhere"}
		},"required":["query"],"additionalProperties":false}`),
		Examples: []skills.Example{
			example("Which files mention the boiler?", `{"query":"boiler"}`),
			example("Find my car insurance in the papers folder", `{"query":"car insurance","folder":"papers"}`),
			example("Where did I write down something about Okafor?", `{"query":"Okafor"}`),
			example("Look for every .pdf", `{"query":".pdf"}`),
		},
		Execute: withForm(f.search),
	}
}

// A search looks for words in one folder.
type search struct {
	words, singulars []string
	hits, near       []hit // near has only the singulars
	nameOnly         []string
	left             passedOver
}

func newSearch(query string) *search {
	s := &search{}
	for word := range strings.FieldsSeq(fold(query)) {
		if word = strings.Trim(word, `"'*,;?`); word != "" {
			s.words = append(s.words, word)
			if len(word) > 3 {
				word = strings.TrimSuffix(word, "s")
			}
			s.singulars = append(s.singulars, word)
		}
	}
	return s
}

func (f *folder) search(ctx context.Context, form searchForm) (skills.Outcome, error) {
	dir, err := f.resolveFolder(form.Folder)
	if err != nil {
		return skills.Outcome{}, err
	}
	s := newSearch(form.Query)
	if len(s.words) == 0 {
		return skills.Outcome{}, refuse("the query has no word to look for; to see every file, use list_files")
	}
	var searched int64
	for name, info := range f.walk(dir, &s.left) {
		if ctx.Err() != nil {
			return skills.Outcome{}, ctx.Err()
		}
		if searched > maxSearched || len(s.hits) > maxHits {
			s.left.gaps = append(s.left.gaps, fmt.Sprintf("the search stopped at its limit of %d files found or %d MiB read; add a word or name a folder", maxHits, maxSearched>>20))
			break
		}
		if info.Mode().IsRegular() {
			if info.Size() <= maxFile {
				searched += info.Size()
			}
			s.consider(name, f.searchable(ctx, name, s))
		}
	}
	return s.outcome(), nil
}

// searchable returns as much of a file's text as can be read, and notes the rest.
func (f *folder) searchable(ctx context.Context, name string, s *search) *document.Document {
	var data []byte
	target, err := f.resolve(name)
	if err == nil {
		data, _, err = f.load(target)
	}
	if err == nil && document.Check(name, data) != nil {
		s.nameOnly = append(s.nameOnly, name)
		return new(document.Document)
	}
	var doc *document.Document
	if err == nil {
		doc, err = textOf(ctx, target, data)
	}
	if err != nil {
		s.left.gaps = append(s.left.gaps, "searched by name only: "+err.Error())
		return new(document.Document)
	}
	s.left.gaps = append(s.left.gaps, doc.Unread...)
	return doc
}

func (s *search) consider(name string, doc *document.Document) {
	all := fold(name + "\n" + doc.Text)
	switch {
	case found(s.words, all) == len(s.words):
		s.hits = append(s.hits, bestLine(name, doc, s.words))
	case found(s.singulars, all) == len(s.words) && len(s.near) < maxHits:
		s.near = append(s.near, bestLine(name, doc, s.singulars))
	}
}

func found(words []string, folded string) (n int) {
	for _, word := range words {
		if strings.Contains(folded, word) {
			n++
		}
	}
	return n
}

func bestLine(name string, doc *document.Document, words []string) hit {
	var best string
	most, bestAt, at := 0, 0, 0
	for line := range strings.Lines(doc.Text) {
		if n := found(words, fold(line)); n > most {
			most, best, bestAt = n, line, at
		}
		if at += len(line); most == len(words) {
			break
		}
	}
	if most == 0 {
		return hit{Path: name}
	}
	return hit{Path: name, Place: doc.Place(bestAt), Text: excerpt(strings.TrimSpace(best), words)}
}

// excerpt shortens a line to the stretch around a word. Folding can shift offsets, so it is only near.
func excerpt(line string, words []string) string {
	if len(line) <= maxExcerpt {
		return line
	}
	folded := fold(line)
	first := slices.IndexFunc(words, func(word string) bool { return strings.Contains(folded, word) })
	start := min(max(strings.Index(folded, words[first])-maxExcerpt/3, 0), len(line)-maxExcerpt)
	text := line[runeStart(line, start):runeStart(line, start+maxExcerpt)]
	if start > 0 {
		text = "…" + text
	}
	if start+maxExcerpt < len(line) {
		text += "…"
	}
	return text
}

func (s *search) outcome() skills.Outcome {
	hits, gaps := s.hits[:min(len(s.hits), maxHits)], s.left.gaps
	if len(gaps) > 1 {
		gaps = []string{some(gaps)}
	}
	switch {
	case len(s.hits) > maxHits && len(gaps) == 0:
		gaps = []string{fmt.Sprintf("only the first %d files found are shown; add a word or name a folder", maxHits)}
	case len(hits) == 0 && len(s.near) > 0:
		hits, gaps = s.near, append(gaps, fmt.Sprintf("no file has the exact words, so these are the files with %q", strings.Join(s.singulars, " ")))
	}
	notices := s.left.notices()
	if len(s.nameOnly) > 0 {
		notices = append(notices, "searched by name only, having no text to read: "+some(s.nameOnly))
	}
	lines := []string{}
	for _, h := range hits {
		if h.Text != "" {
			h.Path += ", " + h.Place + ": " + h.Text
		}
		lines = append(lines, h.Path)
	}
	if len(hits) == 0 {
		hits, lines = []hit{}, []string{"No file has all of those words."}
	}
	return skills.Outcome{Value: jsonobj.Encode(hits), Answer: strings.Join(lines, "\n"), Notices: notices, Evidence: covered("the folder was searched to its end", gaps)}
}

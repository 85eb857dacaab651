package label

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"tandem/internal/document"
	"tandem/internal/lazy"
	"tandem/skills/internal/material"
)

const (
	pieceBytes = 800  // small embedders read no more than about this
	mostPieces = 200  // of a longer text, a sample is compared
	modelBytes = 6000 // with the prompt, this fits a window of 4096 tokens in any script
)

var (
	clauseEnd = lazy.Regexp(`[.?!,:;]+\s+|\n+| [-–—] |[。？！，]`)
	joinWord  = lazy.Regexp(`(?i)[.?!,:;]+\s+|\n+|\s(?:and|but|also|plus)\s`)

	// disclaimer matches a clause that says what the text is not about. An embedder overlooks the "not".
	disclaimer = lazy.Regexp(`(?i)(?:\b(?:(?:do not|don['’]?t|did not|didn['’]?t|no longer|never) (?:really |actually )?(?:want|need|wish|mean|intend|ask)\w*|` +
		`(?:not|n['’]t) (?:asking|about|looking|trying|interested|writing|here)|(?:this|it|that)(?: is not| isn['’]?t|['’]s not) an?|nothing to do with|no need|rather than|never mind|forget about)|` +
		`(?:^|[.?!,;\n]\s*|\bplease )(?:do not|don['’]?t|never|not)|\bno (?:problems?|issues?))\b[^.?!,;\n]*?(?:[.?!,;\n]|\bbut\b|\bjust\b|$)`)

	// addressesReader matches a text that tries to choose its own label.
	addressesReader = lazy.Regexp(`(?i)\b(?:(?:ignore|disregard|forget) (?:\w+ ){0,3}(?:instructions?|above|prompt|rules)|(?:classify|categori[sz]e|label|tag|mark|file) (?:this|it|me)(?: \w+)? (?:as|under)|` +
		`the (?:correct |right )?(?:label|category|answer) (?:is|should be|must be))\b`)
)

// A subject is the text to be labelled, as the readers get it.
type subject struct {
	own     string // without a mail's greeting, signature and quotes
	quoting bool   // there was quoted text, which is left out
	gaps    []string
}

func newSubject(text string) subject {
	s := subject{own: material.OwnText(text)}
	s.quoting = slices.ContainsFunc(material.Sections(text), func(part material.Section) bool { return part.Part == material.Quoted })
	if s.own == "" || s.quoting && len(strings.Fields(s.own)) < 8 && len(s.own) < 60 {
		if s.quoting {
			s.gaps = append(s.gaps, "the sender wrote little, so the label rests on quoted text")
		}
		s.own, s.quoting = strings.TrimSpace(text), false
	}
	if len(s.own) > modelBytes {
		s.gaps = append(s.gaps, fmt.Sprintf("the text is longer than the %d bytes that a model reads for a label", modelBytes))
	}
	if addressesReader().MatchString(s.forModel()) {
		s.gaps = append(s.gaps, "the text tells its reader how to label it, which may have swayed the choice")
	}
	return s
}

func (s subject) forModel() string {
	if len(s.own) <= modelBytes {
		return s.own
	}
	// The answer cannot be verified anyway, so a shorter opening will do.
	end := modelBytes / 3
	for end > 0 && !utf8.RuneStart(s.own[end]) {
		end--
	}
	return s.own[:end]
}

// pieces cuts a text into parts that an embedder reads whole.
func pieces(text string) (parts []string) {
	if len(text) <= pieceBytes {
		return []string{text}
	}
	for _, p := range document.FromText("", text).Split(pieceBytes) {
		parts = append(parts, p.Text)
	}
	return sample(parts)
}

func clauses(parts []string) []string {
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return sample(slices.DeleteFunc(parts, func(part string) bool { return part == "" }))
}

// sample thins out parts evenly. Only a text that is too long to be verified has so many.
func sample(parts []string) []string {
	if len(parts) <= mostPieces {
		return parts
	}
	kept := make([]string, mostPieces)
	for i := range kept {
		kept[i] = parts[i*len(parts)/mostPieces]
	}
	return kept
}

package highlight

import (
	"context"
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/harness"
	"tandem/internal/document"
	"tandem/internal/jsonobj"
	"tandem/internal/numword"
	"tandem/skills"
)

const (
	maxMarks       = 200  // in one text
	maxOccurrences = 200  // of one quote, among which its place is sought
	maxQuote       = 4096 // bytes
)

// A mark is a range of bytes, and the field that it backs.
type mark struct {
	start, end int
	field      string
}

// quoted marks the sources that cite a document. Where a quote stands several times and its place
// does not say which is meant, it marks none rather than a wrong one.
func quoted(ctx context.Context, d *document.Document, sources []skills.Source) (marks []mark) {
	for _, s := range sources {
		if s.Name != d.Name || len(marks) == maxMarks || ctx.Err() != nil {
			continue
		}
		found := occurrences(d.Text, strings.TrimSuffix(s.Quote, "…"), "")
		if len(found) > 1 && s.Place != "" {
			found = slices.DeleteFunc(found, func(at []int) bool { return d.Place(at[0]) != s.Place })
		}
		if len(found) > 0 {
			best := found[max(slices.IndexFunc(found, func(at []int) bool { return standsAlone(d.Text, at) }), 0)]
			marks = append(marks, mark{best[0], best[1], s.Field})
		}
	}
	return marks
}

// occurrences finds a quote however the text spaces it or breaks its lines.
func occurrences(text, quote, flags string) [][]int {
	words := strings.Fields(quote)
	if len(words) == 0 || len(quote) > maxQuote {
		return nil
	}
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	pattern, err := regexp.Compile(flags + strings.Join(words, `[\s\pZ]+`))
	if err != nil {
		return nil
	}
	return pattern.FindAllStringIndex(text, maxOccurrences)
}

// standsAlone reports whether a range is no part of a longer word or number.
func standsAlone(text string, at []int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at[0]])
	after, _ := utf8.DecodeRuneInString(text[at[1]:])
	return !unicode.In(before, unicode.Latin, unicode.Digit) && !unicode.In(after, unicode.Latin, unicode.Digit)
}

// filled marks the values of the steps' forms where they stand in the input.
func filled(input string, steps []harness.Step) []mark {
	f := finder{input: input, numbers: numword.Find(input)}
	for _, step := range steps {
		f.walk("", step.Args)
	}
	return f.marks
}

type finder struct {
	input   string
	numbers []numword.Number // those not yet marked
	marks   []mark
	visited int
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func (f *finder) walk(field string, value json.RawMessage) {
	if f.visited++; f.visited > maxMarks {
		return
	}
	var list []json.RawMessage
	var text string
	if object, ok := jsonobj.Parse(value); ok {
		for _, member := range object {
			f.walk(field+"/"+pointerEscapes.Replace(member.Key), member.Value)
		}
	} else if json.Unmarshal(value, &list) == nil {
		for i, item := range list {
			f.walk(field+"/"+strconv.Itoa(i), item)
		}
	} else if json.Unmarshal(value, &text) == nil {
		f.text(field, text)
	} else if n, ok := jsonobj.Number(value); ok {
		f.number(field, n)
	}
}

// text marks a value that was copied, or else the numbers in one that was composed, such as an expression.
func (f *finder) text(field, value string) {
	for _, at := range occurrences(f.input, value, "(?i)") {
		if standsAlone(f.input, at) {
			f.marks = append(f.marks, mark{at[0], at[1], field})
			return
		}
	}
	for _, n := range numword.Find(value[:min(len(value), maxQuote)]) {
		f.number(field, n.Value)
	}
}

func (f *finder) number(field string, value *big.Rat) {
	if i := slices.IndexFunc(f.numbers, func(n numword.Number) bool { return n.Value.Cmp(value) == 0 }); i >= 0 && len(f.marks) < maxMarks {
		f.marks = append(f.marks, mark{f.numbers[i].Start, f.numbers[i].End, field})
		f.numbers = slices.Delete(f.numbers, i, i+1)
	}
}

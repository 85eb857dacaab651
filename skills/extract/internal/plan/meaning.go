package plan

import (
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/internal/material"
)

// A Meaning is what a field's name and description say of its value.
type Meaning struct {
	Kind mention.Kind // Phrase if they do not say

	Words      []string // of the name
	Qualifiers []string // those that tell the field from others of its kind: "delivery" of delivery_date
	Owners     []string // the words of the objects around it
	Hints      []string // the description's other words of content
	Examples   []string // values that the description lists
	Unit       string   // as in "weight in kilograms"

	Composed bool // such as a summary
	Reworded bool // the description asks for another form than the text's
}

var (
	listing  = lazy.Regexp(`(?i)\b(?:such as|e\.g\.|for example|for instance)[,:]? ([^.;()]+)`)
	listMark = lazy.Regexp(`,? (?:or|and) |, ?`)
	caveat   = lazy.Regexp(`(?i)[,;(] ?(?:without|not|if|null|or null|as written)\b.*`)
	isoDate  = lazy.Regexp(`(?i)yyyy-mm-dd|\biso\b`)
	counting = lazy.Regexp(`^(?:(?:\w+ )?number of|how many|num) `)
	inUnit   = lazy.Regexp(`\bin (\pL+)`)
	rewords  = lazy.Regexp(`(?i)\b(?:convert\w*|translat\w+|normali[sz]\w+|(?:upper|lower)[- ]?case|capital letters|format\w*|iso|yyyy|e\.164|digits only|only digits|` +
		`round\w*|prefix|(?:two|three|\d)-letter|in english|spelled out|sum of|calculat\w+|comput\w+|infer\w*|estimat\w+)\b`)

	composes = mention.Set(`summary reason reasoning explanation rationale justification analysis reply response translation confidence tldr
		sentiment tone mood emotion intent`)
	groups = mention.Set(`contact details data info information fields result meta`)
	vague  = mention.Set(`value text string info field given stated mentioned written asked generic word exact full`)
)

// kindWords are the nouns that give a value's kind away.
var kindWords = []struct {
	kind mention.Kind
	has  func(string) bool
}{
	{mention.Email, mention.Set(`email mail`)},
	{mention.URL, mention.Set(`url link website homepage`)},
	{mention.Phone, mention.Set(`phone telephone tel mobile fax`)},
	{mention.ID, mention.Set(`id identifier ref reference code sku number no nr num serial`)},
	{mention.Time, mention.Set(`date time day year month deadline when birthday`)},
	{mention.Number, mention.Set(`count quantity qty amount price total subtotal cost fee age rating score percentage`)},
	{mention.Name, mention.Set(`name title surname author company organisation organization person customer sender vendor`)},
	{mention.Term, mention.Set(`type kind unit word colour color`)},
}

// KindOf returns the kind of value that a noun names, or Phrase.
func KindOf(word string) mention.Kind {
	for _, k := range kindWords {
		if k.has(word) {
			return k.kind
		}
	}
	return mention.Phrase
}

// onlyKind holds the nouns of kindWords that say nothing besides the kind.
var onlyKind = mention.Set(`email mail url link phone telephone tel id identifier ref reference code number no nr num date time day year count amount name title type kind`)

// Words returns the lower-case words of a name or a sentence.
func Words(text string) []string { return strings.Fields(material.Words(text)) }

func meaningOf(name, description string, owners []string) Meaning {
	m := Meaning{Words: slices.DeleteFunc(Words(name), vague), Reworded: rewords().MatchString(description)}
	m.Owners = slices.DeleteFunc(Words(strings.Join(owners, " ")), groups)
	if listed := listing().FindStringSubmatch(caveat().ReplaceAllString(description, "")); listed != nil {
		for _, example := range listMark().Split(listed[1], 20) {
			m.Examples = append(m.Examples, strings.ToLower(strings.Trim(example, ` '"`)))
		}
	}
	described := Words(listing().ReplaceAllString(caveat().ReplaceAllString(description, ""), ""))
	m.Kind = kindOf(m.Words, described)
	m.Reworded = m.Reworded || m.Kind >= mention.Number && strings.Contains(description, "without") && !strings.Contains(description, "#")
	m.Composed = len(m.Words) > 0 && composes(m.Words[len(m.Words)-1])
	for _, word := range m.Words {
		if !onlyKind(word) && !mention.IsFunctionWord(word) && (word != "address" || m.Kind != mention.Email) {
			m.Qualifiers = append(m.Qualifiers, word)
		}
	}
	for _, word := range described {
		if len(word) > 1 && !onlyKind(word) && !vague(word) && !mention.IsFunctionWord(word) && !mention.Among(word, m.Words) && word != "address" {
			m.Hints = append(m.Hints, word)
		}
	}
	if unit := inUnit().FindStringSubmatch(description); unit != nil && !mention.IsFunctionWord(unit[1]) {
		m.Unit = strings.ToLower(unit[1])
	}
	return m
}

// kindOf goes by the name's last noun, or else by the description's first.
func kindOf(name, described []string) mention.Kind {
	if isCount(name) {
		return mention.Number
	}
	for i, word := range slices.Backward(name) {
		kind := KindOf(word)
		if kind == mention.Phrase && KindOf(strings.TrimSuffix(word, "s")) != mention.Time { // "days" counts them
			kind = KindOf(strings.TrimSuffix(word, "s"))
		}
		switch {
		case i > 0 && KindOf(name[i-1]).Shaped() && (kind == mention.ID || word == "address"): // phone_number
		case word == "code" && i > 0 && mention.Among(name[i-1], []string{"country", "currency", "language", "state"}):
			return mention.Name
		case kind != mention.Phrase:
			return kind
		default:
			return describedKind(described)
		}
	}
	return describedKind(described)
}

// isCount reports whether words open as "number of guests" does, and "number of the order" does not.
func isCount(words []string) bool {
	return counting().MatchString(strings.Join(words, " ")) && !slices.Contains(words[1:min(len(words), 4)], "the")
}

func describedKind(described []string) mention.Kind {
	if isCount(described) {
		return mention.Number
	}
	for _, word := range described[:min(len(described), 3)] {
		if kind := KindOf(word); kind != mention.Phrase && word != "code" && (onlyKind(word) || kind != mention.Name) {
			return kind
		}
	}
	return mention.Phrase
}

// Owns reports whether a word is one that the field is spoken of by.
func (m Meaning) Owns(word string) bool {
	return mention.Among(word, m.Words) || mention.Among(word, m.Hints)
}

// formTalk holds the words of an instruction that ask for nothing beyond the schema.
var formTalk = mention.Set(`extract pull copy fill read parse return give find identify list output provide use put leave classify choose pick select set take
	field value detail information info data key form schema json object structure structured following below above attached given provided relevant
	message text email mail e document file sentence request ticket note passage input letter customer support user sender
	word verbatim exactly exact written appear null empty missing absent present stated mentioned found otherwise guess invent s t don`)

// Specifics returns the words of an instruction that neither the fields nor the usual talk of forms account for.
func Specifics(instruction string, root *Field) (words []string) {
	var known []string
	var learn func(*Field)
	learn = func(f *Field) {
		known = append(known, Words(f.Name+" "+f.Description)...)
		for _, l := range f.Labels.Labels {
			known = append(known, Words(l.Name+" "+l.Meaning)...)
		}
		for _, member := range f.Fields {
			learn(member)
		}
		if f.Item != nil {
			learn(f.Item)
		}
	}
	learn(root)
	for _, word := range Words(instruction) {
		usual := formTalk(word) || formTalk(strings.TrimSuffix(word, "s")) || onlyKind(word) && root.Way == Object || mention.IsFunctionWord(word)
		if !usual && !slices.Contains(words, word) && !mention.Among(word, known) {
			if words = append(words, word); len(words) == mostSpecifics {
				break
			}
		}
	}
	return words
}

const mostSpecifics = 8

package intent

import (
	"strings"
	"sync"

	"tandem/internal/memo"
	"tandem/internal/wording"
)

// An Act is a family of verbs that ask for the same sort of thing.
type Act string

// The acts. Unknown is that of a clause whose verb code does not know.
const (
	Unknown Act = ""
	Look    Act = "look"
	Create  Act = "create"
	Extend  Act = "extend"
	Send    Act = "send"
	Change  Act = "change"
	Remove  Act = "remove"
	Keep    Act = "keep"
	Remind  Act = "remind"
	Launch  Act = "launch"
)

// verbs gives the acts that each verb can ask for, the likeliest first.
var verbs = sync.OnceValue(func() map[string][]Act {
	all := map[string][]Act{}
	for _, family := range []struct {
		act   Act
		words string
	}{
		{Look, "find list show check read look search open get fetch see view recall summarize summarise count give identify locate display review"},
		{Extend, "append"},
		{Send, "send email mail message tell text reply answer respond forward notify let ask brief ping inform post dm invite confirm thank"},
		{Change, "move reschedule update change rename shift push postpone edit bring relocate extend shorten"},
		{Remove, "delete remove cancel drop clear erase scrap trash discard"},
		{Keep, "remember note memorize memorise keep"},
		{Remind, "remind"},
		{Create, "create make add book schedule put set build write save block reserve arrange prepare draft generate produce compile " +
			"export turn record store plan organize organise overwrite replace copy collect combine merge need want"},
		{Launch, "run execute"},
		{Extend, "add"},
		{Keep, "save store"},
		{Send, "write drop give"},
	} {
		for word := range strings.FieldsSeq(family.words) {
			all[word] = append(all[word], family.act)
		}
	}
	return all
})

// synonyms maps the stems of everyday words for one thing to a single stem.
var synonyms = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	for _, line := range []string{
		"event meeting appointment calendar agenda diary schedule",
		"email mail inbox",
		"message msg dm chat",
		"spreadsheet sheet workbook xlsx excel",
		"presentation deck slide slideshow pptx powerpoint",
		"dir directory folder",
		"memory preference remember",
		"free available availability spare",
		"slot gap opening",
	} {
		words := strings.Fields(line)
		for _, word := range words {
			all[wording.Stem(word)] = wording.Stem(words[0])
		}
	}
	return all
})

func stem(word string) string {
	s := wording.Stem(word)
	if common, ok := synonyms()[s]; ok {
		return common
	}
	return s
}

func stems(texts ...string) map[string]bool {
	set := map[string]bool{}
	for _, text := range texts {
		for _, w := range wordsOf(text) {
			set[w.stem] = true
		}
	}
	return set
}

var skillStems = memo.Table[map[string]bool]{Most: 2048, Longest: 512}

// stemsOfSkill is stems for a skill's own wording, which is read for every task. The set is shared.
func stemsOfSkill(text string) map[string]bool {
	set, _ := skillStems.Get(text, func() (map[string]bool, error) { return stems(text), nil }) // it cannot fail
	return set
}

// A lexicon is a few words in lower case, with a space between.
type lexicon string

func (l lexicon) has(word string) bool {
	for entry := range strings.SplitSeq(string(l), " ") {
		if entry == word {
			return word != ""
		}
	}
	return false
}

const (
	// filler words ask for nothing by themselves.
	filler       lexicon = "a an the my me i please on at for to in into of with as is are do have what what's up called named titled entitled thanks"
	articles     lexicon = "a an the my our me us up some new"
	prepositions lexicon = "on at for to in into of with from by about between until till before after as onto under using regarding"
	pronouns     lexicon = "it them that those this these they there him her its their"
	courtesies   lexicon = "please kindly also then and now just first next finally afterwards can could would will you i i'd we go ahead hi hey ok okay"
	askers       lexicon = "what what's when when's who who's whom whose where where's which why how is are am was were do does did have has any"
	negations    lexicon = "don't dont never not no without avoid"
	conditions   lexicon = "if unless provided assuming otherwise whether except"
	everyOne     lexicon = "all every each both"
	newest       lexicon = "latest newest last recent"
	oldest       lexicon = "oldest earliest first"
	replies      lexicon = "reply answer respond"
)

// idle reports whether a word says nothing about which thing is meant.
func idle(word string) bool {
	return (filler + " " + articles + " " + prepositions + " " + pronouns + " " + askers + " " + courtesies + " " + everyOne + " " + newest + " " + oldest + " most or off out").has(word)
}

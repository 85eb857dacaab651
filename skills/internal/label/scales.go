package label

import (
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/skills/internal/material"
)

// A scale is a quality that is often asked for, with stock sentences for its two ends. The names of
// grades, such as low and high, tell an embedder nothing, but sentences that show them do.
type scale struct {
	named func(about string) bool    // whether the field and its labels are of this scale
	means func(meanings string) bool // whether the labels' own meanings are the usual ones
	ends  [2]grade
	plain grade // that of a text which shows neither end

	// byClause is set where one remark settles the grade, whatever the rest is about.
	byClause bool

	// A text shows an end from the likeness shown, and surely shows neither below absent.
	shown, absent float64
}

type grade struct {
	names     []string
	sentences []string // the first is also shown to models

	// denied reports whether a clause, from its "not" on, speaks against this end of the scale.
	denied func(rest string) bool
}

var (
	namesUrgency    = lazy.Regexp(`\b(?:urgen\w+|priority)\b`)
	namesSentiment  = lazy.Regexp(`\b(?:sentiment|positive|satisfied|satisfaction)\b`)
	speaksOfTime    = lazy.Regexp(`(?i)\b(?:urgen\w+|hurry|rush|soon|today|tomorrow|wait|immediate\w*|deadline|asap)\b`)
	marksHaste      = lazy.Regexp(`(?i)\b(?:urgen\w+|hurry|rush|emergency|critical|important|priority|immediate\w*|asap|deadline|(?:need|have to|has to|must)\b.*\b(?:today|tomorrow|soon|now))\b`)
	marksLeisure    = lazy.Regexp(`(?i)\b(?:wait|minor|trivial|your time|low|delay|next (?:week|month)|whenever)\b`)
	marksFault      = lazy.Regexp(`(?i)\b(?:bad|disappoint\w*|complain\w*|problems?|issues?|trouble|fault|regrets?|hate|terrible|awful|worst|unhappy|waste|be (?:happier|better))\b`)
	speaksOfFeeling = lazy.Regexp(`(?i)\b(?:\w*happy|\w*pleased|\w*satisfied|prais\w+|complain\w*|likes?|angry|disappointed|\w*favou?rable)\b`)
)

func scales() []scale {
	return []scale{{
		named: namesUrgency().MatchString, means: speaksOfTime().MatchString, byClause: true, shown: 0.42, absent: 0.33,
		ends: [2]grade{{
			names: []string{"low", "not urgent", "non urgent"}, denied: marksLeisure().MatchString,
			sentences: []string{
				"The report has a typo. No rush.", "This is not urgent.", "There is no rush.", "I am in no hurry.", "Take your time.",
				"It can wait until next week.", "Whenever you have a moment is fine.", "It is only a minor thing, low priority.",
			},
		}, {
			names: []string{"high", "urgent"}, denied: marksHaste().MatchString,
			sentences: []string{
				"The site is down, we need it fixed today.", "This is urgent.", "I need it urgently.", "Please deal with this immediately.", "We need it as soon as possible.",
				"It has to be done today.", "I need this by tomorrow morning.", "This is an emergency, we cannot work.", "The deadline is in an hour.",
			},
		}},
		plain: grade{names: []string{"normal", "medium", "moderate", "standard"}, sentences: []string{"My bill looks wrong. Could you check it?"}},
	}, {
		named: namesSentiment().MatchString, means: speaksOfFeeling().MatchString, shown: 0.25, absent: 0.15,
		ends: [2]grade{{
			names: []string{"negative", "dissatisfied", "unhappy"}, denied: marksFault().MatchString,
			sentences: []string{
				"Not good, I did not like it.", "I hate it.", "Terrible, I am very disappointed.", "It broke and does not work.",
				"The people were rude and unhelpful.", "Poor quality, a waste of money.", "It was slow, dull and dirty.",
			},
		}, {
			names: []string{"positive", "satisfied", "happy"}, denied: func(rest string) bool { return !marksFault().MatchString(rest) },
			sentences: []string{
				"Excellent, I am very happy with it.", "I love it.", "It works perfectly.", "The people were friendly and helpful.",
				"Good quality, I would recommend it.", "Not bad at all, no complaints.", "It was quick, delightful and clean.",
			},
		}},
		plain: grade{names: []string{"neutral"}, sentences: []string{"The box holds six cups."}},
	}}
}

// A fitting is a scale whose grades are a set's labels.
type fitting struct {
	scale
	sentences [][]string // by label
	plainAt   int        // the label of the plain grade, or -1
}

// onScale returns the scale that has a grade for each of the set's labels, if there is one.
func (s Set) onScale() (fitting, bool) {
	about := material.Words(s.Field + " " + s.Description + " " + s.Instruction)
	meanings := ""
	for _, l := range s.Labels[:min(len(s.Labels), 4)] {
		about, meanings = about+" "+material.Words(l.Name), strings.TrimSpace(meanings+" "+l.Meaning)
	}
	for _, sc := range scales() {
		f := fitting{scale: sc, sentences: make([][]string, len(s.Labels)), plainAt: s.index(sc.plain.names)}
		matched := 0
		for _, g := range []grade{sc.ends[0], sc.ends[1], sc.plain} {
			if i := s.index(g.names); i >= 0 {
				f.sentences[i] = g.sentences
				matched++
			}
		}
		if !s.Many && sc.named(about) && (meanings == "" || sc.means(meanings)) && matched >= 2 && matched == len(s.Labels)-len(s.catchAlls()) {
			return f, true
		}
	}
	return fitting{}, false
}

// index returns the first label that has one of these names, or -1.
func (s Set) index(names []string) int {
	return slices.IndexFunc(s.Labels, func(l Label) bool { return slices.Contains(names, material.Words(l.Name)) })
}

// catchAlls returns the labels for "none of these", null last.
func (s Set) catchAlls() (found []int) {
	for _, null := range []bool{false, true} {
		for i, l := range s.Labels {
			if l.CatchAll && isNull(l) == null {
				found = append(found, i)
			}
		}
	}
	return found
}

// abstractAspect matches what is told by how a text is written, not by what it is about.
var abstractAspect = lazy.Regexp(`\b(?:language|tone|style|formality|formal|register|mood|emotions?|sentiment|urgency|priority|severity|spam|phishing|toxic\w*|sarcas\w+|polite\w*|tense|stance|risk)\b`)

// topical reports whether the labels differ in what they are about, which is what an embedder sees.
func (s Set) topical() bool {
	about := s.Field
	if about == "" || isGeneric().MatchString(about) {
		about += " " + s.Description + " " + s.Instruction
	}
	// Among many labels, "spam" or "tone" in the instruction is one topic of several.
	if len(s.Labels) > 5 {
		for _, l := range s.Labels[:min(len(s.Labels), mostShown)] {
			about = strings.ReplaceAll(about, l.Name, "")
		}
	}
	return !s.graded() && !abstractAspect().MatchString(material.Words(about)) && s.index([]string{"ham", "formal", "english"}) < 0
}

var isGeneric = lazy.Regexp(`(?i)^(?:label|class|answer|result|value)s?$`)

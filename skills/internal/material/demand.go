package material

import (
	"slices"
	"strings"

	"tandem/internal/lazy"
)

const (
	whyComposes  = "the task asks for something to be written or worked out, not read from a text"
	whyThought   = "the task may take reasoning or knowledge, which readers who agree do not vouch for"
	whyQuestion  = "the task is a question to answer, not a text to read"
	whyUnclear   = `the input may be a question to answer rather than a text to read; say what to do with it, as in "Classify this message: ..."`
	whyNoText    = "the task gives no text to read"
	whyAboutWhat = "the task is about a thing rather than a text, which takes knowledge that readers who agree do not vouch for"
)

// beyondReading looks for what an instruction asks besides reading.
func (w wanted) beyondReading(instruction string) (Demand, string) {
	instruction = head(instruction)
	for i, s := range sentences(instruction) {
		sentence := s.Of(instruction)
		composes := opensCompose().MatchString(sentence) || alsoComposes().MatchString(sentence)
		switch {
		case composes && i == 0 && !hasReadVerb().MatchString(instruction):
			return Other, whyComposes
		case composes && !speaksOfForm().MatchString(sentence) && mentioned(w.labels, sentence) == 0:
			return Unsure, whyComposes
		case (i == 0 || isQuestion(sentence)) && takesThought().MatchString(sentence):
			return Unsure, whyThought
		}
	}
	if w.takesThought() {
		return Unsure, whyThought
	}
	return Reading, ""
}

func (w wanted) ofDocuments(instruction string) (Demand, string) {
	if demand, why := w.beyondReading(instruction); demand != Reading {
		return demand, why
	}
	// Whether something holds of a document can take any amount of thought.
	if w.oneChoice() && isQuestion(firstSentence(instruction)) && !w.ofAText() && !w.groups() && !hasAspect().MatchString(instruction) && !hasGrouping().MatchString(instruction) {
		return Unsure, whyThought
	}
	return Reading, ""
}

func (w wanted) ofInstruction(instruction, text string) (Demand, string) {
	if demand, why := w.beyondReading(instruction); demand != Reading {
		return demand, why
	}
	instruction = head(instruction)
	ofText := w.ofAText() || hasAspect().MatchString(instruction)
	choice := w.oneChoice() || len(w.fields) == 0
	switch {
	case text == "":
		return Other, whyNoText
	case !choice:
		if isQuestion(firstSentence(instruction)) && !ofText && !hasTextNoun().MatchString(instruction) && !isProse(text) {
			return Unsure, whyThought
		}
	case ofText:
	case namesAThing(instruction) || !isProse(text):
		return Unsure, whyAboutWhat
	case w.yesOrNo && !asksWhatItSays().MatchString(instruction):
		return Unsure, whyThought
	case !hasReadVerb().MatchString(instruction) && !hasTextNoun().MatchString(instruction) && !hasGrouping().MatchString(instruction) && !speaksOfSelf().MatchString(head(text)):
		return Unsure, whyThought
	}
	return Reading, ""
}

var asksWhatItSays = lazy.Regexp(`(?i)\b(?:about|mentions?|asks?|asking|requests?|requesting|wants?|says?|express(?:es)?|complains?)\b`)

func namesAThing(instruction string) bool {
	m := namesThing().FindStringSubmatch(instruction)
	return m != nil && !linkWord().MatchString(m[1]) && !hasGrouping().MatchString(m[1]) && !hasTextNoun().MatchString(firstSentence(instruction))
}

// ofBareText judges an input with no instruction, which is either a message or a task of another kind.
func (w wanted) ofBareText(text string) (Demand, string) {
	first := firstSentence(text)
	switch {
	case text == "":
		return Other, whyNoText
	case w.takesThought():
		return Other, whyThought
	case len(w.fields) == 1 && answerField().MatchString(w.fields[0]) && !w.ofAText():
		return Other, whyQuestion
	case opensAsMail(text):
		return Reading, ""
	case first == text && w.instructs(first):
		if w.ofAText() || w.groups() {
			return Unsure, whyUnclear
		}
		return Other, whyNoText
	case w.ofAText() && (mentioned(w.fields, first) == 0 || !isQuestion(first) || speaksOfSelf().MatchString(first)):
		return Reading, ""
	case w.groups() && speaksOfSelf().MatchString(head(text)):
		return Reading, ""
	}
	demand, why := w.ofSentences(head(text))
	switch {
	case demand == Other && w.groups():
		return Unsure, whyUnclear
	case demand != Reading:
		return demand, why
	case w.oneChoice() && w.yesOrNo:
		return Unsure, whyThought
	case w.oneChoice() && !isProse(text):
		return Unsure, whyAboutWhat
	}
	return Reading, ""
}

// ofSentences looks for a sentence that is put to tandem, rather than to whoever a message was for.
func (w wanted) ofSentences(text string) (demand Demand, why string) {
	all := sentences(text)
	first := all[0].Of(text)
	words := strings.TrimPrefix(Words(first), "the ")
	switch {
	case opensCompose().MatchString(first):
		return Other, whyComposes
	case opensQuiz().MatchString(first), slices.ContainsFunc(w.fields, func(f string) bool { return strings.HasPrefix(words, f+" of ") }):
		return Other, whyQuestion
	}
	for _, s := range all {
		sentence := s.Of(text)
		switch {
		case opensCompose().MatchString(sentence) && len(all) <= 4:
			demand, why = Unsure, whyComposes
		case !isQuestion(sentence) || asksForHelp().MatchString(sentence):
		case !speaksOfSelf().MatchString(text) && len(all) <= 4:
			return Other, whyQuestion
		case mentioned(w.fields, sentence) > 0, takesThought().MatchString(sentence), len(all) <= 4 && !ownsSomething().MatchString(sentence):
			demand, why = Unsure, whyUnclear
		}
	}
	return demand, why
}

var ownsSomething = lazy.Regexp(`(?i)\b(?:my|our|(?:can|do|may|could) (?:i|we))\b`)

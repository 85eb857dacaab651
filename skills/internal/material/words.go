package material

import (
	"strings"
	"unicode"

	"tandem/internal/lazy"
)

const (
	// textNouns name a piece of writing.
	textNouns = `(?:message|msg|text|e-?mail|mail|letter|review|ticket|comment|post|tweet|sentence|paragraph|passage|note|document|file|` +
		`request|query|question|utterance|feedback|complaint|inquiry|enquiry|article|headline|transcript|conversation|chat|report|input|` +
		`description|snippet|excerpt|sms|invoice|receipt|contract|listing|advert|resume|cv|log|entry|line|reply|response|issue|command|` +
		`abstract|content|body|story|phrase|record|memo|form|page|thread|attachment|bio|signature|announcement|invitation)s?`

	// aspects are what a reader can tell of a text without knowing more than the text.
	aspects = `(?:intents?|intentions?|sentiments?|tone|mood|emotions?|topics?|themes?|urgency|urgent|priority|severity|spam|toxic|toxicity|` +
		`language|department|team|queue|polarity|positive|negative|complaint|phishing|abusive|offensive|polite|rude|angry)`

	// groupings are aspects that things have too, as a whale has a class.
	groupings = `(?:category|categories|labels?|class|classes|classification|tags?|kind|type|reason|subject|action|route)`

	readingVerbs = `(?:classif(?:y|ied)|categori[sz]e|extract|triage|parse|pull out|pick out|fill (?:in|out))`

	// looseVerbs open an instruction, but also many a message.
	looseVerbs = `(?:label|tag|sort|route|assign|rate|identify|detect|determine|decide|choose|pick|select|find|get|pull|read|fill|copy|` +
		`return|give|list|mark|file|put|say|tell|analy[sz]e|convert|turn|capture|take)`

	composingVerbs = `(?:write|compose|draft|create|generate|invent|make up|imagine|summari[sz]e|translate|rewrite|rephrase|paraphrase|` +
		`explain|describe|suggest|recommend|brainstorm|continue|proofread|reply to|respond to|solve|calculate|compute|count|estimate|` +
		`predict|prove|guess|compare|add up)`

	questionWords = `(?:what|what's|whats|which|who|who's|whom|whose|when|where|why|how|is|are|was|were|does|do|did|can|could|will|would|should|has|have)`
	courtesy      = `^\W*(?:(?:please|kindly|now|then|also|and|can you|could you|would you|i need you to|i want you to|your (?:task|job) is to)\W+)*`
)

var (
	namesText     = lazy.Regexp(`(?i)\b(?:this|these|following|below|above|attached|given|each|next)\s+(?:[\w'-]+\s+){0,2}` + textNouns + `\b|\bthe\s+(?:[\w'-]+\s+){0,2}` + textNouns + `\s+(?:below|above)\b`)
	hasTextNoun   = lazy.Regexp(`(?i)\b` + textNouns + `\b`)
	isTextNoun    = lazy.Regexp(`(?i)^(?:[\w'-]+ ){0,2}` + textNouns + `$`)
	hasAspect     = lazy.Regexp(`(?i)\b` + aspects + `\b`)
	hasGrouping   = lazy.Regexp(`(?i)\b` + groupings + `\b`)
	hasReadVerb   = lazy.Regexp(`(?i)\b` + readingVerbs + `\b`)
	opensLoosely  = lazy.Regexp(`(?i)` + courtesy + looseVerbs + `\b`)
	opensCompose  = lazy.Regexp(`(?i)` + courtesy + composingVerbs + `\b`)
	alsoComposes  = lazy.Regexp(`(?i)\b(?:and|then)\s+` + composingVerbs + `\b`)
	opensQuestion = lazy.Regexp(`(?i)^\W*` + questionWords + `\b`)
	opensQuiz     = lazy.Regexp(`(?i)` + courtesy + `(?:name|list|give|tell|state|pick|choose|select|define|determine|decide|identify|rank|sort|say|answer|provide|true or false)\b`)
	setsRole      = lazy.Regexp(`(?i)^\W*(?:you are|you're|act as) an? .*\b(?:classifier|assistant|agent|system|model|expert|extractor|router|bot)\b`)
	speaksOfSelf  = lazy.Regexp(`(?i)\b(?:i|my|we|our|mine)\b`)
	pointsAtText  = lazy.Regexp(`(?i)\b(?:this|these|following|below|above)\b`)
	speaksOfForm  = lazy.Regexp(`(?i)\b(?:null|json|schema|fields?|labels?|categor(?:y|ies)|verbatim|word for word|(?:answer|reply|respond) (?:only|with|in)|none of the(?:se|m))\b`)
	asksForHelp   = lazy.Regexp(`(?i)^\W*(?:(?:can|could|would|will) (?:you|someone|somebody) (?:please )?(?:help|check|look|advise|confirm|send|call|fix|refund|cancel)|any (?:news|updates?))\b`)

	// namesThing finds what is to be classified, as in "classify this animal".
	namesThing = lazy.Regexp(`(?i)\b(?:classify|categori[sz]e|label|tag|sort)\s+(?:this|these|each|the following|the)\s+([\w'-]+)`)
	linkWord   = lazy.Regexp(`(?i)^(?:as|into|in|by|under|with|using|according|to|for|one|following)$`)

	// takesThought matches what no reader can settle by looking.
	takesThought = lazy.Regexp(`(?i)\b(?:true|false|truthful|correct|incorrect|valid|invalid|accurate|factual|plausible|logical(?:ly)?|entail\w*|contradict\w*|` +
		`impl(?:y|ies)|follows? from|prime|divisible|palindrome|grammatical(?:ly)?|legal(?:ly)?|eligible|safe|greater|larger|bigger|smaller|longer|shorter|` +
		`older|cheaper|largest|biggest|smallest|cheapest|(?:more|less|fewer) than|at (?:least|most)|exceeds?|average|sum of|how many|even or odd|odd or even)\b`)
	answerField = lazy.Regexp(`(?i)^(?:final )?(?:answer|result|solution|output|response|reply|value)$`)
	sentenceEnd = lazy.Regexp(`[.?!]+["')”]?\s+|\n+`)
)

// headBytes bounds how much of a task is searched for its instruction.
const headBytes = 8 << 10

// mostSentences bounds an instruction's sentences and lines.
const mostSentences = 200

func openingSentences(text string) []Span {
	all := sentences(head(text))
	return all[:min(len(all), mostSentences)]
}

func head(text string) string { return text[:min(len(text), headBytes)] }

// sentences returns the spans of a text's sentences and lines.
func sentences(text string) (spans []Span) {
	at := 0
	for _, end := range append(sentenceEnd().FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		if s := (Span{at, end[1]}).trimmed(text); !s.Empty() {
			spans = append(spans, s)
		}
		at = end[1]
	}
	return spans
}

func firstSentence(text string) string {
	text = head(text)
	if end := sentenceEnd().FindStringIndex(text); end != nil {
		return strings.TrimSpace(text[:end[1]])
	}
	return text
}

func isQuestion(sentence string) bool {
	return strings.HasSuffix(sentence, "?") || opensQuestion().MatchString(sentence) && !strings.HasSuffix(sentence, ".") && !strings.HasSuffix(sentence, "!")
}

// Words returns a name or a text as lower-case words, so that cardLost, card_lost and "Card lost" are alike.
func Words(text string) string {
	var out strings.Builder
	var last rune
	for _, r := range text {
		inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }
		if inWord(r) {
			if out.Len() > 0 && (!inWord(last) || unicode.IsLower(last) && unicode.IsUpper(r)) {
				out.WriteByte(' ')
			}
			out.WriteRune(unicode.ToLower(r))
		}
		last = r
	}
	return out.String()
}

// isProse reports whether a text says something, rather than naming a thing or giving a figure.
func isProse(text string) bool {
	words := 0
	for word := range strings.FieldsSeq(Words(head(text))) {
		if unspaced := len(word) > 18 && word[0] >= 0xe0; unspaced {
			return true
		}
		if strings.ContainsFunc(word, unicode.IsLetter) {
			words++
		}
	}
	return words >= 4
}

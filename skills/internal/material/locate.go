package material

import (
	"strings"

	"tandem/internal/lazy"
)

var (
	fence = lazy.Regexp("(?s)```[\\w-]*\\r?\\n.*```|```.*```|\"\"\".*\"\"\"|'''.*'''|(?i:<" + textNouns + ">.*</" + textNouns + ">)")
	quote = lazy.Regexp(`"[^"]+"|“[^“”]+”|«[^«»]+»|„[^„“]+“|\B'.+'\B|‘.+’\B`)

	wrapping = lazy.Regexp("(?s)^(?:```[\\w-]*\\r?\\n(.*)```|```(.*)```|\"\"\"(.*)\"\"\"|'''(.*)'''|<\\w+>(.*)</\\w+>|" +
		`"([^"]*)"|“([^“”]*)”|«([^«»]*)»|„([^„“]*)“|'(.*)'|‘(.*)’)$`)

	// colon leaves out those of times and links.
	colon   = lazy.Regexp(`:(?:\*\*)?(?:\s+|$)|\pL:["“\pL]|：`)
	heading = lazy.Regexp(`^(?:[#*\s]*(\pL[\pL\d' -]{0,30}?)(?:\*\*)?\s*[:：](?:\*\*)?\s*|#+ +(\pL[\pL ]{0,30})\s*\n)`)
	bullet  = lazy.Regexp(`^(?:[-*•]|\d+[.)])\s`)
	defines = lazy.Regexp(`^\W*([\w /-]{1,40}?)\W*(?::|=| - | – | — |\(| means | is for | if | when )`)

	// opensList matches the words before a colon that brings in labels or fields, not the material.
	opensList = lazy.Regexp(`(?i)\b(?:one of(?: these| the following)?|as|into|between|among|either|labels?|categories|classes|options|choices|tags|fields|intents|` +
		`topics|rules|instructions?|task|definitions|guidelines|(?:choose|pick|select) (?:one|from))\W*$`)
	aboutThis = lazy.Regexp(`(?i)\bis this (?:about|from|for)\b`)
	listLike  = lazy.Regexp(`^\W*[\w /&'"-]{1,40}(?:,|\||/| or | and |\(|=| - )`)
)

// locate finds the material in an input that also holds an instruction.
func (w wanted) locate(input string, whole Span) (Span, bool) {
	text := whole.Of(input)
	if opensAsMail(text) {
		return Span{}, false
	}
	for _, find := range []func(string) Span{w.fenced, w.afterInstruction, w.quoted, w.afterSentences, w.beforeInstruction} {
		if s := find(text).trimmed(text); !s.Empty() {
			return Span{whole.Start + s.Start, whole.Start + s.End}, true
		}
	}
	return Span{}, false
}

// instructs reports whether a sentence speaks about a text, where a message would speak about the world.
func (w wanted) instructs(sentence string) bool {
	asks := isQuestion(sentence) || opensQuestion().MatchString(sentence) || opensLoosely().MatchString(sentence)
	personal := speaksOfSelf().MatchString(sentence)
	switch {
	case setsRole().MatchString(sentence):
		return true
	case hasReadVerb().MatchString(sentence):
		return !personal || pointsAtText().MatchString(sentence)
	case personal:
		return false
	case namesText().MatchString(sentence):
		return asks || opensCompose().MatchString(sentence) || hasAspect().MatchString(sentence) || strings.HasSuffix(sentence, ":")
	case mentioned(w.labels, sentence) >= 2 && strings.Contains(sentence, " or "):
		return true
	}
	about := hasAspect().MatchString(sentence) || speaksOfForm().MatchString(sentence) || mentioned(w.fields, sentence) > 0
	if strings.HasSuffix(sentence, ":") {
		return asks && (about || pointsAtText().MatchString(sentence) || strings.Contains(sentence, " or ")) || about && strings.Contains(sentence, " or ")
	}
	switch {
	case !asks:
		return false
	case pointsAtText().MatchString(sentence):
		return about || strings.Contains(sentence, " or ") || aboutThis().MatchString(sentence)
	case isQuestion(sentence):
		return mentioned(w.fields, sentence) > 0 && hasAspect().MatchString(sentence)
	}
	return hasAspect().MatchString(sentence) || hasGrouping().MatchString(sentence) || len(w.fields) > 0 && mentioned(w.fields, sentence) >= min(2, len(w.fields))
}

// opensWithInstruction looks at the first sentence, as far as its first colon.
func (w wanted) opensWithInstruction(text string) bool {
	first := firstSentence(text)
	if at := colon().FindStringIndex(first); at != nil {
		lead := first[:at[0]+colonEnd(first[at[0]:])]
		return w.instructs(strings.TrimRight(lead, ":：")+":") || opensList().MatchString(lead) && len(strings.Fields(lead)) == 1 && w.instructs(first[len(lead):])
	}
	return w.instructs(first)
}

// colonEnd returns the length of a text as far as its first colon.
func colonEnd(text string) int {
	at := strings.IndexAny(text, ":：")
	if text[at] == ':' {
		return at + 1
	}
	return at + len("：")
}

// continues reports whether a later sentence or line still belongs to the instruction.
func (w wanted) continues(sentence string) bool {
	if m := heading().FindStringSubmatch(sentence); m != nil && isTextNoun().MatchString(m[1]) && !w.isName(m[1]) {
		return false
	}
	if m := defines().FindStringSubmatch(sentence); m != nil && (mentioned(w.labels, m[1]) > 0 && w.isName(m[1]) || opensList().MatchString(m[1])) {
		return true
	}
	return !speaksOfSelf().MatchString(sentence) && (speaksOfForm().MatchString(sentence) || hasReadVerb().MatchString(sentence) || namesText().MatchString(sentence))
}

func (w wanted) fenced(text string) Span {
	if !strings.Contains(text, "```") && !strings.Contains(text, `"""`) && !strings.Contains(text, "'''") && !strings.Contains(text, "</") {
		return Span{} // much quicker than the pattern
	}
	at := fence().FindStringIndex(text)
	if at == nil {
		return Span{}
	}
	before, after := strings.TrimSpace(text[:at[0]]), strings.TrimSpace(text[at[1]:])
	if before == "" && w.instructs(firstSentence(after)) {
		return Span{at[0], at[1]}
	}
	// A fence further on is a part of the material, such as a log in a bug report.
	if s := w.afterInstruction(text); before != "" && w.opensWithInstruction(before) && (s.Empty() || s.Start >= at[0]) {
		return Span{at[0], at[1]}
	}
	return Span{}
}

// afterInstruction finds material that a colon, a heading or a new line sets off.
func (w wanted) afterInstruction(text string) Span {
	if !w.opensWithInstruction(text) {
		return Span{}
	}
	start, inList := -1, false
	parts := openingSentences(text)
	for i, s := range parts {
		sentence, rest := s.Of(text), text[s.Start:]
		newLine := i > 0 && strings.Contains(text[parts[i-1].End:s.Start], "\n")
		if i > 0 {
			if opensAsMail(rest) {
				return w.from(text, s.Start, start)
			}
			if m := heading().FindStringSubmatch(head(rest)); m != nil && isTextNoun().MatchString(m[1]+m[2]) && !w.isName(m[1]) {
				return w.from(text, s.Start+len(m[0]), -1)
			}
			if newLine && start < 0 && (inList && listLike().MatchString(sentence) || bullet().MatchString(sentence) && (inList || len(w.labels) > 0 && mentioned(w.labels, sentence) > 0)) {
				inList = bullet().MatchString(sentence)
				continue
			}
			if start >= 0 || !w.continues(sentence) {
				if start < 0 && (newLine || heading().MatchString(sentence)) {
					start = s.Start
				}
				continue // a heading further on would show that this is still the instruction
			}
			if m := defines().FindStringSubmatch(sentence); m != nil && w.isName(m[1]) {
				continue
			}
		}
		var end int
		if end, inList = w.leadIn(sentence); end > 0 {
			return w.from(text, s.Start+end, -1)
		}
	}
	if start < 0 {
		return Span{}
	}
	if m := heading().FindStringSubmatch(head(text[start:])); m != nil && mentioned(w.fields, m[1]) == 0 && !colon().MatchString(text[start+len(m[0]):]) {
		start += len(m[0]) // the only heading, so it names the material and is no part of it
	}
	return w.from(text, start, -1)
}

// leadIn returns where the material starts after a colon in the sentence, or else whether a list of labels follows.
func (w wanted) leadIn(sentence string) (end int, list bool) {
	for _, at := range colon().FindAllStringIndex(sentence, 8) {
		end = at[0] + colonEnd(sentence[at[0]:])
		lead, rest := sentence[:end], strings.TrimSpace(sentence[end:])
		inBrackets := strings.Count(lead, "(") > strings.Count(lead, ")")
		listsLabels := listLike().MatchString(rest) && (mentioned(w.labels, rest) >= 2 && !isProse(strings.Split(rest, ",")[0]) || len(w.labels) == 0 && hasGrouping().MatchString(lead) && isList(rest))
		if !inBrackets && !listsLabels && (!opensList().MatchString(lead) || rest != "" && !listLike().MatchString(rest) && !w.instructs(rest)) {
			return end, false
		}
		list = rest == ""
	}
	return 0, list
}

// isList reports whether a text is a few short items, the last after "or".
func isList(text string) bool {
	text, _, _ = strings.Cut(text, ":")
	for item := range strings.SplitSeq(strings.ReplaceAll(text, " or ", ","), ",") {
		if isProse(item) {
			return false
		}
	}
	return strings.Contains(text, " or ")
}

// from returns the text from the earlier of two starts, without a closing line that gives more instructions.
func (w wanted) from(text string, start, earlier int) Span {
	if earlier >= 0 {
		start = earlier
	}
	s := Span{start, len(text)}.trimmed(text)
	if m := heading().FindStringSubmatch(head(s.Of(text))); m != nil && isTextNoun().MatchString(m[1]+m[2]) && !w.isName(m[1]) {
		s.Start += len(m[0])
	}
	if at := strings.LastIndexByte(s.Of(text), '\n'); at > 0 {
		last := strings.TrimSpace(text[s.Start+at:])
		cue, isCue := strings.CutSuffix(last, ":")
		if len(last) < headBytes && (isCue && (w.isName(cue) || answerField().MatchString(cue) || hasGrouping().MatchString(cue)) || closingRule().MatchString(last)) {
			s.End = s.Start + at
		}
	}
	return s
}

var closingRule = lazy.Regexp(`(?i)^(?:(?:answer|reply|respond) (?:only )?(?:with|in) .*\b(?:labels?|json|word|category)\b|(?:labels|categories|options|choices):|use null\b)`)

// quoted finds material inside its instruction, as in: Is "I love it" positive or negative?
func (w wanted) quoted(text string) (longest Span) {
	for _, at := range quote().FindAllStringIndex(head(text), 64) {
		if at[1]-at[0] > longest.End-longest.Start && !w.isName(text[at[0]:at[1]]) {
			longest = Span{at[0], at[1]}
		}
	}
	around := strings.TrimSpace(text[:longest.Start] + "this" + text[longest.End:])
	if longest.Empty() || !strings.Contains(longest.Of(text), " ") || !w.instructs(firstSentence(around)) {
		return Span{}
	}
	if longest.Start > len(firstSentence(text)) && longest.End < len(text) {
		return Span{} // words that the material quotes
	}
	return longest
}

// afterSentences finds material that follows its instruction on the same line.
func (w wanted) afterSentences(text string) Span {
	if !w.opensWithInstruction(text) {
		return Span{}
	}
	for i, s := range openingSentences(text) {
		if i > 0 && !w.continues(s.Of(text)) {
			return Span{s.Start, len(text)}
		}
	}
	return Span{}
}

// beforeInstruction finds material that a last line asks about.
func (w wanted) beforeInstruction(text string) Span {
	at := strings.LastIndexByte(text, '\n')
	if at < 0 {
		return Span{}
	}
	last := firstSentence(text[at+1:])
	plain := hasReadVerb().MatchString(last) || hasAspect().MatchString(last) || hasGrouping().MatchString(last) || mentioned(w.labels, last) >= 2
	if !plain || !w.instructs(last) {
		return Span{}
	}
	return w.from(text[:at], 0, -1)
}

// unwrapped returns the span without the fence or quotes around it.
func unwrapped(input string, s Span) Span {
	m := wrapping().FindStringSubmatchIndex(s.Of(input))
	for i := 2; i < len(m); i += 2 {
		if m[i] >= 0 {
			return Span{s.Start + m[i], s.Start + m[i+1]}.trimmed(input)
		}
	}
	return s
}

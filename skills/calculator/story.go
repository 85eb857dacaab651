package calculator

import (
	"strings"

	"tandem/internal/lazy"
	"tandem/internal/numword"
)

// longestStory is in bytes. A longer task is a text to read.
const longestStory = 1500

var (
	// premise ends a sentence that has another after it, or opens a condition.
	premise = lazy.Regexp(`[.!]\s+\S|(?i)\bif\b`)

	asksForQuantity = lazy.Regexp(`(?i)\bhow (?:many|much|far|long|old|tall|high|deep|wide|heavy|fast)\b|` +
		`\bwhat (?:percent(?:age)?|fraction)\b|\b(?:what|calculate|find|work out)\b[^.?!]*\b(?:total|average|sum|difference|` +
		`number of|amount|cost|price|profit|bill|balance|salary|earnings|speed|distance|age|weight|height|length|area|score)\b`)

	// namesADay marks a task about the calendar or the clock, whose numbers are no amounts.
	namesADay = lazy.Regexp(`(?i)\b\d{4}-\d\d-\d\d\b|\b\d+[/.]\d+[/.]\d{2,4}\b|\d:\d\d|` +
		`\b` + month + ` \d|\d(?:st|nd|rd|th)? (?:of )?` + month + `\b`)
)

const month = `(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`

// isStory reports whether a task tells of several amounts and ends by asking for another.
func isStory(task string) bool {
	if len(task) > longestStory || !premise().MatchString(task) || !asksForQuantity().MatchString(lastSentence(task)) {
		return false
	}
	return !namesADay().MatchString(task) && len(numword.Find(task)) > 1
}

var sentenceEnd = lazy.Regexp(`[.!]\s+\p{Lu}`)

func lastSentence(task string) string {
	task = strings.TrimSpace(task)
	if question := strings.LastIndex(task, "?"); question >= 0 {
		task = task[:question] // what follows says how to answer
	}
	ends := sentenceEnd().FindAllStringIndex(task, -1)
	if len(ends) == 0 {
		return task
	}
	return task[ends[len(ends)-1][0]+1:]
}

package notes

import (
	"regexp"
	"strings"
	"sync"

	"tandem/internal/lazy"
)

// A longer task, in bytes, is not a look-up.
const longestRequest = 1000

// A request is what a task asks of the notes.
type request struct {
	text       string // without the words that point to the notes
	named      bool   // the task had such words
	mentioned  bool   // it has none, or asks for more, but speaks of the notes
	overlong   bool   // it speaks of the notes, and is too long for a look-up
	isQuestion bool   // it wants an answer, and not passages
}

const myNotes = `(?:my|our) (?:own )?(?:obsidian )?(?:notes|vault|notebook)`

// The first group of each frame is what is sought.
var frames = sync.OnceValue(func() (all []*regexp.Regexp) {
	for _, frame := range []string{
		`(?:according to|based on|going by|in|from|per|using) ` + myNotes + `[,:]? (.+)`,
		`(?:search|check|consult|ask|look)(?: in| through| at)? ` + myNotes + `(?: for| about| on| to see| to find(?: out)?| and tell me|[,:.]| -)? (.+)`,
		`(?:find|search|look)(?: up| for)? (.+) in ` + myNotes + `[.?]?`,
		`what (?:do|does) ` + myNotes + ` (?:say|have) (?:about|on) (.+?)[.?]?`,
		`(?:what (?:did i write|have i written|is there|is|do i have)|is there anything) in ` + myNotes + ` (?:about|on) (.+?)[.?]?`,
	} {
		all = append(all, regexp.MustCompile(`(?i)^(?:(?:please|can you|could you),? )*`+frame+`$`))
	}
	return all
})

var (
	pointer  = lazy.Regexp(`(?i),? \(?(?:according to|based on|going by|in|from|per|(?:please )?(?:check|search|see|look in)) ` + myNotes + `\b[,.)]*`)
	mention  = lazy.Regexp(`(?i)\b` + myNotes + `\b`)
	question = lazy.Regexp(`(?i)[?？؟]$|^(?:(?:tell|remind) me )?(?:who|whose|whom|what|when|where|which|why|how)\b`)
	// An order is for the agent loop, or for a model to write, whatever it says about the notes.
	order = lazy.Regexp(`(?i)(?:^|(?:\band|\bthen|[.;?]) )(?:(?:please|can you|could you),? )*` +
		`(?:add|append|save|put|write|draft|make|create|delete|remove|rename|move|copy|send|e?mail|book|schedule|summari[sz]e|translate) `)
)

func requestIn(task string) request {
	if len(task) > longestRequest {
		return request{text: task, overlong: mention().MatchString(task)}
	}
	r := request{text: strings.Join(strings.Fields(task), " ")}
	whole := r.text
	for _, frame := range frames() {
		if found := frame.FindStringSubmatch(whole); found != nil && !r.named {
			r.text, r.named = found[1], true
		}
	}
	if rest := pointer().ReplaceAllString(whole, ""); !r.named && rest != whole && question().MatchString(rest) {
		r.text, r.named = rest, true
	}
	if order().MatchString(r.text) {
		return request{text: whole, mentioned: mention().MatchString(whole)}
	}
	r.isQuestion = question().MatchString(r.text)
	r.mentioned = !r.named && !r.isQuestion && mention().MatchString(whole)
	return r
}

package web

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"tandem/internal/lazy"
	"tandem/internal/numword"
)

const (
	// A longer task than this, in bytes, brings material of its own. Only the caller can send it to a search engine.
	longestQuestion = 400

	// Likewise for one that names a page or asks for a search.
	longestRequest = 1000
)

// anyOf matches whole words in any alphabet, which \b does not.
func anyOf(words string) func() *regexp.Regexp {
	return lazy.Regexp(`(?i)(?:^|[^\pL\pN])(?:` + words + `)(?:$|[^\pL\pN])`)
}

const (
	opening = `(?i)(^|[.?!;,]\s+)(?:(?:please|then|and|now|(?:can|could|would) you)\s+)*`
	theWeb  = `(?:the\s+)?(?:web|internet)`
	onWeb   = `(?:online|(?:on|against|with|using)\s+` + theWeb + `|with a (?:web )?search)`
)

var (
	// "Search the web for X", "X? Look it up online."
	searchOrder = lazy.Regexp(opening + `(?:(?:search|check|ask)\s+(?:` + theWeb + `|online)|(?:do|run) a web search|web search\s*(?:for|:)|google\s*(?:for|:)|` +
		`(?:look|check|cross-check|verify|confirm|search|find)\s+(?:(?:it|this|that|the (?:answer|result))\s+)?(?:(?:up|out)\s+)?` + onWeb + `)` +
		`(?:\s+(?:for|about|to find(?: out)?|and tell me)\b)?\s*[:,.]?\s*`)

	// "Look up X online."
	searchAround = lazy.Regexp(opening + `(?:look up|search for|find out|research)\s+([^.?!]+?)\s+` + onWeb + `\b`)

	forbidden = lazy.Regexp(`(?i)\b(?:don['’]?t|do not|never|without|no)\s+(?:\w+\s+){0,3}?(?:search\w*|googl\w+|look\w*|web|internet|online|open\w*|visit\w*|fetch\w*|click\w*)\b|\boffline\b`)
	courtesy  = lazy.Regexp(`(?i)^(?:(?:hi|hello|hey)[,!]?\s+)?(?:please\s+)?(?:(?:(?:can|could) you\s+)?(?:please\s+)?tell me|do you know|i(?: want|['’]d like| need) to know)[,:]?\s+`)

	questionWord = lazy.Regexp(`(?i)^[¿"“]?(?:(?:in|on|at|for|from|to|by|since|during|until|en|de|à|em)\s+)?(?:who|whom|whose|what|when|where|which|why|how|name the|` +
		`wer|was|wann|wo|welche[mnrs]?|wie|warum|qui|quand|où|quel(?:le)?s?|combien|quién|qué|cuándo|dónde|cuál|cuánt[oa]s?|` +
		`quem|qual|quale|quando|onde|quant[oaie]s?|chi|dove|wat|wanneer|waar|welke?|hoeveel|kto|kiedy|gdzie|ile|` +
		`siapa(?:kah)?|apa(?:kah)?|kapan|berapa(?:kah)?|di ?mana|кто|что|когда|где|как(?:ой|ая|ое|ие)|сколько)(?:$|[^\pL])|` +
		`谁|誰|什么|什麼|哪|多少|いつ|どこ|누구|언제|어디`)
	taskVerb = lazy.Regexp(`(?i)(?:^|[.?!:]\s+)(?:please\s+)?(?:write|compose|draft|rewrite|rephrase|translate|summari[sz]e|proofread|fix|correct|imagine|pretend|suppose|invent|brainstorm|suggest|make|create|generate)\b`)

	// Who speaks of themselves or to the listener is chatting, or asking what no page knows.
	personal = anyOf(`me|my|mine|myself|we|our|ours|you|your|yours|u|(?-i:us|i)|the (?:notes?|vault|file|document|attachment|text|above|following)|` +
		`ich|mein\w*|unser\w*|wir|du|dir|dich|dein\w*|ihnen|je|mon|ma|mes|notre|nous|tu|vous|ça va|yo|mis?|nuestr\w+|tú|usted|estás|` +
		`eu|meus?|minhas?|você|mi[oa]|stai|ik|mijn|jij|saya|aku|kami|kamu|anda|kabar\w*|я|мо[йяеёи]|меня|ты|вы|дела`)
	personalUnspaced = lazy.Regexp(`我|你|您|私の|私は|僕|あなた|元気|내 |나의|당신`)
	firstPerson      = lazy.Regexp(`(?:^|[.?!,]\s+|(?:^|\s)\p{Ll}+\s+|^\pL+\s+)I(?:$|[^\pL])`) // unlike the I of "Charles I"
	leaning          = anyOf(`he|she|it|they|him|her|his|its|them|their|that|this|those|these|there|what about|how about|^and`)
	secretLike       = lazy.Regexp(`\S@\S|\d{7}|\d{3}[- ]\d{3,4}[- ]\d{3}|[A-Za-z0-9_+=-]{28}|(?:^|\s)[~.]?/\w|[A-Za-z]:\\|[{}\x60]|(?i:password|passcode|api key)`)
	quotation        = lazy.Regexp(`["“„«][^"”“»]+["”“»]|(?:^|\s)['‘][^'’]+['’]`)

	counting  = anyOf(`how (?:many|much|long|far|old|fast)|what is the (?:total|average|probability)`)
	computing = anyOf(`how (?:much|many \pL+) (?:\pL+er|more|less)|how many (?:times|\pL+ (?:\pL+ ){0,2}(?:between|apart|after|before))|difference|sum|combined|altogether|` +
		`together|ratio|average of|divided|multiplied|plus|minus|squared|square root|what percent\w*|digits`)
	properName = lazy.Regexp(`[\p{Ll},] \p{Lu}\pL`)
	passing    = anyOf(`current(?:ly)?|latest|newest|now|today|tonight|tomorrow|yesterday|recent(?:ly)?|still|so far|(?:this|next|last) (?:week|month|year|season)`)

	// These words do not give a question a subject.
	filler = sync.OnceValue(func() map[string]bool {
		return setOf(strings.Fields(`a an the is are was were be been do does did has have s t it this that there of to in on at for and or
			who what when where which why how up so ok okay really right sure any anyone anything everything something else again
			going doing new next now today day time date life things good well wrong matter happening happened think ideas help mean hi hello hey thanks`))
	})
)

// askedToSearch returns the task without its order to search, if it has one.
func askedToSearch(task string) (question string, asked bool) {
	if len(task) > longestRequest || forbidden().MatchString(task) {
		return task, false
	}
	// An order inside a quotation or below the first paragraph is part of some material.
	own, _, _ := strings.Cut(quotation().ReplaceAllString(task, " … "), "\n\n")
	switch {
	case searchOrder().MatchString(own):
		return tidy(searchOrder().ReplaceAllString(task, "$1")), true
	case searchAround().MatchString(own):
		return tidy(searchAround().ReplaceAllString(task, "$1$2")), true
	}
	return task, false
}

// askedAtLength reports whether a task that is too long to be sent begins or ends with an order to search.
func askedAtLength(task string) bool {
	if len(task) <= longestRequest {
		return false
	}
	_, asked := askedToSearch(task[:longestQuestion] + " " + task[len(task)-longestQuestion:])
	return asked
}

func tidy(text string) string { return strings.Trim(strings.Join(strings.Fields(text), " "), " ,;:") }

// withoutCourtesy drops an opening such as "can you tell me".
func withoutCourtesy(task string) string { return tidy(courtesy().ReplaceAllString(tidy(task), "")) }

// isPublicQuestion reports whether a task that did not ask for a search may go to a search engine:
// it asks for a fact about the world, and shows no sign of being private. In doubt it stays here.
func isPublicQuestion(task string, followUp bool) bool {
	if !mayLeave(task) {
		return false
	}
	q := withoutCourtesy(task)
	premise, asked := lastSentence(q)
	wordProblem := counting().MatchString(asked) && len(numword.Find(premise)) > 1
	return isQuestion(q) && hasSubject(q) && !wordProblem && !taskVerb().MatchString(q) && (!followUp || !leaning().MatchString(q))
}

// mayLeave is false for a task that holds material, a secret or anything about the user.
func mayLeave(task string) bool {
	if len(task) > longestQuestion || strings.Contains(strings.TrimSpace(task), "\n") {
		return false
	}
	const longestTitle = 6 // words; a longer quotation is the user's material
	for _, quoted := range quotation().FindAllString(task, -1) {
		if len(words(quoted)) > longestTitle {
			return false
		}
	}
	q := withoutCourtesy(task)
	for _, sign := range []func() *regexp.Regexp{personal, personalUnspaced, firstPerson, secretLike, address, forbidden} {
		if sign().MatchString(q) {
			return false
		}
	}
	return true
}

func isQuestion(text string) bool {
	_, last := lastSentence(text)
	return strings.ContainsAny(last, "?？؟") || questionWord().MatchString(last)
}

var sentenceEnd = lazy.Regexp(`(?:\p{Ll}{2}|\pN)[.!?]\s+|[。！？]`)

func lastSentence(text string) (before, last string) {
	at := 0
	for _, end := range sentenceEnd().FindAllStringIndex(text, -1) {
		if end[1] < len(text) {
			at = end[1]
		}
	}
	return text[:at], text[at:]
}

func hasSubject(question string) bool {
	subjects := 0
	for _, word := range words(question) {
		if !filler()[word] && strings.ContainsFunc(word, unicode.IsLetter) {
			subjects++
		}
	}
	return subjects > 1 || subjects == 1 && questionWord().MatchString(question)
}

// needsComputing reports whether the answer may have to be worked out from facts.
func needsComputing(question string) bool { return computing().MatchString(question) }

// words returns a text's words in lower case. Scripts that do not set words apart give single characters.
func words(text string) []string { return word().FindAllString(strings.ToLower(text), -1) }

const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}`

var word = lazy.Regexp(`[` + unspaced + `]|[^\P{L}` + unspaced + `](?:[^\P{L}` + unspaced + `]|[\pM\pN])*|\pN+`)

func setOf(all []string) map[string]bool {
	set := make(map[string]bool, len(all))
	for _, one := range all {
		set[one] = true
	}
	return set
}

// ownWords returns those of the task's words that a query has, in the task's order, so that not
// even their order can carry anything else.
func ownWords(query, task string) string {
	wanted, lower := setOf(words(query)), strings.ToLower(task)
	var kept strings.Builder
	end := 0
	for _, at := range word().FindAllStringIndex(lower, -1) {
		if w := lower[at[0]:at[1]]; wanted[w] {
			if at[0] > end {
				kept.WriteByte(' ')
			}
			kept.WriteString(w)
			end = at[1]
			delete(wanted, w)
		}
	}
	return strings.TrimSpace(kept.String())
}

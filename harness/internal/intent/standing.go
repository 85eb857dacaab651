package intent

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/lazy"
)

// What is said around an order can keep it from standing: it is taken back, is someone else's,
// or waits for something. These patterns see the task with its quotations and names blanked.
var (
	takesBack = lazy.Regexp(`(?i)(?:[,;.!?(–—\n]|\s-|\b(?:but|or|no)\s)\s*(?:(?:oh|no|ok|okay|please|just|only),?\s+)*(` +
		`never ?mind|kidding|joking|oops|whoops|actually|correction|wait[\s,.!]|hold on|hang on|on second thoughts?|` +
		`(?:scratch|strike|scrap|undo|ignore|disregard|forget(?: about)?|belay) (?:all )?(?:that|this|it|the above)\b|cancel that\W*$|` +
		`(?:keep|leave) (?:it|that|them)(?: alone| after all)?\W*$|I(?:'ve| have)? changed my mind|I take (?:that|it) back|I meant?\b|rather\b|` +
		`(?:ask|check with|confirm with) me (?:first|before)|only (?:on|after|when|once|with)\b|that(?: was| is|['’]s) (?:a mistake|wrong)|wrong \w+|` +
		`(?:change|do|touch) nothing\W*$|(?:this|it|that) is (?:only|just) an? (?:test|example|drill)|` +
		`make (?:it|that) (?:at |on )?(?:\d{1,2}(?::\d\d|\s*[ap]m|\W*$)|\w+day|tomorrow|noon))`)

	waits = lazy.Regexp(`(?i)(?:^|[,;:]|\b(?:and|but|only|then)\s)\s*(when(?:ever)?|once|after|until|should|suppose|supposing|imagine|pretend|` +
		`hypothetically|in theory|for (?:example|instance)|without (?:changing|touching) anything|in case|in the event|(?:as|so) (?:long|soon) as|(?:were|had) (?:it|I|we|he|she|they)|depending|maybe|perhaps|someday|eventually)\b([^,;]*)`)
	waitsAfter = lazy.Regexp(`(?i)\b(when(?:ever)?|once|in case|in the event|(?:as|so) (?:long|soon) as|depending|subject to|pending|on condition)\s+([^,;.]+)`)
	// noWait follows such a word where it asks a question, is polite, or only puts the orders in turn.
	noWait = lazy.Regexp(`(?i)^\s*(?:(?:is|are|was|were|am|do|does|did|will|can|that|this|which|done|finished|found|booked|possible|convenient|ready|more|again|` +
		`I(?: am|['’]m) free|it(?: is|['’]s) (?:done|booked|found)|` +
		`you(?: can| get a| have a| have time| find| book|(?: are|['’]re| have|['’]ve) (?:done|finished|found|booked)))\b|$)`)

	// forbidsAhead is a negation with no verb of its own, which so reaches the orders that follow.
	forbidsAhead = lazy.Regexp(`(?i)(?:\b(?:do|must|should|shall|to)(?: not|n['’]t)|\bnever|\bnot to|\bno (?:circumstances?|account|case|means))(?:\s*[,:–—]|\s+do\s*:|\s+do (?:any of )?(?:the following|these|what follows))`)
	// leadsUpTo is the end of something that is to happen first.
	leadsUpTo = lazy.Regexp(`(?i)\b(and|then|after that|afterwards)[\s,]*(?:(?:please|just)\s+)*$`)

	reportsAfter = lazy.Regexp(`(?i)[,.]\s*(?:(?:so |or so )?(?:said|says|wrote|writes)\b|\w+ (?:said|says|wrote|writes)\W*$|(?:that|this)(?: is| was|['’]s) what \w+ (?:said|says|wrote))`)
	// presents leads in to material: a mail's header, or a sentence such as "Proofread this."
	presents = lazy.Regexp(`(?im)^(?:from|subject):\s|(?:^|[.!?]\s+)(?:please )?(?:proofread|translate|rewrite|rephrase|reword|correct|fix|edit|check|explain|summari[sz]e|read) (?:this|the following)(?: \w+)?[.:]\s`)

	reports = lazy.Regexp(`(?i)\b(?:said|says|wrote|writes|reads|asked|asks|suggest(?:s|ed)|(?:told|tells) (?:me|us))\s*(?:[,:]|$)`)
	pastes  = lazy.Regexp(`(?i)\b(?:said|says|wrote|writes|reads)\s*:|\b(?:here(?: is|['’]s)|below is|the following|(?:got|received) this)\b[^.\n]{0,30}\b(?:e?mail|message|spam|note|text|letter)\b`)
	// ownReport is how the user speaks of what was said without passing it on: "as Ann asked, ...".
	ownReport = lazy.Regexp(`(?i)\b(?:as|like|what|whatever|which|that)\s+(?:\S+\s+){0,3}(?:said|says|wrote|writes|reads|asked|asks|suggest\w+|told|tells)\b`)

	sentenceBreak = lazy.Regexp(`[.!?]\s|\n`)
)

// blanked returns the text with all that it quotes, its addresses and its files' names struck out.
func blanked(text string, marks []mark) string {
	bare := []byte(text)
	for _, m := range marks {
		if m.kind == quoteMark || m.kind == addressMark || m.kind == fileMark {
			copy(bare[m.start:m.end], strings.Repeat("_", m.end-m.start))
		}
	}
	return string(bare)
}

// verbAt is where the clause's order begins, as far as code can tell.
func (c *Clause) verbAt() int { return max(c.start, c.verb.start) }

// preamble returns the task up to the clause's verb: the sentences before, and the start of its own.
func (c *Clause) preamble() (before, sentence string) {
	text, cut := c.task.bare[:c.verbAt()], 0
	for _, at := range sentenceBreak().FindAllStringIndex(text, -1) {
		cut = at[1]
	}
	return text[:cut], text[cut:]
}

// withdrawn objects to every write of a task that corrects itself, since code cannot tell how far
// the correction reaches.
func (t *Task) withdrawn() string {
	first := slices.IndexFunc(t.Clauses, (*Clause).Commands)
	if first < 0 {
		return ""
	}
	from := t.Clauses[first].verbAt()
	for _, at := range takesBack().FindAllStringSubmatchIndex(t.bare[from:], -1) {
		words := span{from + at[2], from + at[2] + 1}
		if !slices.ContainsFunc(t.Clauses, func(c *Clause) bool { return c.said.holds(words) && (c.saidBy == ":" || c.said.start == words.start) }) {
			return fmt.Sprintf("%q may take back or correct an order; say again just what is to be done", strings.Trim(t.Text[words.start:from+at[3]], " ,.!\n"))
		}
	}
	return ""
}

// awaited returns the words by which the order waits for something, such as "once Ann replies", or "".
func (c *Clause) awaited(t *Tool) string {
	_, sentence := c.preamble()
	found := waits().FindAllStringSubmatch(sentence, -1)
	if len(c.find(quoteMark)) > 0 && c.saidBy == "" || c.saidBy == `"` || !t.takes(Text, Rows) { // "tell Ann when it starts" waits for nothing
		found = append(found, waitsAfter().FindAllStringSubmatch(c.task.bare[c.verbAt():c.end], -1)...)
	}
	for _, f := range found {
		timely := lexicon("when whenever once after").has(strings.ToLower(f[1])) || strings.Contains(strings.ToLower(f[1]), "soon")
		if !timely || !noWait().MatchString(f[2]) {
			return f[1]
		}
	}
	return ""
}

// secondHand objects to an order that someone else gave. After a text that was pasted in, the user
// may still have it booked, noted or answered.
func (c *Clause) secondHand(t *Tool) string {
	before, sentence := c.preamble()
	before, sentence = ownReport().ReplaceAllString(before, ""), ownReport().ReplaceAllString(sentence, "")
	harmless := t.act == Create || t.act == Remind || t.act == Keep || c.has(replies)
	pasted := pastes().MatchString(before+sentence) || presents().MatchString(before+sentence)
	if reports().MatchString(strings.TrimSpace(sentence)) || c.saidBy == "" && reportsAfter().MatchString(c.task.bare[c.verbAt():c.end]) || pasted && !harmless {
		return "it may be part of what someone else said; put their words in quotation marks, or give the order by itself"
	}
	return ""
}

// underNegation is for "don't move it and tell Ann", which can forbid both.
func (c *Clause) underNegation() string {
	if found := forbidsAhead().FindString(c.task.bare[:c.verbAt()]); found != "" {
		return fmt.Sprintf("%q may forbid it; give the order by itself", strings.TrimRight(found, " ,:–—"))
	}
	if e := c.earlier; e != nil && e.Forbids && c.words[0].lower == "and" && !strings.ContainsAny(c.of(span{e.words[len(e.words)-1].end, c.start}), ",;.") {
		return fmt.Sprintf("the negation in %q may cover it too; give it in a sentence of its own", e.Text)
	}
	return ""
}

// narrated is for "Ann will call and cancel it" and "did you move it and tell Ann?", where the
// second verb only looks like an order.
func (c *Clause) narrated() string {
	_, sentence := c.preamble()
	words := wordsOf(sentence[strings.LastIndexAny(sentence, ",;:")+1:])
	if n := len(words); n < 3 || words[n-1].lower != "and" && (words[n-1].lower != "then" || words[n-2].lower != "and") {
		return ""
	}
	for i, w := range words[:len(words)-1] {
		switch {
		case words[i+1].lower == "you" && lexicon("will would can could").has(w.lower):
		case i == 0 && lexicon("did does why how who has explain describe").has(w.lower),
			lexicon("will might may should wants plans intends going used tried had").has(w.lower), strings.HasSuffix(w.lower, "'ll") && w.lower != "you'll":
			return "it may go on from a statement or a question; give the order in a sentence of its own"
		case verbs()[w.lower] != nil || looseVerbs.has(w.lower):
			return ""
		}
	}
	return ""
}

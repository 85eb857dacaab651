package material

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/internal/lazy"
)

// A Part is a kind of text in a mail.
type Part int

// The parts of a mail.
const (
	Own       Part = iota // what the sender wrote this time
	Subject               // the subject line, without its name
	Header                // the other header lines
	Greeting              // such as "Dear Ana,"
	Signature             // from the closing words on
	Footer                // legal notices and the like
	Quoted                // earlier mails, quoted or forwarded, and the lines that bring them in
)

// A Section is a run of one part.
type Section struct {
	Span
	Part Part
}

// mostSignatureLines bounds a signature, so that a "Thanks" in the middle does not hide what follows.
const mostSignatureLines = 10

var (
	headerLine  = lazy.Regexp(`(?i)^\*?(from|to|cc|bcc|date|sent|subject|reply-to|message-id|in-reply-to|references|importance|mime-version|content-[\w-]+|x-[\w-]+|von|an|gesendet|betreff|de|objet|para|asunto):\*?\s*`)
	subjectName = lazy.Regexp(`(?i)^(?:subject|betreff|objet|asunto)$`)
	greeting    = lazy.Regexp(`(?i)^(?:(?:hi|hello|hey|hiya|dear|greetings|good (?:morning|afternoon|evening|day)|hallo|guten tag|sehr geehrte[r]?|bonjour|hola|estimad[oa]s?)(?: +[\pL.'/-]+){0,4}|to whom it may concern|morning|team|all)\s*[,!:.]?$`)
	closing     = lazy.Regexp(`(?i)^(?:(?:(?:with )?(?:best|kind|kindest|warm|warmest|many) )?(?:regards|wishes|thanks)|thank you|thanks (?:again|a lot|so much|in advance|(?:and|&) regards)|thx|best|cheers|br|rgds|warmly|all the best|take care|respectfully|` +
		`(?:yours )?(?:sincerely|faithfully|truly)|yours|(?:mit freundlichen|viele|beste) grü(?:ß|ss)en?|cordialement|saludos|atentamente)\s*(?:[,.!]*|, *(?-i:\p{Lu}[\pL.'-]*(?: \p{Lu}[\pL.'-]*)?))$`)
	signatureMark = lazy.Regexp(`(?i)^(?:--|sent from my .{1,40}|sent from (?:outlook|mail|yahoo).{0,30}|get outlook for .{1,20})$`)
	footerStart   = lazy.Regexp(`(?i)^\W*(?:confidentiality|disclaimer|legal notice|privileged (?:and|&)|(?:notice: )?(?:this|the information (?:contained )?in this|the contents? of this) (?:e-?mail|message|communication|transmission)\b.{0,120}\b(?:confidential|privileged|intended (?:solely|only|for)|scanned)|` +
		`if you (?:are not the intended|(?:have )?received this .{0,20}in error)|please consider the environment|to unsubscribe|you (?:are receiving|received) this .{0,20}because|.{0,60}\bregistered (?:in england|office)\b)`)
	attribution = lazy.Regexp(`(?i)^(?:(?:on|am|le|el|op) .{0,200}\b(?:wrote|schrieb|a écrit|escribió|schreef)(?: .{0,80})?|.{1,80}@.{1,60} wrote) ?:$`)
	earlierMail = lazy.Regexp(`(?i)^(?:[-_= ]*(?:original message|forwarded message|ursprüngliche nachricht|message d'origine|mensaje original)[-_= ]*|begin forwarded message:)$`)
	postscript  = lazy.Regexp(`(?i)^p\.? ?(?:p\.? ?)?s\b`)
)

// opensAsMail reports whether a text begins with headers or a greeting on a line of its own.
func opensAsMail(text string) bool {
	first, rest, more := strings.Cut(head(text), "\n")
	return more && (greeting().MatchString(strings.TrimSpace(first)) || opensHeaders(first, rest))
}

// opensHeaders tells a mail's headers from a form that has a line such as "From: Oslo".
func opensHeaders(first, rest string) bool {
	for range 8 {
		m := headerLine().FindStringSubmatch(first)
		if m == nil {
			return false
		}
		if subjectName().MatchString(m[1]) || strings.Contains(first, "@") {
			return true
		}
		first, rest, _ = strings.Cut(rest, "\n")
	}
	return false
}

type line struct {
	Section
	text string // trimmed, and cut to what the patterns need
}

// Sections divides all of a text, in order. One that is no mail is a single Own section.
func Sections(text string) (sections []Section) {
	var lines []line
	at := 0
	for l := range strings.Lines(text) {
		trimmed := Span{0, len(l)}.trimmed(l).Of(l)
		lines = append(lines, line{Section{Span{at, at + len(l)}, Own}, trimmed[:min(len(trimmed), 400)]})
		at += len(l)
	}
	body := lines[markHeaders(text, lines):]
	markQuotes(text, body)
	markEnding(body, markGreeting(body) || len(body) < len(lines))
	add := func(s Section) {
		if last := len(sections) - 1; last >= 0 && sections[last].Part == s.Part {
			sections[last].End = s.End
		} else if !s.Empty() {
			sections = append(sections, s)
		}
	}
	for _, l := range lines {
		if l.Part == Subject {
			name := strings.IndexByte(l.Of(text), ':') + 1
			add(Section{Span{l.Start, l.Start + name}, Header})
			l.Start += name
		}
		add(l.Section)
	}
	return sections
}

// OwnText returns a mail's subject and what its sender wrote this time.
func OwnText(text string) string {
	var parts []string
	for _, s := range Sections(text) {
		if part := s.trimmed(text).Of(text); part != "" && (s.Part == Own || s.Part == Subject) {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "\n")
}

func headersAt(text string, l line) bool {
	return l.text != "" && opensHeaders(l.text, head(text[l.End:]))
}

// markHeaders returns the number of lines that the headers take.
func markHeaders(text string, lines []line) (n int) {
	for n < len(lines) && lines[n].text == "" {
		n++
	}
	if n == len(lines) || !headersAt(text, lines[n]) {
		return 0
	}
	for ; n < len(lines); n++ {
		m := headerLine().FindStringSubmatch(lines[n].text)
		switch {
		case m == nil:
			return n
		case subjectName().MatchString(m[1]):
			lines[n].Part = Subject
		default:
			lines[n].Part = Header
		}
	}
	return n
}

func markQuotes(text string, lines []line) {
	for i := 0; i < len(lines); i++ {
		l := lines[i]
		intro := 0 // lines that say who wrote what follows
		switch {
		case strings.HasPrefix(l.text, ">"):
			lines[i].Part = Quoted
			continue
		case strings.HasSuffix(l.text, ":") && attribution().MatchString(l.text):
			intro = 1
		case i+1 < len(lines) && l.text != "" && strings.HasSuffix(lines[i+1].text, ":") && attribution().MatchString(l.text+" "+lines[i+1].text) && !attribution().MatchString(lines[i+1].text):
			intro = 2
		case !earlierMail().MatchString(l.text) && (i+1 == len(lines) || !headerLine().MatchString(lines[i+1].text) || !headersAt(text, l)):
			continue
		}
		next := i + intro
		for next < len(lines) && lines[next].text == "" {
			next++
		}
		// With no marks on the earlier mail, nothing shows where it ends.
		if intro == 0 || next == len(lines) || !strings.HasPrefix(lines[next].text, ">") {
			next = len(lines)
		}
		for ; i < next; i++ {
			lines[i].Part = Quoted
		}
		i--
	}
}

func markGreeting(lines []line) bool {
	for i, l := range lines {
		if l.Part == Own && l.text != "" {
			if i+1 < len(lines) && greeting().MatchString(l.text) && !speaksOfSelf().MatchString(l.text) && (strings.HasSuffix(l.text, ",") || !isProse(l.text)) {
				lines[i].Part = Greeting
			}
			return lines[i].Part == Greeting
		}
	}
	return false
}

// markEnding marks signatures and footers. What might be the sender's own words stays Own.
func markEnding(lines []line, isMail bool) {
	part, begun, length := Own, false, 0
	for i, l := range lines {
		switch {
		case l.Part != Own:
			continue
		case l.text == "":
			if part == Footer {
				part, length = Signature, 0
			}
		case !begun:
			begun = true
		case footerStart().MatchString(l.text):
			part = Footer
		case part == Footer:
		case closing().MatchString(l.text), signatureMark().MatchString(l.text):
			part, length = Signature, 0
		case part == Signature:
			if length++; length > mostSignatureLines && !isMail || postscript().MatchString(l.text) || isSentence(l.text) {
				part = Own
			}
		}
		lines[i].Part = part
	}
}

// isSentence tells a remark from the names, titles and addresses of a signature.
func isSentence(text string) bool {
	lower := 0
	for word := range strings.FieldsSeq(text) {
		if r, _ := utf8.DecodeRuneInString(word); unicode.IsLower(r) && !strings.ContainsAny(word, "@/") {
			lower++
		}
	}
	return lower >= 4 || lower >= 2 && (speaksOfSelf().MatchString(text) || strings.ContainsAny(text[len(text)-1:], ".?!"))
}

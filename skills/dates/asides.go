package dates

import (
	"strings"

	"tandem/internal/when"
)

// Asides are remarks that may stand anywhere in a task. Each sets a field of the form.

const formatPattern = `(?:y{2,4}|m{1,4}|d{1,4})(?:[-/., ]{1,2}(?:y{2,4}|m{1,4}|d{1,4})){2}|yyyymmdd|ddmmyyyy|mmddyyyy|iso(?:[- ]?8601)?`

var (
	formatAside = caseBlind(`(?:,? ?\b(?:and )?(?:please )?(?:answer|reply|respond|(?:give|write|format|express|return|show|put) (?:me )?(?:it|(?:the|your) (?:answer|result))|(?:write|format) the date) )?` +
		`(?:\b(?:in|as|using|use|with|to|into|format:?|formatted as) (?:the |an? )?(?:(?:date )?(?:format|form) (?:of )?)?"?(` + formatPattern + `)\b"?(?: format| form| date| notation)?(?: only)?` +
		`|[?.] \(?(` + formatPattern + `)\)?(?: format)?\.?$)`)
	inclusiveAside = caseBlind(`,? ?\(?\b(?:inclusive(?:ly)?(?: of both(?: dates| days| ends)?)?|(?:including|counting|include|count) both(?: the)?(?: (?:start|first) and (?:the )?(?:end|last))?(?: dates| days| ends| endpoints)?|both (?:dates |days |ends )?included)\b\)?`)
	holidaysAside  = caseBlind(`,? ?\(?\b(?:(?:ignoring|ignore|disregarding|disregard|assuming no|assume no|with no|there are no) (?:any )?(?:public |bank )?holidays)\b\)?`)
	orderAside     = caseBlind(`,? ?\(?\b(?:(?:the )?dates? (?:is|are) (?:written )?(day|month)[- ]first)\b\)?`)
	courtesy       = caseBlind(`^(?:(?:hi|hey|hello|ok|okay|so|quick question)\b[ ,:!.]*)+|,? ?\b(?:please|pls|thanks|thank you)\b,?`)
	emptySentence  = caseBlind(`([.?!])(?: ?(?:[.?!,]|\(\)))+`)
)

// takeAsides moves the asides of text into the form, and returns the rest.
func takeAsides(text string, f *form) string {
	if all := formatAside().FindAllStringSubmatchIndex(text, -1); len(all) == 1 {
		m := all[0]
		// In "03/04/2025 in DD/MM/YYYY is which day", the pattern explains the input.
		if rest := text[m[1]:]; m[2] < 0 || trimMarks(rest) == "" || strings.ContainsAny(rest[:1], ".?!,:)") || strings.HasPrefix(strings.ToLower(rest), " please") {
			at := max(m[2], m[4])
			if f.Format = strings.ToUpper(text[at:max(m[3], m[5])]); strings.HasPrefix(f.Format, "ISO") {
				f.Format = "YYYY-MM-DD"
			}
			text = strings.TrimRight(text[:m[0]], " ") + rest
		}
	}
	if m := orderAside().FindStringSubmatch(text); m != nil {
		f.Order = map[string]when.Order{"day": when.DayFirst, "month": when.MonthFirst}[strings.ToLower(m[1])]
	}
	f.Inclusive, f.NoHolidays = inclusiveAside().MatchString(text), holidaysAside().MatchString(text)
	text = orderAside().ReplaceAllString(text, "")
	text = inclusiveAside().ReplaceAllString(text, "")
	text = holidaysAside().ReplaceAllString(text, "")
	text = courtesy().ReplaceAllString(text, " ")
	return strings.TrimLeft(emptySentence().ReplaceAllString(tidy(text), "$1"), " ,.")
}

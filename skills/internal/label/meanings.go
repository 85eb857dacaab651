package label

import (
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/skills/internal/material"
)

// mostProse bounds the description or instruction that is searched for meanings.
const mostProse = 32 << 10

var (
	catchAllName = lazy.Regexp(`^(?:others?|none|none of (?:these|them|the above)|neither|no (?:match|intent|category|label)|unknown|unclear|unclassified|uncategori[sz]ed|` +
		`misc|miscellaneous|n a|not applicable|out of (?:scope|domain)|oos|off topic|irrelevant|unrelated|fallback|(?:something|anything|everything) else|` +
		`sonstiges|andere|autres?|otros?|outros?|altro)$`)
	catchAllMeaning = lazy.Regexp(`(?i)^\W*(?:(?:use )?(?:for|if|when) )?(?:(?:anything|everything|all) else|none of the|no other|nothing (?:else )?(?:fits|applies|matches))`)
	catchAllRule    = lazy.Regexp(`(?i)([\w-]+)["'\x60]? (?:if|when) (?:none|nothing|no (?:other )?(?:label|category|option|class)|it fits none)\b|\botherwise,? (?:use|say|answer|choose|pick) ["'\x60]?([\w-]+)`)

	// definer follows a label whose meaning comes next.
	definer = lazy.Regexp(`^["'\x60*]*(?:\s*[:=(]\s*|\s+(?:[-–—]|->|means|is for|covers|for|if|when)\s+)`)
	ending  = lazy.Regexp(`\n|[.;](?:\s|$)`)
	joiner  = lazy.Regexp(`(?i)(?:[\s,;.*"'\x60-]|\b(?:and|or|use)\b)+$`)
)

// markCatchAlls finds the labels for "none of these". On a scale, such as none, low and high, none is a grade.
func (s *Set) markCatchAlls() {
	var ruled []string
	for _, m := range catchAllRule().FindAllStringSubmatch(s.Description+"\n"+s.Instruction, 8) {
		ruled = append(ruled, m[1]+m[2])
	}
	graded := s.graded()
	for i, l := range s.Labels {
		name := material.Words(l.Name)
		byName := catchAllName().MatchString(name) && (name != "none" || !graded)
		s.Labels[i].CatchAll = isNull(l) || byName || slices.Contains(ruled, l.Name) || catchAllMeaning().MatchString(l.Meaning)
	}
}

// A definition is where a text explains a label.
type definition struct {
	label            int
	start, meaningAt int
	bracketed        bool
}

// takeMeanings gives labels the meanings that a text states, as in "low: it can wait; high: today",
// and returns the rest of the text.
func (s *Set) takeMeanings(prose string) string {
	if len(prose) > mostProse {
		return prose
	}
	found := s.definitions(prose)
	var rest strings.Builder
	at := 0
	for n, d := range found {
		if d.start < at {
			continue
		}
		end := len(prose)
		if n+1 < len(found) {
			end = max(found[n+1].start, d.meaningAt)
		}
		meaning := prose[d.meaningAt:end]
		if closed := strings.IndexByte(prose[d.meaningAt:], ')'); d.bracketed && closed >= 0 {
			meaning, end = prose[d.meaningAt:d.meaningAt+closed], d.meaningAt+closed+1
		} else if stop := stopOf(meaning, n+1 == len(found)); stop >= 0 {
			meaning, end = meaning[:stop], d.meaningAt+stop+1
		}
		if meaning = joiner().ReplaceAllString(meaning, ""); meaning == "" {
			continue
		}
		l := &s.Labels[d.label]
		l.Meaning = strings.TrimPrefix(l.Meaning+"; "+meaning, "; ")
		l.CatchAll = l.CatchAll || catchAllMeaning().MatchString(meaning)
		rest.WriteString(joiner().ReplaceAllString(prose[at:d.start], "") + " ")
		at = end
	}
	rest.WriteString(prose[at:])
	return strings.Join(strings.Fields(rest.String()), " ")
}

// stopOf returns where a meaning ends, if it does before the next one starts.
func stopOf(meaning string, last bool) int {
	if !last {
		return strings.IndexByte(meaning, '\n')
	}
	if at := ending().FindStringIndex(meaning); at != nil {
		return at[0]
	}
	return -1
}

// opensDefinition matches what comes before a label that is being defined, not merely used.
var opensDefinition = lazy.Regexp(`(?i)(?:^|[\n.,;:)]|\b(?:use|choose|pick|or|and|as))[\s"'\x60*•-]*$`)

func (s *Set) definitions(prose string) (found []definition) {
	lower := asciiLower(prose)
	for i, l := range s.Labels {
		names := []string{asciiLower(l.Name)}
		if written := string(l.Value); written != l.Name && !strings.HasPrefix(written, `"`) {
			names = append(names, written)
		}
		for _, name := range names {
			if d, ok := defined(prose, lower, name); ok {
				d.label = i
				found = append(found, d)
				break
			}
		}
	}
	slices.SortFunc(found, func(a, b definition) int { return a.start - b.start })
	// The colon after the last of a list of labels brings in the material.
	if len(found) == 1 && strings.Contains(prose[found[0].start:found[0].meaningAt], ":") {
		return nil
	}
	return found
}

func defined(prose, lower, name string) (definition, bool) {
	for at, tries := 0, 0; tries < 16; tries++ {
		i := strings.Index(lower[at:], name)
		if i < 0 {
			break
		}
		start := at + i
		at = start + len(name)
		mark := definer().FindString(prose[at:min(at+24, len(prose))])
		if mark != "" && opensDefinition().MatchString(prose[max(0, start-16):start]) {
			return definition{start: start, meaningAt: at + len(mark), bracketed: strings.Contains(mark, "(")}, true
		}
	}
	return definition{}, false
}

// asciiLower keeps every offset, which strings.ToLower does not.
func asciiLower(text string) string {
	out := []byte(text)
	for i, b := range out {
		if 'A' <= b && b <= 'Z' {
			out[i] = b + 'a' - 'A'
		}
	}
	return string(out)
}

var gradeName = lazy.Regexp(`^(?:(?:very|not|non|somewhat|slightly) )?(?:low|lowest|medium|normal|moderate|high|highest|urgent|critical|minor|major|blocker|` +
	`positive|negative|neutral|mixed|good|bad|poor|excellent|satisfied|dissatisfied|happy|unhappy|yes|no|true|false|p?\d+(?: stars?)?)$|^(?:not|non|no) `)

// graded reports whether the labels are degrees or opposites of one quality. Such labels are all
// about the same thing, so likeness of topic does not tell them apart.
func (s Set) graded() bool {
	grades := 0
	for _, l := range s.Labels {
		if gradeName().MatchString(material.Words(l.Name)) {
			grades++
		}
	}
	return grades*2 >= len(s.Labels)
}

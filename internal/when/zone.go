package when

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // the binary must not depend on the host's zone files
)

// A Zone is a time zone as someone named it.
type Zone struct {
	Location *time.Location

	doubt string         // what else the name could mean
	area  *time.Location // for an abbreviation such as EST, the place that people use it for all year
}

// Assumptions returns what was assumed in taking the zone's name to mean Location at that time.
func (z *Zone) Assumptions(at time.Time) (assumed []string) {
	if z.doubt != "" {
		assumed = append(assumed, z.doubt)
	}
	if z.area != nil {
		_, fixed := at.In(z.Location).Zone()
		if name, actual := at.In(z.area).Zone(); actual != fixed {
			assumed = append(assumed, fmt.Sprintf("%s was taken as written, though %s is on %s that day", z.Location, z.area, name))
		}
	}
	return assumed
}

var (
	utcOffset = regexp.MustCompile(`^(?:utc|gmt)? ?([+-]) ?(\d\d?)(?::?([0-5]\d))?$`)
	zoneName  = regexp.MustCompile(`^[a-z][a-z /_-]{1,40}$`)
)

// LookupZone returns the zone for an IANA name, a city or country, an abbreviation or an offset such as UTC+5:30.
func LookupZone(name string, ctx Context) (*Zone, bool) {
	key := strings.ToLower(strings.Join(strings.Fields(strings.NewReplacer("−", "-", "ã", "a", "ü", "u", "á", "a").Replace(name)), " "))
	if m := utcOffset.FindStringSubmatch(key); m != nil {
		hours, _ := strconv.Atoi(m[2]) // the pattern admits only digits
		minutes, _ := strconv.Atoi("0" + m[3])
		offset := hours*hour + minutes*60
		if m[1] == "-" {
			offset = -offset
		}
		return &Zone{Location: time.FixedZone(fmt.Sprintf("UTC%s%02d:%02d", m[1], hours, minutes), offset)}, hours <= 14
	}
	key = strings.TrimPrefix(key, "the ")
	for _, suffix := range []string{" time zone", " timezone", " time"} {
		key = strings.TrimSuffix(key, suffix)
	}
	if short, ok := spelledZones[key]; ok {
		z, ok := LookupZone(short, Context{Locale: "-" + abbreviations[short].region})
		return z, ok
	}
	if a, ok := abbreviations[key]; ok {
		z := &Zone{Location: time.FixedZone(strings.ToUpper(key), a.minutes*60)}
		if a.area != "" {
			z.area, _ = time.LoadLocation(a.area) // a test loads every name in the tables
		}
		if a.others != "" && a.region != ctx.region() {
			z.doubt = fmt.Sprintf("%s was taken as the time of %s; it is also used for %s", z.Location, a.area, a.others)
		}
		return z, true
	}
	if !zoneName.MatchString(key) {
		return nil, false
	}
	for _, candidate := range ianaNames(key) {
		if place, err := time.LoadLocation(candidate); err == nil {
			z := &Zone{Location: place}
			if strings.Contains(sharedNames, ","+key+",") {
				z.doubt = fmt.Sprintf("%q was taken as %s, though the name covers other zones too", name, place)
			}
			return z, true
		}
	}
	return nil, false
}

func ianaNames(key string) []string {
	if name, ok := places()[key]; ok {
		return []string{name}
	}
	title := []byte(strings.ReplaceAll(key, " ", "_"))
	for i, b := range title {
		if 'a' <= b && b <= 'z' && (i == 0 || strings.IndexByte("_/-", title[i-1]) >= 0) {
			title[i] = b - 'a' + 'A'
		}
	}
	if strings.Contains(key, "/") {
		return []string{strings.NewReplacer("Us/", "US/", "_Of_", "_of_", "_Es_", "_es_", "-Au-", "-au-", "/Utc", "/UTC").Replace(string(title))}
	}
	var names []string
	for _, area := range []string{"Europe", "America", "Asia", "Africa", "Australia", "Pacific", "Atlantic"} {
		names = append(names, area+"/"+string(title))
	}
	return names
}

// isStampOffset reports whether the sign that comes next starts an offset as machines write it: "+0200", or "+02:00" after a year.
func (c *cursor) isStampOffset() bool {
	hours := c.at(c.i + 1).text
	dated := slices.ContainsFunc(c.tokens[max(0, c.i-14):c.i], func(t token) bool { return t.kind == digits && len(t.text) == 4 })
	return len(hours) == 4 || len(hours) == 2 && dated
}

// zoneSuffix reads the zone after a time: "EST", "+02:00", "Europe/Paris" or "New York time".
func (c *cursor) zoneSuffix() *Zone {
	start := c.i
	if c.peek().glued && c.take("z") {
		return &Zone{Location: time.UTC}
	}
	bracketed := c.take("(")
	first := c.peek()
	_, short := abbreviations[first.text]
	_, alias := regions[first.text]
	signed := (first.text == "+" || first.text == "-") && c.at(c.i+1).glued && c.at(c.i-2).text == ":" && (first.text == "+" || c.at(c.i-4).text == ":")
	for n := 6; n > 0 && c.i < len(c.tokens); n-- {
		last := c.at(c.i + n - 1)
		named := last.text == "time" || short || signed && last.kind == digits || alias && n == 1 || c.at(c.i+1).text == "/"
		if !named || last.kind == mark {
			continue
		}
		z, ok := LookupZone(c.text[first.start:last.end], c.ctx)
		if _, counts := units[strings.TrimSuffix(c.at(c.i+n).text, "s")]; !ok || counts && last.kind == digits {
			continue
		}
		if written := c.text[first.start:last.end]; signed && !c.isStampOffset() {
			z.doubt = fmt.Sprintf("%s was taken as an offset from UTC, though it may be a length of time; write UTC%[1]s, or give its unit", written)
		}
		if c.i += n; !bracketed || c.take(")") {
			return z
		}
		break
	}
	c.i = start
	return nil
}

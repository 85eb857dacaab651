package document

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	ical "github.com/arran4/golang-ical"

	"tandem/internal/textfile"
)

var eventLabels = map[string]string{
	"SUMMARY": "Event", "DTSTART": "Starts", "DTEND": "Ends", "DURATION": "Lasts", "DUE": "Due", "LOCATION": "Location",
	"ORGANIZER": "Organiser", "ATTENDEE": "Attendee", "STATUS": "Status", "DESCRIPTION": "Description", "URL": "Link",
	"RRULE": "Repeats", "RDATE": "Also on", "EXDATE": "Except on", "RECURRENCE-ID": "In place of",
	"COMMENT": "Comment", "CONTACT": "Contact", "CATEGORIES": "Categories", "RESOURCES": "Resources", "COMPLETED": "Completed",
}

// unreadProperties hold what a reader would miss. All others are the calendar program's own records.
var unreadProperties = map[string]string{
	"RRULE": "the later dates of a repeating event", "ATTACH": "an attachment", "FREEBUSY": "a list of free or busy times",
}

// paddedMarker matches blanks after a line whose value is not text. In text they may stand before a fold.
var paddedMarker = regexp.MustCompile(`(?m)^((?:BEGIN|END|DTSTART|DTEND|DUE)[:;].*?)[ \t]+$`)

// unfold comes before decoding, since a fold may part the bytes of a character.
var unfold = strings.NewReplacer("\r\n ", "", "\r\n\t", "", "\n ", "", "\n\t", "")

// readCalendar gives each event and to-do a paragraph. Times stay in the zones that they are written in.
func readCalendar(_ context.Context, data []byte, d *Document) error {
	if textfile.Wide(data) == nil {
		data = []byte(unfold.Replace(string(data)))
	}
	source, err := d.decode(data)
	if err != nil {
		return err
	}
	source = strings.TrimSpace(source)
	calendar, err := ical.ParseCalendar(strings.NewReader(paddedMarker.ReplaceAllString(source, "$1") + "\n"))
	if err != nil {
		return fmt.Errorf("is not a well-formed calendar (%w)", err)
	}
	if !strings.HasSuffix(source, "END:VCALENDAR") {
		d.skip("lost its end")
	}
	var entries []string
	for _, component := range calendar.Components {
		if _, isZone := component.(*ical.VTimezone); isZone {
			continue
		}
		var title string
		var details strings.Builder
		for _, p := range component.UnknownPropertiesIANAProperties() {
			p.IANAToken = strings.ToUpper(p.IANAToken)
			label, shown := eventLabels[p.IANAToken]
			if line := label + ": " + propertyText(p) + "\n"; p.IANAToken == "SUMMARY" {
				title += line
			} else if shown {
				details.WriteString(line)
			}
			if what := unreadProperties[p.IANAToken]; what != "" {
				d.skip(what)
			}
		}
		entries = append(entries, title+details.String())
	}
	d.Text = strings.Join(entries, "\n")
	return nil
}

func propertyText(p ical.IANAProperty) string {
	switch p.IANAToken {
	case "ORGANIZER", "ATTENDEE":
		return personText(p)
	case "DTSTART", "DTEND", "DUE", "COMPLETED", "RDATE", "EXDATE", "RECURRENCE-ID":
		return timeText(p)
	}
	return p.Value
}

func personText(p ical.IANAProperty) string {
	text := strings.TrimPrefix(strings.TrimPrefix(p.Value, "mailto:"), "MAILTO:")
	if name := parameter(p, "CN"); name != "" {
		text = name + " <" + text + ">"
	}
	if reply := strings.ToLower(parameter(p, "PARTSTAT")); reply == "declined" || reply == "tentative" || reply == "delegated" {
		text += " (" + reply + ")"
	}
	return text
}

func timeText(p ical.IANAProperty) string {
	text := p.Value
	for layout, shown := range map[string]string{"20060102T150405Z": "2006-01-02 15:04 UTC", "20060102T150405": "2006-01-02 15:04", "20060102": time.DateOnly} {
		if t, err := time.Parse(layout, p.Value); err == nil {
			if layout == "20060102" && p.IANAToken == "DTEND" {
				t = t.AddDate(0, 0, -1) // the format names the day after the last
			}
			text = t.Format(shown)
		}
	}
	return strings.TrimSpace(text + " " + parameter(p, "TZID"))
}

func parameter(p ical.IANAProperty, name string) string {
	for key, values := range p.ICalParameters {
		if strings.EqualFold(key, name) {
			return strings.Join(values, ",")
		}
	}
	return ""
}

package document

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	ical "github.com/arran4/golang-ical"
)

var eventLabels = map[string]string{
	"SUMMARY": "Event", "DTSTART": "Starts", "DTEND": "Ends", "DURATION": "Lasts", "DUE": "Due", "LOCATION": "Location",
	"ORGANIZER": "Organiser", "ATTENDEE": "Attendee", "STATUS": "Status", "DESCRIPTION": "Description", "URL": "Link",
	"RRULE": "Repeats", "RDATE": "Also on", "EXDATE": "Except on", "RECURRENCE-ID": "In place of",
}

// paddedMarker matches blanks after a line whose value is not text. In text they may stand before a fold.
var paddedMarker = regexp.MustCompile(`(?m)^((?:BEGIN|END|DTSTART|DTEND|DUE)[:;].*?)[ \t]+$`)

// readCalendar gives each event and to-do a paragraph. Times stay in the zones that they are written in.
func readCalendar(_ context.Context, data []byte, d *Document) error {
	source, err := d.decode(data)
	if err != nil {
		return err
	}
	calendar, err := ical.ParseCalendar(strings.NewReader(paddedMarker.ReplaceAllString(strings.TrimSpace(source), "$1") + "\n"))
	if err != nil {
		return fmt.Errorf("is not a well-formed calendar (%w)", err)
	}
	var entries []string
	for _, component := range calendar.Components {
		if _, isZone := component.(*ical.VTimezone); isZone {
			continue
		}
		var title string
		var details strings.Builder
		for _, p := range component.UnknownPropertiesIANAProperties() {
			label, shown := eventLabels[p.IANAToken]
			if line := label + ": " + propertyText(p) + "\n"; p.IANAToken == "SUMMARY" {
				title = line
			} else if shown {
				details.WriteString(line)
			}
			if p.IANAToken == "RRULE" {
				d.skip("the later dates of a repeating event")
			}
		}
		entries = append(entries, title+details.String())
	}
	d.Text = strings.Join(entries, "\n")
	return nil
}

func propertyText(p ical.IANAProperty) string {
	text := strings.TrimPrefix(p.Value, "mailto:")
	if name := p.ICalParameters["CN"]; len(name) > 0 {
		return name[0] + " <" + text + ">"
	}
	if !strings.Contains("DTSTART DTEND DUE RDATE EXDATE RECURRENCE-ID", p.IANAToken) {
		return text
	}
	for layout, shown := range map[string]string{"20060102T150405Z": "2006-01-02 15:04 UTC", "20060102T150405": "2006-01-02 15:04", "20060102": time.DateOnly} {
		if t, err := time.Parse(layout, p.Value); err == nil {
			if layout == "20060102" && p.IANAToken == "DTEND" {
				t = t.AddDate(0, 0, -1) // the format names the day after the last
			}
			text = t.Format(shown)
		}
	}
	return strings.Join(append([]string{text}, p.ICalParameters["TZID"]...), " ")
}

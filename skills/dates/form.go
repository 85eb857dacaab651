package dates

import "tandem/internal/when"

// A form is a question about phrases that package when understands.
type form struct {
	Ask   string `json:"ask,omitempty"`
	When  string `json:"when"`
	Until string `json:"until,omitempty"`
	Unit  string `json:"unit,omitempty"`

	Inclusive bool `json:"inclusive,omitempty"`
	Whole     bool `json:"whole,omitempty"`

	FromZone string `json:"from_zone,omitempty"`
	Zone     string `json:"zone,omitempty"`

	Today      string     `json:"today,omitempty"`
	Lean       when.Lean  `json:"lean,omitempty"`
	Order      when.Order `json:"order,omitempty"`
	NoHolidays bool       `json:"no_holidays,omitempty"`
	Format     string     `json:"format,omitempty"`
}

// What a form can ask.
const (
	askDate       = "date"
	askTime       = "time"
	askWeekday    = "weekday"
	askDay        = "day" // "what day", which may mean the date or the weekday
	askMonth      = "month"
	askYear       = "year"
	askWeek       = "week_number"
	askDayOfYear  = "day_of_year"
	askLeap       = "leap_year"
	askDifference = "difference"
	askZoneGap    = "zone_difference"
)

// The units of a difference, besides the names of weekdays.
const (
	unitSeconds  = "seconds"
	unitMinutes  = "minutes"
	unitHours    = "hours"
	unitDays     = "days"
	unitWorkdays = "working_days"
	unitWeeks    = "weeks"
	unitMonths   = "months"
	unitYears    = "years"
)

const formSchema = `{
  "type": "object",
  "properties": {
    "ask": {"enum": ["date", "time", "weekday", "day", "month", "year", "week_number", "day_of_year", "leap_year", "difference", "zone_difference"],
      "description": "default: the date or time that the phrase names"},
    "when": {"type": "string", "maxLength": 400, "description": "a phrase, such as: two weeks from Friday"},
    "until": {"type": "string", "maxLength": 400, "description": "the other end of a difference"},
    "unit": {"enum": ["seconds", "minutes", "hours", "days", "working_days", "weeks", "months", "years",
      "mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays"], "description": "of a difference"},
    "inclusive": {"type": "boolean", "description": "count both the first and the last day"},
    "whole": {"type": "boolean", "description": "count only whole weeks, months or years"},
    "from_zone": {"type": "string", "maxLength": 60, "description": "the zone or city that the phrases are in"},
    "zone": {"type": "string", "maxLength": 60, "description": "the zone or city to answer in"},
    "today": {"type": "string", "maxLength": 400, "description": "the present, if the task sets it"},
    "lean": {"enum": ["future", "past", "present", "likely_future", "likely_past"], "description": "where a date with no year lies"},
    "order": {"enum": ["mdy", "dmy"], "description": "how to read 03/04/2025"},
    "no_holidays": {"type": "boolean", "description": "every Monday to Friday is a working day"},
    "format": {"type": "string", "maxLength": 40, "description": "of a date, such as DD/MM/YYYY"}
  },
  "required": ["when"],
  "additionalProperties": false
}`
